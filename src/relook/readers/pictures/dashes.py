"""Rules that come in pieces: dotted and dashed borders, leaders, and the `-`, `+` and `|` of a typed table."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from relook.geometry import Box
from relook.readers.grouping import chains_of
from relook.readers.pictures.ink import Pixels, components, mask_of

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
    """Return masks of the level and the upright rules, drawn whole. `mask` is the ink that is not a solid rule."""
    parts, thickest = components(mask), _thickest(text_height)
    across = np.zeros_like(mask)
    level = [box for box in parts if box.height <= thickest and not _is_an_accent(box, mask, text_height)]
    for line in _lines(level, text_height):
        across[line.slices] = 1
        for cross in _crosses_on(line, parts, mask, text_height):
            across[cross.slices] = across[Box.around([line, cross._replace(y1=line.y1, y2=line.y2)]).slices] = 1
    rest, reach = mask & (1 - across), max(2, round(0.3 * text_height))

    def is_alone(box: Box) -> bool:
        rows = rest[box.y1 : box.y2]
        return not (rows[:, box.x2 : box.x2 + reach].any() or rows[:, max(0, box.x1 - reach) : box.x1].any())

    upright = [box.transposed() for box in parts if box.width <= thickest and is_alone(box)]
    return across, mask_of(map(Box.transposed, _lines(upright, text_height, across.T)), mask)


def _is_an_accent(box: Box, mask: Pixels, text_height: float) -> bool:
    return bool(mask[Box.rounded(box.x1, box.y2, box.x2, box.y2 + 0.3 * text_height).slices].sum() > box.width / 2)


def _lines(pieces: list[Box], text_height: float, crossings: Pixels | None = None) -> Iterator[Box]:
    """Yield the level chains of these pieces. If there are `crossings`, a chain is bridged only over one of them."""
    by_row = defaultdict(list)
    for piece in sorted(pieces):
        y = int(piece.cy)
        by_row[next((near for near in (y, y - 1, y + 1) if near in by_row), y)].append(piece)

    def is_bridged(line: list[list[Box]], chain: list[Box]) -> bool:
        gap = chain[0]._replace(x1=line[-1][-1].x2, x2=chain[0].x1)
        return gap.width <= MAX_BREAK * text_height and (crossings is None or bool(crossings[gap.slices].any()))

    for row in (row for row in by_row.values() if len(row) >= MIN_PIECES):
        chains = chains_of(row, lambda chain, piece: piece.x1 - chain[-1].x2 <= _widest_gap(piece, text_height))
        for line in chains_of(chains, is_bridged):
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
    """Yield each `+` or corner on a line or at its end. Off the line it is one thin stroke, as no letter is."""
    for box in parts:
        is_near = box.y_overlap(line) > 0 and box.x_overlap(line) > -MAX_GAP * text_height
        if is_near and box.width > 2 and _thickest(text_height) < box.height <= 1.2 * text_height:
            off_line = mask[box.slices].copy()
            off_line[line.grown(0, 1).moved(-box.x1, -box.y1).slices[0]] = 0
            if off_line.any(axis=0).sum() <= _thickest(text_height) and abs(box.cy - line.cy) <= 0.3 * text_height:
                yield box


def _thickest(text_height: float) -> float:
    return max(2, MAX_THICKNESS * text_height)
