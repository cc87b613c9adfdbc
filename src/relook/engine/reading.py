"""A second opinion: the reader sees the best passages together, answers from them, and rates the other candidates."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from relook.engine.candidates import FAR_BELOW, Candidate, best_sentence, of_a_fact, quoted, sentence_at
from relook.engine.question import Question
from relook.engine.retrieve import Ranked, Ranking
from relook.models import reader
from relook.models.loglinear import Traits, log_odds
from relook.tableqa.answers import Key, key_of

MAX_PASSAGES, MAX_OPTIONS = 8, 11
VERDICTS = ("yes", "no")
LEAST_CHANCE = 1e-6


@dataclass(frozen=True)
class Opinion:
    reading: reader.Reading
    passages: Sequence[Ranked]
    ratings: dict[Key, float]

    def traits_of(self, answer: str) -> Traits:
        rating, best = self.ratings.get(key_of(answer)), max(self.ratings.values())
        traits = {"was read": 1.0, "reader's none": log_odds(self.reading.chance_of_none) / 3}
        traits |= {"reader's best": log_odds(best) / 3}
        if rating is None:
            return traits | {"is not rated": 1.0}
        return traits | {
            "rating": math.log(max(rating, LEAST_CHANCE)) / 5,
            "share of the ratings": rating / max(sum(self.ratings.values()), LEAST_CHANCE),
            "reader's chance": rating,
        }


def opinion_on(question: Question, ranking: Ranking, answers: Sequence[str]) -> Opinion:
    """`answers` are the other candidates', the likeliest first."""
    passages, text, lead = list[Ranked](), "", ""
    for source in ranking.ranked[:MAX_PASSAGES]:
        said = source.passage.body if source.passage.text[: source.passage.start] == lead else source.passage.text
        is_near = source.scored.relevance > ranking.ranked[0].scored.relevance - FAR_BELOW
        if not passages or (is_near and len(text) + len(said) < reader.MAX_TEXT):
            passages.append(source)
            text, lead = f"{text}{said.rstrip('.')}.\n", source.passage.text[: source.passage.start]
    options = [answer.lower() if answer.lower() in VERDICTS else answer for answer in answers[:MAX_OPTIONS]]
    options = sorted({*options, *(VERDICTS if question.wants_yes_or_no else ())})
    reading = reader.read(question.text, text, options)
    ratings = dict(zip(map(key_of, options), reading.options, strict=True))
    found = next((source.passage.text[slice(*span)] for source, span in _places(reading, passages)), reading.answer)
    return Opinion(reading, passages, ratings | {key_of(found.strip(" ,;:")): reading.chance})


def from_reading(question: Question, ranking: Ranking, opinion: Opinion) -> Iterator[Candidate]:
    """Propose the reader's answer if it is printed, or a yes or a no with the sentence that it rests on."""
    reading, first = opinion.reading, opinion.passages[0]
    traits: Traits = {"chance": log_odds(reading.chance)}
    if question.wants_yes_or_no and first.passage.kind != "row":
        verdict = max(VERDICTS, key=lambda word: opinion.ratings[key_of(word)])
        odds = log_odds(opinion.ratings[key_of(verdict)])
        candidate = quoted("span", first, best_sentence(first), {"chance": odds, "is a verdict": 1.0})
        yield replace(candidate, outcome=replace(candidate.outcome, answer=verdict.capitalize()), facts=(), span=None)
    if reading.answer.lower() not in VERDICTS and (place := next(_places(reading, opinion.passages), None)):
        source, span = place
        candidate = quoted("span", source, span, traits)
        slots = (slot for slot in ranking.slots if slot.source is source and slot.fact in candidate.facts)
        if slot := next((slot for slot in slots if key_of(slot.fact.text) == key_of(candidate.answer)), None):
            yield replace(of_a_fact(question, slot), kind="span", traits=traits | {"is a fact": 1.0})
        elif not any(isinstance(fact.value, bool) for fact in candidate.facts):
            yield candidate
        if source.passage.kind == "prose":
            yield quoted("sentence", source, sentence_at(source, span), {"holds the span": 1.0})


def _places(reading: reader.Reading, passages: Sequence[Ranked]) -> Iterator[tuple[Ranked, tuple[int, int]]]:
    for passage in passages:
        if span := reading.found_in(passage.passage.body):
            yield passage, (passage.passage.start + span[0], passage.passage.start + span[1])
