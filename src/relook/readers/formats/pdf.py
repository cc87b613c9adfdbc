"""A PDF, opened by PDFium."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from relook.document.elements import Table
from relook.document.page import Page, PageText
from relook.errors import InputError
from relook.files.loading import File
from relook.geometry import Box
from relook.readers.formats import OpenFile, placed
from relook.readers.pdf.sheet import PdfFile, PdfSheet, explained


class OpenPdf(OpenFile):
    """The stages that read a page are imported late, since counting and drawing need none of them."""

    def __init__(self, file: File) -> None:
        with explained(file.name):
            self._pdf = PdfFile(file.data)
        self._font_verdicts: dict[bytes, bool] = {}

    def count(self) -> int:
        return len(self._pdf)

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        from relook.readers.pdf.shown import ShownPage

        def text(number: int) -> PageText:
            try:
                with self._sheet(number) as sheet:
                    return ShownPage.of(sheet).text()
            except InputError:
                return PageText()

        return list(map(text, numbers))

    def page(self, number: int, only_tables: bool) -> Page:
        from relook.readers.pdf.page import read_pdf_page

        with self._sheet(number) as sheet:
            return read_pdf_page(sheet, number, self._font_verdicts, only_tables=only_tables)

    def pixels(self, number: int) -> np.ndarray:
        with self._sheet(number) as sheet:
            return sheet.draw()

    def table(self, number: int, box: Box) -> Table | None:
        from relook.readers.pdf.page import read_pdf_table

        with self._sheet(number) as sheet:
            found = read_pdf_table(sheet, box)
        return placed(found, number) if found else super().table(number, box)

    def attachments(self) -> list[bytes]:
        return self._pdf.xml_attachments()

    def close(self) -> None:
        self._pdf.close()

    @contextmanager
    def _sheet(self, number: int) -> Iterator[PdfSheet]:
        with explained("It"), self._pdf.sheet(number) as sheet:
            yield sheet
