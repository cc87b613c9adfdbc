"""Read a picture once: layouts are kept by content and reader version, in memory and on disk."""

import contextlib
import hashlib
import os
import tempfile
import threading
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from relook.layout.reader import read_page
from relook.layout.result import Layout
from relook.picture import Page
from relook.settings import cache_folder

MAX_IN_MEMORY, MAX_ON_DISK = 64, 2000

_recent: dict[str, Layout] = {}
_recent_lock = threading.Lock()
_as_json = TypeAdapter(Layout)


def layout_of(page: Page) -> Layout:
    key = hashlib.sha256(_reader_version() + repr((page.image.size, page.letters)).encode(errors="replace"))
    key.update(page.image.tobytes())
    name = f"{key.hexdigest()}.json"
    layout = _recent.get(name) or _from_disk_or_pixels(name, page)
    with _recent_lock:
        _recent[name] = _recent.pop(name, layout)
        if len(_recent) > MAX_IN_MEMORY:
            del _recent[next(iter(_recent))]
    return layout


@cache
def _reader_version() -> bytes:
    """Any change to the reader's code, with no number to remember to raise."""
    here = Path(__file__).parent
    sources = sorted([*here.rglob("*.py"), *here.parent.glob("*.py")])
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


def _from_disk_or_pixels(name: str, page: Page) -> Layout:
    """A cache that is damaged, full or read-only costs time, never the answer."""
    folder = cache_folder()
    if folder is None:
        return read_page(page)
    path = folder / "layouts" / name
    with contextlib.suppress(OSError, ValueError):
        return _as_json.validate_json(path.read_bytes())
    layout = read_page(page)
    with contextlib.suppress(OSError, ValueError):
        _store(_as_json.dump_json(layout), path)
    return layout


def _store(data: bytes, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(handle, "wb") as file:
        file.write(data)
    Path(draft).replace(path)
    entries = list(path.parent.iterdir())
    if len(entries) > MAX_ON_DISK:
        for old in sorted(entries, key=lambda entry: entry.stat().st_mtime)[: MAX_ON_DISK // 4]:
            old.unlink(missing_ok=True)
