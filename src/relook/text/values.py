"""What a cell's text measures: an amount, a date, a duration, or a pair such as a score or a range of years."""

import re
from datetime import date
from typing import NamedTuple

from relook.text.words import MONTHS, plain

MULTIPLES = {"k": 1e3, "thousand": 1e3, "mn": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9, "trillion": 1e12}
# After a currency sign, or as capitals, these are multiples too; otherwise `m` is metres.
SHORT_MULTIPLES = {"m": 1e6, "b": 1e9}
FIRST_YEAR, LAST_YEAR = 1000, 2100
# Dates printed with no year are put in a leap year, so that each of them exists.
ANY_YEAR = 2000
MAX_DIGITS = 18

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
_AMOUNT = re.compile(
    r"(?P<sign>(?<![\w)] )(?<![\w)])- ?)?(?P<currency>[$€£¥₹] ?)?(?P<late_sign>(?<=[$€£¥₹])-)?"
    r"(?P<digits>[1-9]\d{0,2}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?|\d{1,3}(?:\.\d{3})+,\d\d?|\d+(?:\.\d+|,\d\d?$)?|\.\d+)"
    r" ?(?P<unit>%|[a-z]+)?"
)
_HEIGHT = re.compile(r"(\d) ?(?:ft|'|′) ?(\d\d?)")
DURATION = re.compile(r"(?:(\d{1,3}) ?(?::|h ?))?(\d{1,3}) ?(?::|' ?)(\d\d(?:\.\d+)?)")
_PAIR = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(?:[-/:]|to) ?(\d{1,9}(?:\.\d+)?)")
_BRACKETED = re.compile(r"\d.*\( ?(\d{1,9}(?:\.\d+)?)")


class Amount(NamedTuple):
    value: float
    form: str
    """`bare`, `percent`, `money`, `unit` (words follow) or `embedded` (words come first)."""


class Day(NamedTuple):
    year: int | None
    month: int
    day: int | None
    months: int
    """How many it lasts: three for a quarter."""
    span: tuple[int, int]

    def bounds(self, usual_year: int = ANY_YEAR) -> tuple[int, int]:
        """Its first and last day, counted from the calendar's start."""
        year = self.year or usual_year
        first = date(year, self.month, 1).toordinal()
        if self.day:
            return first + self.day - 1, first + self.day - 1
        carry, month = divmod(self.month - 1 + self.months, 12)
        return first, date(year + carry, month + 1, 1).toordinal() - 1


def amount_in(cell: str) -> Amount | None:
    """The first number. One that is alone in brackets is negative, as accountants print it."""
    if cell.isascii() and cell.isdigit():
        return Amount(float(cell), "bare") if len(cell) <= MAX_DIGITS else None
    text = plain(cell).strip()
    found = _AMOUNT.search(text)
    if not found or len(found["digits"]) > 2 * MAX_DIGITS:
        return None
    digits, unit = found["digits"], found["unit"]
    if "," in digits[-3:]:
        digits = digits.replace(".", "").replace(",", ".")
    value = float(digits.replace(",", "").replace(" ", "")) * MULTIPLES.get(unit, 1)
    if unit in SHORT_MULTIPLES and (found["currency"] or cell.rstrip()[-1:].isupper()):
        value *= SHORT_MULTIPLES[unit]
    if height := _HEIGHT.match(text):
        return Amount(int(height[1]) + int(height[2]) / 12, "unit")
    before, after = text[: found.start()].strip("+#~≈$€£ "), text[found.end() :].strip("*. ")
    in_brackets = (before, after) == ("(", ")")
    if found["sign"] or found["late_sign"] or in_brackets:
        value = -value
    if before and not in_brackets:
        return Amount(value, "embedded")
    if unit == "%" or found["currency"]:
        return Amount(value, "percent" if unit == "%" else "money")
    return Amount(value, "unit" if unit or (after and not in_brackets) else "bare")


def day_in(text: str, start: int = 0, *, day_first: bool = False) -> Day | None:
    """The first date of plain text. `day_first` settles 03/04/2020."""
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


def seconds_in(text: str) -> float | None:
    found = DURATION.search(text)
    return int(found[1] or 0) * 3600 + int(found[2]) * 60 + float(found[3]) if found else None


def pair_in(text: str) -> tuple[float, float] | None:
    """The two numbers of `3-1`, of `1998-04`, whose end is 2004, or of `16.11 (107)`."""
    if found := _PAIR.search(text):
        first, second = float(found[1]), float(found[2])
        if is_year(first) and second < 100:
            second += first // 100 * 100 + (100 if second < first % 100 else 0)
        return first, second
    found, amount = _BRACKETED.search(text), amount_in(text)
    return (amount.value, float(found[1])) if found and amount else None


def is_year(value: float) -> bool:
    return FIRST_YEAR <= value <= LAST_YEAR and value == int(value)
