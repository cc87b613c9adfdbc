"""Say what each block of a web page is, from its markup."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recipes.reading.canvas import Truth, alone, new_name
from relook.readers.structure.network import Role

MAX_HEADING_LENGTH = 130

_KINDS = {"heading": Role.HEADING, "code": Role.CODE, "formula": Role.FORMULA, "item": Role.ITEM}
_MARKER = re.compile(r"(?:[•●▪■◦○·§Ÿ–—-]|\(?(?:\d\d?|[a-z]|[ivx]+)[.)]|\[\d+\])(?:\s|$)|[•●▪◦]")
_ENTRY = re.compile(r"[^:]{1,40}: ?\S.{0,60}|.{1,40}:")
_OPENING, _CLOSING = re.compile(r"(?:US|C)?[$€£]"), re.compile(r"[)% ]+|pts?|bps")
_FIGURE = re.compile(r"[$€£(—–-]*\s?(?!(?:19|20)\d\d\b)[\d.,]*\d[\d.,]*[)%\s]*|[—–]")


@dataclass
class Block:
    """As `labelling.js` gives it."""

    kind: str
    text: str
    stressed: int
    """How many of its letters are bold, italic or underlined."""
    colour: str
    table: int = 0
    rows: Sequence[int] = (0, 0)
    columns: Sequence[int] = (0, 0)
    is_head: bool = False


def truths_of(blocks: dict[int, Block], *, has_headings: bool) -> dict[int, Truth]:
    """Without `has_headings` the markup has no tags for headings or lists, as in filings, and their looks must tell."""
    truths, tables = {}, defaultdict[int, dict[int, Block]](dict)
    for number, block in blocks.items():
        block.text = block.text.strip()
        if block.table:
            tables[block.table][number] = block
        else:
            truths[number] = _prose(block, has_headings)
    for cells in tables.values():
        truths |= _table(cells, has_headings)
    return truths


def _prose(block: Block, has_headings: bool) -> Truth:
    role, text = _KINDS.get(block.kind, Role.TEXT), block.text
    if role != Role.TEXT and (has_headings or role != Role.HEADING):
        return alone(role)
    is_stressed = block.stressed > 0.9 * len(text.replace(" ", "")) and len(text) < MAX_HEADING_LENGTH
    if is_stressed and not has_headings and text[0].isalnum() and not text.endswith(".") and not text.isdigit():
        return alone(Role.HEADING)
    if _MARKER.match(text) and not is_stressed:
        return alone(Role.ITEM)
    is_unclear = block.kind == "term" or is_stressed or _ENTRY.fullmatch(text) or (text.isupper() and len(text) > 8)
    return alone(Role.TEXT)._replace(is_role_known=not is_unclear)


def _table(cells: dict[int, Block], has_headings: bool) -> dict[int, Truth]:
    by_row = defaultdict[int, list[int]](list)
    for number, cell in cells.items():
        by_row[cell.rows[0]].append(number)
    rows = [[cells[number] for number in row] for row in by_row.values()]
    is_a_list = all(len(row) <= 2 and (len(row) == 1 or len(row[0].text) < 5) for row in rows)
    if len(rows) < 2 or is_a_list:  # the table is only there to lay text out
        truths = {}
        for numbers, row in zip(by_row.values(), rows, strict=True):
            whole = Block("text", " ".join(cell.text for cell in row), sum(cell.stressed for cell in row), "")
            truth = _prose(whole, has_headings)
            truths |= dict.fromkeys(numbers, truth if len(row) < 3 else truth._replace(is_known=False))
        return truths
    owners = _with_signs_joined(by_row, cells)
    header_rows, is_sure = _header_rows(rows)
    whole = [cell for number, cell in cells.items() if owners[number] == number]
    name, truths = new_name(), {}
    for place, numbers in enumerate(by_row.values()):
        for number in (number for number in numbers if owners[number] == number):
            cell, role = cells[number], Role.HEADER if place < header_rows else Role.BODY
            truth = Truth(role, name, new_name(), (cell.rows[0], cell.rows[1]), (cell.columns[0], cell.columns[1]))
            truths[number] = truth._replace(spans=_spans(cell, whole), is_known=is_sure)
    return {number: truths[owner] for number, owner in owners.items()}


def _with_signs_joined(by_row: dict[int, list[int]], cells: dict[int, Block]) -> dict[int, int]:
    """Filings give a currency sign or a closing bracket a cell of its own. Map each cell to that of its figure."""
    owners = {number: number for number in cells}
    for row in by_row.values():
        for before, after in pairwise(row):
            is_opening, is_closing = _OPENING.fullmatch(cells[before].text), _CLOSING.fullmatch(cells[after].text)
            if is_opening and not is_closing and not _OPENING.fullmatch(cells[after].text):
                owners[before] = after
            elif is_closing and not is_opening:
                owners[after] = owners[before]
    return owners


def _header_rows(rows: Sequence[Sequence[Block]]) -> tuple[int, bool]:
    """How many there are, and whether this is surely a table of data."""
    if any(cell.is_head for cell in rows[0]):
        return sum(row[0].is_head for row in rows), True
    left = min(row[0].columns[0] for row in rows)
    has_figures = [any(_FIGURE.fullmatch(cell.text) for cell in row[1:]) for row in rows]
    if sum(has_figures) < max(1, len(rows) / 4):
        is_headed = len(rows) > 2 and len(rows[0]) > 1 and all(cell.stressed for cell in rows[0])
        return int(is_headed), is_headed and not all(cell.stressed for cell in rows[1])
    count = has_figures.index(True)
    while count and len(last := rows[count - 1]) == 1 and last[0].columns[0] == left and last[0].text[0] != "(":
        count -= 1  # a section's label
    return count, count < 6


def _spans(cell: Block, cells: Sequence[Block]) -> tuple[bool, bool]:
    """Whether it reaches over two cells of another column, and over two of another row."""

    def covers_two(places: Sequence[int], others: list[tuple[int, Sequence[int]]]) -> bool:
        lines = [line for line, reach in others if places[0] <= reach[1] and reach[0] <= places[1]]
        return len(lines) > len(set(lines))

    is_tall, is_wide = cell.rows[0] < cell.rows[1], cell.columns[0] < cell.columns[1]
    return (
        is_tall and covers_two(cell.rows, [(other.columns[0], other.rows) for other in cells]),
        is_wide and covers_two(cell.columns, [(other.rows[0], other.columns) for other in cells]),
    )
