import csv
import json
import re
import shlex
import subprocess
import sys

import pytest
from PIL import Image

from relook.cli.terminal import printable

from drawings.tables import draw_table
from models.stand_ins import StandIn, reply
from scripted import action


def relook(*arguments, cwd=None):
    command = [sys.executable, "-m", "relook", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd)


def test_the_first_command_of_the_readme_prints_what_it_shows_and_makes_its_picture(examples, tmp_path):
    readme = (examples.parent / "README.md").read_text(encoding="utf-8")
    (tmp_path / "examples").symlink_to(examples)
    result = relook(*shlex.split(re.search(r"\.venv/bin/relook (ask .*)", readme)[1]), cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("Answer: $ 43,100 (in thousands)\n")
    # The confidence differs by a point between processors.
    assert re.sub(r"9\d%", "97%", result.stdout) in readme
    assert (
        Image.open(tmp_path / "out/step-2.png").crop((100, 120, 1090, 880)).tobytes()
        == Image.open(examples.parent / "docs/marked.png").tobytes()
    )


def test_without_out_no_copy_of_the_picture_is_left(examples, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    result = relook("ask", examples / "rainfall.png", "What was the rainfall in the hills in May?", cwd=tmp_path)
    assert result.stdout.startswith("Answer: 91\n") and "add --out DIR" in result.stdout
    assert not [*tmp_path.rglob("*.png"), *tmp_path.rglob("*.html")]


def test_a_remote_model_drives_the_loop_from_the_command_line(examples, tmp_path, monkeypatch):
    server = StandIn()
    edit = action('focus_on_subplots_with_mask(image_1, ["Memory"], subplots_bbox)')
    server.replies = [reply("openai", edit), reply("openai", "FINAL ANSWER: Deep")]
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    try:
        result = relook(
            "ask", examples / "training.png", "Which?", "--model", "openai:any", "--json", "--out", tmp_path
        )
    finally:
        server.close()
    answer = json.loads(result.stdout)
    assert (answer["answer"], answer["usage"]["model_calls"]) == ("Deep", 2)
    assert answer["steps"][0]["input"] == '["(c) Memory"]'
    assert answer == json.loads((tmp_path / "trace.json").read_text(encoding="utf-8"))


def test_layout_prints_a_line_for_each_picture_and_goes_on_past_a_bad_one(examples):
    result = relook("layout", "teams.png", "missing.png", "rainfall.png", "--json", cwd=examples)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["image"], line["kind"]) for line in lines] == [("teams.png", "table"), ("rainfall.png", "vbar")]
    assert (result.returncode, result.stderr) == (2, "error: missing.png does not exist. Check the path.\n")


def test_csv_keeps_formulas_as_text_and_negative_numbers_as_numbers(tmp_path):
    draw_table(["Cell", "Change"], [["=SUM(A1)", "-3.5"], ["@home", "12"]], size=18).image.save(tmp_path / "t.png")
    assert relook("layout", "t.png", "--csv", "t.csv", "--draw", "d.png", cwd=tmp_path).returncode == 0
    rows = list(csv.reader((tmp_path / "t.csv").read_text(encoding="utf-8").splitlines()))
    assert rows == [["Cell", "Change"], ["'=SUM(A1)", "-3.5"], ["'@home", "12"]]
    assert (230, 0, 0) in [colour for _, colour in Image.open(tmp_path / "d.png").getcolors(10**5)]


def test_batch_answers_the_example_questions(examples, tmp_path):
    result = relook("batch", examples / "questions.jsonl", "--out", tmp_path / "r.jsonl")
    expected = [json.loads(line)["answers"][0] for line in (examples / "questions.jsonl").read_text().splitlines()]
    assert (result.returncode, result.stdout) == (0, "")
    assert [json.loads(line)["answer"] for line in (tmp_path / "r.jsonl").read_text().splitlines()] == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "teams.png", ""], "question is empty"),
        (["ask", "draw.py", "Why?"], "not a picture"),
        (["ask", "teams.png", "Why?", "--model", "openai:gpt-4o"], "OPENAI_API_KEY"),
        (["ask", "teams.png", "Why?", "--out", "teams.png"], "is a file"),
        (["layout", "teams.png", "--draw", "teams.png"], "the picture itself"),
        (["layout", "teams.png", "rainfall.png", "--csv", "x.csv"], "one picture"),
        (["batch", "missing.jsonl", "--out", "x.jsonl"], "cannot be read"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(examples, arguments, cause):
    result = relook(*arguments, cwd=examples)
    assert (result.returncode, result.stdout) == (2, "")
    assert re.fullmatch(f"error: .*{cause}.*\n", result.stderr)


def test_help_loads_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "relook", "--help"], capture_output=True, text=True
    )
    assert "layout" in result.stdout
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "cv2", "PIL", "pandas", "pydantic", "pydantic_ai", "torch"}


def test_text_cannot_control_the_terminal():
    assert printable("a\x1b[2J\rb\nc") == "a\ufffd[2J\ufffdb\nc"
