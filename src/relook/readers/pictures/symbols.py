"""Know a lone mark by its shape. With no letter beside it, OCR has no scale for it, and takes it for another."""

import cv2
import numpy as np

from relook.readers.pictures.ink import Pixels

MAX_SIDE_IN_TEXT_HEIGHTS = 1.7
# What OCR makes of each, when it does not read it rightly.
_LIKE_A_TICK, _LIKE_A_DAGGER = ("", "√", "v", "V", "/", "J", "y", "r", "L", "✔"), ("", "↑", "t", "+", "1", "十")


def dash_of(shape: Pixels, text_height: float) -> str | None:
    """If the shape is a dash, tell which one by its length."""
    height, width = shape.shape
    if height > 0.22 * text_height or not 1.4 * height <= width <= 2 * text_height:
        return None
    return "-" if width < 0.6 * text_height else "–" if width < 1.1 * text_height else "—"


def symbol_of(shape: Pixels, read_as: str, score: float, text_height: float) -> str | None:
    """`shape` is the mask of its ink, cut close."""
    height, width = shape.shape
    if not shape.any() or max(height, width) > MAX_SIDE_IN_TEXT_HEIGHTS * text_height or len(read_as) > 1:
        return None
    parts = cv2.connectedComponents(np.ascontiguousarray(shape))[0] - 1
    rows = shape.sum(axis=1)
    if parts == 2 and width < 0.35 * text_height and height < text_height and (rows == 0).mean() > 0.3:
        return ":"
    if read_as == "2" and score < 0.9 and rows[-2:].max() <= width / 2:  # a 2 stands on a bar
        return "?"
    if parts > 1 or min(height, width) < 3:
        return None
    is_solid = shape.mean() > 0.68 and shape[height // 2, width // 2]
    if is_solid and 0.7 < width / height < 1.4 and height < 0.8 * text_height:
        return "•"
    if read_as in _LIKE_A_DAGGER and height > 1.05 * text_height and _is_a_dagger(shape):
        return "†"
    return "✓" if (read_as in _LIKE_A_TICK or score < 0.8) and _is_a_tick(shape) else None


def _is_a_dagger(shape: Pixels) -> bool:
    """A thin bar high on a stem. An arrow's head widens by degrees."""
    rows, (height, width) = shape.sum(axis=1), shape.shape
    bar = np.flatnonzero(rows > 0.7 * width)
    spans = np.array([np.ptp(np.flatnonzero(row)) + 1 if row.any() else 0 for row in shape])
    is_thin = 0 < len(bar) <= 0.22 * height and (spans > 0.6 * width).sum() <= len(bar) + 1
    return bool(is_thin and 0.12 * height < bar.mean() < 0.42 * height and spans[-height // 4 :].max() < 0.55 * width)


def _is_a_tick(shape: Pixels) -> bool:
    """A V whose left arm is much the shorter."""
    height, width = shape.shape
    tops = shape.argmax(axis=0) / height
    shape = shape[: np.flatnonzero(shape.any(axis=1))[-1] + 1]
    foot = float(np.flatnonzero(shape[-2:].any(axis=0)).mean()) / width
    left, right = tops[: max(1, width // 5)].min(), tops[-max(1, width // 5) :].min()
    has_arms = 0.12 < foot < 0.5 and 0.25 < left < 0.72 and right < 0.15
    return bool(has_arms and width > 0.7 * height and shape.mean() < 0.5)
