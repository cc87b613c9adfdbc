"""Take a line's text from a PDF's own text layer, which is exact, and use OCR only where that has none."""

from collections.abc import Callable, Sequence

import numpy as np

from relook.geometry import Box
from relook.layout.ink import Ink
from relook.layout.ocr import Reading
from relook.layout.transcribe import read_boxes
from relook.picture import Letter

LineReader = Callable[[Sequence[Box]], list[Reading]]

# The layer's letters must account for this much of a line's width; the rest may be a picture or a drawn glyph.
MIN_COVERED_SHARE = 0.8


def line_reader(ink: Ink, letters: Sequence[Letter], is_small_print: bool) -> LineReader:
    centres = np.array([(letter.box.cx, letter.box.cy) for letter in letters]).reshape(-1, 2)

    def from_layer(line: Box) -> Reading | None:
        reach = line.grown(1, 1)
        own = [letters[at] for at in np.flatnonzero(((centres >= reach[:2]) & (centres <= reach[2:])).all(axis=1))]
        text = "".join(" " * letter.follows_space + letter.text for letter in own).strip()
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
