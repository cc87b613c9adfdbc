"""What a question wants to know of its subject."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import Literal

from relook.engine.photos.english import ADVERBS, BE_WORDS, FUNCTION_WORDS, is_participle
from relook.engine.photos.question import PhotoQuestion
from relook.knowledge.titles import plain_words

Bound = Literal["upper", "lower"]

_UPPER = re.compile(
    r"\b(?:at (?:the )?most|up to|max\w*|upper|top end|high\w+|\w*(?:long|tall|larg|great|bigg|heavi|old|lat)est)\b"
)
_LOWER = re.compile(r"\b(?:at (?:the )?least|minim\w+|min|low\w+|\w*(?:short|small|light|few|young|earli)est)\b")
_NUMBER = r"[$€£]?\d[\d,]*(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s?(?:[A-Za-z°%]{{1,6}} )?(?:to|and|or|[-–—])\s?({_NUMBER})(.*)", re.S)
_YEAR = re.compile(r"\b\d{3,4}(?: BCE?| AD)?\b")
_OPENERS = BE_WORDS | {"me", "the", "its", "it"}


@dataclass(frozen=True, slots=True)
class Wants:
    words: tuple[str, ...]
    """Those that say what is asked, less the subject's."""
    head: str | None
    """The kind of thing that the answer is: "country" in "Which country is this from?"."""
    bound: Bound | None

    def trimmed(self, answer: str) -> str:
        """Cut a range to the end that was asked for, or a date to its year."""
        if self.bound and (found := _RANGE.search(answer)):
            return found[2 if self.bound == "upper" else 1] + found[3]
        years = _YEAR.findall(answer)
        return str(years[0]) if self.head == "year" and len(years) == 1 else answer


def wants_of(question: PhotoQuestion) -> Wants:
    text = question.about("it").lower()
    every = plain_words(_LOWER.sub("", _UPPER.sub("", text)))
    words = tuple(word for word in every if word not in FUNCTION_WORDS)
    head = [None, *_kind_asked_for(every)][-1]
    bound: Bound | None = "upper" if _UPPER.search(text) else "lower" if _LOWER.search(text) else None
    return Wants(words, head, bound)


def _kind_asked_for(words: list[str]) -> list[str]:
    """Return the nouns after "what" or "which", or after "what is the"."""
    asking = [place for place, word in enumerate(words) if word in ("what", "which")]
    is_an_order = words[:1] in (["name"], ["give"], ["tell"], ["state"], ["find"], ["identify"])
    rest = words[asking[0] + 1 :] if asking else words[1:] if is_an_order else words if len(words) <= 5 else []
    if rest[:1] and rest[0] in _OPENERS:
        rest = list(dropwhile(_OPENERS.__contains__, rest))
    if rest[1:2] == ["of"] and rest[0] in ("kind", "type", "sort", "name") and "it" not in rest[2:3]:
        rest = list(dropwhile(_OPENERS.__contains__, rest[2:]))
    nouns = list(takewhile(_is_noun, rest))
    # "The supplier's phone number" is a number, not a supplier.
    after = rest[len(nouns) + 1 :] if rest[len(nouns) :][:1] == ["s"] else []
    return list(takewhile(_is_noun, dropwhile(ADVERBS.__contains__, after))) or nouns


def _is_noun(word: str) -> bool:
    return word not in FUNCTION_WORDS and not is_participle(word)
