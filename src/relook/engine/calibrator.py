"""Weigh all the candidates against each other and against "none", and give each answer its chance of being right."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from relook.document.elements import Chart, Table
from relook.engine.candidates import Candidate, Kind
from relook.engine.facts import value_of
from relook.engine.question import Question
from relook.engine.reading import Opinion
from relook.engine.retrieve import Ranking
from relook.models.loglinear import Traits, log_odds
from relook.retrieval.intents import OTHER_INTENTS
from relook.retrieval.shortlist import Shortlist, words_asked
from relook.tableqa.answers import Key, key_of
from relook.text.conventions import Convention
from relook.text.numbers import read_quantity
from relook.text.words import words_of

WEIGHTS_FILE = Path(__file__).parent / "weights" / "calibrator.npz"

# What these say of the question counts differently for each kind of candidate.
_BY_KIND = ("wants a value", "wants a sentence", "is one table", "has a measure", "best is prose", "unread pages")


@dataclass(frozen=True, eq=False)
class Pool:
    """The candidates that give one answer."""

    members: Sequence[Candidate]
    traits: Traits

    @property
    def lead(self) -> Candidate:
        """The member that explains the answer. An unsure program or a needless formula comes last."""

        def place(candidate: Candidate) -> tuple[bool, int]:
            is_unsure = candidate.kind == "program" and candidate.outcome.confidence < 0.5
            is_needless = candidate.kind == "measure" and (len(candidate.facts) == 1 or candidate.traits["is printed"])
            return bool(is_unsure or is_needless or candidate.outcome.reason), get_args(Kind).index(candidate.kind)

        return min(self.members, key=place)


def pools_of(
    question: Question, ranking: Ranking, candidates: Sequence[Candidate], opinion: Opinion | None, pages: int
) -> list[Pool]:
    by_answer: dict[Key, list[Candidate]] = {}
    for candidate in (candidate for candidate in candidates if candidate.answer):
        by_answer.setdefault(key_of(candidate.answer), []).append(candidate)
    shared, pools = _of_the_question(question, ranking, candidates, pages), []
    for members in by_answer.values():
        traits = dict(shared)
        for member in reversed(members):
            traits |= {member.kind: 1.0} | {f"{member.kind}: {name}": value for name, value in member.traits.items()}
        for kind in {member.kind for member in members}:
            traits |= {f"{kind}: {name}": shared[name] for name in _BY_KIND}
        traits |= _of_the_answer(question, ranking, Pool(members, {}).lead)
        traits |= _of_its_place(members, candidates)
        if opinion:
            rated = opinion.traits_of(members[0].answer)
            is_quoted = any(member.span for member in members)
            traits |= rated | {f"{name}, if quoted": value * is_quoted for name, value in rated.items()}
        pools.append(Pool(members, traits))
    return pools


def chances(pools: Sequence[Pool]) -> list[float]:
    """Return each pool's chance of being right. The rest is the chance that none is."""
    weights, names = _weights(), _weights()["names"].tolist()
    inputs = np.array([[pool.traits.get(name, 0.0) for name in names] for pool in pools], np.float32)
    hidden = np.tanh(inputs @ weights["hidden"] + weights["biases"])
    odds = np.exp(inputs @ weights["linear"] + hidden @ weights["output"] + weights["bias"])
    return list(map(float, odds / (1 + odds.sum())))


def _of_the_question(question: Question, ranking: Ranking, candidates: Sequence[Candidate], pages: int) -> Traits:
    intents, first = ranking.intents, ranking.ranked[0]
    sizes = Counter[int]()
    for _, passage in ranking.every:
        sizes[id(passage.element)] += len(passage.text)
    measures = [candidate for candidate in candidates if candidate.kind == "measure" and candidate.answer]
    near = Shortlist(source.passage.text for source in ranking.ranked).likeness(words_asked(question.text))
    programs = [candidate.outcome.confidence for candidate in candidates if candidate.kind == "program"]
    return {
        **{f"wants a {name}": log_odds(intents[name]) / 3 for name in OTHER_INTENTS},
        "wants ticks": sum(chance for name, chance in intents.items() if "ticked" in name),
        "has a measure": any(sum(measure.traits.values()) < 0.9 for measure in measures),
        "wants yes or no": question.wants_yes_or_no,
        "best passage": first.scored.relevance / 3,
        "best fact": max(-9.0, ranking.slots[0].score if ranking.slots else -9.0) / 3,
        "best program": max(programs, default=0.0),
        "best is prose": first.passage.kind == "prose",
        "is one table": first.passage.kind == "row" and max(sizes.values()) > 0.85 * sum(sizes.values()),
        "least known word": float(near.max(axis=1).min(initial=1)),
        "known words": float(near.max(axis=1).mean()) if len(near) else 1.0,
        "strange words": question.strangeness,
        "question's length": float(np.log1p(len(question.words))) - 2,
        # In a long file, a better answer may be on a page that was not read.
        "unread pages": float(np.log1p(max(0, pages - len({hit.place for hit, _ in ranking.every})))) / 3,
    }


def _of_the_answer(question: Question, ranking: Ranking, lead: Candidate) -> Traits:
    words, element = words_of(lead.answer), lead.hit.element
    texts = [source.passage.text for source in lead.sources[:8]] or [fact.name for fact in lead.facts]
    near = Shortlist([" ".join(texts)]).likeness(words_asked(question.text))
    relevance = max((source.scored.relevance for source in lead.sources), default=ranking.ranked[0].scored.relevance)
    years = {fact.year for fact in lead.facts} - {None}
    label = next((words_asked(f.labels[1]) for f in lead.facts if f.labels and f.number is not None), [])
    legible = min((fact.confidence for fact in lead.facts), default=element.confidence)
    return {
        "passage": relevance / 3,
        "passage's lag": max(-9.0, relevance - ranking.ranked[0].scored.relevance) / 3,
        "page's lag": max(-2.0, lead.hit.score - max(hit.score for hit, _ in ranking.every)),
        "words covered": float(near.mean()) if len(near) else 1.0,
        "least covered word": float(near.min(initial=1)),
        "label's other words": float(np.mean(1 - Shortlist([question.text]).likeness(label))) if label else 0.0,
        "length": float(np.log1p(len(words))),
        "repeats the question": len(set(words) & set(question.words)) / max(len(set(words)), 1),
        f"is {_form_of(lead.answer)}, for {question.asks}": 1.0,
        "has a digit": any(map(str.isdigit, lead.answer)),
        "is of another year": bool(years and question.years and years.isdisjoint(question.period)),
        "is of the year": not years.isdisjoint(question.years),
        "is in prose": bool(lead.sources) and lead.sources[0].passage.kind == "prose",
        "is a row's label": any(fact.cell and not fact.labels[1] for fact in lead.facts[:1]) and lead.kind == "fact",
        "is in a chart": isinstance(element, Chart),
        "doubt of its words": 3 * (1 - legible),
        "doubt of its table": 1 - element.confidence if isinstance(element, Table | Chart) else 0.0,
        "is an estimate": any(fact.is_estimate for fact in lead.facts),
    }


def _form_of(answer: str) -> str:
    if answer in ("Yes", "No", "True", "False"):
        return "a verdict"
    if re.fullmatch(r"(?:19|20)\d\d", answer) or isinstance(value_of(answer, Convention()), date):
        return "a date"
    if quantity := read_quantity(answer):
        return "a percentage" if quantity.is_percent else "money" if quantity.currency else "a number"
    return "words"


def _of_its_place(members: Sequence[Candidate], candidates: Sequence[Candidate]) -> Traits:
    """Return what the ranker and the reader think of the answer's words, even if they would cut them otherwise."""
    placed = [(member.sources[0], member.span) for member in members if member.span]
    if not placed:
        return {}
    traits = {"words": max(-12.0, *(source.scored.of(span)[0] for source, span in placed)) / 3}
    for other in reversed(candidates):
        if other.kind in ("fact", "span") and any(map(other.overlaps, members)):
            traits |= {f"overlaps a {other.kind}": 1.0, f"chance of that {other.kind}": other.traits["chance"] / 2}
    return traits


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as stored:
        return dict(stored)
