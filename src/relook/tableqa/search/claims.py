"""Programs that are true or false: of rows that meet a condition, of two numbers, or of a stated number."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, product
from operator import and_

from relook.tableqa.columns import Column, members, union
from relook.tableqa.cues import opposites_in
from relook.tableqa.language import Number, Op, ProgramStep, Rows, Text, Truth
from relook.tableqa.question import Stated
from relook.tableqa.search.arithmetic import Pair, order_remarks
from relook.tableqa.search.filters import Filters, bounds_of, rival_pairs
from relook.tableqa.search.scope import Scope, size_of

MAX_SLOTS, READINGS_A_SLOT, MAX_READINGS, MAX_PREDICATES = 7, 2, 8, 10
MAX_BOUNDS = 8


def find_claims(
    scope: Scope, filters: Filters, picks: Sequence[Rows], numbers: Sequence[Number], pairs: Sequence[Pair]
) -> list[Truth]:
    of_rows = [*_together(scope, filters), *_quantified(scope, filters, picks), *_alike(scope, filters)]
    claims = [scope.node(False, ProgramStep(Op.UNSUPPORTED)), *of_rows]
    if "negation" in scope.cues:
        deniable = [claim for claim in of_rows if claim.step.op in (Op.TOGETHER, Op.ALIKE)]
        claims += [scope.node(not claim.value, ProgramStep(Op.NOT), claim) for claim in deniable]
    claims += _compared(scope, pairs)
    for stated in scope.question.stated[:4]:
        claims += _against(scope, stated, numbers)
    return claims


def find_choices(scope: Scope, numbers: Sequence[Number], pairs: Sequence[Pair]) -> Iterator[Text]:
    """`More or less?` is a claim whose two verdicts have those names."""
    words = scope.question.words
    if places := opposites_in(words):
        claims = list(_compared(scope, pairs))
        claims += (claim for stated in scope.question.stated[:2] for claim in _against(scope, stated, numbers))
        step = ProgramStep(Op.CHOICE, words=1 << places[1])
        for claim in claims:
            if claim.step.op is not Op.EQUALS:
                yield scope.node((words[places[0 if claim.value else 1]],), step, claim)


def _together(scope: Scope, filters: Filters) -> Iterator[Truth]:
    """Claim that the named cells are in one row, or in one row for each half of the sentence."""
    slots: list[list[Rows]] = []
    for match in filters.matches:
        slot = next((slot for slot in slots if slot[0].words & match.words), None)
        if slot is None:
            slots.append([match])
        elif len(slot) < READINGS_A_SLOT and not any(o[0].words & match.words for o in slots if o is not slot):
            slot.append(match)
    slots = slots[:MAX_SLOTS]
    readings = [*islice(product(*slots), MAX_READINGS)] if slots else []
    best = [slot[0] for slot in slots]
    readings += [(*best[:place], *best[place + 1 :]) for place in range(len(best)) if len(best) > 1]
    for reading in readings:
        named = sorted(reading, key=lambda match: match.words)
        yield _one_row(scope, named)
        if len({match.step.column for match in named}) < len(named):
            for cut in range(2, len(named) - 1):
                halves = _one_row(scope, named[:cut]), _one_row(scope, named[cut:])
                yield scope.node(halves[0].value and halves[1].value, ProgramStep(Op.AND), *halves)
    bounds = [rows for rows in filters.conditions if rows.words]
    for bound in [*bounds, *(rows for rows in filters.narrowed if rows.inputs[0] in bounds)][: 3 * MAX_BOUNDS]:
        yield _one_row(scope, [*(match for match in best if not match.words & bound.words), bound])


def _one_row(scope: Scope, named: Sequence[Rows]) -> Truth:
    """Several things named in one column must each be in a row with the rest."""
    columns: dict[Column | None, list[int]] = {}
    for rows in named:
        columns.setdefault(rows.step.column, []).append(rows.value)
    common = reduce(and_, map(union, columns.values()))
    traits = (f"{size_of(len(named))} named", "with a list" if len(columns) < len(named) else "no list")
    return scope.node(all(rows.value & common for rows in named), ProgramStep(Op.TOGETHER, traits=traits), *named)


def _quantified(scope: Scope, filters: Filters, picks: Sequence[Rows]) -> Iterator[Truth]:
    named = filters.matches[:6] + filters.unions[:1] + filters.conjunctions[:3]
    for subject in picks:
        for predicate in named[:MAX_PREDICATES]:
            if not subject.words & predicate.words:
                sharing = "one column" if subject.step.column is predicate.step.column else "two columns"
                remark = scope.remark(f"subject of {size_of(subject.value.bit_count())}", sharing)
                verdict = bool(subject.value & predicate.value)
                yield scope.node(verdict, ProgramStep(Op.SOME), subject, predicate, remarks=[remark])
    predicates = named + filters.conditions[:MAX_BOUNDS] + filters.relatives[:MAX_BOUNDS]
    for subject in [scope.everything, *filters.matches[:4], *filters.unions[:1]]:
        size = subject.value.bit_count()
        for predicate in predicates:
            if subject.words & predicate.words or not size:
                continue
            shared = (subject.value & predicate.value).bit_count()
            verdicts = {Op.EVERY: shared == size} if size > 1 or predicate not in named else {}
            if "majority" in scope.cues and size > 1:
                verdicts[Op.MOST] = 2 * shared > size
            if "only" in scope.cues and subject.words:
                verdicts[Op.ONLY] = shared == predicate.value.bit_count() > 0
            order = scope.remark("subject first" if subject.words < predicate.words else "subject last")
            for op, verdict in verdicts.items():
                yield scope.node(verdict, ProgramStep(op), subject, predicate, remarks=[order])


def _alike(scope: Scope, filters: Filters) -> Iterator[Truth]:
    for one, other in islice(rival_pairs(filters.matches), 2 if "same" in scope.cues else 0):
        for column in scope.likely_columns:
            if column is not one.step.column:
                texts, others = ({column.cells[row] for row in members(rows.value)} for rows in (one, other))
                yield scope.node(bool(texts & others), ProgramStep(Op.ALIKE, column), one, other)


def _compared(scope: Scope, pairs: Sequence[Pair]) -> Iterator[Truth]:
    if not scope.cues & {"comparison", "same", "change", "order"}:
        return
    for pair in pairs:
        is_ordered = pair[0].inputs[0] is pair[1].inputs[0] and pair[0].step.op is pair[1].step.op
        is_ordered |= all(number.inputs[0].step.op in (Op.MATCH, Op.EQUAL, Op.BOTH) for number in pair)
        for first, second in [pair] if is_ordered else [pair, pair[::-1]]:
            remarks = order_remarks(scope, first, second)
            verdicts = {Op.GREATER: first.value > second.value, Op.LESS: first.value < second.value}
            if "same" in scope.cues:
                verdicts[Op.EQUALS] = round(first.value - second.value, 9) == 0
            for op, verdict in verdicts.items():
                yield scope.node(verdict, ProgramStep(op), first, second, remarks=remarks)


def _against(scope: Scope, stated: Stated, numbers: Sequence[Number]) -> Iterator[Truth]:
    """A stated number is equal to a computed one when it is that one rounded."""
    if stated.kind not in ("number", "year"):
        return
    if stated.kind == "year" and any(scope.headings[column].words & stated.words for column in scope.named):
        return
    precision = 0.5 * 10.0 ** -len(stated.text.split()[0].partition(".")[2]) + 1e-9
    ops = [Op.EQUALS, *([Op.GREATER, Op.LESS] if "comparison" in scope.cues else [])]
    steps = [ProgramStep(op, None, None, stated.words, stated.text, (stated.kind,)) for op in ops]
    may_be_a_count = stated.value % 1 == 0 and stated.value <= 2 * len(scope.table.origins)
    for number in numbers:
        measure = number.step.measure
        is_count = number.step.op in (Op.COUNT, Op.DISTINCT, Op.STREAK)
        if number.words & stated.words or (is_count and not may_be_a_count):
            continue
        bounds = bounds_of(stated, measure) if measure else (stated.value, stated.value)
        if bounds is None:
            continue
        gap = number.value - bounds[0]
        is_near = abs(gap) <= max(abs(bounds[0]), abs(number.value), 4) * 0.75
        remark = [scope.remark("near the stated" if is_near else "far from the stated")]
        for step, verdict in zip(steps, (abs(gap) <= precision, gap > 0, gap < 0), strict=False):
            if is_near or is_count or number.step.column in scope.likely_columns[:2]:
                yield scope.node(verdict, step, number, remarks=remark)
