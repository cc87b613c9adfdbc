"""What the engine computes over. A chart becomes a table with a row for each bar, point or slice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, takewhile
from string import hexdigits

from relook.document.layout import Data, Series
from relook.tableqa.colours import colour_aliases, colour_name
from relook.tableqa.columns import Column, Measure, mask_of
from relook.text.cells import read_values
from relook.text.conventions import Convention, convention_of
from relook.text.rows import Role, row_roles
from relook.text.words import stems_of

# Longer text is a note; its start is enough to find it by.
MAX_CELL_LENGTH = 1000
MIN_WORDS_OF_A_TITLE = 5
# What the layout reader calls the one series of a chart that has no legend.
UNNAMED_SERIES = "Value"


@dataclass(frozen=True, eq=False)
class QueryTable:
    kind: str
    """That of its layout."""
    columns: tuple[Column, ...]
    origins: tuple[int, ...]
    """For each row, the picture's row or category."""
    roles: tuple[Role, ...]
    """Those of the picture's rows."""
    title: str = ""
    value_places: tuple[int, ...] = ()
    """For each row of a chart, the column of the layout's data that holds its value."""

    @property
    def is_chart(self) -> bool:
        return self.kind != "table"

    def cell_at(self, row: int, column: Column) -> tuple[int, int]:
        """Return its row and column in the layout's data."""
        if column.place is not None:
            return self.origins[row], column.place
        return self.origins[row], 0 if column.role == "category" else self.value_places[row]

    @cached_property
    def title_words(self) -> frozenset[str]:
        return frozenset(stems_of(self.title))

    @cached_property
    def totals(self) -> int:
        """The rows that add the others up, and so are not one more item."""
        return mask_of(row for row, origin in enumerate(self.origins) if self.roles[origin] == "total")

    @cached_property
    def body(self) -> int:
        return mask_of(row for row, origin in enumerate(self.origins) if self.roles[origin] == "body")

    def counted(self, rows: int) -> int:
        """Keep the rows that can be added up with nothing counted twice."""
        last = 1 << len(self.origins) - 1
        return rows & self.body or rows & self.totals & last or rows

    @cached_property
    def position(self) -> Measure:
        return Measure("position", None, [origin + 1.0 for origin in self.origins])

    @cached_property
    def clock(self) -> Measure:
        """The measure that orders its rows in time."""
        return next((c.measures[0] for c in self.columns if c.kind in ("date", "year")), self.position)

    @cached_property
    def key(self) -> Column:
        """The column that says what each row is: the first whose texts seldom repeat."""
        worded = [c for kind in ("text", "embedded") for c in self.columns if c.kind == kind and c.groups]
        varied = [column for column in worded if 2 * len(column.groups) > len(self.origins)]
        return self.columns[0] if self.is_chart else next(iter(varied or worded), self.columns[0])

    @cached_property
    def strands(self) -> list[int]:
        """The rows of each series; all of a table's rows are one."""
        series = next((column for column in self.columns if column.role == "series"), None)
        return list(series.groups.values()) if series else [mask_of(range(len(self.origins)))]


@lru_cache(maxsize=8)
def table_of(data: Data, kind: str = "table", series: tuple[Series, ...] = ()) -> QueryTable | None:
    """Return None when there is no cell to compute over."""
    width = len(data.columns)
    rows = [[cell[:MAX_CELL_LENGTH].strip() for cell in (*row, *[""] * width)[:width]] for row in data.rows]
    if not any(map(any, rows)):
        return None
    convention = convention_of(chain.from_iterable(rows), data.convention)
    if kind != "table" and width > 1:
        return _unfolded(data, rows, kind, series, convention)
    headings = _shared_starts(data.columns)
    leaves = [name.removeprefix(heading).strip() for name, heading in zip(data.columns, headings, strict=True)]
    # Where the columns' own names tell them apart, a long heading over them is more like a title.
    are_enough = len(set(leaves)) == width and all(leaf[:1].isalpha() for leaf in leaves[1:])
    titles = [title for title in dict.fromkeys(headings) if are_enough and len(title.split()) >= MIN_WORDS_OF_A_TITLE]
    names = [
        (leaf, "") if heading in titles else (name, heading)
        for name, heading, leaf in zip(data.columns, headings, leaves, strict=True)
    ]
    columns = tuple(
        Column(name, cells, place, inherited=convention, heading=heading)
        for place, ((name, heading), cells) in enumerate(zip(names, zip(*rows, strict=True), strict=True))
    )
    months = next(filter(None, (column.months() for column in columns)), None)
    places = next(filter(None, (column.places() for column in columns)), ())
    every = (*columns, *filter(None, [months]), *places)
    roles = row_roles(rows, read_values(rows, convention))
    return QueryTable("table", every, tuple(range(len(rows))), roles, " ".join([data.title, *titles]).strip())


def _shared_starts(names: Sequence[str]) -> list[str]:
    """A heading over several columns starts the name of each."""
    words = [name.split() for name in names]

    def shared(at: int) -> list[str]:
        pairs = (zip(words[at], neighbour, strict=False) for neighbour in (*words[:at][-1:], *words[at + 1 :][:1]))
        starts = ([word for word, _ in takewhile(lambda pair: pair[0] == pair[1], paired)] for paired in pairs)
        return max((start for start in starts if len(start) < len(words[at])), key=len, default=[])

    return [" ".join(shared(at)) for at in range(len(names))]


def _unfolded(
    data: Data, rows: list[list[str]], kind: str, series: Sequence[Series], convention: Convention
) -> QueryTable:
    names, (across, upright) = data.columns, data.axis_names
    every = [(row, place) for row in range(len(rows)) for place in range(1, len(names))]
    marks = [(row, place) for row, place in every if rows[row][place]] or every
    labels, values = zip(*((rows[row][0], rows[row][place]) for row, place in marks), strict=True)
    columns = [Column(names[0] or across, labels, role="category", inherited=convention)]
    columns.append(Column(upright, values, role="value", inherited=Convention(convention.decimal_mark or ".")))
    if len(names) > 2 or names[1] not in ("", UNNAMED_SERIES):
        columns.append(Column("", tuple(names[place] or f"Series {place}" for _, place in marks), role="series"))
    by_slice = len(names) == 2 and len(series) == len(rows)
    paints = [one.colour for one in series if len(one.colour) == 7 and set(one.colour[1:]) <= set(hexdigits)]
    if len(paints) == (len(rows) if by_slice else len(names) - 1):
        named = list(zip(map(colour_name, paints), colour_aliases(paints), strict=True))
        usual, every_name = zip(*(named[row if by_slice else place - 1] for row, place in marks), strict=True)
        columns.append(Column("colour", usual, role="colour", aliases=every_name))
    origins, places = zip(*marks, strict=True)
    return QueryTable(kind, tuple(columns), origins, _chart_roles(rows), data.title, places)


def _chart_roles(rows: list[list[str]]) -> tuple[Role, ...]:
    """A chart has no sections. Its first bar may be a total that the others do not add up to: "Total adults"."""
    roles: list[Role] = ["total" if role == "total" else "body" for role in row_roles(rows)]
    label = stems_of(rows[0][0])
    if len(rows) > 2 and "total" in label[:1] + label[-1:]:
        roles[0] = "total"
    return tuple(roles)
