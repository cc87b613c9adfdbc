"""Find the programs that a question may mean, each already run. The search is bounded, simplest first."""

from collections.abc import Iterator
from itertools import islice

from relook.tableqa.cues import opposites_in
from relook.tableqa.language import Number, Op, Program, Rows, nodes_of
from relook.tableqa.search import readings
from relook.tableqa.search.arithmetic import calculate, find_pairs
from relook.tableqa.search.claims import find_choices, find_claims
from relook.tableqa.search.filters import Filters, find_filters
from relook.tableqa.search.picks import find_groups, find_picks
from relook.tableqa.search.scope import Scope

MAX_QUERIES, MAX_CLAIMS = 3000, 2500


def find_programs(scope: Scope) -> list[Program]:
    filters = find_filters(scope)
    main, others = find_picks(scope, filters)
    groups = list(find_groups(scope, filters))
    pairs = find_pairs(scope, filters, main)
    sums = list(calculate(scope, pairs))
    programs: list[Program] = []
    is_comparable = scope.question.stated and (scope.question.may_be_claim or opposites_in(scope.question.words))
    numbers = [*_numbers(scope, filters, main, groups, printed=True), *sums] if is_comparable else []
    if scope.question.may_be_query:
        programs += islice(find_choices(scope, numbers, pairs), MAX_CLAIMS)
        programs += islice(_queries(scope, filters, main, others, groups, sums), MAX_QUERIES)
    if scope.question.may_be_claim:
        subjects = main + groups if scope.cues & {"extreme", "comparison"} or scope.question.stated else []
        programs += find_claims(scope, filters, subjects, numbers, pairs)[:MAX_CLAIMS]
    return programs


def _queries(
    scope: Scope, filters: Filters, main: list[Rows], others: list[Rows], groups: list[Rows], sums: list[Number]
) -> Iterator[Program]:
    neighbours = [rows for rows in filters.relatives if rows.step.op in (Op.NEXT, Op.PREVIOUS)]
    plain = [scope.everything, *filters.matches, *filters.conjunctions, *neighbours]
    yield from readings.cells(scope, plain + main, scope.columns)
    yield from _numbers(scope, filters, main, groups, printed=False)
    yield from sums
    for rows in groups:
        yield from readings.cells(scope, [rows], [rows.step.column] if rows.step.column else [])
    yield from readings.headers(scope, [scope.everything, *filters.matches[:2]], filters.matches)
    rest = [rows for rows in filters.relatives if rows.step.op not in (Op.NEXT, Op.PREVIOUS)]
    yield from readings.cells(scope, filters.conditions + rest + filters.narrowed, scope.likely_columns)
    for rows in filters.unions + others:
        source = rows.inputs[0]
        compared = [node.step.column for node in (source, *source.inputs)]
        yield from readings.cells(scope, [rows], list(filter(None, dict.fromkeys([*scope.likely_columns, *compared]))))


def _numbers(
    scope: Scope, filters: Filters, main: list[Rows], groups: list[Rows], *, printed: bool
) -> Iterator[Number]:
    plain = [scope.everything, *filters.matches, *filters.unions, *filters.conjunctions[:4]]
    named = filters.matches + filters.conjunctions
    others = filters.conditions + filters.relatives + filters.narrowed
    for rows in [scope.everything, *filters.matches, *filters.unions, *filters.conjunctions, *others]:
        if not scope.table.is_chart or rows.value.bit_count() > 1 or rows not in named or _reads_values(rows):
            yield readings.count(scope, rows)
    for rows in plain:
        yield from readings.tallies(scope, rows, scope.likely_columns if rows.words else scope.columns)
        measures = scope.measures + scope.minor_measures + scope.derived
        yield from readings.aggregates(scope, rows, measures, printed=printed)
    for rows in others:
        yield from readings.tallies(scope, rows, scope.likely_columns[:1])
        yield from readings.aggregates(scope, rows, scope.likely_measures, printed=printed)
    for rows in main:
        measured = [rows.step.measure] if rows.step.measure and rows.step.measure.column else []
        times = [measure for measure in scope.minor_measures if not measure.is_amount]
        measures = list(dict.fromkeys(measured + scope.likely_measures + times))
        yield from readings.aggregates(scope, rows, measures, printed=printed)
        if rows.value.bit_count() > 1:
            yield readings.count(scope, rows)
    for rows in (rows for rows in groups if not rows.inputs[0].words):
        measure = rows.step.measure
        yield from readings.aggregates(scope, rows, [measure]) if measure else [readings.count(scope, rows)]


def _reads_values(rows: Rows) -> bool:
    """Nobody counts the one bar that they have named by its label."""
    return any(node.step.column and node.step.column.role == "value" for node in nodes_of(rows))
