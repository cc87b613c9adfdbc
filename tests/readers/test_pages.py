"""Tables among prose, and in PDFs."""

import io

import matplotlib
import numpy as np
import pypdfium2
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

import relook

from drawings.tables import COLUMNS, ROWS, WORDS, draw_table, font


def cells(layout):
    return [list(layout.data.columns), *map(list, layout.data.rows)]


@pytest.mark.parametrize("style", ["grid", "borderless", "booktabs"])
def test_each_table_on_a_page_of_prose_is_found_and_the_largest_leads(style):
    small = [["Stage", "Town", "Length"], ["1", "Ghent", "182 km"], ["2", "Namur", "164 km"]]
    page, chance, top = Image.new("RGB", (760, 900), "white"), np.random.default_rng(0), 20
    for table in (draw_table(small[0], small[1:], style=style), draw_table(style=style), None):
        for _ in range(4):
            text = " ".join(chance.choice(WORDS, 11)).lower()
            ImageDraw.Draw(page).text((30, top), text, "black", font("DejaVuSerif", 15))
            top += 21
        if table:
            page.paste(table.image, (60, top + 10))
            top += table.image.height + 20
    layout = relook.read_layout(page)
    assert cells(layout) == [COLUMNS, *ROWS]
    assert [cells(other) for other in layout.others] == [small]
    assert layout.to_dict()["others"][0]["rows"][0]["box"][3] < layout.columns[0].box.y1


def pdf_of(rows, degrees):
    figure, saved = Figure(figsize=(5, 2.5)), io.BytesIO()
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            figure.text(0.08 + 0.32 * across, 0.85 - 0.11 * down, cell, size=10)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(saved, format="pdf")
    with pypdfium2.PdfDocument(saved.getvalue()) as document:
        document[0].set_rotation(degrees)
        document.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_text_layer_gives_exact_cells(degrees):
    rows = [["Code", "Key", "Name"], ["Il1-O0", "4½", "Ann Lee"], ["lI1-0O", "m²", "Жанна"], ["1lI-OO", "±3", "Ωμέγα"]]
    assert cells(relook.read_layout(pdf_of(rows, degrees))) == rows


def test_a_scanned_pdf_is_read_by_ocr():
    saved = io.BytesIO()
    draw_table(size=24).image.save(saved, "PDF", resolution=144)
    assert cells(relook.read_layout(saved.getvalue())) == [COLUMNS, *ROWS]
