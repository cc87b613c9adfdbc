"""The values of a table's cells. The column, then the table, then the document settles how a number is written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from statistics import median

from relook.text.conventions import UNSETTLED, Convention, convention_of
from relook.text.numbers import DecimalMark, Quantity, format_number, read_quantity
from relook.text.units import unit_named

# All that a float holds. A longer number is a code.
MAX_DIGITS = 15
# Beside whole numbers of this size, `12.400` is more likely twelve thousand than twelve.
MIN_SIZE_BESIDE_THOUSANDS = 100

_VERSION = re.compile(r"(\d+)\.(\d+)((?:\.\d+)*)")
_ORDINAL_OR_DECADE = re.compile(r"\d(?:st|nd|rd|th)\b|\b(?:1[89]|20)\d0'?s\b", re.I)
_YEAR_IN_BRACKETS = re.compile(r"\((?:1[89]|20)\d\d\)")


@dataclass(frozen=True, slots=True)
class Value:
    number: float
    """Signed, with a multiple such as `M` applied. A percentage is in points."""
    is_percent: bool = False
    currency: str = ""
    unit: str = ""
    """In a column of `900 g` and `2 kg`, all values are given in the commonest unit."""
    decimals: int = 0
    """As printed."""
    is_doubtful: bool = False
    """Nothing settles whether its mark parts thousands or decimals, so the number is a guess."""


def read_values(rows: Sequence[Sequence[str]], convention: Convention = UNSETTLED) -> list[list[Value | None]]:
    """A value for each cell of a table's body that is a number. `convention` is that of the document."""
    convention = convention_of(chain.from_iterable(rows), convention)
    columns = [read_column(cells, convention) for cells in zip_longest(*rows, fillvalue="")]
    return [[column[place] for column in columns[: len(row)]] for place, row in enumerate(rows)]


def read_column(cells: Sequence[str], convention: Convention = UNSETTLED) -> list[Value | None]:
    """`convention` is that of the table, and holds where the column does not settle its own."""
    quantities = _quantities([cell.strip() for cell in dict.fromkeys(cells)])
    mark = convention_of(quantities, convention).decimal_mark
    values = {cell: _value(quantity, mark) for cell, quantity in quantities.items()}
    if mark is None:
        values |= _guesses(quantities)
    values = _in_one_unit(values)
    return [values.get(cell.strip()) for cell in cells]


def _quantities(cells: Sequence[str]) -> dict[str, Quantity]:
    """Without the cells that only look like numbers."""
    filled = list(filter(None, cells))
    if _are_versions(filled) or all(map(_YEAR_IN_BRACKETS.fullmatch, filled)):
        return {}
    found = {cell: own for cell in filled if (own := read_quantity(cell)) and not _ORDINAL_OR_DECADE.search(cell)}
    units = Counter(quantity.unit.removesuffix("s") for quantity in found.values())

    def is_unit(unit: str) -> bool:
        """A word after a number is a unit if it is a known one, or recurs. `12A` is a seat."""
        is_letter = len(unit) == 1 and unit.isupper() and unit not in "WL"
        return not unit or (not is_letter and bool(unit_named(unit))) or 2 * units[unit.removesuffix("s")] > len(filled)

    return {cell: own for cell, own in found.items() if is_unit(own.unit) and not _is_code(own.digits)}


def _is_code(digits: str) -> bool:
    is_padded = digits[0] == "0" and digits[1:2].isdigit()
    return is_padded or (digits.isdigit() and len(digits) > MAX_DIGITS)


def _are_versions(cells: Sequence[str]) -> bool:
    """No way of printing amounts gives `3.10` beside `3.1` or `3.9`, or `3.1.4`."""
    versions = [found for cell in cells if (found := _VERSION.fullmatch(cell))]
    if 2 * len(versions) <= len(cells):
        return False
    short = {found[1] for found in versions if len(found[2]) == 1}
    return any(
        (found[3] and not read_quantity(found[0])) or (found[1] in short and re.fullmatch("[1-9]0", found[2]))
        for found in versions
    )


def _value(quantity: Quantity, mark: DecimalMark | None) -> Value:
    decimals = quantity.reading(mark).decimals
    return Value(quantity.value(mark), quantity.is_percent, quantity.currency, quantity.unit, decimals)


def _guesses(quantities: dict[str, Quantity]) -> dict[str, Value]:
    """For cells such as `12.400` among whole numbers. Where every cell has three decimals, they are decimals."""
    unclear = {cell: own for cell, own in quantities.items() if own.is_ambiguous and "." in own.digits}
    wholes = [own.reading().size for own in quantities.values() if not own.reading().decimals and own.reading().size]
    if not unclear or not wholes:
        return {}
    mark: DecimalMark = "," if median(wholes) >= MIN_SIZE_BESIDE_THOUSANDS else "."
    return {cell: replace(_value(own, mark), is_doubtful=True) for cell, own in unclear.items()}


def _in_one_unit(values: dict[str, Value]) -> dict[str, Value]:
    names = Counter(value.unit for value in values.values() if value.unit)
    units = {name: unit for name in names if (unit := unit_named(name))}
    if len(set(units.values())) < 2:
        return values
    usual = max(units, key=lambda name: (names[name], -units[name].size))

    def converted(value: Value) -> Value:
        own = units.get(value.unit)
        if not own or own.dimension != units[usual].dimension:
            return value
        number = float(f"{value.number * own.size / units[usual].size:.12g}")
        decimals = value.decimals if own == units[usual] else len(format_number(number).partition(".")[2])
        return replace(value, number=number, unit=usual, decimals=decimals)

    return {cell: converted(value) for cell, value in values.items()}
