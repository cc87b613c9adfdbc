"""The thin marks of a plot that may be its lines: neither fills, nor gridlines, nor text."""

from dataclasses import dataclass

import cv2
import numpy as np

from relook.readers.charts.canvas import Canvas, Fill
from relook.readers.ink import Pixels, difference, dilate, opened

# Stripes and most gridlines are paler than this, in levels of 255.
MIN_STROKE_CONTRAST = 36
# Greys, whose channels lie this close together, are what axes and gridlines are drawn in.
MAX_GREY_SPREAD = 28
# Of a row or column of pixels; a dotted gridline fills about this much.
MIN_GRIDLINE_SHARE = 0.2
MAX_MARKER_IN_TEXT_HEIGHTS = 2.2


@dataclass(frozen=True, slots=True)
class Strokes:
    pixels: Pixels
    backdrop: Pixels
    """The colour that the lines are drawn on."""
    strength: Pixels
    """Each pixel's distance from that colour."""
    mask: Pixels
    text_height: float
    is_rough: bool


def find_strokes(canvas: Canvas, fills: list[Fill]) -> Strokes:
    """All that is drawn besides those fills."""
    pixels, lettered, height = canvas.pixels, canvas.lettered, canvas.text_height
    covered = np.maximum.reduce([fill.mask for fill in fills] or [np.zeros_like(lettered)])
    unlike_fills = np.minimum.reduce([difference(pixels, fill.paint) for fill in fills] or [canvas.strength])
    strength = np.where(dilate(covered, 5, 5) & (unlike_fills < 1.5 * MIN_STROKE_CONTRAST), 0, canvas.strength)
    is_grey = spread(pixels) <= MAX_GREY_SPREAD
    marked = (strength >= MIN_STROKE_CONTRAST).view(np.uint8) & canvas.free
    marked &= 1 - (lettered & is_grey & (1 - opened(marked, 0.7 * height, 0.7 * height)))
    rim = dilate(covered, 3, 3) & (1 - cv2.erode(covered, np.ones((3, 3), np.uint8)))
    # A scan's rules waver, and a pale gridline is tinted by the backdrop under it.
    ruling = marked & (is_grey | (strength < 1.5 * MIN_STROKE_CONTRAST))
    mask = marked & (1 - (gridlines_in(ruling, height) & ruling)) & (1 - rim)
    count, labels = cv2.connectedComponents(mask)
    inside, whole = (np.bincount(labels[part > 0], minlength=count) for part in (mask & lettered, mask))
    mask &= (inside < 0.9 * whole).view(np.uint8).take(labels.astype(np.intp))  # coloured letters
    return Strokes(pixels, canvas.backdrop, strength, mask, height, canvas.plot.scene.ink.is_rough)


def spread(pixels: Pixels) -> Pixels:
    """How far each pixel's channels lie apart, which is 0 for a grey."""
    red, green, blue = cv2.split(pixels)
    return cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))


def gridlines_in(grey: Pixels, text_height: float) -> Pixels:
    upright: Pixels = cv2.transpose(_level_gridlines(cv2.transpose(grey), text_height))
    return _level_gridlines(grey, text_height) | upright


def _level_gridlines(grey: Pixels, text_height: float) -> Pixels:
    """Rows that are much fuller than those near them, which a line of text is not."""
    filled = cv2.reduce(grey, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).astype(np.float32)
    around = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((max(5, int(0.4 * text_height) | 1), 1), np.uint8))
    is_ruled = (filled - around > MIN_GRIDLINE_SHARE * grey.shape[1]) & (filled > 2.5 * around)
    return np.repeat(is_ruled.astype(np.uint8), grey.shape[1], axis=1)
