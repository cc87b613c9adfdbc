"""From the pages that were found to the passages and facts that fit the question, the best first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from relook.document.document import Document
from relook.document.elements import Structured
from relook.engine.facts import Fact
from relook.engine.passages import Passage, passages_of
from relook.retrieval import ranker
from relook.retrieval.intents import INTENTS, by_wording
from relook.retrieval.library import Hit, Place
from relook.retrieval.shortlist import Shortlist
from relook.text.conventions import convention_of
from relook.text.periods import years_in
from relook.trace.answer import Evidence

TOKENS, TABLES_KEPT = 2800, 2
# In log odds. The ranker tells figures of different years apart poorly, and their labels tell it well.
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
        found = [
            Slot(source, fact, *source.scored.of(fact.span)) for source in self.ranked for fact in source.passage.facts
        ]
        if len(years := years_in(self.question)) == 1 and any(slot.fact.year in years for slot in found):
            rivals = {
                slot.source: slot.score
                for slot in sorted(found, key=lambda slot: slot.score)
                if slot.fact.year in years
            }
            found = [
                slot
                if slot.fact.year in (None, *years)
                else replace(slot, score=min(slot.score, rivals.get(slot.source, slot.score)) - OTHER_YEAR)
                for slot in found
            ]
        return sorted(found, key=lambda slot: -slot.score)

    @cached_property
    def intents(self) -> dict[str, float]:
        """As the best passages see it, and as the wording does."""
        weights = np.exp([source.scored.relevance - self.ranked[0].scored.relevance for source in self.ranked])
        mixed = weights @ np.array([source.scored.intents for source in self.ranked]) / weights.sum()
        mixed = (mixed * by_wording(self.question)) ** SHARE_OF_A_VOTE
        return dict(zip(INTENTS, (mixed / mixed.sum()).tolist(), strict=True))

    def facts_of(self, element: object) -> dict[tuple[int, int], Fact]:
        """A table's or a chart's, by row and column."""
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


def passages_in(hits: Iterable[Hit]) -> list[tuple[Hit, Passage]]:
    """In the order of each page. They are kept for as long as their document is."""
    by_place: dict[Place, dict[int, Hit]] = {}
    for hit in hits:
        by_place.setdefault(hit.place, {})[id(hit.element)] = hit
    found = []
    for place, on_page in by_place.items():
        document = place.document
        order = {id(each): at for at, each in enumerate(document.with_panels(document.elements_on(place.page)))}
        key = place.page, tuple(sorted(on_page, key=lambda each: order.get(each, len(order))))
        kept = _cut.setdefault(document, {}) if on_page.keys() <= order.keys() else {}
        if key not in kept:
            convention = convention_of([document.page(place.page).printed.text])
            elements = [on_page[each].element for each in key[1]]
            kept[key] = passages_of(elements, convention, is_first_page=place.page == document.numbers[0])
        for passage in kept[key]:
            hit = on_page[id(passage.element)]
            found.append(
                (hit if passage.page == place.page else replace(hit, place=Place(document, passage.page)), passage)
            )
    return found
