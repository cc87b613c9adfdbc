"""The thin marks of a picture that may be plotted lines: neither fills, nor gridlines, nor text."""

from dataclasses import dataclass

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.detection import TextLine
from relook.readers.ink import Ink, Pixels, closed, commonest_colour, components, difference, dilate, opened

# Stripes and most gridlines are paler than this, in levels of 255.
MIN_STROKE_CONTRAST = 36
# Greys, whose channels lie this close together, are what axes and gridlines are drawn in.
MAX_GREY_SPREAD = 28
# Of a row or column of pixels; a dotted gridline fills about this much.
MIN_GRIDLINE_SHARE = 0.2
MAX_STROKE_IN_TEXT_HEIGHTS, MAX_MARKER_IN_TEXT_HEIGHTS = 1.5, 2
MAX_DASH_GAP_IN_TEXT_HEIGHTS = 0.6
MIN_CURVE_IN_TEXT_HEIGHTS = 7


@dataclass(frozen=True, slots=True)
class Strokes:
    backdrop: Pixels
    """The colour that the lines are drawn on."""
    strength: Pixels
    """Each pixel's distance from that colour."""
    mask: Pixels
    is_grey: Pixels


def find_strokes(ink: Ink) -> Strokes:
    frame, height = ink.frame, ink.text_height
    backdrop = commonest_colour(ink.pixels[frame.grown(-frame.width // 5, -frame.height // 5).slices][::3, ::3])
    strength = difference(ink.pixels, backdrop)
    marked = (strength >= MIN_STROKE_CONTRAST).astype(np.uint8)
    side = MAX_STROKE_IN_TEXT_HEIGHTS * height
    fills = opened(marked, side, side)
    for box in components(fills):
        if max(box.width, box.height) <= MAX_MARKER_IN_TEXT_HEIGHTS * height:
            fills[box.slices] = 0
    marked &= 1 - dilate(fills, 3, 3)
    red, green, blue = cv2.split(ink.pixels)
    is_grey = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue) <= MAX_GREY_SPREAD
    # A scan's rules waver, and a pale gridline is tinted by the backdrop under it.
    ruling = marked & (is_grey | (strength < 1.5 * MIN_STROKE_CONTRAST))
    mask = marked & (1 - (gridlines_in(ruling, height) & ruling))
    return Strokes(backdrop, strength, mask, is_grey)


def gridlines_in(grey: Pixels, text_height: float) -> Pixels:
    upright: Pixels = cv2.transpose(_level_gridlines(cv2.transpose(grey), text_height))
    return _level_gridlines(grey, text_height) | upright


def _level_gridlines(grey: Pixels, text_height: float) -> Pixels:
    """Rows that are much fuller than those near them, which a line of text is not."""
    filled = cv2.reduce(grey, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).astype(np.float32)
    around = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((max(5, int(0.4 * text_height) | 1), 1), np.uint8))
    is_ruled = (filled - around > MIN_GRIDLINE_SHARE * grey.shape[1]) & (filled > 2.5 * around)
    return np.repeat(is_ruled.astype(np.uint8), grey.shape[1], axis=1)


def around_curves(mask: Pixels, is_grey: Pixels, text_height: float) -> Box | None:
    """The box of the long strokes, whether whole or dashed."""
    gap = MAX_DASH_GAP_IN_TEXT_HEIGHTS * text_height
    # With its gaps closed, a dashed line is still thin, whereas words become a thick band.
    bands = opened(closed(mask, gap, gap), 1.5 * text_height, 0.6 * text_height)
    curves, levels = [], []
    for reach in (0, int(gap / 2)):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(dilate(mask, 2 * reach, 2 * reach))
        for label in np.flatnonzero(stats[1:, 2] >= MIN_CURVE_IN_TEXT_HEIGHTS * text_height) + 1:
            x, y, width, height, _ = stats[label].tolist()
            box = Box(x, y, x + width, y + height).grown(-reach, -reach)
            own = (labels[box.slices] == label) & (mask[box.slices] > 0)
            is_low = box.height < 2 * text_height
            if not own.any() or ((reach or is_low) and bands[box.slices][own].mean() > 0.35):
                continue
            rows, columns = np.nonzero(own)
            # Rules, frames and grids have most of their pixels in a few rows and columns.
            is_ruled = np.bincount(rows)[rows] > 0.3 * box.width
            is_ruled |= np.bincount(columns)[columns] > max(0.5 * box.height, 2 * gap)
            is_coloured = box.width > 0.3 * mask.shape[1] and is_grey[box.slices][own].mean() < 0.5
            if is_ruled.mean() < 0.6 and (is_coloured or not is_low):
                curves.append(box)
            elif is_coloured and is_low and _has_bumps(own):
                levels.append(box)
    return Box.around(curves + levels) if curves or len(levels) > 1 else None


def _has_bumps(stroke: Pixels) -> bool:
    """A level series has markers, or wavers; a coloured rule does neither."""
    return bool(np.count_nonzero(np.diff(stroke.argmax(axis=0))) >= 4)


def without_text(strokes: Strokes, texts: list[TextLine], text_height: float) -> Pixels:
    """Less the parts that lie wholly in a line of text. A coloured line that runs through its label stays."""
    mask = strokes.mask
    lettered = np.zeros(mask.shape, np.uint8)
    for text in (text for text in texts if text.score > 0.7 or (text.is_level and len(text.text) > 3)):
        ends = [(round(x), round(y)) for x, y in (text.start, text.end)]
        if text.is_level:
            lettered[text.box.slices] = 1
        else:
            cv2.line(lettered, ends[0], ends[1], 1, max(1, round(text.height)))
    lettered &= 1 - opened(mask, 0.7 * text_height, 0.7 * text_height)  # a marker, read as a letter
    count, labels = cv2.connectedComponents(mask)
    outside = np.bincount(labels[(mask > 0) & (lettered == 0)], minlength=count)
    is_drawn: Pixels = outside > 0.1 * np.bincount(labels[mask > 0], minlength=count)
    kept: Pixels = is_drawn.astype(np.uint8).take(labels.astype(np.intp))
    return kept & (1 - (lettered & strokes.is_grey))
