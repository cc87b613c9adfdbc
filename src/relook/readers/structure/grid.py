"""Put one table's phrases into rows, columns and cells."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.grouping import groups_of
from relook.readers.printed import Print, Segments
from relook.readers.structure.cuts import MAX_LOG_ODDS, best_slots, least_margin
from relook.readers.structure.features import Array
from relook.readers.structure.network import Prediction, Role, Shared, chance
from relook.readers.structure.ruling import as_ruled, bands_of
from relook.readers.structure.spans import GridAxis, Slot, widen

MAX_PADDING_IN_TEXT_HEIGHTS, MARGIN_IN_TEXT_HEIGHTS = 3, 0.4
MAX_SPACE_IN_TEXT_HEIGHTS = 1.6
ODDS_OF_STACKED_NUMBERS = 4  # in log odds

_NUMBER = re.compile(r"[-−+]?[$€£]?\d(?:[\d.,]*\d)?[%a-z]?")


@dataclass(frozen=True, slots=True)
class Grid:
    ys: list[float]
    xs: list[float]
    """The edges of the rows and of the columns, the outer ones included."""
    slots: list[Slot]
    header_rows: int
    score: float
    """The mean chance that its phrases are in a table at all."""
    doubts: Array
    """Signs that it may not be whole, each from 0 to 1."""


def fit_grid(page: Print, members: list[int], judged: Prediction) -> Grid | None:
    """Return None if the phrases make only one row or one column."""
    phrases, place_of = [page.phrases[at] for at in members], np.full(len(page.phrases), -1)
    place_of[members] = np.arange(len(members))
    is_inside = (place_of[judged.pairs] >= 0).all(axis=1)
    pairs, shared, spans = place_of[judged.pairs[is_inside]], judged.shared[is_inside], judged.spans[members]
    boxes, unit = np.array([phrase.box for phrase in phrases], float), float(np.median([p.size for p in phrases]))
    middles = np.array([phrase.middle for phrase in phrases]), (boxes[:, 0] + boxes[:, 2]) / 2
    rules = _crossing(page.across, boxes[:, ::2]), _crossing(page.down, boxes[:, 1::2])
    # Where the middle of a spanning cell lies says nothing of the cuts.
    trusts, is_plain = (1 - spans[pairs]).prod(axis=1).T, np.asarray(spans < 0.5).T
    aparts = -shared[:, [Shared.ROW, Shared.COLUMN]].T
    # Seldom does one cell hold two bare numbers, one over the other.
    is_number = np.array([bool(_NUMBER.fullmatch(phrase.text)) for phrase in phrases])
    aparts[0] += ODDS_OF_STACKED_NUMBERS * (is_number[pairs].all(axis=1) & (np.ptp(middles[0][pairs], axis=1) > unit))
    weights = aparts.clip(-MAX_LOG_ODDS, MAX_LOG_ODDS) * trusts
    # A level rule may be only an underline, but an upright one always parts columns.
    weights[1, _are_ruled_off(middles[1][pairs], middles[0][pairs], rules[1])] = MAX_LOG_ODDS
    steps = [np.rint(4 * middles[way] / unit) for way in (0, 1)]
    places = [best_slots(steps[way], pairs, weights[way]) for way in (0, 1)]
    bands = [
        bands_of(rules[way], middles[way], middles[1 - way], places[1 - way], is_plain[1 - way], way) for way in (0, 1)
    ]
    for way in (1, 0):
        is_grid = bands[1 - way].max() >= 0.5 * max(places[1 - way].max(), 1)
        places[way] = as_ruled(places[way], bands[way], places[1 - way], is_plain[way], way, is_grid=is_grid)
    is_header = judged.roles[members, Role.HEADER] > 0.5
    places[1] = _without_spaces(places, pairs, boxes, is_header, bands[1], unit)
    if not all(slots.any() for slots in places):
        return None
    extents = boxes[:, 1::2], boxes[:, ::2]
    axes = [_axis(places[way], middles[way], extents[way], is_plain[way], rules[way], unit) for way in (0, 1)]
    doubts = [chance(np.where(np.ptp(places[way][pairs], axis=1), -1, 1) * aparts[way]) * trusts[way] for way in (0, 1)]

    is_spanning = ~np.logical_and(*is_plain)
    joins = pairs[(shared[:, Shared.CELL] > 0) & is_spanning[pairs].all(axis=1)].tolist()
    firsts: dict[tuple[int, int], int] = {}
    joins += [[at, firsts.setdefault(place, at)] for at, place in enumerate(zip(*map(list, places), strict=True))]
    cells, slots = [], [each.tolist() for each in places]
    for group in groups_of(len(members), joins):
        x1, y1, x2, y2 = Box.around(phrases[at].box for at in group)
        reach = [[min(each[at] for at in group), max(each[at] for at in group)] for each in slots]
        cells.append(Slot([members[at] for at in group], reach, [(y1, y2), (x1, x2)], spans[group].mean(0).tolist()))
    roles = judged.roles[members]
    header_rows = _header_rows(places[0], roles[:, Role.HEADER] - roles[:, Role.BODY])
    header_rows = header_rows or int(_has_words_over_numbers(places, is_number))
    last = np.flatnonzero(places[0] == header_rows - 1)
    if header_rows > 1 and not places[1][last].any() and not phrases[last[0]].text.startswith("("):
        header_rows -= 1  # it is the label of the first section
    in_table = roles[:, Role.HEADER] + roles[:, Role.BODY]
    is_misplaced = np.where(places[0] < header_rows, roles[:, Role.BODY], roles[:, Role.HEADER])
    near = np.unique(judged.pairs[(place_of[judged.pairs] >= 0).any(axis=1) & ~is_inside])
    left_out = judged.roles[near[place_of[near] < 0]][:, [Role.HEADER, Role.BODY]].sum(axis=1)
    risks = [*doubts, 1 - in_table, is_misplaced, left_out, np.minimum(spans[:, 1], 1 - spans[:, 1])]
    risks += [chance(np.array([-least_margin(steps[way], places[way], pairs, weights[way]) / 2])) for way in (0, 1)]
    worst = np.array([*(risk.max(initial=0) for risk in risks), len(members) ** -0.5])
    cells = widen(cells, axes, header_rows)
    return Grid(axes[0].edges, axes[1].edges, cells, header_rows, float(in_table.mean()), worst)


def _without_spaces(
    places: list[Array], pairs: Array, boxes: Array, is_header: Array, bands: Array, unit: float
) -> Array:
    """In type of one width, the spaces of like cells line up. But only one side of them has a heading."""
    rows, columns = places
    headed, is_cut = set(columns[is_header].tolist()), np.arange(columns.max() + 1) > 0
    left, right = pairs[(rows[pairs[:, 0]] == rows[pairs[:, 1]]) & (np.diff(columns[pairs])[:, 0] == 1)].T
    for cut in range(1, len(is_cut)) if len(headed) > 1 else ():
        at_cut = columns[right] == cut
        has_one_heading = (cut in headed) != (cut - 1 in headed)
        if at_cut.any() and has_one_heading and (bands[left[at_cut]] == bands[right[at_cut]]).all():
            gaps = boxes[right[at_cut], 0] - boxes[left[at_cut], 2]
            is_cut[cut] = np.quantile(gaps, 0.3) > MAX_SPACE_IN_TEXT_HEIGHTS * unit
    joined: Array = is_cut.cumsum()[columns]
    return joined


def _are_ruled_off(xs: Array, ys: Array, rules: Segments) -> Array:
    """Say for each pair, whether it stands level with a rule between the two."""
    is_level, found = np.ptp(ys, axis=1) < 2, np.zeros(len(xs), bool)
    (left, right), y = np.sort(xs[is_level], axis=1).T[..., None], ys[is_level, :1]
    at, top, bottom = rules.T
    found[is_level] = ((left < at) & (at < right) & (top < y) & (y < bottom)).any(axis=1)
    return found


def _crossing(rules: Segments, extents: Array) -> Segments:
    return rules.compress((rules[:, 1] < extents.max()) & (rules[:, 2] > extents.min()), axis=0)


def _axis(slots: Array, middles: Array, extents: Array, is_plain: Array, rules: Segments, unit: float) -> GridAxis:
    """An edge lies on the longest rule between two rows or columns, or else in the middle of the blank."""
    bounds, inner = [], []
    for slot in range(slots.max() + 1):
        in_slot = slots == slot
        in_slot = in_slot & is_plain if (in_slot & is_plain).any() else in_slot
        bounds.append((float(extents[in_slot, 0].min()), float(extents[in_slot, 1].max())))
        inner.append((float(middles[in_slot].min()), float(middles[in_slot].max())))
    edges, drawn = [], []
    for (before, after), (last, first) in zip(pairwise(bounds), pairwise(inner), strict=True):
        start, stop = sorted((before[1], after[0]))
        # Text that runs over a border hides where the blank is.
        slack = unit * (1.5 if before[1] > after[0] + unit / 2 else 0.3)
        start, stop = max(start - slack, last[1]), min(stop + slack, first[0])
        drawn.append(between := rules[(start < rules[:, 0]) & (rules[:, 0] < stop)])
        lengths = between[:, 2] - between[:, 1]
        longest = between[lengths > 0.9 * lengths.max(initial=0), 0]
        edges.append(float(longest.mean()) if len(longest) else (start + stop) / 2)

    def border(at: float, way: int) -> float:
        distances = (rules[:, 0] - at) * way
        reach = distances[(distances > -1) & (distances < MAX_PADDING_IN_TEXT_HEIGHTS * unit)]
        return at + way * (max(float(reach.min()), 1) if len(reach) else MARGIN_IN_TEXT_HEIGHTS * unit)

    return GridAxis([border(extents.min(), -1), *edges, border(extents.max(), 1)], bounds, drawn, unit)


def _header_rows(rows: Array, leanings: Array) -> int:
    """The number of rows that best parts the phrases that lean to the header from the rest."""
    return int(np.concatenate([[0], np.bincount(rows, leanings).cumsum()[:-1]]).argmax())


def _has_words_over_numbers(places: list[Array], is_number: Array) -> bool:
    (rows, columns), is_first = places, places[0] == 0
    under = (is_number[(columns == column) & (rows > 0)] for column in columns[is_first])
    return not is_number[is_first].any() and any(len(below) > 1 and below.all() for below in under)
