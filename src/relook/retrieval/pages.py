"""Rank pages by their text alone, so that only the best few need be read."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relook.retrieval.query import Phrase, Query, with_pairs
from relook.text.search import Index, terms

Scores = NDArray[Any]

TERMS_A_PASSAGE = 30

_ROW = re.compile(r"\s*([^\W\d][^\d$€£]{2,80}?)(?:[\s.…|:]+[$€£(—–-]*\s*[\d—][\d.,%)]*){2,}[\s|]*")


class PageIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        pages = [terms(text) for text in texts]
        step = TERMS_A_PASSAGE // 2
        starts = [(place, at) for place, page in enumerate(pages) for at in range(0, max(len(page) - step, 1), step)]
        self._pages = Index([with_pairs(page) for page in pages])
        self._passages = Index([with_pairs(pages[place][at : at + TERMS_A_PASSAGE]) for place, at in starts])
        self._owners = np.array([place for place, _ in starts])
        self._holders, self._count = Counter(term for page in pages for term in set(page)), len(pages)
        self._rows: dict[Phrase, set[int]] = defaultdict(set)
        """The pages on which each label stands before a row of numbers."""
        for place, text in enumerate(texts):
            for found in filter(None, (_ROW.fullmatch(line) for line in text.splitlines() if len(line) < 200)):
                self._rows[label_terms(found[1])].add(place)

    def rarity(self, term: str) -> float:
        return math.log(1 + (self._count + 0.5) / (self._holders[term] + 0.5))

    def scores(self, query: Query) -> Scores:
        """A page scores for its whole text, for its best passage, and for the labels of its rows."""
        asked, passages = with_pairs(query.terms), np.zeros(self._count)
        np.maximum.at(passages, self._owners, self._passages.scores(asked))
        scores: Scores = _scaled(self._pages.scores(asked)) + _scaled(passages) + self._by_rows(query)
        return scores

    def _by_rows(self, query: Query) -> Scores:
        """Return, for each page, the share of the question's words that label its rows."""
        found: list[set[str]] = [set() for _ in range(self._count)]
        wanted = {term for term in query.terms if term.isalpha()}
        for label, places in self._rows.items():
            for place in places if (named := terms_named(label, query)) else ():
                found[place] |= named
        whole = sum(map(self.rarity, wanted))
        return np.array([min(1.0, sum(map(self.rarity, words)) / max(whole, 1e-6)) for words in found])


def label_terms(label: str) -> Phrase:
    return tuple(terms(re.sub(r"\([^()]*\)|, net\b", " ", label)))


def terms_named(label: Phrase, query: Query) -> set[str]:
    """Return the question's terms that a row's label stands for, if all of the label is asked for."""
    words = set(label) - {"total"} or set(label)
    return set(label) & set(query.terms) if words <= set(query.terms) else set()


def _scaled(scores: Scores) -> Scores:
    return scores / max(float(scores.max()), 1e-6)
