"""How far each merged cell reaches: to its borders, along the rule under it, or as far as leaves it centred."""

from dataclasses import dataclass
from itertools import product

from relook.readers.printed import Segments

ROWS, COLUMNS = 0, 1
# A grid draws at least this share of its cells' borders; then a missing border means a merged cell.
MIN_DRAWN_SHARE = 0.55
MAX_OFF_CENTRE_IN_TEXT_HEIGHTS = 1.5


@dataclass(frozen=True, slots=True)
class GridAxis:
    edges: list[float]
    bounds: list[tuple[float, float]]
    """Where the text of each row or column starts and stops."""
    rules: list[Segments]
    """Those on each inner edge."""
    unit: float


@dataclass(eq=False, slots=True)
class Slot:
    """A cell. Each list has an item for the rows, and one for the columns."""

    phrases: list[int]
    reach: list[list[int]]
    """The first and the last."""
    extents: list[tuple[float, float]]
    spans: list[float]
    """The chance that it spans several."""

    def places(self) -> list[tuple[int, int]]:
        (top, bottom), (left, right) = self.reach
        return list(product(range(top, bottom + 1), range(left, right + 1)))


def widen(cells: list[Slot], axes: list[GridAxis], header_rows: int) -> list[Slot]:
    owners: dict[tuple[int, int], Slot] = {}
    for cell in sorted(cells, key=lambda cell: len(cell.places())):
        if any(place in owners for place in cell.places()):  # it lies round another, so it keeps one free place
            row, column = next((place for place in cell.places() if place not in owners), cell.places()[0])
            cell.reach = [[row, row], [column, column]]
        if (owner := owners.get(cell.places()[0])) is not None:
            owner.phrases += cell.phrases
        else:
            owners |= dict.fromkeys(cell.places(), cell)
    cells = list(dict.fromkeys(owners.values()))
    borders = [_borders(axes[way], axes[1 - way]) for way in (ROWS, COLUMNS)]
    are_grids = [sum(map(sum, drawn)) >= MIN_DRAWN_SHARE * len(drawn) * len(drawn[0]) for drawn in borders]
    # A tall label in the header takes its place first, so that the headings beside it do not spread over it.
    tall = [c for c in cells if c.reach[ROWS][0] < header_rows and c.spans[ROWS] > 0.5 > c.spans[COLUMNS]]
    for way, some in ((ROWS, tall), (COLUMNS, cells), (ROWS, cells)):
        drawn, is_grid = borders[way], are_grids[way]
        for cell in sorted(some, key=lambda cell: cell.reach[way]):
            is_spanning, is_header = cell.spans[way] > 0.5, cell.reach[ROWS][0] < header_rows
            if not (is_grid or is_spanning):
                continue
            limits = (0, len(drawn))
            if way == ROWS:
                limits = (0, header_rows - 1) if is_header else (header_rows, limits[1])
            first, last = room = _room(cell, way, limits, owners, drawn)
            if room != cell.reach[way]:
                beside = cell.reach[1 - way][0]
                is_fenced = all(at in (0, len(drawn) + 1) or drawn[at - 1][beside] for at in (first, last + 1))
                is_fenced &= is_grid or (way == ROWS and room != list(limits))
                takes_all = is_fenced or not is_spanning or some is tall
                cell.reach[way] = room if takes_all else _reach(cell, way, room, axes, is_header, cells)
                owners |= dict.fromkeys(cell.places(), cell)
    if are_grids[ROWS]:
        cells = _joined_within_borders(cells, owners, borders[ROWS])
    return sorted(cells, key=lambda cell: (cell.reach[ROWS][0], cell.reach[COLUMNS][0]))


def _joined_within_borders(
    cells: list[Slot], owners: dict[tuple[int, int], Slot], drawn: list[list[bool]]
) -> list[Slot]:
    """Join the lines of a tall cell that each stand level with a row. A rule parts those rows, but not the lines."""
    for cell in sorted(cells, key=lambda cell: cell.reach[ROWS], reverse=True):
        top, column = cell.reach[ROWS][0], cell.reach[COLUMNS][0]
        above = owners.get((top - 1, column))
        if not above or above.reach[COLUMNS] != cell.reach[COLUMNS] or drawn[top - 1][column]:
            continue
        is_ruled_elsewhere = 2 * sum(drawn[top - 1]) >= len(drawn[0]) and any(edge[column] for edge in drawn)
        if is_ruled_elsewhere and max(cell.spans[ROWS], above.spans[ROWS]) > 0.02:
            above.phrases += cell.phrases
            above.reach[ROWS][1] = cell.reach[ROWS][1]
            owners |= dict.fromkeys(cell.places(), above)
    return list(dict.fromkeys(owners.values()))


def _borders(axis: GridAxis, other: GridAxis) -> list[list[bool]]:
    """Say for each inner edge, whether it is drawn beside each row or column of the other way."""
    middles = [sum(bounds) / 2 for bounds in other.bounds]
    spans = (rules[:, 1:].tolist() for rules in axis.rules)
    return [[any(start < at < stop for start, stop in span) for at in middles] for span in spans]


def _room(
    cell: Slot, way: int, limits: tuple[int, int], owners: dict[tuple[int, int], Slot], borders: list[list[bool]]
) -> list[int]:
    """Find how far a cell can go before it meets text or a rule. A plain one crosses only edges drawn elsewhere."""
    beside = range(cell.reach[1 - way][0], cell.reach[1 - way][1] + 1)

    def is_open(edge: list[bool], slot: int) -> bool:
        places = [(slot, at) if way == ROWS else (at, slot) for at in beside]
        is_blocked = any(edge[at] for at in beside) or any(place in owners for place in places)
        return not is_blocked and (any(edge) or cell.spans[way] > 0.5)

    first, last = cell.reach[way]
    while first > limits[0] and is_open(borders[first - 1], first - 1):
        first -= 1
    while last < limits[1] and is_open(borders[last], last + 1):
        last += 1
    return [first, last]


def _reach(
    cell: Slot, way: int, room: list[int], axes: list[GridAxis], is_header: bool, cells: list[Slot]
) -> list[int]:
    axis, (first, last), (start, stop) = axes[way], cell.reach[way], cell.extents[way]
    free = range(room[0], room[1] + 1)
    if way == COLUMNS and not is_header and room[0] == 0 and start < axis.bounds[0][1]:
        return [0, 0]  # a section's label, which runs on over the empty cells
    if way == COLUMNS and is_header and (under := _underlined(cell, free, axes)):
        return under
    touched = [at for at in free if start < axis.bounds[at][1] and axis.bounds[at][0] < stop] or [first, last]
    choices = [(a, b) for a in free if a <= touched[0] for b in free if b >= touched[-1] and b > a]

    def off_centre(choice: tuple[int, int]) -> float:
        a, b = choice
        middles = axis.bounds[a][0] + axis.bounds[b][1], axis.edges[a] + axis.edges[b + 1]
        return min(abs(middle - start - stop) for middle in middles) / 2 / axis.unit

    slack = MAX_OFF_CENTRE_IN_TEXT_HEIGHTS * (1 if way == COLUMNS else 0.4)
    beside = [c for c in cells if c is not cell and c.spans[way] > 0.5 and c.reach[1 - way] == cell.reach[1 - way]]

    def is_anothers(slot: int) -> bool:
        """The text of another merged cell reaches over it."""
        first, last = axis.bounds[slot]
        return slot not in touched and any(c.extents[way][0] < last and first < c.extents[way][1] for c in beside)

    if centred := [choice for choice in choices if off_centre(choice) < slack and not any(map(is_anothers, choice))]:
        return list(max(centred, key=lambda choice: choice[1] - choice[0]))
    if abs(start - axis.bounds[touched[0]][0]) < axis.unit:
        return [touched[0], room[1]]
    return list(min(choices, key=off_centre, default=(first, last)))


def _underlined(cell: Slot, free: range, axes: list[GridAxis]) -> list[int] | None:
    """The columns over the rule that runs under it, if no other heading shares that rule."""
    row, centre = cell.reach[ROWS][1], sum(cell.extents[COLUMNS]) / 2
    for _, start, stop in axes[ROWS].rules[row].tolist() if row < len(axes[ROWS].rules) else ():
        over = [at for at, bounds in enumerate(axes[COLUMNS].bounds) if start < sum(bounds) / 2 < stop]
        is_its_underline = stop - start < cell.extents[COLUMNS][1] - cell.extents[COLUMNS][0] + axes[COLUMNS].unit
        if start < centre < stop and not is_its_underline and len(over) > 1 and over[0] in free and over[-1] in free:
            return [over[0], over[-1]]
    return None
