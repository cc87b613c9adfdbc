"""Read a picture once: layouts are kept by content, in memory and on disk."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import ImageOps
from pydantic import TypeAdapter

from relook.document.layout import Data, Layout
from relook.geometry import Box
from relook.picture import Correction, Page
from relook.readers.ink import page_colour
from relook.readers.reader import read_page
from relook.readers.sheet import warped
from relook.readers.store import stored

MAX_IN_MEMORY, MAX_ON_DISK = 64, 2000
MARGIN = 16  # pixels

_recent: dict[bytes, Layout] = {}
_recent_lock = threading.Lock()
_as_json = TypeAdapter(Layout)


def layout_of(page: Page) -> Layout:
    content = hashlib.sha256(repr((page.image.size, page.letters)).encode(errors="replace"))
    content.update(page.image.tobytes())
    key = content.digest()
    layout = _recent.get(key) or _as_json.validate_json(
        stored("layouts", key, lambda: _as_json.dump_json(read_page(page)), MAX_ON_DISK)
    )
    with _recent_lock:
        _recent[key] = _recent.pop(key, layout)
        if len(_recent) > MAX_IN_MEMORY:
            del _recent[next(iter(_recent))]
    return replace(_corrected(layout, page.corrections), picture=page.image)


def layout_within(page: Page, box: Box) -> Layout:
    """Of this part alone, with its boxes on the whole picture."""
    # Text that touches a picture's edge is easily missed.
    part = ImageOps.expand(page.image.crop(box), MARGIN, tuple(page_colour(np.asarray(page.image)).tolist()))
    shift = np.array([[1.0, 0, box.x1 - MARGIN], [0, 1, box.y1 - MARGIN], [0, 0, 1]])
    return replace(warped(layout_of(Page(part)), shift, box), picture=page.image)


def _corrected(layout: Layout, corrections: Sequence[Correction]) -> Layout:
    """The cells, and the labels that are taken from them."""
    if not (corrections and layout.data):
        return layout
    grid = [list(row) for row in (*layout.data.rows, layout.data.columns)]
    parts = {part: list(getattr(layout, part)) for part in ("columns", "rows", "categories")}
    for row, column, text in corrections:
        if row < len(layout.data.rows) and column < len(grid[row]):
            old, grid[row][column] = grid[row][column], text
            regions, place = (parts["columns"], column) if row < 0 else (parts["rows"] or parts["categories"], row)
            if place < len(regions) and regions[place].label == old and (row < 0 or column == 0):
                regions[place] = replace(regions[place], label=text)
    columns, rows, categories = map(tuple, parts.values())
    data = Data(tuple(grid[-1]), tuple(map(tuple, grid[:-1])))
    return replace(layout, data=data, columns=columns, rows=rows, categories=categories)
