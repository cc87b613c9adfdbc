"""The picture that charts are looked for in, and its text."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.hatching import unhatched
from relook.readers.charts.lettering import read_lettering
from relook.readers.charts.shading import unshaded
from relook.readers.detection import TextLine
from relook.readers.ink import Ink, Pixels, find_ink, page_colour
from relook.readers.rules import Rules, find_rules
from relook.readers.warping import Warp
from relook.readers.words import Marks, find_marks

# The taller letters are within this factor of a text height that was measured well.
MAX_MISMEASURE = 1.6
MIN_LETTERS = 20
# Text that touches a picture's edge is easily missed.
MARGIN = 16  # pixels


@dataclass(frozen=True)
class ChartScene:
    ink: Ink
    rules: Rules
    marks: Marks
    as_drawn: Ink
    """With a scan's shading left in."""
    known: list[TextLine] | None = None
    """Its text, if that need not be read."""
    corners: Pixels | None = None
    """Of the paths that draw it, in a PDF."""

    @classmethod
    def of(cls, ink: Ink, rules: Rules, marks: Marks, known: list[TextLine] | None = None) -> "ChartScene":
        """Slanted words and dashed gridlines may have been measured for letters. If so, the stages are run again."""
        height = _letter_height(ink)
        if not 1 / MAX_MISMEASURE < height / ink.text_height < MAX_MISMEASURE:
            ink = find_ink(ink.pixels, height)
            rules = find_rules(ink)
            marks = find_marks(ink, rules)
        if (flat := unhatched(ink)) is not ink.pixels:
            rules = find_rules(ink := find_ink(flat, ink.text_height))
            marks = find_marks(ink, rules)
        return cls(replace(ink, pixels=unshaded(ink)) if ink.is_rough else ink, rules, marks, ink, known)

    @cached_property
    def texts(self) -> list[TextLine]:
        """Slow, so it is read once, and all stages share it."""
        return read_lettering(self.ink, self.marks) if self.known is None else self.known

    @property
    def is_text_exact(self) -> bool:
        """Its text is a PDF's own, and was not read by OCR."""
        return self.known is not None and all(text.score == 1 for text in self.known)


def cut_out(pixels: Pixels, area: Box) -> tuple[Pixels, Warp]:
    """With a margin, and the way back."""
    part = pixels[area.slices]
    part = cv2.copyMakeBorder(part, *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=page_colour(part).tolist())  # type: ignore[call-overload]
    return part, Warp.shift(area.x1 - MARGIN, area.y1 - MARGIN, area)


def _letter_height(ink: Ink) -> float:
    widths, heights, areas = cv2.connectedComponentsWithStats(ink.mask)[2][1:, 2:].T
    is_letter = (heights >= 5) & (heights <= 4 * ink.text_height) & (widths > 0.35 * heights) & (widths < 1.6 * heights)
    letters = heights[is_letter & (areas > 0.25 * widths * heights) & (areas < 0.85 * widths * heights)]
    return float(np.percentile(letters, 75)) if len(letters) >= MIN_LETTERS else ink.text_height
