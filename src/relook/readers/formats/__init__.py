"""A reader for each kind of file that `files.formats` lists."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pkgutil import resolve_name

import numpy as np

from relook.document.elements import Table
from relook.document.page import Page, PageText
from relook.files.loading import File
from relook.geometry import Box


class OpenFile(ABC):
    """It is made from a `File`. Each method but `close` is a task that a worker can be given."""

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def page(self, number: int, only_tables: bool) -> Page: ...

    @abstractmethod
    def pixels(self, number: int) -> np.ndarray:
        """Draw the page in RGB. Every box is in these pixels."""

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        """Return what these pages say, as far as that is known without reading their structure."""
        return [PageText(is_scan=True)] * len(numbers)

    def table(self, number: int, box: Box) -> Table | None:
        """Read all the words in the box as one table."""
        from relook.readers.pictures.page import read_table_in

        return read_table_in(self.pixels(number), box, number)

    def attachments(self) -> list[bytes]:
        """Return the XML files that it carries."""
        return []

    def close(self) -> None:  # noqa: B027 (most formats hold nothing open)
        """Let go of what it holds open."""


def open_file(file: File) -> OpenFile:
    opened: OpenFile = resolve_name(file.format.reader)(file)
    return opened
