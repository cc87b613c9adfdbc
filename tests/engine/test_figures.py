import pytest

import relook
from relook.engine import inquiry
from relook.engine.panels import named_panel
from relook.geometry import Box, Region
from relook.trace.answer import Ending

from drawings.charts import draw_lines, picture

TITLES = ["(a) Loss", "(b) Test loss", "(c) Error rate", "(d) Recal"]
PANELS = [
    Region(title, Box(100 * (n % 2), 80 * (n // 2), 100 * (n % 2) + 90, 80 * (n // 2) + 70))
    for n, title in enumerate(TITLES)
]


@pytest.mark.parametrize(
    ("question", "place", "rest"),
    [
        ("In the Loss plot, which bar is the shortest?", 0, "Which bar is the shortest?"),
        ("Which line is lowest in the test loss panel?", 1, "Which line is lowest?"),
        ("What is the value of A in (c)?", 2, "What is the value of A?"),
        ("In the Recall plot, who leads?", 3, "Who leads?"),
        ("Which model has the lowest error rate?", 2, "Which model has the lowest error rate?"),
        ("In the bottom left subplot, who leads?", 2, "Who leads?"),
        ("Who leads in the second chart?", 1, "Who leads?"),
        ("In panel (d), which has the lowest loss?", 3, "Which has the lowest loss?"),
    ],
)
def test_a_panel_is_named_by_its_title_letter_or_place(question, place, rest):
    assert named_panel(question, PANELS) == (PANELS[place], rest)


@pytest.mark.parametrize(
    "question", ["Which plot is noisiest?", "Is (a) higher than (c)?", "Who leads in the left plot?"]
)
def test_a_question_that_names_no_single_panel_gets_none(question):
    assert named_panel(question, PANELS) is None


def test_a_panel_is_read_as_a_chart_and_the_evidence_lies_within_it(examples):
    answer = relook.ask(examples / "training.png", "In the Memory plot, which line is highest at the end?")
    panel, point = (step.boxes[0] for step in answer.steps)
    assert (answer.text, answer.usage.model_calls) == ("Deep", 0)
    assert point.clip(panel) == point and point.cx > panel.cx
    assert relook.ask(examples / "training.png", "How many subplots are there?").text == "4"


def test_a_question_about_shape_goes_to_the_vision_model_with_the_panel_alone(local, examples, monkeypatch):
    seen, look = [], inquiry.look_once
    monkeypatch.setattr(inquiry, "look_once", lambda *given: seen.append(given[1].size) or look(*given))
    answer = relook.ask(
        examples / "training.png", "In the Loss plot, is the shape increasing or flat?", min_confidence=0
    )
    panel = answer.steps[0].boxes[0]
    assert seen == [(panel.width, panel.height)] and answer.usage.model_calls == 1
    assert answer.text


def test_what_the_vision_model_says_is_a_guess_unless_it_was_read(examples, monkeypatch):
    monkeypatch.setattr(inquiry, "has_local", lambda: True)
    for said, given, guess in (("1,234", None, "1,234"), ("Loss", "Loss", None)):
        monkeypatch.setattr(inquiry, "look_once", lambda *_, said=said: Ending(answer=said))
        answer = relook.ask(examples / "training.png", "What is the title of the noisy plot?")
        assert (answer.text, answer.best_guess) == (given, guess)


def test_a_trend_is_worked_out_from_the_values(examples):
    answer = relook.ask(examples / "training.png", "In the Loss plot, is Wide increasing or decreasing?")
    assert (answer.text, answer.usage.model_calls) == ("decreasing", 0)


def test_without_the_vision_model_such_a_question_is_unanswered(monkeypatch):
    monkeypatch.setattr(inquiry, "has_local", lambda: False)
    chart = draw_lines(["2020", "2021", "2022", "2023"], {"Sales": [3, 5, 4, 8]})
    assert "[local]" in relook.ask(chart.image, "Is the line dashed?").reason


def test_a_number_in_a_charts_title_can_be_asked_about():
    def draw(figure):
        axes = figure.subplots()
        axes.bar(["Apples", "Pears", "Plums"], [4, 7, 5])
        axes.set_title("Tonnes picked. Orchard area: 38 hectares")

    assert relook.ask(picture(draw), "What is the orchard area?").text.startswith("38")
