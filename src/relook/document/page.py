"""A page as it was read, and what a document needs of whatever reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from PIL.Image import Image

from relook.document.elements import Element, Table, words_in
from relook.document.layout import UNREADABLE
from relook.geometry import Box

# A running header or footer lies within this share of the page's height from its edge.
MARGIN_SHARE = 0.1


@dataclass(frozen=True, slots=True, kw_only=True)
class PageText:
    """What a page says. That of a PDF costs far less than its elements do."""

    text: str = ""
    margins: str = ""
    """The part of it that lies along the top and the bottom."""
    label: str = ""
    """Its number as the file gives it: "iv", "F-3"."""
    is_scan: bool = False
    """Only OCR can say what is on it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    number: int
    width: int = 0
    height: int = 0
    elements: tuple[Element, ...] = ()
    printed: PageText = PageText()
    warning: str = ""
    """Why it could not be read, or not whole."""
    is_cut_short: bool = False
    """It holds more than its elements."""
    is_typeset: bool = False
    """relook laid it out from a file's own structure, so its roles and its tables' pieces need no guessing."""

    @property
    def is_incomplete(self) -> bool:
        """All of it or a part of it was not read. A few illegible words do not count."""
        return self.is_cut_short or bool(self.warning and not self.elements)

    def with_warning(self) -> "Page":
        """Add a warning if some of its words could not be read."""
        if self.warning or not any(UNREADABLE in words_in(element) for element in self.elements):
            return self
        loss = f"Some words on page {self.number} could not be read, and are given as {UNREADABLE}."
        return replace(self, warning=f"{loss} They may be blurred, or in a script that OCR does not know.")

    @property
    def label(self) -> str:
        return self.printed.label


class PageSource(Protocol):
    only_tables: bool

    @property
    def count(self) -> int: ...

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        """Read the text layers alone."""

    def pages(self, numbers: Sequence[int]) -> Iterator[Page]: ...

    def picture(self, number: int) -> Image: ...

    def attachments(self) -> list[bytes]: ...

    def table_within(self, number: int, box: Box) -> Table | None: ...
