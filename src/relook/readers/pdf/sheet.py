"""An open page of a PDF: its size in pixels, its text and its picture."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray

from relook.document.furniture import printed_number
from relook.document.page import MARGIN_SHARE, PageText
from relook.errors import InputError
from relook.geometry import Box

# Ten-point print is 20 pixels tall at this resolution, which OCR reads well.
DPI = 144
# A0 at that resolution is twice this. A larger page is drawn smaller.
MAX_PIXELS = 16_000_000
# A text layer shorter than this may be only a stamp or a page number on a scan.
MIN_LETTERS_OF_A_LAYER = 100
# Words are measured on a device this large, since PDFium gives its places in whole pixels.
FINE = 1 << 20
_UNPRINTED = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged or cut off"
        raise InputError(f"{name} {cause}. Open it in a viewer and save a plain copy.") from None


def open_pdf(data: bytes) -> Any:
    document = pypdfium2.PdfDocument(data)
    document.init_forms()  # so that a field with no stored appearance is given one
    return document


@contextmanager
def open_sheet(document: Any, number: int) -> Iterator["PdfSheet"]:
    """What was typed into forms or laid over the page becomes part of it, as in print."""
    page = document[number - 1]
    if _has_printed_annotations(page) and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        page = document[number - 1]
    with closing(page):
        yield PdfSheet(page, document.get_page_label(number - 1))


def _has_printed_annotations(page: Any) -> bool:
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, place)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind not in _UNPRINTED:
            return True
    return False


@dataclass(frozen=True)
class PdfSheet:
    page: Any
    label: str

    @cached_property
    def scale(self) -> float:
        width, height = self.page.get_size()
        return min(DPI / 72, math.sqrt(MAX_PIXELS / max(width * height, 1)))

    @cached_property
    def frame(self) -> Box:
        width, height = self.page.get_size()
        return Box(0, 0, max(1, math.ceil(width * self.scale)), max(1, math.ceil(height * self.scale)))

    @cached_property
    def to_pixels(self) -> NDArray[Any]:
        """The matrix from the page's own points, with its rotation and its crop box."""
        x, y, places = ctypes.c_int(), ctypes.c_int(), []
        for point in ((100, 0), (0, 100), (0, 0)):
            raw.FPDF_PageToDevice(self.page, 0, 0, FINE, FINE, 0, *point, x, y)
            places.append(np.array([x.value * self.frame.width, y.value * self.frame.height]) / FINE)
        across, up, origin = places
        return np.vstack([np.column_stack([(across - origin) / 100, (up - origin) / 100, origin]), [0, 0, 1]])

    @cached_property
    def layer(self) -> Any:
        return self.page.get_textpage()

    def draw(self) -> NDArray[Any]:
        with closing(self.page.render(scale=self.scale, rev_byteorder=True, may_draw_forms=False)) as bitmap:
            return np.array(bitmap.to_numpy()[..., :3])

    def text(self) -> PageText:
        """For searching. It may hold text that is covered, which reading the page leaves out."""
        text = _plain(self.layer.get_text_range())
        left, bottom, right, top = self.page.get_bbox()
        edge = MARGIN_SHARE * (top - bottom)
        margins = "\n".join(_plain(self.layer.get_text_bounded(left, y, right, y + edge)) for y in (top - edge, bottom))
        is_scan = len(text.strip()) < MIN_LETTERS_OF_A_LAYER and raw.FPDFPage_CountObjects(self.page) > 0
        return PageText(text=text, margins=margins, label=printed_number(margins) or self.label, is_scan=is_scan)


def _plain(text: str) -> str:
    """PDFium marks a hyphen that ends a line with one of two codes."""
    return text.replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "")
