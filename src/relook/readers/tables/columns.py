"""Where one column ends and the next begins."""

from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.ink import Pixels, runs
from relook.readers.tables.extent import WIDE_GAP_IN_TEXT_HEIGHTS, phrases, wide_gaps
from relook.readers.words import group_lines

MIN_GAP_IN_TEXT_HEIGHTS = 0.6
# Headings and merged cells cross the gaps, in at most this share of the lines.
MAX_CROSSING_SHARE = 0.15


def column_cuts(words: list[Box], down: Pixels, text_height: float) -> list[int]:
    """The x of each cut between columns. `down` is the mask of upright rules."""
    area = Box.around(words)
    ruled = _ruled_cuts(area, down, text_height)
    ruled = [x for x, after in pairwise([*ruled, area.x2]) if any(x < word.cx <= after for word in words)]
    ruled = [x for x in ruled if any(word.cx < x for word in words)]
    cuts = list(ruled)
    for left, right in pairwise([area.x1, *ruled, area.x2]):
        lines = group_lines((word for word in words if left <= word.cx < right), text_height)
        blanks = _blank_cuts(lines, text_height) if lines else []
        # Between rules, a blank parts columns only if it parts the header too.
        cuts += [
            x for x in blanks if not ruled or any(start < x < stop for start, stop in wide_gaps(lines[0], text_height))
        ]
    return sorted(cuts)


def _ruled_cuts(area: Box, down: Pixels, text_height: float) -> list[int]:
    lengths = down[area.slices].sum(axis=0)
    long_enough = lengths >= min(0.5 * area.height, max(0.15 * area.height, 4 * text_height))
    if lengths.max() < 0.55 * area.height:
        return []
    return [area.x1 + (start + stop) // 2 for start, stop in runs(long_enough)]


def _blank_cuts(lines: list[list[Box]], text_height: float) -> list[int]:
    area = Box.around(word for line in lines for word in line)
    inked = np.zeros((len(lines), area.width), bool)
    for row, line in zip(inked, lines, strict=True):
        for word in line:
            row[word.x1 - area.x1 : word.x2 - area.x1] = True
    if len(lines) > 3 and _is_a_tier_of_headings(lines, inked, text_height):
        inked = inked[1:]
    valleys = _valleys(inked.sum(axis=0), len(inked), text_height)
    gaps = _between_real_columns(
        [gap for gap in valleys if _parts_columns(inked, *gap, text_height)], inked, text_height
    )
    return [area.x1 + (start + stop) // 2 for start, stop in gaps]


def _is_a_tier_of_headings(lines: list[list[Box]], inked: Pixels, text_height: float) -> bool:
    """Headings over several columns each are few and far between, and say nothing of where the columns part."""
    first, second = (len(phrases(line, text_height)) for line in lines[:2])
    return bool(first <= 0.6 * second and inked[0].mean() < 0.6 * inked[1].mean())


def _valleys(counts: Pixels, lines: int, text_height: float) -> list[tuple[int, int]]:
    """Stretches that no line crosses, and, where there are none, those that only a few do."""
    narrowest = MIN_GAP_IN_TEXT_HEIGHTS * text_height
    found: list[tuple[int, int]] = []
    for crossing in range(min(3, max(int(MAX_CROSSING_SHARE * lines), lines >= 5)) + 1):
        for start, stop in runs(counts <= crossing):
            inner = start > 0 and stop < len(counts)
            is_wide = stop - start >= narrowest * (1 + bool(crossing))
            if inner and is_wide and not any(a < stop and start < b for a, b in found):
                found.append((start, stop))
    return sorted(found)


def _parts_columns(inked: Pixels, start: int, stop: int, text_height: float) -> bool:
    """Spaces that happen to line up are narrow in every line; a real gap is wide in some, and crossed by few."""
    crossed = inked[:, start:stop].all(axis=1) | inked[:, (start + stop) // 2]
    wide = sum(width >= WIDE_GAP_IN_TEXT_HEIGHTS * text_height for width in _widths(inked, start, stop))
    near = round(2 * WIDE_GAP_IN_TEXT_HEIGHTS * text_height)
    flanked = inked[:, max(0, start - near) : start].any(axis=1).sum(), inked[:, stop : stop + near].any(axis=1).sum()
    return bool(wide > 2 * crossed.sum() and min(flanked) > 2 * crossed.sum())


def _widths(inked: Pixels, start: int, stop: int) -> list[int]:
    """How wide a gap is in each line that leaves it open and has text on both sides."""
    return [
        int(line[start::-1].argmax() + line[start:].argmax())
        for line in inked[~inked[:, start:stop].any(axis=1)]
        if line[:start].any() and line[stop:].any()
    ]


def _between_real_columns(gaps: list[tuple[int, int]], inked: Pixels, text_height: float) -> list[tuple[int, int]]:
    """A strip that lacks a header or a body, is part of a neighbour that runs into it or is only a space away."""
    gaps, top = list(gaps), 2 if len(inked) > 5 and inked[0].mean() < 0.2 else 1
    edges = [(0, 0), *gaps, (inked.shape[1], inked.shape[1])]
    for before, after in pairwise(edges):
        sides = [gap for gap in (before, after) if gap in gaps]
        filled = inked[:, before[1] : after[0]].max(axis=1, initial=False)
        if sides and not (filled[:top].any() and filled[top:].any()):
            start, stop = min(sides, key=lambda gap: gap[1] - gap[0])
            crossed = [gap for gap in sides if inked[filled, gap[0] : gap[1]].any(axis=1).all()]
            # Numbers, bullets and flags before a name keep one distance from it; a column's cells do not.
            widths = _widths(inked[filled], start, stop)
            usual = np.median(widths) if len(widths) > 2 else stop - start
            if crossed or usual < WIDE_GAP_IN_TEXT_HEIGHTS * text_height:
                gaps.remove(crossed[0] if crossed else (start, stop))
    return gaps
