"""An open page of a PDF: its size in pixels and its picture."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray

from relook.errors import InputError
from relook.geometry import Box
from relook.readers.pdf import calls
from relook.readers.pdf.annotations import (
    Button,
    Link,
    buttons_of,
    has_printed_annotations,
    links_of,
    print_annotations,
)

# Ten-point print is 20 pixels tall at this resolution, which OCR reads well.
DPI = 144
# A0 at that resolution is twice this. A larger page is drawn smaller.
MAX_PIXELS = 16_000_000
# In points. PDFium ignores a page's own unit of length, so a page with smaller print than this is drawn larger.
MIN_TEXT_SIZE, USUAL_TEXT_SIZE = 3.5, 10
# The same for the longer side of a page that has no text.
MIN_PAGE_SIDE, USUAL_PAGE_SIDE = 200, 842
# A larger page than A3 that holds just a photo was sized from its pixels. Drawn finer than those, it is only slower.
MAX_PAPER_SIDE = 1200
OBJECTS_SAMPLED, MAX_BOOKMARKS = 30, 5000
# Words are measured on a device this large, since PDFium gives its places in whole pixels.
FINE = 1 << 20


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged or cut off"
        raise InputError(f"{name} {cause}. Open it in a viewer and save a plain copy.") from None


MAX_ATTACHMENTS, MAX_ATTACHMENT_BYTES = 20, 10 << 20


class PdfFile:
    def __init__(self, data: bytes) -> None:
        self._data, self._document = data, pypdfium2.PdfDocument(data)

    def __len__(self) -> int:
        return len(self._document)

    def close(self) -> None:
        self._document.close()

    @cached_property
    def _bookmarks(self) -> dict[int, list[tuple[str, int]]]:
        by_page: dict[int, list[tuple[str, int]]] = {}
        for mark in islice(self._document.get_toc(), MAX_BOOKMARKS):
            if (target := mark.get_dest()) and (place := target.get_index()) is not None:
                with suppress(UnicodeError):
                    by_page.setdefault(place + 1, []).append((mark.get_title(), mark.level + 1))
        return by_page

    def xml_attachments(self) -> list[bytes]:
        every = map(self._document.get_attachment, range(min(self._document.count_attachments(), MAX_ATTACHMENTS)))
        found = (bytes(attachment.get_data()) for attachment in every if attachment.get_name().lower().endswith(".xml"))
        return [data for data in found if len(data) <= MAX_ATTACHMENT_BYTES]

    @contextmanager
    def sheet(self, number: int) -> Iterator["PdfSheet"]:
        """What was typed into forms or laid over the page becomes part of it, as in print."""
        label, bookmarks = self._document.get_page_label(number - 1), self._bookmarks.get(number, [])
        with closing(self._document[number - 1]) as page:
            links = links_of(page)
            if not has_printed_annotations(page):
                yield PdfSheet(page, label, links, bookmarks)
                return
        with closing(pypdfium2.PdfDocument(self._data)) as spare:
            if spare.get_formtype() != raw.FORMTYPE_XFA_FULL:
                spare.init_forms()  # so that a field with no stored appearance is given one
            with closing(spare[number - 1]) as page:
                buttons = buttons_of(page)
                print_annotations(page, number)
                yield PdfSheet(page, label, links, bookmarks, buttons)


@dataclass(frozen=True)
class PdfSheet:
    page: Any
    label: str
    links: Sequence[Link] = ()
    bookmarks: Sequence[tuple[str, int]] = ()
    """The title and the level of each that points here."""
    buttons: Sequence[Button] = ()

    @property
    def is_placeholder(self) -> bool:
        """The file is a dynamic XFA form. Only Adobe's viewer lays that out, and its pages here just say so."""
        return bool(self.page.pdf.get_formtype() == raw.FORMTYPE_XFA_FULL)

    @cached_property
    def scale(self) -> float:
        width, height = self.page.get_size()
        if sizes := self._text_sizes():
            zoom = USUAL_TEXT_SIZE / median(sizes) if median(sizes) < MIN_TEXT_SIZE else 1
        else:
            zoom = USUAL_PAGE_SIDE / max(width, height, 1) if max(width, height) < MIN_PAGE_SIDE else 1
            if max(width, height) > MAX_PAPER_SIDE:
                zoom = min(zoom, self._finest_picture() * 72 / DPI)
        return min(zoom * DPI / 72, math.sqrt(MAX_PIXELS / max(width * height, 1)))

    def _finest_picture(self) -> float:
        """In pixels to a point. It is infinite unless the page is made of a few pictures and nothing else."""
        things = list(islice(self.page.get_objects(max_depth=1), OBJECTS_SAMPLED))
        if not things or any(thing.type != raw.FPDF_PAGEOBJ_IMAGE for thing in things):
            return math.inf
        sides = ((max(thing.get_px_size()), thing.get_bounds()) for thing in things)
        return float(max(pixels / max(right - left, top - bottom, 1) for pixels, (left, bottom, right, top) in sides))

    def _text_sizes(self) -> list[float]:
        """Return the sizes of a sample of the text objects, in points."""
        count, handle, sizes = raw.FPDFPage_CountObjects(self.page), calls.address(self.page.raw), []
        floats = calls.Slots(ctypes.c_float, 7)
        for thing in (calls.page_object(handle, at) for at in range(0, count, count // OBJECTS_SAMPLED + 1)):
            if calls.text_size(thing, floats.at[6]) and calls.object_matrix(thing, floats.at[0]):
                sizes.append(abs(floats.values[6]) * math.hypot(*floats.values[2:4]))
                calls.object_bounds(thing, *floats.at[:4])  # a bitmap font's size may be in any unit
                left, bottom, right, top = floats.values[:4]
                sizes[-1] = max(sizes[-1], min(right - left, top - bottom))
        return [size for size in sizes if size > 0]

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

    def draw(self, area: Box | None = None, quarters: int = 0) -> NDArray[Any]:
        """The page, or an area of it, after it is turned anticlockwise by so many quarters."""
        frame = self.frame.transposed() if quarters % 2 else self.frame
        area = area or frame
        place = -area.x1, -area.y1, frame.width, frame.height
        with closing(pypdfium2.PdfBitmap.new_native(area.width, area.height, raw.FPDFBitmap_BGR, True)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, area.width, area.height)
            raw.FPDF_RenderPageBitmap(bitmap, self.page, *place, -quarters % 4, raw.FPDF_REVERSE_BYTE_ORDER)
            return np.array(bitmap.to_numpy())
