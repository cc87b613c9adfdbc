"""Estimate how much print a picture holds, without reading it."""

import cv2
import numpy as np

from relook.readers.pictures.ink import Pixels

MIN_CONTRAST = 50  # levels of 255
# In pixels, for a page drawn at 144 dots an inch.
MIN_LETTER_HEIGHT, MAX_LETTER_HEIGHT = 5, 60
MAX_MARKS = 4000
# Round a letter is paper, which is even. Round a leaf in a photograph are other leaves.
MAX_GROUND_SPREAD = 24


def count_letters(pixels: Pixels) -> int:
    """Count the marks of a letter's size that lie on an even ground, level with a like mark beside them."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_NEAREST) if min(grey.shape) > 8 else grey
    ground = cv2.resize(cv2.medianBlur(small, 15), grey.shape[::-1])
    contrast = cv2.absdiff(grey, ground)
    is_even = cv2.blur((contrast < MAX_GROUND_SPREAD / 2).view(np.uint8) * 255, (41, 41)) > 127
    _, _, stats, centres = cv2.connectedComponentsWithStats((contrast > MIN_CONTRAST).view(np.uint8))
    x, y, width, height = stats[1:, :4].T
    columns, rows = centres[1:].astype(int).T
    is_letter = (height >= MIN_LETTER_HEIGHT) & (height <= MAX_LETTER_HEIGHT) & (width < 6 * height)
    chosen = np.flatnonzero(is_letter & is_even[rows, columns])[:MAX_MARKS]
    x, foot, width, height = (values[chosen].astype(np.int16) for values in (x, y + height, width, height))
    gaps = x - (x + width)[:, None]
    is_next = (gaps >= 0) & (gaps < height[:, None]) & (np.abs(foot - foot[:, None]) <= 1 + height[:, None] // 8)
    return int((is_next.any(axis=0) | is_next.any(axis=1)).sum())
