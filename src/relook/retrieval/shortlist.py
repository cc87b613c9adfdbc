"""Choose the texts that are worth the ranker's time, by their words and by words of like meaning."""

from collections.abc import Iterable, Sequence

import numpy as np

from relook.retrieval.vectors import Floats, load_vectors
from relook.text.words import STOP_WORDS, stem, words_of

# Words whose vectors are less alike than this have nothing to do with each other.
MIN_COSINE = 0.2
MAX_WORDS_ASKED, CHARACTERS_A_TOKEN = 40, 3.5


class Shortlist:
    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)
        places = {"_": 0}  # every text has this, so that none is empty
        words = [[0, *(places.setdefault(word, len(places)) for word in {*words_of(text)})] for text in self.texts]
        self._words = np.array([place for each in words for place in each], np.intp)
        self._starts = np.cumsum([0, *map(len, words)])[:-1]
        self._stems, self._vectors = np.array(list(map(stem, places))), load_vectors().of(places)

    def likeness(self, words: Sequence[str]) -> Floats:
        """Return, for each word and each text, how near the text's nearest word is, from 0 to 1."""
        if not (words and self.texts):
            return np.zeros((len(words), len(self.texts)), np.float32)
        near = np.clip((load_vectors().of(words) @ self._vectors.T - MIN_COSINE) / (1 - MIN_COSINE), 0, 0.9)
        near[np.array(list(map(stem, words)))[:, None] == self._stems] = 1
        found: Floats = np.maximum.reduceat(near[:, self._words], self._starts, axis=1)
        return found

    def best(self, question: str, tokens: int) -> list[int]:
        """Return the likeliest texts, until they and the question beside each come to so many tokens."""
        near = self.likeness(words_asked(question))
        rarity = np.log(1 + len(self.texts) / (0.5 + (near**2).sum(axis=1)))
        order = (-(rarity @ near)).argsort(kind="stable")
        spent = np.cumsum([len(question) + len(self.texts[at]) for at in order]) / CHARACTERS_A_TOKEN
        return list(map(int, order[: max(3, int((spent <= tokens).sum()))]))


def words_asked(question: str) -> list[str]:
    return [word for word in dict.fromkeys(words_of(question)) if word not in STOP_WORDS][:MAX_WORDS_ASKED]
