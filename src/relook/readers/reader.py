"""Pixels to `Layout`: straighten the picture, then try each kind that it may be."""

from dataclasses import replace

import cv2
import numpy as np

from relook.document.layout import TRUSTED, Layout
from relook.geometry import Box
from relook.picture import Page
from relook.readers.charts import read_chart
from relook.readers.ink import Pixels, height_of_large_text
from relook.readers.sheet import Sheet
from relook.readers.straighten import straightened
from relook.readers.tables import read_tables
from relook.readers.text_layer import line_reader
from relook.readers.turns import is_sideways, is_upside_down, quarters_to_level, turned

MIN_SIDE = 24
# Tables and charts are mostly even fills; photographs are not.
MIN_PAPER_SHARE = 0.15
# The texture of a photograph may fall into a grid, but it does not read as text.
MIN_CONFIDENCE = 0.2
# A table read with less confidence than this may be upside down.
SURELY_UPRIGHT = 0.85
HANDY_TEXT_HEIGHT = 20

_OTHER = Layout(kind="other")


def read_page(page: Page) -> Layout:
    if min(page.image.size) < MIN_SIDE:
        return _OTHER
    pixels = np.asarray(page.image)
    if not (height := height_of_large_text(pixels)):
        return _read_at(1, pixels, page)
    smaller = _read_at(HANDY_TEXT_HEIGHT / height, pixels, page)
    # The large text may be only a heading, over small print that needs every pixel.
    if smaller.confidence >= SURELY_UPRIGHT and smaller.text_height > 0.6 * height:
        return smaller
    return max(_read_at(1, pixels, page), smaller, key=lambda layout: layout.confidence)


def _read_at(zoom: float, pixels: Pixels, page: Page) -> Layout:
    if zoom < 1:
        pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    pixels, warp = straightened(pixels)
    sheet = Sheet.of(pixels, warp @ np.diag([zoom, zoom, 1]))
    layout = _OTHER
    if sheet.ink.is_paper.mean() >= MIN_PAPER_SHARE:
        # Charts first, since their labels may line up like a table, or stand on end like a turned page.
        layout = read_chart(sheet.ink, sheet.rules, sheet.marks) or _OTHER
        if layout.confidence < TRUSTED:
            sheet, layout = max((sheet, layout), _read_upright(sheet, page), key=lambda read: read[1].confidence)
    return sheet.to_original(layout if layout.confidence >= MIN_CONFIDENCE else _OTHER, Box(0, 0, *page.image.size))


def _read_upright(sheet: Sheet, page: Page) -> tuple[Sheet, Layout]:
    def read(sheet: Sheet) -> Layout:
        letters = [replace(letter, box=sheet.from_original(letter.box)) for letter in page.letters]
        lines = line_reader(sheet.ink, letters, sheet.is_small_print)
        return read_tables(sheet.ink, sheet.rules, sheet.marks, lines) or _OTHER

    # A scan may carry a few typed letters, as a stamp or a page number.
    if len(page.letters) > max(1, len(sheet.marks.words) / 2):
        quarters = quarters_to_level([letter.box for letter in page.letters])
        sheet = sheet.changed(*turned(sheet.pixels, quarters)) if quarters else sheet
        return sheet, read(sheet)
    if is_sideways(sheet.marks, sheet.text_height):
        sheet = sheet.changed(*turned(sheet.pixels, 1))
        if not is_upside_down(sheet.ink, sheet.marks.words):
            return sheet, read(sheet)
    else:
        layout = read(sheet)
        if not 0 < layout.confidence < SURELY_UPRIGHT or not is_upside_down(sheet.ink, sheet.marks.words):
            return sheet, layout
        over = sheet.changed(*turned(sheet.pixels, 2))
        again = read(over)
        # A script that OCR lacks reads badly either way up.
        is_no_better = layout.warning and (again.warning or again.confidence < SURELY_UPRIGHT)
        return (sheet, layout) if is_no_better else (over, again)
    sheet = sheet.changed(*turned(sheet.pixels, 2))
    return sheet, read(sheet)
