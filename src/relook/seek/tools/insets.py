"""Find the pictures that were pasted side by side, or one over another, to make this one."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from relook.geometry import Box

LONGEST_SIDE = 1200
# An edge within a photo is soft, or leans. Where two photos meet, most rows step at the very same pixel.
MIN_SHARE_OF_STEPS = 0.5
MIN_STEP, STEP_OVER_NEIGHBOURS = 6, 1.5
MIN_SHARE_OF_SIDE = 1 / 8
MIN_CONTRAST = 4


def find_insets(picture: Image) -> list[Box]:
    """Find them in reading order. A single picture has none."""
    factor = -(-max(picture.size) // LONGEST_SIDE)
    pixels = np.asarray(picture, np.int16)[::factor, ::factor]
    whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
    boxes = [box for row in _rows(pixels, whole) for column in _columns(pixels, row) for box in _rows(pixels, column)]
    boxes = [box for box in boxes if pixels[box.grown(-2, -2).slices].std(axis=(0, 1)).max() >= MIN_CONTRAST]
    frame = Box(0, 0, *picture.size)
    return [Box(*(edge * factor for edge in box)).clip(frame) for box in boxes] if len(boxes) > 1 else []


def _rows(pixels: NDArray[np.int16], box: Box) -> list[Box]:
    return [found.transposed() for found in _columns(pixels.transpose(1, 0, 2), box.transposed())]


def _columns(pixels: NDArray[np.int16], box: Box) -> list[Box]:
    if min(box.width, box.height) < 32:
        return [box] if min(box.width, box.height) > 4 else []
    steps = np.abs(np.diff(pixels[box.slices], axis=1)).sum(axis=2)
    neighbours = np.maximum(steps[:, :-4], steps[:, 4:])
    shares = (steps[:, 2:-2] > STEP_OVER_NEIGHBOURS * neighbours + MIN_STEP).mean(axis=0)
    edges = [0, *(np.flatnonzero(shares >= MIN_SHARE_OF_STEPS) + 3).tolist(), box.width]
    wide = [(left, right) for left, right in pairwise(edges) if right - left >= MIN_SHARE_OF_SIDE * box.width]
    return [box._replace(x1=box.x1 + left, x2=box.x1 + right) for left, right in wide] if len(wide) > 1 else [box]
