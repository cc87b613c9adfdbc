"""Put a page's elements in reading order: down each column, and the columns from left to right."""

from collections.abc import Sequence

from relook.document.elements import Element
from relook.readers.grouping import chains_of

ACROSS, DOWN = 0, 1
MAX_DEPTH = 50


def in_reading_order(elements: Sequence[Element], depth: int = 0) -> list[Element]:
    # Bands stay together while one gutter runs through them all, though the columns' paragraphs may end level.
    sections: list[list[Element]] = []
    for band in _split(elements, DOWN):
        if sections and len(_split(sections[-1], ACROSS)) > 1 and len(_split(sections[-1] + band, ACROSS)) > 1:
            sections[-1] += band
        else:
            sections.append(band)
    parts = sections if len(sections) > 1 else _split(elements, ACROSS)
    if len(parts) < 2 or depth == MAX_DEPTH:
        return sorted(elements, key=lambda element: (element.box.y1, element.box.x1))
    return [element for part in parts for element in in_reading_order(part, depth + 1)]


def _split(elements: Sequence[Element], way: int) -> list[list[Element]]:
    """Split the elements at each blank that runs right through them."""
    ordered = sorted(elements, key=lambda element: element.box[way])
    return chains_of(ordered, lambda group, e: any(e.box[way] < other.box[way + 2] for other in reversed(group)))
