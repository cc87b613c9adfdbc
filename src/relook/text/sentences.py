"""The one splitter of sentences."""

import re

STOP = r"[.!?。！？।][\"'”’)\]]?"
_NOT_ABBREVIATED = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Mt|No|vs))(?<!\bMrs)(?<!\.[a-z])"
SENTENCE_END = rf"{_NOT_ABBREVIATED}{STOP}\s(?![a-z])|[。！？]"
_END = re.compile(rf"{SENTENCE_END}|\n")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and stop of each sentence or line."""
    stops = [*(end.end() for end in _END.finditer(text)), len(text)]
    return [(start, stop) for start, stop in zip([0, *stops], stops, strict=False) if text[start:stop].strip()]


def sentences_of(text: str) -> list[str]:
    return [text[start:stop].strip() for start, stop in sentence_spans(text)]


def sentence_around(text: str, start: int, stop: int) -> str:
    """Quote the sentence around a span, or several if the span runs over the end of one."""
    touched = [span for span in sentence_spans(text) if span[0] < stop and start < span[1]] or [(start, stop)]
    return text[touched[0][0] : touched[-1][1]].strip()
