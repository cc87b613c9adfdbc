"""Questions as people type them, in other words than the document's."""

import pytest

import relook
from relook.document.layout import Data, Layout
from relook.errors import ModelError
from relook.models import reader
from relook.tableqa.answers import key_of
from relook.tableqa.solving import solve

from drawings.pdfs import Pdf

CLAUSES = [
    "The Tenant shall pay $1,250 per month for the flat, by bank transfer.",
    "This Agreement is governed by the laws of the State of Oregon.",
    "The lift will be out of service in May because its cables must be replaced.",
]
BILL = ["Invoice number: 2291", "Invoice date: 3 March 2025", "Due date: 2 April 2025", "Amount due: $418.20"]


@pytest.fixture(scope="module")
def lease():
    pdf = Pdf().text("Lease", size=16, bold=True)
    for at, clause in enumerate(CLAUSES):
        pdf.prose(clause, y=110 + 40 * at)
    return relook.read(pdf.bytes())


@pytest.fixture(scope="module")
def bill():
    pdf = Pdf().text("Fernhill Joinery Ltd", size=16, bold=True)
    for at, line in enumerate(BILL):
        pdf.text(line, y=110 + 20 * at)
    rows = [
        ["Item", "Qty", "Amount"],
        ["Oak shelf", "3", "$240.00"],
        ["Brass hinge", "12", "$58.20"],
        ["Fitting", "2", "$120.00"],
    ]
    return relook.read(pdf.table(rows, y=240).bytes())


def accounts(company, year, revenue):
    rows = [
        ["", str(year), str(year - 1)],
        ["Revenue", f"{revenue:,}", f"{revenue - 100:,}"],
        ["Net income", "310", "280"],
    ]
    pdf = Pdf().text(f"{company} annual report {year}", size=20).turn()
    return pdf.table(rows, step=130, title="Statements of income (in thousands)")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("By when must I settle this?", "2 April 2025"),
        ("how much do i owe", "$418.20"),
        ("How many hinges did we buy?", "12"),
        ("What did the shelves and the fitting cost together?", "360"),
        ("How many days are there between the invoice date and the due date?", "30"),
        ("What is their IBAN?", None),
    ],
)
def test_a_bill_is_understood_by_meaning(bill, question, expected):
    assert key_of(relook.ask(bill, question).text or "") == key_of(expected or "")


@pytest.mark.parametrize(
    ("question", "expected", "clause"), [("What's the rent?", "$1,250", 0), ("Which state's law counts?", "Oregon", 1)]
)
def test_prose_is_quoted_with_its_sentence(lease, question, expected, clause):
    answer = relook.ask(lease, question)
    assert expected in answer.text and answer.evidence[0].text == CLAUSES[clause]


def test_a_why_is_answered_with_its_sentence(lease):
    answer = relook.ask(lease, "Why will the lift be out of service?")
    assert "cables must be replaced" in answer.text and CLAUSES[2] in answer.explanation


def test_with_no_answer_the_best_passages_are_shown_and_marked(lease):
    answer = relook.ask(lease, "What's the rent?", min_confidence=1)
    assert (answer.text, answer.to_dict()["passages"][0]["text"]) == (None, CLAUSES[0])
    assert any(box.holds_centre_of(answer.passages[0].box) for box in answer.steps[-1].boxes)


def test_another_language_is_named(lease):
    assert "does not understand German" in relook.ask(lease, "Wie lange ist die Kündigungsfrist?").reason


def test_without_the_reader_it_says_how_to_get_it(lease, monkeypatch):
    def offline():
        raise ModelError("no network")

    monkeypatch.setattr(reader, "download", offline)
    monkeypatch.setattr(reader, "_loaded", reader._loaded.__wrapped__)
    answer = relook.ask(lease, "What's the rent?", min_confidence=0)
    assert "1,250" in answer.text and "relook doctor --download" in answer.warnings[0]


def test_the_scale_is_given_beside_the_figure():
    answer = relook.ask(accounts("Northwind", 2024, 4300).bytes(), "What was revenue in 2024?")
    assert (answer.text, answer.scale, answer.shown) == ("4,300", "thousands", "4,300 (in thousands)")


def test_a_name_picks_its_file_and_no_other_stands_in(tmp_path):
    files = [
        accounts(name, 2024, revenue).save(tmp_path / f"{revenue}.pdf")
        for name, revenue in (("Northwind", 4300), ("Bluebell", 7700))
    ]
    assert relook.ask(files, "What was Bluebell's revenue in 2024?").text == "7,700"
    alone = relook.ask(files[0], "What was Bluebell's revenue in 2024?")
    assert alone.text is None and "Bluebell" in alone.reason


def test_a_series_is_gathered_from_several_reports(tmp_path):
    files = [
        accounts("Northwind", year, revenue).save(tmp_path / f"{year}.pdf")
        for year, revenue in ((2022, 4300), (2024, 5200))
    ]
    answer = relook.ask(files, "What was revenue in each year from 2021 to 2024?")
    assert answer.text == "4,200 || 4,300 || 5,100 || 5,200" and len({place.file for place in answer.evidence}) == 2


def test_a_year_that_the_title_rules_out_is_not_answered():
    pdf = Pdf().table(
        [["Product", "Price"], ["Lamp", "$40"], ["Desk", "$310"], ["Chair", "$95"]], title="Products in 2025"
    )
    answer = relook.ask(pdf.prose("The shop opened in 2023.", y=300).bytes(), "What was the price of a desk in 2023?")
    assert answer.text is None and "2023" in answer.reason


def test_a_loss_grows_by_the_same_percentage_in_either_shape():
    across = Data(("", "2023", "2024"), (("Revenue", "900", "950"), ("Result", "(100)", "(150)")))
    down = Data(("Year", "Manager", "Result"), (("2023", "Ann", "-100"), ("2024", "Bob", "-150")))
    question = "What was the percentage change in result from 2023 to 2024?"
    assert {solve(question, Layout(kind="table", data=data)).answer for data in (across, down)} == {"50%"}


def test_days_between_dates_that_read_two_ways_are_held_back():
    pdf = Pdf().text("Invoice date: 03/02/2024").text("Due date: 12/02/2024", y=95).text("Amount due: $40.00", y=118)
    answer = relook.ask(pdf.bytes(), "How many days are there between the invoice date and the due date?")
    assert answer.text is None and "the day or the month first" in answer.reason
