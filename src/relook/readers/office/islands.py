"""Find the tables, titles and notes of a sheet, from the blanks between its cells."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from relook.readers.office.blocks import SourceBlock, SourceCell, table_blocks, text_blocks

Row = list[SourceCell]
Island = tuple[tuple[int, int], list[SourceBlock]]
"""The row and the column at which some blocks start."""


def island_blocks(cells: Sequence[SourceCell]) -> Iterator[Island]:
    """The cells are in reading order."""
    if len(columns := _side_by_side(cells)) > 1:
        for column in columns:
            yield (column[0].row, column[0].column), [b for _, blocks in island_blocks(column) for b in blocks]
        return
    for rows in (stacked := list(_stacked([list(row) for _, row in groupby(cells, key=lambda cell: cell.row)]))):
        held = [cell for row in rows for cell in row]
        if len(stacked) > 1 and len(_side_by_side(held)) > 1:
            yield from island_blocks(held)
        else:
            yield (held[0].row, held[0].column), list(_blocks(rows))


def _side_by_side(cells: Sequence[SourceCell]) -> list[list[SourceCell]]:
    """After an empty column, labels start another table. Numbers go on with the same one."""
    columns: dict[int, list[SourceCell]] = {}
    for cell in cells:
        columns.setdefault(cell.column, []).append(cell)
    ordered, starts, reached = sorted(columns), [0], 0
    for place, (before, column) in enumerate(pairwise(ordered), 1):
        reached = max(reached, *(cell.column + cell.column_span for cell in columns[before]))
        labels = [cell for cell in columns[column] if any(map(str.isalpha, cell.text)) and not cell.is_amount]
        has_room = place > 1 and len(ordered) - place > 1 and len(columns[column]) > 1
        if column > reached and 2 * len(labels) > len(columns[column]) and has_room:
            starts.append(column)
    if len(starts) == 1:
        return [list(cells)]
    return [[c for c in cells if start <= c.column < end] for start, end in pairwise([*starts, ordered[-1] + 1])]


def _stacked(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """A table goes on over empty rows and lone labels, until a new header comes or its columns change."""
    table: list[Row] = []
    labels: list[Row] = []
    columns, has_amounts = set[int](), False
    for row in rows:
        is_next = bool(table) and not labels and row[0].row == table[-1][0].row + 1
        is_a_label = len(row) == 1 and not row[0].is_amount and (not columns or row[0].column <= min(columns) + 1)
        if is_a_label and not (is_next and row[0].column > min(columns)):
            labels.append(row)
            continue
        row_has_amounts = any(cell.is_amount for cell in row[1:] or row)
        if table and not is_next:
            fits = 2 * sum(cell.column in columns for cell in row) > len(row)
            # Among rows of words, only the header's boldness tells a header from one more row.
            is_plain = table[0][0].is_bold and not row[0].is_bold and not has_amounts
            is_unfinished = not has_amounts and len(table) < 3 and not labels
            if not (fits and (row_has_amounts or is_plain or is_unfinished)):
                yield table
                table, columns, has_amounts = [], set(), False
        if not table:
            yield from ([label] for label in labels)
            labels = []
        table += [*labels, row]
        labels, has_amounts = [], has_amounts or row_has_amounts
        columns.update(column for cell in row for column in (cell.column, cell.column + cell.column_span - 1))
    yield from filter(None, (table, *([label] for label in labels)))


def _blocks(rows: Sequence[Row]) -> Iterator[SourceBlock]:
    cells = [cell for row in rows for cell in row]
    # One cell at the right end of a line over the header, such as a period, is about the whole table.
    first, last = min(cell.column for cell in cells), max(cell.column for cell in cells)
    over = [cell for cell in rows[0] if cell.column != first]
    if len(rows) > 2 and len(over) == 1 and over[0].column_span == 1:
        is_at_the_end = over[0].column == rows[1][-1].column == last and len(rows[1]) > 2
        if is_at_the_end and not any(cell.is_amount for cell in rows[1]):
            cells.remove(over[0])
            yield from text_blocks(over[0].text, "caption")
    if len(cells) > 1:
        yield from table_blocks(cells)
    else:
        yield from text_blocks(cells[0].text, "caption" if cells[0].is_bold else "paragraph")
