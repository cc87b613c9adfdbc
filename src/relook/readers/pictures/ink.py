"""The first stage: tell marks from the paper under them, whatever the colours, and measure the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress, pairwise
from operator import itemgetter
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from relook.geometry import Box
from relook.readers.threads import in_parallel

Pixels = NDArray[Any]

# Levels (of 255) by which neighbouring pixels of one fill may differ, as after JPEG.
FLAT_TOLERANCE = 14
# Pale grey print is about 60 levels from its paper.
MIN_INK_CONTRAST = 40
# A stroke's blurred edge stops counting as ink below this share of the stroke's own contrast.
MIN_SHARE_OF_STROKE = 0.4
USUAL_TEXT_HEIGHT = 10.0
MIN_PIXELS_FOR_LARGE_TEXT = 1_000_000
MIN_ROUGH_SHARE = 0.05
MIN_DOTS = 50
# A strip stays in the processor's cache, where a whole tall picture would not.
STRIP_ROWS, STRIP_OVERLAP = 320, 24


@dataclass(frozen=True, slots=True)
class Ink:
    pixels: Pixels
    contrast: Pixels
    """How far each pixel is from the fill that it lies on: text is high on any background, and fills are 0."""
    mask: Pixels
    is_paper: Pixels
    """Pixels in a wide, even fill."""
    text_height: float
    """The height of a capital, in pixels: the unit of every length in the later stages."""
    is_rough: bool
    """Its fills are grainy, as in a scan, a photo or a JPEG."""

    @property
    def frame(self) -> Box:
        return Box(0, 0, self.pixels.shape[1], self.pixels.shape[0])


def find_ink(pixels: Pixels, text_height: float) -> Ink:
    steps = gradient(pixels)
    flat = (steps <= FLAT_TOLERANCE).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    # The inside of a bold stroke or of an O is even too, but small.
    wide = (stats[:, 2:4].max(axis=1) >= 1.6 * text_height) & (stats[:, 4] >= 0.8 * text_height**2)
    # So is the inside of a thick rule, but thin. Taken for paper, it would make ink of the paper beside it.
    side = max(3, round(0.3 * text_height))
    wide &= np.bincount(labels[cv2.erode(flat, np.ones((side, side), np.uint8)).view(bool)], minlength=len(wide)) > 0
    wide[0] = False
    is_paper = wide.take(labels)

    def strip(top: int) -> Pixels:
        start = max(0, top - STRIP_OVERLAP)
        rows = slice(start, top + STRIP_ROWS + STRIP_OVERLAP)
        return _contrast(pixels[rows], is_paper[rows])[top - start :][:STRIP_ROWS]

    contrast = np.concatenate(in_parallel(strip, range(0, len(pixels), STRIP_ROWS)))
    stroke = cv2.dilate(contrast, np.ones((3, 3), np.uint8))
    mask = (contrast >= MIN_INK_CONTRAST) & (contrast >= cv2.convertScaleAbs(stroke, alpha=MIN_SHARE_OF_STROKE))
    is_rough = cv2.countNonZero(steps & flat * np.uint8(255)) > MIN_ROUGH_SHARE * steps.size
    return Ink(pixels, contrast, mask.astype(np.uint8), is_paper, text_height, is_rough)


def _contrast(pixels: Pixels, is_paper: Pixels) -> Pixels:
    """Measure how far each pixel's colour is from that of the nearest paper."""
    marked = (~is_paper).view(np.uint8)
    # OpenCV numbers the paper's pixels from 1, in reading order.
    _, nearest = cv2.distanceTransformWithLabels(marked, cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL)
    marks, colours, contrast = np.flatnonzero(marked), pixels.reshape(-1, 3), np.zeros(marked.size, np.uint8)
    if 0 < len(marks) < marked.size:
        under = np.flatnonzero(is_paper)[nearest.take(marks).astype(np.intp) - 1]
        contrast[marks] = difference(colours.take(marks, axis=0)[None], colours.take(under, axis=0)[None])[0]
    return contrast.reshape(marked.shape)


def measure_text_height(pixels: Pixels) -> float:
    """Most words have a capital, a digit or a tall letter, and many no hanging one: these are the lower words."""
    step = _strongest_channel(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    outlines = (step > MIN_INK_CONTRAST) & (step >= cv2.dilate(step, np.ones((5, 5), np.uint8)) // 3)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(outlines.astype(np.uint8))
    widths, heights, areas = stats[:, 2:5].T
    # Not a speck, a rule, a curve or a slanted word.
    is_letter = (heights > 4) & (heights <= 200) & (widths > 0.3 * heights) & (areas > 0.2 * widths * heights)
    is_letter[0] = False
    # Nor one of a dotted border's many identical dots, each outlined by one plain ring.
    _, shapes, repeats = np.unique(widths * 1000 + heights, return_inverse=True, return_counts=True)
    is_letter &= (repeats[shapes] < max(MIN_DOTS, 0.15 * is_letter.sum())) | (areas > 2 * (widths + heights))
    if is_letter.sum() < 3:
        return USUAL_TEXT_HEIGHT
    rough = float(np.percentile(heights[is_letter], 65))
    words = components(dilate(is_letter.view(np.uint8).take(labels), 0.5 * rough, 1))
    tall_enough = [float(box.height) for box in words if 0.6 * rough <= box.height <= 2 * rough]
    return float(np.percentile(tall_enough or [rough], 35)) - 1


def height_of_large_text(pixels: Pixels) -> float | None:
    """In a close photo, edges are too soft to measure. So shrink it, until a height halves as the picture does."""
    if pixels.shape[0] * pixels.shape[1] < MIN_PIXELS_FOR_LARGE_TEXT:
        return None
    heights = []
    while min(pixels.shape[:2]) > 100:
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        heights.append(measure_text_height(pixels))
        if len(heights) > 2 and heights[-3] >= 16 and all(1.6 < a / b < 2.4 for a, b in pairwise(heights[-3:])):
            return heights[-2] * 2.0 ** (len(heights) - 1)
    return None


def page_colour(pixels: Pixels) -> Pixels:
    """The commonest colour just inside the picture's edge, past any thin border."""
    inset = min(*pixels.shape[:2], 400) // 80
    rims = [pixels[k] for k in (inset, -1 - inset)] + [pixels[:, k] for k in (inset, -1 - inset)]
    return commonest_colour(np.concatenate(rims))


def with_margin(pixels: Pixels, side: int) -> Pixels:
    return cv2.copyMakeBorder(pixels, side, side, side, side, cv2.BORDER_CONSTANT, value=page_colour(pixels).tolist())


def commonest_colour(pixels: Pixels) -> Pixels:
    colours = pixels.reshape(-1, 3)
    colours = colours[:: max(1, len(colours) // 100_003)]
    codes = colour_codes(colours, 5)
    colour: Pixels = np.median(colours[codes == np.bincount(codes).argmax()], axis=0).astype(np.uint8)
    return colour


def colour_codes(colours: Pixels, bits: int) -> Pixels:
    """One number for each colour, the same for those that agree in this many of each channel's high bits."""
    codes: Pixels = (colours >> (8 - bits)).astype(np.int32) @ np.array([1 << 2 * bits, 1 << bits, 1], np.int32)
    return codes


def unlike(pixels: Pixels, colour: Pixels) -> Pixels:
    """The mask of the pixels that are not of this fill."""
    return (difference(pixels, colour) > FLAT_TOLERANCE).astype(np.uint8)


def difference(pixels: Pixels, other: Pixels) -> Pixels:
    """The largest difference in any channel, from another picture or from one colour."""
    return _strongest_channel(cv2.absdiff(pixels, other if other.ndim == 3 else np.array([*other, 0], float)))


def colour_distance(colour: Pixels, other: Pixels) -> float:
    """Return the largest difference in any channel."""
    return float(np.abs(colour.astype(float) - other).max())


def gradient(pixels: Pixels) -> Pixels:
    return _strongest_channel(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def _strongest_channel(pixels: Pixels) -> Pixels:
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def components(mask: Pixels) -> list[Box]:
    """The box of each connected part, from the top. Tracing outlines is several times faster than labelling pixels."""
    outlines, family = cv2.findContours(mask.astype(np.uint8, copy=False), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = map(cv2.boundingRect, compress(outlines, (family[0, :, 3] < 0).tolist())) if outlines else ()
    return sorted([Box(x, y, x + width, y + height) for x, y, width, height in outer], key=itemgetter(1, 0))


def mask_of(boxes: Iterable[Box], like: Pixels) -> Pixels:
    """Return a mask of the same size as `like`, which is 1 within the boxes."""
    mask = np.zeros(like.shape[:2], np.uint8)
    for box in boxes:
        mask[box.slices] = 1
    return mask


def runs(flags: Pixels | np.bool) -> list[tuple[int, int]]:
    """The start and stop of each stretch of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], flags.astype(np.int8), [0]]))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _kernel(width: float, height: float) -> Pixels:
    # With an even side, OpenCV's opening and closing shift the result by a pixel.
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def dilate(mask: Pixels, width: float, height: float) -> Pixels:
    return cv2.dilate(mask, _kernel(width, height))


def opened(mask: Pixels, width: float, height: float) -> Pixels:
    """Keep only the parts that a rectangle of this size fits in."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _kernel(width, height), borderValue=0)


def closed(mask: Pixels, width: float, height: float) -> Pixels:
    """Fill the gaps that are smaller than this."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _kernel(width, height))
