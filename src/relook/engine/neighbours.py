"""What is printed beside a value and above it. On a form that is its label, wherever the reading order puts it."""

from collections.abc import Iterable, Iterator

import numpy as np

from relook.document.elements import Element, Field, Table, Text
from relook.geometry import Box
from relook.text.rows import is_worded

# In heights of the value's own line.
MAX_GAP_ABOVE = 2.5


class Neighbours:
    def __init__(self, elements: Iterable[Element]) -> None:
        pieces = [piece for element in elements for piece in _pieces_of(element)]
        self._texts = [text if is_worded(text) or text.strip(" .:").isalpha() else "" for text, _ in pieces]
        self._x1, self._y1, self._x2, self._y2 = np.array([box for _, box in pieces]).reshape(-1, 4).T

    def left_of(self, box: Box) -> str:
        """Return the nearest words to the left on the same line, skipping any other numbers."""
        beside = np.flatnonzero((self._x2 <= box.x1 + box.height / 2) & (self._y1 < box.cy) & (box.cy < self._y2))
        return next(filter(None, (self._texts[at] for at in beside[np.argsort(-self._x2[beside])])), "")

    def above(self, box: Box) -> str:
        gaps = (box.y1 - self._y2) / max(box.height, 1)
        over = np.flatnonzero((self._x1 < box.x2) & (box.x1 < self._x2) & (gaps > -0.5) & (gaps < MAX_GAP_ABOVE))
        return self._texts[over[gaps[over].argmin()]] if len(over) else ""


def _pieces_of(element: Element) -> Iterator[tuple[str, Box]]:
    match element:
        case Text(lines=lines) if lines:
            stops = [*(at for at, _ in lines[1:]), len(element.text)]
            yield from ((element.text[at:stop].strip(), box) for (at, box), stop in zip(lines, stops, strict=True))
        case Text():
            yield element.text, element.box
        case Field():  # it has its own value, so it labels no other
            yield "", element.box
        case Table() if len(element.parts) == 1:
            yield from ((cell.text, cell.box) for cell in element.cells)
