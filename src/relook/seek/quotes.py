"""Check that a quote stands word for word in something that was retrieved."""

import re
from collections.abc import Iterable, Sequence

from relook.knowledge.results import Passage
from relook.text.sentences import sentence_around
from relook.trace.answer import Quote


def check_quotes(claimed: Iterable[str], passages: Sequence[Passage]) -> tuple[list[Quote], int]:
    """Return the quotes that stand, in their source's own spacing, and the number that do not."""
    found = [next(filter(None, (_standing_in(text, passage) for passage in passages)), None) for text in claimed]
    return list(dict.fromkeys(filter(None, found))), found.count(None)


def quote_holding(answer: str, passages: Sequence[Passage]) -> Quote | None:
    """The first sentence that holds the answer itself."""
    for passage in passages if answer.casefold() not in ("yes", "no", "true", "false") else ():
        if place := _find(answer, passage.text):
            return _quote(passage, sentence_around(passage.text, *place.span()))
    return None


def _standing_in(text: str, passage: Passage) -> Quote | None:
    if place := _find(text, passage.text) or (text == passage.title and _find(text, passage.title)):
        return _quote(passage, place[0])
    return None


def _find(text: str, within: str) -> re.Match[str] | None:
    """Whole words and whole numbers only: "built in 188" does not stand in "built in 1886"."""
    if not any(map(str.isalnum, text)):
        return None
    words = r"\s+".join(map(re.escape, text.split()))
    opening = r"(?<![0-9A-Za-zÀ-ɏ])(?<!\d[.,](?=\d))" if text.strip()[0].isalnum() else ""
    closing = r"(?![0-9A-Za-zÀ-ɏ])(?!(?<=\d)[.,]\d)" if text.strip()[-1].isalnum() else ""
    return re.search(opening + words + closing, within)


def _quote(passage: Passage, text: str) -> Quote:
    return Quote(id=passage.id, title=passage.title, url=passage.url, quote=text)
