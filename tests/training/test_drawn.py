import json

import numpy as np
from PIL import Image
from typer.testing import CliRunner

from relook.cli import app
from relook.geometry import Box
from relook.training.dataset import read_lessons
from relook.training.drawn import draw


def test_drawn_charts_are_lessons_and_a_suite_with_true_boxes(tmp_path):
    draw(tmp_path / "drawn", charts=2)
    rows = [json.loads(line) for line in (tmp_path / "drawn/questions.jsonl").read_text().splitlines()]
    lessons = read_lessons(tmp_path / "drawn", "vcot")
    assert [lesson.reply.rpartition("Answer: ")[2] for lesson in lessons] == [row["answers"][0] for row in rows]
    pixels, first_chart = np.asarray(Image.open(lessons[0].pictures[0]).convert("RGB"), int), rows[:3]
    filled = [(pixels[Box(*row["boxes"][0]).slices].min(axis=2) < 250).mean() for row in first_chart]
    assert np.corrcoef(filled, [int(row["answers"][0]) for row in first_chart])[0, 1] > 0.99

    said = CliRunner().invoke(app, ["eval", str(tmp_path / "drawn"), "--out", str(tmp_path / "scores")]).stdout
    (scores,) = json.loads((tmp_path / "scores/summary.json").read_text())["arms"]
    assert "mean IoU" in said and 0.1 < scores["overlap"] < 1
