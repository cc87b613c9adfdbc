"""What a question looks for: its words, and the places that it points to."""

import re
from dataclasses import dataclass
from itertools import pairwise

from relook.text.instructions import MAX_LENGTH, split_instructions
from relook.text.search import terms
from relook.text.words import ORDINALS

Phrase = tuple[str, ...]

_NUMBER = r"(?:[A-Z]{1,3}[-.]?)?\d+(?:[-.]\d+)*"
_PAGES = re.compile(
    r"\b(?i:pages?|slides?|pp?\.) ?(?P<first>(?:[A-Z]{1,3}-)?\d+|[ivx]{1,5})\b"
    r"(?: ?(?P<link>[-–,]|to|through|and) ?(?:(?i:page|slide) )?(?P<last>\d+)\b)?"
)
_NTH_PAGE = re.compile(
    rf"\b(?:({'|'.join(ORDINALS)}|last|final) (?:page|slide)|(?:cover|front|title) page|the cover)\b", re.I
)
_TAG = re.compile(
    rf"\b(?P<kind>(?i:table|tab\.|figure|fig\.?|chart|exhibit|schedule))s? ?(?P<number>{_NUMBER}|[IVX]+\b)"
)
_OPENING = r"\b(?:(?:as )?(?:shown|listed|given|reported) )?(?:according to|based on|on|in|from|at|of) (?:the )?"
_POINTING = rf"(?i:{_OPENING}(?:table|chart|figure) on )?(?i:{_OPENING})?"
# Every statement says this, and so does the cover.
_YEAR_END = re.compile(r"\b(?:fiscal )?year end(?:ed|ing) (?:on )?[a-z]+\.? \d\d?,?(?= \d{4})", re.I)
MAX_PAGES_NAMED = 30


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    """The question without its instructions, and without the words that only point to a place."""
    terms: Phrase
    labels: list[str]
    """Of the pages that it names."""
    places: list[int]
    """Of pages that it names by their order: 0 is the first, and -1 the last."""
    tags: list[re.Pattern[str]]
    """Each matches the start of a caption that it names, such as "Table 3"."""


def read_query(question: str) -> Query:
    question = question[:MAX_LENGTH]
    labels = [label for found in _PAGES.finditer(question) for label in _labels(found)]
    nths = (found[1].lower() if found[1] else "first" for found in _NTH_PAGE.finditer(question))
    places = [ORDINALS.index(nth) if nth in ORDINALS else -1 for nth in nths]
    tags = [_caption(found["kind"], found["number"]) for found in _TAG.finditer(question)]
    text = without_places(split_instructions(question)[0])
    return Query(text, tuple(terms(_YEAR_END.sub("", text))), labels, places, tags)


def without_places(question: str) -> str:
    for place in (_PAGES, _NTH_PAGE, _TAG):
        question = re.sub(rf"{_POINTING}(?:{place.pattern}),?", "", question, flags=place.flags)
    return " ".join(question.split()).replace(" ?", "?")


def with_pairs(phrase: Phrase | list[str]) -> list[str]:
    """Each two words that follow each other are a term too, so that a phrase counts for more than its words."""
    return [*phrase, *map(" ".join, pairwise(phrase))]


def _labels(found: re.Match[str]) -> list[str]:
    first, last = found["first"], found["last"]
    if last and first.isdecimal() and found["link"] not in (",", "and"):
        return list(map(str, range(int(first), min(int(last), int(first) + MAX_PAGES_NAMED) + 1)))
    return [first, last] if last else [first]


def _caption(kind: str, number: str) -> re.Pattern[str]:
    word = {"t": r"tab(?:le|\.)", "f": r"fig(?:ure|\.)?"}.get(kind[0].lower(), kind)
    return re.compile(rf"^\s*(?i:{word})\s*{re.escape(number)}(?![-.]?\d)(?![A-Z]*[IVX]\b)(?! ?,| [a-z])", re.M)
