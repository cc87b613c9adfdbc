"""Lift a coloured stamp off the dark print that it was pressed over."""

from dataclasses import replace

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Pixels, dilate, opened
from relook.readers.pictures.sheet import Sheet

# In levels of 255: coloured ink's channels differ by the first, and no channel of dark print reaches the second.
MIN_CHROMA, MAX_PRINT_LEVEL = 40, 110
MIN_SIDE_IN_TEXT_HEIGHTS = 4
# A stamp's border runs nearly all the way round it, and it is mostly hollow.
MIN_BORDER_SHARE, MAX_INKED_SHARE = 0.85, 0.4
# How much dark print lies within it, in squares of the text's height.
MIN_PRINT = 1.0


def without_stamps(sheet: Sheet) -> tuple[Sheet, list[Box]]:
    """Drop each stamp's colour out of the sheet, and return the boxes of the stamps too."""
    sample = sheet.pixels[::4, ::4]
    if not 0.001 < (np.ptp(sample, axis=2) > MIN_CHROMA).mean() < 0.2:
        return sheet, []
    lightest, height = np.maximum.reduce(cv2.split(sheet.pixels)), sheet.text_height
    coloured = (lightest - np.minimum.reduce(cv2.split(sheet.pixels)) > MIN_CHROMA).view(np.uint8)
    # Level and upright borders are a table's or a panel's. A stamp is round, or it was pressed askew.
    is_straight = opened(coloured, 2 * MIN_SIDE_IN_TEXT_HEIGHTS * height, 1)
    outlines, _ = cv2.findContours(dilate(coloured & ~is_straight, 5, 5), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [box for outline in outlines if (box := _stamp(outline, coloured, lightest, height))]
    pixels = sheet.pixels.copy() if boxes else sheet.pixels
    for area in (box.slices for box in boxes):
        paper, is_inked = np.median(lightest[area]), dilate(coloured[area], 3, 3) > 0
        # In its own colour's channel a stamp is nearly as light as the paper, and print under it is still dark.
        ink = np.quantile(lightest[area][coloured[area] > 0], 0.2)
        pixels[area][is_inked] = np.minimum(lightest[area][is_inked] * (paper / max(ink, 1)), paper)[:, None]
    return (replace(sheet, pixels=pixels) if boxes else sheet), boxes


def _stamp(outline: Pixels, coloured: Pixels, lightest: Pixels, height: float) -> Box | None:
    x, y, across, down = cv2.boundingRect(outline)
    if min(across, down) < MIN_SIDE_IN_TEXT_HEIGHTS * height:
        return None
    box, hull = Box(x, y, x + across, y + down), cv2.convexHull(outline) - (x, y)
    inside = cv2.fillConvexPoly(np.zeros((down, across), np.uint8), hull, 1) > 0
    border = cv2.polylines(np.zeros((down, across), np.uint8), [hull], True, 1) > 0
    is_closed = dilate(coloured[box.slices], 9, 9)[border].mean() > MIN_BORDER_SHARE
    is_hollow = coloured[box.slices][inside].mean() < MAX_INKED_SHARE
    is_on_print = (lightest[box.slices][inside] < MAX_PRINT_LEVEL).sum() > MIN_PRINT * height**2
    return box if is_closed and is_hollow and is_on_print and inside.mean() < 0.95 else None
