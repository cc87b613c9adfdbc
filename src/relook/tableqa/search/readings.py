"""What is read from a set of rows: their cells, their count, or a number from their values."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median

from relook.tableqa.columns import Column, Measure, members
from relook.tableqa.language import Node, Number, Op, ProgramStep, Rows, Text
from relook.tableqa.search.derived import like_amounts, named_amounts
from relook.tableqa.search.scope import Scope, measuring, size_of

# A longer list is offered only from a column that the question names, or from the one that names the rows.
SHORT_LIST, MAX_LIST = 4, 100


def cells(scope: Scope, sets: Iterable[Rows], columns: Sequence[Column]) -> Iterator[Text]:
    """This makes most of the programs, so it builds its nodes directly."""
    steps = [(column, step, scope.number(step)) for column in columns for step in [ProgramStep(Op.CELLS, column)]]
    listable = {*scope.named[:2], scope.table.key}
    for rows in sets:
        places, last = members(rows.value), rows.step
        used = {node.step.column: f"of an earlier {node.step.op}" for one in rows.inputs for node in (one, *one.inputs)}
        used[last.column] = f"of the last {last.op}"
        source = f"cells of {last.op}", f"cells of {size_of(len(places))} rows"
        for column, step, number in steps:
            if not rows.value & column.filled:
                continue
            if len(places) == 1:
                texts: tuple[str, ...] = (column.cells[places[0]],)
            elif len(places) > MAX_LIST and len(column.groups) > MAX_LIST:
                continue
            else:
                texts = tuple(filter(column.groups.__contains__, dict.fromkeys(map(column.cells.__getitem__, places))))
                if len(texts) > SHORT_LIST and column not in listable:
                    continue
            remark = scope.remark(*source, f"{size_of(len(texts))} texts", f"column {used.get(column, 'unused')}")
            yield Node(texts, step, (rows,), (number, remark, *rows.trail), rows.words)


def count(scope: Scope, rows: Rows) -> Number:
    found = (rows.value & scope.table.body or rows.value).bit_count()
    return scope.node(float(found), ProgramStep(Op.COUNT), rows, remarks=[scope.remark(f"count of {size_of(found)}")])


def tallies(scope: Scope, rows: Rows, columns: Sequence[Column]) -> Iterator[Number]:
    """Yield the counts other than the plain one: of different values, of a streak, and as a share."""
    within = rows.value & scope.table.body
    if within.bit_count() < 2 and "percent" not in scope.cues:
        return
    for column in columns:
        different = len(set(map(column.cells.__getitem__, members(within & column.filled))))
        if 0 < different < within.bit_count():
            yield scope.node(float(different), ProgramStep(Op.DISTINCT, column), rows)
    if "streak" in scope.cues:
        yield scope.node(float(max(map(len, bin(within)[2:].split("0")))), ProgramStep(Op.STREAK), rows)
    if "percent" in scope.cues and within != scope.table.body:
        yield scope.node(100 * within.bit_count() / scope.table.body.bit_count(), ProgramStep(Op.SHARE), rows)


def value(scope: Scope, rows: Rows, measure: Measure) -> Number | None:
    """Return the one value of these rows, or else their sum."""
    values = measure.within(scope.table.counted(rows.value))
    is_tie = rows.step.measure is measure and rows.step.op not in (Op.TOP, Op.BOTTOM) and len(set(values)) == 1
    if len(values) == 1 or is_tie or (values and not measure.is_amount and len(set(values)) == 1):
        return scope.node(float(values[0]), measuring(Op.VALUE, measure), rows)
    return scope.node(float(sum(values)), measuring(Op.SUM, measure), rows) if values and measure.is_amount else None


def aggregates(scope: Scope, rows: Rows, measures: Sequence[Measure], *, printed: bool = False) -> Iterator[Number]:
    """Yield sums, means and the like. With `printed`, also yield single values that are just their cells."""
    within, cues = scope.table.counted(rows.value), scope.cues
    for measure in measures:
        values = measure.within(within)
        if not values or (measure.kind == "date" and len(values) == 1):
            continue
        results: dict[Op, float] = {}
        is_as_printed = measure.column and measure in measure.column.measures[:1] and measure.column.kind in _AS_PRINTED
        if len(set(values)) == 1 and (printed or not is_as_printed):
            results[Op.VALUE] = values[0]
        if len(values) > 1 and measure.is_amount:
            results[Op.SUM] = sum(values)
            if "mean" in cues:
                results[Op.MEAN] = fmean(values)
            if "median" in cues:
                results[Op.MEDIAN] = median(values)
        if len(values) > 1 and "difference" in cues and rows.step.op is not Op.EITHER:
            results[Op.RANGE] = max(values) - min(values)
        if "percent" in cues and measure.kind == "number" and measure in scope.likely_measures:
            whole = sum(measure.within(scope.table.body))
            if whole and within & scope.table.body != scope.table.body:
                results[Op.SHARE] = 100 * sum(values) / whole
        reused = [scope.remark("measure of the last step")] if rows.step.column is measure.column else []
        for op, result in results.items():
            yield scope.node(float(result), measuring(op, measure), rows, remarks=reused)


_AS_PRINTED = ("bare", "percent", "money", "duration")


def headers(scope: Scope, sets: Sequence[Rows], matches: Sequence[Rows]) -> Iterator[Text]:
    """Answer with a column's name: where some rows are highest or lowest, or where a named cell stands."""
    if scope.table.is_chart:
        return
    for match in matches[:2]:
        if match.step.column and match.step.column.name and match.value:
            yield scope.node((match.step.column.name,), ProgramStep(Op.COLUMN_OF), match)
    groups = {"named": named_amounts(scope.headings, scope.measures), "alike": like_amounts(scope.table)}
    for how, group in groups.items() if scope.cues & {"extreme", "comparison"} else []:
        columns = {measure: measure.column for measure in group if measure.column and measure.column.name}
        if len(columns) < 2:
            continue
        first, *others = columns.values()
        across = Measure("across", first, (), tuple(others))
        for rows in sets:
            read = ((column.name, measure.within(rows.value)) for measure, column in columns.items())
            sums = {name: sum(values) for name, values in read if values}
            for op, choose in ((Op.HIGHEST_COLUMN, max), (Op.LOWEST_COLUMN, min)) if sums else ():
                yield scope.node((choose(sums, key=sums.__getitem__),), measuring(op, across, 0, "", how), rows)
