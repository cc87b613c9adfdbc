"""A question as words, with the numbers and dates that it states. A set of words is an integer, one bit a word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from relook.tableqa.columns import mask_of
from relook.tableqa.cues import Cue, cues_in
from relook.text.amounts import MAX_DIGITS
from relook.text.dates import DURATION, Day, day_in, is_year, seconds_in
from relook.text.numbers import MULTIPLES, multiple_of
from relook.text.words import AUXILIARIES, CARDINALS, FILLER, ORDINALS, plain, stem, stems_of, word_matches, words_of

# Several times the length of any question in the training data.
MAX_WORDS, MAX_CHARACTERS = 80, 800
_PREAMBLE = re.compile(r"\W*(?:true or false|is it (?:true|correct|the case) that)\b\W*|\W*\btrue or false\W*$", re.I)
_TIMES = re.compile(r" ?× ?| \* ")
_ASKING = frozenset("what which who whom whose when where how why".split())
_ORDERS = frozenset("name list give tell find identify calculate compute".split())
_NO_KIND = frozenset(stems_of("name list one number amount give find show"))
_SPELT = (
    {word: value for value, word in enumerate(CARDINALS)}
    | {word: value for value, word in enumerate(ORDINALS, 1)}
    | {"penultimate": 2, "once": 1, "single": 1, "twice": 2, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100}
    | {"thousand": 1000, "million": 10**6, "billion": 10**9}
)


@dataclass(frozen=True, slots=True)
class Stated:
    """A number, a date or a time in the question."""

    text: str
    words: int
    kind: Literal["number", "ordinal", "year", "decade", "date", "duration"]
    value: float = 0.0
    multiple: float = 1.0
    """That of `5 million`. A column may be printed in such units already."""
    day: Day | None = None
    unit: str = ""
    """The word after a number."""


@dataclass(frozen=True, slots=True)
class TableQuestion:
    words: tuple[str, ...]
    stems: tuple[str, ...]
    stated: tuple[Stated, ...]
    names: frozenset[str]
    """The words that have a capital and do not start it."""
    cues: frozenset[Cue]
    may_be_claim: bool
    may_be_query: bool
    opens_with_verb: bool
    """Then a claim is answered with yes or no, not true or false."""
    asks: str
    """`who`, `how many` and the like."""
    focus: int | None
    """The place of the word for the kind of thing that is wanted: `team`, in `which was the first team to score`."""


def read_question(text: str) -> TableQuestion:
    text = _TIMES.sub(" multiplied by ", text[:MAX_CHARACTERS])
    bare = _PREAMBLE.sub("", text)
    matches = word_matches(bare)[:MAX_WORDS]
    words = tuple(match[0] for match in matches)
    is_claim = bare != text
    opens_with_verb = bool(words) and words[0] in AUXILIARIES and words[1:2] != ("you",)
    asks = not _ASKING.isdisjoint(words[:3] if not text.rstrip().endswith("?") else words)
    # "Sales in May?" asks for a number, though it has no word of asking.
    is_stated = not asks and not (text.rstrip().endswith("?") and {"than", *AUXILIARIES}.isdisjoint(words))
    is_an_order = not _ORDERS.isdisjoint(words[:1]) and {"if", "whether"}.isdisjoint(words)
    is_stated = not is_an_order and (is_stated or (bool(words) and _has_later_verb(bare)))
    opening, focus = ("claim", None) if is_claim else _focus(words)
    return TableQuestion(
        asks=opening,
        focus=focus,
        words=words,
        stems=tuple(map(stem, words)),
        stated=tuple(_stated(plain(bare), matches)),
        names=frozenset(word for part in bare.split()[1:] if part[0].isupper() for word in words_of(part)),
        cues=cues_in(words),
        may_be_claim=is_claim or opens_with_verb or is_stated,
        may_be_query=not is_claim and (not opens_with_verb or "or" in words or asks),
        opens_with_verb=opens_with_verb or (is_claim and "true or false" not in text.lower()),
    )


def _focus(words: Sequence[str]) -> tuple[str, int | None]:
    at = next((at for at, word in enumerate(words) if word in _ASKING), -1)
    opening = " ".join(words[at : at + 2]) if at >= 0 and words[at] == "how" else words[at] if at >= 0 else "nothing"
    if opening not in ("what", "which", "nothing", "how many", "how much") and words[at + 1 : at + 2] != ("was",):
        return opening, None
    after = range(at + len(opening.split()), len(words))
    nouns = (n for n in after if stem(words[n]) not in FILLER | _NO_KIND and not cues_in(words[n : n + 1]))
    return opening, next((place for place in nouns if words[place].isalpha()), None)


def _has_later_verb(text: str) -> bool:
    """Whether a verb follows an opening phrase, as in `In 2019, was it higher?`."""
    before, _, after = plain(text).rpartition(",")
    return next(iter(after.split()), "") in AUXILIARIES and _ASKING.isdisjoint(before.split())


def _stated(text: str, matches: Sequence[re.Match[str]]) -> Iterator[Stated]:
    def words_in(span: tuple[int, int]) -> int:
        return mask_of(place for place, match in enumerate(matches) if span[0] <= match.start() < span[1])

    taken, start = 0, 0
    while (day := day_in(text, start)) and (words := words_in(day.span)):
        start = day.span[1]
        taken |= words if day.day or day.months > 1 else 0
        yield Stated(text[slice(*day.span)].strip().title(), words, "date", day=day)
    for found in DURATION.finditer(text):
        if words := words_in(found.span()):
            taken |= words
            yield Stated(found[0], words, "duration", seconds_in(found[0]) or 0.0)
    for place in range(len(matches)):
        if not taken >> place & 1 and (number := _number_at(text, matches, place)):
            yield number


def _number_at(text: str, matches: Sequence[re.Match[str]], place: int) -> Stated | None:
    word, start = matches[place][0], matches[place].start()
    before = matches[place - 1][0] if place else ""
    if word == "half" and before in ("than", "over", "under", "least"):
        return Stated("50", 1 << place, "number", 50)
    if word in _SPELT and not (word in MULTIPLES and (before[:1].isdigit() or before in _SPELT)):
        value = float(_SPELT[word])
    elif word.isascii() and word.lstrip(".")[:1].isdigit() and len(word) <= MAX_DIGITS:
        value = float(stem(word))
    else:
        return None
    if word in (*ORDINALS, "penultimate") or (word[0].isdigit() and word.endswith(("st", "nd", "rd", "th"))):
        return Stated(word, 1 << place, "ordinal", value)
    if is_year(value) and word.rstrip("s").isdigit():
        return Stated(word, 1 << place, "decade" if word.endswith("s") else "year", value)
    if f" {text[:start]}".rstrip("$€£").endswith(" -"):
        word, value = f"-{word}", -value
    unit = matches[place + 1][0] if place + 1 < len(matches) else ""
    is_money = text[:start].endswith(("$", "€", "£"))
    if multiple := multiple_of(unit, is_money=is_money):
        return Stated(f"{word} {unit}", 3 << place, "number", value, multiple)
    return Stated(word, 1 << place, "number", value, unit=unit)
