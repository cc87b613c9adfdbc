"""Order a few hundred passages by the words that they share with a question."""

from collections.abc import Sequence

from relook.knowledge.results import Passage
from relook.text.search import Index, terms


def best_passages(
    query: str, passages: Sequence[Passage], limit: int, *, about: str | None = None, keep_first: bool = False
) -> list[Passage]:
    """Ties keep their order. The words of `about` are ignored, since every passage concerns it."""
    wanted = sorted(set(terms(query)) - set(terms(about or "")))
    fits = Index([terms(passage.text) for passage in passages]).scores(wanted).tolist()
    best = sorted(range(len(passages)), key=fits.__getitem__, reverse=True)[: max(0, limit)]
    if keep_first and best and 0 not in best:
        best[-1] = 0
    return [passages[index] for index in best]
