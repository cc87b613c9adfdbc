"""What users stored with a release opens, whole, in every later one. Add a folder for a new version; never edit one."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import relook
from relook.batch.journal import Journal
from relook.cli import app
from relook.extraction.records import Record
from relook.models import Message
from relook.models.tuning import tuning_in
from relook.seek.examples import load_examples
from relook.seek.graph import TransitionGraph
from relook.seek.study.building import graph_from
from relook.seek.study.recording import read_recordings
from relook.trace.report import render_report
from relook.training.dataset import read_lessons
from relook.web.history import History

from drawings.pdfs import cells

QUESTION = "How many ships does Quenby have?"


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("v1"), tmp_path / "v1"))


@pytest.fixture
def v2(_in_a_copy, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("v2"), tmp_path / "v2"))


@pytest.fixture
def v3(_in_a_copy, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("v3"), tmp_path / "v3"))


def fields(value, path=""):
    if isinstance(value, dict):
        return {path} | {field for name, inner in value.items() for field in fields(inner, f"{path}.{name}")}
    return {path}.union(*(fields(item, path) for item in value)) if isinstance(value, list) else {path}


@pytest.mark.parametrize(
    ("command", "stored"),
    [
        ("batch suite/questions.jsonl --out results.jsonl", "results.jsonl"),
        ("eval suite --out evaluation", "evaluation/*.jsonl"),
        ("collect suite --out collected", "collected/*.jsonl"),
    ],
)
def test_finished_results_are_resumed_not_redone(command, stored, monkeypatch):
    monkeypatch.delattr("relook.answering.asker.Asker.ask")
    before = {path: path.read_text() for path in Path().glob(stored)}
    assert before and CliRunner().invoke(app, command.split()).exit_code == 0
    assert {path: path.read_text() for path in before} == before


def test_a_paid_reply_is_replayed():
    assert (
        Journal(Path("journal"), "q1").reply("openai:m", [Message("user", (QUESTION,))], None).text == "FINAL ANSWER: 7"
    )


def test_history_opens_with_its_correction_and_its_trace():
    history = History(Path("history"))
    (document,) = history.file_sets()
    assert history.open(document.id).layout(1).data.rows[1] == ("Quenby", "70")
    trace = history.trace(document.id, document.runs[0])
    pictures = {path.name: path.read_bytes() for path in Path("history").rglob("*.png")}
    assert '<p class="answer">7</p>' in render_report(trace, pictures)


def test_answers_and_layouts_still_have_every_field():
    trace, layout = (json.loads(next(Path().rglob(name)).read_text()) for name in ("trace.json", "layout.json"))
    assert fields(trace) <= fields(relook.ask("suite/ships.png", QUESTION).to_dict())
    assert fields(layout) - {".image"} <= fields(relook.read_layout("suite/ships.png").to_dict())


def test_a_recording_and_what_was_built_from_it_open():
    (recording,) = read_recordings(Path("recordings"))
    assert (
        graph_from([recording])
        == TransitionGraph.load(Path("learnt/graph.json"))
        == TransitionGraph({"start": ("ocr",)})
    )
    assert load_examples(Path("learnt/examples.json")) == tuple(recording.decisions) and recording.answer == "7"


def test_collected_records_and_a_tuned_models_settings_open():
    assert len(read_lessons(Path("collected"), "vcot", with_edits=True)) == 1
    assert (tuning_in("tuned").target, tuning_in("tuned").max_reply_tokens) == ("vcot", 96)


def test_a_knowledge_base_is_searched_and_added_to(local, examples):
    from relook.files.loading import load_picture
    from relook.knowledge.base import open_base
    from relook.knowledge.base.editing import add_sources

    assert open_base("kb").search("fiddle")[0].text == "A violin has four strings."
    assert ("identical", "Quenby") in {
        (m.kind, m.passage.title) for m in open_base("kb").match(load_picture("suite/ships.png"))
    }
    add_sources(Path("kb"), [examples / "facts.jsonl"], text_only=True)
    assert [open_base("kb").search(word)[0].id for word in ("dug", "Hinomaru")] == ["1", "flag-jp"]


def test_documents_and_their_answers_still_have_every_field(v2):
    document, trace = (json.loads(Path(name).read_text()) for name in ("document.json", "trace.json"))
    assert fields(document) <= fields(relook.read("ships.pdf").to_dict())
    assert fields(trace) <= fields(relook.ask("ships.pdf", trace["question"]).to_dict())


def test_history_opens_with_its_files_its_correction_and_its_drawn_table(v2):
    history = History(Path("history"))
    (upload,) = history.file_sets()
    assert [file.name for file in upload.files] == ["ships.pdf", "cranes.pdf"] and upload.files[1].regions
    assert cells(history.open(upload.id).tables[0])[2] == ["Quenby", "70"]
    assert cells(history.open(upload.id, 1).tables[0]) == [["Port", "Cranes"], ["Hull", "4"], ["Cork", "2"]]


def test_the_settings_of_a_model_that_writes_hundredths_open(v2):
    assert (tuning_in("tuned").version, tuning_in("tuned").target) == (2, "vcot")


@pytest.mark.parametrize(
    ("command", "stored"),
    [
        ("extract lease.pdf --fields Tenant,Rent:amount --json --to records.xlsx", "records.jsonl"),
        ("read lease.pdf --chunks", "chunks.jsonl"),
        ("read lease.pdf --json", "document.json"),
        ("search lease.pdf Tenant --exact --json", "passages.jsonl"),
        ("ask lease.pdf 'What is the area of the shop?' --json", "trace.json"),
    ],
)
def test_records_chunks_and_passages_still_have_every_field(v3, command, stored):
    printed = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False).stdout
    assert fields(json.loads(Path(stored).read_text())) <= fields(json.loads(printed))


def test_history_opens_with_its_corrected_cell_and_field_and_its_checked_record(v3):
    history = History(Path("history"))
    (upload,) = history.file_sets()
    document, (stored,) = history.open(upload.id), history.records(upload)
    assert (cells(document.tables[0])[2], document.fields[0].text) == (["Loft", "21"], "Ada Quille")
    assert (Record.from_dict(stored.record)["Rent"], stored.checked) == (1250, {"Rent": 1300})
