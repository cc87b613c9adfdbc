"""Find the parts of a page that are drawings, from the marks that are neither text nor part of a table."""

from collections.abc import Callable, Sequence

import numpy as np

from relook.document.elements import Element, Table, words_in
from relook.geometry import Box
from relook.readers.assembly.composing import MAX_LETTERING_LENGTH
from relook.readers.grouping import merged

# Marks this close belong to one drawing; and a chart is at least this wide and this tall.
REACH_IN_TEXT_HEIGHTS, MIN_SIDE_IN_TEXT_HEIGHTS = 2, 6
MAX_DRAWINGS = 12
UNREAD_CHART = "This is a chart whose values could not be read."


def is_clear_of(printed: Sequence[Element]) -> Callable[[Box], bool]:
    """Make a test of whether a mark lies outside the tables and the paragraphs."""
    text = [e.box for e in printed if isinstance(e, Table) or len(words_in(e)) > MAX_LETTERING_LENGTH]
    return lambda box: not any(box.overlaps(other, 0.3) for other in text)


def drawing_areas(marks: Sequence[Box], lettering: Sequence[Box], text_height: float, frame: Box) -> list[Box]:
    """Each area holds at least one mark. `lettering` is all else that may be part of a drawing, such as labels."""
    if not marks:
        return []
    import cv2

    step = max(text_height, max(frame.width, frame.height) / 1000)
    covered = np.zeros((int(frame.height / step) + 2, int(frame.width / step) + 2), np.uint8)
    boxes = [box.clip(frame) for box in (*marks, *lettering)]
    for box in boxes:
        near = Box.rounded(*(edge / step for edge in box)).grown(REACH_IN_TEXT_HEIGHTS, REACH_IN_TEXT_HEIGHTS)
        covered[near.slices] = 1
    labels = cv2.connectedComponents(covered)[1]
    groups: dict[int, list[Box]] = {}
    for place, box in enumerate(boxes):
        label = int(labels[min(int(box.cy / step), len(labels) - 1), min(int(box.cx / step), labels.shape[1] - 1)])
        if place < len(marks) or label in groups:
            groups.setdefault(label, []).append(box)
    largest_first = sorted(map(Box.around, groups.values()), key=lambda area: -area.area)
    side = MIN_SIDE_IN_TEXT_HEIGHTS * text_height
    areas = merged(((area, min(area.width, area.height) >= side) for area in largest_first), 0.2)
    return [area.grown(round(text_height / 2), round(text_height / 2)).clip(frame) for area in areas[:MAX_DRAWINGS]]
