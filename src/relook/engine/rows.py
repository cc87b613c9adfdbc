"""Put each row of a table or chart into words: "Income / Expenses | Rent; 2024: 1,200; 2023: 1,150"."""

from collections.abc import Iterator, Sequence

from relook.document.elements import Chart, Table
from relook.engine.facts import CROSSES, MAX_LEAD, TICKS, Fact, Passage, doubt_of, lead_of, value_of
from relook.engine.neighbours import Neighbours
from relook.geometry import Box
from relook.tableqa.statements.entries import LineEntry, scale_of, statement_of
from relook.text.cells import read_values
from relook.text.numbers import read_quantity
from relook.text.periods import years_in
from relook.text.rows import is_worded
from relook.text.words import words_of

# In characters.
MAX_LABEL, MAX_CELL = 60, 240
# A longer row makes several passages, which all start with its first cell.
MAX_CELLS = 9


def rows_of(element: Table | Chart, heading: str, neighbours: Neighbours) -> Iterator[Passage]:
    grid, section = _Grid(element, neighbours), ""
    titles = ((element.title or heading)[:MAX_LEAD], *getattr(element, "axis_titles", ())[1:])
    for row, texts in grid.rows.items():
        filled = [at for at, one in enumerate(texts) if one.strip() and not (at and one == texts[at - 1] == texts[0])]
        section = next((grid.entries[row, at].section.name for at in filled if (row, at) in grid.entries), section)
        for start in range(1, max(len(filled), 2), MAX_CELLS - 1) if filled else ():
            yield grid.passage(row, [filled[0], *filled[start : start + MAX_CELLS - 1]], titles, section)
        section = texts[0] if grid.is_a_section(row) else section


class _Grid:
    def __init__(self, element: Table | Chart, neighbours: Neighbours) -> None:
        self.element, self.neighbours, data = element, neighbours, element.data
        self.values = element.values if isinstance(element, Table) else read_values(data.rows, data.convention)
        self.scale = scale_of(data)
        cells = [cell.strip() for row in data.rows for cell in row[1:] if cell.strip()]
        is_numeric = 2 * sum(bool(value) for row in self.values for value in row[1:]) > len(cells)
        statement = statement_of(data) if is_numeric else None
        self.entries = {entry.cell: entry for entry in statement.entries} if statement else {}
        # A reader may take the first pair of a list of labels and values for its header, so that is a row too.
        self.rows: dict[int, Sequence[str]] = {-1: data.columns} if getattr(element, "header_rows", 0) else {}
        are_ticks = 2 * sum(cell in TICKS | CROSSES for cell in cells) > len(cells)
        for row, texts in enumerate(data.rows):
            is_blank_a_no = are_ticks and texts[0] and not self.is_a_section(row)
            self.rows[row] = [text.strip() or "✗" for text in texts] if is_blank_a_no else texts

    def is_a_section(self, row: int) -> bool:
        return isinstance(self.element, Table) and row >= 0 and self.element.row_roles[row] == "section"

    def passage(self, row: int, columns: Sequence[int], titles: Sequence[str], section: str) -> Passage:
        element, data, texts, first = self.element, self.element.data, self.rows[row], columns[0]
        # A row of bare numbers, in a table with no header, is named by what is printed round it.
        is_bare = not (is_worded(texts[first]) or any(data.columns) or len(getattr(element, "parts", ())) != 1)
        beside = self.neighbours.left_of(self._place_of(row, first)[1]) if is_bare else ""
        text = lead = lead_of(*titles, section[:MAX_LABEL], beside[-MAX_LEAD:])
        facts = []
        for column in columns:
            entry, printed = self.entries.get((row, column)), " ".join(texts[column].split())
            page, box, confidence = self._place_of(row, column)
            name = _column_name(entry, data.columns[column]) if row >= 0 else ""
            name = self.neighbours.above(box) if is_bare and not is_worded(" ".join(texts)) else name
            value, number = value_of(printed, data.convention), self.values[row][column] if row >= 0 else None
            said = ("yes" if value else "no") if isinstance(value, bool) else printed[:MAX_CELL]
            said = f"{name[:MAX_LABEL]}: {said}" if name else said
            key = "" if column == first else entry.row.name if entry else texts[first]
            fact = Fact(
                text=printed,
                value=float(number.number) if number else entry.value if entry and not value else value,
                span=(len(text), len(text) + len(said)),
                labels=(section, key, name),
                year=entry.year if entry else max(years_in(name), default=None),
                scale=self.scale if number and key and _is_scaled(printed, f"{section} {key} {name}") else None,
                doubt=doubt_of(printed, data.convention),
                cell=(row, column),
                page=page,
                box=box,
                confidence=confidence,
                is_estimate=isinstance(element, Chart) and (row, column) in element.estimates,
            )
            facts.append(fact)
            text += f"{said}; "
        page, box, text = facts[0].page, Box.around(fact.box for fact in facts), text.removesuffix("; ")
        return Passage(kind="row", element=element, page=page, box=box, text=text, start=len(lead), facts=tuple(facts))

    def _place_of(self, row: int, column: int) -> tuple[int, Box, float]:
        element = self.element
        if isinstance(element, Chart):
            return element.page, element.box_of(row, column), element.confidence
        cell = element.cell_at(row, column)
        return (cell.page, cell.box, cell.confidence) if cell else (element.page, element.box, element.score)


def _is_scaled(printed: str, labels: str) -> bool:
    """A table in thousands prints its rates, and its amounts per share, as they are."""
    quantity = read_quantity(printed)
    is_plain = quantity and not (quantity.is_percent or quantity.multiple or quantity.unit)
    return bool(is_plain) and "per" not in words_of(labels) and "%" not in labels


def _column_name(entry: LineEntry | None, header: str) -> str:
    """`2024` says as much as `Year ended December 31, 2024`, in fewer tokens."""
    if entry is None:
        return " ".join(header.split())
    return str(entry.year) if entry.column.is_a_year and len(entry.column.name) > 20 else entry.column.name
