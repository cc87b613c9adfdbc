"""Set running headers and footers apart, and find the number that a page prints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from relook.document.elements import Element, Text
from relook.document.page import MARGIN_SHARE, Page, PageText

MAX_RUNNING_LENGTH = 200

_NUMBER = r"(?:[A-Z]{1,3}[-–])?\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(rf"[-–— ]*(?:(?:Page|PAGE|page|p\.) ?)?({_NUMBER})(?: ?(?:of|/) ?\d+)?[-–— ]*")


def printed_number(margins: str) -> str:
    """From the lines along a page's top and bottom. A footer's is likelier than a header's."""
    numbers = (_PAGE_NUMBER.fullmatch(line.strip()) for line in reversed(margins.splitlines()))
    return next((found[1] for found in numbers if found), "")


def with_furniture(page: Page, neighbours: Sequence[PageText]) -> Page:
    """Text in the margins is running if it is a page number, or if the pages nearby have it there too."""
    others = [_letters(other.margins) for other in neighbours]

    def is_in_margin(element: Element) -> bool:
        return min(element.box.cy, page.height - element.box.cy) < MARGIN_SHARE * page.height

    def is_running(text: Text) -> bool:
        if not is_in_margin(text) or len(text.text) > MAX_RUNNING_LENGTH:
            return False
        own = _letters(text.text)
        is_repeated = bool(own) and sum(own in other for other in others) >= max(1, len(others) // 2)
        # A page's heading may be the same but for a year or a month's number, so its figures must not differ.
        is_numbered = text.role != "paragraph" and text.text != re.sub(r"\d", "", text.text)
        is_verbatim = any("".join(text.text.split()) in "".join(other.margins.split()) for other in neighbours)
        return bool(_PAGE_NUMBER.fullmatch(text.text)) or (is_repeated and (is_verbatim or not is_numbered))

    elements = [replace(e, role="running") if isinstance(e, Text) and is_running(e) else e for e in page.elements]
    running = "\n".join(e.text for e in elements if isinstance(e, Text) and e.role == "running")
    printed = replace(page.printed, label=page.label or printed_number(running))
    return replace(page, elements=tuple(elements), printed=printed)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))
