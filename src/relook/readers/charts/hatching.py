"""Paint each hatched bar, and its sample in the legend, in one flat colour for each pattern."""

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Ink, Pixels, commonest_colour, components, dilate, opened

MIN_STROKE_IN_TEXT_HEIGHTS = 0.5
MIN_BARS = 3
MIN_CONTRAST = 60  # levels
# Slanting strokes are at least this share of a hatched area, and of all the lines in it.
MIN_SHARE_OF_AREA, MIN_SHARE_OF_LINES = 0.03, 0.55
# For strokes that fall, that rise, and that cross. They are mixed with the bar's own colour.
TINTS = {1: (230, 60, 160), 2: (40, 190, 170), 3: (150, 110, 20)}


def unhatched(ink: Ink) -> Pixels:
    """The same pixels, if nothing is hatched. A hatched bar is an outlined rectangle that holds only slanting lines."""
    length = max(5, round(MIN_STROKE_IN_TEXT_HEIGHTS * ink.text_height)) | 1
    grey = cv2.cvtColor(ink.pixels, cv2.COLOR_RGB2GRAY)
    lines = (cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((5, 5), np.uint8)) > MIN_CONTRAST).view(np.uint8)
    diagonals = (np.ascontiguousarray(np.eye(length, dtype=np.uint8)[::way]) for way in (1, -1))
    slants: list[Pixels] = [cv2.morphologyEx(lines, cv2.MORPH_OPEN, diagonal) for diagonal in diagonals]
    outlines = dilate(opened(lines, 1.5 * length, 1) | opened(lines, 1, 1.5 * length), 3, 3)
    slanting, bars = dilate(slants[0] | slants[1], 3, 3) & lines, []
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - outlines, connectivity=4)
    for label in np.flatnonzero(np.bincount(labels[slanting > 0], minlength=len(stats))[1:] > 2 * length) + 1:
        x, y, width, height, area = stats[label].tolist()
        box = Box(x, y, x + width, y + height)
        is_inside = labels[box.slices] == label
        shares, drawn = [slant[box.slices][is_inside].mean() for slant in slants], lines[box.slices][is_inside].sum()
        is_slanting = slanting[box.slices][is_inside].sum() > MIN_SHARE_OF_LINES * drawn
        # A chart's line also crosses a square of its grid, but alone. A legend's sample has room for only two strokes.
        strokes = len(components(slants[int(np.argmax(shares))][box.slices]))
        is_hatched = is_slanting and strokes >= (2 if height < 1.5 * ink.text_height else 3)
        if is_hatched and max(shares) > MIN_SHARE_OF_AREA and area > 0.75 * box.area and box.area < ink.frame.area / 4:
            pattern = sum(bit for bit, share in zip((1, 2), shares, strict=True) if share > 0.4 * max(shares))
            bars.append((box, commonest_colour(ink.pixels[box.slices]) // 2 + np.array(TINTS[pattern]) // 2))
    if len(bars) < MIN_BARS:
        return ink.pixels
    pixels = ink.pixels.copy()
    for box, colour in bars:
        pixels[box.grown(1, 1).slices] = colour
    return pixels
