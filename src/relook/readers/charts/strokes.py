"""Find the thin marks of a plot that may be its lines, and part them by colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from relook.readers.charts.canvas import Canvas, Fill
from relook.readers.pictures.ink import Pixels, difference, dilate, opened

# Stripes and most gridlines are paler than this, in levels of 255.
MIN_STROKE_CONTRAST = 36
# Greys, whose channels lie this close together, are what axes and gridlines are drawn in.
MAX_GREY_SPREAD = 28
# Of a row or column of pixels; a dotted gridline fills about this much.
MIN_GRIDLINE_SHARE = 0.2
MAX_MARKER_IN_TEXT_HEIGHTS = 2.2
MAX_PAINTS = 14
# Levels (of 255) by which a pixel may miss every blend of its paint, on a clean picture and on a grainy one.
CLEAN_SLACK, ROUGH_SLACK = 14, 30
# The middle of a stroke one pixel wide holds at least this much of its paint.
MIN_DEPTH = 0.5
MIN_PAINTED_IN_TEXT_HEIGHTS = 4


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

    def find_paints(self) -> list[Pixels]:
        """Return the commonest first. A thin stroke blends with the backdrop, so hue counts for more than depth."""
        tints = self.pixels[self._cores(0.9)] - self.backdrop.astype(np.float32)
        slack, paints = (ROUGH_SLACK if self.is_rough else CLEAN_SLACK), list[Pixels]()
        for _ in range(2 * MAX_PAINTS):
            if len(tints) < MIN_PAINTED_IN_TEXT_HEIGHTS * self.text_height or len(paints) == MAX_PAINTS:
                break
            codes = ((tints + 256) // 16).astype(np.int32) @ np.array([1 << 10, 1 << 5, 1], np.int32)
            commonest = codes == np.bincount(codes).argmax()
            tint = np.median(tints[commonest], axis=0)
            depths, misses = _unmixed(tints, tint)
            is_alike = commonest | ((misses <= slack) & (depths > 0.62) & (depths < 1.5))
            if is_alike.sum() >= MIN_PAINTED_IN_TEXT_HEIGHTS * self.text_height:
                paints.append(np.median(tints[is_alike & (depths >= np.percentile(depths[is_alike], 60))], axis=0))
            tints = tints[~is_alike]
        return [np.clip(tint + self.backdrop, 0, 255).round().astype(np.uint8) for tint in paints]

    def masks_by_paint(self, paints: list[Pixels]) -> list[Pixels]:
        """Give each pixel to the paint that it fits best. Blurred edges, which fit the paler ones, go to none."""
        if not paints:
            return []
        where = self._cores(0.7)
        costs = np.array([_misfits(self.pixels[where], paint, self.backdrop) for paint in paints])
        owners = np.full(where.shape, -1, np.int8)
        slack = ROUGH_SLACK if self.is_rough else CLEAN_SLACK
        owners[where] = np.where(costs.min(axis=0) <= 2.5 * slack, costs.argmin(axis=0), -1)
        return [(owners == index).astype(np.uint8) for index in range(len(paints))]

    def _cores(self, share: float) -> Pixels:
        """Find the pixels of the strokes that have at least this share of the strength of their strongest neighbour."""
        return (self.mask > 0) & (self.strength >= share * dilate(self.strength, 3, 3))


def find_strokes(canvas: Canvas, fills: list[Fill]) -> Strokes:
    """Find all that is drawn besides these fills, the gridlines and the text."""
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
    """Measure how far each pixel's channels lie apart. That is 0 for a grey."""
    red, green, blue = cv2.split(pixels)
    return cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))


def gridlines_in(grey: Pixels, text_height: float) -> Pixels:
    upright: Pixels = cv2.transpose(_level_gridlines(cv2.transpose(grey), text_height))
    return _level_gridlines(grey, text_height) | upright


def _level_gridlines(grey: Pixels, text_height: float) -> Pixels:
    """Find the rows that are much fuller than those near them, which a line of text is not."""
    filled = cv2.reduce(grey, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).astype(np.float32)
    around = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((max(5, int(0.4 * text_height) | 1), 1), np.uint8))
    is_ruled = (filled - around > MIN_GRIDLINE_SHARE * grey.shape[1]) & (filled > 2.5 * around)
    return np.repeat(is_ruled.astype(np.uint8), grey.shape[1], axis=1)


def _unmixed(tints: Pixels, tint: Pixels) -> tuple[Pixels, Pixels]:
    """Measure how much of one tint each holds, and how far it is from that blend."""
    depths = tints @ tint / max(float(tint @ tint), 1)
    return depths, np.linalg.norm(tints - depths[:, None] * tint, axis=1)


def _misfits(colours: Pixels, paint: Pixels, backdrop: Pixels) -> Pixels:
    """Measure, in levels, how badly each colour passes for the middle of a stroke of this paint."""
    depths, misses = _unmixed(colours - backdrop.astype(np.float32), paint - backdrop.astype(np.float32))
    return np.where(depths < 0.8 * MIN_DEPTH, 255, misses + np.where(depths > 1, 60, 25) * np.abs(depths - 1))
