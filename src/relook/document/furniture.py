"""Set running headers and footers apart, and find the number that a page prints."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from relook.document.elements import Element, Field, Text, words_in
from relook.document.page import MARGIN_SHARE, Page, PageText

MAX_RUNNING_LENGTH = 200
# Front matter puts a page's printed number at most this far from its place in the file.
MAX_NUMBER_OFFSET = 60

_NUMBER = r"(?:[A-Z]{1,3}[-–])?(?!(?:19|20)\d\d)\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(rf"[-–— ]*(?:(?:Page|PAGE|page|p\.) ?)?({_NUMBER})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_COUNT = re.compile(r"(?<![\d.,])\d{1,4}(?![.,]?\d)")


def printed_number(margins: str) -> str:
    """Find a page's number in the lines along its top and bottom. A footer's is likelier than a header's."""
    numbers = (_PAGE_NUMBER.fullmatch(line.strip()) for line in reversed(margins.splitlines()))
    return next((found[1] for found in numbers if found), "")


def with_furniture(page: Page, neighbours: Mapping[int, PageText]) -> Page:
    """Text in the margins is running if it is a page number, or if the pages nearby print just the same there.

    `neighbours` are by their distance in pages. Only the page's own number may differ, so no amount or date is lost.
    """
    margins = {step: _squeezed(other.margins) for step, other in neighbours.items()}

    def is_repeated(text: str) -> bool:
        found = (any(_holds(other, each) for each in _as_on(step, text, page)) for step, other in margins.items())
        return sum(found) >= max(1, len(margins) // 2)

    def marked(element: Element) -> Element:
        is_in_margin = min(element.box.cy, page.height - element.box.cy) < MARGIN_SHARE * page.height
        if not isinstance(element, Text | Field) or not is_in_margin:
            return element
        if isinstance(element, Field):
            # Its first appearance stays a field, so that it can be asked about.
            is_seen = any(step < 0 and _holds(other, words_in(element)) for step, other in margins.items())
            running = Text(page=element.page, box=element.box, text=words_in(element), role="running")
            return running if is_seen and element.is_ticked is None and not element.role else element
        is_short = len(element.text) <= MAX_RUNNING_LENGTH
        is_running = is_short and (_PAGE_NUMBER.fullmatch(element.text) or is_repeated(element.text))
        return replace(element, role="running", level=0) if is_running else element

    elements = list(map(marked, page.elements))
    running = [e.text for e in elements if isinstance(e, Text) and e.role == "running"]
    printed = replace(page.printed, label=page.label or printed_number("\n".join(running)))
    return replace(page, elements=tuple(elements), printed=printed)


def _as_on(step: int, text: str, page: Page) -> Iterator[str]:
    """Yield how the text may read on the page that is so many further on: the same, or with that page's number."""
    yield text
    for found in _COUNT.finditer(text):
        is_a_label = found[0] == page.label or text[: found.start()].rstrip().lower().endswith("page")
        is_at_an_end = not found.start() or found.end() == len(text) or text[found.end() :].startswith(("/", " of"))
        if is_a_label or (is_at_an_end and abs(int(found[0]) - page.number) <= MAX_NUMBER_OFFSET):
            yield f"{text[: found.start()]}{int(found[0]) + step}{text[found.end() :]}"


def _holds(margins: str, text: str) -> bool:
    return _squeezed(text) in margins and any(map(str.isalnum, text))


def _squeezed(text: str) -> str:
    """Keep only the words and the digits, each with a space on both sides."""
    tokens = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return f" {' '.join(tokens)} "
