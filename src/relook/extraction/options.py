"""The printed values that a column may have, each with its log odds against a blank."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz import fuzz

from relook.document.elements import Field
from relook.engine.facts import Fact, Passage, doubt_of, value_spans
from relook.engine.neighbours import Neighbours
from relook.engine.question import Question
from relook.engine.reading import from_reading, opinion_on
from relook.engine.retrieve import Ranking, rank
from relook.extraction.kinds import typed
from relook.extraction.records import Extracted
from relook.extraction.schema import Column
from relook.models import reader
from relook.retrieval.library import Hit
from relook.tableqa.answers import key_of
from relook.text.conventions import Convention
from relook.text.words import has_run, plain

TOKENS, KEPT = 700, 5
# In log odds, and set by hand: for one of the column's own labels, for another column's, for none where one
# is usual, and for what the ranker skipped.
OWN_LABEL, OTHER_LABEL, NO_LABEL, UNRANKED = 7.0, -5.0, -2.0, -4.0
# The reader's rating of a name counts for it above the second of these, and against it below.
LEAST_RATING, USUAL_RATING = 0.003, 0.1
MIN_LABEL_LIKENESS = 88  # of 100


@dataclass(frozen=True, slots=True)
class Option:
    score: float
    found: Extracted
    is_labelled: bool


@dataclass(frozen=True, eq=False)
class Printed:
    """A fact, with the words that stand before it, to its left or above it."""

    hit: Hit
    passage: Passage
    fact: Fact
    text: str
    labels: tuple[tuple[str, float], ...]
    """Each with how surely it belongs to this value."""

    def fit_to(self, column: Column) -> float:
        return max((weight * fit_of(label, column.labels) for label, weight in self.labels), default=0.0)


def printed_in(passages: Sequence[tuple[Hit, Passage]]) -> list[Printed]:
    pages = {hit.place for hit, _ in passages}
    neighbours, found = {place: Neighbours(place.document.elements_on(place.page)) for place in pages}, []
    facts = [(hit, passage, fact) for hit, passage in passages for fact in passage.facts]
    for hit, passage, fact in facts:
        near = neighbours[hit.place]
        labels = [*_own_labels(passage, fact), (near.left_of(fact.box), 0.85), (near.above(fact.box), 0.8)]
        found.append(Printed(hit, passage, fact, fact.text, tuple(labels)))
        # A cell or a line may hold a label with its value.
        label, colon, rest = fact.text.partition(": ")
        parts = [(label, rest)] if colon else []
        if passage.kind in ("row", "field"):
            parts += [(fact.text[:start], fact.text[start:stop]) for start, stop in value_spans(fact.text) if start]
        found += [Printed(hit, passage, fact, text, ((before, 1.0),)) for before, text in parts]
    return found


def _own_labels(passage: Passage, fact: Fact) -> Iterator[tuple[str, float]]:
    if isinstance(passage.element, Field):
        yield passage.element.label, 0.4 if passage.element.role == "seller" else 1.0
    elif fact.cell:
        before = [other.text for other in passage.facts[: passage.facts.index(fact)] if other.number is None]
        yield from ((text, 1.0 if fact is passage.facts[-1] or len(before) > 1 else 0.8) for text in before[-1:])
        # A column's header speaks for a value only if there is one, or if it is in the row of totals.
        data = getattr(passage.element, "data", None)
        if data and fact.cell[0] >= 0:
            is_last = fact.cell[0] == len(data.rows) - 1
            yield fact.labels[-1], 0.9 if len(data.rows) == 1 and not before else 0.5 if is_last else 0.0
    else:
        words = passage.text[passage.start : fact.span[0]]
        yield from ((" ".join(words.split()[-count:]), 0.85 + 0.03 * count) for count in range(1, 5))
        yield words, 1.0


@lru_cache(maxsize=1 << 14)
def bare(label: str) -> str:
    """Remove a label's case, accents, punctuation, rates and currency."""
    label = re.sub(r"\d+[.,]?\d* ?%|\([^()]*\)|\b(?:EUR|USD|GBP|CHF)\b", " ", label.replace("#", " no "))
    return " ".join(re.findall(r"[^\W\d_]+", plain(label.replace("°", "o").replace("º", "o"))))


@lru_cache(maxsize=1 << 14)
def fit_of(label: str, known: tuple[str, ...]) -> float:
    """Rate a label from 0 to 1. The first known label rates highest, and one that only holds a known one low."""
    said, best = bare(label), 0.0
    for at, known_label in enumerate(map(bare, known) if said else ()):
        if fuzz.ratio(said, known_label) >= MIN_LABEL_LIKENESS:
            share = 1.0
        elif len(known_label) > 2 and has_run(said.split(), known_label.split()):
            share = 0.6 * len(known_label) / len(said) + 0.1
        else:
            continue
        best = max(best, share * (1 - 0.25 * at / len(known)))
    return best


def options_for(
    column: Column, others: Sequence[Column], printed: Sequence[Printed], convention: Convention
) -> list[Option]:
    """Return each value that the column may have, the likeliest first."""
    fitting = [(each, value) for each in printed if (value := typed(each.text, column.kind, convention)) is not None]
    if not fitting:
        return []
    every = list({id(each.passage): (each.hit, each.passage) for each, _ in fitting}.values())
    ranking = rank(column.question, every, TOKENS)
    scores = {id(slot.fact): slot.score for slot in ranking.slots}
    best: dict[object, Option] = {}
    for shown, value in fitting:
        fact, fit = shown.fact, shown.fit_to(column)
        rival = max((shown.fit_to(other) for other in others if other is not column), default=0.0)
        score = max(scores.get(id(fact), UNRANKED), UNRANKED)
        score += OWN_LABEL * fit if fit >= rival else OTHER_LABEL * (rival - fit)
        if not (fit or column.is_required or column.kind in ("name", "code")):
            continue  # any date or amount would do for it
        score += 0 if fit or column.is_required else NO_LABEL
        if column.kind in ("name", "text") and any(fit_of(shown.text, other.labels) > 0.5 for other in others):
            continue  # a label is no value
        if isinstance(value, float) and column.kind == "amount":
            value *= fact.scale or 1
        doubt = doubt_of(shown.text, convention) if column.kind == "date" else ""
        option = Option(score, Extracted(value, shown.text, fact.confidence, fact.page, fact.box, doubt), fit > 0)
        best[value] = max(best.get(value, option), option, key=lambda each: each.score)
    options = sorted(best.values(), key=lambda option: -option.score)[:KEPT]
    is_read = column.kind == "name" and reader.is_available()
    return _with_reading(column, options, ranking, convention) if is_read else options


def _with_reading(column: Column, options: list[Option], ranking: Ranking, convention: Convention) -> list[Option]:
    """The reader rates each option. It can also tell a name from the address that runs on after it."""
    question = Question.of(column.question)
    opinion = opinion_on(question, ranking, [str(option.found.value) for option in options])
    for read in from_reading(question, ranking, opinion):
        value = typed(read.answer, column.kind, convention) if read.kind == "span" else None
        if value is not None and all(option.found.value != value for option in options):
            place = read.evidence[0]
            found = Extracted(value, read.answer, read.hit.element.confidence, place.page, place.box)
            whole = next((option for option in options if read.answer in str(option.found.value)), None)
            options = [option for option in options if option is not whole]
            options.append(replace(whole, found=found) if whole else Option(NO_LABEL, found, is_labelled=False))

    def rated(option: Option) -> Option:
        rating = opinion.ratings.get(key_of(str(option.found.value)), 0.0)
        odds = (rating + LEAST_RATING) / (USUAL_RATING + USUAL_RATING * opinion.reading.chance_of_none)
        return replace(option, score=option.score + math.log(odds))

    return sorted(map(rated, options), key=lambda option: -option.score)


def exclusive(options: Mapping[str, Sequence[Option]]) -> dict[str, list[Option]]:
    """Drop options so that one printed value is the first choice of only one column."""
    kept, taken = {name: list(ranked) for name, ranked in options.items()}, dict[object, str]()
    every = [(name, option) for name, ranked in options.items() for option in ranked]
    for name, option in sorted(every, key=lambda pair: -pair[1].score):
        place = option.found.page, option.found.box, option.found.text
        if taken.get(place, name) != name:
            kept[name].remove(option)
        elif option is kept[name][0] and not isinstance(option.found.value, float):
            taken[place] = name
    return kept
