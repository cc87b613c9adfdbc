import json
import subprocess
import sys

from PIL import Image

import relook
from relook.seek.study.recording import read_recordings

from scripted import Scripted


def study(*arguments, typed=()):
    command = [sys.executable, "-m", "relook", "study", *map(str, arguments)]
    return subprocess.run(command, input="".join(f"{line}\n" for line in typed), capture_output=True, encoding="utf-8")


def test_recordings_survive_a_stop_and_become_the_graph_and_examples_of_a_run(examples, tmp_path):
    questions = ["Who has the most wins?", "What is the last header?"]
    rows = [json.dumps({"image": str(examples / "teams.png"), "question": question}) for question in questions]
    (tmp_path / "q.jsonl").write_text("\n".join(rows))
    record = ("record", tmp_path / "q.jsonl", "--out", tmp_path / "rec")

    first = ["nonsense", "ocr", "n", "decompose", "y", "Split it", "focus", questions[0], "a", "Ardenne Vélo"]
    stopped = study(*record, typed=[*first, "ocr", "y", "Saw headers"])
    assert stopped.returncode == 0 and "Stopped" in stopped.stderr and "Podiums" in stopped.stdout
    assert {(r.is_finished, len(r.decisions)) for r in read_recordings(tmp_path / "rec")} == {(True, 3), (False, 1)}
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "rec", *(tmp_path / "rec").iterdir())} == {0}
    resumed = study(*record, typed=["ocr", "a", "Points"])
    assert questions[0] not in resumed.stdout and questions[1] in resumed.stdout

    built = study("build", tmp_path / "rec", "--out", tmp_path)
    assert built.stdout.startswith("start -> ocr, decompose\ndecompose -> focus\n")
    model = Scripted('{"tool": "give_up"}')
    files = {"graph": tmp_path / "graph.json", "examples": tmp_path / "examples.json"}
    relook.ask(examples / "teams.png", "Which header is first?", model=model, strategy="seek", **files)
    assert "- ocr:" in model.text(0) and "- caption:" not in model.text(0)
    assert f'Asked "{questions[1]}"' in model.text(0) and "lighthouse" not in model.text(0)

    assert study("build", tmp_path / "rec", "--out", tmp_path, "--min-count", 2).stdout.startswith("start -> ocr\nUse")
    refused = study("build", tmp_path / "rec", "--out", tmp_path, "--min-count", 9)
    assert refused.returncode == 2 and "Record more" in refused.stderr


def test_a_question_is_recorded_on_the_page_that_it_names(examples, tmp_path):
    first, second = (Image.open(examples / name).convert("RGB") for name in ("rainfall.png", "teams.png"))
    first.save(tmp_path / "r.tiff", save_all=True, append_images=[second])
    (tmp_path / "q.csv").write_text("image,question,page\nr.tiff,What is shown?,2\n")
    said = study("record", tmp_path / "q.csv", "--out", tmp_path / "rec", typed=["ocr", "a", "Teams"]).stdout
    assert "Podiums" in said and read_recordings(tmp_path / "rec")[0].image.endswith("r.tiff#page=2")

    (tmp_path / "graph.json").write_text('{"mine": 1}')
    assert "would overwrite" in study("build", tmp_path / "rec", "--out", tmp_path).stderr
