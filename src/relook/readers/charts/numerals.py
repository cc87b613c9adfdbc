"""Numbers as charts print them, and as they are written back."""

import math
import re
from collections.abc import Sequence

from relook.text.numbers import format_number, parse_quantity, read_quantity

# A tick beside a label is read as a dash, and a caption has its share in brackets: neither is an accountant's minus.
_NOT_A_SIGN = re.compile(r"^\W*\(|\d[-−–—]\s*$")


def value_of(text: str) -> float | None:
    return None if _NOT_A_SIGN.search(text) else parse_quantity(text)


def with_minus(text: str) -> str:
    """On a bar that hangs from the baseline, brackets round the whole number are a minus: `(16)%`, `($5)`."""
    bracketed = re.fullmatch(r"([^\w(]?)\(([^()]+)\)(\S{0,3})", text)
    return f"-{number}" if bracketed and value_of(number := "".join(bracketed.groups())) is not None else text


def form_of(text: str) -> str:
    """Return what a number has besides its digits and its sign, such as `$` or `%`. One series keeps to one form."""
    return re.sub(r"[\d\s.,()+\-−–]", "", text)


def rounding_of(text: str) -> float:
    """Return how far a value may be from this print of it: 0.05 for `2.5`, and 50 for `2.5k`."""
    found = read_quantity(text)
    return 0.5 / math.pow(10, found.reading().decimals) * abs(found.factor) if found else 0.0


def rounded(measures: Sequence[tuple[float, float]]) -> list[str]:
    """Write measured values as text. Each comes with what a pixel is worth there.

    No value is finer than a pixel, since more digits would be made up. They are coarser if they all agree with that.
    """
    measures = [(value, max(pixel, 1e-12)) for value, pixel in measures]

    def to(coarser: int) -> list[float]:
        return [round(value, -math.floor(math.log10(pixel)) - coarser) for value, pixel in measures]

    def fits(near: list[float]) -> bool:
        return all(abs(a - value) <= 1.5 * pixel for a, (value, pixel) in zip(near, measures, strict=True))

    return list(map(format_number, next((near for near in map(to, (3, 2, 1)) if fits(near)), to(0))))
