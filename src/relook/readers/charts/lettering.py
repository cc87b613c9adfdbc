"""The text on a chart."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.document.layout import UNREADABLE
from relook.geometry import Box
from relook.readers.charts.numerals import value_of
from relook.readers.charts.ticks import find_tick_marks
from relook.readers.detection import TextLine, find_text
from relook.readers.ink import MIN_INK_CONTRAST, Ink, Pixels, components, opened, page_colour, runs
from relook.readers.legibility import is_illegible, is_plainly_read, is_wordy
from relook.readers.transcribe import read_boxes
from relook.readers.words import Marks, tightened

# A slanted label is kept under a mask as this many small boxes along it, and one more for each letter.
LABEL_PIECES = 12
MIN_EVEN_PARTS = 5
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
    """If the chart's words are illegible, its lettering with each of them marked so; and otherwise nothing."""
    lines = [text for text in found if text.height <= MAX_LETTER_IN_TEXT_HEIGHTS * ink.text_height]
    wordy = [
        t for t in lines if is_wordy(t.text, t.box.width, ink.text_height) and any(map(t.box.holds_centre_of, words))
    ]
    # The recogniser may leave out the letters that it does not know, and be sure of the rest.
    if not is_illegible([(t.text, t.score * (3 * len(t.text) * ink.text_height > t.box.width)) for t in wordy]):
        return []
    lost = [replace(t, text=UNREADABLE, score=1.0) for t in wordy if not is_plainly_read(t.text, t.score)]
    return lost + [t for t in found if _is_lettering(t, ink) and not any(t.box == other.box for other in lost)]


def _are_numbers(text: TextLine) -> bool:
    """Several, run together."""
    digits = sum(map(str.isdigit, text.text))
    return (
        text.is_level and digits > 2 and sum(map(str.isalpha, text.text)) < digits / 4 and value_of(text.text) is None
    )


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
    if abs(text.angle) > 78 and text.text.count(" ") > 2 and not any(map(str.isalpha, letters)):
        return False  # a column of ticks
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
    boxes = [
        Box.around([word, *(w for w in words if any(t.box.holds_centre_of(w) for t in touched[word]))])
        for word in missed
    ]
    margin = round(0.3 * height)
    for box, reading in zip(boxes, read_boxes(ink, boxes), strict=True):
        scraps = _touching(box, texts)
        known = max((_letters_in(text.text) for text in scraps if text.score > SURE_SCORE), default=0)
        is_one_line = box.height <= 1.8 * height and all(
            t.box.x_overlap(box) > t.box.width - 2 * height for t in scraps
        )
        if is_one_line and reading.score > SURE_SCORE and _letters_in(reading.text) >= max(known, 2):
            cut = TextLine.level(reading.text, reading.score, box.grown(margin, margin))
            texts = [*(text for text in texts if text not in scraps), cut]
    return texts


def _touching(box: Box, texts: list[TextLine]) -> list[TextLine]:
    in_line = (text for text in texts if text.box.y1 < box.y2 and box.y1 < text.box.y2)  # a quick test first
    return [text for text in in_line if text.box.overlaps(box, MIN_TOUCHED_SHARE)]


def _letters_in(text: str) -> int:
    return sum(map(str.isalnum, text))


def _lone_digits(ink: Ink, words: list[Box], found: list[TextLine]) -> list[TextLine]:
    """The detector often passes over a digit that stands alone, as on an axis."""
    covered = np.zeros(ink.mask.shape, bool)
    for text in found:
        covered[text.box.slices] = True
    boxes = [
        word
        for word in words
        if 0.7 <= word.height / ink.text_height <= 1.5
        and 0.2 <= word.width / word.height <= 0.9
        and not covered[word.slices].any()
        and stands_alone(word, ink)
        and not _is_a_dash(word, ink)
    ][:MAX_CUT]
    margin = round(0.3 * ink.text_height)
    return [
        TextLine.level(reading.text, reading.score, box.grown(margin, margin))
        for box, reading in zip(boxes, read_boxes(ink, boxes), strict=True)
        if reading.text.isdecimal() and reading.score >= SURE_SCORE
    ]


def _is_a_dash(box: Box, ink: Ink) -> bool:
    """In a steep dashed line, each dash has another close over it and under it."""
    near = box.grown(box.height // 2, box.height // 2)
    return all(ink.mask[end.slices].any() for end in (near._replace(y2=box.y1), near._replace(y1=box.y2)))


def parts_of(text: TextLine, ink: Ink, is_axis: bool = False) -> list[TextLine]:
    """Labels that nearly touch are detected as one line: cut it at wide blanks, or between years."""
    box = text.box.clip(ink.frame).grown(0, -(text.box.height // 8))
    inked = runs(ink.mask[box.slices].any(axis=0)) if box.area else []
    blanks = sorted(((b[0] - a[1], box.x1 + (a[1] + b[0]) // 2) for a, b in pairwise(inked)), reverse=True)
    cuts = [
        at for width, at in blanks if width >= MIN_LABEL_GAP_IN_TEXT_HEIGHTS * max(ink.text_height, 0.6 * text.height)
    ]
    if re.fullmatch(r"((19|20)\d\d\*? ?){2,}", text.text):
        cuts = [at for _, at in blanks[: sum(map(str.isdigit, text.text)) // 4 - 1]]
    if not cuts and is_axis:
        words = text.text.split()
        are_numbers = len(words) >= MIN_EVEN_PARTS and all(value_of(word) is not None for word in words)
        cuts = [at for _, at in blanks[: len(words) - 1]] if are_numbers else _even_cuts(blanks, box)
    return _cut_at(cuts, box, ink) if cuts else [text]


def parted_between(text: TextLine, places: Sequence[float], ink: Ink) -> list[TextLine]:
    """Cut at the widest blank between each two places that it runs over, if a part is then centred on each."""
    box = text.box.clip(ink.frame).grown(0, -(text.box.height // 8))
    covered = [x for x in places if box.x1 < x < box.x2]
    words = len(text.text.split()) + max(sum(map(str.isdigit, text.text)) - 1, 0) // 4
    if not 2 <= len(covered) <= words or not text.is_level or not box.area:
        return [text]
    blanks = [(b - a, box.x1 + (a + b) // 2) for a, b in runs(~ink.mask[box.slices].any(axis=0))]
    widest = [max((blank for blank in blanks if a < blank[1] < b), default=(0, 0)) for a, b in pairwise(covered)]
    edges = np.array([box.x1, *(at for _, at in widest), box.x2])
    is_centred = np.median(np.abs((edges[1:] + edges[:-1]) / 2 - covered)) < 0.2 * np.diff(covered).min()
    is_parted = is_centred and min(widest)[0] >= 0.25 * ink.text_height and min(np.diff(edges)) > ink.text_height
    return _cut_at([at for _, at in widest], box, ink) if is_parted else [text]


def _cut_at(cuts: Sequence[int], box: Box, ink: Ink) -> list[TextLine]:
    boxes = [Box(left, box.y1, right, box.y2) for left, right in pairwise([box.x1, *sorted(cuts), box.x2])]
    readings = read_boxes(ink, boxes)
    return [
        TextLine.level(read.text, read.score, part) for part, read in zip(boxes, readings, strict=True) if read.text
    ]


def _even_cuts(blanks: list[tuple[int, int]], box: Box) -> list[int]:
    """The fewest of the widest blanks that leave the parts evenly spaced, as the labels of an axis are."""
    for count in range(MIN_EVEN_PARTS - 1, len(blanks)):
        edges = np.array([box.x1, *sorted(at for _, at in blanks[:count]), box.x2])
        steps = np.diff(edges[1:] + edges[:-1])
        if blanks[count - 1][0] > blanks[count][0] and np.ptp(steps) < 0.2 * steps.mean():
            return [at for _, at in blanks[:count]]
    return []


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
    """Boxes that cover these lines and little else."""
    boxes = []
    for line in lines:
        reach, points = 0.4 * line.height, np.linspace(line.start, line.end, LABEL_PIECES + len(line.text)).tolist()
        along = [Box.rounded(x - reach, y - reach, x + reach, y + reach) for x, y in points]
        boxes += along if 12 < abs(line.angle) < 80 else [line.box]
    return tuple(boxes)
