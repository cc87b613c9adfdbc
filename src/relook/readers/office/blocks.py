"""What an Office file holds, in reading order, before any of it has a place on a page."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from relook.document.elements import Chart, Field, Text, TextRole
from relook.geometry import Box
from relook.text.dates import is_year
from relook.text.numbers import read_quantity

UNPLACED = Box(0, 0, 0, 0)
MAX_HEADER_ROWS = 4
MAX_LABEL_WORDS, MAX_VALUE_WORDS = 6, 12

_LABELLED = re.compile(r"([^\W\d][^:]*):\s+(\S[^:]*|\S+)")
_TYPED_BULLET = re.compile(r"[-–•*] [^\W\d]")
_CHECK_BOX = re.compile("([☐☑☒])")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True, slots=True)
class SourceCell:
    row: int
    column: int
    text: str
    row_span: int = 1
    column_span: int = 1
    is_bold: bool = False

    @property
    def is_amount(self) -> bool:
        """A year is none, since it may name a column."""
        found = read_quantity(self.text)
        return found is not None and not found.unit and not (self.text.isdigit() and is_year(found.value()))


@dataclass(frozen=True, slots=True)
class SourceTable:
    cells: Sequence[SourceCell]
    """In reading order, from row 0 and column 0, with no empty row or column."""
    header_rows: int


@dataclass(frozen=True, slots=True)
class SourcePicture:
    data: bytes
    crop: tuple[float, float, float, float] = (0, 0, 0, 0)
    """The shares that are cut off at the left, the top, the right and the bottom."""
    width: int = 0
    """As it is shown, in pixels. It is 0 if that is not known."""


@dataclass(frozen=True, slots=True)
class NewPage:
    label: str = ""
    """A slide's number. A page that has one is kept even if it is empty."""


@dataclass(frozen=True, slots=True)
class Omission:
    """Something is shown here that could not be read."""

    what: str


SourceBlock = Text | Field | Chart | SourceTable | SourcePicture | NewPage | Omission


def raised(text: str) -> str:
    """Superscript digits stay apart from the number before them."""
    return text.translate(_RAISED)


def text_blocks(
    text: str, role: TextRole = "paragraph", level: int = 0, links: Sequence[tuple[str, str]] = ()
) -> Iterator[Text | Field]:
    """A line that is one label with its value is a field, and so is each check box."""
    if role == "code":
        yield Text(box=UNPLACED, text=text, role=role)
        return
    lines = text.split("\n") if role == "paragraph" else [text]
    for line in filter(None, map(_one_line, lines)):
        question, *options = _CHECK_BOX.split(line)
        if options and all(map(str.strip, options[1::2])):
            yield from text_blocks(question, role, level, links)
            for mark, label in zip(options[::2], options[1::2], strict=True):
                sign, group = "☐" if mark == "☐" else "☑", question.strip(" :")
                yield Field(box=UNPLACED, label=label.strip(), text=sign, is_ticked=sign == "☑", group=group)
        elif role == "paragraph" and _TYPED_BULLET.match(line):
            yield from text_blocks(line[2:], "item", 1, links)
        elif role == "paragraph" and not links and (field := _as_field(line)):
            yield field
        else:
            held = tuple(link for link in links if link[0] in line)
            yield Text(box=UNPLACED, text=line, role=role, level=level, links=held)


def _as_field(line: str) -> Field | None:
    if not (found := _LABELLED.fullmatch(line)):
        return None
    label, value = found.groups()
    is_a_sentence = value.endswith((".", "?", "!")) and len(value.split()) > 3
    is_short = len(label.split()) <= MAX_LABEL_WORDS and len(value.split()) <= MAX_VALUE_WORDS
    return Field(box=UNPLACED, label=label, text=value) if is_short and not is_a_sentence else None


def as_tile(blocks: list[SourceBlock]) -> list[SourceBlock]:
    """One number beside one short label is a dashboard's tile."""
    texts = [block.text for block in blocks if isinstance(block, Text) and block.role == "paragraph"]
    numbers, labels = [t for t in texts if read_quantity(t)], [t for t in texts if not read_quantity(t)]
    if len(blocks) == 2 and len(numbers) == len(labels) == 1 and len(labels[0].split()) <= MAX_LABEL_WORDS:
        return [Field(box=UNPLACED, label=labels[0], text=numbers[0])]
    return blocks


def table_blocks(cells: Sequence[SourceCell], header_rows: int | None = None) -> Iterator[SourceBlock]:
    """A grid that only lays out text gives that text, and one of labels beside their values gives fields."""
    cells = _compacted([cell for cell in cells if cell.text.strip()])
    rows = {row: list(held) for row, held in groupby(cells, key=lambda cell: cell.row)}
    if not cells:
        return
    width, first = max(cell.column + cell.column_span for cell in cells), rows[0]
    if width > 1 and len(rows) > 2 and len(first) == 1 and first[0].column_span == width:  # a title across the top
        yield from text_blocks(first[0].text, "caption")
        yield from table_blocks(cells[1:], header_rows - 1 if header_rows and header_rows > 1 else None)
    elif not header_rows and _are_labels_and_values(list(rows.values())):
        for row in rows.values():
            for label, value in zip(row[::2], row[1::2], strict=True):
                yield Field(box=UNPLACED, label=_one_line(label.text).rstrip(" :"), text=_one_line(value.text))
    elif len(rows) < 2 or (width < 2 and not header_rows):
        for cell in cells:
            yield from text_blocks(cell.text)
    else:
        count = min(_header_rows(rows) if header_rows is None else header_rows, len(rows) - 1)

        def finished(cell: SourceCell) -> SourceCell:
            span = min(cell.row_span, count - cell.row) if cell.row < count else cell.row_span
            text = _one_line(cell.text)
            return cell if (text, span) == (cell.text, cell.row_span) else replace(cell, text=text, row_span=span)

        yield SourceTable(list(map(finished, cells)), count)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _compacted(cells: Sequence[SourceCell]) -> list[SourceCell]:
    """Drop the rows and columns in which no cell starts."""
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})

    def moved(cell: SourceCell) -> SourceCell:
        row, column = bisect_left(rows, cell.row), bisect_left(columns, cell.column)
        down, across = bisect_left(rows, cell.row + cell.row_span), bisect_left(columns, cell.column + cell.column_span)
        return SourceCell(row, column, cell.text, down - row, across - column, cell.is_bold)

    return sorted(map(moved, cells), key=lambda cell: (cell.row, cell.column))


def _are_labels_and_values(rows: Sequence[Sequence[SourceCell]]) -> bool:
    """Each label ends in a colon. Or in two columns, only the labels are bold."""
    if any(len(row) % 2 for row in rows):
        return False
    if all(cell.text.endswith(":") for row in rows for cell in row[::2]):
        return True
    return all(len(row) == 2 and row[0].is_bold and not row[1].is_bold for row in rows)


def _header_rows(rows: dict[int, list[SourceCell]]) -> int:
    """The rows above the first amount, while each is unfinished: it has a gap, or a cell over several columns."""

    def could_be_header(row: int) -> bool:
        stands_out = all(cell.is_bold for cell in rows[row]) and not all(cell.is_bold for cell in rows[row + 1])
        is_a_label = row > 0 and [cell.column for cell in rows[row]] == [0]
        has_amounts = any(cell.is_amount for cell in rows[row] if cell.column)
        return not is_a_label and (not has_amounts or (stands_out and not row))

    def is_unfinished(row: int) -> bool:
        spans = any(cell.column_span > 1 or cell.row_span > 1 for cell in rows[row])
        below = [rows[at] for at in range(row + 1, min(row + MAX_HEADER_ROWS, len(rows)))]
        has_gaps = rows[row + 1][0].column > 0 or len(rows[row]) + 1 < len(rows[row + 1])
        return spans or (has_gaps and any(cell.is_amount for cells in below for cell in cells))

    count = 0
    while count < min(MAX_HEADER_ROWS, len(rows) - 1) and could_be_header(count):
        count += 1
        if not is_unfinished(count - 1):
            break
    return count
