"""Read the answer to a question out of retrieved passages, with the engine's own ranker and reader."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from relook.engine.photos.english import FUNCTION_WORDS
from relook.engine.photos.fields import fields_for, left_over
from relook.engine.photos.question import PhotoQuestion
from relook.engine.photos.wants import Wants, wants_of
from relook.knowledge.facts import facts_in
from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in, plain_words, title_key
from relook.models import reader
from relook.retrieval import ranker
from relook.text.sentences import sentence_around, sentences_of

SENTENCES_READ = 5
# After a label, more than this is prose.
MAX_WORDS_IN_A_VALUE = 12
CHANCE_OF_A_FIELD, SURE = 0.98, 0.85
# With a lower chance, the reader's words are not even a best guess.
MIN_CHANCE = 0.2
# In the ranker's log odds. The reader will answer from any sentence, so one that fits this badly halves the chance.
LEAST_RELEVANCE = -2.0


@dataclass(frozen=True, slots=True)
class Excerpt:
    passage: Passage
    sentence: str

    @classmethod
    def at(cls, passage: Passage, start: int, stop: int) -> "Excerpt":
        return cls(passage, sentence_around(passage.text, start, stop))


@dataclass(frozen=True, slots=True)
class Extraction:
    answer: str
    chance: float
    """That the text was read rightly."""
    evidence: tuple[Excerpt, ...]
    """The sentences that lead from the subject to the answer, and last the one that holds it."""
    is_labelled: bool = False
    """It is the value of a field that the question names."""
    is_complete: bool = True
    """Its evidence speaks of everything that the question does."""

    @property
    def is_sure(self) -> bool:
        return self.chance >= SURE

    def replaces(self, earlier: "Extraction", *, is_a_bridge: bool) -> bool:
        if title_key(self.answer) == title_key(earlier.answer):
            return False
        return is_a_bridge or (self.is_complete, self.chance) > (earlier.is_complete, earlier.chance)

    def is_about(self, title: str) -> bool:
        return is_named_in(title, self.answer) or is_named_in(self.answer, title)


def read(
    question: PhotoQuestion, name: str, passages: Sequence[Passage], way: Sequence[Excerpt] = ()
) -> Extraction | None:
    """`passages` are about the thing called `name`; or, if a `way` leads from it to something else, about that."""
    reading, asks_for_field = (None, False) if way else read_fields(question, name, passages)
    if reading is None:
        reading = read_prose(question, name, passages, way)
        # The reader would take the stock for the weight, or one of two prices for the price.
        if reading and asks_for_field and facts_in(reading.evidence[-1].sentence):
            return None
    return reading


def read_fields(question: PhotoQuestion, name: str, passages: Sequence[Passage]) -> tuple[Extraction | None, bool]:
    """Return the field's value, unless entries of one name disagree, and whether a field is asked for."""
    homes = {fact: passage for passage in reversed(passages) for fact in facts_in(passage.text)}
    facts = fields_for(question, name, [f for f in reversed(homes) if len(f.value.split()) <= MAX_WORDS_IN_A_VALUE])
    if not facts or len({fact.value for fact in facts}) > 1:
        return None, facts is not None
    fact = facts[0]
    evidence = Excerpt.at(homes[fact], fact.start, fact.start + len(fact.value))
    return Extraction(wants_of(question).trimmed(fact.value), CHANCE_OF_A_FIELD, (evidence,), is_labelled=True), True


def read_prose(
    question: PhotoQuestion, name: str, passages: Sequence[Passage], way: Sequence[Excerpt] = ()
) -> Extraction | None:
    """Ask with the subject's name in the question. If that leaves doubt, ask again in the asker's own words."""
    found, named = list[Extraction](), question.for_prose(_as_called(name, passages))
    for asked in dict.fromkeys([named] if way else [named, question.text]):
        found += filter(None, [_read(asked, wants_of(question), passages, way)])
        if any(reading.is_sure for reading in found):
            break
    return max(found, key=lambda reading: reading.chance, default=None)


def _read(asked: str, wants: Wants, passages: Sequence[Passage], way: Sequence[Excerpt]) -> Extraction | None:
    every = [Excerpt(passage, sentence) for passage in passages for sentence in sentences_of(passage.text)]
    scores = ranker.score(asked, [f"{excerpt.passage.title} | {excerpt.sentence}" for excerpt in every])
    best = sorted(range(len(every)), key=lambda at: -scores[at].relevance)[:SENTENCES_READ]
    if not best:
        return None
    shown = [*way, *(every[at] for at in sorted(best))]
    titles = dict.fromkeys(excerpt.passage.title for excerpt in shown)
    text = "\n".join(
        f"{title}. " + " ".join(excerpt.sentence for excerpt in shown if excerpt.passage.title == title)
        for title in titles
    )
    reading = reader.read(asked, text)
    sureness = (1 - reading.chance_of_none) * reading.chance / (reading.chance + reading.chance_of_none)
    for excerpt, score in ((every[at], scores[at]) for at in best):
        if span := reading.found_in(excerpt.sentence):
            answer = excerpt.sentence[slice(*span)].strip(" .,;:")
            is_an_echo = FUNCTION_WORDS.issuperset(left_over(plain_words(answer), asked))
            chance = sureness / (1 + math.exp(LEAST_RELEVANCE - score.relevance))
            if is_an_echo or chance < MIN_CHANCE:
                return None
            is_complete = not left_over(wants.words, text)
            return Extraction(wants.trimmed(answer), chance, (*way, excerpt), is_complete=is_complete)
    return None


def _as_called(name: str, passages: Sequence[Passage]) -> str:
    """Return "the banjo" if the text uses the name as a common noun, and otherwise the name as it is."""
    name = re.sub(r" \([^()]*\)$", "", name)
    is_common = any(re.search(rf"\b{re.escape(name.lower())}s?\b", passage.text) for passage in passages)
    return f"the {name.lower()}" if is_common and not name.lower().startswith("the ") else name
