"""Compute a model's working again. It is parsed, never run."""

import ast
import re
from dataclasses import dataclass

from relook.text.calculator import calculate
from relook.text.numbers import read_quantity

MAX_LENGTH = 4000

_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "$": "", "€": "", "£": "", "%": ""})


@dataclass(frozen=True, slots=True)
class Working:
    value: float
    numbers: tuple[float, ...]
    """Those that it starts from, without their signs."""


def computed(working: str) -> Working | None:
    """Of what stands before any `=`. None if it is not arithmetic."""
    text = re.split(r"(?<![<>=!])=(?!=)|≈", working[:MAX_LENGTH].translate(_SIGNS))[0].strip(" `.")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", "*", text))
    numbers: list[float] = []

    def note(part: ast.expr) -> None:
        if isinstance(part, ast.Constant) and isinstance(part.value, int | float):
            numbers.append(float(part.value))

    try:
        return Working(calculate(ast.parse(text, mode="eval").body, note), tuple(numbers))
    except (SyntaxError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError):
        return None


def comes_to(value: float, answer: str) -> bool | None:
    """As far as the answer's own rounding shows. None if the answer is not a number or a yes or no."""
    if (truth := {"yes": 1, "true": 1, "no": 0, "false": 0}.get(answer.casefold())) is not None:
        return value == truth if value in (0, 1) else None
    if not (said := read_quantity(answer)):
        return None
    size, slack = said.value() / abs(said.factor), 0.5001 * 10.0 ** -said.reading().decimals
    # A share may be worked out as a fraction, and an amount in another scale than it is given in.
    scales = [1, *([100] if said.is_percent else []), *([1 / abs(said.factor), 1e-3] if abs(said.factor) > 1 else [])]
    return any(abs(value * scale - size) <= slack for scale in scales)
