"""What every chart reader starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from relook.readers.charts.lettering import read_lettering
from relook.readers.charts.shading import unshaded
from relook.readers.detection import Text
from relook.readers.ink import Ink, find_ink
from relook.readers.rules import Rules, find_rules
from relook.readers.words import Marks, find_marks

# The taller letters are within this factor of a text height that was measured well.
MAX_MISMEASURE = 1.6
MIN_LETTERS = 20


@dataclass(frozen=True)
class Scene:
    ink: Ink
    rules: Rules
    marks: Marks

    @classmethod
    def of(cls, ink: Ink, rules: Rules, marks: Marks) -> "Scene":
        """Slanted words and dashed gridlines may have been measured for letters. If so, the stages are run again."""
        height = _letter_height(ink)
        if not 1 / MAX_MISMEASURE < height / ink.text_height < MAX_MISMEASURE:
            ink = find_ink(ink.pixels, height)
            rules = find_rules(ink)
            marks = find_marks(ink, rules)
        return cls(replace(ink, pixels=unshaded(ink)) if ink.is_rough else ink, rules, marks)

    @cached_property
    def texts(self) -> list[Text]:
        """Slow, so a reader asks only once the shapes look like its kind; and then all share it."""
        return read_lettering(self.ink, self.marks)


def _letter_height(ink: Ink) -> float:
    widths, heights, areas = cv2.connectedComponentsWithStats(ink.mask)[2][1:, 2:].T
    is_letter = (heights >= 5) & (heights <= 4 * ink.text_height) & (widths > 0.35 * heights) & (widths < 1.6 * heights)
    letters = heights[is_letter & (areas > 0.25 * widths * heights) & (areas < 0.85 * widths * heights)]
    return float(np.percentile(letters, 75)) if len(letters) >= MIN_LETTERS else ink.text_height
