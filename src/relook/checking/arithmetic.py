"""Compute a model's working again. It is parsed, never run."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from relook.text.numbers import read_quantity

MAX_LENGTH = 4000

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: lambda base, power: base ** min(power, 100), ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum, "min": min, "max": max, "mean": fmean, "average": fmean, "median": median,
    "abs": lambda own: abs(own[0]), "round": lambda own: own[0],
}  # fmt: skip
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "$": "", "€": "", "£": "", "%": ""})


@dataclass(frozen=True, slots=True)
class Working:
    value: float
    figures: tuple[float, ...]
    """Those that it starts from, without their signs."""


def computed(working: str) -> Working | None:
    """Of what stands before any `=`. None if it is not arithmetic."""
    text = re.split(r"(?<![<>=!])=(?!=)|≈", working[:MAX_LENGTH].translate(_SIGNS))[0].strip(" `.")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", "*", text))
    figures: list[float] = []
    try:
        return Working(float(_value(ast.parse(text, mode="eval").body, figures)), tuple(figures))
    except (SyntaxError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr, figures: list[float]) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            figures.append(float(number))
            return float(number)
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_value(node.operand, figures))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_value(node.left, figures), _value(node.right, figures))
        case ast.Compare(ops=[comparison], comparators=[other]):
            return _OPERATORS[type(comparison)](_value(node.left, figures), _value(other, figures))
        case ast.List(elts=[only]):  # square brackets only group
            return _value(only, figures)
        case ast.Call(func=ast.Name(id=name)):
            given = node.args[:1] if name == "round" else node.args
            items = [item for each in given for item in (each.elts if isinstance(each, ast.List) else [each])]
            return _FUNCTIONS[name.lower()]([_value(item, figures) for item in items])
    raise ValueError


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
