"""Take out of a question the name that the whole document is about. No table prints it, and it picks out none."""

import re

from rapidfuzz import fuzz

from relook.document.document import Document

COVER_PAGES, MAX_PAGES_SAMPLED = 2, 40
MIN_PAGES, MIN_SHARE_OF_PAGES = 4, 0.1
MIN_SPELLING_LIKENESS = 82

_NAME = r"(?!FY|Q\d)[A-Z\d]*[A-Z][\w&.]*(?: (?!FY|Q\d)[A-Z][\w&.]*){0,3}"
_MENTION = re.compile(
    rf"(?<= )(?P<owner>{_NAME})['’]s?|(?<= )(?:for|of|at) +(?P<object>{_NAME})(?![\w'’])|"
    rf"(?<=(?:oes|did) )(?P<subject>{_NAME})"
)


def without_subject(question: str, document: Document, printed: str) -> str:
    """`printed` is the text of the element that is asked. A name that it has is kept."""
    numbers = list(document.numbers)
    if len(numbers) < MIN_PAGES or not _MENTION.search(question):
        return question
    sample = numbers[:COVER_PAGES] + numbers[COVER_PAGES :: len(numbers) // MAX_PAGES_SAMPLED + 1]
    texts = [own.text for own in document.texts(sample)]
    cover = _squeezed(" ".join(texts[:COVER_PAGES]))

    def kept(found: re.Match[str]) -> str:
        name = _squeezed(found[found.lastgroup or 0])
        near = fuzz.partial_ratio_alignment(name, cover, score_cutoff=MIN_SPELLING_LIKENESS)
        if not near or name in _squeezed(printed):
            return found[0]
        spelt = name if name in cover else cover[near.dest_start : near.dest_end]
        is_everywhere = sum(spelt in _squeezed(text) for text in texts) >= max(2, MIN_SHARE_OF_PAGES * len(texts))
        return "" if is_everywhere else found[0]

    return " ".join(_MENTION.sub(kept, question).split()).replace(" ?", "?")


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())
