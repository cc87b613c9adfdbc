"""Read a picture once: layouts are kept by content, in memory and on disk."""

import hashlib
import threading

from pydantic import TypeAdapter

from relook.layout.reader import read_page
from relook.layout.result import Layout
from relook.layout.store import stored
from relook.picture import Page

MAX_IN_MEMORY, MAX_ON_DISK = 64, 2000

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
