"""The engine's retrieval by itself: the passages that fit some words, or that print them."""

import re
from collections.abc import Iterator

from relook.engine.facts import Passage
from relook.engine.retrieve import passages_in, passages_on, rank
from relook.retrieval.library import Hit, Library
from relook.text.words import plain

# A search shows more than an answer needs, so it reads more pages.
PAGES_READ, TOKENS = 6, 4000


def ranked(library: Library, words: str) -> list[tuple[Hit, Passage]]:
    """Return the passages that fit the words, the best first."""
    every = passages_in(library.find(words, pages=PAGES_READ).hits)
    return [(source.hit, source.passage) for source in rank(words, every, TOKENS).ranked] if every else []


def printing(library: Library, words: str) -> Iterator[tuple[Hit, Passage]]:
    """Yield the passages that print the words, in order, whatever their case, accents and spacing."""
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, plain(words).split())) + r"(?!\w)")
    for place, text in library.texts():
        if pattern.search(plain(text)):
            for hit, passage in passages_on([place]):
                texts = [fact.text for fact in passage.facts] if passage.kind == "row" else [passage.body]
                is_first = passage.kind == "row" and passage.facts[0].cell in ((-1, 0), (0, 0))
                texts += [getattr(passage.element, "title", "")] if is_first else []
                if passage.page == place.page and pattern.search(plain(" ".join(texts))):
                    yield hit, passage
