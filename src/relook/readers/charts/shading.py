"""Flatten fills that shade from one colour to another, so that each bar, slice and background has one colour."""

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import FLAT_TOLERANCE, Ink, Pixels, colour_codes, difference, dilate

MIN_FILL_IN_SQUARE_TEXT_HEIGHTS = 3
# A flat fill has more of its pixels than this in three shades, even with JPEG's noise or another fill run into it.
MAX_SHARE_IN_THREE_SHADES = 0.5


def unshaded(ink: Ink) -> Pixels:
    pixels = ink.pixels.copy()
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.is_paper.astype(np.uint8), connectivity=4)
    for label in np.flatnonzero(stats[1:, 4] >= MIN_FILL_IN_SQUARE_TEXT_HEIGHTS * ink.text_height**2) + 1:
        x, y, width, height, _ = stats[label].tolist()
        around = Box(x, y, x + width, y + height).grown(1, 1).slices
        is_inside = labels[around] == label
        colours = ink.pixels[around][::2, ::2][is_inside[::2, ::2]]
        if _is_shaded(colours):
            # The pixels along its edge are not even, so are not paper.
            pixels[around][dilate(is_inside.astype(np.uint8), 3, 3) > 0] = np.median(colours, axis=0)
    return pixels


def _is_shaded(colours: Pixels) -> bool:
    if not len(colours) or np.mean(difference(colours[None], np.median(colours, axis=0)) > FLAT_TOLERANCE // 2) < 0.3:
        return False
    counts = np.unique_counts(colour_codes(colours, 6)).counts
    return bool(np.sort(counts)[-3:].sum() < MAX_SHARE_IN_THREE_SHADES * len(colours))
