"""Read a picture once: layouts are kept by content, in memory and on disk."""

import hashlib
import threading

import numpy as np
from PIL import ImageOps
from pydantic import TypeAdapter

from relook.geometry import Box
from relook.layout.ink import page_colour
from relook.layout.reader import read_page
from relook.layout.result import Layout
from relook.layout.sheet import warped
from relook.layout.store import stored
from relook.picture import Page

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
    return layout


def layout_within(page: Page, box: Box) -> Layout:
    """Of this part alone, with its boxes on the whole picture."""
    # Text that touches a picture's edge is easily missed.
    part = ImageOps.expand(page.image.crop(box), MARGIN, tuple(page_colour(np.asarray(page.image)).tolist()))
    shift = np.array([[1.0, 0, box.x1 - MARGIN], [0, 1, box.y1 - MARGIN], [0, 0, 1]])
    return warped(layout_of(Page(part)), shift, box)
