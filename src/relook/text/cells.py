"""The values of a table's cells. The column, then the table, then the document settles how a number is written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from math import log10
from statistics import median

from relook.text.conventions import UNSETTLED, Convention, convention_of
from relook.text.numbers import DOWN_ARROWS, UP_ARROWS, DecimalMark, Quantity, format_number, read_quantity
from relook.text.units import unit_named

# All that a float holds. A longer number is a code.
MAX_DIGITS = 15
# Beside whole numbers of this size, `12.400` is more likely twelve thousand than twelve.
MIN_SIZE_BESIDE_THOUSANDS = 100

_VERSION = re.compile(r"(\d+)\.(\d+)((?:\.\d+)*)")
_ORDINAL_OR_DECADE = re.compile(r"\d(?:st|nd|rd|th)\b|\b(?:1[89]|20)\d0'?s\b", re.I)
_YEAR_IN_BRACKETS = re.compile(r"\((?:1[89]|20)\d\d\)")
_ITEM_NUMBER = re.compile(r"\((\d{1,3})\)")
_LETTERED = re.compile(r"[\d.,]+( ?)([A-Z])")
_RAISED = re.compile(r"(\d+)⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_BRACKET = re.compile(r"\(([^()]*)\)")

_MARK_UNSETTLED = "nothing shows whether the point parts thousands or decimals"
_LETTER_UNSETTLED = "nothing shows whether the letter is a multiple, a unit or part of a code"
_POWER_UNSETTLED = "nothing shows whether the raised digit is a power or a footnote"
_ARROW_UNSETTLED = "nothing shows whether the arrow is its sign or its trend"
_CREDIT_UNSETTLED = "nothing shows whether Cr is a credit or a crore"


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
    doubt: str = ""
    """Why the number is only a guess, if the print can be read in two ways."""
    aside: str = ""
    """What the cell says besides the number, as in `12 (40%)`."""

    @property
    def why_text(self) -> str:
        """Why an export must keep the cell as printed. It is empty if the number says all that the cell does."""
        return self.doubt or ("it holds more than one number can" if self.aside else "")


def read_values(rows: Sequence[Sequence[str]], convention: Convention = UNSETTLED) -> list[list[Value | None]]:
    """A value for each cell of a table's body that is a number. `convention` is that of the document."""
    convention = convention_of(chain.from_iterable(rows), convention)
    columns = [read_column(cells, convention) for cells in zip_longest(*rows, fillvalue="")]
    return [[column[place] for column in columns[: len(row)]] for place, row in enumerate(rows)]


def read_column(cells: Sequence[str], convention: Convention = UNSETTLED) -> list[Value | None]:
    """`convention` is that of the table, and holds where the column does not settle its own."""
    cells = [cell.strip() for cell in cells]
    quantities = _quantities([cell for cell in dict.fromkeys(cells) if cell])
    if mark := convention_of(quantities).decimal_mark:
        values = {cell: _value(quantity, mark) for cell, quantity in quantities.items()}
    else:
        values = _with_mark_guessed(quantities, convention.decimal_mark)
    for settle in (_letters, _powers, _arrows, _credits, _asides):
        values |= settle(values, quantities)
    values = _in_one_unit(values)
    return [values.get(cell) for cell in cells]


def _quantities(cells: Sequence[str]) -> dict[str, Quantity]:
    """The cells that only look like numbers are left out."""
    if _are_versions(cells) or _are_item_numbers(cells) or all(map(_YEAR_IN_BRACKETS.fullmatch, cells)):
        return {}
    found = {cell: read for cell in cells if (read := read_quantity(cell)) and not _ORDINAL_OR_DECADE.search(cell)}
    units = Counter(quantity.unit.removesuffix("s") for quantity in found.values())

    def is_unit(unit: str) -> bool:
        """A word after a number is a unit if it is a known one, or recurs. `12A` is a seat."""
        is_letter = len(unit) == 1 and unit.isupper() and unit not in "WL"
        is_known = (not is_letter and bool(unit_named(unit))) or unit.upper() in ("CR", "DR") or _is_arrow(unit)
        return not unit or is_known or 2 * units[unit.removesuffix("s")] > len(cells)

    codes = _lettered_codes(found) | _powers_of_one_base(cells)
    return {cell: read for cell, read in found.items() if is_unit(read.unit) and not (_is_code(read) or cell in codes)}


def _is_code(quantity: Quantity) -> bool:
    digits, decimals = quantity.digits, quantity.reading().decimals
    is_padded = digits[0] == "0" and digits[1:2].isdigit()
    # Decimals past the cents are a float's own noise, and may be rounded away.
    return is_padded or sum(map(str.isdigit, digits)) - max(decimals - 2, 0) > MAX_DIGITS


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


def _are_item_numbers(cells: Sequence[str]) -> bool:
    """Losses in brackets do not count up one by one."""
    with_digits = [cell for cell in cells if any(map(str.isdigit, cell))]
    numbers = [int(found[1]) for cell in with_digits if (found := _ITEM_NUMBER.fullmatch(cell))]
    return len(numbers) == len(with_digits) > 1 and all(after == before + 1 for before, after in pairwise(numbers))


def _lettered_codes(quantities: dict[str, Quantity]) -> set[str]:
    """Beside `12A` or `1Y`, whose letters multiply nothing, `12B` and `3M` are codes too."""
    lettered = {cell: read for cell, read in quantities.items() if _LETTERED.fullmatch(cell) and read.digits.isdigit()}
    is_mixed = any(read.multiple for read in lettered.values()) and any(read.unit for read in lettered.values())
    return set(lettered) if is_mixed else set()


def _powers_of_one_base(cells: Sequence[str]) -> set[str]:
    """In `2⁸` beside `2¹⁰`, the raised digits are no footnotes. Only powers of ten are worked out."""
    bases = {cell: found[1] for cell in cells if (found := _RAISED.fullmatch(cell)) and found[1] != "10"}
    counts = Counter(bases.values())
    return {cell for cell, base in bases.items() if 2 * counts[base] > len(cells) > 1}


def _value(quantity: Quantity, mark: DecimalMark | None, doubt: str = "") -> Value:
    number, decimals = quantity.value(mark), quantity.reading(mark).decimals
    if abs(quantity.factor) < 1:
        decimals += round(-log10(abs(quantity.factor)))
    return Value(number, quantity.is_percent, quantity.currency, quantity.unit, decimals, doubt)


def _is_unclear(quantity: Quantity) -> bool:
    return len(set(quantity.readings.values())) > 1 and "." in quantity.digits and abs(quantity.factor) == 1


def _with_mark_guessed(quantities: dict[str, Quantity], inherited: DecimalMark | None) -> dict[str, Value]:
    """Read a column whose own digits do not show its decimal mark, as with `12.400` among whole numbers."""
    unclear = [read for read in quantities.values() if _is_unclear(read)]
    wholes = [size for size, decimals in (read.reading(".") for read in quantities.values()) if size and not decimals]
    mark, is_guess = inherited, False
    if any(read.usual_mark == "," for read in unclear):
        mark, is_guess = ",", inherited == "." and unclear[0].currency == "€"
    elif unclear and not inherited:
        # Three decimals are printed where they are needed, so they do not all end in a zero.
        is_round = all(read.digits.endswith("0") for read in unclear)
        is_guess = bool(wholes) or (is_round and len(unclear) > 1) or any(read.currency for read in unclear)
        mark = "," if is_guess and (median(wholes) >= MIN_SIZE_BESIDE_THOUSANDS if wholes else is_round) else "."
    return {
        cell: _value(read, mark, _MARK_UNSETTLED if is_guess else "") if _is_unclear(read) else _value(read, inherited)
        for cell, read in quantities.items()
    }


def _letters(values: dict[str, Value], quantities: dict[str, Quantity]) -> dict[str, Value]:
    """A lone K, M or B multiplies only if the column shows it. It may be kelvins, months or a seat."""
    lettered = {cell: found for cell in values if quantities[cell].multiple and (found := _LETTERED.fullmatch(cell))}
    multiples = {quantity.multiple for quantity in quantities.values() if quantity.multiple}
    if not lettered or len(multiples) > 1 or any(value.currency for value in values.values()):
        return {}
    (letter,), is_spaced = multiples, all(found[1] for found in lettered.values())
    has_decimals = any(values[cell].decimals for cell in lettered)
    # Nobody writes `2700K` for 2.7 million, or `300 K` beside a bare 950 for kelvins.
    is_thousands = letter == "K" and all(values[cell].number < 1e6 for cell in lettered)
    has_bare = len(lettered) < len(values)
    if (is_thousands and (has_bare or not is_spaced)) or (has_decimals and (has_bare or not is_spaced)):
        return {}
    doubt = "" if (is_spaced or letter == "K") and not has_bare else _LETTER_UNSETTLED
    return {
        cell: replace(values[cell], number=values[cell].number / quantities[cell].factor, unit=letter, doubt=doubt)
        for cell in lettered
    }


def _powers(values: dict[str, Value], quantities: dict[str, Quantity]) -> dict[str, Value]:
    """Among plain numbers, one `10²` may be ten with a footnote."""
    raised = [cell for cell in values if cell.startswith("10") and _RAISED.fullmatch(cell) and len(cell) == 3]
    if len(raised) != 1 or len(values) == 1 or any(abs(quantities[c].factor) != 1 for c in values if c not in raised):
        return {}
    return {raised[0]: replace(values[raised[0]], doubt=_POWER_UNSETTLED)}


def _is_arrow(unit: str) -> bool:
    return len(unit) == 1 and unit in UP_ARROWS + DOWN_ARROWS


def _arrows(values: dict[str, Value], quantities: dict[str, Quantity]) -> dict[str, Value]:
    """An arrow after a number is no unit. `9% ▼` may be a fall of 9%, or a level of 9% that has fallen."""
    return {
        cell: replace(value, unit="", number=-value.number, doubt=_ARROW_UNSETTLED)
        if value.unit in DOWN_ARROWS and value.is_percent and value.number > 0
        else replace(value, unit="", aside=value.unit if value.number > 0 and value.unit in DOWN_ARROWS else "")
        for cell, value in values.items()
        if _is_arrow(value.unit)
    }


def _credits(values: dict[str, Value], quantities: dict[str, Quantity]) -> dict[str, Value]:
    """A debit is negative, as on a bank statement. Among unmarked charges, as on a bill, a credit is negative."""
    marked = {cell: value.unit.upper() for cell, value in values.items() if value.unit.upper() in ("CR", "DR")}
    sides = set(marked.values())
    if len(sides) == 1 and len(marked) == len(values):
        return {}
    negative = "DR" if "DR" in sides else "CR"
    return {
        cell: replace(
            values[cell],
            number=abs(values[cell].number) * (-1 if side == negative else 1) + 0.0,
            unit="",
            doubt=_CREDIT_UNSETTLED if negative == "CR" and values[cell].unit != "CR" else values[cell].doubt,
        )
        for cell, side in marked.items()
    }


def _asides(values: dict[str, Value], quantities: dict[str, Quantity]) -> dict[str, Value]:
    """A bracket with one character is a footnote's mark, unless most of the column has a number there."""
    brackets = {cell: found[1] for cell in values if (found := _BRACKET.search(quantities[cell].note))}
    is_usual = 2 * sum(map(str.isdigit, brackets.values())) > len(values) > 1
    return {cell: replace(values[cell], aside=f"({text})") for cell, text in brackets.items() if text[1:] or is_usual}


def _in_one_unit(values: dict[str, Value]) -> dict[str, Value]:
    names = Counter(value.unit for value in values.values() if value.unit)
    units = {name: unit for name in names if (unit := unit_named(name))}
    if len(set(units.values())) < 2:
        return values
    usual = max(units, key=lambda name: (names[name], -units[name].size))

    def converted(value: Value) -> Value:
        unit = units.get(value.unit)
        if not unit or unit.dimension != units[usual].dimension:
            return value
        number = float(f"{value.number * unit.size / units[usual].size:.12g}")
        decimals = value.decimals if unit == units[usual] else len(format_number(number).partition(".")[2])
        return replace(value, number=number, unit=usual, decimals=decimals)

    return {cell: converted(value) for cell, value in values.items()}
