"""TAT-QA's exact match, in which a number's scale counts."""

from collections.abc import Sequence

from relook.batch.scoring.forms import plain_answer
from relook.text.numbers import read_quantity

DECIMALS = 2


def exact_match(answer: str, truths: Sequence[str]) -> bool:
    return _items(answer) in map(_items, truths)


def _items(answer: str) -> list[str]:
    return sorted(_normalised(item.strip()) for item in answer.split("||"))


def _normalised(item: str) -> str:
    if (found := read_quantity(item)) and not found.unit:
        size = round(found.reading().size, DECIMALS)
        return f"{size * found.factor / (100 if found.is_percent else 1) + 0.0:.4f}"
    return plain_answer(item)
