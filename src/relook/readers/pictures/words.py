"""Level text cut straight from the ink: faster than a detector, and it never misses a lone digit or dash."""

from dataclasses import dataclass

import cv2

from relook.geometry import Box
from relook.readers.pictures.ink import Ink, Pixels, closed, components, dilate
from relook.readers.pictures.rules import MAX_THICKNESS, Rules

# Letters lie closer than this; columns never do.
MAX_LETTER_GAP_IN_TEXT_HEIGHTS = 0.55
# Two lines that touch are still text; anything taller is a drawing.
MAX_WORD_IN_TEXT_HEIGHTS = 3.6


@dataclass(frozen=True, slots=True)
class Marks:
    """The ink that is not a rule."""

    words: list[Box]
    drawings: list[Box]
    mask: Pixels


def find_marks(ink: Ink, rules: Rules) -> Marks:
    height = ink.text_height
    ruled = rules.across | rules.down | (dilate(rules.across, 5, 1) & dilate(rules.down, 1, 5))
    mask = _without_slivers(ink.mask & (1 - ruled), rules.down, height)
    joined = closed(mask, MAX_LETTER_GAP_IN_TEXT_HEIGHTS * height, 1) & (1 - rules.down)
    parts = [tight for box in components(joined) if (tight := tightened(box, mask))]

    def joins_two_rules(box: Box) -> bool:
        ends = Box(box.x1, box.y1 - 2, box.x2, box.y1), Box(box.x1, box.y2, box.x2, box.y2 + 2)
        return box.width <= MAX_THICKNESS and all(ruled[end.slices].any() or end.y1 >= len(mask) for end in ends)

    def is_text(box: Box) -> bool:
        """A mark smaller than a letter counts if it is a dash, a dot or an accent, not a speck or a rule's scrap."""
        if box.height >= 0.5 * height:
            return box.height <= MAX_WORD_IN_TEXT_HEIGHTS * height and not joins_two_rules(box)
        if max(box.width, box.height) <= height / 7 or ruled[box.grown(2, 2).slices].any():
            return False
        beside = box.grown(round(height), 0).slices
        under = Box.rounded(box.x1 - 0.4 * height, box.y2, box.x2 + 0.4 * height, box.y2 + 0.3 * height + 1).slices
        return bool(mask[under].any() or box.width >= 1.5 * box.height or cv2.countNonZero(mask[beside]) > box.area)

    drawings = [box for box in parts if box.height > MAX_WORD_IN_TEXT_HEIGHTS * height]
    return Marks(list(filter(is_text, parts)), drawings, mask)


def _without_slivers(mask: Pixels, down: Pixels, text_height: float) -> Pixels:
    """A thick rule leaves a strip along its side, which would be read as a 1 or an I on the word beside it."""
    if not down.any():
        return mask
    beside = dilate(down, 5, 1)
    for box in components(mask):
        is_thin = box.width <= max(MAX_THICKNESS, 0.4 * text_height)
        if is_thin and beside[box.slices].any(axis=1).mean() > 0.8 and not 0.7 < box.height / text_height < 1.15:
            mask[box.slices] = 0
    return mask


def tightened(box: Box, mask: Pixels) -> Box | None:
    x, y, width, height = cv2.boundingRect(mask[box.slices])
    return Box(x, y, x + width, y + height).moved(box.x1, box.y1) if width else None
