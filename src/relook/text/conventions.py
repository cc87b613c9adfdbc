"""How a document writes its numbers and dates."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from relook.text.numbers import DecimalMark, readings_of

# Digits with a mark among them. Those that touch a word are a code, and those in square brackets a citation.
_MARKED = re.compile(r"(?<![\d.,\[/])(?<![^\W\d_])\d+(?:[.,]\d+)+(?![\d\]/])", re.ASCII)
_DATE = re.compile(r"(?<![\d./-])(\d\d?)([./]| ?- ?)(\d\d?)\2(?:(?:1[89]|20)\d\d|(?<=/)\d\d)(?![\d/])", re.ASCII)
# `3.1` may be a section and `1,2` a list, but `1.234,5` and `0,75` can be nothing else.
WEAK_VOTE, STRONG_VOTE = 1.0, 3.0
# `1,250` settles nothing, but is so seldom a fraction that a few of them outweigh one stray `1,2`.
GROUPING_VOTE = 0.25
# A way of writing is settled when it has this many times the votes of the other.
MIN_LEAD = 2


@dataclass(frozen=True, slots=True)
class Convention:
    """None stands for what nothing has settled."""

    decimal_mark: DecimalMark | None = None
    day_first: bool | None = None


UNSETTLED = Convention()


def convention_of(texts: Iterable[str], fallback: Convention = UNSETTLED) -> Convention:
    """Return what these cells, or passages of prose, settle. The fallback gives what they leave open."""
    text = "\n".join(texts)
    mark = _decimal_mark(text) or fallback.decimal_mark
    orders = (_day_first(text), fallback.day_first, _day_first_by_currency(text))
    return Convention(mark, next((order for order in orders if order is not None), None))


def _decimal_mark(text: str) -> DecimalMark | None:
    votes, grouped = {".": 0.0, ",": 0.0}, 0.0
    for digits, count in Counter(_MARKED.findall(text)).items():
        readings = readings_of(digits)
        if len(readings) == 1:
            is_strong = digits[0] == "0" or digits.count(".") + digits.count(",") > 1
            votes[next(iter(readings))] += count * (STRONG_VOTE if is_strong else WEAK_VOTE)
        elif readings and "," in digits:
            grouped += count * GROUPING_VOTE
    if votes[","] > grouped and votes[","] >= MIN_LEAD * votes["."]:
        return ","
    return "." if votes["."] and votes["."] + grouped >= MIN_LEAD * votes[","] else None


def _day_first(text: str) -> bool | None:
    """No country puts the month first in a date with points."""
    days_first = months_first = 0
    for first, mark, second in _DATE.findall(text):
        one, other = int(first), int(second)
        days_first += 1 <= other <= 12 and (12 < one <= 31 or (mark == "." and one <= 12))
        months_first += 1 <= one <= 12 < other <= 31
    if days_first > MIN_LEAD * months_first:
        return True
    return False if months_first > MIN_LEAD * days_first else None


def _day_first_by_currency(text: str) -> bool | None:
    """The countries that use these currencies all put the day first. The dollar settles nothing."""
    return True if sum(map(text.count, "£€₹₽₺")) > MIN_LEAD * text.count("$") else None
