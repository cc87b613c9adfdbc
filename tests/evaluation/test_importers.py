"""The files are made up, in the layout and with the fields of the published ones."""

import io
import json

import pypdfium2
import pytest
from PIL import Image

from relook import InputError
from relook.batch.suite import Suite, score, tags_of, truths_of
from relook.evaluation.importers import import_suite
from relook.evaluation.layouts import read_layouts
from relook.evaluation.summary import Grade, summary_of
from relook.files.loading import load_picture
from relook.text.instructions import split_instructions


def png():
    Image.new("RGB", (200, 100), "white").save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


@pytest.fixture
def imported(tmp_path):
    def imported(benchmark, files, missing=0):
        for name, content in files.items():
            (path := tmp_path / "download" / name).parent.mkdir(parents=True, exist_ok=True)
            if not isinstance(content, bytes):
                content = "\n".join(map(json.dumps, content if name.endswith(".jsonl") else [content])).encode()
            path.write_bytes(content)
        assert import_suite(benchmark, tmp_path / "download", tmp_path / benchmark)[1] == missing
        suite = Suite.open(tmp_path / benchmark)
        pictures = [question.image for question in suite.questions if not question.image.endswith(".pdf")]
        assert all(load_picture(picture).size == (200, 100) for picture in pictures)
        return suite

    return imported


def test_tablevqa_bench(imported):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def part(*truths):
        row = {"image": {"bytes": png(), "path": None}, "question": "it rains", "text_markdown_table": "| a |"}
        rows = [row | {"qa_id": f"nu-{number}", "gt": truth} for number, truth in enumerate(truths)]
        parquet.write_table(arrow.Table.from_pylist(rows), saved := io.BytesIO())
        return saved.getvalue()

    parts = {"vwtq": part("Ann|Bo", "2"), "vwtq_syn": part("x"), "vtabfact": part("0", "1")}
    files = {f"data/{name}-00000-of-00001.parquet": content for name, content in parts.items()}
    wtq, styled, facts = (imported(name, files) for name in parts)
    assert (wtq.metric, list(map(truths_of, wtq.questions))) == ("wtq", [["Ann || Bo"], ["2"]])
    assert (len({question.image for question in wtq.questions}), wtq.questions[0].row["table"]) == (1, "| a |")
    assert len(styled.questions) == 1
    assert [score(facts.metric, question, "True") for question in facts.questions] == [0, 1]
    assert facts.questions[0].text == "True or false: it rains"


def test_chartqa_and_its_bar_subsets(imported):
    labels = {"values": ["Oats", "Rye"], "bboxes": [{"x": 5, "y": y, "w": 30, "h": 10} for y in (20, 60)]}
    figure = {"x_axis": {"major_labels": labels}, "figure_info": {"bbox": {"x": 40, "y": 5, "w": 150, "h": 80}}}
    files = {
        "test_human.json": [{"imgname": "h.png", "query": "Oats?", "label": "12"}],
        "test_augmented.json": [{"imgname": name, "query": "Rye?", "label": "3"} for name in ("v.png", "gone.png")],
        "png/h.png": png(),
        "png/v.png": png(),
        "tables/h.csv": b"Crop,Tonnes\r\nRye,3\r\nOats,12\r\n",
        "annotations/h.json": {"type": "h_bar", "general_figure_info": figure},
        "annotations/v.json": {"type": "v_bar", "general_figure_info": {}},
    }
    files = {f"ChartQA Dataset/test/{name}": content for name, content in files.items()}
    whole, across, upright = imported("chartqa", files, 1), *(imported(f"chartqa_{way}_bar", files) for way in "hv")
    assert list(map(tags_of, whole.questions)) == [["human", "h_bar"], ["augmented", "v_bar"]]
    assert [[question.text for question in suite.questions] for suite in (across, upright)] == [["Oats?"], ["Rye?"]]
    (layout,) = read_layouts(across.folder / "layouts.jsonl").values()
    assert [(band.label, band.box) for band in layout.categories] == [
        ("Oats", (2, 6, 193, 44)),
        ("Rye", (2, 46, 193, 84)),
    ]
    assert layout.data.rows == (("Oats", "12"), ("Rye", "3"))


def test_charxiv(imported):
    kinds = {0: ("(b)", 1), 2: ("0.25", 4)}
    rows = {str(n): {"figure_id": n, "query": "Which?", "answer": a, "inst_category": k} for n, (a, k) in kinds.items()}
    figures = {"0": {"num_subplots": 2}, "2": {"num_subplots": 1}}
    files = {"data/reasoning_val.json": rows, "data/descriptive_val.json": figures}
    suite = imported("charxiv", files | {"images/0.jpg": png(), "images/2.jpg": png()})
    assert suite.metric == "judge"
    assert "text that is written in the chart" in suite.questions[0].text
    assert [(text, form.decimals) for text, form in (split_instructions(q.text) for q in suite.questions)] == [
        ("Which?", None),
        ("Which?", 2),
    ]
    assert [question.id for question in Suite.open(suite.folder, tags=["subplots"]).questions] == ["0"]


def test_infoseek_with_its_ranges_and_the_mean_of_its_splits(imported):
    def row(id, split, accepted):
        asked = {"data_id": id, "image_id": "oven_01", "question": "What?", "data_split": f"val_unseen_{split}"}
        return asked | {"answer": ["50"], "answer_eval": accepted}

    rows = [
        row("a", "entity", [{"wikidata": 50, "range": [45, 55]}]),
        *(row(n, "question", ["UK", "GB"]) for n in "bc"),
    ]
    kinds = [{"data_id": "a", "question_type": "Numerical"}]
    suite = imported(
        "infoseek", {"infoseek_val.jsonl": rows, "infoseek_val_qtype.jsonl": kinds, "01/oven_01.JPEG": png()}
    )
    result = {"steps": [], "status": "answered", "usage": {}, "seconds": 1}
    answers = zip(suite.questions, ["53 kg", "gb", "France"], strict=True)
    figures = summary_of("", "", [Grade(q, result, score(suite.metric, q, answer)) for q, answer in answers], None)
    by_tag = figures.by_tag
    assert {tag: each.value for tag, each in by_tag.items()} == {
        "numerical": 100,
        "unseen_entity": 100,
        "unseen_question": 50,
    }
    assert figures.split_mean == pytest.approx(200 / 3)


def test_okvqa(imported):
    answers = [{"answer": answer, "answer_id": n} for n, answer in enumerate(["race"] * 8 + ["ride"] * 2)]
    annotation = {"question_id": 90, "image_id": 9, "question_type": "one", "answers": answers}
    files = {
        "OpenEnded_mscoco_val2014_questions.json": {"questions": [{"question_id": 90, "image_id": 9, "question": "?"}]},
        "mscoco_val2014_annotations.json": {"question_types": {"one": "Vehicles"}, "annotations": [annotation]},
        "val2014/COCO_val2014_000000000009.jpg": png(),
    }
    suite = imported("okvqa", files)
    assert (score(suite.metric, suite.questions[0], "Ride"), tags_of(suite.questions[0])) == (
        pytest.approx(0.6),
        ["Vehicles"],
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"other.json": {}}, "has no test_human.json"), ({"test_human.json": [{"a": 1}]}, "not in the published format")],
)
def test_the_wrong_folder_is_refused_and_leaves_no_suite(imported, tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        imported("chartqa", files)
    assert not (tmp_path / "chartqa").exists()


def test_mmlongbench_doc(imported):
    def row(answer, kind, pages="[1]", name="report.v2.pdf"):
        asked = {"doc_id": name, "doc_type": "Brochure", "question": "What?", "evidence_sources": "['Table']"}
        return asked | {"answer": answer, "answer_format": kind, "evidence_pages": pages}

    rows = [row("1204", "Int", "[3, 5]"), row("5.4%", "Float"), row("['Oats', 'Rye']", "List")]
    rows += [row("Not answerable", "None", "[]"), row("x", "Str", name="gone.pdf")]
    suite = imported("mmlongbench", {"data/samples.json": rows, "data/documents/report.v2.pdf": b"%PDF-"}, missing=1)
    answers = [("$1,204", "answered"), ("0.054", "answered"), ("rye || oats", "answered"), (None, "unanswered")]
    assert [score(suite.metric, q, *answer) for q, answer in zip(suite.questions, answers, strict=True)] == [1] * 4
    assert [score(suite.metric, question, "1205") for question in suite.questions] == [0] * 4
    assert (tags_of(suite.questions[0]), suite.questions[0].page) == (["several_pages", "Table"], None)


def test_tatqa_is_typeset_and_its_answers_keep_their_scale(imported):
    def row(uid, answer, scale):
        asked = {"uid": uid, "question": "What?", "answer_type": "span", "answer_from": "table"}
        return asked | {"answer": answer, "scale": scale}

    context = {
        "table": {"uid": "t", "table": [["", "2019"], ["R&D <net>", "$1,452.4"]]},
        "paragraphs": [{"order": 2, "text": "In millions."}, {"order": 1, "text": "Costs rose."}],
        "questions": [row("a", ["$1,452.4"], "million"), row("b", -12.5, "percent"), row("c", ["2019", "2018"], "")],
    }
    suite = imported("tatqa", {"dataset_raw/tatqa_dataset_dev.json": [context]})
    assert list(map(truths_of, suite.questions)) == [["$1,452.4 million"], ["-12.5%"], ["2019 || 2018"]]
    text = pypdfium2.PdfDocument(suite.questions[0].image)[0].get_textpage().get_text_range()
    assert " ".join(text.split()) == "Costs rose. In millions. 2019 R&D <net> $1,452.4"
