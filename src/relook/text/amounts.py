"""The amount that a cell holds among other text, as in `W 24–14` or `about 3 million`, to order and compare it by."""

import re
from typing import Literal, NamedTuple

from relook.text.dates import is_year
from relook.text.numbers import CURRENCY, DIGITS, DecimalMark, Quantity, plain_signs, read_quantity

# Longer runs of digits are codes.
MAX_DIGITS = 18

# A dash after a word or a number joins them, and is no sign.
_FIRST_NUMBER = re.compile(rf"(?:(?<![\w)] )(?<![\w)])- ?)?(?:(?:{CURRENCY}) ?-?)?{DIGITS}(?: ?(?:%|[A-Za-z]+))?")
_HEIGHT = re.compile(r"(\d) ?(?:ft|'|′) ?(\d\d?)(?!\d)")
_PAIR = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(?:[-/:]|to) ?(\d{1,9}(?:\.\d+)?)")
_BRACKETED = re.compile(r"\d.*\( ?(\d{1,9}(?:\.\d+)?)")


class Amount(NamedTuple):
    value: float
    form: Literal["bare", "percent", "money", "unit", "embedded"]
    """It is `unit` when words follow, and `embedded` when words come first."""


def amount_in(cell: str, mark: DecimalMark | None = None) -> Amount | None:
    """Return the first number in a cell."""
    if cell.isascii() and cell.isdigit():
        return Amount(float(cell), "bare") if len(cell) <= MAX_DIGITS else None
    if whole := read_quantity(cell):
        return _amount(whole, mark, "", whole.note.strip("*"))
    text = plain_signs(cell)
    if height := _HEIGHT.match(text):
        return Amount(int(height[1]) + int(height[2]) / 12, "unit")
    if not (found := _FIRST_NUMBER.search(text)):
        return None
    before, after = text[: found.start()].strip("+#~≈$€£ "), text[found.end() :].strip("*. ")
    if quantity := read_quantity(found[0]):
        return _amount(quantity, mark, before, after)
    first = read_quantity(re.split("[.,]", found[0])[0])  # of a list such as 1,2,3
    return first and _amount(first, mark, before, found[0])


def _amount(quantity: Quantity, mark: DecimalMark | None, before: str, after: str) -> Amount:
    value = quantity.value(mark)
    if before:
        return Amount(value, "embedded")
    if quantity.is_percent or quantity.currency:
        return Amount(value, "percent" if quantity.is_percent else "money")
    return Amount(value, "unit" if quantity.unit or after or abs(quantity.factor) != 1 else "bare")


def pair_in(text: str) -> tuple[float, float] | None:
    """Return the two numbers of `3-1`, of `1998-04`, whose end is 2004, or of `16.11 (107)`."""
    if found := _PAIR.search(text):
        first, second = float(found[1]), float(found[2])
        if is_year(first) and second < 100:
            second += first // 100 * 100 + (100 if second < first % 100 else 0)
        return first, second
    found = _BRACKETED.search(text)
    return (amount.value, float(found[1])) if found and (amount := amount_in(text)) else None
