"""WikiTableQuestions' denotation accuracy and TabFact's accuracy, as TableVQA-Bench applies them."""

import math
import re
import unicodedata
from collections.abc import Sequence

Denotation = float | tuple[int | None, ...] | str

_MARKS = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_TRAILER = re.compile(r"(?:(?<!^)\[[^\]]*\]|\[\d+\]|[•♦†‡*#+]|(?<!^) \([^)]*\))$")
_DATE = re.compile(r"(\d+|xx|xxxx)-(0?[1-9]|1[0-2]|xx)-(0?[1-9]|[12]\d|3[01]|xx)")


def same_denotation(answer: str, truths: Sequence[str]) -> bool:
    """The same set of numbers, dates and texts."""
    given = _denotation(answer)
    return any(
        len(given) == len(wanted) and all(_is_among(value, text, given) for value, text in wanted.items())
        for wanted in map(_denotation, truths)
    )


def same_verdict(answer: str, truths: Sequence[str]) -> bool:
    """An answer that says both is wrong. Yes and no count too, since relook's prompts ask for them."""
    return len(said := _verdicts(answer)) == 1 and said in map(_verdicts, truths)


def _verdicts(text: str) -> set[bool]:
    words = re.findall("true|false", text.lower()) or re.findall(r"^\W*(yes|no)\b", text.lower())
    return {word in ("true", "yes") for word in words}


def _denotation(answer: str) -> dict[Denotation, str]:
    items = [item.strip() for item in re.split(r"\|\|?", answer)]
    return {_value(item): _normalised(item) for item in items}


def _is_among(value: Denotation, text: str, given: dict[Denotation, str]) -> bool:
    is_near = isinstance(value, float) and any(isinstance(v, float) and abs(v - value) < 1e-6 for v in given)
    return is_near or value in given or text in given.values()


def _value(item: str) -> Denotation:
    try:
        if math.isfinite(number := float(item)):
            return number
    except ValueError:
        if date := _DATE.fullmatch(item.lower()):
            year, month, day = (int(part) if part.isdecimal() else None for part in date.groups())
            return float(year) if year is not None and month is None and day is None else (year, month, day)
    return _normalised(item)


def _normalised(item: str) -> str:
    """Drop accents, case, footnotes, closing remarks in brackets, outer quotes and a last full stop."""
    letters = (letter for letter in unicodedata.normalize("NFKD", item) if unicodedata.category(letter) != "Mn")
    text, before = "".join(letters).translate(_MARKS), None
    while text != before:
        before, text = text, re.sub(r'^"([^"]*)"$', r"\1", _TRAILER.sub("", text.strip()))
    return " ".join(text.removesuffix(".").lower().split())
