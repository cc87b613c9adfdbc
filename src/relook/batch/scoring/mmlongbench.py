"""MMLongBench-Doc's score, which depends on the kind of the right answer."""

import math
import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from relook.text.numbers import parse_number

TOLERANCE = 0.01
MIN_SIMILARITY = 0.5

# A near miss is no use for these: an address, a file, a page, a telephone number, a time or a date.
_EXACT = re.compile(r".*https://.*|.*(?:\.py|ipynb)|page.*|\d+(?:[- ]\d+){0,2}|.*[ap]\.m\..*|\S+@\S+\.\w+")


def agreement(answer: str, truths: Sequence[str]) -> float:
    """In a list, the worst item counts."""
    given = sorted(map(_cleaned, answer.split("||")))
    lists = (sorted(map(_cleaned, truth.split("||"))) for truth in truths)
    return max((min(map(_item_score, given, wanted)) for wanted in lists if len(wanted) == len(given)), default=0.0)


def same_float(answer: str, truth: str) -> bool:
    """Two numbers agree if they are within 1%, as shares or percentages, or equal when rounded as the shorter is."""
    given, wanted = (parse_number(_cleaned(text)) for text in (answer, truth))
    if given is None or wanted is None:
        return False
    for each in (wanted, wanted / 100, wanted * 100):
        places = max(2, min(len(f"{number:.10f}".rstrip("0").partition(".")[2]) for number in (given, each)))
        if math.isclose(given, each, rel_tol=TOLERANCE) or round(given, places) == round(each, places):
            return True
    return False


def _item_score(item: str, truth: str) -> float:
    if _EXACT.fullmatch(truth) or parse_number(truth) is not None:
        return float(item == truth)
    similarity = Levenshtein.normalized_similarity(item, truth)
    return similarity if similarity > MIN_SIMILARITY else 0.0


def _cleaned(text: str) -> str:
    return re.sub(r"\s*\([^()]*\)", "", text.lower()).strip(" '\"").lstrip("$ ").rstrip("% ")
