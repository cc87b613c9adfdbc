"""Level text cut straight from the ink: faster than a detector, and it never misses a lone digit or dash."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from relook.geometry import Box
from relook.layout.ink import Ink, Pixels, closed, components, dilate
from relook.layout.ocr import LINE_HEIGHT, Reading, recognise
from relook.layout.rules import Rules

# Letters lie closer than this; columns never do.
MAX_LETTER_GAP_IN_TEXT_HEIGHTS = 0.55
# Two lines that touch are still text; anything taller is a drawing.
MAX_WORD_IN_TEXT_HEIGHTS = 3.6
# The recogniser's time goes by width. It reads capitals of this many pixels, narrowed this far, as well as any.
CAPITAL_HEIGHT, SQUEEZE = 28, 0.8


@dataclass(frozen=True, slots=True)
class Marks:
    """The ink that is not a rule."""

    words: list[Box]
    drawings: list[Box]
    mask: Pixels


def find_marks(ink: Ink, rules: Rules) -> Marks:
    height = ink.text_height
    ruled = rules.across | rules.down | (dilate(rules.across, 5, 1) & dilate(rules.down, 1, 5))
    mask = ink.mask & (1 - ruled)
    joined = closed(mask, MAX_LETTER_GAP_IN_TEXT_HEIGHTS * height, 1) & (1 - rules.down)
    parts = [tight for box in components(joined) if (tight := _tighten(box, mask))]

    def is_text(box: Box) -> bool:
        """A mark much smaller than a letter counts if it is a dash or a dot, and not a speck or a scrap of a rule."""
        if box.height >= 0.5 * height:
            return box.height <= MAX_WORD_IN_TEXT_HEIGHTS * height
        if max(box.width, box.height) <= height / 7 or ruled[box.grown(2, 2).slices].any():
            return False
        beside = box.grown(round(height), 0).slices
        return box.width >= 1.5 * box.height or cv2.countNonZero(mask[beside]) > box.area

    drawings = [box for box in parts if box.height > MAX_WORD_IN_TEXT_HEIGHTS * height]
    return Marks(list(filter(is_text, parts)), drawings, mask)


def _tighten(box: Box, mask: Pixels) -> Box | None:
    x, y, width, height = cv2.boundingRect(mask[box.slices])
    return Box(x, y, x + width, y + height).moved(box.x1, box.y1) if width else None


def group_lines(words: Iterable[Box], text_height: float) -> list[list[Box]]:
    """Words that are read together, top to bottom and then left to right. Dots and accents join the nearest line."""
    words = sorted(words, key=lambda box: box.cy)
    lines: list[list[Box]] = []
    spans: list[Box] = []
    for word in (word for word in words if word.height >= 0.55 * text_height):
        if spans and word.y_overlap(spans[-1]) >= 0.4 * min(word.height, spans[-1].height):
            lines[-1].append(word)
            spans[-1] = Box.around([spans[-1], word])
        else:
            lines.append([word])
            spans.append(word)
    for small in (word for word in words if word.height < 0.55 * text_height):
        nearest = max(range(len(spans)), key=lambda index: small.y_overlap(spans[index]), default=None)
        if nearest is not None and small.y_overlap(spans[nearest]) > -0.4 * text_height:
            lines[nearest].append(small)
        else:
            lines.append([small])
            spans.append(small)
    return [sorted(line) for _, line in sorted(zip(spans, lines, strict=True), key=lambda pair: pair[0].cy)]


def read_boxes(ink: Ink, boxes: Sequence[Box]) -> list[Reading]:
    """Read each box as one line, redrawn black on white, so that no neighbour, rule or fill intrudes."""
    readings = recognise([redrawn(ink, box) for box in boxes])
    return [_dash(box, ink.text_height) or reading for box, reading in zip(boxes, readings, strict=True)]


def _dash(box: Box, text_height: float) -> Reading | None:
    """A lone dash has no letter beside it to give the recogniser a scale, but its length tells which it is."""
    if box.height > 0.22 * text_height or not 1.4 * box.height <= box.width <= 2 * text_height:
        return None
    return Reading("-" if box.width < 0.6 * text_height else "–" if box.width < 1.1 * text_height else "—", 1.0)


def redrawn(ink: Ink, box: Box) -> Pixels:
    """Black on white, at the size that the recogniser reads best."""
    strokes = ink.contrast[box.grown(1, 1).slices]
    strokes = np.invert(cv2.convertScaleAbs(strokes, alpha=255 / max(int(strokes.max()), 1)))
    zoom = min(CAPITAL_HEIGHT / ink.text_height, (LINE_HEIGHT - 6) / len(strokes))
    size = (max(1, round(strokes.shape[1] * zoom * SQUEEZE)), max(1, round(len(strokes) * zoom)))
    strokes = cv2.resize(strokes, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    spare = LINE_HEIGHT - len(strokes)
    padded = cv2.copyMakeBorder(strokes, spare // 2, spare - spare // 2, 4, 4, cv2.BORDER_CONSTANT, value=255)
    return cv2.cvtColor(padded, cv2.COLOR_GRAY2RGB)
