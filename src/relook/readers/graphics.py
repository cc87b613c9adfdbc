"""Find the parts of a page that are drawings, from the marks that are neither text nor part of a table."""

from collections.abc import Callable, Sequence

import numpy as np

from relook.document.elements import Element, Table, words_in
from relook.geometry import Box
from relook.readers.composing import MAX_LETTERING_LENGTH

# Marks this close belong to one drawing; and a chart is at least this wide and this tall.
REACH_IN_TEXT_HEIGHTS, MIN_SIDE_IN_TEXT_HEIGHTS = 2, 6
MAX_DRAWINGS = 12
UNREAD_CHART = "This is a chart whose values could not be read."


def is_clear_of(printed: Sequence[Element]) -> Callable[[Box], bool]:
    """Whether a mark lies outside the tables and the paragraphs."""
    text = [
        element.box
        for element in printed
        if isinstance(element, Table) or len(words_in(element)) > MAX_LETTERING_LENGTH
    ]
    return lambda box: not any(box.overlaps(other, 0.3) for other in text)


def drawing_areas(marks: Sequence[Box], lettering: Sequence[Box], text_height: float, frame: Box) -> list[Box]:
    """Each holds at least one mark. `lettering` is all else that may be part of a drawing: its labels and its axes."""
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
    areas: list[Box] = []
    for area in sorted(map(Box.around, groups.values()), key=lambda area: -area.area):
        if (met := next((at for at, other in enumerate(areas) if other.overlaps(area, 0.2)), None)) is not None:
            areas[met] = Box.around([areas[met], area])
        elif min(area.width, area.height) >= MIN_SIDE_IN_TEXT_HEIGHTS * text_height:
            areas.append(area)
    return [area.grown(round(text_height / 2), round(text_height / 2)).clip(frame) for area in areas[:MAX_DRAWINGS]]
