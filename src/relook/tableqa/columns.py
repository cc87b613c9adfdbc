"""A column of cells, and the measures that can be read from it. A set of rows is an integer, one bit a row."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import islice, pairwise
from operator import or_
from statistics import median
from typing import Literal

import numpy as np

from relook.text.amounts import amount_in, pair_in
from relook.text.cells import Value, read_column
from relook.text.conventions import UNSETTLED, Convention, convention_of
from relook.text.dates import Day, day_in, is_year, seconds_in, with_month_named
from relook.text.words import MONTHS, plain, stem, stems_of

Read = Literal["number", "year", "date", "duration", "position", "second", "margin", "year of", "items"]
Paired = Literal["difference", "gap", "ratio", "product", "worth", "growth"]
Combined = Paired | Literal["sum across", "mean across", "across", "lead", "stack"]
Stepwise = Literal["rise", "swing", "relative rise"]
Values = Sequence[float | None]

# A column measures something when this share of its filled cells do.
MIN_MEASURED_SHARE = 0.5
# Enough cells to tell what a column holds, before all of them are parsed.
SAMPLED_CELLS = 40
# Past this many bits, NumPy lists the rows of a set sooner than a loop does.
SHORT_MASK = 64
_PLACE = re.compile(r"[^\d,]{2,40}(?:, [^\d,]{2,30}){1,2}")
_BLANKS = frozenset(["", "-", "--", "?", "n/a", "na", "none", "tba", "tbd", "unknown"])


def mask_of(rows: Iterable[int]) -> int:
    return sum(1 << row for row in rows)


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def members(mask: int) -> list[int]:
    if not mask & (mask - 1):
        return [mask.bit_length() - 1] if mask else []
    if mask.bit_length() > SHORT_MASK:
        octets = np.frombuffer(mask.to_bytes(mask.bit_length() // 8 + 1, "little"), np.uint8)
        rows: list[int] = np.unpackbits(octets, bitorder="little").view(np.bool_).nonzero()[0].tolist()
        return rows
    return [row for row, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: tuple[str, ...]
    place: int | None = None
    """Which column of a pictured table it is."""
    role: Literal["cells", "category", "series", "colour", "value", "month", "part"] = "cells"
    aliases: tuple[str, ...] = ()
    """For each cell, the words that it answers to, where they are not its own."""
    inherited: Convention = UNSETTLED
    """What the table and the document settle."""
    heading: str = ""
    """The start of its name, if its neighbour's starts so too."""

    @cached_property
    def convention(self) -> Convention:
        return convention_of(self.groups, self.inherited)

    @cached_property
    def values(self) -> dict[str, Value]:
        """The values of the cells that are numbers."""
        read = read_column(self.cells, self.inherited)
        return {cell: value for cell, value in zip(self.cells, read, strict=True) if value}

    @cached_property
    def unit(self) -> str:
        """The unit that its amounts are given in, if they name any."""
        units = Counter(value.unit for value in self.values.values() if value.unit)
        return units.most_common(1)[0][0] if units else ""

    @cached_property
    def is_unsettled(self) -> bool:
        """Whether its dates or its numbers can be read in two ways, and nothing shows which is meant."""
        if self.kind == "date":
            return self.convention.day_first is None and self._days != self._days_read(day_first=True)
        has_doubts = any(value.doubt for value in self.values.values())
        return bool(self.measures) and has_doubts and self.convention.decimal_mark is None

    @cached_property
    def groups(self) -> dict[str, int]:
        """The rows of each different text, without the blank ones."""
        groups: dict[str, int] = {}
        for row, cell in enumerate(self.cells):
            groups[cell] = groups.get(cell, 0) | 1 << row
        return {cell: rows for cell, rows in groups.items() if plain(cell).strip() not in _BLANKS}

    @cached_property
    def filled(self) -> int:
        return sum(self.groups.values())

    @cached_property
    def wordings(self) -> dict[tuple[str, ...], int]:
        """The rows of each different run of stems."""
        wordings: dict[tuple[str, ...], int] = {}
        named = [(alias, 1 << row) for row, alias in enumerate(self.aliases)]
        for text, rows in named or self.groups.items():
            stems = stems_of(with_month_named(text))
            if self.kind == "date" and not any(map(str.isalpha, text)) and (day := self._days[text]):
                stems += (stem(MONTHS[day.month - 1]),)
            wordings[stems] = wordings.get(stems, 0) | rows
        return wordings

    @cached_property
    def index(self) -> dict[str, list[tuple[str, ...]]]:
        """The wordings that hold each stem."""
        index: dict[str, list[tuple[str, ...]]] = {}
        for wording in self.wordings:
            for word in set(wording):
                index.setdefault(word, []).append(wording)
        return index

    @cached_property
    def sample(self) -> list[str]:
        texts = list(self.groups)
        return texts[:: len(texts) // SAMPLED_CELLS + 1]

    @cached_property
    def kind(self) -> str:
        """`text`, `date`, `duration`, `year`, `pair`, or the form of its amounts."""
        if self.role in ("series", "colour", "month", "part"):
            return "text"
        if self._mostly(day_in):
            return "date"
        if self._mostly(seconds_in):
            return "duration"
        amounts = list(filter(None, map(amount_in, self.sample)))
        if not amounts or not self._mostly(amount_in):
            return "text"
        has_separators = any(mark in cell for cell in self.sample[:3] for mark in ",.'")
        if self.role != "value" and not has_separators and all(is_year(amount.value) for amount in amounts):
            return "year"
        return "pair" if self._mostly(pair_in) else Counter(amount.form for amount in amounts).most_common(1)[0][0]

    @cached_property
    def measures(self) -> tuple["Measure", ...]:
        """The numbers that can be read from its cells, the main measure first."""
        if self.kind == "text":
            return ()
        if self.kind == "duration":
            return (Measure("duration", self, self._read(lambda cell: seconds_in(plain(cell)))),)
        if self.kind == "date":
            days = self._read(lambda cell: day.bounds(self.usual_year)[0] if (day := self._days[cell]) else None)
            years = self._read(lambda cell: day.year if (day := self._days[cell]) else None)
            return Measure("date", self, days), *([Measure("year of", self, years)] if any(years) else [])
        values = self._read(self._number)
        main = Measure("year" if self.kind == "year" else "number", self, values)
        if not self._mostly(pair_in):
            return (main,)
        pairs = [pair_in(plain(cell)) for cell in self.cells]
        seconds, margins = [p[1] if p else None for p in pairs], [abs(p[0] - p[1]) if p else None for p in pairs]
        return main, Measure("second", self, seconds), Measure("margin", self, margins)

    def months(self) -> "Column | None":
        """Return the month of each day, to group by."""
        if self.kind != "date" or not any(day and day.day for day in self._days.values()):
            return None
        names = [MONTHS[day.month - 1].title() if (day := self._days.get(cell)) else "" for cell in self.cells]
        return Column("month", tuple(names), self.place, "month")

    def places(self) -> tuple["Column", ...]:
        """Return the two ends of `Aspen, USA`, to answer with and to group by."""
        if self.kind != "text" or not self._mostly(_PLACE.fullmatch):
            return ()
        parts = [cell.split(", ") for cell in self.cells]
        ends = {"city": 0, "country": -1, "state": -1}
        return tuple(Column(name, tuple(part[end] for part in parts), self.place, "part") for name, end in ends.items())

    @property
    def is_printed(self) -> bool:
        return self.role not in ("month", "part")

    @cached_property
    def shape(self) -> str:
        """Names, places, codes and remarks each have their usual length."""
        words = median([len(cell.split()) for cell in self.sample] or [0])
        letters = median(map(len, self.sample or [""]))
        return "code" if letters <= 4 else f"{min(int(words), 5)} words{', ' if self._mostly(_PLACE.fullmatch) else ''}"

    @cached_property
    def usual_year(self) -> int:
        years = Counter(day.year for day in self._days.values() if day and day.year)
        return years.most_common(1)[0][0] if years else 2000

    @cached_property
    def _days(self) -> dict[str, Day | None]:
        return self._days_read(day_first=bool(self.convention.day_first))

    def _days_read(self, *, day_first: bool) -> dict[str, Day | None]:
        return {cell: day_in(plain(cell), day_first=day_first) for cell in self.groups}

    def _number(self, cell: str) -> float | None:
        if value := self.values.get(cell):
            return value.number
        amount = amount_in(cell, self.convention.decimal_mark)
        return amount.value if amount else None

    def _mostly(self, read: Callable[[str], object]) -> bool:
        found = sum(read(plain(cell)) is not None for cell in self.sample)
        return found >= max(MIN_MEASURED_SHARE * len(self.sample), 1)

    def _read(self, read: Callable[[str], float | None]) -> Values:
        values = {cell: read(cell) for cell in self.groups}
        return list(map(values.get, self.cells))


@dataclass(frozen=True, eq=False)
class Measure:
    """A number for each row that has one: read from a column, or worked out from several."""

    kind: Read | Combined | Stepwise
    column: Column | None
    values: Values
    others: tuple[Column, ...] = ()
    """The further columns that it is worked out from."""

    @cached_property
    def ladder(self) -> list[tuple[float, int]]:
        """Each different value with its rows, lowest first."""
        rungs: dict[float, int] = {}
        for row, value in enumerate(self.values):
            if value is not None:
                rungs[value] = rungs.get(value, 0) | 1 << row
        return sorted(rungs.items())

    @cached_property
    def trend(self) -> str:
        """How it runs down the table, which tells a rank or a running total from an amount."""
        values = [value for value in self.values if value is not None]
        if values == sorted(values):
            return "counts up" if values[:1] == [1] else "rises"
        if values == sorted(values, reverse=True):
            return "falls"
        rises, falls = (sum(way * (b - a) > 0 for a, b in pairwise(values)) for way in (1, -1))
        return "mostly rises" if rises > 4 * falls else "mostly falls" if falls > 4 * rises else "varies"

    @property
    def is_amount(self) -> bool:
        """Whether adding its values up means anything."""
        return self.kind not in ("year", "year of", "date", "position")

    def within(self, rows: int) -> list[float]:
        values = self.values
        return [value for row in members(rows) if (value := values[row]) is not None]

    def above(self, bound: float) -> int:
        return sum(rows for value, rows in self.ladder if value > bound)

    def below(self, bound: float) -> int:
        return sum(rows for value, rows in self.ladder if value < bound)

    def between(self, low: float, high: float) -> int:
        return sum(rows for value, rows in self.ladder if low <= value <= high)

    def ranked(self, rows: int, count: int, *, highest: bool) -> list[int]:
        """Return the rows of the first few different values, from either end."""
        rungs = (rung & rows for _, rung in (reversed(self.ladder) if highest else self.ladder))
        return list(islice(filter(None, rungs), count))
