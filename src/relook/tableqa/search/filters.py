"""Sets of rows chosen by a condition: on their own cells, or in relation to a row that the question names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from relook.tableqa.columns import Column, Measure, members
from relook.tableqa.language import Op, ProgramStep, Rows
from relook.tableqa.links import Mention
from relook.tableqa.question import Stated
from relook.tableqa.search.scope import Scope, measuring, size_of
from relook.text.units import unit_named

MAX_STATED, MEASURES_A_NUMBER, MAX_ANCHORS, MAX_CONJUNCTIONS = 4, 2, 3, 24
# A named row is one to stand beside, or to compare with, only when few rows have that name.
MAX_ANCHOR_ROWS = 4


@dataclass(frozen=True, slots=True)
class Filters:
    matches: list[Rows]
    """Cells that the question names, the strongest first."""
    unions: list[Rows]
    conditions: list[Rows]
    """Comparisons with a number, negations and blanks."""
    relatives: list[Rows]
    conjunctions: list[Rows]
    """Of two or three matches."""
    narrowed: list[Rows]
    """A match with a union, a condition or a relative."""


def find_filters(scope: Scope) -> Filters:
    matches = [_match(scope, mention) for mention in scope.mentions]
    matches += _equalities(scope, matches)
    unions = list(_unions(scope, matches))
    conditions = [*_comparisons(scope), *_ranges(scope, matches), *_exclusions(scope, matches + unions[:1])]
    relatives = list(_relatives(scope, matches))
    pairs = [scope.both(a, b) for a, b in combinations(matches, 2) if _go_together(a, b)]
    pairs = sorted(pairs, key=lambda pair: not pair.value)[: MAX_CONJUNCTIONS // 2 // scope.thrift]
    triples = [
        scope.both(pair, third)
        for pair in pairs[:3]
        for third in matches[:5]
        if pair.value & third.value and not pair.words & third.words and third.trail[0] > pair.inputs[1].trail[0]
    ]
    narrowed = [
        scope.both(match, other)
        for match in [match for match in matches if match.value.bit_count() > 1][:3]
        for other in unions + conditions + relatives
        if not match.words & other.words and match.value & other.value
    ]
    bounds = [c for c in conditions if c.words and c.step.column in scope.named]
    narrowed += [scope.both(a, b) for a, b in combinations(bounds, 2) if _go_together(a, b) and a.value & b.value]
    narrowed = narrowed[: MAX_CONJUNCTIONS // scope.thrift]
    return Filters(matches, unions, conditions, relatives, pairs + triples[:3], narrowed)


def _go_together(one: Rows, other: Rows) -> bool:
    return not one.words & other.words and (one.step.column is not other.step.column or bool(one.value & other.value))


def _match(scope: Scope, mention: Mention) -> Rows:
    rivals = [other for other in scope.mentions if other is not mention and other.words & mention.words]
    cell = mention.column.cells[members(mention.rows)[0]]
    is_whole = mention.column.groups.get(cell) == mention.rows
    traits = (
        mention.manner,
        f"share {int(mention.share * 4)}",
        f"length {size_of(mention.words.bit_count())}",
        "outdone" if any(other.strength > mention.strength for other in rivals) else "rivalled" if rivals else "alone",
        "inside another" if any(other.words & ~mention.words for other in rivals) else "longest",
        "one text" if is_whole else "several texts",
        _extent(scope, mention.rows),
    )
    said = cell if is_whole else " ".join(scope.question.words[place] for place in members(mention.words))
    return scope.node(mention.rows, ProgramStep(Op.MATCH, mention.column, None, mention.words, said, traits))


def _extent(scope: Scope, rows: int) -> str:
    return "keeps all" if rows & scope.table.body == scope.table.body else f"keeps {size_of(rows.bit_count())}"


def bounds_of(stated: Stated, measure: Measure) -> tuple[float, float] | None:
    """Return the lowest and highest value that the words mean on this measure, if they can be said of it."""
    if not measure.ladder or not measure.column:
        return None
    if measure.kind == "date":
        return stated.day.bounds(measure.column.usual_year) if stated.day else None
    if stated.kind == "date" or (stated.kind == "duration") != (measure.kind == "duration"):
        return None
    if not measure.is_amount:
        is_year = stated.kind in ("year", "decade")
        return (stated.value, stated.value + 9 * (stated.kind == "decade")) if is_year else None
    said, printed = unit_named(stated.unit), unit_named(measure.column.unit)
    if said and printed and said.dimension == printed.dimension and stated.unit != "in":
        return (round(stated.value * said.size / printed.size, 9),) * 2
    value = stated.value * stated.multiple
    if value > 100 * abs(measure.ladder[-1][0]):
        value = stated.value
    return value, value


def _measured(scope: Scope, stated: Stated) -> Iterator[tuple[Measure, float, float, str]]:
    """Return the measures that a stated number may be about: named ones, then those whose range holds it."""
    found: list[tuple[int, int, Measure, float, float, str]] = []
    for measure in scope.measures + scope.minor_measures + scope.totals:
        if measure.column and (bounds := bounds_of(stated, measure)):
            is_inside = measure.ladder[0][0] <= bounds[1] and bounds[0] <= measure.ladder[-1][0]
            is_named = measure.column in scope.named or measure.column.role == "value"
            heading = scope.headings[measure.column].words & ~stated.words
            is_beside = bool(heading & (stated.words * 0b111111111 >> 5)) if stated.words.bit_count() == 1 else False
            if is_inside or (is_named and not (stated.kind == "year" and measure.column.role == "value")):
                merit = 2 * is_inside + is_named + is_beside + (not measure.is_amount) - (measure.kind == "margin")
                merit += 3 * (measure in scope.totals)
                found.append((-merit, len(found), measure, *bounds, "inside" if is_inside else "outside"))
    return (entry[2:] for entry in sorted(found)[:MEASURES_A_NUMBER])


def _equalities(scope: Scope, matches: Sequence[Rows]) -> Iterator[Rows]:
    """Match the numbers and dates that the cells print in another form, or not at all."""
    known = [(match.step.column, match.words, match.value) for match in matches]
    for stated in scope.question.stated[:MAX_STATED]:
        for measure, low, high, fit in _measured(scope, stated):
            rows = measure.between(low, high)
            same_words = [found for column, words, found in known if words & stated.words and column is measure.column]
            is_found_elsewhere = any(words & stated.words for _, words, _ in known)
            is_asked = measure.column in scope.named or scope.question.may_be_claim
            if rows not in same_words and (rows or (is_asked and not is_found_elsewhere)):
                step = measuring(Op.EQUAL, measure, stated.words, stated.text, stated.kind, fit, _extent(scope, rows))
                yield scope.node(rows, step)


def _comparisons(scope: Scope) -> Iterator[Rows]:
    body = scope.table.body
    if "comparison" in scope.cues:
        for stated in scope.question.stated[: MAX_STATED // scope.thrift]:
            for measure, low, high, fit in _measured(scope, stated):
                above, below, level = measure.above(high), measure.below(low), measure.between(low, high)
                sides = {Op.ABOVE: above, Op.BELOW: below, Op.AT_LEAST: above | level, Op.AT_MOST: below | level}
                for op, rows in sides.items():
                    step = measuring(op, measure, stated.words, stated.text, stated.kind, fit, _extent(scope, rows))
                    yield scope.node(rows & body, step)
    signed = [m for m in scope.derived if m.kind in ("difference", "rise", "lead")]
    signed += [m for m in scope.likely_measures[:1] if m.kind == "number" and m.ladder and m.ladder[0][0] <= 0]
    for measure in signed:
        for op, side in ((Op.ABOVE, measure.above(0)), (Op.BELOW, measure.below(0)), (Op.EQUAL, measure.between(0, 0))):
            if rows := side & body:
                yield scope.node(rows, measuring(op, measure, 0, "0", "unstated"))
    for measure in scope.likely_measures[:1] if {"mean", "comparison"} <= scope.cues else []:
        if values := measure.within(body):
            yield scope.node(measure.above(fmean(values)) & body, measuring(Op.ABOVE_MEAN, measure))
            yield scope.node(measure.below(fmean(values)) & body, measuring(Op.BELOW_MEAN, measure))


def _ranges(scope: Scope, matches: Sequence[Rows]) -> Iterator[Rows]:
    stated = scope.question.stated[:MAX_STATED]
    for one, other in combinations(stated, 2):
        distance = other.words.bit_length() - one.words.bit_length()
        if one.kind != other.kind or not 0 < distance <= other.words.bit_count() + 2:
            continue
        for measure, start, _, fit in _measured(scope, one):
            if bounds := bounds_of(other, measure):
                rows = measure.between(min(start, bounds[0]), max(start, bounds[1])) & scope.table.body
                said = f"{one.text} and {other.text}"
                yield scope.node(rows, measuring(Op.BETWEEN, measure, one.words | other.words, said, one.kind, fit))
    if {"between", "from", "through"}.intersection(scope.question.words):
        for first, last in list(rival_pairs(matches))[:1]:
            places = members(first.value | last.value)
            yield scope.node((2 << places[-1]) - (1 << places[0]), ProgramStep(Op.THROUGH), first, last)


def rival_pairs(matches: Sequence[Rows]) -> Iterator[tuple[Rows, Rows]]:
    """Return two different things of one column, in the question's order."""
    for one, other in combinations(matches, 2):
        is_apart = not one.words & other.words and one.value != other.value
        if one.step.column is other.step.column and is_apart and one.value and other.value:
            yield (one, other) if one.words < other.words else (other, one)


def _unions(scope: Scope, matches: Sequence[Rows]) -> Iterator[Rows]:
    for one, other in list(rival_pairs(matches))[:3]:
        yield scope.node(one.value | other.value, ProgramStep(Op.EITHER), one, other)
    lists: dict[Column | None, list[Rows]] = {}
    for match in matches:
        alike = lists.setdefault(match.step.column, [])
        if match.value and not any(match.words & other.words or match.value & other.value for other in alike):
            alike.append(match)
    for alike in lists.values():
        if len(alike) > 2:
            yield scope.node(sum(match.value for match in alike), ProgramStep(Op.EITHER, traits=("list",)), *alike)


def _exclusions(scope: Scope, matches: Sequence[Rows]) -> Iterator[Rows]:
    body = scope.table.body
    if "negation" in scope.cues:
        for match in [*matches[:MAX_ANCHORS], *matches[MAX_ANCHORS:][-1:]]:
            if match.value:
                yield scope.node(body & ~match.value, ProgramStep(Op.EXCEPT, match.step.column), match)
    for column in scope.named[:2]:
        if body & ~column.filled:
            yield scope.node(body & ~column.filled, ProgramStep(Op.BLANK, column))
            yield scope.node(body & column.filled, ProgramStep(Op.FILLED, column))


def _relatives(scope: Scope, matches: Sequence[Rows]) -> Iterator[Rows]:
    table = scope.table
    anchors = [match for match in matches if 0 < match.value.bit_count() <= MAX_ANCHOR_ROWS]
    for rank, anchor in enumerate(anchors[: MAX_ANCHORS // scope.thrift]):
        others = table.body & ~anchor.value
        measures = [table.position] if "order" in scope.cues else []
        if measures:
            for op, rows in ((Op.NEXT, anchor.value << 1), (Op.PREVIOUS, anchor.value >> 1)):
                if rows & others:
                    yield scope.node(rows & others, ProgramStep(op), anchor)
        if rank == MAX_ANCHORS - 1:
            return
        if scope.cues & {"comparison", "order"}:
            measures += dict.fromkeys(scope.likely_measures + scope.times)
        for measure in measures:
            if anchor.step.column is not measure.column and (values := measure.within(anchor.value)):
                yield scope.node(measure.above(max(values)) & others, measuring(Op.ABOVE_ROW, measure), anchor)
                yield scope.node(measure.below(min(values)) & others, measuring(Op.BELOW_ROW, measure), anchor)
        for column in scope.likely_columns if "same" in scope.cues else []:
            rows = column.groups.get(column.cells[members(anchor.value)[0]], 0) & others
            if rows and column is not anchor.step.column:
                yield scope.node(rows, ProgramStep(Op.SAME, column), anchor)
