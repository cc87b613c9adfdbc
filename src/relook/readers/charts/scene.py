"""The picture that charts are looked for in, and its text."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.hatching import unhatched
from relook.readers.charts.lettering import read_lettering
from relook.readers.charts.shading import unshaded
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Ink, Pixels, with_margin
from relook.readers.pictures.sheet import Sheet
from relook.readers.warping import Warp

# The taller letters are within this factor of a text height that was measured well.
MAX_MISMEASURE = 1.6
MIN_LETTERS = 20
# Text that touches a picture's edge is easily missed.
MARGIN = 16  # pixels


@dataclass(frozen=True)
class ChartScene:
    sheet: Sheet
    """With its hatched bars painted flat."""
    known: list[TextLine] | None = None
    """Its text, if that need not be read."""
    corners: Pixels | None = None
    """Of the paths that draw it, in a PDF."""

    @classmethod
    def of(cls, sheet: Sheet, known: list[TextLine] | None = None, corners: Pixels | None = None) -> "ChartScene":
        """Slanted words and dashed gridlines may have been measured for letters. If so, the sheet is measured again."""
        height = _letter_height(sheet.ink)
        if not 1 / MAX_MISMEASURE < height / sheet.text_height < MAX_MISMEASURE:
            sheet = replace(sheet, text_height=height)
        flat = unhatched(sheet.ink)
        return cls(sheet if flat is sheet.pixels else replace(sheet, pixels=flat), known, corners)

    @cached_property
    def ink(self) -> Ink:
        """In this ink, a scan's shading is painted flat too."""
        ink = self.sheet.ink
        return replace(ink, pixels=unshaded(ink)) if ink.is_rough else ink

    @cached_property
    def texts(self) -> list[TextLine]:
        """Reading the text is slow, so all the stages share one reading."""
        return read_lettering(self.ink, self.sheet.marks) if self.known is None else self.known

    @property
    def is_text_exact(self) -> bool:
        """Its text is a PDF's own, and was not read by OCR."""
        return self.known is not None and all(text.score == 1 for text in self.known)


def cut_out(pixels: Pixels, area: Box) -> tuple[Pixels, Warp]:
    """Cut out an area, with a margin round it. Return the way back too."""
    back = np.array([[1.0, 0, area.x1 - MARGIN], [0, 1, area.y1 - MARGIN], [0, 0, 1]])
    return with_margin(pixels[area.slices], MARGIN), Warp(back, area)


def _letter_height(ink: Ink) -> float:
    widths, heights, areas = cv2.connectedComponentsWithStats(ink.mask)[2][1:, 2:].T
    is_letter = (heights >= 5) & (heights <= 4 * ink.text_height) & (widths > 0.35 * heights) & (widths < 1.6 * heights)
    letters = heights[is_letter & (areas > 0.25 * widths * heights) & (areas < 0.85 * widths * heights)]
    return float(np.percentile(letters, 75)) if len(letters) >= MIN_LETTERS else ink.text_height
