"""Tell text that OCR cannot read from text that it can. Given a script it lacks, it returns look-alike nonsense."""

import re
from collections.abc import Iterable, Sequence

# Even in a poor scan, few words of a known script score this low; in an unknown one, most do.
DOUBTFUL_SCORE, MIN_DOUBTFUL_SHARE, MIN_WORDS = 0.85, 0.5, 4
# "Казань" is read, and surely, as "Ka3aHb".
_ODD_CASE = re.compile(r"[a-z]\d?[A-Z](?:[a-z]?[A-Z]|[a-z]?\b)")
# What Cyrillic and Greek letters are read as. The small ones that look like capitals come at a word's end, or in it.
_LOOKALIKE = re.compile(r"[A-Z3]?[abceghikmnoprstuvwxy36BCHKMOPTNX]{3,}")


def is_wordy(text: str, width: float, text_height: float) -> bool:
    """A word is neither a lone mark nor a number, which reads alike beside any script."""
    return width >= 1.5 * text_height and 2 * sum(map(str.isdigit, text)) < max(len(text), 1) and text not in ("–", "—")


def is_illegible(lines: Sequence[tuple[str, float]]) -> bool:
    """Judge lines that belong together. Each comes with its score."""
    read = {text: score for text, score in lines if text}
    unread = sum(not text for text, _ in lines)
    is_odd = {text for text, score in read.items() if score < 0.99 and 3 < len(text) < 15 and _ODD_CASE.search(text)}
    doubtful = sum(score < DOUBTFUL_SCORE or text in is_odd for text, score in read.items())
    count = len(read) + unread
    return count >= MIN_WORDS and doubtful > 0 and doubtful + unread >= MIN_DOUBTFUL_SHARE * count


def is_plainly_read(text: str, score: float) -> bool:
    """A known word among illegible ones. A short one can be look-alikes throughout: "Сахар"."""
    return score > 0.99 and len(text) > 5


def is_lookalike(text: str, score: float) -> bool:
    """A lone word that is only the nearest Latin letters to those of another script: "HocoB" for "Носов"."""
    return score < 0.995 and any(_LOOKALIKE.fullmatch(word) and _ODD_CASE.search(word) for word in text.split())


def is_vietnamese(texts: Iterable[str]) -> bool:
    """OCR knows these few of its letters. It leaves most of the others out, and is sure of the rest."""
    return any(re.search("[ơưƠƯ]", text) for text in texts)
