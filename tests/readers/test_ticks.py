"""A check box or a radio button has its state, its label and its question, however it is drawn."""

import io
from pathlib import Path

import matplotlib
import pytest
from reportlab.pdfbase import pdfmetrics, ttfonts

import relook

from drawings.pdfs import HEIGHT, Pdf

QUESTIONS = {"Delivery method": ["Standard", "Express", "Pickup"], "Payment": ["Card", "Cheque", "Transfer"]}
CHOSEN = ("Pickup", "Cheque")


def widget(canvas, x, y, label):
    canvas.acroForm.checkbox(name=label, checked=label in CHOSEN, x=x, y=y, size=10)


def radio(canvas, x, y, label):
    canvas.acroForm.radio(name=str(y), value=label, selected=label in CHOSEN, x=x, y=y, size=10)


def glyph(canvas, x, y, label):
    pdfmetrics.registerFont(ttfonts.TTFont("Signs", Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")))
    canvas.setFont("Signs", 11)
    canvas.drawString(x, y + 1, "☒" if label in CHOSEN else "☐")


def square(canvas, x, y, label):
    canvas.rect(x, y, 10, 10)
    if label in CHOSEN:
        canvas.lines([(x + 2, y + 5, x + 4, y + 2), (x + 4, y + 2, x + 11, y + 12)])


def ring(canvas, x, y, label):
    canvas.circle(x + 5, y + 5, 5)
    if label in CHOSEN:
        canvas.circle(x + 5, y + 5, 2, fill=1)


def form(draw, is_label_first=False):
    pdf = Pdf().text("Request form", size=16, bold=True).text("Reference: 79928", y=110)
    for row, (question, labels) in enumerate(QUESTIONS.items()):
        pdf.text(f"{question}:", y=(y := 140 + 28 * row), bold=True)
        for column, label in enumerate(labels):
            x = 240 + 110 * column
            draw(pdf.canvas, x, HEIGHT - y - 1.5, label)
            pdf.text(label, x - 6 if is_label_first else x + 16, y, right=is_label_first)
    return pdf.bytes()


def assert_is_read(document):
    found = [(field.group, field.label, field.is_ticked) for field in document.fields if field.is_ticked is not None]
    assert found == [(question, label, label in CHOSEN) for question, labels in QUESTIONS.items() for label in labels]
    assert "Payment:\n\n- [ ] Card\n\n- [x] Cheque" in document.to_markdown()


@pytest.mark.parametrize("draw", [widget, radio, glyph, square, ring])
def test_in_a_pdf(draw):
    assert_is_read(relook.read(form(draw)))


def test_with_each_label_before_its_box():
    assert_is_read(relook.read(form(square, is_label_first=True)))


@pytest.mark.parametrize("draw", [square, ring])
def test_in_a_scan(draw):
    relook.read(form(draw)).picture(1).crop((100, 80, 1150, 400)).save(file := io.BytesIO(), "PNG")
    assert_is_read(relook.read(file.getvalue()))
