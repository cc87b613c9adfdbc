"""What can be done with the numbers that a question selects. To add an operation, add a function here.

Its `cue` is a pattern of the words that ask for it. The ranker has learned to want every cue explained, so a new
operation is chosen without training. It gives None where it does not apply.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import correlation, fmean, median, stdev, variance
from typing import Literal, NamedTuple

from relook.text.numbers import format_number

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
    return next(own for own in OPERATIONS if own.name == name)


def growth(before: float, after: float) -> float | None:
    """In percent. A loss or a cost grows as its size does: from (100) to (150) is 50."""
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
_LISTING = (
    r"(?:which|what)(?: are| were| is| of)?(?: the)?(?: (?!year|was|did)\w+){0,2} (?:years|year\(s\)|"
    r"periods|dates|quarters|components|types|kinds|"
    r"categories|segments|items|"
    r"regions|classes|sources|areas|countries|elements|factors|parts)|list|consists? of|comprised?|composed|made up of"
)


@operation("one")
def value(own: Operands) -> Result:
    return Result(tuple(own.cells))


@operation("several")
def each(own: Operands) -> Result:
    return Result(tuple(own.cells[at] for at in sorted(range(len(own.cells)), key=own.turns.__getitem__)))


@operation("several", "respective(?:ly)?")
def each_in_turn(own: Operands) -> Result | None:
    return each(own)


@operation("two", _CHANGE, "difference")
def change(own: Operands) -> Result:
    before, after = own.values
    return Result(after - before, f"{_term(after)} - {_term(before)}")


@operation("two", f"{_GAP}|{_CHANGE}", "difference")
def excess(own: Operands) -> Result:
    first, second = own.values
    return Result(first - second, f"{_term(first)} - {_term(second)}")


@operation("two", _GAP, "difference")
def gap(own: Operands) -> Result:
    low, high = sorted(own.values)
    return Result(high - low, f"{_term(high)} - {_term(low)}")


@operation("two", rf"{_PERCENT}|growth(?: rate)?|rate of|{_CHANGE}", "percent")
def percentage_change(own: Operands) -> Result | None:
    before, after = own.values
    percent = growth(before, after)
    told = f"({_term(after)} - {_term(before)}) / {_term(before if after < 0 else abs(before))}"
    return None if percent is None else Result(percent, told)


@operation("two moments", unit="none")
def days(own: Operands) -> Result:
    (start, first), (end, last) = sorted(zip(own.values, own.cells, strict=True))
    return Result(end - start, f"The days from {first} to {last}")


@operation("two moments", unit="none")
def hours(own: Operands) -> Result:
    """An end that is before its start is on the next day."""
    return Result((own.values[1] - own.values[0]) % 24, f"The hours from {own.cells[0]} to {own.cells[1]}")


@operation("one and a number")
def times(own: Operands) -> Result | None:
    return Result(own.bound * own.values[0], f"{_term(own.bound)} × {_term(own.values[0])}") if own.bound else None


@operation("two", r"ratio|divided|times|multiple|proportion|per|over|relative", "none")
def ratio(own: Operands) -> Result | None:
    first, second = own.values
    return Result(first / second, f"{_term(first)} / {_term(second)}") if second else None


@operation("two", r"ratio|divided|times|multiple", "none")
def inverse_ratio(own: Operands) -> Result | None:
    first, second = own.values
    return Result(second / first, f"{_term(second)} / {_term(first)}") if first else None


@operation("several", _PART, "percent")
def share(own: Operands) -> Result | None:
    *parts, whole = own.values
    told = " + ".join(map(_term, parts))
    return Result(100 * sum(parts) / whole, f"{f'({told})' if parts[1:] else told} / {_term(whole)}") if whole else None


@operation("two", _PART, "percent")
def share_of_the_first(own: Operands) -> Result | None:
    whole, part = own.values
    return Result(100 * part / whole, f"{_term(part)} / {_term(whole)}") if whole else None


@operation("several", _SUM)
def total(own: Operands) -> Result:
    return Result(sum(own.values), own.added)


@operation("several", _MEAN)
def average(own: Operands) -> Result:
    return Result(fmean(own.values), f"({own.added}) / {len(own.values)}")


@operation("several", "median")
def middle(own: Operands) -> Result:
    return Result(median(own.values), "The median")


@operation("several", _HIGH)
def highest(own: Operands) -> Result:
    return Result((own.labels[own.sizes.index(max(own.sizes))],), "The highest")


@operation("several", _LOW)
def lowest(own: Operands) -> Result:
    return Result((own.labels[own.sizes.index(min(own.sizes))],), "The lowest")


@operation("several", _HIGH)
def highest_value(own: Operands) -> Result:
    return Result((own.cells[own.sizes.index(max(own.sizes))],), "The highest")


@operation("several", _LOW)
def lowest_value(own: Operands) -> Result:
    return Result((own.cells[own.sizes.index(min(own.sizes))],), "The lowest")


def _beyond(own: Operands, sign: int) -> tuple[str, ...]:
    bound = own.bound or 0.0
    values = own.sizes if bound > 0 else own.values
    return tuple(label for label, value in zip(own.labels, values, strict=True) if sign * (value - bound) > 0)


@operation("several", _ABOVE)
def those_above(own: Operands) -> Result | None:
    return Result(found, f"Over {_term(own.bound)}") if own.bound is not None and (found := _beyond(own, 1)) else None


@operation("several", _BELOW)
def those_below(own: Operands) -> Result | None:
    return Result(found, f"Under {_term(own.bound)}") if own.bound is not None and (found := _beyond(own, -1)) else None


@operation("several", f"how many|{_ABOVE}", "none")
def count_above(own: Operands) -> Result | None:
    return None if own.bound is None else Result(len(_beyond(own, 1)), f"The count of those over {_term(own.bound)}")


@operation("several", f"how many|{_BELOW}", "none")
def count_below(own: Operands) -> Result | None:
    return None if own.bound is None else Result(len(_beyond(own, -1)), f"The count of those under {_term(own.bound)}")


@operation("several", "how many", "none")
def count(own: Operands) -> Result:
    return Result(len(own.values), "Their count")


@operation("several", _LISTING)
def names(own: Operands) -> Result:
    return Result(tuple(dict.fromkeys(own.labels)), "They are")


@operation("two series", f"{_MEAN}|{_GAP}", "difference")
def gap_of_averages(own: Operands) -> Result:
    first, second = map(fmean, own.halves)
    return Result(first - second, f"Of the averages, {_term(first)} - {_term(second)}")


@operation("two series", f"{_SUM}|{_GAP}", "difference")
def gap_of_totals(own: Operands) -> Result:
    first, second = map(sum, own.halves)
    return Result(first - second, f"Of the totals, {_term(first)} - {_term(second)}")


@operation("two series", _SUM)
def total_of_both(own: Operands) -> Result:
    return Result(sum(own.values), own.added)


@operation("several", r"cagr|compound(?:ed)?(?: annual)?(?: growth)?(?: rate)?", "percent", special=True)
def compound_growth(own: Operands) -> Result | None:
    first, last = own.values[0], own.values[-1]
    if not own.years or min(first, last) <= 0:
        return None
    return Result(
        100 * ((last / first) ** (1 / own.years) - 1), f"({_term(last)} / {_term(first)})^(1/{own.years}) - 1"
    )


@operation("several", r"standard deviation|std\.? ?dev", special=True)
def standard_deviation(own: Operands) -> Result:
    return Result(stdev(own.values), "The sample's standard deviation")


@operation("several", r"(?:sample|statistical) variance", "none", special=True)
def sample_variance(own: Operands) -> Result:
    return Result(variance(own.values), "The sample's variance")


# A series has a direction when its values follow their order at least this closely.
MIN_TREND_CORRELATION = 0.5


_DIRECTION = r"(?:increas|ris|grow|decreas|fall|shrink|declin)ing"


@operation("several", rf"(?:overall |general )?trend(?:s|ing|ed)?|{_DIRECTION} or {_DIRECTION}", special=True)
def trend(own: Operands) -> Result:
    if len(set(own.values)) == 1:
        return Result(("flat",), "The trend")
    fit = correlation(range(len(own.values)), own.values)
    word = "fluctuating" if abs(fit) < MIN_TREND_CORRELATION else "increasing" if fit > 0 else "decreasing"
    return Result((word,), f"From {own.cells[0]} to {own.cells[-1]}, the trend")


def _overtakings(own: Operands) -> list[tuple[str, bool]]:
    """Where the lead has changed hands, and whether the first series took it."""
    leads = [(label, a > b) for label, a, b in zip(own.labels, *own.halves, strict=False) if a != b]
    return [now for before, now in pairwise(leads) if before[1] != now[1]]


@operation("two series", r"overt(?:ake|ook|akes)|pulls? ahead|first (?:exceed|surpass|pass)\w*", special=True)
def overtaking(own: Operands) -> Result:
    found = [label for label, is_first in _overtakings(own) if is_first]
    return Result((found[0] if found else "never",), "The first point at which it has moved ahead")


@operation(
    "two series", r"(?:when|where|which \w+|what \w+)(?= .*\b(?:cross|intersect))|cross\w*|intersect\w*", special=True
)
def crossings(own: Operands) -> Result:
    return Result(tuple(label for label, _ in _overtakings(own)) or ("never",), "The first point after each crossing")


@operation(
    "two series", r"how (?:many times|often)(?= .*\b(?:cross|intersect))|cross\w*|intersect\w*", "none", special=True
)
def count_of_crossings(own: Operands) -> Result:
    return Result(len(_overtakings(own)), "The count of crossings")
