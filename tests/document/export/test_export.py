import csv
import io
import json
from urllib.parse import unquote

import docx
import lxml.html
import openpyxl
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from typer.testing import CliRunner

import relook
from relook.cli import app
from relook.document.document import Document
from relook.document.elements import Chart, Field, Text
from relook.document.export.markup import as_html, markdown_of
from relook.document.layout import Data
from relook.document.page import Page, PageText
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


class Given:
    """Pages that have been read already."""

    only_tables = False

    def __init__(self, *pages):
        self.given, self.count = pages, len(pages)

    def pages(self, numbers):
        return [self.given[number - 1] for number in numbers]

    def texts(self, numbers):
        return [page.printed for page in self.pages(numbers)]


def test_fields_and_warnings_are_in_every_format_and_terminal_escapes_in_none(tmp_path):
    pairs = {"Total": "$1,204.50", "Invoice": "20240017", "Street": "12 Main", "Note": "\x1b[2Jpaid"}
    fields = tuple(Field(box=BOX, label=label, text=text) for label, text in pairs.items())
    document = Document(
        "bills/a.pdf", Given(Page(number=1, elements=fields), Page(number=2, warning="Page 2 is torn."))
    )
    for suffix in ("csv", "md", "html", "json"):
        document.save(path := tmp_path / f"a.{suffix}")
        assert all(text in path.read_text() for text in ("$1,204.50", "20240017", "Page 2 is torn."))
        assert "\x1b" not in path.read_text()
    document.save(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [cell.value for cell in book["Contents"]["A"]] == ["Sheet", "Fields", "Warnings"]
    assert [cell.value for cell in book["Fields"]["B"]] == ["Value", 1204.5, "20240017", "12 Main", " [2Jpaid"]
    assert book["Warnings"]["A1"].value == "Page 2 is torn."


def test_a_cell_that_says_more_than_its_number_stays_text_and_the_contents_say_why(tmp_path):
    rows = [["Item", "Replies", "Balance"], ["(1)", "12 (40%)", "75.50 CR"], ["(2)", "18 (60%)", "900.00 DR"]]
    contents, sheet = openpyxl.load_workbook(saved(Pdf().table(rows).bytes(), tmp_path / "a.xlsx"))
    assert list(sheet.values)[1:] == [("(1)", "12 (40%)", 75.5), ("(2)", "18 (60%)", -900)]
    assert "stays text" in contents["H2"].value


@pytest.mark.parametrize("command", ["layout {} --csv {}", "read {} --to {}"])
def test_only_a_workbook_that_is_as_relook_wrote_it_is_replaced(tmp_path, command):
    words = command.format(Pdf().table(HOSTILE, step=130).save(tmp_path / "a.pdf"), out := tmp_path / "a.xlsx").split()
    assert [CliRunner().invoke(app, words).exit_code for _ in range(2)] == [0, 0]
    book = openpyxl.load_workbook(out)
    book.active["J1"] = "My note"
    book.save(out)
    assert "edited since" in str(CliRunner().invoke(app, words).exception)
    assert openpyxl.load_workbook(out).active["J1"].value == "My note"


def test_a_charts_values_are_read_as_its_page_writes_numbers(tmp_path):
    chart = Chart(box=BOX, chart="vbar", data=Data(("Jahr", "Umsatz"), (("2023", "12.405"),)), categories=())
    page = Page(number=1, elements=(chart,), printed=PageText(text="Summe 1.234,50"))
    Document("a.pdf", Given(page)).save(tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[1]["B2"].value == 12405


def test_pictures_are_saved_beside_the_markdown_that_shows_them(examples, tmp_path):
    report, out = examples / "report.pdf", tmp_path / "my notes.md"
    assert CliRunner().invoke(app, ["read", str(report), "--pages", "1", "--to", str(out), "--pictures"]).exit_code == 0
    (shown,) = lxml.html.fromstring(MarkdownIt().render(out.read_text())).iter("img")
    box = relook.read(report, pages=1).charts[0].box
    assert Image.open(tmp_path / unquote(shown.get("src"))).size == (box.width + 2, box.height + 2)


def test_a_heading_keeps_its_struck_out_words_in_html():
    word = docx.Document()
    heading = word.add_heading("Offer ends ")
    heading.add_run("Monday").font.strike = True
    heading.add_run(" Friday")
    word.save(file := io.BytesIO())
    assert "<h1>Offer ends <s>Monday</s> Friday</h1>" in as_html([relook.read(file.getvalue())])
