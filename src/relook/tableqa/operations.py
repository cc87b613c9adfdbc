"""What can be done with the numbers that a question selects. To add an operation, add a function here.

Its `cue` is a pattern of the words that ask for it. The ranker has learned to want every cue explained, so a new
operation is chosen without training. It gives None where it does not apply.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import ge, gt
from statistics import correlation, fmean, median, stdev
from typing import Literal, NamedTuple

from relook.tableqa.answers import SEPARATOR
from relook.tableqa.phrases import listing
from relook.text.numbers import format_number

# A series has a direction when its values follow their order at least this closely.
MIN_TREND_CORRELATION = 0.5

Takes = Literal["one", "two", "several", "two series", "two moments", "one and a number"]
Unit = Literal["same", "difference", "percent", "none"]


@dataclass(frozen=True, slots=True)
class Operands:
    values: Sequence[float]
    """In the order of time, or else in that of the question."""
    labels: Sequence[str]
    cells: Sequence[str]
    """As printed."""
    bound: float | None = None
    """The number that the question compares them with."""
    years: int = 0
    """From the first to the last."""
    turns: Sequence[int] = ()
    """Where the question names each one's year, among the years that it names."""
    is_inclusive: bool = False
    """A value that equals the bound counts too, as in "at least 5"."""

    @property
    def halves(self) -> tuple[Sequence[float], Sequence[float]]:
        middle = len(self.values) // 2
        return self.values[:middle], self.values[middle:]

    @property
    def sizes(self) -> Sequence[float]:
        """Costs that are all printed in brackets are compared by their size."""
        are_costs = all("(" in cell and "%" not in cell for cell in self.cells)
        return [abs(value) for value in self.values] if are_costs else self.values

    @property
    def added(self) -> str:
        return " + ".join(map(_term, self.values))


class Result(NamedTuple):
    value: float | tuple[str, ...]
    working: str = ""
    """It is followed by the value."""

    def told(self, read: Sequence[str], answer: str) -> str:
        """Return the working in sentences. `read` says what each operand is."""
        link = " =" if re.fullmatch(r"(?!Over|Under|The).*[\d)]", self.working) else ":"
        sum_up = f" {self.working}{link} {answer.replace(SEPARATOR, ', ')}." if self.working else ""
        return f"{listing(read, 'numbers are read')}.{sum_up}"


Compute = Callable[[Operands], Result | None]


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    takes: Takes
    cue: re.Pattern[str] | None
    unit: Unit
    compute: Compute
    is_special: bool
    """The search over lists of records has nothing like it, so its answer would be to another question."""


OPERATIONS: list[Operation] = []


def operation(
    takes: Takes, cue: str = "", unit: Unit = "same", *, special: bool = False
) -> Callable[[Compute], Compute]:
    def register(compute: Compute) -> Compute:
        pattern = re.compile(rf"(?<![a-z])(?:{cue})(?![a-z])") if cue else None
        OPERATIONS.append(Operation(compute.__name__.replace("_", " "), takes, pattern, unit, compute, special))
        return compute

    return register


def named(name: str) -> Operation:
    return next(known for known in OPERATIONS if known.name == name)


def growth(before: float, after: float) -> float | None:
    """Return the growth in percent. A loss or a cost grows as its size does: from (100) to (150) is 50."""
    return 100 * (after - before) / (before if after < 0 else abs(before)) if before else None


def _term(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)


RISE = r"increas\w*|gr[eo]w\w*|rise|rose|risen|gain\w*|improv\w*|go(?:ne)? up|went up|jump\w*"
FALL = r"decreas\w*|declin\w*|drop\w*|f[ae]ll\w*|reduc\w*|shr[aiu]nk|go(?:ne)? down|went down"
_CHANGE = rf"chang\w*|movement|varia(?:nce|tion)|differ\w*|{RISE}|{FALL}"
_GAP = (
    r"differ\w*|gap|minus|subtract\w*|exceed\w*|excluding|without|how (?:much|many) (?:\w+ )?(?:more|less|fewer|\w+er)"
)
_PERCENT = r"percent\w*|per cent|%"
_PART = rf"{_PERCENT}|proportion|share|portion|fraction|ratio|constitut\w*|make up|account\w* for"
_MEAN = r"average\w*|mean|avg"
_SUM = r"total|sum|combined|altogether|together|aggregate|cumulative|plus|add\w*"
_HIGH = r"(?:high|larg|great|bigg|long)e(?:r|st)|most|more|max\w*|peak\w*|best|the top"
_LOW = r"(?:low|small|few|short)e(?:r|st)|least|less\w*|min|minimum|worst"
_ABOVE = r"(?:more|greater|higher|larger|bigger) than|exceed\w*|above|over|surpass\w*|at least"
_BELOW = r"(?:less|lower|smaller|fewer) than|below|under|at most"
_DIRECTION = r"(?:increas|ris|grow|decreas|fall|shrink|declin)ing"
_CROSSING, _BEFORE_CROSSING = r"cross\w*|intersect\w*", r"(?= .*\b(?:cross|intersect))"
_LISTING = (
    r"(?:which|what)(?: are| were| is| of)?(?: the)?(?: (?!year|was|did)\w+){0,2} (?:years|year\(s\)|periods|dates|"
    r"quarters|components|types|kinds|categories|segments|items|regions|classes|sources|areas|countries|elements|"
    r"factors|parts)|list|consists? of|comprised?|composed|made up of"
)


@operation("one")
def value(operands: Operands) -> Result:
    return Result(tuple(operands.cells))


@operation("several")
def each(operands: Operands) -> Result:
    order = sorted(range(len(operands.cells)), key=operands.turns.__getitem__)
    return Result(tuple(operands.cells[at] for at in order))


@operation("several", "respective(?:ly)?")
def each_in_turn(operands: Operands) -> Result | None:
    return each(operands)


@operation("two", _CHANGE, "difference")
def change(operands: Operands) -> Result:
    before, after = operands.values
    return Result(after - before, f"{_term(after)} - {_term(before)}")


@operation("two", f"{_GAP}|{_CHANGE}", "difference")
def excess(operands: Operands) -> Result:
    first, second = operands.values
    return Result(first - second, f"{_term(first)} - {_term(second)}")


@operation("two", _GAP, "difference")
def gap(operands: Operands) -> Result:
    low, high = sorted(operands.values)
    return Result(high - low, f"{_term(high)} - {_term(low)}")


@operation("two", rf"{_PERCENT}|growth(?: rate)?|rate of|{_CHANGE}", "percent")
def percentage_change(operands: Operands) -> Result | None:
    before, after = operands.values
    percent = growth(before, after)
    told = f"({_term(after)} - {_term(before)}) / {_term(before if after < 0 else abs(before))}"
    return None if percent is None else Result(percent, told)


@operation("two moments", unit="none")
def days(operands: Operands) -> Result:
    (start, first), (end, last) = sorted(zip(operands.values, operands.cells, strict=True))
    return Result(end - start, f"The days from {first} to {last}")


@operation("two moments", unit="none")
def hours(operands: Operands) -> Result:
    """An end that is before its start is on the next day."""
    start, end = operands.values
    return Result((end - start) % 24, f"The hours from {operands.cells[0]} to {operands.cells[1]}")


@operation("one and a number")
def times(operands: Operands) -> Result | None:
    factor, (value,) = operands.bound, operands.values
    return Result(factor * value, f"{_term(factor)} × {_term(value)}") if factor else None


@operation("two", r"ratio|divided|times|multiple|proportion|per|over|relative", "none")
def ratio(operands: Operands) -> Result | None:
    first, second = operands.values
    return Result(first / second, f"{_term(first)} / {_term(second)}") if second else None


@operation("two", r"ratio|divided|times|multiple", "none")
def inverse_ratio(operands: Operands) -> Result | None:
    first, second = operands.values
    return Result(second / first, f"{_term(second)} / {_term(first)}") if first else None


@operation("several", _PART, "percent")
def share(operands: Operands) -> Result | None:
    *parts, whole = operands.values
    told = " + ".join(map(_term, parts))
    return Result(100 * sum(parts) / whole, f"{f'({told})' if parts[1:] else told} / {_term(whole)}") if whole else None


@operation("two", _PART, "percent")
def share_of_the_first(operands: Operands) -> Result | None:
    whole, part = operands.values
    return Result(100 * part / whole, f"{_term(part)} / {_term(whole)}") if whole else None


@operation("several", _SUM)
def total(operands: Operands) -> Result:
    return Result(sum(operands.values), operands.added)


@operation("several", _MEAN)
def average(operands: Operands) -> Result:
    return Result(fmean(operands.values), f"({operands.added}) / {len(operands.values)}")


@operation("several", "median")
def middle(operands: Operands) -> Result:
    return Result(median(operands.values), "The median")


@operation("several", _HIGH)
def highest(operands: Operands) -> Result:
    return Result((operands.labels[operands.sizes.index(max(operands.sizes))],), "The highest")


@operation("several", _LOW)
def lowest(operands: Operands) -> Result:
    return Result((operands.labels[operands.sizes.index(min(operands.sizes))],), "The lowest")


@operation("several", _HIGH)
def highest_value(operands: Operands) -> Result:
    return Result((operands.cells[operands.sizes.index(max(operands.sizes))],), "The highest")


@operation("several", _LOW)
def lowest_value(operands: Operands) -> Result:
    return Result((operands.cells[operands.sizes.index(min(operands.sizes))],), "The lowest")


def _beyond(operands: Operands, side: Literal["over", "under"], *, counting: bool = False) -> Result | None:
    """Return the labels of the values on that side of the question's number, or their count."""
    if (bound := operands.bound) is None:
        return None
    values, sign = operands.sizes if bound > 0 else operands.values, 1 if side == "over" else -1
    is_beyond, said = (ge, f"{side} or at") if operands.is_inclusive else (gt, side)
    labels = tuple(label for label, v in zip(operands.labels, values, strict=True) if is_beyond(sign * v, sign * bound))
    if counting:
        return Result(len(labels), f"The count of those {said} {_term(bound)}")
    return Result(labels, f"{said.capitalize()} {_term(bound)}") if labels else None


@operation("several", _ABOVE)
def those_above(operands: Operands) -> Result | None:
    return _beyond(operands, "over")


@operation("several", _BELOW)
def those_below(operands: Operands) -> Result | None:
    return _beyond(operands, "under")


@operation("several", f"how many|{_ABOVE}", "none")
def count_above(operands: Operands) -> Result | None:
    return _beyond(operands, "over", counting=True)


@operation("several", f"how many|{_BELOW}", "none")
def count_below(operands: Operands) -> Result | None:
    return _beyond(operands, "under", counting=True)


@operation("several", "how many", "none")
def count(operands: Operands) -> Result:
    return Result(len(operands.values), "Their count")


@operation("several", _LISTING)
def names(operands: Operands) -> Result:
    return Result(tuple(dict.fromkeys(operands.labels)), "They are")


@operation("two series", f"{_MEAN}|{_GAP}", "difference")
def gap_of_averages(operands: Operands) -> Result:
    first, second = map(fmean, operands.halves)
    return Result(first - second, f"Of the averages, {_term(first)} - {_term(second)}")


@operation("two series", f"{_SUM}|{_GAP}", "difference")
def gap_of_totals(operands: Operands) -> Result:
    first, second = map(sum, operands.halves)
    return Result(first - second, f"Of the totals, {_term(first)} - {_term(second)}")


@operation("two series", _SUM)
def total_of_both(operands: Operands) -> Result:
    return Result(sum(operands.values), operands.added)


@operation("several", r"cagr|compound(?:ed)?(?: annual)?(?: growth)?(?: rate)?", "percent", special=True)
def compound_growth(operands: Operands) -> Result | None:
    first, last = operands.values[0], operands.values[-1]
    if not operands.years or min(first, last) <= 0:
        return None
    rate = (last / first) ** (1 / operands.years) - 1
    return Result(100 * rate, f"({_term(last)} / {_term(first)})^(1/{operands.years}) - 1")


@operation("several", r"standard deviation|std\.? ?dev", special=True)
def standard_deviation(operands: Operands) -> Result:
    return Result(stdev(operands.values), "The sample's standard deviation")


@operation("several", rf"(?:overall |general )?trend(?:s|ing|ed)?|{_DIRECTION} or {_DIRECTION}", special=True)
def trend(operands: Operands) -> Result:
    if len(set(operands.values)) == 1:
        return Result(("flat",), "The trend")
    fit = correlation(range(len(operands.values)), operands.values)
    word = "fluctuating" if abs(fit) < MIN_TREND_CORRELATION else "increasing" if fit > 0 else "decreasing"
    return Result((word,), f"From {operands.cells[0]} to {operands.cells[-1]}, the trend")


def _overtakings(operands: Operands) -> list[tuple[str, bool]]:
    """Return each point where the lead changes hands, and whether the first series took it."""
    leads = [(label, a > b) for label, a, b in zip(operands.labels, *operands.halves, strict=False) if a != b]
    return [now for before, now in pairwise(leads) if before[1] != now[1]]


@operation("two series", r"overt(?:ake|ook|akes)|pulls? ahead|first (?:exceed|surpass|pass)\w*", special=True)
def overtaking(operands: Operands) -> Result:
    found = [label for label, is_first in _overtakings(operands) if is_first]
    return Result((found[0] if found else "never",), "The first point at which it has moved ahead")


@operation("two series", rf"(?:when|where|which \w+|what \w+){_BEFORE_CROSSING}|{_CROSSING}", special=True)
def crossings(operands: Operands) -> Result:
    points = tuple(label for label, _ in _overtakings(operands))
    return Result(points or ("never",), "The first point after each crossing")


@operation("two series", rf"how (?:many times|often){_BEFORE_CROSSING}|{_CROSSING}", "none", special=True)
def count_of_crossings(operands: Operands) -> Result:
    return Result(len(_overtakings(operands)), "The count of crossings")
