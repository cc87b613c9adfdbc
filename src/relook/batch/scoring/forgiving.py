"""The same value, however it is written. For suites that define no score of their own."""

import re
import unicodedata
from collections.abc import Sequence

_SYNONYMS = {"yes": "true", "no": "false"}
_AMOUNT = re.compile(r"[$€£]?\s*(?P<value>-?(?:\d[\d, ]*+\.?\d*|\.\d+))\s*%?\.?")


def matches(answer: str, truths: Sequence[str], tolerance: float = 0.0) -> bool:
    """`tolerance` is the share by which a number that is not a year may be off."""
    given = _items(answer)
    return any(
        len(given) == len(wanted) and all(any(_same(item, each, tolerance) for item in given) for each in wanted)
        for wanted in map(_items, truths)
    )


def _items(answer: str) -> list[str]:
    items = (re.sub(r"(?<=\S)\s+\([^)]*\)$", "", item.strip()) for item in answer.replace("−", "-").split("||"))
    return [_SYNONYMS.get(_letters(item), item) for item in items]


def _same(item: str, truth: str, tolerance: float) -> bool:
    amounts = [float(re.sub("[, ]", "", found["value"])) for found in map(_AMOUNT.fullmatch, (item, truth)) if found]
    if len(amounts) < 2:
        return _letters(item) == _letters(truth)
    allowed = 0 if re.fullmatch(r"(19|20)\d\d", truth) else tolerance * abs(amounts[1])
    return abs(amounts[0] - amounts[1]) <= allowed + 1e-9


def _letters(text: str) -> str:
    """Keep only letters, digits, a leading minus and decimal points."""
    folded = unicodedata.normalize("NFKD", text).lower()
    return "".join(re.findall(r"^-(?=\d)|(?<![a-z])\.(?=\d)|\w", folded))
