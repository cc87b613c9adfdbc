import csv
import json

import lxml.html
import openpyxl
import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import relook
from relook.cli import app
from relook.document.elements import Field, Text
from relook.export.markup import markdown_of
from relook.geometry import Box

from drawings.pdfs import HEIGHT, Pdf

BOX = Box(0, 0, 10, 10)
HOSTILE = [["Name", "Code"], ["=1+1", "007"], ["<b>x</b>", "3-1"], ["a|*b*", "1234567890123456789"], ["Zoë", "@A1"]]


def saved(source, path):
    relook.read(source).save(path)
    return path


def test_a_workbook_has_contents_and_real_numbers(examples, tmp_path):
    contents, chart, income, products, shops = openpyxl.load_workbook(
        saved(examples / "report.pdf", tmp_path / "a.xlsx")
    )
    assert [(row[1], row[5]) for row in contents.values][1:] == [
        ("chart", 1),
        ("table", 2),
        ("table", 2),
        ("table", "3 to 4"),
    ]
    assert (chart["B3"].value, shops.max_row) == (14200, 49)
    assert (income["D13"].value, income["D13"].number_format) == (-237, '"$"0;("$"0)')
    assert [(cell.value, cell.number_format) for cell in products[3][1:]] == [
        (5150, "#,##0"),
        (3120, '"$"#,##0'),
        (0.11, "0%"),
    ]


def test_a_heading_over_several_columns_is_a_merged_cell(tmp_path):
    rows = [["Port", "2023", "2024"], ["Hull", "12", "14"], ["Cork", "7", "9"], ["Oslo", "31", "30"]]
    pdf = Pdf().table([["", "", ""], *rows], y=103, has_header=False).text("Ships that called", 212, 102, bold=True)
    pdf.canvas.lines([(190, HEIGHT - 107, 309, HEIGHT - 107), (69, HEIGHT - 125, 309, HEIGHT - 125)])
    data = pdf.bytes()
    sheet = openpyxl.load_workbook(saved(data, tmp_path / "a.xlsx")).worksheets[1]
    assert sheet["B1"].value == "Ships that called" and "B1:C1" in sheet.merged_cells
    assert '<th colspan="2">Ships that called</th>' in saved(data, tmp_path / "a.html").read_text()


def test_text_stays_text_in_every_format(tmp_path):
    data = Pdf().table(HOSTILE, step=130).bytes()
    sheet = openpyxl.load_workbook(saved(data, tmp_path / "a.xlsx")).worksheets[1]
    assert [[cell.value for cell in row] for row in sheet] == HOSTILE
    assert {cell.data_type for row in sheet for cell in row} == {"s"}
    markdown = MarkdownIt().enable("table").render(saved(data, tmp_path / "a.md").read_text())
    for page in (markdown, saved(data, tmp_path / "a.html").read_text()):
        assert [[cell.text_content() for cell in row] for row in lxml.html.fromstring(page).iter("tr")] == HOSTILE
    assert json.loads(saved(data, tmp_path / "a.json").read_text())["elements"][0]["data"]["rows"] == HOSTILE[1:]


@pytest.mark.parametrize("command", ["layout {} --csv {}", "read {} --to {}"])
def test_a_csv_opens_unchanged_in_a_spreadsheet(tmp_path, command):
    words = command.format(Pdf().table(HOSTILE, step=130).save(tmp_path / "a.pdf"), out := tmp_path / "a.csv").split()
    assert CliRunner().invoke(app, words).exit_code == 0
    assert out.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(out.read_text(encoding="utf-8-sig").splitlines()))
    assert rows[1:] == [["'=1+1", "'007"], ["<b>x</b>", "'3-1"], ["a|*b*", "'1234567890123456789"], ["Zoë", "'@A1"]]


def test_layout_writes_a_workbook_when_the_name_asks_for_one(examples, tmp_path):
    CliRunner().invoke(app, ["layout", str(examples / "teams.png"), "--csv", str(tmp_path / "a.xlsx")])
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["F2"].value == 2410


def test_an_unknown_format_and_the_input_itself_are_refused(tmp_path):
    with pytest.raises(relook.InputError, match=r"End it in \.xlsx"):
        saved(Pdf().table(HOSTILE).bytes(), tmp_path / "a.docx")
    before = (path := Pdf().table(HOSTILE).save(tmp_path / "a.json")).read_bytes()
    assert "not overwritten" in str(CliRunner().invoke(app, ["read", str(path), "--to", str(path)]).exception)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("element", "markdown"),
    [
        (Text(box=BOX, text="Fees", role="heading", level=3), "### Fees"),
        (Text(box=BOX, text="• Berths", role="item", level=2), "    - Berths"),
        (Text(box=BOX, text="2. Cranes", role="item", level=1), "2. Cranes"),
        (Text(box=BOX, text="if a:\n    b(*c)", role="code"), "```\nif a:\n    b(*c)\n```"),
        (
            Text(box=BOX, text="See the map", links=(("map", "https://a.test/b c"),)),
            "See the [map](https://a.test/b%20c)",
        ),
        (Text(box=BOX, text="See the map", links=(("map", "javascript:go()"),)), "See the map"),
        (Field(box=BOX, label="Cheque", text="☑", is_ticked=True, group="Payment"), "- [x] Cheque"),
        (Field(box=BOX, label="Orders", text="316", change="-4%"), "**Orders:** 316 -4%"),
    ],
)
def test_each_kind_of_text_and_field_has_its_markdown(element, markdown):
    assert markdown_of(element) == markdown


def test_an_html_title_has_no_folders(tmp_path):
    page = saved(Pdf().prose().save(tmp_path / "letter.pdf"), tmp_path / "a.html").read_text()
    assert "<title>letter.pdf</title>" in page
