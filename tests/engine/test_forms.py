"""Values whose labels are not in the same element, and options that are ticked."""

import pytest

import relook
from relook.document.elements import Field, Text
from relook.engine.passages import passages_of
from relook.geometry import Box
from relook.text.conventions import Convention

from drawings.pdfs import Pdf


def line(text, x, y):
    return Text(box=Box(x, y, x + 150, y + 20), text=text)


def test_a_lone_value_is_labelled_by_what_is_above_it_and_not_by_what_was_read_before_it():
    elements = [line("Policy holder", 0, 0), line("Vehicle", 600, 0), line("1,250", 0, 24), line("KX19", 600, 24)]
    assert [passage.text for passage in passages_of(elements, Convention())][2:] == [
        "Policy holder | 1,250",
        "Vehicle | KX19",
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Paid with : Cash", {"Cash"}),
        ("Bank: Hale Trust - Branch: Cork", {"Hale Trust", "Cork"}),
        ("Heating fuel:", set()),
        ("Write to data@fern.test.", {"data@fern.test", "Write to data@fern.test."}),
    ],
)
def test_a_label_is_no_part_of_a_value(text, values):
    (passage,) = passages_of([line(text, 0, 0)], Convention())
    assert {fact.text for fact in passage.facts} == values


def test_a_group_of_options_also_reads_as_one_field():
    options = [
        Field(box=Box(at * 90, 0, at * 90 + 80, 20), label=name, text="☐☑"[at], is_ticked=bool(at), group="Fuel:")
        for at, name in enumerate(["Gas", "Wood"])
    ]
    assert "Fuel: Wood" in [passage.text for passage in passages_of(options, Convention())]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Does the basic plan cover dental care?", "No"),
        ("Are eye tests covered?", "Yes"),
        ("How many members were there in 2023?", "950"),
        ("How many members were there in 2024?", "1,200"),
    ],
)
def test_a_sentence_gives_a_yes_or_a_no_or_the_figure_of_a_year(question, expected):
    pdf = Pdf().prose("The basic plan does not cover dental care. Eye tests are covered in full.")
    pdf.prose("The scheme had 950 members in 2023 and 1,200 in 2024.", y=140)
    assert relook.ask(pdf.bytes(), question, min_confidence=0).text == expected


STAFF = [["Name", "Note", "Salary"], ["Anna", "Joined in spring", "41,000"], ["Marco", "On leave", ""]]
STAFF += [["Lotte", "Works from home", "58,000"], ["Piet", "Part time", "19,500"]]


def test_no_neighbour_stands_in_for_an_empty_cell():
    answer = relook.ask(Pdf().prose().table(STAFF, y=200, step=130).bytes(), "What is Marco's salary?")
    assert answer.text is None and "“Marco, Salary” is blank" in answer.reason


def test_a_row_is_named_without_its_note():
    assert (
        relook.ask(Pdf().prose().table(STAFF, y=200, step=130).bytes(), "Who has the highest salary?").text == "Lotte"
    )


def test_a_change_from_a_year_that_is_not_printed_is_held_back():
    pdf = Pdf().prose().table([["", "2024", "2023"], ["Revenue", "5,200", "4,100"], ["Wages", "900", "850"]], y=200)
    report = relook.read(pdf.bytes())
    assert relook.ask(report, "What was the change in revenue from 2023 to 2024?").text in ("1100", "1,100")
    answer = relook.ask(report, "What was the change in revenue from 2015 to 2024?")
    assert answer.text is None and "2015" in answer.reason


@pytest.mark.parametrize(("header", "expected"), [("Amount", "$4.85"), ("Unit price", "$58.20")])
def test_a_lines_amount_is_divided_by_its_quantity_unless_it_is_a_price_already(header, expected):
    rows = [["Item", "Qty", header], ["Oak shelf", "3", "$240.00"], ["Brass hinge", "12", "$58.20"]]
    pdf = Pdf().text("Invoice 22", size=14).table([*rows, ["Fitting", "2", "$120.00"]]).text("Total: $418.20", y=250)
    assert relook.ask(pdf.bytes(), "How much is one hinge?").text == expected
