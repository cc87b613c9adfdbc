"""Whom a file is about. Its pages seldom repeat that name, so a question that says it means the whole file."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import PurePath

from rapidfuzz import fuzz

from relook.document.document import Document
from relook.text.search import terms
from relook.text.words import MONTHS, stem

COVER_PAGES, COVER_LENGTH, PAGES_SAMPLED, MIN_SHARE_OF_PAGES = 2, 2500, 40, 0.2
MIN_SPELLING_LIKENESS = 82

_NAME = re.compile(
    r"(?<![.?!:] )(?<=[ (“\"'‘])(?!I\b|FY|[QH]\d)\d?[A-Z][\w&]*(?:[ -](?!I\b|FY|[QH]\d)[A-Z][\w&]*)*|"
    r"\b(?!(?i:what|who|when|where|how|it|that|there|let)\b)[A-Z]\w+(?=['’]s\b)"
)


def capitalised_in(question: str) -> list[re.Match[str]]:
    """A question in capitals or in title case shows none."""
    is_all_capitalised = all(word[0].isupper() for word in re.findall(r"[^\W\d_]{4,}", question))
    return [] if is_all_capitalised else list(_NAME.finditer(question))


def names_in(question: str) -> list[re.Match[str]]:
    return [found for found in capitalised_in(question) if set(terms(found[0])).difference(map(stem, MONTHS))]


def is_among(name: str, known: Collection[str]) -> bool:
    """Whether one of the name's words is known, however it is spelt or spaced."""
    wanted = [*terms(name), stem("".join(name.lower().split()))]
    return any(fuzz.ratio(word, other) >= MIN_SPELLING_LIKENESS for word in wanted for other in known)


def subject_of(document: Document) -> frozenset[str]:
    """Return the terms of the file's name and cover, and those that recur on many of its pages."""
    numbers = document.numbers
    texts = [page.text for page in document.texts(numbers[:: len(numbers) // PAGES_SAMPLED + 1])]
    uses = Counter(term for text in texts for term in set(terms(text)))
    cover = " ".join(page.text[:COVER_LENGTH] for page in document.texts(numbers[:COVER_PAGES]))
    words = terms(f"{PurePath(document.name).stem.replace('_', ' ')} {cover}")
    joined = (stem(a + b) for a, b in pairwise(words))
    recurring = (term for term, count in uses.items() if count >= 1 + MIN_SHARE_OF_PAGES * len(texts))
    return frozenset((*words, *joined, *recurring))


def meant(question: str, subjects: Sequence[frozenset[str]]) -> list[int]:
    """Return the files whose subject the question names, or all of them if it names none."""
    named = [[at for at, subject in enumerate(subjects) if is_among(name[0], subject)] for name in names_in(question)]
    telling = {at for files in named if len(files) < len(subjects) for at in files}
    return sorted(telling) or list(range(len(subjects)))


def without_subject(question: str, subject: frozenset[str], printed: str) -> str:
    """Remove the names that the file is about, unless the part that is asked about prints them."""
    known = set(terms(printed))
    for name in reversed(names_in(question)):
        if is_among(name[0], subject) and not known.intersection(terms(name[0])):
            before = re.sub(r"\b(?:for|of|at) $", "", question[: name.start()])
            question = before + re.sub(r"^['’]s?", "", question[name.end() :])
    return " ".join(question.split()).replace(" ?", "?")
