"""The text on a chart."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.document.layout import UNREADABLE
from relook.geometry import Box
from relook.readers.charts.numerals import value_of
from relook.readers.charts.ticks import find_tick_marks
from relook.readers.pictures.detection import TextLine, find_text
from relook.readers.pictures.ink import MIN_INK_CONTRAST, Ink, Pixels, components, mask_of, opened, page_colour, runs
from relook.readers.pictures.legibility import is_illegible, is_plainly_read, is_wordy
from relook.readers.pictures.transcribe import read_boxes
from relook.readers.pictures.words import Marks, tightened

# A slanted label is kept under a mask as this many small boxes along it, and one more for each letter.
LABEL_PIECES = 12
MIN_CROWDED_TICKS = 5
# Markers and dashes read as digits too, but doubtfully.
SURE_SCORE = 0.9
MIN_SCORE = 0.4
MIN_TOUCHED_SHARE = 0.2
# Boxes cut from the ink, in one chart.
MAX_CUT = 60
# Wider than any space between words.
MIN_LABEL_GAP_IN_TEXT_HEIGHTS = 0.8
# Both are of a letter's box, with the detector's margin.
MAX_LETTER_IN_TEXT_HEIGHTS, MIN_INKED_SHARE = 5, 0.04


def read_lettering(ink: Ink, marks: Marks) -> list[TextLine]:
    ticks, pixels = find_tick_marks(ink), ink.pixels.copy()
    pixels[ticks] = page_colour(pixels)
    unticked = marks.mask & ~ticks
    words = [word for box in marks.words if (word := tightened(box, unticked))]
    found = find_text(pixels, ink.text_height)
    texts = _as_unreadable(found, words, ink) or [text for text in found if _is_lettering(text, ink)]
    texts = _with_missed_words(texts, words, ink)
    texts = [part for text in texts for part in (parts_of(text, ink) if _are_numbers(text) else [text])]
    return texts + _lone_digits(ink, words, texts)


def _as_unreadable(found: list[TextLine], words: list[Box], ink: Ink) -> list[TextLine]:
    """If the chart's words are illegible, return its lettering with each of them marked so. Otherwise return []."""
    lines = [text for text in found if text.height <= MAX_LETTER_IN_TEXT_HEIGHTS * ink.text_height]
    on_words = (text for text in lines if any(map(text.box.holds_centre_of, words)))
    wordy = [text for text in on_words if is_wordy(text.text, text.box.width, ink.text_height)]
    # The recogniser may leave out the letters that it does not know, and be sure of the rest.
    if not is_illegible([(t.text, t.score * (3 * len(t.text) * ink.text_height > t.box.width)) for t in wordy]):
        return []
    lost = [replace(t, text=UNREADABLE, score=1.0) for t in wordy if not is_plainly_read(t.text, t.score)]
    return lost + [t for t in found if _is_lettering(t, ink) and not any(t.box == other.box for other in lost)]


def _are_numbers(text: TextLine) -> bool:
    """The line is several numbers that have run together."""
    digits, letters = (sum(map(test, text.text)) for test in (str.isdigit, str.isalpha))
    return text.is_level and digits > 2 and letters < digits / 4 and value_of(text.text) is None


def is_a_name(text: TextLine) -> bool:
    """It is neither a number nor a scrap of a drawing."""
    return len(text.text) > 1 and text.score > SURE_SCORE and value_of(text.text) is None


def stands_alone(box: Box, ink: Ink) -> bool:
    """It has one colour all round it, which a scrap of an edge or of a line has not."""
    around = ink.pixels[box.grown(3, 3).slices]
    rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
    return bool(np.ptp(rim, axis=0).max() < MIN_INK_CONTRAST)


def _is_lettering(text: TextLine, ink: Ink) -> bool:
    """The detector takes a whole disc, a frame or a bar for a letter or two, and a dashed line for a row of them."""
    letters = set(filter(str.isalnum, text.text))
    if not letters or text.score < MIN_SCORE or (not text.is_level and letters <= set("1lIi")):
        return False
    side, inked = 0.6 * ink.text_height, ink.mask[text.box.slices]
    if letters <= set("1lIi") and len(text.text) == 1 and _tallest(inked) < 0.7 * ink.text_height:
        return False  # a tick mark
    if len(letters) == 1 and text.score < SURE_SCORE and inked.size and opened(inked, side, side).any():
        return False  # a marker
    if text.height > MAX_LETTER_IN_TEXT_HEIGHTS * ink.text_height:
        return len(letters) > 3 or (len(text.text) > 2 and text.score > SURE_SCORE and value_of(text.text) is not None)
    return len(text.text) > 2 or int(inked.sum()) > MIN_INKED_SHARE * text.box.area


def _tallest(mask: Pixels) -> int:
    return max((box.height for box in components(mask)), default=0) if mask.size else 0


def _with_missed_words(texts: list[TextLine], words: list[Box], ink: Ink) -> list[TextLine]:
    """The detector may pass over a plain, level word, or take only scraps of it. Those are cut from the ink."""
    height = ink.text_height
    level = [w for w in words if 0.6 <= w.height / height <= 1.8 and w.width > 1.2 * max(w.height, height)]
    touched = {word: _touching(word, texts) for word in level}

    def is_read(word: Box, text: TextLine) -> bool:
        if not text.is_level or text.height > 3 * word.height:
            return text.score > SURE_SCORE and len(text.text) > 2
        return text.box.x1 <= word.x1 and word.x2 <= text.box.x2 and text.box.y_overlap(word) > 0.7 * word.height

    missed = [word for word in level if not any(is_read(word, text) for text in touched[word])][:MAX_CUT]
    fellows = {word: [w for w in words if any(t.box.holds_centre_of(w) for t in touched[word])] for word in missed}
    boxes = [Box.around([word, *fellows[word]]) for word in missed]
    for box, cut in zip(boxes, _cut_from_ink(boxes, ink), strict=True):
        scraps = _touching(box, texts)
        least = max([2, *(_letters_in(text.text) for text in scraps if text.score > SURE_SCORE)])
        is_whole = all(text.box.x_overlap(box) > text.box.width - 2 * height for text in scraps)
        if box.height <= 1.8 * height and is_whole and cut.score > SURE_SCORE and _letters_in(cut.text) >= least:
            texts = [*(text for text in texts if text not in scraps), cut]
    return texts


def _cut_from_ink(boxes: list[Box], ink: Ink) -> list[TextLine]:
    """Read each box as a line, and give it the margin that the detector would."""
    margin, readings = round(0.3 * ink.text_height), zip(boxes, read_boxes(ink, boxes), strict=True)
    return [TextLine.level(read.text, read.score, box.grown(margin, margin)) for box, read in readings]


def _touching(box: Box, texts: list[TextLine]) -> list[TextLine]:
    in_line = (text for text in texts if text.box.y1 < box.y2 and box.y1 < text.box.y2)  # a quick test first
    return [text for text in in_line if text.box.overlaps(box, MIN_TOUCHED_SHARE)]


def _letters_in(text: str) -> int:
    return sum(map(str.isalnum, text))


def _lone_digits(ink: Ink, words: list[Box], found: list[TextLine]) -> list[TextLine]:
    """The detector often passes over a digit that stands alone, as on an axis."""
    covered = mask_of((text.box for text in found), ink.mask)
    shaped = (w for w in words if 0.7 <= w.height / ink.text_height <= 1.5 and 0.2 <= w.width / w.height <= 0.9)
    boxes = [w for w in shaped if not covered[w.slices].any() and stands_alone(w, ink) and not _is_a_dash(w, ink)]
    return [line for line in _cut_from_ink(boxes[:MAX_CUT], ink) if line.text.isdecimal() and line.score >= SURE_SCORE]


def _is_a_dash(box: Box, ink: Ink) -> bool:
    """In a steep dashed line, each dash has another close over it and under it."""
    near = box.grown(box.height // 2, box.height // 2)
    return all(ink.mask[end.slices].any() for end in (near._replace(y2=box.y1), near._replace(y1=box.y2)))


def parts_of(text: TextLine, ink: Ink) -> list[TextLine]:
    """Labels that nearly touch are detected as one line. Cut it at each wide blank, or between its numbers."""
    box = text.box.clip(ink.frame).grown(0, -(text.box.height // 8))
    inked = runs(ink.mask[box.slices].any(axis=0)) if box.area else []
    blanks = sorted(((b[0] - a[1], box.x1 + (a[1] + b[0]) // 2) for a, b in pairwise(inked)), reverse=True)
    least, words = MIN_LABEL_GAP_IN_TEXT_HEIGHTS * max(ink.text_height, 0.6 * text.height), text.text.split()
    cuts = [at for width, at in blanks if width >= least]
    if not cuts and len(words) >= MIN_CROWDED_TICKS and all(value_of(word) is not None for word in words):
        cuts = [at for _, at in blanks[: len(words) - 1]]
    if not cuts:
        return [text]
    boxes = [box._replace(x1=left, x2=right) for left, right in pairwise([box.x1, *sorted(cuts), box.x2])]
    readings = zip(boxes, read_boxes(ink, boxes), strict=True)
    return [TextLine.level(read.text, read.score, part) for part, read in readings if read.text]


def in_reading_order(lines: Iterable[TextLine]) -> list[TextLine]:
    lines = list(lines)
    top = min((line.box.cy for line in lines), default=0)
    return sorted(lines, key=lambda line: (round((line.box.cy - top) / (0.7 * lines[0].height)), line.box.x1))


def joined(lines: Iterable[TextLine]) -> str:
    return " ".join(line.text for line in lines)


def wraps_to(upper: TextLine, lower: TextLine) -> bool:
    """One is the next line of the other's paragraph: just under it, and flush with it or centred on it."""
    a, b, height = upper.box, lower.box, min(upper.height, lower.height)
    is_aligned = min(abs(a.x1 - b.x1), abs(a.cx - b.cx), abs(a.x2 - b.x2)) < 0.8 * height
    return is_aligned and b.cy - a.cy > 0.5 * height and b.y1 - a.y2 < 0.3 * height


def pieces(lines: Iterable[TextLine]) -> tuple[Box, ...]:
    """Cover these lines, and little else, with boxes."""
    boxes = []
    for line in lines:
        reach, points = 0.4 * line.height, np.linspace(line.start, line.end, LABEL_PIECES + len(line.text)).tolist()
        along = [Box.rounded(x - reach, y - reach, x + reach, y + reach) for x, y in points]
        boxes += along if 12 < abs(line.angle) < 80 else [line.box]
    return tuple(boxes)
