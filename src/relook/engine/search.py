"""The engine's retrieval by itself: the passages that fit some words, or that print them."""

import re
from collections.abc import Iterator

from relook.document.elements import Text
from relook.engine.passages import Passage
from relook.engine.retrieve import passages_in, rank
from relook.retrieval.library import Hit, Library
from relook.text.words import plain
from relook.trace.answer import Evidence

# A search shows more than an answer needs, so it reads more pages.
PAGES_READ, TOKENS = 6, 4000


def ranked(library: Library, words: str) -> list[tuple[Hit, Passage]]:
    """The best first."""
    every = passages_in(library.find(words, pages=PAGES_READ).hits)
    return [(source.hit, source.passage) for source in rank(words, every, TOKENS).ranked] if every else []


def printing(library: Library, words: str) -> Iterator[tuple[Hit, Passage]]:
    """In the order of the files, whatever the case, the accents and the spacing."""
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, plain(words).split())) + r"(?!\w)")
    for place, text in library.texts():
        if pattern.search(plain(text)):
            elements = place.document.with_panels(place.document.elements_on(place.page))
            for hit, passage in passages_in(Hit(place, element, 1.0, 1.0) for element in elements):
                texts = [fact.text for fact in passage.facts] if passage.kind == "row" else [passage.body]
                is_first = passage.kind == "row" and passage.facts[0].cell in ((-1, 0), (0, 0))
                texts += [getattr(passage.element, "title", "")] * is_first
                if passage.page == place.page and pattern.search(plain(" ".join(texts))):
                    yield hit, passage


def as_evidence(hit: Hit, passage: Passage) -> Evidence:
    is_titled = passage.kind == "row" and not isinstance(passage.element, Text)
    return Evidence(hit.place.document.name, passage.page, passage.box, passage.text if is_titled else passage.body)
