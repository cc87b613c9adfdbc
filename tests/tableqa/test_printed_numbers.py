"""Cells that were read rightly give the right number, however they are written."""

import pytest

from relook.document.layout import Data, Layout
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, solve
from relook.text.conventions import Convention

NAMES = ("Alder", "Birch", "Cedar", "Elm")


def table(header, cells, *, beside=None, convention=Convention()):  # noqa: B008
    rows = [(name, cell, *([beside] if beside else [])) for name, cell in zip(NAMES, cells, strict=False)]
    columns = ("Shop", header, *(["Rent"] if beside else []))
    return Layout(kind="table", data=Data(columns, tuple(rows), convention=convention))


@pytest.mark.parametrize(
    ("layout", "question", "answer"),
    [
        (table("Units", ["12.400", "950", "1.200", "870"], beside="1.234,50"), "What is the total of units?", "15420"),
        (table("Dose", ["0,125", "2,5", "0,075", "1,250"]), "What is the highest dose?", "2,5"),
        (table("Sales", ["95,000", "12,34,567", "2,50,000", "80,500"]), "What are the total sales?", "1660067"),
        (table("Sales", ["12'400", "950", "1'200"]), "Which shop has the highest sales?", "Alder"),
        (table("Sales", ["12'400", "950", "1'200"]), "What are the total sales?", "14550"),
        (table("Balance", ["500.00-", "900.00", "300.00-", "100.00"]), "What is the lowest balance?", "500.00-"),
        (table("Weight", ["900 g", "2 kg", "1.5 kg"]), "Which shop has the highest weight?", "Birch"),
        (table("Weight", ["900 g", "2 kg", "1.5 kg"]), "Which shop has the heaviest weight?", "Birch"),
    ],
)
def test_the_column_and_the_table_settle_how_numbers_are_written(layout, question, answer):
    outcome = solve(question, layout)
    assert (outcome.answer, outcome.reason) == (answer, None)
    assert outcome.confidence >= DEFAULT_MIN_CONFIDENCE


DAYS = ["03/04/2024", "10/01/2024", "01/06/2024", "12/02/2024"]


def test_dates_that_nothing_settles_give_no_sure_answer():
    outcome = solve("Which shop has the latest date?", table("Date", DAYS))
    assert outcome.confidence < DEFAULT_MIN_CONFIDENCE
    assert "month first the answer is Elm, and with the day first it is Cedar" in outcome.reason


@pytest.mark.parametrize(("day_first", "answer"), [(True, "Cedar"), (False, "Elm")])
def test_the_document_settles_the_order_of_dates(day_first, answer):
    outcome = solve("Which shop has the latest date?", table("Date", DAYS, convention=Convention(day_first=day_first)))
    assert (outcome.answer, outcome.reason) == (answer, None)


def test_a_doubt_is_raised_only_where_the_answer_depends_on_it():
    layout = table("Units", ["12.400", "950", "1.200", "870"])
    assert "1833.6" in solve("What is the total of units?", layout).reason
    assert solve("How many units does Birch have?", layout).reason is None


@pytest.mark.parametrize(
    "rows",
    [
        "Rent 10; Wages 20; Total fixed 30; Fuel 40; Post 5; Total variable 45; Total 75",
        "North 10; South 20; East 40; West 5; All regions 75",
    ],
)
@pytest.mark.parametrize("question", ["What is the sum of the costs?", "What do the costs add up to?"])
def test_rows_that_add_others_up_are_not_added_again(rows, question):
    data = Data(("Item", "Cost"), tuple(tuple(row.rsplit(" ", 1)) for row in rows.split("; ")))
    assert solve(question, Layout(kind="table", data=data)).answer == "75"
