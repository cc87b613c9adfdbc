import pytest
from PIL import Image

from relook.focus.taught import in_hundredths, recite
from relook.models import Completion
from relook.models.tuning import Tuning

from scripted import Scripted


def tuning(version):
    return Tuning(version=version, base="any", target="vcot", steps=1, max_reply_tokens=48)


def test_boxes_are_taught_as_hundredths_and_drawn_in_pixels():
    thought, steps = in_hundredths("Focus: [[40, 15, 400, 150]].", (800, 300)), []
    recite(Scripted(f"{thought}\nAnswer: 3"), tuning(2), Image.new("RGB", (800, 300)), "Which?", steps.append)
    assert (thought, steps[0].boxes) == ("Focus: [[05,05,50,50]].", ((40, 15, 400, 150),))


@pytest.mark.parametrize(
    ("reply", "answer", "boxes"),
    [
        ("Look. Focus: [[1, 2, 30, 40], [5, 5, 900, 20]].\nAnswer: 3.5.", "3.5", [(1, 2, 30, 40), (5, 5, 100, 20)]),
        ('At [{"x1": 5, "y1": 8, "x2": 75, "y2": 42}].\nAnswer: 16', "16", [(5, 8, 75, 42)]),
        ("Focus: [[30, 2, 10, 40], [200, 2, 300, 9]].\nAnswer: No", "No", []),
        ("The bar is the bar is the bar", None, []),
        (Completion("Sum.\nAnswer: 12", cut_short=True), None, []),
    ],
)
def test_only_boxes_on_the_picture_are_drawn_and_only_a_whole_answer_is_given(reply, answer, boxes):
    steps = []
    decision = recite(Scripted(reply), tuning(1), Image.new("RGB", (100, 50)), "Which?", steps.append)
    assert (decision.answer, [box for step in steps for box in step.boxes]) == (answer, boxes)
