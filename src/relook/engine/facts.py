"""One printed value with the labels that say what it is, and the passage that holds it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from relook.document.elements import Element, Text
from relook.geometry import Box
from relook.text.conventions import Convention
from relook.text.dates import day_in
from relook.text.numbers import CURRENCY, Quantity, read_quantity
from relook.text.words import CARDINALS, MONTHS, plain

Span = tuple[int, int]

# In characters.
MAX_LEAD = 70

TICKS, CROSSES = frozenset("✓✔☑✅√☒"), frozenset("✗✘✕×☐❌")

_MONTH = rf"(?i:{'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"{_DAY}[ -]{_MONTH},?(?:[ -]\d{{4}}|-\d\d)?|(?=[A-Z]){_MONTH} (?:{_DAY}\b(?:,? ?\d{{4}})?|\d{{4}})|"
    r"\d\d?[/.-]\d\d?[/.-]\d\d(?:\d\d)?|\d{4}[/.-]\d\d[/.-]\d\d"
)
_NUMERIC_DATE = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d\d")
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?(?i:[ap]\.?m\b))?"
_AMOUNT = (
    rf"(?:(?:{CURRENCY}) ?)?(?:\(\d+(?:[.,]\d+)*\)|-?\d+(?:[.,]\d+)*|(?i:{'|'.join(CARDINALS[2:])})\b)"
    r"(?: ?(?:thousand|million|billion|trillion)\b|(?:k|m|M|bn|B)\b)?"
    r"(?: ?%| ?€(?! ?\d)| per ?cent\b|[ -](?:year|month|week|day|hour|minute)s?\b)?"
)
_CODE = r"\w+(?:[-/]\w+)*\d\w*(?:[-/]\w+)*"
_ADDRESS = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:https?://|www\.)\S*\w"
_VALUE = re.compile(rf"(?<![\w.,/-])(?:{_ADDRESS}|{_DATE}|{_TIME}|{_AMOUNT}|{_CODE})(?![\w/]|-\w|[.,]\d)")


@dataclass(frozen=True, eq=False)
class Fact:
    """A cell, a chart's mark, a field, a tick, a short line of text, or a number in a sentence."""

    text: str
    """As printed."""
    value: float | date | bool | None
    span: Span
    """Where its passage's text says it, with its label if that is next to it."""
    page: int
    box: Box
    confidence: float
    labels: tuple[str, ...] = ()
    """Its section, row and column, or its field's label."""
    year: int | None = None
    scale: float | None = None
    """What the number is printed in, such as 1000, if its table says so."""
    cell: tuple[int, int] | None = None
    is_estimate: bool = False
    doubt: str = ""
    """Why its value may be read in two ways."""

    @property
    def name(self) -> str:
        return ", ".join(filter(None, self.labels[-2:]))

    @property
    def number(self) -> float | None:
        return self.value if isinstance(self.value, float) else None

    @property
    def quantity(self) -> Quantity | None:
        return read_quantity(self.text)

    @property
    def is_percent(self) -> bool:
        return "%" in self.text or "percent" in self.text


@dataclass(frozen=True, eq=False)
class Passage:
    """A row, a field, a short block, or a few sentences."""

    kind: Literal["row", "field", "line", "prose"]
    element: Element
    page: int
    box: Box
    text: str
    start: int
    """Where its own words start. Before them come the title or heading that it stands under."""
    facts: tuple[Fact, ...]

    @property
    def body(self) -> str:
        return self.text[self.start :]

    def box_of(self, span: Span) -> Box:
        if isinstance(self.element, Text):
            return self.element.box_of(self.text[slice(*span)])
        return next((fact.box for fact in self.facts if fact.span[0] <= span[0] < fact.span[1]), self.box)


def lead_of(*headings: str) -> str:
    """Return what a passage starts with, to say what it stands under."""
    joined = " / ".join(dict.fromkeys(" ".join(heading.split()) for heading in headings if heading.strip()))
    return f"{joined} | " if joined else ""


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def value_of(text: str, convention: Convention) -> float | date | bool | None:
    """Return the one tick, date or number that a text is."""
    if text in TICKS | CROSSES:
        return text in TICKS
    if quantity := read_quantity(text):
        return quantity.value(convention.decimal_mark)
    day = day_in(plain(text), day_first=bool(convention.day_first))
    if day and day.year and day.day:
        return date.fromordinal(day.bounds()[0])
    return float(CARDINALS.index(text.lower())) if text.lower() in CARDINALS else None


def doubt_of(text: str, convention: Convention) -> str:
    if convention.day_first is not None or not _NUMERIC_DATE.match(text):
        return ""
    readings = {value_of(text, replace(convention, day_first=order)) for order in (False, True)}
    return f"Nothing shows whether {text} puts the day or the month first." if len(readings) > 1 else ""


def value_spans(text: str) -> Iterator[Span]:
    """Find the dates, times, amounts, codes and internet addresses in a text."""
    return (found.span() for found in _VALUE.finditer(text))
