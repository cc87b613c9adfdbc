"""The sets of entries that a question may be about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import and_
from typing import Literal

from relook.tableqa.statements.entries import Label, LineEntry
from relook.tableqa.statements.reading import Reading

Axis = Literal["cell", "periods", "columns", "rows"]

MAX_ANCHORS, MAX_ROWS, MAX_COLUMNS = 14, 4, 3
MIN_NAMED_SHARE = 0.45


@dataclass(frozen=True, slots=True)
class Selection:
    entries: tuple[LineEntry, ...]
    """Periods are in the order of time, and other things in that of the question."""
    axis: Axis
    """What they differ in."""
    how: str
    """`named` one by one, or else the rule that gathers them."""
    series: int = 1
    """How many runs of equal length they are."""

    @property
    def labels(self) -> list[str]:
        """What tells each entry from the others."""
        years = {entry.year for entry in self.entries} - {None}
        if self.axis == "periods" and len(years) * self.series == len(self.entries):
            return [entry.period for entry in self.entries]
        if len({entry.column for entry in self.entries}) * self.series == len(self.entries) > 1:
            return [entry.column.name for entry in self.entries]
        is_repeated = len({entry.row.name for entry in self.entries}) == 1 < len(self.entries)
        return [entry.section.name if is_repeated else entry.row.name for entry in self.entries]


def find_selections(reading: Reading) -> list[Selection]:
    fits = {entry: reading.fit(entry) for entry in reading.statement.entries}
    ranked = sorted(fits, key=lambda entry: -fits[entry])
    anchors = ranked[:MAX_ANCHORS]
    rows = list({entry.row: None for entry in ranked})[: MAX_ROWS + 2]
    columns = list({entry.column.place: None for entry in ranked})[:MAX_COLUMNS]
    anchors += [f for f in ranked[MAX_ANCHORS:] if f.row in rows and f.column.place == columns[0]]
    found = [Selection((entry,), "cell", "named") for entry in anchors]
    numbers = [entry for entry in anchors if entry.value is not None]
    found += (_ordered(reading, pair, "named") for pair in combinations(numbers, 2) if _are_in_line(*pair))
    for entry in numbers[:MAX_ROWS]:
        found += _with_partners(reading, entry)
    runs = [run for row in rows[:MAX_ROWS] for run in _along(reading, reading.statement.rows[row])]
    for column in columns:
        runs += _down(reading, reading.statement.columns[column], anchors)
    found += [*runs, *_two_series(reading, runs)]
    distinct = {(one.entries, one.series, one.how == "named"): one for one in reversed(found)}
    return list(reversed(distinct.values()))


def _are_in_line(one: LineEntry, other: LineEntry) -> bool:
    return one.row is other.row or one.column.place == other.column.place


def _ordered(reading: Reading, entries: Sequence[LineEntry], how: str) -> Selection:
    years = [entry.year for entry in entries]
    if all(years) and len(set(years)) == len(years):
        return Selection(tuple(sorted(entries, key=lambda entry: entry.year or 0)), "periods", how)
    varied = [entry.column if entries[0].row is entries[-1].row else entry.row for entry in entries]
    if how == "all" and not any(label.kind or label.years for label in varied):  # months, quarters or steps
        return Selection(tuple(entries), "periods", how)
    shared = reduce(and_, map(reading.words_of, entries))

    def first_word(entry: LineEntry) -> int:
        words = reading.words_of(entry) & ~shared
        return (words & -words).bit_length() or len(reading.stems) + 1

    in_place = sorted(entries, key=lambda entry: entry.cell)
    axis: Axis = "columns" if entries[0].row is entries[-1].row else "rows"
    return Selection(tuple(sorted(in_place, key=first_word) if how == "named" else in_place), axis, how)


def _with_partners(reading: Reading, entry: LineEntry) -> Iterator[Selection]:
    """Pair an entry with those that a question need not name: the year before, and the total."""
    statement = reading.statement
    across = [other for other in statement.rows[entry.row] if other.value is not None]
    down = [other for other in statement.columns[entry.column.place] if other.value is not None]
    for earlier in across + down if entry.year else ():
        is_alike = earlier.row.kind == entry.row.kind and earlier.column.kind == entry.column.kind
        if is_alike and earlier.year == (entry.year or 0) - 1:
            yield Selection((earlier, entry), "periods", "year before")
    totals = [other for other in down if other.row.is_total and other.row.place > entry.row.place]
    for total in dict.fromkeys(totals[:1] + totals[-1:]):
        yield Selection((entry, total), "rows", "with total")
        named = [other for other in _named(reading, down) if other is not total]
        if len(named) > 1 and entry is named[0]:
            yield Selection((*named, total), "rows", "parts with total")
    for other in across:
        if other.column.is_total and other is not entry:
            yield Selection((entry, other), "columns", "with total")


def _along(reading: Reading, row: Sequence[LineEntry]) -> Iterator[Selection]:
    numbers = [entry for entry in row if entry.value is not None]
    kinds: dict[object, list[LineEntry]] = {}
    for entry in numbers:
        is_a_rate = entry.is_rate and (entry.column.is_change or len(numbers) > len(reading.statement.years))
        kinds.setdefault((entry.column.kind, len(entry.years), is_a_rate), []).append(entry)
    plain = [entry for entry in numbers if not (entry.column.is_total or entry.column.is_change)]
    of_year = [entry for entry in plain if entry.year in reading.years]
    for entries in dict.fromkeys(map(tuple, (*kinds.values(), plain, of_year))):
        yield from _runs(reading, entries)


def _runs(reading: Reading, entries: Sequence[LineEntry]) -> Iterator[Selection]:
    if len(entries) < 2:
        return
    years = reading.years
    if len(named := [entry for entry in entries if entry.year in years]) == len(years) > 1:
        yield _ordered(reading, named, "named")
    within = [entry for entry in entries if reading.is_range and min(years) <= (entry.year or 0) <= max(years)]
    if len(within) > 2:
        yield _ordered(reading, within, "range")
    yield _ordered(reading, entries, "all")


def _down(reading: Reading, column: Sequence[LineEntry], anchors: Sequence[LineEntry]) -> Iterator[Selection]:
    numbers = [entry for entry in column if entry.value is not None]
    items = [entry for entry in numbers if not entry.row.is_total]
    if len(named := _named(reading, numbers)) > 2:
        yield _ordered(reading, named, "named")
    for anchor in [entry for entry in anchors if entry in numbers][:2]:
        yield from _runs(reading, [entry for entry in numbers if entry.row.kind == anchor.row.kind])
    sections: dict[Label, list[LineEntry]] = {}
    for entry in items:
        sections.setdefault(entry.section, []).append(entry)
    for section in sorted(sections, key=lambda label: -reading.links[label].weight)[:2] if len(sections) > 1 else ():
        if len(sections[section]) > 1:
            yield _ordered(reading, sections[section], "section")
    if len(items) > 1:
        yield _ordered(reading, items, "all")


def _named(reading: Reading, entries: Sequence[LineEntry]) -> list[LineEntry]:
    """Keep the entries that each have words of their own in the question."""
    links = {entry: reading.links[entry.row] for entry in entries}
    named, used = [], 0
    for entry, link in sorted(links.items(), key=lambda pair: -pair[1].share - 0.01 * pair[1].weight):
        if link.share >= MIN_NAMED_SHARE and reading.weight_of(link.words & ~used) > 0.4:
            named.append(entry)
            used |= link.words
    return named


def _two_series(reading: Reading, runs: Sequence[Selection]) -> Iterator[Selection]:
    """Select two named things over the same periods or groups."""
    for one, other in combinations([run for run in runs if run.how in ("named", "range", "all")], 2):
        first, second = one.entries[0], other.entries[0]
        if (one.axis, one.how, one.labels) == (other.axis, other.how, other.labels) and _are_in_line(first, second):
            mine, theirs = (reading.words_of(a) & ~reading.words_of(b) for a, b in ((first, second), (second, first)))
            if mine and theirs:
                entries = one.entries + other.entries if mine < theirs else other.entries + one.entries
                yield Selection(entries, one.axis, one.how, series=2)
