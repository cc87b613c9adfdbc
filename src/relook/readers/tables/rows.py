"""Where one row ends and the next begins: at rules, or else where lines lie further apart than a cell's own."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.ink import Pixels, runs
from relook.readers.words import group_lines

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
    count = len(columns) + 1
    pairs = [(number, *pair) for number, band in enumerate(strips) for pair in pairwise(band)]
    if _rules_part_every_row(strips, count):
        # A faint rule may have been missed; then two full lines lie a whole row apart.
        row_height = min(np.diff(ruled), default=np.inf)
        parted = [
            (upper, lower)
            for _, upper, lower in pairs
            if _is_full(upper, count) and _is_full(lower, count) and (_pitch(upper, lower) or 0) > 0.9 * row_height
        ]
    else:
        wrap_limit = _wrap_limit([(upper, lower) for _, upper, lower in pairs], count, text_height)
        header = _header_bands(strips, ruled, across[:, Box.around(words).slices[1]])
        body = [(upper, lower) for band, upper, lower in pairs if band >= header]
        parted = [pair for pair in body if _starts_a_row(*pair, wrap_limit, count, text_height)]
    return sorted(ruled + [(upper.bottom + lower.top) // 2 for upper, lower in parted])


def _header_bands(bands: list[list[_Strip]], ruled: list[int], across: Pixels) -> int:
    """A rule under a few lines sets off the header, and shorter ones its tiers. Each is one row however it wraps."""
    count = next((count for count, y in enumerate(ruled[:3], 1) if across[y].mean() > 0.9), min(1, len(ruled)))
    lines = [len(band) for band in bands]
    return count if max(lines[:count], default=0) <= 3 and sum(lines[:count]) < sum(lines) / 2 else 0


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
    for box, column in sorted(lines, key=lambda line: _as_tall_as_text(line[0], text_height).y1):
        tall = _as_tall_as_text(box, text_height)
        if not strips or tall.y1 >= strips[-1].bottom - 0.1 * text_height:
            strips.append(_Strip(tall.y1, tall.y2, defaultdict(list)))
        strips[-1].bottom = max(strips[-1].bottom, tall.y2)
        # The ink's centre, unlike the box's, hardly moves with a tall or a hanging letter.
        weights = mask[box.slices].sum(axis=1)
        strips[-1].middles[column].append(box.y1 + float(np.average(np.arange(box.height), weights=weights)))
    return strips


def _as_tall_as_text(line: Box, text_height: float) -> Box:
    """A dash takes up a line too."""
    return line.grown(0, max(0, round((text_height - line.height) / 2)))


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


def _wrap_limit(pairs: list[tuple[_Strip, _Strip]], columns: int, text_height: float) -> float | None:
    """The pitch that parts wrapped lines from rows, if the two differ."""
    pitches = [(pitch, _is_full(a, columns) and _is_full(b, columns)) for a, b in pairs if (pitch := _pitch(a, b))]
    ordered = sorted(pitch for pitch, _ in pitches if pitch > text_height)
    loosest = MAX_WRAP_PITCH_IN_TEXT_HEIGHTS * text_height
    ratio, limit = max(((b / a, (a + b) / 2) for a, b in pairwise(ordered) if a < loosest), default=(0.0, 0.0))
    if ratio >= MIN_ROW_OVER_WRAP_PITCH:
        return limit
    between_rows = [pitch for pitch, are_full in pitches if are_full]
    limit = float(np.median(between_rows or [0])) / MIN_ROW_OVER_WRAP_PITCH
    return limit if ordered and ordered[0] < limit else None


def _starts_a_row(upper: _Strip, lower: _Strip, wrap_limit: float | None, columns: int, text_height: float) -> bool:
    pitch = _pitch(upper, lower)
    if pitch is None:  # cells centred in their row lie half a line from a wrapped neighbour
        return min(map(min, lower.middles.values())) - max(map(max, upper.middles.values())) > 1.3 * text_height
    if pitch > MAX_WRAP_PITCH_IN_TEXT_HEIGHTS * text_height:
        return True
    if _is_full(upper, columns) and _is_full(lower, columns) and (columns > 3 or wrap_limit is None):
        return True
    if wrap_limit is not None:
        return pitch > wrap_limit
    # Rows set as tightly as their lines: only the rest of a wrapped cell leaves most columns empty.
    return len(lower.middles) > max(1, columns / 3) or not lower.middles.keys() <= upper.middles.keys()
