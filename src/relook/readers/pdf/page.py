"""A PDF page to its elements. It is drawn only for its pictures and charts, or when its text is in doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relook.document.elements import Element, Picture, Table, Text, words_in
from relook.document.page import Page
from relook.geometry import Box
from relook.readers.assembly.composing import composed
from relook.readers.assembly.elements import elements_of
from relook.readers.assembly.graphics import MIN_SIDE_IN_TEXT_HEIGHTS, UNREAD_CHART, drawing_areas, is_clear_of
from relook.readers.pdf.barred import labelled_bars
from relook.readers.pdf.navigation import with_bookmarks, with_links
from relook.readers.pdf.paths import WHITE, Artwork
from relook.readers.pdf.sheet import PdfSheet
from relook.readers.pdf.shown import MIN_UNLISTED_LETTERS, ShownPage
from relook.readers.pdf.signs import with_signs
from relook.readers.pdf.trust import is_garbled, with_lost_letters
from relook.readers.pdf.words import MAX_LETTERS, words_of
from relook.readers.printed import Print, Word
from relook.readers.structure.blocks import as_one_table, find_blocks
from relook.readers.ticks import with_labels
from relook.readers.warping import Warp

# A picture with this many of the page's own words on it is their background.
MIN_WORDS_ON_A_BACKGROUND = 12
USUAL_TEXT_HEIGHT = 14  # pixels

_TYPED_RULE = re.compile(r"[-_=─━]{4,}")


def read_pdf_page(sheet: PdfSheet, number: int, verdicts: dict[bytes, bool], *, only_tables: bool) -> Page:
    shown = ShownPage.of(sheet)
    elements: list[Element] = []
    if is_picture := (is_nonsense := is_garbled(shown.pieces, shown, verdicts)) or shown.is_scan:
        from relook.readers.pictures.page import read_picture

        elements = read_picture(shown.pixels, only_tables=only_tables, is_page=True)
        # If OCR finds little more than the text layer has, the picture was only a background, and the layer is exact.
        gain = sum(len(words_in(e)) for e in elements) - len(shown.text().text)
        if shown.pieces and not is_nonsense and not only_tables and gain < MIN_UNLISTED_LETTERS:
            is_picture = False
            shown.artwork.pictures.clear()
    if not is_picture:
        body, margins = shown.body_and_margins()
        words = with_signs(with_lost_letters(words_of(body), shown), shown)
        elements = _elements(words, shown, only_tables=only_tables)
        elements += [Text(box=word.box, text=word.text) for word in words_of(margins)]
        elements = with_bookmarks(with_links(elements, words, shown), sheet.bookmarks)
    back = Warp(np.linalg.inv(shown.turn).round(), sheet.frame)
    elements, printed = [back.element(element, number) for element in elements], shown.text()
    if is_picture or printed.is_scan:
        printed = replace(printed, text="\n".join(map(words_in, elements)), is_scan=False)
    _, _, width, height = sheet.frame
    page = Page(number=number, width=width, height=height, elements=tuple(elements), printed=printed)
    if any(isinstance(element, Picture) and UNREAD_CHART in element.notes for element in elements):
        page = replace(page, warning=f"Page {number} has a chart that could not be read. It is kept as a picture.")
    return replace(page, warning=loss, is_cut_short=True) if (loss := _loss(shown, number)) else page


def read_pdf_table(sheet: PdfSheet, box: Box, number: int) -> Table | None:
    """Read a table from the words of the text layer that lie in the box."""
    shown = ShownPage.of(sheet)
    area = Warp(shown.turn, shown.frame).box(box)
    pieces = [piece for piece in shown.pieces if area.holds_centre_of(piece.word.box)]
    page = Print.of([] if is_garbled(pieces, shown, {}) else words_of(pieces), *shown.artwork.rules())
    tables = [e for e in elements_of(as_one_table(page), page.phrases) if isinstance(e, Table)]
    return Warp(np.linalg.inv(shown.turn).round(), sheet.frame).element(tables[0], number) if tables else None


def _loss(shown: ShownPage, number: int) -> str:
    if shown.sheet.is_placeholder:
        return (
            f"Page {number} stands in for a dynamic XFA form, whose contents were not read. "
            "Open the form in Adobe Reader and print it to a PDF."
        )
    if shown.is_cut_short:
        return f"Page {number} has over {MAX_LETTERS:,} characters, and the rest were not read. Split it into pages."
    return ""


def _elements(words: list[Word], shown: ShownPage, *, only_tables: bool) -> list[Element]:
    artwork = shown.artwork
    artwork.across += [(w.middle, w.box.x1, w.box.x2) for w in words if _TYPED_RULE.fullmatch(w.text)]
    words = [word for word in words if not _TYPED_RULE.fullmatch(word.text)]
    page = with_labels(Print.of(words, *artwork.rules()))
    blocks, height = find_blocks(page), page.text_height if page.phrases else USUAL_TEXT_HEIGHT
    printed, lettering = elements_of(blocks, page.phrases), [page.phrases[at] for at in blocks.lettering]
    pictures = _pictures(artwork, words, height, shown.frame)
    fills = [] if only_tables else [Box.rounded(*panel.box) for panel in artwork.panels if panel.colour != WHITE]
    bars = labelled_bars(fills, page.phrases, printed, height)
    drawings = [] if only_tables else _drawings(shown, bars, page, printed, lettering, height)
    drawings = [area for area in drawings if not any(area.overlaps(picture, 0.5) for picture in pictures)]
    drawn: list[Element] = []
    if pictures or drawings:
        from relook.readers.pictures.page import read_charts_in, read_picture_in
        from relook.readers.pictures.sightings import as_line

        drawn += [e for area in pictures for e in read_picture_in(shown.pixels, area, only_tables=only_tables)]
        for area in drawings:
            is_labelled = sum(area.holds_centre_of(word.box) for word in words) > 2 or not lettering
            lines = [as_line(word) for word in page.phrases if area.holds_centre_of(word.box)]
            has_bars = any(map(area.holds_centre_of, bars))
            known = lines if len(lines) > 2 else None
            charts = read_charts_in(shown.pixels, area, known, artwork.every_corner()) if is_labelled else []
            drawn += charts or [Picture(box=area, notes=(UNREAD_CHART,) if has_bars else ())]
    return composed(printed, drawn, lettering, height)


def _pictures(artwork: Artwork, words: Sequence[Word], height: float, frame: Box) -> list[Box]:
    """A picture may be stored in strips, so those that touch are one."""
    areas: list[Box] = []
    for box in sorted((Box.rounded(*picture).clip(frame) for picture in artwork.pictures), key=lambda box: box.y1):
        touched = [area for area in areas if min(area.x_overlap(box), area.y_overlap(box)) >= -1]
        areas = [*(area for area in areas if area not in touched), Box.around([box, *touched])]
    large = (area for area in areas if min(area.width / 2, area.height) >= MIN_SIDE_IN_TEXT_HEIGHTS * height)
    return [area for area in large if sum(area.holds_centre_of(w.box) for w in words) < MIN_WORDS_ON_A_BACKGROUND]


def _drawings(
    shown: ShownPage, bars: list[Box], page: Print, printed: list[Element], lettering: list[Word], height: float
) -> list[Box]:
    """`bars` are the rows of labelled bars. A table that holds them is only their lettering."""
    mistaken = [e for e in printed if isinstance(e, Table) and any(e.box.overlaps(bar, 0.3) for bar in bars)]
    is_off_the_text = is_clear_of([element for element in printed if element not in mistaken])
    artwork, frame = shown.artwork, shown.frame

    def is_clear(box: Box) -> bool:
        return 0 < box.clip(frame).area < 0.7 * frame.area and is_off_the_text(box)

    fills = [panel.box for panel in artwork.panels if panel.colour != WHITE]
    marks = [*bars, *(box for corners in (*artwork.shapes, *fills) if is_clear(box := Box.rounded(*corners)))]
    labels = [*(word.box for word in lettering), *bars, *(table.box for table in mistaken)]
    areas = drawing_areas(marks, labels + [r for r in page.rule_boxes() if labels and is_clear(r)], height, frame)
    return [area for area in areas if any(area.holds_centre_of(box) for box in labels) or _is_busy(area, marks)]


def _is_busy(area: Box, marks: Sequence[Box]) -> bool:
    """The area holds more marks than a shaded box or an ornament does."""
    return sum(map(area.holds_centre_of, marks)) > 8
