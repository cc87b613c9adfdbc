"""What a question wants to know of its subject, and the shape that the answer must have."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import Literal

from relook.knowledge.titles import plain_words
from relook.photoqa.english import ADVERBS, BE_WORDS, FUNCTION_WORDS, PREPOSITIONS, is_participle
from relook.photoqa.question import PhotoQuestion
from relook.text.words import MONTHS

AnswerShape = Literal["number", "year", "time", "person", "place", "any"]
Bound = Literal["upper", "lower"]

_UPPER = re.compile(
    r"\b(?:at (?:the )?most|up to|max\w*|upper|top end|high\w+|\w*(?:long|tall|larg|great|bigg|heavi|old|lat)est)\b"
)
_LOWER = re.compile(r"\b(?:at (?:the )?least|minim\w+|min|low\w+|\w*(?:short|small|light|few|young|earli)est)\b")
_NUMBER = r"[$€£]?\d[\d,]*(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s?(?:[A-Za-z°%]{{1,6}} )?(?:to|and|or|[-–—])\s?({_NUMBER})(.*)", re.S)
_YEAR = re.compile(r"\b\d{3,4}(?: BCE?| AD)?\b")
_TIME = re.compile(rf"\d|days?\b|\b(?:{'|'.join(MONTHS)}|age|era|period|century|war|christmas|easter)", re.I)
_COUNTED = re.compile(
    r"\d|\b(?:no|none|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|"
    r"(?:hundred|thousand|million|billion|dozen)s?|several|half|free)\b",
    re.I,
)
_CALLED_IN = re.compile(r"(?:what|how)(?: is| are|'s) (.+) (?:called|named|known as) in (\w+)")
_OPENERS = BE_WORDS | {"me", "the", "its", "it"}
_MEASURES = frozenset("many much long tall high wide deep old fast heavy big large far".split())


@dataclass(frozen=True, slots=True)
class Wants:
    words: tuple[str, ...]
    """Those that say what is asked, less the subject's."""
    head: str | None
    """The kind of thing that the answer is: "country" in "Which country is this from?"."""
    qualifier: str | None
    """The word that narrows the head: "home" in "home country"."""
    shape: AnswerShape
    bound: Bound | None

    def fits(self, answer: str) -> bool:
        if self.shape in ("number", "year"):
            return bool((_YEAR if self.shape == "year" else _COUNTED).search(answer))
        if self.shape == "time":
            return not answer.istitle() or bool(_TIME.search(answer))
        if self.shape == "person":
            return answer != answer.lower()
        return self.shape != "place" or not answer[0].isdigit()

    def trimmed(self, answer: str) -> str:
        """The end of a range that was asked for, and the year of a date."""
        if self.bound and (found := _RANGE.search(answer)):
            return found[2 if self.bound == "upper" else 1] + found[3]
        years = _YEAR.findall(answer)
        return str(years[0]) if self.shape == "year" and len(years) == 1 else answer


def wants_of(question: PhotoQuestion) -> Wants:
    text = _CALLED_IN.sub(r"what is the \2 name of \1", question.about("it").lower())
    every = plain_words(_LOWER.sub("", _UPPER.sub("", text)))
    words = tuple(word for word in every if word not in FUNCTION_WORDS)
    qualifier, head = [None, None, *_kind_asked_for(every)][-2:]
    bound: Bound | None = "upper" if _UPPER.search(text) else "lower" if _LOWER.search(text) else None
    return Wants(words, head, qualifier, _shape(every, head), bound)


def _kind_asked_for(words: list[str]) -> list[str]:
    """The nouns after "what" or "which", or after "what is the"."""
    asking = [place for place, word in enumerate(words) if word in ("what", "which")]
    is_an_order = words[:1] in (["name"], ["give"], ["tell"], ["state"], ["find"], ["identify"])
    rest = words[asking[0] + 1 :] if asking else words[1:] if is_an_order else words * (len(words) <= 5)
    if rest[:1] and rest[0] in _OPENERS:
        rest = list(dropwhile(_OPENERS.__contains__, rest))
    if rest[1:2] == ["of"] and rest[0] in ("kind", "type", "sort", "name") and "it" not in rest[2:3]:
        rest = list(dropwhile(_OPENERS.__contains__, rest[2:]))
    nouns = list(takewhile(_is_noun, rest))
    # "The supplier's phone number" is a number, not a supplier.
    owned = (
        list(takewhile(_is_noun, dropwhile(ADVERBS.__contains__, rest[len(nouns) + 1 :])))
        if rest[len(nouns) :][:1] == ["s"]
        else []
    )
    return owned or nouns


def _is_noun(word: str) -> bool:
    return word not in FUNCTION_WORDS and not is_participle(word)


def _shape(words: list[str], head: str | None) -> AnswerShape:
    words = list(dropwhile(PREPOSITIONS.__contains__, words))
    if "how" in words and set(words[words.index("how") + 1 :][:1]) & _MEASURES:
        return "number"
    if head == "year":
        return "year"
    if words[:1] == ["when"]:
        return "time"
    return "person" if words[:1] in (["who"], ["whom"]) else "place" if words[:1] == ["where"] else "any"
