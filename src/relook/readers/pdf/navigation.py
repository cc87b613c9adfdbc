"""Put what a PDF's links and bookmarks say on the text that they belong to."""

import re
from collections.abc import Sequence
from dataclasses import replace

from relook.document.elements import Element, Text
from relook.document.prose import MAX_LEVEL, with_levels
from relook.readers.pdf.shown import ShownPage
from relook.readers.printed import Word

MAX_LINKS = 300


def with_links(elements: Sequence[Element], words: Sequence[Word], shown: ShownPage) -> list[Element]:
    elements = list(elements)
    for link in shown.sheet.links[:MAX_LINKS]:
        box = shown.box_of(link.corners)
        text = " ".join(word.text for word in words if box.holds_centre_of(word.box)).strip(".,;() ")
        for at, element in enumerate(elements if text else ()):
            if isinstance(element, Text) and element.box.holds_centre_of(box) and text in element.text:
                elements[at] = replace(element, links=(*element.links, (text, link.address)))
                break
    return elements


def with_bookmarks(elements: Sequence[Element], bookmarks: Sequence[tuple[str, int]]) -> list[Element]:
    """Text that a bookmark repeats is a heading of the bookmark's level. The bookmark's own words are never used."""
    if not (levels := {key: min(level, MAX_LEVEL) for title, level in bookmarks if (key := _key(title))}):
        return list(elements)

    def marked(element: Element) -> Element:
        if isinstance(element, Text) and element.role in ("heading", "paragraph") and _key(element.text) in levels:
            prominence = element.prominence or (element.lines[0][1].height if element.lines else 0)
            level = levels[_key(element.text)]
            return replace(element, role="heading", level=level, prominence=prominence, is_bookmarked=True)
        return element

    return with_levels(list(map(marked, elements)))


def _key(title: str) -> str:
    """Keep a title's letters and digits, without its section number."""
    return re.sub(r"^\d+", "", re.sub(r"\W", "", title.casefold()))
