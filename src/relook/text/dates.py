"""Printed dates and durations."""

import re
from datetime import date
from typing import NamedTuple

from relook.text.words import MONTHS

FIRST_YEAR, LAST_YEAR = 1000, 2100
# Dates printed with no year are put in a leap year, so that each of them exists.
ANY_YEAR = 2000

_MONTH_NUMBER = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_MONTH = rf"\b(?P<month>{'|'.join([*MONTHS, 'sept', *_MONTH_NUMBER])})\b\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b", r"(?:[ ,/-]*(?P<year>\d{4}|(?<=-)\d\d|'\d\d)\b)?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>\d{4}) ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<day>\d\d?)\b",
        r"\b(?P<month>\d\d?)(?P<mark>[/.]| ?- ?)(?P<day>\d\d?)(?P=mark)(?P<year>\d{4}|(?<=/)\d\d)\b",
        rf"\b{_DAY}(?: of)?[ .-]*{_MONTH}{_YEAR}",
        rf"{_MONTH}(?: ?{_DAY})?{_YEAR}",
        rf"\bq(?P<quarter>[1-4])\b{_YEAR}",
    )
]
DURATION = re.compile(r"(?:(\d{1,3}) ?(?::|h ?))?(\d{1,3}) ?(?::|' ?)(\d\d(?!\d)(?:\.\d+)?)")


class Day(NamedTuple):
    year: int | None
    month: int
    day: int | None
    months: int
    """How many it lasts: three for a quarter."""
    span: tuple[int, int]

    def bounds(self, usual_year: int = ANY_YEAR) -> tuple[int, int]:
        """Return its first and last day, counted from the calendar's start."""
        year = self.year or usual_year
        first = date(year, self.month, 1).toordinal()
        if self.day:
            return first + self.day - 1, first + self.day - 1
        carry, month = divmod(self.month - 1 + self.months, 12)
        return first, date(year + carry, month + 1, 1).toordinal() - 1


def day_in(text: str, start: int = 0, *, day_first: bool = False) -> Day | None:
    """Return the first date of plain text. `day_first` settles 03/04/2020."""
    matches = [found for pattern in _DATES if (found := pattern.search(text, start))]
    if not matches:
        return None
    found = min(matches, key=re.Match.start)
    parts = found.groupdict()
    year = int(parts["year"].lstrip("'")) if parts["year"] else None
    if year is not None and year < 100:
        year += 2000 if year < 50 else 1900
    if year is not None and not FIRST_YEAR <= year <= LAST_YEAR:
        return None
    if quarter := parts.get("quarter"):
        return Day(year, 3 * int(quarter) - 2, None, 3, found.span())
    month, day = _MONTH_NUMBER.get(parts["month"][:3]) or int(parts["month"]), int(parts["day"] or 0)
    if "mark" in parts and day <= 12 and (day_first or month > 12):
        month, day = day, month
    return Day(year, month, day or None, 1, found.span()) if 1 <= month <= 12 and day <= 31 else None


def with_month_named(text: str) -> str:
    """`2020-09` is September, though `2008-09` may be a season."""
    found = re.fullmatch(r"((?:19|20)\d\d)-(0[1-9]|1[0-2])", text)
    return f"{MONTHS[int(found[2]) - 1]} {found[1]}" if found and (int(found[1]) + 1) % 100 != int(found[2]) else text


def seconds_in(text: str) -> float | None:
    found = DURATION.search(text)
    return int(found[1] or 0) * 3600 + int(found[2]) * 60 + float(found[3]) if found else None


def hour_in(text: str) -> float | None:
    """Return the hours since midnight, of a text that is a time of day."""
    if not (found := re.fullmatch(r"(\d\d?)[:.h](\d\d)(?::\d\d)? ?(?:([ap])\.?m\.?)?", text.strip().lower())):
        return None
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return hour + int(found[2]) / 60


def is_year(value: float) -> bool:
    return FIRST_YEAR <= value <= LAST_YEAR and value == int(value)
