"""Tell when two titles are one, and which titles a text could be naming."""

import re

from relook.text.charsets import without_accents

MAX_WORDS_IN_A_TITLE = 6

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")


def plain_words(text: str) -> list[str]:
    """Split the text into words, without case, accents or punctuation."""
    return _WORD.findall(without_accents(text).casefold())


def title_key(title: str) -> str:
    """The same for "The Night Watch (painting)" and "night watch"."""
    words = plain_words(_QUALIFIER.sub("", title))
    return " ".join(words[1:] if words[1:] and words[0] == "the" else words)


def phrases_in(text: str) -> list[str]:
    """The key of every title that the text could hold, in its order; at each place, the longest first."""
    words = plain_words(text)
    runs = (words[start : start + n] for start in range(len(words)) for n in range(MAX_WORDS_IN_A_TITLE, 0, -1))
    return list(dict.fromkeys(" ".join(run) for run in runs))


def is_named_in(title: str, text: str) -> bool:
    return bool(key := title_key(title)) and f" {key} " in f" {' '.join(plain_words(text))} "


def root_of(adjective: str) -> str | None:
    """How the name of a place starts, from the adjective for it: "ital" from "Italian"."""
    found = re.fullmatch(r"([A-Z][a-z]{3,}?)(?:ian|uese|ese|ish|an)", adjective)
    return found[1].lower() if found else None
