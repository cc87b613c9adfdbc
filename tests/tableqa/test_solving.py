from dataclasses import replace

import pytest

from relook.document.layout import Data, Layout
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, solve

ROWS = (("Ardenne", "Belgium", "12"), ("Lago", "Italy", "9"), ("Polder", "Belgium", "10"), ("Sierra", "Spain", "4"))
TEAMS = Layout(kind="table", data=Data(("Team", "Country", "Wins"), ROWS))
SALES = Layout(kind="vbar", data=Data(("", "Tea", "Coffee"), (("2021", "5", "9"), ("2022", "7", "8"))))
STEPS = Layout(kind="table", data=Data(("Step", "Loss"), (("10", "2.9"), ("20", "2.1"), ("30", "1.7"))))
ORDER = Layout(
    kind="table",
    data=Data(("Item", "Price", "Quantity"), (("Bolt", "$2.50", "4"), ("Nut", "$1.00", "7"), ("Hinge", "$6.00", "3"))),
)


@pytest.mark.parametrize(
    ("layout", "question", "reason"),
    [
        (
            TEAMS,
            "Which team has the highest budget?",
            'This table has no "budget". Its columns are Team, Country, Wins.',
        ),
        (TEAMS, "What is the average salary of the Belgian teams?", 'This table has no "salary".'),
        (TEAMS, "Which team had the most wins in 2019?", "This table has no 2019. It names no year."),
        (TEAMS, "How many wins does Portugal have?", 'This table has no "Portugal".'),
        (TEAMS, "How many wins does Sienna Rovers have?", 'This table has no "Sienna Rovers".'),
        (TEAMS, "True or false: Lago is from Portugal", 'This table has no "Portugal".'),
        (STEPS, "What is the loss at step 200?", 'This table has no "step 200".'),
        (TEAMS, "How many wins does Lago North have?", 'This table has no "Lago North".'),
        (SALES, "How much tea was sold in 2019?", "This chart has no 2019. Its years are 2021, 2022."),
        (SALES, "What is the value of Cocoa in 2022?", 'This chart has no "Cocoa".'),
    ],
)
def test_what_is_not_there_is_named(layout, question, reason):
    outcome = solve(question, layout)
    assert (outcome.reason or outcome.hint).startswith(reason)
    assert outcome.confidence < DEFAULT_MIN_CONFIDENCE


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many wins do the Belgian teams have?", "22"),
        ("Which team has the most victories?", "Ardenne"),
        ("How many wins does Ardene have?", "12"),
        ("True or false: Lago is from Spain", "False"),
    ],
)
def test_another_word_for_what_is_there_is_no_reason_to_refuse(question, answer):
    outcome = solve(question, TEAMS)
    assert (outcome.answer, outcome.reason) == (answer, None)


def test_a_question_with_no_verb_is_no_claim():
    assert solve("Tea sales in 2022?", SALES).answer == "7"


def test_the_title_or_the_page_can_give_the_year():
    question, titled = "Which team had the most wins in 2019?", replace(TEAMS.data, title="Results, 2019")
    assert solve(question, replace(TEAMS, data=titled)).reason is None
    assert solve(question, TEAMS, context="The 2019 season in figures.").reason is None
    assert solve("How much tea was sold in 2019?", SALES, context="Founded in 2019.").reason


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}\nAnswer the question using a single word or phrase.",
        "Question: {} Answer:",
        "Hi! Could you please tell me: {} Thanks!",
    ],
)
def test_instructions_change_nothing(wrapping):
    question = "How many wins do the Belgian teams have?"
    assert solve(wrapping.format(question), TEAMS) == solve(question, TEAMS)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Is Lago from Italy? Answer with true or false.", "True"),
        ("What is the average of wins? Round to one decimal place.", "8.8"),
        ("What is the average of wins, to the nearest whole number?", "9"),
    ],
)
def test_instructions_set_the_form(question, answer):
    assert solve(question, TEAMS).answer == answer


@pytest.mark.parametrize(
    "question", ["What is the sum of price times quantity?", "What is the total cost of the order?"]
)
def test_products_are_summed(question):
    assert solve(question, ORDER).answer == "35"
