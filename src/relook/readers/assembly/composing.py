"""Put a page together from its text and its drawings."""

from collections.abc import Sequence
from dataclasses import replace

from relook.document.elements import Chart, Element, Field, Figure, Picture, Table, Text
from relook.document.prose import with_levels, with_whole_paragraphs
from relook.geometry import Box
from relook.readers.assembly.captions import with_captions
from relook.readers.assembly.elements import text_of
from relook.readers.assembly.fields import with_groups
from relook.readers.assembly.order import in_reading_order
from relook.readers.printed import Word, lines_of

# Shorter text within a chart is its lettering; longer text is a paragraph that runs round it.
MAX_LETTERING_LENGTH = 40


def composed(
    printed: Sequence[Element], drawn: Sequence[Element], lettering: Sequence[Word], text_height: float
) -> list[Element]:
    """Put the elements in reading order, with captions. Lettering that is in no drawing becomes text."""
    charts = [element.box for element in drawn if isinstance(element, Chart | Figure)]

    def is_in_a_chart(element: Element) -> bool:
        is_short = isinstance(element, Table) or len(getattr(element, "text", "")) < MAX_LETTERING_LENGTH
        return is_short and any(box.clip(element.box).area > 0.8 * element.box.area for box in charts)

    elements = [element for element in printed if not is_in_a_chart(element)]
    loose = [word for word in lettering if word.text]
    for element in drawn:
        reach = element.box.grown(round(2 * text_height), round(2 * text_height))
        within = [word for word in loose if reach.holds_centre_of(word.box)]
        if within and isinstance(element, Picture | Chart | Figure):
            loose = [word for word in loose if not reach.holds_centre_of(word.box)]
            element = replace(element, text=text_of(within)) if isinstance(element, Picture) else element
        if not isinstance(element, Text | Field) or not any(element.box.overlaps(e.box, 0.5) for e in printed):
            elements.append(element)
    for words in ([loose[at] for at in line] for line in lines_of(loose)):
        confidence = min(word.confidence for word in words)
        elements.append(Text(box=Box.around(word.box for word in words), text=text_of(words), confidence=confidence))
    ordered = with_groups(in_reading_order(with_captions(elements, text_height)), text_height)
    return with_levels(_with_depths(with_whole_paragraphs(ordered), text_height))


def _with_depths(elements: Sequence[Element], text_height: float) -> list[Element]:
    """An item that is indented further than the one before it lies within that one."""
    found: list[Element] = []
    indents: list[int] = []
    for element in elements:
        if isinstance(element, Text) and element.role == "item":
            is_next = bool(found) and found[-1].box.y1 < element.box.y1
            indents = [*(x for x in indents if is_next and x < element.box.x1 - text_height), element.box.x1]
            element = replace(element, level=len(indents))
        else:
            indents = []
        found.append(element)
    return found
