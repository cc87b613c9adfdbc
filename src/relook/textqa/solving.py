"""The way in: a question and some passages in, the likeliest span with its sentence out."""

from collections.abc import Sequence
from dataclasses import dataclass

from relook.loglinear import Weights
from relook.text.search import terms
from relook.textqa.candidates import Search

FILE_NAME = "spans.json"


@dataclass(frozen=True, slots=True)
class QuotedSpan:
    items: tuple[str, ...]
    """The answer, word for word."""
    confidence: float
    sentence: str
    passage: int
    coverage: float
    """The share of the question that the sentence accounts for."""


def quote(question: str, passages: Sequence[str], weights: Weights) -> QuotedSpan | None:
    """None when no sentence has a word of the question, or it asks for a yes or a no."""
    search = Search(question, passages)
    if search.type == "verdict" or not (candidates := search.candidates()):
        return None
    chances = weights.chances([*(own.traits for own in candidates), search.no_answer_traits()])
    pools: dict[tuple[str, ...], list[int]] = {}
    for at, candidate in enumerate(candidates):
        pools.setdefault(tuple(terms(" ".join(candidate.items))), []).append(at)
    pool = max(pools.values(), key=lambda own: sum(chances[at] for at in own))
    best = candidates[max(pool, key=chances.__getitem__)]
    sentence = best.sentence
    return QuotedSpan(
        best.items, sum(chances[at] for at in pool), sentence.text, sentence.passage, search.coverage(sentence)
    )
