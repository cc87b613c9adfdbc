"""What a source holds, and what could not be read from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from relook.errors import InputError


@dataclass(frozen=True, slots=True, kw_only=True)
class KnowledgeEntry:
    id: str
    title: str
    text: str = ""
    url: str = ""
    headings: tuple[str, ...] = ()
    """Lines of the text that open a section."""
    pictures: tuple[Path | bytes, ...] = ()
    """Bytes are those of a picture that is inside the source."""
    kind: Literal["entity", "product", "document"]
    origin: str
    """The absolute path of the file, or folder of pictures, that it came from."""


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    """A file, perhaps with a place in it: "birds.jsonl, line 7"."""
    reason: str


def unreadable(path: Path, error: InputError | OSError) -> Skipped:
    if isinstance(error, OSError):
        return Skipped(str(path), f"It cannot be read: {error.strerror or error}.")
    return Skipped(str(path), str(error).replace(str(path), "It", 1))
