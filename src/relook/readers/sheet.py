"""The working copy of a picture, with the way back to the user's own."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from relook.document.layout import PARTS, Layout
from relook.geometry import Box, Point, Region
from relook.readers.ink import Ink, Pixels, find_ink, measure_text_height
from relook.readers.rules import Rules, find_rules
from relook.readers.words import Marks, find_marks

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
        """With the text brought to a workable size."""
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
    def original_text_height(self) -> float:
        return self.text_height / math.sqrt(abs(np.linalg.det(self.warp[:2, :2] / self.warp[2, 2])))

    @property
    def is_small_print(self) -> bool:
        return self.original_text_height < MIN_TEXT_HEIGHT

    @cached_property
    def ink(self) -> Ink:
        return find_ink(self.pixels, self.text_height)

    @cached_property
    def rules(self) -> Rules:
        return find_rules(self.ink)

    @cached_property
    def marks(self) -> Marks:
        return find_marks(self.ink, self.rules)

    def from_original(self, box: Box) -> Box:
        return _around(_corners(box, self.warp))

    def to_original(self, layout: Layout, frame: Box) -> Layout:
        return warped(replace(layout, text_height=self.original_text_height), np.linalg.inv(self.warp), frame)


def warped(layout: Layout, warp: Pixels, frame: Box) -> Layout:
    """With its regions carried by a homography, and kept inside `frame`."""

    def moved(region: Region) -> Region:
        corners = _corners(region.box, warp)
        is_square = len({x for x, _ in corners}) <= 2 and len({y for _, y in corners}) <= 2
        keep = tuple(_around(_corners(box, warp)).clip(frame) for box in region.keep)
        return Region(region.label, _around(corners).clip(frame), keep, () if is_square else corners)

    parts: dict[str, Any] = {part: tuple(map(moved, getattr(layout, part))) for part in PARTS}
    others = tuple(warped(replace(other, text_height=layout.text_height), warp, frame) for other in layout.others)
    return replace(layout, **parts, others=others)


def _corners(box: Box, warp: Pixels) -> tuple[Point, ...]:
    corners = np.array([[(box.x1, box.y1), (box.x2, box.y1), (box.x2, box.y2), (box.x1, box.y2)]], np.float64)
    return tuple((round(x), round(y)) for x, y in cv2.perspectiveTransform(corners, warp)[0].tolist())


def _around(corners: tuple[Point, ...]) -> Box:
    return Box.around(Box(x, y, x, y) for x, y in corners)
