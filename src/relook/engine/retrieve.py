"""From the pages that were found to the passages and facts that fit the question, the best first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from relook.document.document import Document
from relook.document.elements import Element, Structured
from relook.engine.facts import Fact, Passage
from relook.engine.passages import passages_of
from relook.retrieval import ranker
from relook.retrieval.intents import INTENTS, by_wording
from relook.retrieval.library import Hit, Place
from relook.retrieval.shortlist import Shortlist
from relook.text.conventions import convention_of
from relook.text.periods import years_in
from relook.trace.answer import Evidence

TOKENS, TABLES_KEPT = 2800, 2
# In log odds. The ranker tells numbers of different years apart poorly, and their labels tell it well.
OTHER_YEAR = 5.0
# The two networks that tell intents learned from the same questions, so their votes are not independent.
SHARE_OF_A_VOTE = 0.65

_cut: WeakKeyDictionary[Document, dict[tuple[int, tuple[int, ...]], list[Passage]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Ranked:
    hit: Hit
    passage: Passage
    scored: ranker.Scored

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.hit.place.document.name, self.passage.page, self.passage.box, self.passage.body)


@dataclass(frozen=True, eq=False)
class Slot:
    """A fact, with what the ranker makes of it."""

    source: Ranked
    fact: Fact
    score: float
    base: float

    @property
    def element(self) -> Element:
        return self.source.passage.element

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.source.hit.place.document.name, self.fact.page, self.fact.box, self.fact.text)


@dataclass(frozen=True)
class Ranking:
    every: Sequence[tuple[Hit, Passage]]
    """With those that the ranker did not see."""
    ranked: Sequence[Ranked]
    question: str

    @cached_property
    def slots(self) -> list[Slot]:
        found = [Slot(one, fact, *one.scored.of(fact.span)) for one in self.ranked for fact in one.passage.facts]
        years = years_in(self.question)
        of_the_year = sorted((slot for slot in found if (slot.fact.year,) == years), key=lambda slot: slot.score)
        best = {slot.source: slot.score for slot in of_the_year}
        for at, slot in enumerate(found):
            if best and slot.fact.year not in (None, *years):
                found[at] = replace(slot, score=min(slot.score, best.get(slot.source, slot.score)) - OTHER_YEAR)
        return sorted(found, key=lambda slot: -slot.score)

    @cached_property
    def intents(self) -> dict[str, float]:
        """The chance of each intent, by the joint vote of the best passages and the wording."""
        weights = np.exp([source.scored.relevance - self.ranked[0].scored.relevance for source in self.ranked])
        mixed = weights @ np.array([source.scored.intents for source in self.ranked]) / weights.sum()
        mixed = (mixed * by_wording(self.question)) ** SHARE_OF_A_VOTE
        return dict(zip(INTENTS, (mixed / mixed.sum()).tolist(), strict=True))

    def facts_of(self, element: object) -> dict[tuple[int, int], Fact]:
        """Return a table's or a chart's facts, by row and column."""
        facts = (fact for _, passage in self.every if passage.element is element for fact in passage.facts)
        return {fact.cell: fact for fact in facts if fact.cell}


def rank(question: str, every: Sequence[tuple[Hit, Passage]], tokens: int = TOKENS) -> Ranking:
    shortlist = Shortlist(passage.text for _, passage in every)
    chosen = shortlist.best(question, tokens)
    # A question on a table as a whole, such as a count, may share no word with any one row.
    tables = {id(hit.element): hit for hit, _ in every if isinstance(hit.element, Structured)}
    for table in sorted(tables.values(), key=lambda hit: -hit.score)[:TABLES_KEPT]:
        if not any(every[at][0].element is table.element for at in chosen):
            chosen += [at for at, (hit, _) in enumerate(every) if hit.element is table.element][:2]
    scored = ranker.score(question, [shortlist.texts[at] for at in chosen])
    ranked = (Ranked(*every[at], scores) for at, scores in zip(chosen, scored, strict=True))
    return Ranking(every, sorted(ranked, key=lambda source: -source.scored.relevance), question)


def passages_on(places: Iterable[Place]) -> list[tuple[Hit, Passage]]:
    """Return the passages of whole pages. A table that runs over several of them counts once."""
    hits: dict[int, Hit] = {}
    for place in places:
        for element in place.elements:
            hits.setdefault(id(element), Hit(place, element))
    return passages_in(hits.values())


def passages_in(hits: Iterable[Hit]) -> list[tuple[Hit, Passage]]:
    """Cut the elements into passages, in the order of each page. They are cached as long as their document is."""
    by_place: dict[Place, dict[int, Hit]] = {}
    for hit in hits:
        by_place.setdefault(hit.place, {})[id(hit.element)] = hit
    found = []
    for place, on_page in by_place.items():
        document = place.document
        order = {id(each): at for at, each in enumerate(place.elements)}
        key = place.page, tuple(sorted(on_page, key=lambda each: order.get(each, len(order))))
        kept = _cut.setdefault(document, {}) if on_page.keys() <= order.keys() else {}
        if key not in kept:
            convention = convention_of([document.page(place.page).printed.text])
            elements = [on_page[each].element for each in key[1]]
            kept[key] = passages_of(elements, convention, is_first_page=place.page == document.numbers[0])
        for passage in kept[key]:
            hit = on_page[id(passage.element)]
            found.append((replace(hit, place=Place(document, passage.page)), passage))
    return found
