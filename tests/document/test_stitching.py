"""Which tables are joined over pages, what a page's margins keep, and what is said of pages that were not read."""

import re

import pytest

import relook

from drawings.pdfs import Pdf, cells

HEADER = ["Item", "Count", "Price"]
ROWS = [[f"Part {letter}", str(number + 2), str(17 * number + 5)] for number, letter in enumerate("ABCDEFGHIJKL")]


def piece(pdf, number):
    return pdf.table([HEADER, *ROWS[4 * number : 4 * number + 4]])


@pytest.mark.parametrize("between", ["a remark", "a blank page", "a page that says it is blank"])
def test_a_table_goes_on_after_an_aside(between):
    pdf = piece(Pdf(), 0)
    if between == "a remark":
        pdf.text("Prices were checked in May.", y=260)
    else:
        pdf.turn().text("" if between == "a blank page" else "This page is left blank.", y=400)
    (table,) = relook.read(piece(pdf.turn(), 1).bytes()).tables
    assert (cells(table), table.gaps) == ([HEADER, *ROWS[:8]], ())


@pytest.mark.parametrize(("lost", "rows"), [(1, ROWS[4:]), (2, ROWS[:4] + ROWS[8:]), (3, ROWS[:8])])
def test_a_table_names_the_unread_page_that_may_hold_more_of_it(lost, rows):
    data = piece(piece(piece(Pdf(), 0).turn(), 1).turn(), 2).bytes()
    page = list(re.finditer(rb"\d+ 0 obj\s*<<\s*/Contents.*?endobj", data, re.S))[lost - 1]
    document = relook.read(data.replace(page[0], b" " * len(page[0])))
    (table,) = document.tables
    assert (cells(table), table.gaps) == ([HEADER, *rows], (lost,))
    assert f"Page {lost} of" in document.to_markdown()


@pytest.mark.parametrize("titles", [("Invoice 1001", "Invoice 1002"), ("Sales in 2023", "Sales in 2024")])
def test_titles_that_differ_by_a_figure_part_their_tables(titles):
    pdf = Pdf().table([HEADER, *ROWS[:4]], y=90, title=titles[0]).turn()
    document = relook.read(pdf.table([HEADER, *ROWS[4:8]], y=90, title=titles[1]).bytes())
    assert tuple(table.title for table in document.tables) == titles
    assert all(title in document.to_markdown() for title in titles)


def test_a_total_ends_its_table():
    pdf = (
        Pdf().table([HEADER, *ROWS[:2], ["Total", "5", "27"]]).turn().table([HEADER, *ROWS[2:4], ["Total", "9", "95"]])
    )
    assert len(relook.read(pdf.bytes()).tables) == 2


def test_margins_keep_what_differs_from_page_to_page():
    pdf = Pdf()
    for number, amount in enumerate(["1,250.00", "3,400.00", "980.00"], 1):
        pdf.text(f"Statement for account 100{number} as of March", y=40).prose(y=200)
        pdf.text(f"Pay {amount} by the end of the month", y=790).text(f"Harbour Bank, page {number} of 3", y=820).turn()
    markdown = relook.read(pdf.bytes()).to_markdown()
    assert all(text in markdown for text in ("1001", "1002", "1003", "1,250.00", "3,400.00", "980.00"))
    assert "Harbour Bank" not in markdown


def test_a_year_in_the_footer_is_not_a_page_label():
    pdf = Pdf()
    pdf.canvas.addPageLabel(0, "ROMAN_LOWER")
    labelled = relook.read(pdf.prose().text("2024", y=820).turn().prose().text("2024", y=820).bytes())
    assert [page.label for page in labelled.pages] == ["i", "ii"]
    assert relook.read(Pdf().prose().text("2024", y=820).bytes()).pages[0].label == ""
