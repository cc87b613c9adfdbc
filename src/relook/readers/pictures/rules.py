"""Straight separators: lines, whole or dashed, and the edges of fills such as stripes and header bands."""

from dataclasses import dataclass

import cv2
import numpy as np

from relook.readers.pictures.dashes import find_dashes
from relook.readers.pictures.ink import Ink, Pixels, closed, difference, dilate, opened
from relook.readers.threads import in_parallel

# Stripes may be this few levels from their paper.
MIN_EDGE_CONTRAST = 4
# An em dash is about 1.4 text heights long, and a bracket as tall.
MIN_ACROSS_IN_TEXT_HEIGHTS = 2.4
MIN_DOWN_IN_TEXT_HEIGHTS = 2.0
MAX_THICKNESS = 5
ROUGH_WINDOW_IN_TEXT_HEIGHTS = 4
# Of the steps' mean square, the share that their mean accounts for. The feet of serif letters reach about 0.7.
MIN_STEADY_SHARE = 0.85


@dataclass(frozen=True, slots=True)
class Rules:
    """Masks of the pixels on each kind of separator."""

    across: Pixels
    down: Pixels


def find_rules(ink: Ink) -> Rules:
    wide, tall = MIN_ACROSS_IN_TEXT_HEIGHTS * ink.text_height, MIN_DOWN_IN_TEXT_HEIGHTS * ink.text_height
    level, upright = in_parallel(_level_edges, (ink.pixels, cv2.transpose(ink.pixels)))
    # In a tight grid, crossings cut a rule into pieces no longer than letters, so each way bridges the other's.
    across: Pixels = _long(level, wide)
    down: Pixels = cv2.transpose(_long(upright, tall, cv2.transpose(across)))
    across = _long(level, wide, down)
    window = ROUGH_WINDOW_IN_TEXT_HEIGHTS * ink.text_height
    # A rule that was resampled, or typed as box characters, ripples, and is left over as a long run of ink.
    left_over = cv2.subtract(ink.mask, cv2.max(across, down))
    if ink.is_rough or opened(left_over, wide, 1).any() or opened(left_over, 1, window).any():
        grey = cv2.cvtColor(ink.pixels, cv2.COLOR_RGB2GRAY)
        level, upright = in_parallel(lambda shades: _faint(shades, window), (grey, cv2.transpose(grey)))
        across, down = across | level, down | cv2.transpose(upright)
    dashed_across, dashed_down = find_dashes(ink.mask & (1 - (across | down)), ink.text_height)
    return Rules(across | dashed_across, down | dashed_down)


def _faint(grey: Pixels, window: float) -> Pixels:
    """Noise breaks a rule's edge, but along a window the mean step still stands far out from its spread."""
    step, size = cv2.Sobel(grey, cv2.CV_32F, 0, 1, ksize=3, scale=0.25), (int(window) | 1, 1)
    mean, square = cv2.blur(step, size), cv2.sqrBoxFilter(step, -1, size)
    strength = mean * mean
    edges = (strength >= MIN_EDGE_CONTRAST**2) & (strength >= MIN_STEADY_SHARE * square)
    return closed(dilate(opened(edges.view(np.uint8), window / 2, 1), 0.8 * window, 1), window / 2, MAX_THICKNESS)


def _level_edges(pixels: Pixels) -> Pixels:
    """Find where colour steps between two rows, yet stays the same along both. Letters never do so for long."""
    edges = np.zeros(pixels.shape[:2], np.uint8)
    step = difference(pixels[1:, 1:], pixels[:-1, 1:])
    change = difference(pixels[:, 1:], pixels[:, :-1])
    edges[1:, 1:] = (step >= MIN_EDGE_CONTRAST) & (cv2.max(change[1:], change[:-1]) <= step // 4 + 1)
    return edges


def _long(edges: Pixels, length: float, crossings: Pixels | None = None) -> Pixels:
    if crossings is not None:
        edges = edges | (dilate(crossings, 3, 1) & dilate(opened(edges, length / 3, 1), 2 * MAX_THICKNESS + 1, 1))
    edges = opened(edges, length, 1)
    edges[:-1] |= edges[1:].copy()
    # A thick line has an edge on each side.
    return closed(edges, 2 * MAX_THICKNESS - 1, MAX_THICKNESS - 2)
