"""The working copy of a picture, with the way back to the user's own."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Ink, Pixels, find_ink, measure_text_height
from relook.readers.pictures.rules import Rules, find_rules
from relook.readers.pictures.words import Marks, find_marks

# Smaller print runs together, and larger only costs time.
MIN_TEXT_HEIGHT, MAX_TEXT_HEIGHT = 7.5, 30
MAX_WORKING_PIXELS = 30_000_000


@dataclass(frozen=True)
class Sheet:
    """Each stage runs when it is first needed."""

    pixels: Pixels
    warp: Pixels
    """The homography from the user's picture to this one."""
    text_height: float

    @classmethod
    def of(cls, pixels: Pixels, warp: Pixels) -> "Sheet":
        """Make a sheet with the text brought to a workable size."""
        text_height = measure_text_height(pixels)
        zoom = 2 if text_height < MIN_TEXT_HEIGHT else min(1, MAX_TEXT_HEIGHT / text_height)
        zoom = min(zoom, math.sqrt(MAX_WORKING_PIXELS / (pixels.shape[0] * pixels.shape[1])))
        if zoom != 1:
            method = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
            pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=method)
        return cls(pixels, np.diag([zoom, zoom, 1]) @ warp, text_height * zoom)

    def changed(self, pixels: Pixels, warp: Pixels) -> "Sheet":
        return Sheet.of(pixels, warp @ self.warp)

    @property
    def is_small_print(self) -> bool:
        zoom = math.sqrt(abs(np.linalg.det(self.warp[:2, :2] / self.warp[2, 2])))
        return self.text_height / zoom < MIN_TEXT_HEIGHT

    @cached_property
    def ink(self) -> Ink:
        return find_ink(self.pixels, self.text_height)

    @cached_property
    def rules(self) -> Rules:
        return find_rules(self.ink)

    @cached_property
    def marks(self) -> Marks:
        return find_marks(self.ink, self.rules)

    def keeping(self, words: list[Box]) -> "Sheet":
        """Return the sheet as if these were its only words."""
        sheet = replace(self)
        vars(sheet).update(ink=self.ink, rules=self.rules, marks=replace(self.marks, words=words))
        return sheet
