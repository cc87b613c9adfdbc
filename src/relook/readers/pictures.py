"""Pixels to elements: straighten the picture, then read it as a chart, or as a page of text, tables and drawings."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from relook.document.elements import Chart, Element, Figure, Picture, Table
from relook.document.layout import TRUSTED
from relook.geometry import Box
from relook.readers.assembly import CERTAIN_READING, elements_of
from relook.readers.charts import read_chart
from relook.readers.charts.glance import is_plain
from relook.readers.composing import composed
from relook.readers.detection import DETECTOR_TEXT_HEIGHT, find_text
from relook.readers.graphics import drawing_areas
from relook.readers.ink import FLAT_TOLERANCE, Pixels, height_of_large_text, page_colour
from relook.readers.phrases import ink_print, read_phrases
from relook.readers.printed import Print, Word
from relook.readers.proofreading import proofread
from relook.readers.sheet import Sheet
from relook.readers.spreadsheet import inside_frame
from relook.readers.straighten import straightened
from relook.readers.structure.blocks import as_one_table, find_blocks
from relook.readers.turns import is_legible, is_sideways, is_upside_down, turned
from relook.readers.warping import Warp

MIN_SIDE = 24
# Tables and charts are mostly even fills; photographs are not.
MIN_PAPER_SHARE = 0.15
# The texture of a photograph may fall into a grid, but it does not read as text.
MIN_SCORE = 0.2
HANDY_TEXT_HEIGHT = 20
# Text that touches a picture's edge is easily missed.
MARGIN = 16  # pixels
# A picture that is one chart has no more words than this outside it: its title, its legend and its source.
MAX_WORDS_ROUND_A_CHART = 60

_NO_RULES = np.zeros((0, 3), np.float32)


def read_picture(pixels: Pixels, *, only_tables: bool = False, is_page: bool = False) -> list[Element]:
    """With `is_page`, text is looked for even if it looks like a photograph, as a slide may."""
    frame = Box(0, 0, pixels.shape[1], pixels.shape[0])
    if min(pixels.shape[:2]) < MIN_SIDE or _is_blank(pixels):
        return []
    height = height_of_large_text(pixels)
    found = _read_at(HANDY_TEXT_HEIGHT / height if height else 1, pixels, only_tables)
    # The large text may be only a heading, over small print that needs every pixel.
    if height and not any(_trust(e) > 0.85 and getattr(e, "text_height", 0) > 0.6 * height for e in found):
        found = max(_read_at(1, pixels, only_tables), found, key=lambda own: max(map(_trust, own), default=0))
    if is_page and not only_tables and not any(_trust(element) >= TRUSTED for element in found):
        found = max(found, _read_by_detector(pixels), key=_letters)
    return found or [Picture(box=frame)]


def read_picture_in(pixels: Pixels, area: Box, *, only_tables: bool) -> list[Element]:
    part, back = _cut_out(pixels, area)
    return [back.element(element) for element in read_picture(part, only_tables=only_tables)]


def read_chart_in(pixels: Pixels, area: Box) -> Chart | Figure | None:
    if min(area.width, area.height) < MIN_SIDE:
        return None
    part, back = _cut_out(pixels, area)
    sheet = Sheet.of(part, np.eye(3))
    chart = _chart(sheet)
    return back.element(_way_back(sheet, part).element(chart)) if chart and chart.confidence >= TRUSTED else None


def read_table_in(pixels: Pixels, area: Box) -> Table | None:
    area = area.clip(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    if min(area.width, area.height) < MIN_SIDE:
        return None
    part, back = _cut_out(pixels, area)
    sheet = _upright(Sheet.of(*straightened(part)))
    page = ink_print(sheet)
    blocks = as_one_table(page)
    phrases = proofread(sheet, read_phrases(sheet, page.phrases, range(len(page.phrases))), blocks)
    tables = [element for element in elements_of(blocks, phrases) if isinstance(element, Table)]
    return back.element(_way_back(sheet, part).element(tables[0])) if tables else None


def _cut_out(pixels: Pixels, area: Box) -> tuple[Pixels, Warp]:
    part = pixels[area.slices]
    part = cv2.copyMakeBorder(part, *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=page_colour(part).tolist())  # type: ignore[call-overload]
    return part, Warp.shift(area.x1 - MARGIN, area.y1 - MARGIN, area)


def _way_back(sheet: Sheet, original: Pixels) -> Warp:
    return Warp(np.linalg.inv(sheet.warp), Box(0, 0, original.shape[1], original.shape[0]))


def _is_blank(pixels: Pixels) -> bool:
    low, high, *_ = cv2.minMaxLoc(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    return high - low <= FLAT_TOLERANCE


def _trust(element: Element) -> float:
    return element.score if isinstance(element, Table) else element.confidence * isinstance(element, Chart | Figure)


def _letters(elements: Sequence[Element]) -> int:
    return sum(len(getattr(e, "text", "")) for e in elements if e.confidence > CERTAIN_READING)


def _read_at(zoom: float, original: Pixels, only_tables: bool) -> list[Element]:
    pixels = cv2.resize(original, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if zoom < 1 else original
    pixels, warp = straightened(pixels)
    sheet = Sheet.of(pixels, warp @ np.diag([zoom, zoom, 1]))
    if sheet.ink.is_paper.mean() < MIN_PAPER_SHARE:
        return []
    # Charts first, since their labels may line up like a table, or stand on end like a turned page.
    chart = None if only_tables else _chart(sheet)
    is_alone = bool(chart and chart.confidence >= TRUSTED and _is_alone(chart, sheet))
    upright, elements = sheet, list[Element]()
    if not is_alone or (isinstance(chart, Figure) and _is_full_of_words(chart, sheet)):
        upright = _upright(sheet)
        if is_plain(upright.ink) or is_legible(upright.ink, upright.marks.words):
            elements = _read_print(upright, only_tables)
    rivals = [e for e in elements if isinstance(e, Table) or not is_alone]
    if chart and chart.confidence > max([MIN_SCORE, *(min(_trust(e), TRUSTED) * 2 for e in rivals)]):
        round_it = [word for word in sheet.marks.words if word.y_overlap(chart.box) < 0]
        elements = _read_print(sheet.keeping(round_it), only_tables, [chart])
    else:
        sheet = upright
    return list(map(_way_back(sheet, original).element, elements))


def _chart(sheet: Sheet) -> Chart | Figure | None:
    found = read_chart(sheet.ink, sheet.rules, sheet.marks)
    if found is None or not (found.categories or found.panels):
        return None
    if found.data is None:
        return Figure(box=found.box, confidence=found.confidence, panels=found.panels, text_height=sheet.text_height)
    return Chart.of(replace(found, text_height=sheet.text_height))


def _is_alone(chart: Chart | Figure, sheet: Sheet) -> bool:
    """Or else the picture is a page."""
    return sum(not chart.box.holds_centre_of(word) for word in sheet.marks.words) <= MAX_WORDS_ROUND_A_CHART


def _is_full_of_words(figure: Figure, sheet: Sheet) -> bool:
    """Tables in a column pass for a figure's panels."""
    inside = sum(map(figure.box.holds_centre_of, sheet.marks.words))
    return inside * 60 * sheet.text_height**2 > figure.box.area


def _upright(sheet: Sheet) -> Sheet:
    if is_sideways(sheet.marks, sheet.text_height):
        sheet = sheet.changed(*turned(sheet.pixels, 1))
    return sheet.changed(*turned(sheet.pixels, 2)) if is_upside_down(sheet.ink, sheet.marks.words) else sheet


def _read_print(sheet: Sheet, only_tables: bool, charts: Sequence[Element] = ()) -> list[Element]:
    page = inside_frame(ink_print(sheet))
    blocks = find_blocks(page)
    in_tables = [at for grid in blocks.tables for slot in grid.slots for at in slot.phrases]
    phrases = read_phrases(sheet, page.phrases, in_tables if only_tables else range(len(page.phrases)))
    phrases = proofread(sheet, phrases, blocks)
    printed = [
        e for e in elements_of(blocks, phrases) if (e.score if isinstance(e, Table) else e.confidence) > MIN_SCORE
    ]
    lettering, drawn = [phrases[at] for at in blocks.lettering], list(charts)
    if not (charts or only_tables):
        drawn += [
            read_chart_in(sheet.pixels, area) or Picture(box=area)
            for area in _drawings(sheet, page, printed, lettering)
        ]
    return composed(
        printed, drawn, [word for word in lettering if word.confidence > CERTAIN_READING], sheet.text_height
    )


def _drawings(sheet: Sheet, page: Print, printed: Sequence[Element], lettering: Sequence[Word]) -> list[Box]:
    text = [e.box for e in printed if isinstance(e, Table) or len(getattr(e, "text", "")) > 40]

    def is_clear(box: Box) -> bool:
        return not any(box.overlaps(other, 0.3) for other in text)

    rules = [Box.rounded(start, at, stop, at + 1) for at, start, stop in page.across.tolist()]
    rules += [Box.rounded(at, start, at + 1, stop) for at, start, stop in page.down.tolist()]
    labels = [word.box for word in lettering]
    marks = [*filter(is_clear, sheet.marks.drawings), *(labels if len(labels) > 3 else ())]
    return drawing_areas(marks, [*labels, *filter(is_clear, rules)], sheet.text_height, sheet.ink.frame)


def _read_by_detector(pixels: Pixels) -> list[Element]:
    """Slower than cutting words from the ink, but it finds text of any size on any background."""
    # Body text is about a hundredth of a page's height.
    lines = find_text(pixels, max(DETECTOR_TEXT_HEIGHT, max(pixels.shape) / 110))
    words = [
        Word(line.text, line.box, line.box.cy + 0.3 * line.height, 0.6 * line.height, confidence=line.score)
        for line in lines
        if line.score > CERTAIN_READING and line.is_level
    ]
    if not words:
        return []
    page = Print(sorted(words, key=lambda word: word.middle), _NO_RULES, _NO_RULES)
    blocks = find_blocks(page)
    lettering = [page.phrases[at] for at in blocks.lettering]
    return composed(elements_of(blocks, page.phrases), [], lettering, page.text_height)
