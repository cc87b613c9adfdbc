"""Cut a text into the stretches that are searched and quoted, and rank them by their words."""

import re
from collections.abc import Sequence

from relook.knowledge.results import Passage
from relook.text.search import Index, terms
from relook.text.sentences import SENTENCE_END, STOP

# About 150 tokens: one topic, and well inside what small embedding and reading models take.
MAX_PASSAGE_CHARACTERS = 700
# A better kind of cut is not worth a passage too short to say anything.
MIN_PASSAGE_CHARACTERS = 150

# Best first. A paragraph without a full stop is often a heading, which belongs with what follows it.
_BREAK = r"[ \t\r]*\n"
_CUTS = tuple(map(re.compile, (STOP + _BREAK + _BREAK, STOP + _BREAK, r"\n" + _BREAK, SENTENCE_END, r"\n", r"\s")))
_INK = re.compile(r"\S")


def split_passages(text: str) -> list[str]:
    """Exact substrings, in order, that hold everything but the space between them."""
    passages, end, last = [], 0, len(text.rstrip())
    while ink := _INK.search(text, end):
        start = ink.start()
        end = last if last - start <= MAX_PASSAGE_CHARACTERS else _cut(text, start)
        passages.append(text[start:end].rstrip())
    return passages


def split_sections(text: str, headings: Sequence[str]) -> list[tuple[str, str]]:
    """Each heading with its text, of which it is the first line. What stands before them comes first, with none."""
    starts, after = [("", 0)], 0
    for heading in filter(None, headings):
        if found := re.compile(rf"^{re.escape(heading)}$", re.MULTILINE).search(text, after):
            starts.append((heading, found.start()))
            after = found.start() + 1
    stops = [*(start for _, start in starts[1:]), len(text)]
    return [(heading, text[start:stop].strip()) for (heading, start), stop in zip(starts, stops, strict=True)]


def _cut(text: str, start: int) -> int:
    earliest, latest = start + MIN_PASSAGE_CHARACTERS, start + MAX_PASSAGE_CHARACTERS
    for pattern in _CUTS:
        if ends := [found.end() for found in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest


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
