"""The text on a chart."""

from collections.abc import Iterable

import numpy as np

from relook.geometry import Box
from relook.layout.charts.ticks import without_tick_marks
from relook.layout.detection import Text, find_text
from relook.layout.ink import MIN_INK_CONTRAST, Ink
from relook.layout.words import Marks, read_boxes

# A slanted label is kept under a mask as this many small boxes along it, and one more for each letter.
LABEL_PIECES = 12
# Markers and dashes read as digits too, but doubtfully.
MIN_LONE_DIGIT_SCORE = 0.9
MAX_LONE_DIGITS = 60
# Both are of a letter's box, with the detector's margin.
MAX_LETTER_IN_TEXT_HEIGHTS, MIN_INKED_SHARE = 5, 0.04


def read_lettering(ink: Ink, marks: Marks) -> list[Text]:
    texts = [text for text in find_text(without_tick_marks(ink), ink.text_height) if _is_inked(text, ink)]
    return texts + _lone_digits(ink, marks, texts)


def _stands_alone(box: Box, ink: Ink) -> bool:
    """It has one colour all round it, which a scrap of an edge or of a line has not."""
    around = ink.pixels[box.grown(3, 3).slices]
    rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
    return bool(np.ptp(rim, axis=0).max() < MIN_INK_CONTRAST)


def _is_inked(text: Text, ink: Ink) -> bool:
    """The detector takes a whole disc, a bar or the edge of a slice for one letter."""
    if len(text.text) > 2:
        return True
    inked = int(ink.mask[text.box.slices].sum())
    return text.height < MAX_LETTER_IN_TEXT_HEIGHTS * ink.text_height and inked > MIN_INKED_SHARE * text.box.area


def _lone_digits(ink: Ink, marks: Marks, found: list[Text]) -> list[Text]:
    """The detector often passes over a digit that stands alone, as on an axis."""
    covered = np.zeros(ink.mask.shape, bool)
    for text in found:
        covered[text.box.slices] = True
    boxes = [
        word
        for word in marks.words
        if 0.7 <= word.height / ink.text_height <= 1.5
        and 0.2 <= word.width / word.height <= 0.9
        and not covered[word.slices].any()
        and _stands_alone(word, ink)
    ][:MAX_LONE_DIGITS]
    margin = round(0.3 * ink.text_height)
    return [
        Text.level(reading.text, reading.score, box.grown(margin, margin))
        for box, reading in zip(boxes, read_boxes(ink, boxes), strict=True)
        if reading.text.isdecimal() and reading.score >= MIN_LONE_DIGIT_SCORE
    ]


def in_reading_order(lines: Iterable[Text]) -> list[Text]:
    lines = list(lines)
    top = min((line.box.cy for line in lines), default=0)
    return sorted(lines, key=lambda line: (round((line.box.cy - top) / (0.7 * lines[0].height)), line.box.x1))


def joined(lines: Iterable[Text]) -> str:
    return " ".join(line.text for line in lines)


def wraps_to(upper: Text, lower: Text) -> bool:
    """One is the next line of the other's paragraph: just under it, and flush with it or centred on it."""
    a, b, height = upper.box, lower.box, min(upper.height, lower.height)
    is_aligned = min(abs(a.x1 - b.x1), abs(a.cx - b.cx), abs(a.x2 - b.x2)) < 0.8 * height
    return is_aligned and b.cy - a.cy > 0.5 * height and b.y1 - a.y2 < 0.3 * height


def pieces(lines: Iterable[Text]) -> tuple[Box, ...]:
    """Boxes that cover these lines and little else."""
    boxes = []
    for line in lines:
        reach, points = 0.4 * line.height, np.linspace(line.start, line.end, LABEL_PIECES + len(line.text)).tolist()
        along = [Box.rounded(x - reach, y - reach, x + reach, y + reach) for x, y in points]
        boxes += [line.box] if line.is_level else along
    return tuple(boxes)
