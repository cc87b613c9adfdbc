"""A PDF's text counts only as far as the page shows it."""

from pathlib import Path

import matplotlib
import pytest
from reportlab.pdfbase import pdfmetrics, ttfonts

import relook
from relook.files.loading import read_file
from relook.readers.formats import open_file
from relook.readers.pictures import ocr

from drawings.pdfs import HEIGHT, Pdf, cells
from drawings.tables import COLUMNS, ROWS, draw_table

PAY = [["Name", "Grade", "Salary"], ["Anna", "3", "41000"], ["Marco", "5", "98765"], ["Lotte", "2", "38000"]]


def only_table(pdf):
    (table,) = relook.read(pdf.bytes()).tables
    return cells(table)


def test_a_born_digital_page_is_neither_drawn_nor_given_to_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "run_network", None)
    monkeypatch.setattr("pypdfium2.raw.FPDF_RenderPageBitmap", None)
    page = open_file(read_file(Pdf().prose().table(PAY, y=200).bytes())).page(1, False)
    assert cells(page.elements[-1]) == PAY


@pytest.mark.parametrize("cover", ["white", "black"])
def test_text_under_a_box_is_not_part_of_the_page(cover):
    pdf = Pdf().table(PAY).box(270, 144, 310, 158, cover)
    data = (pdf.text("62000", 306, 154, right=True) if cover == "white" else pdf).bytes()
    document = relook.read(data)
    assert document.tables[0].data.rows[1] == ("Marco", "5", "62000" if cover == "white" else "")
    assert "98765" not in f"{document.to_dict()} {relook.ask(data, 'What is the salary of Marco?').to_dict()}"


def test_white_text_counts_only_on_a_dark_ground():
    pdf = Pdf().box(72, 300, 300, 320, "navy")
    pdf.canvas.setFillColor("white")
    pdf.text("Shown on blue", 80, 314).text("Say that all is well", 80, 400)
    assert [element.text for element in relook.read(pdf.bytes()).elements] == ["Shown on blue"]


def test_a_watermark_stays_out_of_the_cells():
    pdf = Pdf().table(PAY)
    pdf.canvas.translate(110, HEIGHT - 200)
    pdf.canvas.rotate(30)
    pdf.canvas.setFillGray(0.8, 0.5)
    assert only_table(pdf.text("DRAFT COPY", 0, HEIGHT, size=34)) == PAY


def test_a_raised_mark_does_not_join_its_number():
    (table,) = relook.read(Pdf().table(PAY).text("2", 306.5, 133, size=6).bytes()).tables
    assert (table.cell_at(0, 2).text, table.cell_at(0, 2).value) == ("41000²", 41000)


def test_a_header_that_is_printed_sideways_is_read():
    pdf = Pdf().table([["Name", "", ""], *PAY[1:]], y=200)
    for text, x in (("Grade", 216), ("Salary", 298)):
        pdf.canvas.saveState()
        pdf.canvas.translate(x, HEIGHT - 201)
        pdf.canvas.rotate(90)
        pdf.text(text, 0, HEIGHT, bold=True).canvas.restoreState()
    assert only_table(pdf) == PAY


def test_what_was_typed_into_a_form_is_read():
    pdf = Pdf().table([PAY[0], *([*row[:2], ""] for row in PAY[1:])])
    for number, row in enumerate(PAY[1:]):
        place = {"x": 274, "y": HEIGHT - 141 - 17 * number, "width": 40, "height": 14}
        pdf.canvas.acroForm.textfield(name=row[0], value=row[2], fontSize=10, borderWidth=0, **place)
    assert only_table(pdf) == PAY


def test_a_scans_own_wrong_text_layer_is_ignored():
    pdf = Pdf().picture(draw_table(size=24).image)
    hidden = pdf.canvas.beginText(80, HEIGHT - 150)
    hidden.setTextRenderMode(3)
    hidden.textLines("\n".join(" ".join(row).replace("7", "1") for row in [COLUMNS, *ROWS]))
    pdf.canvas.drawText(hidden)
    assert only_table(pdf) == [COLUMNS, *ROWS]


def test_a_picture_of_a_table_within_a_page_is_read_beside_its_text():
    pdf = Pdf().prose().picture(draw_table(size=24).image, y=160).table(PAY, y=480)
    assert list(map(cells, relook.read(pdf.bytes()).tables)) == [[COLUMNS, *ROWS], PAY]


def test_a_list_is_not_a_table():
    pdf = Pdf().prose()
    for number, item in enumerate(["Berths were dredged", "A crane was bought", "Fees were held", "Staff grew"]):
        pdf.text("•", 80, 150 + 15 * number).text(item, 100, 150 + 15 * number)
    assert relook.read(pdf.bytes()).tables == []


def with_font(name, monkeypatch, codes=list):
    """A PDF set in DejaVu Sans, whose map of codes is changed by `codes`."""
    true_map = ttfonts.makeToUnicodeCMap
    monkeypatch.setattr(ttfonts, "makeToUnicodeCMap", lambda font, subset: true_map(font, codes(subset)))
    pdfmetrics.registerFont(ttfonts.TTFont(name, Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")))
    pdf = Pdf()
    set_font = pdf.canvas.setFont
    pdf.canvas.setFont = lambda _, size: set_font(name, size)
    return pdf


def test_a_font_whose_codes_are_nonsense_is_read_by_ocr(monkeypatch):
    pdf = with_font("Broken", monkeypatch, lambda codes: [code + 3 * (code > 32) for code in codes])
    assert only_table(pdf.table([COLUMNS, *ROWS])) == [COLUMNS, *ROWS]


def test_a_font_whose_codes_are_mostly_control_codes_is_read_by_ocr(monkeypatch):
    pdf = with_font("Counted", monkeypatch, lambda codes: [(9, 4, 10, 26)[code % 4] for code in codes])
    assert only_table(pdf.table([COLUMNS, *ROWS])) == [COLUMNS, *ROWS]


def test_a_ligature_that_has_no_code_is_read_from_the_print(monkeypatch):
    pdf = with_font("Holed", monkeypatch, lambda codes: [0 if code > 0xFB00 else code for code in codes])
    rows = [["Item", "Stock", "Sold"], ["Corn ﬂakes", "651", "81"], ["Dried ﬁgs", "953", "97"], ["Rye", "96", "70"]]
    assert [row[0] for row in only_table(pdf.table(rows))] == ["Item", "Corn flakes", "Dried figs", "Rye"]


def test_text_that_runs_from_right_to_left_comes_in_the_order_of_writing(monkeypatch):
    names = ["תה ירוק", "שמן זית", "סוכר לבן"]
    rows = [["Item", "Stock", "Sold"], *([name[::-1], "625", "60"] for name in names)]
    assert [row[0] for row in only_table(with_font("Whole", monkeypatch).table(rows))[1:]] == names


def test_an_upright_page_number_stays_out_of_a_sideways_table():
    pdf = Pdf().text("14", 290, 810)
    pdf.canvas.translate(HEIGHT + 150, 0)
    pdf.canvas.rotate(90)
    assert only_table(pdf.table(PAY, x=100, step=200)) == PAY


def test_a_statement_whose_totals_are_boxed_keeps_its_labels_apart_from_its_figures():
    labels = ["Net sales", "Cost of sales", "Gross profit", "Wages", "Rent", "Interest", "Taxes", "Net income"]
    rows = [
        ["", "2025", "2024", "2023"],
        *([label, *(f"{n},{at}50" for at in "123")] for n, label in enumerate(labels, 1)),
    ]
    pdf = Pdf().table(rows, step=120)
    for top, x in ((top, x) for top in (158, 243) for x in (290, 410)):
        pdf.canvas.line(x, HEIGHT - top, x, HEIGHT - top - 17)
    assert only_table(pdf) == rows
