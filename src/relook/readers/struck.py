"""Carry struck-out words through the reader, and then set them apart, so that no answer rests on them."""

import re

STROKE = "\u0336"
_STRUCK = re.compile(rf"\S+{STROKE}(?:\s\S+{STROKE})*\s?")


def struck_out(word: str) -> str:
    return word.removesuffix(STROKE) + STROKE


def struck_through(text: str) -> str:
    """Strike out each word, and keep them apart from the text on either side."""
    return f" {' '.join(map(struck_out, text.split()))} " if text else ""


def without_struck(text: str) -> tuple[str, tuple[tuple[int, str], ...]]:
    """Return the text that stands, and each struck-out run with its place in that text."""
    struck = []
    while STROKE in text and (found := _STRUCK.search(text)):
        struck.append((found.start(), found[0].replace(STROKE, "").strip()))
        text = text[: found.start()] + text[found.end() :]
    return text.rstrip(), tuple(struck)
