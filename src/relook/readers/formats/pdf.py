"""A PDF, opened by PDFium."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import islice

import numpy as np
import pypdfium2

from relook.document.elements import Table
from relook.document.page import Page, PageText
from relook.errors import InputError
from relook.files.loading import File
from relook.geometry import Box
from relook.readers.formats import OpenFile
from relook.readers.pdf.annotations import buttons_of, has_printed_annotations, links_of, print_annotations
from relook.readers.pdf.sheet import PdfSheet

MAX_BOOKMARKS = 5000
MAX_ATTACHMENTS, MAX_ATTACHMENT_BYTES = 20, 10 << 20


class OpenPdf(OpenFile):
    """The stages that read a page are imported late, since counting and drawing need none of them."""

    def __init__(self, file: File) -> None:
        with _explained(file.name):
            self._data, self._pdf = file.data, pypdfium2.PdfDocument(file.data)
        self._font_verdicts: dict[bytes, bool] = {}

    def count(self) -> int:
        return len(self._pdf)

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        from relook.readers.pdf.shown import ShownPage

        def text(number: int) -> PageText:
            try:
                with self.sheet(number) as sheet:
                    return ShownPage.of(sheet).text()
            except InputError:
                return PageText()

        return list(map(text, numbers))

    def page(self, number: int, only_tables: bool) -> Page:
        from relook.readers.pdf.page import read_pdf_page

        with self.sheet(number) as sheet:
            return read_pdf_page(sheet, number, self._font_verdicts, only_tables=only_tables)

    def pixels(self, number: int) -> np.ndarray:
        with self.sheet(number) as sheet:
            return sheet.draw()

    def table(self, number: int, box: Box) -> Table | None:
        from relook.readers.pdf.page import read_pdf_table

        with self.sheet(number) as sheet:
            found = read_pdf_table(sheet, box, number)
        return found or super().table(number, box)

    def attachments(self) -> list[bytes]:
        every = map(self._pdf.get_attachment, range(min(self._pdf.count_attachments(), MAX_ATTACHMENTS)))
        found = (bytes(attachment.get_data()) for attachment in every if attachment.get_name().lower().endswith(".xml"))
        return [data for data in found if len(data) <= MAX_ATTACHMENT_BYTES]

    def close(self) -> None:
        self._pdf.close()

    @contextmanager
    def sheet(self, number: int) -> Iterator[PdfSheet]:
        """What was typed into forms or laid over the page becomes part of it, as in print."""
        with _explained("It"), closing(self._pdf[number - 1]) as page:
            label, bookmarks = self._pdf.get_page_label(number - 1), self._bookmarks.get(number, [])
            links = links_of(page)
            if not has_printed_annotations(page):
                yield PdfSheet(page, label, links, bookmarks)
                return
        with _explained("It"), closing(pypdfium2.PdfDocument(self._data)) as spare:
            if spare.get_formtype() != pypdfium2.raw.FORMTYPE_XFA_FULL:
                spare.init_forms()  # so that a field with no stored appearance is given one
            with closing(spare[number - 1]) as page:
                buttons = buttons_of(page)
                print_annotations(page, number)
                yield PdfSheet(page, label, links, bookmarks, buttons)

    @cached_property
    def _bookmarks(self) -> dict[int, list[tuple[str, int]]]:
        by_page: dict[int, list[tuple[str, int]]] = {}
        for mark in islice(self._pdf.get_toc(), MAX_BOOKMARKS):
            if (target := mark.get_dest()) and (place := target.get_index()) is not None:
                with suppress(UnicodeError):
                    by_page.setdefault(place + 1, []).append((mark.get_title(), mark.level + 1))
        return by_page


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged or cut off"
        raise InputError(f"{name} {cause}. Open it in a viewer and save a plain copy.") from None
