"""Pixels to elements: straighten the picture, then read it as a chart, or as a page of text, tables and drawings."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from relook.document.elements import Chart, Element, Figure, Picture, Table, words_in
from relook.document.layout import TRUSTED
from relook.geometry import Box
from relook.readers.assembly.bills import read_bill
from relook.readers.assembly.composing import composed
from relook.readers.assembly.elements import CERTAIN_READING, elements_of
from relook.readers.assembly.graphics import UNREAD_CHART, drawing_areas, is_clear_of
from relook.readers.charts import read_charts
from relook.readers.charts.check import MIN_CONFIDENCE
from relook.readers.charts.glance import has_graphics, is_plain
from relook.readers.charts.scene import MARGIN, ChartScene, cut_out
from relook.readers.pictures.boxes import find_ticks, without_ticks
from relook.readers.pictures.detection import DETECTOR_TEXT_HEIGHT, TextLine, find_text
from relook.readers.pictures.ink import FLAT_TOLERANCE, Pixels, height_of_large_text
from relook.readers.pictures.patterns import without_pattern
from relook.readers.pictures.phrases import ink_print, read_phrases, with_weights
from relook.readers.pictures.proofreading import proofread, with_stray_ink, without_icons
from relook.readers.pictures.sheet import Sheet
from relook.readers.pictures.sightings import CAPITAL_SHARE, as_word, with_detected
from relook.readers.pictures.spreadsheet import find_cells
from relook.readers.pictures.stamps import without_stamps
from relook.readers.pictures.straighten import straightened
from relook.readers.pictures.turns import is_legible, is_sideways, is_upside_down, turned
from relook.readers.printed import Print, Word
from relook.readers.structure.blocks import as_one_table, find_blocks
from relook.readers.ticks import with_labels, with_ticks
from relook.readers.warping import Warp

MIN_SIDE = 24
# Tables and charts are mostly even fills; photographs are not.
MIN_PAPER_SHARE = 0.15
# The texture of a photograph may fall into a grid, but it does not read as text.
MIN_SCORE = 0.2
HANDY_TEXT_HEIGHT = 20
# If more than this share of the words are doubtful, the detector takes a second look.
MAX_DOUBTFUL_SHARE, SURE_READING = 0.08, 0.97
MIN_DRAWN_PAPER_SHARE, MIN_LETTERED_SHARE_OF_A_TABLE = 0.55, 0.05
MAX_WORDS_WITHOUT_A_GRID = 200
SURE_CHART = 0.8
MIN_LETTERS_OF_A_PAGE, MIN_GAIN_OF_THE_DETECTOR = 400, 1.25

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
        found = max(_read_at(1, pixels, only_tables), found, key=lambda elements: max(map(_trust, elements), default=0))
    is_sparse = _letters(found) < MIN_LETTERS_OF_A_PAGE and not any(_trust(element) >= TRUSTED for element in found)
    if is_page and is_sparse and not only_tables:
        detected = _read_by_detector(pixels)
        found = detected if _letters(detected) > MIN_GAIN_OF_THE_DETECTOR * _letters(found) else found
    return found or [Picture(box=frame)]


def read_picture_in(pixels: Pixels, area: Box, *, only_tables: bool) -> list[Element]:
    part, back = cut_out(pixels, area)
    if only_tables and _is_a_drawing(Sheet.of(part, np.eye(3))):
        return []
    return [back.element(element) for element in read_picture(part, only_tables=only_tables)]


def read_charts_in(
    pixels: Pixels, area: Box, lines: Sequence[TextLine] | None = None, corners: Pixels | None = None
) -> list[Element]:
    """`lines` are the page's words, if they are known, and `corners` those of a PDF's paths."""
    if min(area.width, area.height) < MIN_SIDE:
        return []
    part, back = cut_out(pixels, area)
    shift = MARGIN - area.x1, MARGIN - area.y1
    if known := [line.moved(*shift) for line in lines or () if area.holds_centre_of(line.box)]:
        sheet = Sheet(part, np.eye(3), CAPITAL_SHARE * median(line.height for line in known))
        charts = read_charts(ChartScene.of(sheet, known, None if corners is None else corners + shift))
    else:
        charts = read_charts(ChartScene.of(sheet := Sheet.of(part, np.eye(3))))
    if not any(chart.confidence >= MIN_CONFIDENCE for chart in charts):
        return []
    return [back.element(_way_back(sheet, part).element(element)) for element in _or_pictures(charts)]


def _or_pictures(charts: Sequence[Chart | Figure]) -> list[Element]:
    """A chart whose reading is in doubt stays a picture."""
    return [c if c.confidence >= MIN_CONFIDENCE else Picture(box=c.box, notes=(UNREAD_CHART,)) for c in charts]


def read_table_in(pixels: Pixels, area: Box, number: int) -> Table | None:
    area = area.clip(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    if min(area.width, area.height) < MIN_SIDE:
        return None
    part, back = cut_out(pixels, area)
    sheet = _upright(Sheet.of(*straightened(part)))
    page = ink_print(sheet)
    blocks = as_one_table(page)
    phrases = proofread(sheet, read_phrases(sheet, page.phrases, range(len(page.phrases))), blocks)
    tables = [element for element in elements_of(blocks, phrases) if isinstance(element, Table)]
    return back.element(_way_back(sheet, part).element(tables[0]), number) if tables else None


def _is_a_drawing(sheet: Sheet) -> bool:
    """A drawing has too few words for a table, so OCR need not be loaded."""
    lettered = sum(box.area for box in sheet.marks.words) / sheet.ink.frame.area
    return lettered < MIN_LETTERED_SHARE_OF_A_TABLE and has_graphics(sheet.ink, sheet.marks)


def _may_hold_a_table(sheet: Sheet) -> bool:
    """Among drawings, two rows of words must line up in two columns. It takes no OCR to see that."""
    height = sheet.text_height
    boxes = np.array([box for box in sheet.marks.words if box.height > height / 2], np.float32).reshape(-1, 4)
    if len(boxes) > MAX_WORDS_WITHOUT_A_GRID or not sheet.marks.drawings:
        return True

    def in_line(starts: Pixels, stops: Pixels) -> Pixels:
        edges = np.stack([starts, stops, (starts + stops) / 2])
        near: Pixels = (np.abs(edges[:, None] - edges[..., None]) < height / 4).any(axis=0)
        np.fill_diagonal(near, False)
        return near.astype(np.float32)

    level, upright = in_line(boxes[:, 1], boxes[:, 3]), in_line(boxes[:, 0], boxes[:, 2])
    return bool(((level @ upright) * (upright @ level)).any())


def _way_back(sheet: Sheet, original: Pixels) -> Warp:
    return Warp(np.linalg.inv(sheet.warp), Box(0, 0, original.shape[1], original.shape[0]))


def _is_blank(pixels: Pixels) -> bool:
    low, high, *_ = cv2.minMaxLoc(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    return high - low <= FLAT_TOLERANCE


def _trust(element: Element) -> float:
    if isinstance(element, Table):
        return element.score
    return element.confidence if isinstance(element, Chart | Figure) else 0


def _letters(elements: Sequence[Element]) -> int:
    return sum(len(words_in(e)) for e in elements if e.confidence > CERTAIN_READING)


def _read_at(zoom: float, original: Pixels, only_tables: bool) -> list[Element]:
    pixels = cv2.resize(original, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if zoom < 1 else original
    pixels, warp = straightened(pixels)
    sheet = Sheet.of(pixels, warp @ np.diag([zoom, zoom, 1]))
    if sheet.ink.is_paper.mean() < MIN_PAPER_SHARE or (only_tables and not _may_hold_a_table(sheet)):
        return []
    # Charts first, since their labels may line up like a table, or stand on end like a turned page.
    scene, found = None, []
    if not only_tables and has_graphics(sheet.ink, sheet.marks):
        scene = ChartScene.of(sheet)
        found = read_charts(scene, is_a_drawing=sheet.ink.is_paper.mean() >= MIN_DRAWN_PAPER_SHARE)
    if any(chart.confidence < SURE_CHART for chart in found):
        tables = _full_tables(sheet)
        if is_sideways(sheet.marks, sheet.text_height) and _full_tables(_upright(sheet)):
            tables = [sheet.ink.frame]
        in_tables = [c for c in found if any(c.box.clip(table).area > 0.7 * c.box.area for table in tables)]
        found = [chart for chart in found if chart.confidence >= SURE_CHART or chart not in in_tables]
    lines = vars(scene).get("texts") if scene else None
    if charts := [chart for chart in found if chart.confidence >= MIN_CONFIDENCE]:

        def is_free(box: Box) -> bool:
            return not any(chart.box.holds_centre_of(box) for chart in charts)

        rest = sheet.keeping(list(filter(is_free, sheet.marks.words)))
        elements = _read_print(rest, False, _or_pictures(found), [line for line in lines or () if is_free(line.box)])
    else:
        unstamped, stamps = without_stamps(sheet)
        upright = _upright(unstamped)
        is_print = is_plain(upright.ink) or is_legible(upright.ink, upright.marks.words) or len(lines or ()) > 8
        seen = (_or_pictures(found), lines) if upright is sheet else ((), None)
        elements = _read_print(upright, only_tables, *seen) if is_print else []
        into_upright = Warp(upright.warp @ np.linalg.inv(sheet.warp), upright.ink.frame)
        elements += [] if only_tables else [Picture(box=into_upright.box(box)) for box in stamps]
        sheet = upright
    return list(map(_way_back(sheet, original).element, elements))


def _full_tables(sheet: Sheet) -> list[Box]:
    """Find the full tables. Their stripes can pass for bars, and a column of their numbers for an axis."""
    page = ink_print(sheet)
    grids = ((grid, len(grid.ys) - 1, len(grid.xs) - 1) for grid in find_blocks(page).tables)
    full = [g for g, rows, columns in grids if min(rows, columns) > 3 and len(g.slots) > 0.8 * rows * columns]
    boxes = [Box.rounded(grid.xs[0], grid.ys[0], grid.xs[-1], grid.ys[-1]) for grid in full if grid.score > 0.9]
    return [*boxes, cells.area] if (cells := find_cells(page)) else boxes


def _upright(sheet: Sheet) -> Sheet:
    if is_sideways(sheet.marks, sheet.text_height):
        sheet = sheet.changed(*turned(sheet.pixels, 1))
    return sheet.changed(*turned(sheet.pixels, 2)) if is_upside_down(sheet.ink, sheet.marks.words) else sheet


def _read_print(
    sheet: Sheet, only_tables: bool, charts: Sequence[Element] = (), lines: Sequence[TextLine] | None = None
) -> list[Element]:
    """`lines` are what the detector found, if it has looked."""
    sheet = without_pattern(sheet)
    ticks = [] if only_tables else find_ticks(sheet)
    sheet = without_ticks(sheet, ticks)
    page = without_icons(inked := ink_print(sheet), sheet)
    if cells := find_cells(page):
        page = cells.read(page, sheet)
    blocks = find_blocks(page)
    in_tables = [at for grid in blocks.tables for slot in grid.slots for at in slot.phrases]
    phrases = read_phrases(sheet, page.phrases, in_tables if only_tables else range(len(page.phrases)))
    is_a_table = cells or (len(in_tables) > 0.85 * len(phrases) and not read_bill(phrases))
    if not only_tables and (ticks or not is_a_table):
        doubtful = sum(word.confidence < SURE_READING for word in phrases) / max(len(phrases), 1)
        if not is_a_table and (lines is not None or doubtful > MAX_DOUBTFUL_SHARE or sheet.marks.drawings):
            phrases = with_detected(phrases, find_text(sheet.pixels, sheet.text_height) if lines is None else lines)
        # With the long lines read too, the network can tell prose, lists and fields apart.
        phrases = sorted(with_ticks(with_weights(phrases, sheet), ticks), key=lambda word: word.middle)
        page = with_labels(replace(page, phrases=phrases))
        blocks, phrases = find_blocks(page), list(page.phrases)
    phrases = proofread(sheet, phrases, blocks)
    found = elements_of(blocks, phrases)
    printed = [e for e in found if (e.score if isinstance(e, Table) else e.confidence) > MIN_SCORE]
    printed = [with_stray_ink(e, inked.phrases, sheet) if isinstance(e, Table) else e for e in printed]
    lettering, drawn = [phrases[at] for at in blocks.lettering], list(charts)
    for area in () if only_tables or cells else _drawings(sheet, page, printed, lettering):
        if not any(area.overlaps(other.box, 0.3) for other in charts):
            drawn += read_charts_in(sheet.pixels, area, lines) or [Picture(box=area)]
    legible = [word for word in lettering if word.confidence > CERTAIN_READING]
    return composed(printed, drawn, legible, sheet.text_height)


def _drawings(sheet: Sheet, page: Print, printed: Sequence[Element], lettering: Sequence[Word]) -> list[Box]:
    is_clear, rules = is_clear_of(printed), page.rule_boxes()
    labels = [word.box for word in lettering]
    marks = [*filter(is_clear, sheet.marks.drawings), *(labels if len(labels) > 3 else ())]
    return drawing_areas(marks, [*labels, *filter(is_clear, rules)], sheet.text_height, sheet.ink.frame)


def _read_by_detector(pixels: Pixels) -> list[Element]:
    """The detector is slower than cutting words from the ink, but it finds text of any size on any background."""
    # Body text is about a hundredth of a page's height.
    lines = find_text(pixels, max(DETECTOR_TEXT_HEIGHT, max(pixels.shape) / 110))
    words = [as_word(line) for line in lines if line.score > CERTAIN_READING and line.is_level]
    if not words:
        return []
    page = Print(sorted(words, key=lambda word: word.middle), _NO_RULES, _NO_RULES)
    blocks = find_blocks(page)
    lettering = [page.phrases[at] for at in blocks.lettering]
    return composed(elements_of(blocks, page.phrases), [], lettering, page.text_height)
