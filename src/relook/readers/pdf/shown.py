"""A PDF page as a viewer shows it, turned so that its text is level: its words, its artwork and its picture."""

import re
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from relook.document.furniture import printed_number
from relook.document.page import MARGIN_SHARE, PageText
from relook.geometry import Box
from relook.readers.grouping import chains_of
from relook.readers.pdf.paths import Artwork, Corners, read_artwork
from relook.readers.pdf.sheet import PdfSheet
from relook.readers.pdf.visibility import left_out, shown_pieces
from relook.readers.pdf.words import Layer, Piece

# Pictures over this share of a page may hold more print than its text layer does, unless that has so many letters.
MIN_PICTURED_SHARE, MAX_LETTERS_ON_A_SCAN = 0.25, 1500
# Fewer than this may be a logo.
MIN_UNLISTED_LETTERS = 20
MIN_UNLISTED_SHARE, MIN_UNLISTED_SHARE_OF_A_SCAN = 0.33, 0.9
# With less of the page in pictures, they are read one by one, beside the text layer.
MIN_SHARE_OF_A_SCAN = 0.7

_BROKEN_WORD = re.compile(r"(?<=[a-z]{2})-\n(?=[a-z]{2})")


@dataclass(frozen=True)
class ShownPage:
    sheet: PdfSheet
    quarters: int
    turn: np.ndarray
    """The matrix from the sheet's pixels to these."""
    frame: Box
    artwork: Artwork
    pieces: list[Piece]
    is_cut_short: bool
    """It has more text than is read."""

    @classmethod
    def of(cls, sheet: PdfSheet) -> "ShownPage":
        artwork = read_artwork(sheet.page, sheet.to_pixels)
        text = sheet.page.get_textpage()
        layer, turn, frame = Layer(text, sheet.to_pixels), np.eye(3), sheet.frame
        for _ in range(quarters := layer.usual_quarters()):
            turn, frame = np.array([[0, 1, 0], [-1, 0, frame.width], [0, 0, 1]]) @ turn, frame.transposed()
        if quarters:
            layer, artwork = Layer(text, turn @ sheet.to_pixels), read_artwork(sheet.page, turn @ sheet.to_pixels)
        pieces = shown_pieces(layer, artwork, frame, partial(sheet.draw, quarters=quarters))
        return cls(sheet, quarters, turn, frame, artwork, pieces, layer.is_cut_short)

    def box_of(self, corners: Corners) -> Box:
        """Convert corners in the page's points to a box in pixels."""
        left, bottom, right, top = corners
        xs, ys, _ = np.sort(self.turn @ self.sheet.to_pixels @ [[left, right], [bottom, top], [1, 1]]).tolist()
        return Box.rounded(xs[0], ys[0], xs[1], ys[1])

    @cached_property
    def pixels(self) -> np.ndarray:
        return self.sheet.draw(quarters=self.quarters)

    @cached_property
    def pictured_share(self) -> float:
        return sum(Box.rounded(*picture).clip(self.frame).area for picture in self.artwork.pictures) / self.frame.area

    @property
    def has_unlisted_print(self) -> bool:
        """Much of its print is not in its text layer, so only OCR can say what is on it."""
        return self._unlisted_share > MIN_UNLISTED_SHARE

    @property
    def is_scan(self) -> bool:
        """Its text layer holds at most a stamp or a page number, so the whole page is best read as a picture."""
        is_one_picture = self.pictured_share > MIN_SHARE_OF_A_SCAN
        return self.has_unlisted_print and (is_one_picture or self._unlisted_share > MIN_UNLISTED_SHARE_OF_A_SCAN)

    @cached_property
    def _unlisted_share(self) -> float:
        """The share of its letters that are in pictures, or drawn as outlines."""
        if not self.pieces:
            return float(bool(self.artwork.pictures or self.artwork.shapes))
        listed = sum(len(piece.word.text) for piece in self.pieces)
        has_outlines = len(self.artwork.shapes) > max(MIN_UNLISTED_LETTERS, len(self.pieces))
        if listed > MAX_LETTERS_ON_A_SCAN or not (has_outlines or self.pictured_share > MIN_PICTURED_SHARE):
            return 0.0
        from relook.readers.pictures.letters import count_letters

        with left_out(self.artwork.texts):
            unlisted = count_letters(self.sheet.draw(quarters=self.quarters))
        return unlisted / (unlisted + listed) if unlisted > MIN_UNLISTED_LETTERS else 0.0

    def body_and_margins(self) -> tuple[list[Piece], list[Piece]]:
        """A page that is turned for a wide table keeps its header and its number upright, which is now sideways."""
        edge = 1.2 * MARGIN_SHARE * self.frame.width if self.quarters % 2 else 0
        parts: tuple[list[Piece], list[Piece]] = [], []
        for piece in self.pieces:
            is_outside = edge and piece.style.quarters and not edge < piece.word.box.cx < self.frame.x2 - edge
            parts[bool(is_outside)].append(piece)
        return parts

    def text(self) -> PageText:
        """Return the text that is searched. The lines are in the order in which the file has them."""

        def is_level(line: list[Piece], piece: Piece) -> bool:
            return abs(piece.word.middle - line[0].word.middle) <= piece.word.size or bool(piece.style.quarters)

        lines, edge = chains_of(self.pieces, is_level), MARGIN_SHARE * self.frame.height
        texts = ["".join(p.word.text if p.is_attached else f" {p.word.text}" for p in line).strip() for line in lines]
        top_down = sorted(zip((line[0].word.middle for line in lines), texts, strict=True))
        margins = "\n".join(text for y, text in top_down if not edge < y < self.frame.y2 - edge)
        text, label = _BROKEN_WORD.sub("", "\n".join(texts)), self.sheet.label or printed_number(margins)
        return PageText(text=text, margins=margins, label=label, is_scan=self.has_unlisted_print)
