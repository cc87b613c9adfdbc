"""Read a question beside passages: how well each answers it, which of its words do, and what to do with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from tokenizers import BertWordPieceTokenizer

from relook.retrieval.vectors import WEIGHTS, Floats, Integers
from relook.runtime.onnx import session_of

MAX_QUESTION_LENGTH, MAX_TOKENS = 400, 224
# Passages go to the network together if they are about as long, so that little is padding.
MAX_PADDING, MAX_BATCH = 1.15, 12


@dataclass(frozen=True, slots=True, eq=False)
class Scored:
    """Scores are log odds against "none of the passages says"."""

    relevance: float
    intents: Floats
    """The chance of each of `INTENTS`."""
    offsets: Integers
    tokens: Floats

    def of(self, span: tuple[int, int]) -> tuple[float, float]:
        """Score those characters as what is asked for, and as the base of a change or a share."""
        inside = self.tokens[(self.offsets[:, 0] < span[1]) & (span[0] < self.offsets[:, 1])]
        asked, base = inside.mean(axis=0).tolist() if len(inside) else (float(self.tokens[:, 0].min(initial=0)), 0.0)
        return self.relevance + asked, base


def score(question: str, texts: Sequence[str]) -> list[Scored]:
    tokenizer, session = _loaded()
    coded = [tokenizer.encode(question[:MAX_QUESTION_LENGTH], text) for text in texts]
    found = {}
    for batch in _batches([len(pair) for pair in coded]):
        inputs = np.zeros((3, len(batch), len(coded[batch[-1]])), np.int64)
        for row, at in enumerate(batch):
            inputs[:, row, : len(coded[at])] = coded[at].ids, coded[at].type_ids, coded[at].attention_mask
        outputs = session.run(None, dict(zip(("ids", "types", "mask"), inputs, strict=True)))
        for at, relevance, intents, tokens in zip(batch, *outputs, strict=True):
            passage, odds = slice(coded[at].type_ids.index(1), len(coded[at]) - 1), np.exp(intents - intents.max())
            offsets = np.array(coded[at].offsets)[passage]
            found[at] = Scored(float(relevance), odds / odds.sum(), offsets, tokens[passage])
    return [found[at] for at in range(len(texts))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == MAX_BATCH or lengths[at] > MAX_PADDING * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(at)
    yield from [batch] if batch else []


@cache
def _loaded() -> tuple[Any, Any]:
    tokenizer = BertWordPieceTokenizer(str(WEIGHTS / "passages.txt"))
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer, session_of(WEIGHTS / "passages.onnx")
