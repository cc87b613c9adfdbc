"""Rank texts by the words that they share with a question."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from relook.text.words import STOP_WORDS, stem, words_of

# BM25's usual constants.
SATURATION, LENGTH_WEIGHT = 1.2, 0.75
# A document names the measure where a question uses the adjective.
_MEASURES = {"tall": "height", "high": "height", "long": "length", "wide": "width", "deep": "depth", "born": "birth"}


def terms(text: str) -> list[str]:
    """Return the stems of the words that say what a text is about."""
    return [stem(_MEASURES.get(word, word)) for word in words_of(text) if word not in STOP_WORDS and word not in "<>+"]


def has_words(text: str, words: str) -> bool:
    """Whether the text has all these words, in any order and with any ending."""
    return set(terms(words) or words_of(words)) <= {*terms(text), *words_of(text)}


class Index:
    """BM25 over documents that are given as their terms."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        import bm25s

        self._count = len(documents)
        self._known = {term for document in documents for term in document}
        self._bm25 = bm25s.BM25(k1=SATURATION, b=LENGTH_WEIGHT)
        if self._known:
            self._bm25.index([list(document) for document in documents], show_progress=False)

    def scores(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """Score each document, with 0 where it has none of the terms. A repeated term counts once."""
        known = [term for term in dict.fromkeys(terms) if term in self._known]
        return np.asarray(self._bm25.get_scores(known) if known else np.zeros(self._count), np.float32)
