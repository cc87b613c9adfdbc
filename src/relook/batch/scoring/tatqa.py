"""TAT-QA's exact match, in which a number's scale counts."""

import re
import string
from collections.abc import Sequence

from relook.text.numbers import read_quantity

DECIMALS = 2

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def exact_match(answer: str, truths: Sequence[str]) -> bool:
    return _items(answer) in map(_items, truths)


def _items(answer: str) -> list[str]:
    return sorted(_normalised(item.strip()) for item in answer.split("||"))


def _normalised(item: str) -> str:
    if (found := read_quantity(item)) and not found.unit:
        size = round(found.reading().size, DECIMALS)
        return f"{size * found.factor / (100 if found.is_percent else 1) + 0.0:.4f}"
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", item.lower().translate(_NO_PUNCTUATION)).split())
