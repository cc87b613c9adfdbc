"""The formulas of measures such as a margin, from the shipped file and the user's own."""

import ast
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from relook.errors import InputError
from relook.settings import config_path
from relook.text.calculator import calculate
from relook.text.periods import without_years
from relook.text.search import terms
from relook.text.words import has_run

FILE_NAME = "formulas.toml"
UNITS = ("ratio", "percent", "amount")

_START, _END = r"(?:^|\b(?:is|was|were|are|the)\b )", r"(?= (?:in|for|at|as of|of)\b|\s*[,.?]|$)"
_QUOTIENTS = [
    (re.compile(pattern), unit)
    for pattern, unit in (
        (rf"ratio of (?P<over>.+?) to (?P<under>.+?){_END}", "ratio"),
        (rf".*{_START}(?P<over>.+?)[ -]to[ -](?P<under>.+?)(?: ratio|{_END})", "ratio"),
        (rf".*{_START}(?P<over>.+?) divided by (?P<under>.+?){_END}", "ratio"),
        (rf".*{_START}(?P<over>.+?) as a (?:percent(?:age)?|%|share) of (?P<under>.+?){_END}", "percent"),
    )
]
_PERIOD = re.compile(r"\b(?:fy|cy|fiscal(?: year)?|year[ -]end)\b| - ")
# Statements print these with either sign.
_COSTS = ("cost_of_sales", "income_tax", "interest_expense", "depreciation", "capital_expenditure", "dividends")
_FUNCTIONS = ("abs", "average", "previous")

Lookup = Callable[[str, int], float | None]
"""Gives an item's value so many years before the one that is asked about."""


@dataclass(frozen=True, slots=True)
class Formula:
    key: str
    names: tuple[str, ...]
    expression: ast.expr
    unit: str

    @property
    def is_an_item(self) -> bool:
        return isinstance(self.expression, ast.Name)

    @property
    def told(self) -> str:
        return ast.unparse(self.expression).replace("_", " ")


Named = tuple[Formula, str]
"""A formula, with the name that a question uses for it."""


@dataclass(frozen=True, slots=True)
class Formulas:
    items: dict[str, list[str]]
    formulas: dict[str, Formula]

    def named_in(self, question: str) -> Named | None:
        """Find the formula that is named. The longest name wins, so `gross profit margin` is not `profit margin`."""
        if quotient := self._quotient_in(question):
            return quotient, quotient.names[0]
        named = [(formula, name) for formula in self.formulas.values() for name in formula.names]
        return _longest_in([term for term in terms(question) if term != "percent"], named)

    def item_in(self, question: str) -> Named | None:
        """Find the item that is named. A statement may print it under another of its labels."""
        labels = ((key, name) for key, names in self.items.items() for name in names)
        named = [(Formula("", (name,), ast.Name(key), "amount"), name) for key, name in labels]
        return _longest_in(terms(question), named)

    def _quotient_in(self, question: str) -> Formula | None:
        """Make a formula of one known thing over another, as in `the ratio of sales to working capital`."""
        said = " ".join(_PERIOD.sub(" ", without_years(question)).split())
        keys = {tuple(terms(name)): key for key, names in self.items.items() for name in (*names, key)}
        keys |= {tuple(terms(name)): formula.key for formula in self.formulas.values() for name in formula.names}
        for pattern, unit in _QUOTIENTS:
            if found := pattern.search(said):
                over, under = (_operand(terms(found[side]), keys) for side in ("over", "under"))
                name = f"{found['over']} to {found['under']}".removeprefix("the ")
                if over and under and keys.get(tuple(terms(name))) not in self.formulas:
                    return Formula("", (name,), ast.parse(f"{over} / {under}", mode="eval").body, unit)
        return None

    def items_of(self, formula: Formula, within: tuple[str, ...] = ()) -> Iterator[str]:
        for key in _keys_in(formula.expression):
            yield from [key] if key in self.items else ()
            if key in self.formulas and key not in within:
                yield from self.items_of(self.formulas[key], (*within, key))

    def value(self, formula: Formula, lookup: Lookup) -> float | None:
        """Return None if an item is missing. A printed item is preferred to a formula of the same key."""

        def of(node: ast.expr, back: int, within: tuple[str, ...]) -> float:
            return calculate(node, lambda part: known(part, back, within))

        def known(node: ast.expr, back: int, within: tuple[str, ...]) -> float | None:
            match node:
                case ast.Name(id=key) if key in self.items and (printed := lookup(key, back)) is not None:
                    return printed
                case ast.Name(id=key) if key in self.formulas and key not in within:
                    return of(self.formulas[key].expression, back, (*within, key))
                case ast.Call(ast.Name(id="previous"), [operand]):
                    return of(operand, back + 1, within)
                case ast.Call(ast.Name(id="average"), [operand]):
                    return (of(operand, back, within) + of(operand, back + 1, within)) / 2
            return None

        try:
            return of(formula.expression, 0, (formula.key,))
        except (LookupError, ZeroDivisionError):
            return None


def _longest_in(asked: Sequence[str], named: Sequence[Named]) -> Named | None:
    said = (pair for pair in named if has_run(asked, terms(pair[1])))
    return max(said, key=lambda pair: len(terms(pair[1])), default=None)


def _operand(said: list[str], keys: dict[tuple[str, ...], str]) -> str | None:
    """Write the words as the operand of a formula, if they name an item or a formula."""
    if said[:1] == terms("average") and (key := _operand(said[1:], keys)):
        return f"average({key})"
    key = keys.get(tuple(said)) or keys.get(tuple(word for word in said if word not in terms("total balance")))
    return f"abs({key})" if key in _COSTS else key


def load_formulas() -> Formulas:
    """The user's file is beside the config file. Its entries are added, and replace those of the same key."""
    path = config_path().with_name(FILE_NAME)
    return _loaded(path, path.stat().st_mtime_ns if path.is_file() else None)


@lru_cache(maxsize=2)
def _loaded(path: Path, changed_at: int | None) -> Formulas:
    known = tomllib.loads(files(__package__).joinpath(FILE_NAME).read_text(encoding="utf-8"))
    try:
        custom = tomllib.loads(path.read_text(encoding="utf-8-sig")) if changed_at else {}
        items = {key: _texts(key, labels) for key, labels in (known["items"] | custom.get("items", {})).items()}
        entries = known["formulas"] | custom.get("formulas", {})
        return Formulas(items, {key: _formula(key, entry, {*items, *entries}) for key, entry in entries.items()})
    except (OSError, ValueError, TypeError, SyntaxError) as error:
        raise InputError(f"{path} cannot be used: {error}.") from None


def _texts(key: str, texts: object) -> list[str]:
    if not isinstance(texts, list) or not all(isinstance(text, str) and terms(text) for text in texts):
        raise ValueError(f'the names of {key} must be a list, like ["net sales", "revenue"]')
    return texts


def _formula(key: str, entry: Any, keys: set[str]) -> Formula:
    if not isinstance(entry, dict) or not isinstance(entry.get("is"), str) or entry.get("unit", "ratio") not in UNITS:
        raise ValueError(f'{key} must be like {{ is = "net_income / revenue", unit = "percent" }}')
    expression = ast.parse(entry["is"].strip(), mode="eval").body
    if unknown := next((used for used in _keys_in(expression) if used not in keys), None):
        raise ValueError(f"{key} uses {unknown}, which is neither an item nor a formula")
    names = (key.replace("_", " "), *_texts(key, entry.get("names", [])))
    return Formula(key, names, expression, entry.get("unit", "ratio"))


def _keys_in(node: ast.expr) -> list[str]:
    match node:
        case ast.Constant(value=int() | float()):
            return []
        case ast.Name(id=key):
            return [key]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            return _keys_in(left) + _keys_in(right)
        case ast.UnaryOp(ast.USub(), operand):
            return _keys_in(operand)
        case ast.Call(ast.Name(id=name), [operand], []) if name in _FUNCTIONS:
            return _keys_in(operand)
    raise ValueError(f"`{ast.unparse(node)}` is not arithmetic")
