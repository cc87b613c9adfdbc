"""An open page of a PDF: its size in pixels and its picture."""

import ctypes
import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from relook.geometry import Box
from relook.readers.pdf import calls
from relook.readers.pdf.annotations import Button, Link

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
OBJECTS_SAMPLED = 30
# Words are measured on a device this large, since PDFium gives its places in whole pixels.
FINE = 1 << 20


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
        """Return the finest resolution in pixels a point, if the page is only a few pictures. Otherwise it is inf."""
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
                left, bottom, right, top = calls.bounds_of(thing)  # a bitmap font's size may be in any unit
                stated = abs(floats.values[6]) * math.hypot(*floats.values[2:4])
                sizes.append(max(stated, min(right - left, top - bottom)))
        return [size for size in sizes if size > 0]

    @cached_property
    def frame(self) -> Box:
        width, height = self.page.get_size()
        return Box(0, 0, max(1, math.ceil(width * self.scale)), max(1, math.ceil(height * self.scale)))

    @cached_property
    def to_pixels(self) -> np.ndarray:
        """The matrix from the page's own points, with its rotation and its crop box."""
        x, y, places = ctypes.c_int(), ctypes.c_int(), []
        for point in ((100, 0), (0, 100), (0, 0)):
            raw.FPDF_PageToDevice(self.page, 0, 0, FINE, FINE, 0, *point, x, y)
            places.append(np.array([x.value * self.frame.width, y.value * self.frame.height]) / FINE)
        across, up, origin = places
        return np.vstack([np.column_stack([(across - origin) / 100, (up - origin) / 100, origin]), [0, 0, 1]])

    def draw(self, area: Box | None = None, quarters: int = 0) -> np.ndarray:
        """Draw the page, or an area of it, after it is turned anticlockwise by so many quarters."""
        frame = self.frame.transposed() if quarters % 2 else self.frame
        area = area or frame
        place = -area.x1, -area.y1, frame.width, frame.height
        with closing(pypdfium2.PdfBitmap.new_native(area.width, area.height, raw.FPDFBitmap_BGR, True)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, area.width, area.height)
            raw.FPDF_RenderPageBitmap(bitmap, self.page, *place, -quarters % 4, raw.FPDF_REVERSE_BYTE_ORDER)
            return np.array(bitmap.to_numpy())
