"""The one calculator, for a model's working and for formulas. An expression is parsed, and never run."""

import ast
import operator
from collections.abc import Callable
from statistics import fmean, median
from typing import Any

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: lambda base, power: base ** min(power, 100), ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum, "min": min, "max": max, "mean": fmean, "average": fmean, "median": median,
    "abs": lambda numbers: abs(numbers[0]), "round": lambda numbers: numbers[0],
}  # fmt: skip


def calculate(expression: ast.expr, known: Callable[[ast.expr], float | None]) -> float:
    """Return the expression's value, or raise `LookupError` if it is not arithmetic.

    `known` is asked about each part first. It gives the value of a part that it knows, such as a name, or else None.
    """
    if (value := known(expression)) is not None:
        return value
    match expression:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(sign, operand):
            return float(_OPERATORS[type(sign)](calculate(operand, known)))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return float(_OPERATORS[type(sign)](calculate(left, known), calculate(right, known)))
        case ast.List([only]):  # square brackets only group
            return calculate(only, known)
        case ast.Call(ast.Name(name), arguments):
            given = arguments[:1] if name == "round" else arguments
            items = [item for each in given for item in (each.elts if isinstance(each, ast.List) else [each])]
            return _FUNCTIONS[name.lower()]([calculate(item, known) for item in items])
    raise LookupError
