import json
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from relook import InputError, RelookError
from relook.answering.asker import Asker, tools_for
from relook.answering.options import Options
from relook.answering.sources import library_of
from relook.batch.limits import Limits
from relook.batch.suite import Suite
from relook.evaluation.arms import Arm, arms_for
from relook.evaluation.report import check_report_folder, write_report
from relook.evaluation.run import evaluate

from drawings.tables import draw_table
from scripted import Scripted, action

MARK_WINS = action('display(focus_on_columns_with_highlight(image_1, ["Wins"], columns_bbox))')
TRUTH = {
    "image": "t.png",
    "kind": "table",
    "columns": [{"label": "Wins", "box": [13, 13, 37, 57]}],
    "data": {"columns": ["Wins"], "rows": [["77"]]},
}


@pytest.fixture(autouse=True)
def _one_cache(_no_settings_of_the_user, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("RELOOK_CACHE", str(tmp_path_factory.getbasetemp() / "evaluation-cache"))


@pytest.fixture
def suite(tmp_path):
    draw_table().image.save(tmp_path / "t.png")
    rows = [
        {"id": "../most", "image": "t.png", "question": "Most wins?", "answers": ["7"], "tags": ["top"]},
        {"id": 2, "image": "t.png", "question": "<script>Fewest</script> wins?", "answers": ["0"]},
    ]
    (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "layouts.jsonl").write_text(json.dumps(TRUTH))
    return Suite.open(tmp_path)


def run(suite, arms, limit=None, judge=None, **limits):
    suite, out = replace(suite, questions=suite.questions[:limit]), suite.folder / "out"
    evaluation = evaluate(suite, arms, Options(), out, limits=Limits(concurrency=1, **limits), judge=judge)
    write_report(evaluation, out)
    return json.loads((out / "summary.json").read_text())["arms"], evaluation


def test_strategies_are_scored_side_by_side_and_a_rerun_asks_nothing(suite):
    model = Scripted("3", "<img src=x>", MARK_WINS, "7", "0")
    for _ in range(2):
        (plain, focus), _ = run(suite, arms_for([model], ["plain", "focus"], []))
    assert (plain["accuracy"]["value"], focus["accuracy"]["value"], focus["by_tag"]["top"]["value"]) == (0, 100, 100)
    assert (focus["comparison"]["difference"]["value"], focus["comparison"]["better"]) == (100, 2)
    assert (focus["edited"], focus["tools"]) == (50, {"focus_on_columns_with_highlight": 50})
    assert focus["usage"] == {"model_calls": 3, "input_tokens": 300, "output_tokens": 30, "cost": pytest.approx(0.003)}


def test_the_report_shows_each_failure_as_text_and_links_its_trace(suite):
    _, evaluation = run(suite, [Arm(Scripted(MARK_WINS, "3", "FINAL ANSWER: <img src=x>"), "focus")])
    page = (suite.folder / "out/report.html").read_text()
    assert "&lt;img src=x&gt;" in page and "Highlighted" in page
    assert "<img" not in page and "<script" not in page
    for grade in evaluation.grades["scripted focus"]:
        assert f'href="{grade.result["report"]}"' in page
        assert (suite.folder / "out" / grade.result["report"]).resolve().parents[2] == suite.folder / "out"


def test_with_one_edit_the_others_are_neither_offered_nor_made(suite):
    model = Scripted(MARK_WINS, "7")
    (arm,), _ = run(suite, [Arm(model, "focus", "edit=draw")], limit=1)
    system = model.requests[0][0].parts[0]
    assert "with_draw" in system and not any(word in system for word in ("mask", "highlight", "zoom", "tint"))
    assert list(arm["tools"]) == ["focus_on_columns_with_draw"]


def test_the_table_is_shown_as_picture_as_text_or_as_both(suite):
    model = Scripted("7", "7", "7")
    run(suite, arms_for([model], [], ["input=text", "input=both"]), limit=1)
    shown = [(len(model.pictures(call)), "Wins\n77" in model.text(call)) for call in range(3)]
    assert shown == [(1, False), (0, True), (1, True)]


def test_given_boxes_take_the_place_of_found_ones_in_their_arm_alone(suite):
    _, evaluation = run(suite, arms_for([Scripted(MARK_WINS, "7", MARK_WINS, "7")], [], ["boxes=given"]), limit=1)
    found, given = (grades[0].result["steps"][0]["boxes"] for grades in evaluation.grades.values())
    assert given == [[10, 10, 40, 60]] != found


def test_one_models_edited_picture_is_given_to_another(suite):
    editor, reader = Scripted(MARK_WINS, "7", "0"), Scripted("7", "0")
    editor.name, reader.name = "editor", "reader"
    run(suite, [Arm(reader, "plain", "pictures-from=editor"), Arm(editor, "focus")])
    assert reader.pictures(0)[0].tobytes() == editor.pictures(1)[0].tobytes() != editor.pictures(0)[0].tobytes()
    assert reader.pictures(1)[0].tobytes() == editor.pictures(0)[0].tobytes()
    assert arms_for(["a"], [], ["pictures-from=b"])[-1] == Arm("b", "focus")


def test_each_ablation_of_seek_takes_its_one_part_away():
    def parts(ablation):
        asker = Asker(Arm(Scripted(), "seek", ablation).options(Options()))
        run = asker.context(library_of(Image.new("RGB", (9, 9))), "Why?")
        return (
            "select_object" in run.toolkit.graph.allowed("start"),
            bool(run.toolkit.examples),
            "ocr" in tools_for(asker.answerers[0], run),
        )

    assert parts("") == (False, True, True)
    assert parts("no-graph") == (True, True, True)
    assert parts("no-examples") == (False, False, True)
    assert parts("without=ocr") == (False, True, False)
    assert Arm("builtin", "seek", "pipeline").options(Options()).strategy == "pipeline"


def test_a_judge_overrules_the_metric_sees_no_picture_and_is_paid_once(suite):
    judge, arms = Scripted("Same number.\nVERDICT: right", "I cannot say."), [Arm(Scripted("seven", "0"), "plain")]
    for _ in range(2):
        (arm,), _ = run(replace(suite, metric="judge"), arms, judge=judge)
    assert (arm["accuracy"]["value"], arm["unjudged"], arm["judge_usage"]["model_calls"]) == (50, 1, 2)
    assert '"reference": ["7"], "candidate": "seven"' in judge.text(0) and not judge.pictures(0)


def test_the_arms_share_one_limit_on_cost(suite):
    model = Scripted(*["7"] * 4)
    with pytest.raises(RelookError, match="--max-cost"):
        run(suite, arms_for([model], ["plain", "focus"], []), max_cost=0.003)
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    ("ablation", "cause"), [("edit=blur", "no ablation"), ("without=magic", "not a tool"), ("pipeline", "--kb")]
)
def test_a_mistake_in_any_arm_is_refused_before_the_first_call(suite, ablation, cause):
    model = Scripted()
    with pytest.raises(InputError, match=cause):
        run(suite, arms_for([model], ["plain"], [ablation]))
    assert model.requests == []


def test_the_command_prints_the_table_and_names_the_report(suite):
    command = [sys.executable, "-m", "relook", "eval", suite.folder, "--tag", "top", "--out", suite.folder / "out"]
    result = subprocess.run([*command, "--strategy", "plain", "--strategy", "focus"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "| builtin focus |" in result.stdout and result.stdout.endswith("out/report.html\n")


@pytest.mark.parametrize(("name", "cause"), [("t.png", "another file named"), ("layouts.jsonl", "change to the")])
def test_a_rerun_is_refused_once_a_picture_or_its_truth_is_replaced(suite, name, cause):
    arms = [Arm(Scripted("7"), "plain", "input=text")]
    run(suite, arms, limit=1)
    with (suite.folder / name).open("ab") as file:
        file.write(b"\n")
    with pytest.raises(InputError, match=cause):
        run(suite, arms, limit=1)


def test_a_report_replaces_only_an_earlier_report(suite):
    run(suite, arms_for([Scripted("7")], ["plain"], []), limit=1)
    check_report_folder(out := suite.folder / "out")
    (out / "report.html").write_text("<p>mine</p>")
    with pytest.raises(InputError, match=r"overwrite .*report\.html"):
        check_report_folder(out)
