import numpy as np
import pytest

import relook
from relook.builtin.plans import plan_answer
from relook.builtin.query import CannotAnswerError
from relook.layout.result import Data

from drawings.charts import draw_bars, draw_figure
from drawings.tables import COLUMNS, ROWS, draw_table

RIDERS = Data(tuple(COLUMNS), (*map(tuple, ROWS), ("Total", "", "17", "3,567")))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many wins do the Belgian riders have?", "8"),
        ("How many points does Anna Peeters have?", "1,204"),
        ("How many riders are from Belgium?", "2"),
        ("How many riders are listed?", "5"),
        ("Which country is Novak from?", "Slovenia"),
        ("Which riders are from Belgium?", "Anna Peeters || Lotte Claes"),
        ("Who has 7 wins?", "Marco Rossi"),
        ("Who has the most wins?", "Marco Rossi"),
        ("Which country has the fewest points?", "Slovenia"),
        ("What is the highest number of wins?", "7"),
        ("What is the total of points?", "3567"),
        ("What are the average wins?", "3.4"),
        ("What is the difference in points between Rossi and Claes?", "105"),
    ],
)
def test_answers_are_computed_from_the_cells(question, answer):
    assert plan_answer(question, RIDERS, is_chart=False).answer == answer


@pytest.mark.parametrize(
    "question",
    [
        "What is the capital of Peru?",
        "How many wins does Jan Smit have?",
        "How many riders are from Germany?",
        "How old is Marco Rossi?",
        "How many riders have more than 3 wins?",
        "Who is listed after Marco Rossi?",
        "Is Eva Novak from Italy?",
        "???",
    ],
)
def test_what_it_cannot_work_out_is_not_guessed(question):
    with pytest.raises(CannotAnswerError):
        plan_answer(question, RIDERS, is_chart=False)


def test_the_rows_and_columns_behind_an_answer_are_marked():
    drawing = draw_table()
    answer = relook.ask(drawing.image, "How many wins do the Belgian riders have?")
    assert (answer.text, answer.model, answer.explanation) == ("8", "builtin", "3 + 5 = 8.")
    columns, rows = answer.steps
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


def test_unanswered_names_a_model_to_try():
    answer = relook.ask(draw_figure().image, "Which curve ends highest?")
    assert (answer.status, answer.text) == ("unanswered", None)
    assert "--model " in answer.reason


def test_a_label_that_looks_like_code_stays_text():
    image = draw_table(["Name", "Score"], [["x']); print('y", "4"], ["Anna", "2"]], size=20).image
    answer = relook.ask(image, "Who has the highest score?")
    assert [step.tool for step in answer.steps] == ["focus_on_columns_with_highlight", "focus_on_rows_with_draw"]
