"""The lines of a bill: the rows of the table that has most of the items' columns."""

from collections.abc import Sequence
from itertools import takewhile

from relook.document.document import Document
from relook.document.elements import Table
from relook.extraction.kinds import typed
from relook.extraction.options import fit_of
from relook.extraction.records import Typed
from relook.extraction.schema import Column, Schema
from relook.text.conventions import Convention

Item = dict[str, Typed | None]
MIN_FIT = 0.45


def item_lists(document: Document, schema: Schema, convention: Convention) -> list[list[Item]]:
    """Return the ways to read the items, the likeliest first. A check on their sum can choose another."""
    found = []
    for table in document.tables:
        for fit, places in _placings(table, schema.items, convention):
            found.append((fit, _items(table.data.rows, places, schema, convention)))
    # A receipt's lines are labelled values.
    pairs = [(field.label, field.text) for field in document.fields if "." in field.text or "," in field.text]
    found.append((0.0, _items(pairs, {schema.items[0].name: 0, schema.items[-1].name: 1}, schema, convention)))
    return [items for _, items in sorted(found, key=lambda scored: -scored[0]) if items]


def _placings(table: Table, columns: Sequence[Column], convention: Convention) -> list[tuple[float, dict[str, int]]]:
    """Match the table's columns to the items'. With no header, the wordiest is first and an amount is last."""
    data, places, fit = table.data, dict[str, int](), 0.0
    for column in columns:
        fits = [(fit_of(name, column.labels), at) for at, name in enumerate(data.columns) if at not in places.values()]
        if fits and max(fits)[0] >= MIN_FIT / 2:
            fit, places[column.name] = fit + max(fits)[0], max(fits)[1]
    first, last, cells = columns[0], columns[-1], list(zip(*data.rows, strict=True))
    if not cells:
        return []
    wordiest = max(range(len(cells)), key=lambda at: sum(letter.isalpha() for text in cells[at] for letter in text))
    places[first.name] = wordiest if first.kind == "text" else places.get(first.name, 0)
    amounts = [at for at, texts in enumerate(cells) if any(typed(text, last.kind, convention) for text in texts)][::-1]
    order = dict.fromkeys([places[last.name], *amounts] if last.name in places else amounts)
    return [(0.1 + fit - rank, places | {last.name: at}) for rank, at in enumerate(list(order)[:3])]


def _items(rows: Sequence[Sequence[str]], places: dict[str, int], schema: Schema, convention: Convention) -> list[Item]:
    """Read the rows down to the first sum. An item has at least its first column and its last."""
    items, columns = [], schema.items
    for row in takewhile(lambda row: not _is_a_sum(row, schema), rows):
        item = {c.name: typed(row[places[c.name]], c.kind, convention) if c.name in places else None for c in columns}
        if item[columns[0].name] is not None and item[columns[-1].name] is not None:
            items.append(item)
    return items


def _is_a_sum(row: Sequence[str], schema: Schema) -> bool:
    labels = [column.labels for column in schema.columns if column.kind == "amount"]
    return any(fit_of(text, known) > 0.7 for text in row for known in labels)
