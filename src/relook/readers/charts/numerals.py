"""Numbers as charts print them, and as they are written back."""

import math
import re
from collections.abc import Sequence

from relook.text.numbers import format_number, parse_quantity

_WORDS = {"thousand": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "trillion": 1e12}
_WITH_WORD = re.compile(rf"(.*?\d) ?({'|'.join(_WORDS)})\b\D*", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}(?![\d,.]))")


def value_of(text: str) -> float | None:
    """Besides what `parse_quantity` takes: `2.5 million ha`, and `0,5`."""
    text = _DECIMAL_COMMA.sub(".", text)
    if found := _WITH_WORD.fullmatch(text):
        value = parse_quantity(found[1])
        return None if value is None else value * _WORDS[found[2].lower()]
    return parse_quantity(text)


def rounding_of(text: str) -> float:
    """How far the value may be from this print of it: 0.05 for `2.5`, and 50 for `2.5k`."""
    found = re.search(r"\d[\d ,]*(?:\.(\d+))?", _DECIMAL_COMMA.sub(".", text))
    if not found:
        return 0.0
    digits = float(re.sub("[ ,]", "", found[0]))
    return 0.5 / math.pow(10, len(found[1] or "")) * (abs(value_of(text) or 0) / digits if digits else 1)


def rounded(measures: Sequence[tuple[float, float]]) -> list[str]:
    """Each value, given with what a pixel is worth there.

    To no finer than a pixel, since more digits would be made up; and coarser, where every value agrees with that.
    """
    measures = [(value, max(pixel, 1e-12)) for value, pixel in measures]

    def to(coarser: int) -> list[float]:
        return [round(value, -math.floor(math.log10(pixel)) - coarser) for value, pixel in measures]

    def fits(near: list[float]) -> bool:
        return all(abs(a - value) <= 1.5 * pixel for a, (value, pixel) in zip(near, measures, strict=True))

    return list(map(format_number, next((near for near in map(to, (3, 2, 1)) if fits(near)), to(0))))
