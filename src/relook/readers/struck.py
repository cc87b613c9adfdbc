"""Carry struck-out words through the reader, and then set them apart, so that no answer rests on them."""

import re

_STROKE = "\u0336"
_STRUCK = re.compile(rf"\S+{_STROKE}(?:\s\S+{_STROKE})*\s?")


def struck_out(word: str) -> str:
    return word.removesuffix(_STROKE) + _STROKE


def without_struck(text: str) -> tuple[str, tuple[tuple[int, str], ...]]:
    """The text that stands, and each struck-out run with its place in that text."""
    struck = []
    while _STROKE in text and (found := _STRUCK.search(text)):
        struck.append((found.start(), found[0].replace(_STROKE, "").strip()))
        text = text[: found.start()] + text[found.end() :]
    return text.rstrip(), tuple(struck)
