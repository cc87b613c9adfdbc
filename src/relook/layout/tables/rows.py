"""Where one row ends and the next begins: at rules, or else where lines lie further apart than a cell's own."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.layout.ink import Pixels, runs
from relook.layout.words import group_lines

# Type is never set looser than this, so lines further apart are always in different rows.
MAX_WRAP_PITCH_IN_TEXT_HEIGHTS = 2.3
# Rows are padded, so they lie at least this much further apart than the wrapped lines of a cell.
MIN_ROW_OVER_WRAP_PITCH = 1.17


@dataclass(slots=True)
class _Strip:
    """Lines that no level cut can part, with the middle of each, by column."""

    top: int
    bottom: int
    middles: dict[int, list[float]]


def row_cuts(words: list[Box], columns: list[int], across: Pixels, mask: Pixels, text_height: float) -> list[int]:
    """The y of each cut between rows. `across` is the mask of level rules, and `mask` that of the text."""
    ruled = _ruled_cuts(words, columns, across)
    bands = defaultdict(list)
    for word in words:
        bands[bisect(ruled, word.cy)].append(word)
    strips = [_strips(bands[band], columns, mask, text_height) for band in sorted(bands)]
    if _rules_part_every_row(strips, len(columns) + 1):
        return ruled
    pitches = [[_pitch(upper, lower) for upper, lower in pairwise(band)] for band in strips]
    wrap_limit = _wrap_limit([pitch for band in pitches for pitch in band if pitch], text_height)
    cuts = list(ruled)
    for number, band in enumerate(strips):
        for (upper, lower), pitch in zip(pairwise(band), pitches[number], strict=True):
            in_header = number == 0 and len(strips) > 1 and len(band) <= 3 and len(band) < sum(map(len, strips)) / 2
            if not in_header and _starts_a_row(upper, lower, pitch, wrap_limit, len(columns) + 1, text_height):
                cuts.append((upper.bottom + lower.top) // 2)
    return sorted(cuts)


def _ruled_cuts(words: list[Box], columns: list[int], across: Pixels) -> list[int]:
    """Rules that span at least one whole column, which an underlined word does not, with text between them."""
    area = Box.around(words)
    ruled = across[area.slices]
    spans_a_column = np.zeros(area.height, bool)
    for left, right in pairwise([area.x1, *columns, area.x2]):
        spans_a_column |= ruled[:, left - area.x1 : right - area.x1].sum(axis=1) > 0.95 * (right - left)
    cuts = [area.y1 + (start + stop) // 2 for start, stop in runs(spans_a_column)]
    occupied = {bisect(cuts, word.cy) for word in words}
    return [cut for band, cut in enumerate(cuts, 1) if band in occupied and band > min(occupied)]


def _strips(words: list[Box], columns: list[int], mask: Pixels, text_height: float) -> list[_Strip]:
    by_column = defaultdict(list)
    for word in words:
        by_column[bisect(columns, word.cx)].append(word)
    lines = [(Box.around(line), at) for at, own in by_column.items() for line in group_lines(own, text_height)]
    strips: list[_Strip] = []
    for box, column in sorted(lines, key=lambda line: line[0].y1):
        if not strips or box.y1 >= strips[-1].bottom - 0.2 * text_height:
            strips.append(_Strip(box.y1, box.y2, defaultdict(list)))
        strips[-1].bottom = max(strips[-1].bottom, box.y2)
        # The ink's centre, unlike the box's, hardly moves with a tall or a hanging letter.
        weights = mask[box.slices].sum(axis=1)
        strips[-1].middles[column].append(box.y1 + float(np.average(np.arange(box.height), weights=weights)))
    return strips


def _is_full(strip: _Strip, columns: int) -> bool:
    return 0 in strip.middles and len(strip.middles) >= max(2, 0.7 * columns)


def _rules_part_every_row(bands: list[list[_Strip]], columns: int) -> bool:
    """Rules may instead set off only the header, the total or groups; then most full lines share a band."""
    if len(bands) < 2:
        return False
    body = bands[1:]
    full = [sum(_is_full(strip, columns) for strip in band) for band in body]
    if len(body) <= 2:
        return max(full) <= 1 and max(map(len, body)) <= 3
    return sum(count > 1 for count in full) <= 0.5 * len(body) and max(map(len, body)) < 0.7 * sum(map(len, body))


def _pitch(upper: _Strip, lower: _Strip) -> float | None:
    """The distance between the lines that face each other in the same column."""
    shared = upper.middles.keys() & lower.middles.keys()
    distances = [min(lower.middles[column]) - max(upper.middles[column]) for column in shared]
    if not distances:
        return None
    # Only the tallest cells reach a row's edge; the median of those evens out their letters' shapes.
    return float(np.median([distance for distance in distances if distance < 1.2 * min(distances)] or distances))


def _wrap_limit(pitches: list[float], text_height: float) -> float | None:
    """The pitch that parts wrapped lines from rows, if the pitches fall into two groups."""
    ordered = sorted(pitches)
    steps = [
        (high / low, (low + high) / 2)
        for low, high in pairwise(ordered)
        if 0 < low < MAX_WRAP_PITCH_IN_TEXT_HEIGHTS * text_height
    ]
    ratio, limit = max(steps, default=(0.0, 0.0))
    return limit if ratio >= MIN_ROW_OVER_WRAP_PITCH else None


def _starts_a_row(
    upper: _Strip, lower: _Strip, pitch: float | None, wrap_limit: float | None, columns: int, text_height: float
) -> bool:
    if pitch is None or pitch > MAX_WRAP_PITCH_IN_TEXT_HEIGHTS * text_height:
        return True
    if _is_full(upper, columns) and _is_full(lower, columns) and (columns > 3 or wrap_limit is None):
        return True
    if wrap_limit is not None:
        return pitch > wrap_limit
    # Rows set as tightly as their lines: only the rest of a wrapped cell leaves most columns empty.
    return len(lower.middles) > max(1, columns / 3) or not lower.middles.keys() <= upper.middles.keys()
