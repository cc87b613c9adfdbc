"""Find labelled bars among a PDF's rectangles. Their values and names line up so well that they pass for a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from relook.document.elements import Element, Table
from relook.geometry import Box
from relook.readers.printed import Word
from relook.text.numbers import parse_quantity

MIN_BAR_IN_TEXT_HEIGHTS, LABEL_REACH_IN_TEXT_HEIGHTS = 3, 3.5
MIN_LABELLED_SHARE = 0.6
MAX_PITCH_IN_THICKNESSES = 4
# Of the pairs of bars, the share in which the longer one has the larger number. A line's label may be taken for one.
MIN_ORDERED_SHARE = 0.7
# More than this make a map or a heat map.
MAX_FILLS = 600
# An upright bar has a name, a value, and perhaps the values of lines. Level bars may stand in a real table's column.
MAX_CELLS_AN_UPRIGHT_BAR, MAX_CELLS_A_LEVEL_BAR = 4.5, 2.5


def labelled_bars(
    fills: Sequence[Box], words: Sequence[Word], printed: Sequence[Element], text_height: float
) -> list[Box]:
    """The box of each row of bars, with their labels. Bars that only decorate a table are left out."""
    if not 1 < len(fills) <= MAX_FILLS:
        return []
    found: list[Box] = []
    fills, reach = _free_standing(fills), LABEL_REACH_IN_TEXT_HEIGHTS * text_height
    tables = [element for element in printed if isinstance(element, Table)]
    for is_level, most in ((False, MAX_CELLS_AN_UPRIGHT_BAR), (True, MAX_CELLS_A_LEVEL_BAR)):
        turn = Box.transposed if is_level else lambda box: box
        for baseline, row in _rows([turn(fill) for fill in fills], text_height):
            turned = [word._replace(box=turn(word.box)) for word in words]
            labels = [[w for w in turned if b.x1 < w.box.cx < b.x2 and w.box.y_overlap(b) > -reach] for b in row]
            span = turn(Box.around([*row, *(word.box for label in labels for word in label)]))
            met = (table for table in tables if table.box.overlaps(span, 0.3))
            is_in_a_table = any(len(table.cells) > most * sum(map(table.box.holds_centre_of, fills)) for table in met)
            if not is_in_a_table and _are_to_scale(row, labels, baseline):
                found.append(span)
    return found


def _free_standing(fills: Sequence[Box]) -> list[Box]:
    """Bars have gaps between them, whereas a table's shaded cells touch."""
    distinct = sorted(set(fills))
    x1, y1, x2, y2 = np.array(distinct).T
    touches = (x1[:, None] <= x2 + 1) & (x1 <= x2[:, None] + 1) & (y1[:, None] <= y2 + 1) & (y1 <= y2[:, None] + 1)
    is_ground = (x1 < x1[:, None]) & (x2 > x2[:, None]) & (y1 <= y1[:, None]) & (y2 >= y2[:, None])
    neighbours = (touches & ~is_ground).sum(axis=1) - 1
    return [fill for fill, count in zip(distinct, neighbours, strict=True) if not count]


def _rows(fills: Sequence[Box], text_height: float) -> Iterator[tuple[int, list[Box]]]:
    """Yield each line with the fills of one thickness that stand on it or hang from it, if most differ in length."""
    by_edge: defaultdict[int, set[Box]] = defaultdict(set)
    for fill in fills:
        by_edge[fill.y1].add(fill)
        by_edge[fill.y2].add(fill)
    for edge, standing in by_edge.items():
        while len(standing) > 1:
            longest = max(standing, key=lambda fill: (fill.height, fill))
            row = sorted(fill for fill in standing if abs(fill.width - longest.width) <= 1)
            standing.difference_update(row)
            is_uneven = len({fill.height for fill in row}) > len(row) / 2
            is_close = row[-1].x2 - row[0].x1 <= MAX_PITCH_IN_THICKNESSES * longest.width * len(row)
            if is_uneven and is_close and longest.height >= MIN_BAR_IN_TEXT_HEIGHTS * text_height:
                yield edge, row


def _are_to_scale(row: Sequence[Box], labels: Sequence[Sequence[Word]], baseline: int) -> bool:
    """Most bars have a number by their far end, and the longer bars have the larger numbers."""
    numbered = []
    for bar, words in zip(row, labels, strict=True):
        head = bar.y1 + bar.y2 - baseline
        values = [(abs(w.box.cy - head), value) for w in words if (value := parse_quantity(w.text)) is not None]
        if values:
            numbered.append((bar.height, abs(min(values)[1])))
    ordered = [low < high for (short, low), (long, high) in combinations(sorted(numbered), 2) if long - short > 1]
    is_labelled = len(numbered) >= MIN_LABELLED_SHARE * len(row)
    return is_labelled and bool(ordered) and sum(ordered) >= MIN_ORDERED_SHARE * len(ordered)
