import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

import relook
from relook.trace.report import as_png

from drawings.pdfs import cells
from drawings.tables import draw_table

PORTS = [["Port", "Ships", "Tonnes"], ["Hull", "12", "4,100"], ["Cork", "7", "2,350"], ["Oslo", "31", "9,800"]]


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


def fill(table, rows):
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            table.cell(row, column).text = text


@pytest.fixture(scope="module")
def minutes():
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Harbour Board"
    file.add_heading("Minutes", 1)
    file.add_paragraph("Date: 3 March 2024")
    paragraph = file.add_paragraph("The fee is ")
    paragraph.add_run("SECRET ").font.hidden = True
    for change, holder, text in (("del", "delText", "£40"), ("ins", "t", "£55")):
        xml = f'<w:{change} {nsdecls("w")} w:id="1"><w:r><w:{holder}>{text}</w:{holder}></w:r></w:{change}>'
        paragraph._p.append(parse_xml(xml))
    for text, style in (("Dredge", "List Number"), ("Paint", "List Number"), ("Cranes", "List Bullet")):
        file.add_paragraph(text, style)
    file.add_paragraph("Payment: ☐ Cash ☒ Cheque")
    for title in ("Calls in May", "Calls in June"):
        file.add_page_break()
        file.add_heading(title, 2)
        fill(file.add_table(4, 3), PORTS)
    return saved(file)


def test_a_word_file_keeps_its_structure_and_not_what_is_hidden_or_deleted(minutes):
    document = relook.read(minutes)
    assert [line for line in document.to_markdown().splitlines() if line][1:11] == [
        *("Harbour Board", "# Minutes", "**Date:** 3 March 2024", "The fee is £55"),
        *("1. Dredge", "2. Paint", "- Cranes", "Payment:", "- [ ] Cash", "- [x] Cheque"),
    ]
    assert [(t.title, t.page, cells(t)) for t in document.tables] == [
        ("Calls in May", 2, PORTS),
        ("Calls in June", 3, PORTS),
    ]


def test_evidence_is_a_place_on_a_page_that_shows_it(minutes):
    document = relook.read(minutes, pages=2)
    answer = relook.ask(document, "How many tonnes has Cork?")
    assert answer.text == "2,350" and answer.image.size == (document.pages[0].width, document.pages[0].height)
    seen = relook.read(document.picture(2)).tables[0]
    assert cells(seen) == PORTS and document.tables[0].cell_at(1, 2).box.holds_centre_of(seen.cell_at(1, 2).box)


def test_a_table_that_was_pasted_as_a_picture_is_read():
    file, drawing = docx.Document(), draw_table()
    file.add_picture(io.BytesIO(as_png(drawing.image)), width=Cm(15))
    assert cells(relook.read(saved(file)).tables[0]) == [drawing.columns, *drawing.rows]


def test_a_sheet_gives_each_of_its_tables_as_shown_and_a_long_one_whole():
    book = openpyxl.Workbook()
    sheet, log, hidden = book.active, book.create_sheet("Log"), book.create_sheet("Old")
    rows = [
        ["Fees (in thousands)"],
        [],
        ["Quay", 2023, 2024, "Pay"],
        ["North", 1200.5, 0.25, 1],
        [],
        ["South", -30, 0.5, 2],
    ]
    for row in [*rows, ["Closed", 9, 9, 9], [], ["Crane", "Lifts"], ["Anna", 4], ["Berta", 6]]:
        sheet.append(row)
    for row in (4, 6):
        sheet.cell(row, 2).number_format, sheet.cell(row, 3).number_format = "#,##0.0;(#,##0.0)", "0%"
    sheet["A1"].font = Font(bold=True)
    sheet.row_dimensions[7].hidden = sheet.column_dimensions["D"].hidden = True
    (chart := BarChart()).add_data(Reference(sheet, 2, 9, 2, 11), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 10, 1, 11))
    sheet.add_chart(chart, "H2")
    for row in [["Ship", "Tonnes"], *([f"Ship {number}", number] for number in range(1, 121))]:
        log.append(row)
    hidden["A1"], hidden.sheet_state = "SECRET", "hidden"
    document = relook.read(saved(book))
    fees, cranes, ships = document.tables
    assert (fees.title, fees.unit) == ("Fees (in thousands)", "thousands")
    assert cells(fees) == [["Quay", "2023", "2024"], ["North", "1,200.5", "25%"], ["South", "(30.0)", "50%"]]
    assert cells(cranes)[1:] == cells(document.charts[0])[1:] == [["Anna", "4"], ["Berta", "6"]]
    assert (ships.title, len(ships.parts), ships.to_pandas()["Tonnes"].sum()) == ("Log", 3, 7260)
    assert "SECRET" not in document.to_markdown() and not document.warnings


def test_a_formula_with_no_saved_value_is_a_warning_and_a_gap_in_its_table():
    book = openpyxl.Workbook()
    for row in (["Port", "Ships"], ["Hull", 12], ["Cork", "=B2+1"], ["Oslo", 31]):
        book.active.append(row)
    document = relook.read(saved(book))
    assert document.tables[0].gaps == (1,) and "formulas with no saved values" in document.warnings[0]


def test_slides_give_their_charts_tiles_and_tables_and_nothing_that_is_not_shown():
    file = pptx.Presentation()
    first, hidden, last = (file.slides.add_slide(file.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text, hidden.shapes.title.text = "Traffic", "SECRET"
    hidden._element.set("show", "0")
    first.notes_slide.notes_text_frame.text = "SECRET"
    for text, x, y in (("316", 1, 5), ("42", 12, 5), ("Orders", 1, 6), ("Returns", 12, 6), ("SECRET", 90, 5)):
        first.shapes.add_textbox(Cm(x), Cm(y), Cm(4), Cm(1)).text = text
    (data := CategoryChartData("0%")).categories = ["Hull", "Cork"]
    data.add_series("Share", [0.6, 0.4])
    first.shapes.add_chart(XL_CHART_TYPE.PIE, Cm(1), Cm(12), Cm(15), Cm(6), data)
    fill(last.shapes.add_table(4, 3, Cm(1), Cm(5), Cm(20), Cm(6)).table, PORTS)
    document = relook.read(saved(file))
    assert [(field.label, field.text) for field in document.fields] == [("Orders", "316"), ("Returns", "42")]
    assert (document.charts[0].chart, cells(document.charts[0])[1:]) == ("pie", [["Hull", "60%"], ["Cork", "40%"]])
    assert cells(document.tables[0]) == PORTS and [page.label for page in document.pages] == ["1", "3"]
    assert "SECRET" not in document.to_markdown() and document.picture(1).convert("L").getextrema()[0] < 50


@pytest.mark.parametrize(("drawn", "kind"), [("RADAR", "radar"), ("LINE", "line"), ("BAR_CLUSTERED", "hbar")])
def test_a_slides_chart_keeps_its_kind(drawn, kind):
    file = pptx.Presentation()
    (data := CategoryChartData()).categories = ["Speed", "Range", "Comfort"]
    data.add_series("Score", [6, 9, 4])
    shapes = file.slides.add_slide(file.slide_layouts[6]).shapes
    shapes.add_chart(XL_CHART_TYPE[drawn], Cm(1), Cm(1), Cm(15), Cm(9), data)
    (chart,) = relook.read(saved(file)).charts
    assert (chart.chart, cells(chart)[1:]) == (kind, [["Speed", "6"], ["Range", "9"], ["Comfort", "4"]])


def rewritten(data, name, change):
    source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in source.namelist():
            archive.writestr(part, change(source.read(part)) if part == name else source.read(part))
    return file.getvalue()


def test_a_bomb_a_damaged_file_and_a_locked_one_are_refused_with_the_cause(minutes):
    merged = b'</sheetData><mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>'
    (book := openpyxl.Workbook()).active["A1"] = "Merged"
    files = {
        "unpacks to over": rewritten(minutes, "word/document.xml", lambda xml: xml + b" " * (50 << 20)),
        "merges or links": rewritten(
            saved(book), "xl/worksheets/sheet1.xml", lambda x: x.replace(b"</sheetData>", merged)
        ),
        "is damaged": rewritten(minutes, "word/document.xml", lambda xml: xml[:-99]),
        "has a password": b"\xd0\xcf\x11\xe0" + bytes(999),
    }
    for cause, data in files.items():
        with pytest.raises(relook.InputError, match=cause):
            relook.read(data)


def test_struck_out_words_are_no_part_of_a_value_but_are_kept():
    file = docx.Document()
    fill(table := file.add_table(4, 3), [*PORTS[:3], ["Oslo", "31", ""]])
    for paragraph in (file.add_paragraph("It costs "), table.cell(3, 2).paragraphs[0]):
        paragraph.add_run("9,800").font.strike = True
        paragraph.add_run(" 8,900")
    document = relook.read(saved(file))
    assert document.tables[0].cell_at(2, 2).value == 8900
    assert "It costs ~~9,800~~ 8,900" in document.to_markdown() and "| ~~9,800~~ 8,900 |" in document.to_markdown()
