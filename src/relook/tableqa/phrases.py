"""Plain words for a column, a measure and a set of rows."""

from collections.abc import Iterable, Sequence

from relook.tableqa.columns import Column, Measure
from relook.tableqa.language import Node, Op, mask_in
from relook.tableqa.table import QueryTable
from relook.text.words import plural

# Longer lists are counted, not spelt out.
MAX_LISTED = 12

_MARKS = {"table": "row", "line": "point", "pie": "slice"}
_MEASURES = {
    "position": "place",
    "second": "second number of {0}",
    "margin": "margin in {0}",
    "year of": "year of {0}",
    "difference": "{0} less {1}",
    "gap": "gap between {0} and {1}",
    "ratio": "{0} divided by {1}",
    "product": "{0} times {1}",
    "worth": "{0} times {1}",
    "items": "number of items in {0}",
    "growth": "growth from {1} to {0}",
    "sum across": "sum of {all}",
    "mean across": "mean of {all}",
    "across": "{all}",
    "stack": "total of all series",
    "lead": "lead over the other series",
    "rise": "change in {0} from the one before",
    "swing": "size of the change in {0} from the one before",
    "relative rise": "percentage change in {0} from the one before",
}
# The wordings where the order is that of the rows themselves.
_BY_PLACE = {
    Op.ABOVE_ROW: "after {rows}",
    Op.BELOW_ROW: "before {rows}",
    Op.HIGHEST: "in last place{among}",
    Op.LOWEST: "in first place{among}",
    Op.NTH_HIGHEST: "in {stated} place from the end{among}",
    Op.NTH_LOWEST: "in {stated} place{among}",
    Op.TOP: "in the last {stated} places{among}",
    Op.BOTTOM: "in the first {stated} places{among}",
}
_OF_AMOUNTS = {"over": "over", "under": "under", "more": "more", "less": "less", "high": "highest", "low": "lowest"}
_OF_TIMES = dict(zip(_OF_AMOUNTS, ("after", "before", "later", "earlier", "latest", "earliest"), strict=True))


def listing(items: Sequence[str], noun: str) -> str:
    return ", ".join(items) if len(items) <= MAX_LISTED else f"{len(items)} {noun}"


def taking(rows: Iterable[str]) -> str:
    """Return the sentence that says which rows are taken."""
    names = list(dict.fromkeys(rows))
    return f"Take the {plural('row', len(names))} {listing(names, 'marked here')}."


def noun_of(table: QueryTable, count: int = 1) -> str:
    return plural(_MARKS.get(table.kind, "bar"), count)


def column_name(column: Column | None) -> str:
    if column is None:
        return ""
    if not column.name and column.place == 0:
        return "the label"
    return column.name or (f"column {column.place + 1}" if column.place is not None else column.role)


def measure_name(measure: Measure | None) -> str:
    if measure is None:
        return ""
    names = [column_name(column) for column in (measure.column, *measure.others)]
    return _MEASURES.get(measure.kind, "{0}").format(*names, "the other series", all=listing(names, "columns"))


def rows_name(rows: Node[object], table: QueryTable) -> str:
    if rows.step.op is Op.ALL:
        return f"all {noun_of(table, 2)}" + (" but the totals" if table.totals else "")
    return f"the {noun_of(table, mask_in(rows).bit_count())} {clause(rows, table)}"


def clause(rows: Node[object], table: QueryTable) -> str:
    step, measure = rows.step, rows.step.measure
    clauses = [clause(input, table) for input in rows.inputs if input.step.op is not Op.ALL]
    if step.op in (Op.BOTH, Op.EITHER):
        return (" and " if step.op is Op.BOTH else " or ").join(clauses)
    wording = _BY_PLACE.get(step.op, step.op.wording) if measure is table.position else step.op.wording
    return wording.format(
        *clauses,
        column=column_name(step.column),
        measure=measure_name(measure),
        stated=step.stated,
        has="is" if step.column and step.stated in step.column.groups else "holds",
        rows=rows_name(rows.inputs[0], table) if rows.inputs else "",
        among=f" among those {clauses[0]}" if clauses else "",
        **(_OF_TIMES if measure and not measure.is_amount else _OF_AMOUNTS),
    )
