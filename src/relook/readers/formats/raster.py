"""A picture, or the pages of a TIFF."""

from collections.abc import Sequence

import numpy as np

from relook.document.elements import Table, words_in
from relook.document.page import Page, PageText
from relook.files.loading import File
from relook.geometry import Box


class OpenRaster:
    """OCR is imported late, since counting and drawing need none."""

    def __init__(self, file: File) -> None:
        self._file = file

    def count(self) -> int:
        return self._file.count_frames()

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        return [PageText(is_scan=True)] * len(numbers)

    def page(self, number: int, only_tables: bool) -> Page:
        from relook.readers.pictures import read_picture
        from relook.readers.warping import Warp

        pixels = self.pixels(number)
        frame = Box(0, 0, pixels.shape[1], pixels.shape[0])
        found = read_picture(pixels, only_tables=only_tables, is_page=self.count() > 1)
        elements = tuple(Warp(np.eye(3), frame).element(element, number) for element in found)
        printed = PageText(text="\n".join(map(words_in, elements)))
        return Page(number=number, width=frame.width, height=frame.height, elements=elements, printed=printed)

    def pixels(self, number: int) -> np.ndarray:
        return np.asarray(self._file.frame(number))

    def table(self, number: int, box: Box) -> Table | None:
        return table_in(self.pixels(number), box, number)

    def close(self) -> None:
        """It holds nothing open."""


def table_in(pixels: np.ndarray, box: Box, number: int) -> Table | None:
    from relook.readers.pictures import read_table_in

    found = read_table_in(pixels, box)
    return placed(found, number) if found else None


def placed(table: Table, number: int) -> Table:
    """The table, with its page's number on each of its parts."""
    from relook.readers.warping import Warp

    return Warp(np.eye(3), table.box).element(table, number)
