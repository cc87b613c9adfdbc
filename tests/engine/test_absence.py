"""A question about something that is not there is refused by name, whichever way an answer was found."""

import pytest

import relook

from drawings.charts import draw_bars
from drawings.pdfs import Pdf

TEAMS = [["Team", "Country", "Wins"], ["Ardenne", "Belgium", "12"], ["Lago", "Italy", "9"]]
TEAMS += [["Polder", "Belgium", "10"], ["Sierra", "Spain", "4"]]
STEPS = [["Step", "Loss"], ["10", "2.9"], ["20", "2.1"], ["30", "1.7"]]
MONTHS = [["Month", "Sales"], ["January", "410"], ["February", "385"], ["April", "520"]]
TOWNS = [["City", "Population"], ["Leeds", "793,000"], ["York", "210,000"], ["Hull", "259,000"]]
CLAUSES = "Anna Quill pays a rent of $900 a month. The lease began in 2021 and it may be renewed once."


@pytest.fixture(scope="module")
def files():
    tables = {"teams": TEAMS, "steps": STEPS, "months": MONTHS, "towns": TOWNS}
    found = {name: Pdf().table(rows).bytes() for name, rows in tables.items()}
    found["lease"] = Pdf().prose(CLAUSES).bytes()
    found["chart"] = draw_bars(["2021", "2022", "2023"], {"Tea": [5, 7, 6], "Coffee": [9, 8, 4]}).image
    return {name: relook.read(file) for name, file in found.items()}


@pytest.mark.parametrize(
    ("name", "question", "reason"),
    [
        ("teams", "Which team has the highest budget?", 'no "budget". Its columns are Team, Country, Wins.'),
        ("teams", "Which team has the lowest salary?", 'This table has no "salary".'),
        ("teams", "What is the average salary of the Belgian teams?", 'This table has no "salary".'),
        ("teams", "Which team had the most wins in 2019?", "This table has no 2019. It names no year."),
        ("teams", "How many wins does Portugal have?", 'This table has no "Portugal".'),
        ("teams", "How many wins does Sienna Rovers have?", 'This table has no "Sienna Rovers".'),
        ("teams", "True or false: Lago is from Portugal", 'This table has no "Portugal".'),
        ("teams", "How many wins does Lago North have?", 'This table has no "Lago North".'),
        ("towns", "Which city has the highest rainfall?", 'This table has no "rainfall".'),
        ("towns", "What is the area of York?", 'This table has no "area".'),
        ("towns", "What is the average income?", 'This table has no "income".'),
        ("steps", "What is the loss at step 200?", 'This table has no "step 200". Its rows are'),
        ("months", "What were the sales in March?", 'This table has no "March".'),
        ("chart", "How much tea was sold in 2019?", "This chart has no 2019. Its years are 2021, 2022, 2023."),
        ("chart", "What is the value of Cocoa in 2022?", 'This chart has no "Cocoa".'),
        ("lease", "What rent does Anna Fielding pay?", 'has no "Anna Fielding".'),
        ("lease", "What was the rent in 2015?", "has no 2015."),
    ],
)
def test_what_is_not_there_is_named(files, name, question, reason):
    answer = relook.ask(files[name], question)
    assert answer.text is None and reason in answer.reason


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many wins do the Belgian teams have?", "22"),
        ("Which team has the most victories?", "Ardenne"),
        ("How many wins does Ardene have?", "12"),
        ("True or false: Lago is from Spain", "False"),
    ],
)
def test_another_word_for_what_is_there_is_no_reason_to_refuse(files, question, expected):
    assert relook.ask(files["teams"], question).text == expected


@pytest.mark.parametrize(
    "order",
    [
        'List the wins for Ardenne in relation to its country, with one decimal place. For example: ["3.0", "2.0"].',
        "Please list the wins that Ardenne has more than Lago.",
        "Calculate the wins, where Ardenne is from Spain.",
    ],
)
def test_an_order_is_not_judged_true_or_false(files, order):
    assert relook.ask(files["teams"], order, min_confidence=0).text not in ("True", "False")


def test_the_title_or_the_page_can_give_the_year():
    titled = Pdf().table(TEAMS, title="Results, 2019")
    mentioned = Pdf().table(TEAMS).prose("These are the figures of the 2019 season, as the league gave them.", y=300)
    for pdf in (titled, mentioned):
        assert relook.ask(pdf.bytes(), "Which team had the most wins in 2019?").text == "Ardenne"


def test_a_table_with_years_of_its_own_takes_none_from_its_page():
    rows = [["", "2021", "2022"], ["Tea", "50", "70"], ["Coffee", "90", "80"]]
    pdf = Pdf().table(rows).prose("The shop was founded in 2019 by two friends from the same street.", y=300)
    assert "has no 2019" in relook.ask(pdf.bytes(), "How much tea was sold in 2019?").reason
