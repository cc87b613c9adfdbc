"""A picture, or the pages of a TIFF."""

import numpy as np

from relook.document.elements import words_in
from relook.document.page import Page, PageText
from relook.files.loading import File
from relook.geometry import Box
from relook.readers.formats import OpenFile


class OpenRaster(OpenFile):
    """OCR is imported late, since counting and drawing need none."""

    def __init__(self, file: File) -> None:
        self._file = file

    def count(self) -> int:
        return self._file.count_frames()

    def page(self, number: int, only_tables: bool) -> Page:
        from relook.readers.pictures.page import read_picture
        from relook.readers.warping import Warp

        pixels = self.pixels(number)
        frame = Box(0, 0, pixels.shape[1], pixels.shape[0])
        found = read_picture(pixels, only_tables=only_tables, is_page=self.count() > 1)
        elements = tuple(Warp(np.eye(3), frame).element(element, number) for element in found)
        printed = PageText(text="\n".join(map(words_in, elements)))
        return Page(number=number, width=frame.width, height=frame.height, elements=elements, printed=printed)

    def pixels(self, number: int) -> np.ndarray:
        return np.asarray(self._file.frame(number))
