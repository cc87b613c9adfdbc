import json

import pytest

import relook
from relook.geometry import Box

from drawings.pdfs import PROSE, Pdf, cells

PORTS = [["Port", "Ships", "Tonnes"], ["Hull", "12", "4,100"], ["Cork", "7", "2,350"], ["Oslo", "31", "9,800"]]


@pytest.fixture
def report(examples):
    return relook.read(examples / "report.pdf")


def test_every_element_of_every_page_comes_in_reading_order(report):
    found = [(e.page, getattr(e, "role", e.kind)) for e in report.elements if getattr(e, "role", "") != "running"]
    assert found == [
        *((1, kind) for kind in ("heading", "heading", "paragraph", "paragraph", "caption", "chart")),
        *((2, kind) for kind in ("heading", "paragraph", "caption", "table", "note", "caption", "table")),
        *((3, kind) for kind in ("heading", "caption", "table")),
    ]
    running = {e.text for e in report.elements if getattr(e, "role", "") == "running"}
    assert running == {"Larkspur Cycles · Annual report 2025", "1", "2", "3", "4"}
    assert report.charts[0].data.rows[1] == ("Q2", "14200")


def test_a_table_has_its_title_unit_notes_and_roles(report):
    income = report.tables[0]
    assert (income.title, income.unit) == ("Table 1. Statements of income (in thousands of dollars)", "USD thousands")
    assert income.notes == ("Note: the figures for 2023 include the cost of closing the old warehouse.",)
    roles = dict(zip((row[0] for row in income.data.rows), income.row_roles, strict=True))
    assert [roles[label] for label in ("Revenues", "Operating expenses:", "Total operating expenses")] == [
        "body",
        "section",
        "total",
    ]
    assert income.to_pandas()["2023"].iloc[-1] == -237


def test_the_json_gives_each_cell_its_place_text_and_value(report):
    whole = json.loads(json.dumps(report.to_dict()))
    assert (whole["version"], whole["pages"][1]) == (1, {"number": 2, "width": 1191, "height": 1684, "label": "2"})
    table = next(element for element in whole["elements"] if element["kind"] == "table")
    loss = table["cells"][-1]
    assert (loss["row"], loss["column"], loss["page"], loss["text"], loss["value"]) == (11, 3, 2, "$ (237)", -237)
    assert Box(*table["box"]).holds_centre_of(Box(*loss["box"]))
    assert report.picture(2).crop(loss["box"]).convert("L").getextrema()[0] < 50


@pytest.mark.parametrize(
    ("printed", "values"),
    [
        (["$960M", "$12M", "$1.5B"], [960e6, 12e6, 1.5e9]),
        (["12%", "7.5%", "40%"], [12, 7.5, 40]),
        (["(237)", "1,410 (a)", "95"], [-237, 1410, 95]),
        (["1.234,5", "12.400", "950"], [1234.5, 12400, 950]),
    ],
)
def test_printed_figures_are_numbers(printed, values):
    rows = [["Port", "Figure"], *zip(("Hull", "Cork", "Oslo"), printed, strict=True)]
    (table,) = relook.read(Pdf().table(rows).bytes()).tables
    assert [(cell.text, cell.value) for cell in table.cells if cell.row >= 0 and cell.column] == [
        *zip(printed, values, strict=True)
    ]


def test_a_page_of_two_columns_is_read_down_each():
    pdf = Pdf().text("Harbour news", size=18, bold=True)
    places = {"First.": (72, 110), "Second.": (72, 250), "Third.": (310, 110), "Fourth.": (310, 250)}
    for word, (x, y) in reversed(places.items()):
        pdf.prose(f"{word} {PROSE * 2}", x, y, 215)
    assert [element.text.split()[0] for element in relook.read(pdf.bytes()).elements] == ["Harbour", *places]


def over_pages(repeats_header):
    pdf, rows = Pdf(), [[f"Berth {number}", str(number), f"{number * 110:,}"] for number in range(1, 91)]
    for page in range(3):
        has_header = repeats_header or not page
        pdf.text("Harbour office", y=40, size=8).text(str(page + 1), 300, 810, size=8)
        pdf.table([PORTS[0]] * has_header + rows[30 * page : 30 * page + 30], has_header=has_header).turn()
    return pdf.bytes(), rows


@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_table_that_runs_over_pages_is_one(repeats_header):
    data, rows = over_pages(repeats_header)
    (table,) = relook.read(data).tables
    assert cells(table) == [PORTS[0], *rows]
    assert [table.cell_at(row, 0).page for row in (29, 30, 89)] == [1, 2, 3]
    answer = relook.ask(data, "What is the sum of the tonnes?")
    assert (answer.text, {each.page for each in answer.evidence}) == ("450450", {1, 2, 3})
    assert (len(relook.read_layout(data).rows), len(relook.read_layout(data, page=2).rows)) == (90, 30)


def test_tables_of_one_shape_on_pages_of_their_own_stay_apart():
    other = [PORTS[0], ["Riga", "4", "900"], ["Bari", "9", "1,250"]]
    titled = Pdf().table(PORTS, title="Arrivals in May").turn().table(other, title="Arrivals in June")
    untitled = Pdf().table(PORTS).turn().table(PORTS)
    assert [len(relook.read(pdf.bytes()).tables) for pdf in (titled, untitled)] == [2, 2]


def test_a_layout_is_of_the_first_page_that_has_one():
    layout = relook.read_layout(Pdf().prose().turn().table(PORTS).bytes())
    assert (layout.to_dict()["page"], cells(layout)) == (2, PORTS)


def test_only_the_pages_and_kinds_that_are_asked_for_are_read(examples):
    some = relook.read(examples / "report.pdf", pages="1-2", only="tables")
    assert [(element.kind, element.page) for element in some.elements] == [("table", 2)] * 2
    for pages, cause in (("9", "past the end"), ("3-1", "not a list of pages"), ("0", "count from 1")):
        with pytest.raises(relook.InputError, match=cause):
            relook.read(examples / "report.pdf", pages=pages)
