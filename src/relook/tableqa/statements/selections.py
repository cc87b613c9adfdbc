"""The sets of figures that a question may be about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from relook.tableqa.statements.figures import Label, LineFigure
from relook.tableqa.statements.reading import Reading

Axis = Literal["cell", "periods", "columns", "rows"]

MAX_ANCHORS, MAX_ROWS, MAX_COLUMNS = 14, 4, 3
MIN_NAMED_SHARE = 0.45


@dataclass(frozen=True, slots=True)
class Selection:
    figures: tuple[LineFigure, ...]
    """Periods are in the order of time, and other things in that of the question."""
    axis: Axis
    """What they differ in."""
    how: str
    """`named` one by one, or else the rule that gathers them."""
    series: int = 1
    """How many runs of equal length they are."""

    @property
    def labels(self) -> list[str]:
        """What tells each figure from the others."""
        years = {figure.year for figure in self.figures} - {None}
        if self.axis == "periods" and len(years) * self.series == len(self.figures):
            return [figure.period for figure in self.figures]
        if len({figure.column for figure in self.figures}) * self.series == len(self.figures) > 1:
            return [figure.column.name for figure in self.figures]
        is_repeated = len({figure.row.name for figure in self.figures}) == 1 < len(self.figures)
        return [figure.section.name if is_repeated else figure.row.name for figure in self.figures]


def find_selections(reading: Reading) -> list[Selection]:
    fits = {figure: reading.fit(figure) for figure in reading.statement.figures}
    ranked = sorted(fits, key=lambda figure: -fits[figure])
    anchors = ranked[:MAX_ANCHORS]
    rows = list({figure.row: None for figure in ranked})[: MAX_ROWS + 2]
    columns = list({figure.column.place: None for figure in ranked})[:MAX_COLUMNS]
    anchors += [f for f in ranked[MAX_ANCHORS:] if f.row in rows and f.column.place == columns[0]]
    found = [Selection((figure,), "cell", "named") for figure in anchors]
    numbers = [figure for figure in anchors if figure.value is not None]
    found += (_ordered(reading, pair, "named") for pair in combinations(numbers, 2) if _are_in_line(*pair))
    for figure in numbers[:MAX_ROWS]:
        found += _with_partners(reading, figure)
    runs = [own for row in rows[:MAX_ROWS] for own in _along(reading, reading.statement.rows[row])]
    for column in columns:
        runs += _down(reading, reading.statement.columns[column], anchors)
    found += [*runs, *_two_series(reading, runs)]
    return list({(own.figures, own.series, own.how == "named"): own for own in reversed(found)}.values())[::-1]


def _are_in_line(one: LineFigure, other: LineFigure) -> bool:
    return one.row is other.row or one.column.place == other.column.place


def _ordered(reading: Reading, figures: Sequence[LineFigure], how: str) -> Selection:
    years = [figure.year for figure in figures]
    if all(years) and len(set(years)) == len(years):
        return Selection(tuple(sorted(figures, key=lambda figure: figure.year or 0)), "periods", how)
    varied = [figure.column if figures[0].row is figures[-1].row else figure.row for figure in figures]
    if how == "all" and not any(label.kind or label.years for label in varied):  # months, quarters or steps
        return Selection(tuple(figures), "periods", how)
    shared = -1
    for figure in figures:
        shared &= reading.words_of(figure)

    def first_word(figure: LineFigure) -> int:
        own = reading.words_of(figure) & ~shared
        return (own & -own).bit_length() or len(reading.stems) + 1

    in_place = sorted(figures, key=lambda figure: (figure.row.place, figure.column.place))
    axis: Axis = "columns" if figures[0].row is figures[-1].row else "rows"
    return Selection(tuple(sorted(in_place, key=first_word) if how == "named" else in_place), axis, how)


def _with_partners(reading: Reading, figure: LineFigure) -> Iterator[Selection]:
    """What a question need not name: the year before, and the total."""
    statement = reading.statement
    across = [own for own in statement.rows[figure.row] if own.value is not None]
    down = [own for own in statement.columns[figure.column.place] if own.value is not None]
    for own in across + down if figure.year else ():
        if own.year == (figure.year or 0) - 1 and (own.row.kind, own.column.kind) == (
            figure.row.kind,
            figure.column.kind,
        ):
            yield Selection((own, figure), "periods", "year before")
    totals = [own for own in down if own.row.is_total and own.row.place > figure.row.place]
    for total in dict.fromkeys(totals[:1] + totals[-1:]):
        yield Selection((figure, total), "rows", "with total")
        named = [own for own in _named(reading, down) if own is not total]
        if len(named) > 1 and figure is named[0]:
            yield Selection((*named, total), "rows", "parts with total")
    yield from (
        Selection((figure, own), "columns", "with total") for own in across if own.column.is_total and own is not figure
    )


def _along(reading: Reading, row: Sequence[LineFigure]) -> Iterator[Selection]:
    numbers = [figure for figure in row if figure.value is not None]
    kinds: dict[object, list[LineFigure]] = {}
    for figure in numbers:
        kinds.setdefault(
            (
                figure.column.kind,
                len(figure.years),
                figure.is_rate and (figure.column.is_change or len(numbers) > len(reading.statement.years)),
            ),
            [],
        ).append(figure)
    plain = [figure for figure in numbers if not (figure.column.is_total or figure.column.is_change)]
    of_year = [figure for figure in plain if figure.year in reading.years]
    for figures in dict.fromkeys(map(tuple, (*kinds.values(), plain, of_year))):
        yield from _runs(reading, figures)
    if len(named := _named(reading, numbers, by_column=True)) > 2:
        yield _ordered(reading, named, "named")


def _runs(reading: Reading, figures: Sequence[LineFigure]) -> Iterator[Selection]:
    if len(figures) < 2:
        return
    years = reading.years
    if len(named := [figure for figure in figures if figure.year in years]) == len(years) > 1:
        yield _ordered(reading, named, "named")
    within = [figure for figure in figures if reading.is_range and min(years) <= (figure.year or 0) <= max(years)]
    if len(within) > 2:
        yield _ordered(reading, within, "range")
    yield _ordered(reading, figures, "all")


def _down(reading: Reading, column: Sequence[LineFigure], anchors: Sequence[LineFigure]) -> Iterator[Selection]:
    numbers = [figure for figure in column if figure.value is not None]
    items = [figure for figure in numbers if not figure.row.is_total]
    if len(named := _named(reading, numbers)) > 2:
        yield _ordered(reading, named, "named")
    for anchor in [figure for figure in anchors if figure in numbers][:2]:
        yield from _runs(reading, [figure for figure in numbers if figure.row.kind == anchor.row.kind])
    sections: dict[Label, list[LineFigure]] = {}
    for figure in items:
        sections.setdefault(figure.section, []).append(figure)
    for section in sorted(sections, key=lambda own: -reading.links[own].weight)[:2] if len(sections) > 1 else ():
        if len(sections[section]) > 1:
            yield _ordered(reading, sections[section], "section")
    if len(items) > 1:
        yield _ordered(reading, items, "all")
    for total in [figure for figure in anchors if figure.row.is_total and figure in numbers][:2]:
        above = numbers[: numbers.index(total)]
        start = max((at + 1 for at, figure in enumerate(above) if figure.row.is_total), default=0)
        if len(above[start:]) > 1:
            yield _ordered(reading, above[start:], "parts")


def _named(reading: Reading, figures: Sequence[LineFigure], *, by_column: bool = False) -> list[LineFigure]:
    """Those that each have words of their own in the question."""
    links = {figure: reading.links[figure.column if by_column else figure.row] for figure in figures}
    named, used = [], 0
    for figure, link in sorted(links.items(), key=lambda pair: -pair[1].share - 0.01 * pair[1].weight):
        if link.share >= MIN_NAMED_SHARE and reading.weight_of(link.words & ~used) > 0.4:
            named.append(figure)
            used |= link.words
    return named


def _two_series(reading: Reading, runs: Sequence[Selection]) -> Iterator[Selection]:
    """Two named things over the same periods or groups."""
    for one, other in combinations([run for run in runs if run.how in ("named", "range", "all")], 2):
        first, second = one.figures[0], other.figures[0]
        if (one.axis, one.how, one.labels) == (other.axis, other.how, other.labels) and _are_in_line(first, second):
            mine, theirs = (reading.words_of(a) & ~reading.words_of(b) for a, b in ((first, second), (second, first)))
            if mine and theirs:
                figures = one.figures + other.figures if mine < theirs else other.figures + one.figures
                yield Selection(figures, one.axis, one.how, series=2)
