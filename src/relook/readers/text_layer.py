"""Take a line's text from a PDF's own text layer, which is exact, and use OCR only where that has none."""

import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from relook.geometry import Box
from relook.picture import Letter
from relook.readers.ink import Ink
from relook.readers.ocr import Reading
from relook.readers.transcribe import read_boxes

LineReader = Callable[[Sequence[Box]], list[Reading]]

# The layer's letters must account for this much of a line's width; the rest may be a picture or a drawn glyph.
MIN_COVERED_SHARE = 0.8


def line_reader(ink: Ink, letters: Sequence[Letter], is_small_print: bool) -> LineReader:
    centres = np.array([(letter.box.cx, letter.box.cy) for letter in letters]).reshape(-1, 2)

    def from_layer(line: Box) -> Reading | None:
        reach = line.grown(1, 1)
        inside = ((centres >= reach[:2]) & (centres <= reach[2:])).all(axis=1)
        own = [letters[at] for at in np.flatnonzero(inside).tolist()]
        text = _spelt(own)
        # A font with no Unicode map yields control and private-use codes.
        if not own or not text.isprintable() or "\ufffd" in text:
            return None
        covered = Box.around(letter.box for letter in own).width + 2
        return Reading(text, 1.0) if covered >= MIN_COVERED_SHARE * line.width else None

    def read(lines: Sequence[Box]) -> list[Reading]:
        known = [from_layer(line) for line in lines]
        unknown = [line for line, reading in zip(lines, known, strict=True) if reading is None]
        rest = iter(read_boxes(ink, unknown, is_small_print))
        return [reading or next(rest) for reading in known]

    return read


def _spelt(letters: Sequence[Letter]) -> str:
    """A PDF may hold a line's words in any order, so they go by their places, unless their script runs leftwards."""
    words: list[list[Letter]] = []
    for letter in letters:
        if letter.follows_space or not words:
            words.append([])
        words[-1].append(letter)
    if not any(unicodedata.bidirectional(letter.text) in ("R", "AL") for letter in letters):
        words.sort(key=lambda word: word[0].box.x1)
    return " ".join("".join(letter.text for letter in word) for word in words)
