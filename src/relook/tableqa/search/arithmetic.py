"""Pairs of numbers that a question may set against each other, and the sums that can be done on them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from relook.tableqa.columns import Measure
from relook.tableqa.language import Number, Op, ProgramStep, Rows, nodes_of
from relook.tableqa.operations import growth
from relook.tableqa.search import readings
from relook.tableqa.search.derived import compared_amounts, named_amounts
from relook.tableqa.search.filters import Filters, rival_pairs
from relook.tableqa.search.scope import Scope

Pair = tuple[Number, Number]

MAX_RIVALS, MAX_TABLE_OPERANDS, MAX_CHART_OPERANDS = 3, 10, 18


def find_pairs(scope: Scope, filters: Filters, picks: Sequence[Rows]) -> list[Pair]:
    """Each pair is in the question's order, where the question names both."""
    pairs: list[Pair] = []
    for one, other in list(rival_pairs(filters.matches))[:MAX_RIVALS]:
        both = one.words | other.words
        shared = [m for m in filters.matches if not m.words & both and m.value & one.value and m.value & other.value]
        for a, b in [(one, other), *((scope.both(m, one), scope.both(m, other)) for m in shared[:1])]:
            if a.value.bit_count() > 1 or b.value.bit_count() > 1:
                pairs.append((readings.count(scope, a), readings.count(scope, b)))
            for measure in (*scope.measures, *scope.minor_measures[:1], scope.table.position):
                first, second = readings.value(scope, a, measure), readings.value(scope, b, measure)
                if first and second:
                    pairs.append((first, second))
    named = compared_amounts(scope.table, scope.cues, named_amounts(scope.headings, scope.measures))
    for rows in [scope.everything, *filters.matches[:2]] if named and not scope.table.is_chart else []:
        first, second = (readings.value(scope, rows, measure) for measure in named or ())
        if first and second:
            pairs.append((first, second))
    pairs += _ends(scope, filters, picks) if "change" in scope.cues and not pairs else []
    known = {frozenset(a.trail + b.trail) for a, b in pairs}
    for measure in scope.likely_measures[: 1 if scope.table.is_chart else 2]:
        for first, second in combinations(_operands(scope, filters, picks, measure), 2):
            if _are_apart(first, second) and frozenset(first.trail + second.trail) not in known:
                pairs.append((second, first) if 0 < second.words < first.words else (first, second))
    return pairs


def _ends(scope: Scope, filters: Filters, picks: Sequence[Rows]) -> Iterator[Pair]:
    """A change with no period named is the one from first to last."""
    for source in [scope.everything, *filters.matches[:1]]:
        by_place = (pick for pick in picks if pick.step.measure is scope.table.position)
        ends = {pick.step.op: pick for pick in by_place if pick.inputs[:1] == (source,)}
        for measure in scope.likely_measures[:1] if {Op.LOWEST, Op.HIGHEST} <= ends.keys() else ():
            first, last = (readings.value(scope, ends[op], measure) for op in (Op.LOWEST, Op.HIGHEST))
            if first and last:
                yield (last, first) if scope.table.clock.trend.endswith("falls") else (first, last)


def _operands(scope: Scope, filters: Filters, picks: Sequence[Rows], measure: Measure) -> list[Number]:
    is_chart = scope.table.is_chart
    named = [rows for rows in filters.matches[:3] + filters.conjunctions[: 3 if is_chart else 0] if rows.value]
    sets = [*named, *filters.unions[: 3 if is_chart or "sum" in scope.cues else 0]]
    if "extreme" in scope.cues or (is_chart and "ratio" in scope.cues):
        sets += [rows for rows in picks if rows.step.measure is measure and (is_chart or not rows.inputs[0].words)]
        if {"first", "last", "leftmost", "rightmost", "top", "bottom"}.intersection(scope.question.words):
            sets += [rows for rows in picks if rows.step.measure is scope.table.position][:6]
    operands = []
    for rows in [scope.everything, *named[: 2 if is_chart else 0]]:
        operands += [n for n in readings.aggregates(scope, rows, [measure]) if n.step.op in (Op.MEAN, Op.MEDIAN)]
    if is_chart and "sum" in scope.cues:
        sets.append(scope.everything)
    operands += filter(None, (readings.value(scope, rows, measure) for rows in sets))
    return operands[: MAX_CHART_OPERANDS if is_chart else MAX_TABLE_OPERANDS]


def _are_apart(one: Number, other: Number) -> bool:
    """They may share a filter, but not read the same words in two ways, and one may not be a part of the other."""
    rows, others = one.inputs[0], other.inputs[0]
    if (rows.value == others.value and one.step.op is other.step.op) or rows in others.inputs or others in rows.inputs:
        return one.step.op in (Op.MEAN, Op.MEDIAN) or other.step.op in (Op.MEAN, Op.MEDIAN)
    mine, theirs = ({node.trail[0] for node in nodes_of(tree) if not node.inputs} for tree in (rows, others))
    return not one.words & other.words or bool(mine & theirs)


def order_remarks(scope: Scope, first: Number, second: Number) -> list[int]:
    """The ranker sees a program's steps as a set, so these say which operand is which."""
    return [_remark(scope, first, "left"), _remark(scope, second, "right")]


def _remark(scope: Scope, operand: Number, side: str) -> int:
    """It stands by the operand's words, which tells `the highest of A` from `the highest of B`."""
    traits = (f"{side} {operand.step.op}", f"{side} {operand.inputs[0].step.op}")
    return scope.number(ProgramStep(Op.REMARK, words=operand.words, traits=traits))


def calculate(scope: Scope, pairs: Sequence[Pair]) -> Iterator[Number]:
    cues = scope.cues
    for first, second in pairs:
        a, b, measure = first.value, second.value, first.step.measure
        are_named = all(n.inputs[0].step.op in (Op.MATCH, Op.EQUAL, Op.BOTH, Op.ALL) for n in (first, second))
        are_ends = all(n.inputs[0].step.measure is scope.table.position for n in (first, second))
        results: dict[Op, float] = {}
        if cues & {"difference", "change"} or are_named:
            results[Op.DIFFERENCE] = abs(a - b)
        if measure is None or measure.is_amount:
            is_union = are_named and Op.BOTH not in (first.inputs[0].step.op, second.inputs[0].step.op)
            if "sum" in cues and not is_union:
                results[Op.PLUS] = a + b
            if "mean" in cues and not is_union:
                results[Op.MIDPOINT] = (a + b) / 2
            if "product" in cues:
                results[Op.PRODUCT] = a * b
            for order, (x, y) in (("as said", (first, second)), ("reversed", (second, first))):
                traits = (order, "larger first" if x.value > y.value else "smaller first")
                for op, result in _ordered(scope, x.value, y.value, are_named or (are_ends and "change" in cues)):
                    yield scope.node(result, ProgramStep(op, traits=traits), x, y, remarks=order_remarks(scope, x, y))
        picked = [n for n in (first, second) if n.words and not are_named]
        remarks = [_remark(scope, operand, "either") for operand in picked] if results else []
        for op, result in results.items():
            step = ProgramStep(op, traits=("not zero" if result else "zero",))
            yield scope.node(result, step, first, second, remarks=remarks)


def _ordered(scope: Scope, a: float, b: float, are_named: bool) -> Iterator[tuple[Op, float]]:
    if "ratio" in scope.cues and b:
        yield Op.RATIO, a / b
    if "change" in scope.cues and are_named:
        yield Op.CHANGE, b - a
    if "percent" in scope.cues and are_named:
        if scope.cues & {"change", "difference"} and (percent := growth(a, b)) is not None:
            yield Op.GROWTH, percent
        if b and {"of", "as"}.intersection(scope.question.words):
            yield Op.PERCENT, 100 * a / b
