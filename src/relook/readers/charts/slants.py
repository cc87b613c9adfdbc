"""Cut a rank of slanted labels straight from the ink. Where they crowd, the detector runs them together."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.detection import Line, TextLine, read_along
from relook.readers.pictures.ink import Ink, Pixels, closed, components, runs

ANGLES = [way * degrees for way in (1, -1) for degrees in range(15, 80, 3)]
MIN_LABELS = 4
# From the lowest to the highest stroke of one line.
MIN_LINE_IN_TEXT_HEIGHTS, MAX_LINE_IN_TEXT_HEIGHTS = 0.6, 1.9
MAX_GAP_OVER_IN_TEXT_HEIGHTS = 6
MAX_WORD_IN_TEXT_HEIGHTS = 8
SURE_SCORE = 0.85
# Only text that is really level reads this well as level.
LEVEL_SCORE = 0.95


def reread_slanted(labels: Sequence[TextLine], span: Box, texts: Sequence[TextLine], ink: Ink) -> list[TextLine]:
    """Read the first rank of ink in `span` as slanted. Return nothing unless that is better than these labels."""
    height = round(ink.text_height)
    if all(t.is_level and t.score > LEVEL_SCORE and t.height < 2.6 * height for t in labels) and len(labels) > 2:
        return []
    letters = _letters(ink)
    band = _first_band(letters, max(span.y1 - height // 2, 0), (span.x1 - 3 * height, span.x2 + 3 * height), height)
    if band is None:
        return []
    ys, xs = np.nonzero(letters[band.slices])
    lines = _slanted_lines(np.column_stack([xs + band.x1, ys + band.y1]) + 0.5, ink.text_height)
    detected = [text for text in texts if band.grown(2, 2).holds_centre_of(text.box)]
    if not lines or sum(not text.is_level and text.score > SURE_SCORE for text in labels) == len(lines):
        return []
    plain = [t for t in detected if t.is_level and t.score > LEVEL_SCORE and t.height < 2.6 * ink.text_height]
    if _merit(plain) > 0.8 * sum(len(text.text) for text in detected) >= len(lines) * 0.8:
        return []
    # Redrawn black on white, so that neither the axis nor the bars intrude.
    paper = np.invert(cv2.convertScaleAbs(ink.contrast, alpha=255 / max(int(ink.contrast[band.slices].max()), 1)))
    only = np.full_like(paper, 255)
    only[band.grown(1, 1).slices] = paper[band.grown(1, 1).slices]
    cut = [line for line in read_along(cv2.cvtColor(only, cv2.COLOR_GRAY2RGB), lines) if line.text]
    return cut if _merit(cut) > max(_merit([text for text in labels if not text.is_level]), 1.1 * _merit(plain)) else []


def _letters(ink: Ink) -> Pixels:
    """Return the ink without the axes and their ticks."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.mask)
    is_small = stats[:, 2:4].max(axis=1) < MAX_WORD_IN_TEXT_HEIGHTS * ink.text_height
    is_small[0] = False
    letters: Pixels = is_small[labels].astype(np.uint8)
    return letters


def _merit(texts: list[TextLine]) -> float:
    return sum(len(text.text) * text.score**4 for text in texts)


def _first_band(letters: Pixels, floor: int, span: tuple[int, int], text_height: float) -> Box | None:
    """The first rows under `floor` that are inked with no break for longer than a level line is."""
    zone = Box(span[0], floor, span[1], len(letters))
    for top, bottom in runs(letters[zone.slices].any(axis=1)):
        if top < MAX_GAP_OVER_IN_TEXT_HEIGHTS * text_height and bottom - top > 1.2 * text_height:
            rows = Box(0, floor + top, letters.shape[1], floor + bottom)
            words = components(closed(letters[rows.slices], text_height, text_height))
            within = [word.moved(0, rows.y1) for word in words if word.x_overlap(zone) > 0]
            return Box.around(within) if within else None
    return None


def _slanted_lines(points: Pixels, text_height: float) -> list[Line]:
    """Seen from the right angle, the ink falls into thin rows with blanks between, and covers the least."""
    best: tuple[int, Pixels, list[tuple[int, int]]] | None = None
    for angle in map(math.radians, ANGLES):
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        depths = np.floor(points @ turn[1]).astype(int)
        rows = [(a + depths.min(), b + depths.min()) for a, b in runs(np.bincount(depths - depths.min()) > 0)]
        rows = [(a, b) for a, b in rows if b - a >= MIN_LINE_IN_TEXT_HEIGHTS * text_height]
        covered = len(np.unique(depths))
        thin = sum(b - a for a, b in rows if b - a <= MAX_LINE_IN_TEXT_HEIGHTS * text_height)
        if len(rows) >= MIN_LABELS and thin > 0.85 * covered and (best is None or covered < best[0]):
            best = covered, turn, rows
    if best is None:
        return []
    _, turn, rows = best
    along, depths = turn @ points.T
    height = 1.25 * max(float(np.percentile([b - a for a, b in rows], 75)), text_height) + 1
    lines = []
    for top, bottom in rows:
        within, middle = along[(depths >= top) & (depths < bottom)], (top + bottom) / 2
        lines.append((np.array([within.min() - 3, middle]) @ turn, np.array([within.max() + 3, middle]) @ turn, height))
    # A level label of a digit or two is as thin one way as another.
    is_long = np.median([np.hypot(*(end - start)) - 6 for start, end, _ in lines]) > 1.3 * np.median(np.diff(rows))
    return lines if is_long else []
