"""A reader for each kind of file that `picture.formats` lists."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Protocol

import numpy as np

from relook.document.elements import Table
from relook.document.page import Page, PageText
from relook.files.loading import File
from relook.geometry import Box


class OpenFile(Protocol):
    """It is made from a `File`. Each method but `close` is a task that a worker can be given."""

    def count(self) -> int: ...

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        """What these pages say, as far as that is known without reading their structure."""

    def page(self, number: int, only_tables: bool) -> Page: ...

    def pixels(self, number: int) -> np.ndarray:
        """The page in RGB. Every box is in these pixels."""

    def table(self, number: int, box: Box) -> Table | None:
        """All the words in the box, as one table."""

    def close(self) -> None: ...


def open_file(file: File) -> OpenFile:
    opened: OpenFile = resolve_name(file.format.reader)(file)
    return opened
