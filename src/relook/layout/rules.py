"""Straight separators: drawn lines, and the edges of fills such as stripes and header bands."""

from dataclasses import dataclass

import cv2
import numpy as np

from relook.layout.ink import Ink, Pixels, closed, difference, opened

# Stripes may be this few levels from their paper.
MIN_EDGE_CONTRAST = 4
# An em dash is about 1.4 text heights long, and a bracket as tall.
MIN_ACROSS_IN_TEXT_HEIGHTS = 2.4
MIN_DOWN_IN_TEXT_HEIGHTS = 1.8
MAX_THICKNESS = 5


@dataclass(frozen=True, slots=True)
class Rules:
    """Masks of the pixels on each kind of separator."""

    across: Pixels
    down: Pixels


def find_rules(ink: Ink) -> Rules:
    height = ink.text_height
    across = _level_edges(ink.pixels, MIN_ACROSS_IN_TEXT_HEIGHTS * height)
    down = _level_edges(cv2.transpose(ink.pixels), MIN_DOWN_IN_TEXT_HEIGHTS * height)
    return Rules(across, cv2.transpose(down))


def _level_edges(pixels: Pixels, length: float) -> Pixels:
    """Where colour steps from one row to the next, yet stays the same along both. Letters never do for long."""
    edges = np.zeros(pixels.shape[:2], np.uint8)
    if min(edges.shape) < 2:
        return edges
    step = difference(pixels[1:, 1:], pixels[:-1, 1:])
    change = difference(pixels[:, 1:], pixels[:, :-1])
    steady = cv2.max(change[1:], change[:-1]) <= step // 4 + 1
    edges[1:, 1:] = (step >= MIN_EDGE_CONTRAST) & steady
    edges = opened(edges, length, 1)
    edges[:-1] |= edges[1:].copy()
    # A crossing line interrupts an edge, and a thick line has an edge on each side.
    return closed(edges, 2 * MAX_THICKNESS - 1, MAX_THICKNESS - 2)
