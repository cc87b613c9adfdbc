import numpy as np
import pytest

import relook

from drawings.charts import draw_bars
from drawings.tables import draw_table


def test_the_rows_and_columns_behind_an_answer_are_marked():
    drawing = draw_table()
    answer = relook.ask(drawing.image, "How many wins do the Belgian riders have?")
    assert (answer.text, answer.model, answer.explanation) == ("8", "builtin", "3 + 5 = 8.")
    columns, rows = answer.steps
    assert rows.thought == "Take the rows where Country is Belgium."
    marked = {
        at
        for at, box in drawing.boxes.items()
        if all(any(b.holds_centre_of(box) for b in s.boxes) for s in (columns, rows))
    }
    assert marked == {(0, 1), (0, 2), (2, 1), (2, 2)}
    assert np.array(answer.image)[rows.boxes[0].y1, rows.boxes[0].x1].tolist() == [255, 0, 0]


@pytest.mark.parametrize(("horizontal", "target"), [(False, "x_values"), (True, "y_values")])
def test_a_bar_is_found_by_its_label_and_series(horizontal, target):
    drawing = draw_bars(series={"North": [42, 17, 65, 28, 51], "South": [30, 44, 21, 39, 25]}, horizontal=horizontal)
    answer = relook.ask(drawing.image, "How many plums grew in the south?")
    assert (answer.text, answer.steps[0].tool) == ("21", f"focus_on_{target}_with_highlight")
    assert relook.ask(drawing.image, "Which fruit is lowest in the north?").text == "Pears"


def test_under_the_threshold_the_answer_is_only_a_best_guess():
    sure, held = (relook.ask(draw_table().image, "Who has the most wins?", min_confidence=m) for m in (None, 1.0))
    assert (sure.text, sure.best_guess, sure.reason) == ("Marco Rossi", None, None)
    assert (held.text, held.best_guess, held.confidence) == (None, "Marco Rossi", sure.confidence)
    assert 0.7 < sure.confidence < 1


@pytest.mark.parametrize("question", ["Tell me a joke", "???"])
def test_unanswered_names_a_model_to_try(question):
    answer = relook.ask(draw_table().image, question)
    assert answer.text is None and "--model " in answer.reason


def test_a_label_that_looks_like_code_stays_text():
    image = draw_table(["Name", "Score"], [["x']); print('y", "4"], ["Anna", "2"]], size=20).image
    answer = relook.ask(image, "Who has the highest score?")
    assert [step.tool for step in answer.steps] == ["focus_on_columns_with_highlight", "focus_on_rows_with_draw"]
