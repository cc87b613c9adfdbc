"""Rules that come in pieces: dotted and dashed borders, leaders, and the `-`, `+` and `|` of a typed table."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.ink import Pixels, components

# All in text heights.
MAX_THICKNESS = 0.3
MIN_LENGTH = 3
MAX_GAP = 0.85
# Over a crossing, or from the dashes under one heading to those under the next.
MAX_BREAK = 3.2
# A `|` is taller than an `I` or an `l`, which also stand in columns.
MIN_LETTER, MIN_PIPE = 0.7, 1.15
MIN_PIECES = 3


def find_dashes(mask: Pixels, text_height: float) -> tuple[Pixels, Pixels]:
    """The masks of the level and the upright ones, drawn whole. `mask` is the ink that is not a solid rule."""
    parts, thickest = components(mask), _thickest(text_height)
    across, down = np.zeros_like(mask), np.zeros_like(mask)
    level = [box for box in parts if box.height <= thickest and not _is_an_accent(box, mask, text_height)]
    for line in _lines(level, text_height, lambda gap: _holds_no_letter(gap, mask, text_height)):
        across[line.slices] = 1
        for cross in _crosses_on(line, parts, mask, text_height):
            across[cross.slices] = across[Box.around([line, cross._replace(y1=line.y1, y2=line.y2)]).slices] = 1
    rest, reach = mask & (1 - across), max(2, round(0.3 * text_height))

    def is_alone(box: Box) -> bool:
        rows = rest[box.y1 : box.y2]
        return not (rows[:, box.x2 : box.x2 + reach].any() or rows[:, max(0, box.x1 - reach) : box.x1].any())

    upright = [box.transposed() for box in parts if box.width <= thickest and is_alone(box)]
    for line in _lines(upright, text_height, lambda gap: bool(across[gap.transposed().slices].any())):
        down[_run_on(line.transposed(), across, text_height).slices] = 1
    return across, down


def _is_an_accent(box: Box, mask: Pixels, text_height: float) -> bool:
    return bool(mask[Box.rounded(box.x1, box.y2, box.x2, box.y2 + 0.3 * text_height).slices].sum() > box.width / 2)


def _holds_no_letter(gap: Box, mask: Pixels, text_height: float) -> bool:
    """A `+` or a `|` may stand there: off the line, they are thin."""
    over = mask[gap.moved(0, -gap.height - round(0.2 * text_height)).slices]
    return bool(over.any(axis=0).sum() <= _thickest(text_height))


def _lines(pieces: list[Box], text_height: float, may_bridge: Callable[[Box], bool]) -> Iterator[Box]:
    """Level chains of these pieces."""
    by_row = defaultdict(list)
    for piece in sorted(pieces):
        y = int(piece.cy)
        by_row[next((near for near in (y, y - 1, y + 1) if near in by_row), y)].append(piece)
    for row in (row for row in by_row.values() if len(row) >= MIN_PIECES):
        chains = [[row[0]]]
        for piece in row[1:]:
            if piece.x1 - chains[-1][-1].x2 <= _widest_gap(piece, text_height):
                chains[-1].append(piece)
            else:
                chains.append([piece])
        lines = [[chains[0]]]
        for before, chain in pairwise(chains):
            gap = chain[0]._replace(x1=before[-1].x2, x2=chain[0].x1)
            if gap.width <= MAX_BREAK * text_height and may_bridge(gap):
                lines[-1].append(chain)
            else:
                lines.append([chain])
        for line in lines:
            lengths = [Box.around(chain).width for chain in line if _is_a_rule(chain, text_height)]
            if sum(lengths) >= MIN_LENGTH * text_height:
                yield Box.around(piece for chain in line for piece in chain)


def _is_a_rule(chain: list[Box], text_height: float) -> bool:
    """Three hyphens may stand for an empty cell, in one cell after another."""
    return len(chain) >= MIN_PIECES + (Box.around(chain).width < MIN_LENGTH * text_height)


def _widest_gap(piece: Box, text_height: float) -> float:
    length = piece.width / text_height
    return text_height * (1.1 if length >= MIN_PIPE else 0.4 if length >= MIN_LETTER else MAX_GAP)


def _crosses_on(line: Box, parts: list[Box], mask: Pixels, text_height: float) -> Iterator[Box]:
    """Each `+` or corner on a line or at its end: off the line, it is one thin stroke, as no letter is."""
    for box in parts:
        is_near = box.y_overlap(line) > 0 and box.x_overlap(line) > -MAX_GAP * text_height
        if is_near and box.width > 2 and _thickest(text_height) < box.height <= 1.2 * text_height:
            off_line = mask[box.slices].copy()
            off_line[line.grown(0, 1).moved(-box.x1, -box.y1).slices[0]] = 0
            if off_line.any(axis=0).sum() <= _thickest(text_height) and abs(box.cy - line.cy) <= 0.3 * text_height:
                yield box


def _thickest(text_height: float) -> float:
    return max(2, MAX_THICKNESS * text_height)


def _run_on(line: Box, across: Pixels, text_height: float) -> Box:
    """Extend the line to a level rule that lies just past either end."""
    near = line.grown(0, round(1.5 * text_height))
    ruled = np.flatnonzero(across[near.slices].any(axis=1)) + max(near.y1, 0)
    return line._replace(y1=int(ruled.min(initial=line.y1)), y2=int(ruled.max(initial=line.y2 - 1)) + 1)
