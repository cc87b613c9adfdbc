"""Check a product that a picture matched against the words printed on the thing itself."""

import re
from collections.abc import Sequence
from contextlib import suppress

from rapidfuzz import fuzz

from relook.engine.photos.english import FUNCTION_WORDS
from relook.errors import InputError
from relook.files.loading import load_picture
from relook.geometry import Box
from relook.knowledge.facts import codes_in, facts_in, plain_key
from relook.knowledge.results import Passage
from relook.knowledge.titles import plain_words
from relook.retrieval.vectors import load_vectors
from relook.seek.tools.reading import printed_on

MIN_LETTERS_IN_A_BRAND = 4
# Of the picture's shorter side. Smaller print is a watermark, a caption or instructions.
MIN_SHARE_OF_LARGE_PRINT = 0.05
# Out of 100. OCR gets a letter or two of a logo wrong.
SAME_WORD = 75

_BRAND = re.compile(r"brand|manufacturer|maker|make", re.IGNORECASE)
_GOODS = re.compile(r"price|stock", re.IGNORECASE)
# Printed on goods of any brand.
_ON_ANY_LABEL = frozenset("barcode code item price sale offer each only size made china fragile free official".split())


def is_merchandise(entry: Passage) -> bool:
    return any(f.is_key or _BRAND.fullmatch(f.label) or _GOODS.search(f.label) for f in facts_in(entry.text))


def large_print(lines: Sequence[str], boxes: Sequence[Box], frame: Box) -> str:
    least = MIN_SHARE_OF_LARGE_PRINT * min(frame.width, frame.height)
    return " ".join(line for line, box in zip(lines, boxes, strict=False) if min(box.width, box.height) >= least)


def key_printed(entry: Passage, printed: str) -> str | None:
    codes = set(map(plain_key, codes_in(printed)))
    return next((fact.value for fact in facts_in(entry.text) if fact.is_key and plain_key(fact.value) in codes), None)


def bears_its_brand(entry: Passage, printed: str) -> bool:
    return is_merchandise(entry) and any(_is_among(brand, plain_words(printed)) for brand in _brands(entry))


def mismatch(entry: Passage, printed: str, large: str) -> str:
    """Say what is printed that the entry's product would not bear, if anything. Only `large` print has brands."""
    if not is_merchandise(entry) or key_printed(entry, printed):
        return ""
    facts = facts_in(entry.text)
    shapes = {_shape(fact.value) for fact in facts if fact.is_key}
    if other := next((code for code in codes_in(printed) if _shape(code) in shapes), None):
        return f"{other} is printed on it, which is not that entry's code"
    known = plain_words(f"{entry.title} {entry.text}")
    foreign = [word for word in _names(large) if not _is_among(word, known)]
    if not foreign or bears_its_brand(entry, printed):
        return ""
    pictured = _names(_printed_in_catalogue(entry))
    has_a_brand = pictured or _brands(entry)
    is_alike = any(_is_among(word, pictured) for word in _names(large))
    return f"'{foreign[0]}' is printed on it, which is not that entry's brand" if has_a_brand and not is_alike else ""


def _brands(entry: Passage) -> list[str]:
    """Return the first word of each brand that the entry states, or else of a title such as "Hohner harmonica"."""
    if stated := [fact.value for fact in facts_in(entry.text) if _BRAND.fullmatch(fact.label)]:
        return [word for value in stated for word in plain_words(value)[:1]]
    first, *rest = plain_words(entry.title) or [""]
    return [first] if rest and first.isalpha() and not load_vectors().of([first]).any() else []


def _printed_in_catalogue(entry: Passage) -> str:
    with suppress(InputError):  # the entry is being replaced
        if entry.picture:
            lines = printed_on(picture := load_picture(entry.picture))
            return large_print([line.text for line in lines], [line.box for line in lines], Box(0, 0, *picture.size))
    return ""


def _names(text: str) -> list[str]:
    words = (word for word in plain_words(text) if word.isalpha() and len(word) >= MIN_LETTERS_IN_A_BRAND)
    return [word for word in words if word not in FUNCTION_WORDS and word not in _ON_ANY_LABEL]


def _is_among(word: str, others: list[str]) -> bool:
    return any(fuzz.ratio(word, other) >= SAME_WORD or (len(word) > 3 and word in other) for other in others)


def _shape(code: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[A-Za-z]", "a", re.sub(r"\W", "", code)))
