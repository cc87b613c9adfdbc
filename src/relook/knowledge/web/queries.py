"""Turn a question into words that no service takes for a command."""

import re
from itertools import groupby

from relook.text.words import STOP_WORDS

# Wikipedia takes 300 characters; Brave 400, in at most 50 words.
MAX_QUERY_CHARACTERS = 300
MAX_QUERY_WORDS = 50

# SearXNG's !bang, :language and <timeout; the engines' site:, -word, "phrase", wild*card and fuzzy~.
_SYNTAX = re.compile(r"""[!:<>"“”*?~\\|()\[\]{}^=]|(?<!\S)[-+&]+""")
_OPERATORS = ("AND", "OR", "NOT")
_PROPER_NAME = re.compile(r"[A-ZÀ-Þ][\w'’-]*(?: (?:(?:of|the|de|la|von|van|da) )*[A-ZÀ-Þ\d][\w'’-]*)*")


def without_commands(text: str) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text[: MAX_QUERY_CHARACTERS * 4])
    words = _SYNTAX.sub(" ", _SYNTAX.sub(" ", text)).split()  # twice, since a removal can put a minus sign first
    kept = (word.lower() if word in _OPERATORS else word for word in words[:MAX_QUERY_WORDS])
    return " ".join(kept)[:MAX_QUERY_CHARACTERS].strip()


def keywords(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in _words(text) if word.lower() not in STOP_WORDS))


def with_subject(query: str, about: str | None) -> str:
    return without_commands(query if not about or about.casefold() in query.casefold() else f"{about} {query}")


def likely_subjects(query: str) -> list[str]:
    """What a question may be about, likeliest first: proper names, then runs of keywords, whole and cut short."""
    words = _words(query)
    runs = [list(run) for is_stop, run in groupby(words, lambda word: word.lower() in STOP_WORDS) if not is_stop]
    names = _PROPER_NAME.findall(" ".join(words[1:] if words and words[0].lower() in STOP_WORDS else words))
    phrases = [run[:end] for run in reversed(runs) for end in range(len(run), 0, -1)]
    longest_first = (" ".join(phrase) for phrase in sorted(phrases, key=len, reverse=True))
    return list(dict.fromkeys([*sorted(names, key=len, reverse=True), *longest_first]))


def _words(text: str) -> list[str]:
    words = (re.sub(r"['’]s$", "", word.strip(".,;'‘’¿¡？。")).lstrip("-+&") for word in without_commands(text).split())
    return [word.lower() if word in _OPERATORS else word for word in words if word]
