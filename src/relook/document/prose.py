"""What prose has across columns and pages: paragraphs that run on, and headings that rank above others."""

import re
from collections.abc import Sequence
from dataclasses import replace

from relook.document.elements import Element, Text
from relook.geometry import Box

MAX_LEVEL = 6
# In letters. A shorter block whose last line is full may be an address or a label.
MIN_FULL_LENGTH = 120
# Headings whose sizes differ by less than this share are of one size.
SIZE_SLACK = 0.02

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)[.)]? ")
_ENDED = re.compile(r"[.?!:。][\"”’)\]¹²³⁰-⁹⁻,]*$")


def runs_on(before: Text, after: Text) -> bool:
    """The first stops in the middle of a sentence, and the second finishes it."""
    if before.role not in ("paragraph", "item") or after.role != "paragraph" or not before.text or not after.text:
        return False
    if _ENDED.search(before.text) or len(before.text.split()) < 5:
        return False
    is_full = len(before.lines) > 1 and before.lines[-1][1].x2 > before.box.x2 - 0.1 * before.box.width
    has_moved = after.page > before.page or after.box.y1 < before.box.y1
    is_a_word = after.text.split()[0].strip(",.;").replace("-", "").isalpha()
    return (is_a_word and after.text[0].islower()) or (is_full and has_moved and len(before.text) > MIN_FULL_LENGTH)


def run_together(before: Text, after: Text) -> Text:
    is_broken = before.text[-2:-1].islower() and before.text.endswith("-") and after.text[0].islower()
    start = before.text[:-1] if is_broken else f"{before.text} "
    is_one_page = before.page == after.page
    return replace(
        before,
        text=start + after.text,
        box=Box.around([before.box, after.box]) if is_one_page else before.box,
        confidence=min(before.confidence, after.confidence),
        links=before.links + after.links,
        struck=before.struck + tuple((len(start) + at, words) for at, words in after.struck),
        lines=before.lines + tuple((len(start) + at, box) for at, box in after.lines if is_one_page),
    )


def with_whole_paragraphs(elements: Sequence[Element]) -> list[Element]:
    """Join each paragraph to the one that finishes it, past any table, picture, caption or running text between."""
    joined: list[Element] = []
    last: int | None = None
    for element in elements:
        if isinstance(element, Text) and element.role not in ("caption", "note", "running"):
            if last is not None and isinstance(before := joined[last], Text) and runs_on(before, element):
                joined[last] = run_together(before, element)
                continue
            last = len(joined)
        elif element.kind == "field":
            last = None
        joined.append(element)
    return joined


def with_levels(elements: Sequence[Element]) -> list[Element]:
    """Put each heading one level under the nearest heading before it that ranks higher.

    A heading that is bookmarked, or has no prominence, has its level from the file itself, and keeps it.
    """
    ranked: list[Element] = []
    above: list[Text] = []
    for element in elements:
        if isinstance(element, Text) and element.role == "heading":
            if element.prominence and not element.is_bookmarked:
                while above and not _outranks(above[-1], element):
                    above.pop()
                level = max(above[-1].level + 1 if above else 1, _depth(element))
                element = replace(element, level=min(level, MAX_LEVEL))
            above = [*(heading for heading in above if heading.level < element.level), element]
        ranked.append(element)
    return ranked


def _depth(heading: Text) -> int:
    """Return the depth of its section number: 2 for "3.1", and 0 if it has none."""
    found = _SECTION_NUMBER.match(heading.text)
    return found[1].count(".") + 1 if found else 0


def _outranks(one: Text, other: Text) -> bool:
    if _depth(one) and _depth(other) and _depth(one) != _depth(other):
        return _depth(one) < _depth(other)
    return one.prominence > (1 + SIZE_SLACK) * other.prominence
