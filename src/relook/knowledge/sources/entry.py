"""What a source holds, and what could not be read from it."""

import sqlite3
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from relook.errors import InputError


@dataclass(frozen=True, slots=True)
class KnowledgeEntry:
    id: str
    title: str
    text: str
    url: str
    kind: Literal["entity", "product", "document"]
    origin: str
    """The absolute path of the file, or folder of pictures, that it came from."""
    headings: tuple[str, ...] = ()
    """Lines of the text that open a section."""
    pictures: tuple[Path | bytes, ...] = ()
    """Bytes are those of a picture that is inside the source."""


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    """A file, perhaps with a place in it: "birds.jsonl, line 7"."""
    reason: str


def unreadable(path: Path, error: InputError | OSError) -> Skipped:
    if isinstance(error, OSError):
        return Skipped(str(path), f"It cannot be read: {error.strerror or error}.")
    return Skipped(str(path), str(error).replace(str(path), "It", 1))


class KeyCounter:
    """It counts keys without holding them in memory."""

    def __init__(self) -> None:
        # An unnamed database spills to a temporary file, which goes when it is closed.
        self._counts = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._counts.close)
        self._counts.execute("CREATE TABLE counts (key BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def add(self, key: str) -> int:
        """How often the key has been added, this time included."""
        count = "INSERT INTO counts VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET times = times + 1"
        self._counts.execute(count, _row(key))
        return self.count(key)

    def count(self, key: str) -> int:
        found = self._counts.execute("SELECT times FROM counts WHERE key = ?", _row(key)).fetchone()
        return int(found[0]) if found else 0


def _row(key: str) -> tuple[bytes]:
    return (key.encode(errors="surrogatepass"),)
