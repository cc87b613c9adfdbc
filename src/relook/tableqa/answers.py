"""A program's result as it is printed, and the form in which two answers count as the same."""

import re
from collections.abc import Sequence
from functools import lru_cache

from relook.tableqa.language import Node, Op, Program, number_in
from relook.tableqa.question import TableQuestion
from relook.text.numbers import format_number, parse_number
from relook.text.words import plain

SEPARATOR = " || "
# Quotients are printed to this many decimals, or to this many digits when they are under one.
DECIMALS, SMALL_DIGITS = 2, 3
_QUOTIENTS = frozenset([Op.MEAN, Op.RATIO, Op.SHARE, Op.GROWTH, Op.PERCENT])
_PERCENTAGES = frozenset([Op.SHARE, Op.GROWTH, Op.PERCENT])
_MARKS = re.compile(r"^[•●] ?(?=\w)|(?<=[^\s†‡])(?: ?(?:\*?\[\w{1,3}\]|[†‡]))+$")
_TRUTHS = {"yes": "true", "no": "false"}

Key = frozenset[str | float]


def answer_of(program: Program, question: TableQuestion) -> str:
    if isinstance(program.value, bool):
        return ("Yes" if program.value else "No") if question.opens_with_verb else str(program.value)
    if isinstance(program.value, tuple):
        return SEPARATOR.join(dict.fromkeys(_MARKS.sub("", text) for text in program.value))
    return printed(program)


def printed(number: Node[object]) -> str:
    value, op = number_in(number), number.step.op
    measure = number.step.measure or (number.inputs[0].step.measure if op is Op.DIFFERENCE else None)
    kind = measure.kind if measure else ""
    if kind == "duration" and value >= 60 and op not in _PERCENTAGES:
        minutes, seconds = divmod(round(value, 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}" if minutes >= 60 else f"{minutes:.0f}"
        return f"{clock}:{'0' if seconds < 10 else ''}{format_number(seconds)}"
    is_percentage = op in _PERCENTAGES or kind in ("growth", "relative rise")
    if op in _QUOTIENTS or is_percentage or kind in ("ratio", "mean across"):
        value = rounded(value)
    return f"{format_number(value)}%" if is_percentage else format_number(value)


def rounded(quotient: float) -> float:
    return round(quotient, DECIMALS) if abs(quotient) >= 1 else float(f"{quotient:.{SMALL_DIGITS}g}")


def number_answers(programs: Sequence[Program], question: TableQuestion) -> tuple[list[int], list[Key]]:
    """Return the number of each program's answer, and the different answers."""
    keys: dict[Key, int] = {}
    return [keys.setdefault(key_of(answer_of(program, question)), len(keys)) for program in programs], list(keys)


@lru_cache(maxsize=1 << 12)
def key_of(answer: str) -> Key:
    """Return a key that ignores case, punctuation, currency, order, and a closing note in brackets."""
    return frozenset(map(_item_key, answer.split("||")))


@lru_cache(maxsize=1 << 14)
def _item_key(item: str) -> str | float:
    item = re.sub(r"(?<=\S)\s+\([^()]*\)$", "", plain(item).strip()).rstrip("*.")
    if (number := parse_number(item)) is not None:
        return round(number, 6)
    letters = "".join(filter(str.isalnum, item)) or item
    return _TRUTHS.get(letters, letters)
