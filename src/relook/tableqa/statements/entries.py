"""A table as entries, each with the labels that name it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

from relook.document.layout import Data
from relook.text.cells import Value, read_values
from relook.text.dates import with_month_named
from relook.text.numbers import read_quantity
from relook.text.periods import without_years, years_in
from relook.text.rows import row_roles, starts_with_names
from relook.text.units import scale_in
from relook.text.words import FILLER, MONTHS, ORDINALS, stems_of

# A larger table is a list of records.
MAX_ENTRIES = 3000
MAX_LABEL_LENGTH, MAX_HEADER_ROWS = 300, 3
# What a word weighs in its label when a question can well leave it out.
MINOR = 0.25

_FOOTNOTE = re.compile(r"\(\s?(?:\d|[a-z])(?:\s?,\s?\w)*\s?\)|\(notes? [\w., ]+\)|(?<=[a-z)]{3})\d(?:,\d)*\b")
_BRACKETS = re.compile(r"\([^()]*\)")
_NIL = re.compile(r"[$€£]?\s*(?:[-–—−]+|nil)\s*%?", re.I)
MINOR_WORDS = frozenset(
    stems_of(
        "year fiscal ended ending end period month week thousand million billion except amount usd eur gbp rmb us m "
        f"000 dollar unaudited restated note less add {' '.join(MONTHS)} 28 29 30 31 52 53 value"
    )
)
_CHANGE = frozenset(stems_of("change variance increase decrease growth vs versus movement inc yoy"))


@dataclass(frozen=True, eq=False)
class Label:
    """Of a row, a column or a section."""

    text: str
    place: int
    """Its row or column in the table."""
    is_total: bool = False
    short: str = ""
    """A row's first cell, if that is enough to name it by."""

    @cached_property
    def years(self) -> tuple[int, ...]:
        return years_in(self.text)

    @cached_property
    def stems(self) -> tuple[str, ...]:
        return tuple(word for word in stems_of(self._bare) if word not in FILLER)

    @cached_property
    def words(self) -> dict[str, float]:
        """Its stems, each with its weight."""
        outside = set(stems_of(_BRACKETS.sub(" ", self._bare)))
        return {word: 1.0 if word in outside and word not in MINOR_WORDS else MINOR for word in self.stems}

    @cached_property
    def kind(self) -> frozenset[str]:
        """What it says apart from its period. Labels of one kind are a series."""
        words = (word for word, weight in self.words.items() if weight == 1)
        return frozenset(w for w in words if not w.isdigit() and w not in ("quarter", "first", *ORDINALS))

    @property
    def is_a_year(self) -> bool:
        """Whether it says no more than one year, as `Year ended December 31, 2024` does."""
        return len(self.years) == 1 and max(self.words.values(), default=0) < 1

    @cached_property
    def is_change(self) -> bool:
        return not _CHANGE.isdisjoint(self.stems)

    @cached_property
    def name(self) -> str:
        return " ".join(_FOOTNOTE.sub("", self.short or self.text).split()).rstrip(":")

    @cached_property
    def _bare(self) -> str:
        text = re.sub(r"\bq([1-4])", r"quarter \1 q\1", _FOOTNOTE.sub(" ", with_month_named(self.text).lower()))
        return without_years(text)


NO_LABEL = Label("", -1)


@dataclass(frozen=True, eq=False)
class LineEntry:
    text: str
    value: float | None
    is_percent: bool
    row: Label
    column: Label
    section: Label = NO_LABEL
    chapter: Label = NO_LABEL
    """A section of sections."""

    @property
    def cell(self) -> tuple[int, int]:
        return self.row.place, self.column.place

    @property
    def labels(self) -> tuple[Label, ...]:
        return self.row, self.column, self.section, self.chapter

    @cached_property
    def years(self) -> tuple[int, ...]:
        return self.column.years or self.row.years or self.section.years or self.chapter.years

    @property
    def year(self) -> int | None:
        return max(self.years, default=None)

    @property
    def period(self) -> str:
        """Its period as printed, if the label is only a year such as `FY2021` or `2006/07`."""
        names = (label.name for label in (self.column, self.row) if label.years and not label.stems)
        return next(names, str(self.year))

    @property
    def is_rate(self) -> bool:
        """Whether its cell or its header says that it is a percentage."""
        return self.is_percent or ("percent" in self.column.stems and not scale_in(self.column.text))

    @property
    def name(self) -> str:
        is_said = set(self.section.stems) <= set(self.row.stems)
        row = self.row.name if is_said else f"{self.section.name}: {self.row.name}"
        column = str(self.year) if self.column.is_a_year else self.column.name
        return f"{row} ({column})" if row and column else row or column


@dataclass(frozen=True, eq=False)
class Statement:
    entries: tuple[LineEntry, ...]
    heading: Label
    """Its title, and what stands over the rows' labels."""
    scale: float | None
    sections: tuple[Label, ...] = ()
    rows: dict[Label, list[LineEntry]] = field(default_factory=dict)
    columns: dict[int, list[LineEntry]] = field(default_factory=dict)

    @cached_property
    def labels(self) -> list[Label]:
        return list(dict.fromkeys(label for entry in self.entries for label in entry.labels))

    @cached_property
    def years(self) -> list[int]:
        return sorted({year for entry in self.entries for year in entry.years})


@lru_cache(maxsize=16)
def statement_of(data: Data) -> Statement | None:
    """Return None for a table that has no entries, or too many."""
    width = len(data.columns)
    if width < 2 or not 0 < len(data.rows) * (width - 1) <= MAX_ENTRIES:
        return None
    rows = [[cell[:MAX_LABEL_LENGTH].strip() for cell in (*row, *[""] * width)[:width]] for row in data.rows]
    values = read_values(rows, data.convention)
    entries = tuple(_entries(data, rows, values))
    if not any(entry.value is not None for entry in entries):
        return None
    corner = [row[0] for row in rows[: entries[0].row.place] if any(row[1:])]
    sections = tuple(section for section in dict.fromkeys(entry.section for entry in entries) if section.text)
    heading = Label(" ".join([data.title, data.columns[0], *corner]), -1)
    statement = Statement(entries, heading, scale_of(data), sections)
    for entry in entries:
        statement.rows.setdefault(entry.row, []).append(entry)
        statement.columns.setdefault(entry.column.place, []).append(entry)
    return statement


def scale_of(data: Data) -> float | None:
    """Return the scale that the entries are printed in, such as 1000 for `in thousands`."""
    first_cells = chain.from_iterable(data.rows[:MAX_HEADER_ROWS])
    above = [cell for cell in first_cells if not read_quantity(cell) or cell.strip("$€£") == "000"]
    return scale_in(" | ".join([data.unit, *data.columns, *above, data.title]))


def _entries(data: Data, rows: list[list[str]], values: list[list[Value | None]]) -> Iterator[LineEntry]:
    roles = row_roles(rows, values)
    first, has_names = _first_entries(rows, values), starts_with_names(rows)
    header, columns = [list(data.columns)], list[Label]()
    section = chapter = NO_LABEL
    after_section = False
    for place, row in enumerate(rows):
        filled = {cell for cell in row[first:] if cell and cell != row[0]}
        if not filled:
            if row[0]:
                chapter, section = section if after_section else chapter, Label(row[0], place)
                after_section = True
        elif _is_header(row[first:], values[place][first:], is_first=not columns, is_labelled=bool(row[0])):
            if len(filled) == 1 and (columns or len(header) > 1) and not scale_in(text := filled.pop()):
                chapter = Label(text, place)
            else:
                header, columns = [row] if columns else [*header, row], []
            section = Label(row[0], place) if row[0].endswith(":") else section
        else:
            columns = columns or _columns(header, first)
            text = " ".join(dict.fromkeys(filter(None, row[:first])))
            is_total = roles[place] == "total" or not text or text.lower().startswith("total")
            label = Label(text or "Total", place, is_total, row[0] if has_names else "")
            for column in columns:
                if (cell := row[column.place]) and cell not in "$€£%)":
                    value = values[place][column.place]
                    number = value.number if value else 0.0 if _NIL.fullmatch(cell) else None
                    yield LineEntry(cell, number, "%" in cell, label, column, section, chapter)
            after_section = False
            if is_total and (not text or set(section.stems) <= set(label.stems)):
                section = NO_LABEL


def _first_entries(rows: Sequence[Sequence[str]], values: Sequence[Sequence[Value | None]]) -> int:
    """A second column of words is part of the rows' labels."""
    if len(rows[0]) < 3:
        return 1
    with_numbers = (row[1] for row, parsed in zip(rows, values, strict=True) if not parsed[1] and any(parsed[2:]))
    words = sum(cell[:1].isalpha() for cell in with_numbers)
    return 2 if 2 * words > sum(any(value[1:]) for value in values) else 1


def _is_header(cells: Sequence[str], values: Sequence[Value | None], *, is_first: bool, is_labelled: bool) -> bool:
    """A reader may leave a header's lower rows in the body, and a statement may start again with new periods."""
    pairs = [(cell, value) for cell, value in zip(cells, values, strict=True) if cell]
    dated = sum(bool(years_in(cell)) and not re.search(r"\d,\d{3}\b|\.\d", cell) for cell, _ in pairs)
    numbers = (cell for cell, value in pairs if value or _NIL.fullmatch(cell))
    has_amounts = any(not (years_in(cell) or scale_in(cell)) for cell in numbers)
    if has_amounts or all(value and not years_in(cell) and re.search("[1-9]", cell) for cell, value in pairs):
        return False
    return not is_labelled or 2 * dated > len(pairs) or is_first


def _columns(header: Sequence[Sequence[str]], first: int) -> list[Label]:
    lines = [_spread(line[first:], header[at + 1 :], first) for at, line in enumerate(header)]
    texts = (" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*lines, strict=True))
    return [Label(text, place, is_total="total" in stems_of(text)) for place, text in enumerate(texts, first)]


def _spread(line: Sequence[str], below: Sequence[Sequence[str]], first: int) -> list[str]:
    """A text over a group of columns may stand in any one of them."""
    filled = [(at, text) for at, text in enumerate(line) if text]
    full = next((lower[first:] for lower in below if 4 * sum(map(bool, lower[first:])) > 3 * len(line)), None)
    if not filled or not (full or (len(filled) == 1 and scale_in(filled[0][1]))):
        return list(line)
    size = len(line) // len(filled)
    if size * len(filled) == len(line) and all(at // size == rank for rank, (at, _) in enumerate(filled)):
        spread = [text for _, text in filled for _ in range(size)]
    else:
        spread = [min(filled, key=lambda cell: abs(cell[0] - at + 0.1))[1] for at in range(len(line))]
    is_dated = [bool(years_in(text)) for text in full or line]
    return [
        printed if dated and (years_in(text) or Label(text, 0).is_change) else text
        for printed, text, dated in zip(line, spread, is_dated, strict=True)
    ]
