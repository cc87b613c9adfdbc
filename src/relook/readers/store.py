"""Keep what the reader made, for as long as the reader's code stays the same."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from relook import store


def stored(shelf: str, key: bytes, make: Callable[[], bytes], limit: int) -> bytes:
    return store.stored(shelf, _reader_version() + key, make, limit)


@cache
def _reader_version() -> bytes:
    """Any change to the reader's code, with no number to remember to raise."""
    here = Path(__file__).parent
    sources = sorted([*here.rglob("*.py"), *here.parent.glob("*.py")])
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()
