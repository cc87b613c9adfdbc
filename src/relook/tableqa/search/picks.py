"""Rows picked from a set by their order: the highest, the third, the top five, the commonest group."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from relook.tableqa.columns import Column, Measure, mask_of, members
from relook.tableqa.language import Op, ProgramStep, Rows
from relook.tableqa.search.filters import Filters
from relook.tableqa.search.scope import Scope, measuring

MAX_PLACE = 20
# This many sets are ordered by every measure, and this many by the likely ones.
BROAD_SOURCES, NARROW_SOURCES = 3, 22
# A column with more groups than this holds names or amounts, not categories.
MAX_GROUPS = 300
_BY_SUM, _BY_MEAN = (Op.HIGHEST_SUM, Op.LOWEST_SUM), (Op.HIGHEST_MEAN, Op.LOWEST_MEAN)


def find_picks(scope: Scope, filters: Filters) -> tuple[list[Rows], list[Rows]]:
    """Return the picks from the main sets, and those from all the others."""
    table = scope.table
    named = [rows for rows in filters.unions[:1] + filters.matches if _is_plural(scope, rows)]
    broad = [scope.everything, *named[: BROAD_SOURCES // scope.thrift]]
    rest = filters.unions[1:] + filters.conjunctions + filters.conditions + filters.relatives + filters.narrowed
    narrow = [rows for rows in named[len(broad) - 1 :] + rest if _is_plural(scope, rows)]
    main: list[Rows] = []
    others: list[Rows] = []
    for source in broad:
        for measure in (table.position, *scope.measures, *scope.derived):
            main += _extremes(scope, source, measure)
        for measure in dict.fromkeys((table.position, *scope.likely_measures, *scope.times)):
            main += _placed(scope, source, measure)
    for source in broad[:2]:
        for measure in scope.minor_measures:
            others += _extremes(scope, source, measure)
    for source in narrow[: NARROW_SOURCES // scope.thrift**2]:
        is_relative = source.step.op in (Op.ABOVE_ROW, Op.BELOW_ROW)
        measures = [source.step.measure] if is_relative else [table.position, *scope.likely_measures]
        for measure in filter(None, measures):
            others += _extremes(scope, source, measure)
    for source in (rows for rows in main if rows.inputs[0] is scope.everything and rows.step.op in (Op.TOP, Op.BOTTOM)):
        for measure in scope.likely_measures:
            others += _extremes(scope, source, measure) if measure is not source.step.measure else ()
    if table.totals:
        main.append(scope.node(table.counted(table.totals), ProgramStep(Op.TOTALS)))
    return main, others


def _is_plural(scope: Scope, rows: Rows) -> bool:
    return (rows.value & scope.table.body).bit_count() > 1


def _extremes(scope: Scope, source: Rows, measure: Measure) -> Iterator[Rows]:
    for op in (Op.HIGHEST, Op.LOWEST):
        for rows in measure.ranked(source.value & scope.table.body, 1, highest=op is Op.HIGHEST):
            if rows != source.value:
                yield scope.node(rows, measuring(op, measure), source)


def _placed(scope: Scope, source: Rows, measure: Measure) -> Iterator[Rows]:
    within = source.value & scope.table.body
    if "middle" in scope.question.words and measure.kind == "position":
        rows = members(within)
        yield scope.node(1 << rows[len(rows) // 2], measuring(Op.MIDDLE, measure), source)
    for stated in scope.question.stated[:3]:
        place = int(stated.value)
        if stated.kind not in ("number", "ordinal") or stated.words & source.words or not 1 < stated.value <= MAX_PLACE:
            continue
        for highest in (True, False):
            rungs = measure.ranked(within, place, highest=highest)
            if stated.kind == "ordinal" and len(rungs) == place:
                op, found = Op.NTH_HIGHEST if highest else Op.NTH_LOWEST, rungs[-1]
            elif stated.kind == "number" and "extreme" in scope.cues and within.bit_count() > place == stated.value:
                ordered = [row for rung in rungs for row in members(rung)]
                op = Op.TOP if highest else Op.BOTTOM
                found = mask_of(ordered if measure.kind == "position" else ordered[:place])
            else:
                continue
            yield scope.node(found, measuring(op, measure, stated.words, stated.text), source)


def find_groups(scope: Scope, filters: Filters) -> Iterator[Rows]:
    """Return the rows of the value that occurs most or least, or that has the highest or lowest total."""
    plural = [rows for rows in filters.matches[:4] + filters.unions[:2] + filters.conditions if _is_plural(scope, rows)]
    amounts = [measure for measure in scope.likely_measures if measure.is_amount]
    for rank, source in enumerate([scope.everything, *plural][: NARROW_SOURCES // 2 // scope.thrift**2]):
        within = source.value & scope.table.body
        united = [source.inputs[0].step.column] if source.step.op is Op.EITHER else []
        for column in filter(None, dict.fromkeys([*(scope.likely_columns if rank else scope.columns), *united])):
            if len(column.groups) > MAX_GROUPS:
                continue
            groups = [rows & within for rows in column.groups.values() if rows & within]
            if not 1 < len(groups) < (column.filled & within).bit_count():
                continue
            sizes = {rows: rows.bit_count() for rows in groups}
            yield from _best(scope, source, sizes, ProgramStep(Op.COMMONEST, column), ProgramStep(Op.RAREST, column))
            if not rank:
                repeated = sum(rows for rows in groups if rows.bit_count() > 1)
                yield scope.node(repeated, ProgramStep(Op.REPEATED, column), source)
            is_grouping = rank < 5 and column.kind in ("text", "year", "embedded", "date")
            for measure in amounts if is_grouping or column.role == "category" else ():
                if measure.column is not column:
                    yield from _best_totals(scope, source, groups, column, measure)


def _best_totals(scope: Scope, source: Rows, groups: list[int], column: Column, measure: Measure) -> Iterator[Rows]:
    values = {rows: within for rows in groups if (within := measure.within(rows))}
    sums, means = ({rows: total(values[rows]) for rows in values} for total in (sum, fmean))
    if values:
        yield from _best(scope, source, sums, *(ProgramStep(op, column, measure) for op in _BY_SUM))
    if values and "mean" in scope.cues:
        yield from _best(scope, source, means, *(ProgramStep(op, column, measure) for op in _BY_MEAN))


def _best(scope: Scope, source: Rows, scores: Mapping[int, float], *steps: ProgramStep) -> Iterator[Rows]:
    """Yield the groups with the highest score, and then those with the lowest. There is a step for each."""
    for step, best in zip(steps, (max(scores.values()), min(scores.values())), strict=True):
        yield scope.node(sum(group for group, score in scores.items() if score == best), step, source)
