"""Read files and folders as the entries of a knowledge base."""

from collections.abc import Iterator
from pathlib import Path

from relook.errors import InputError
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped
from relook.knowledge.sources.files import file_entries
from relook.knowledge.sources.folders import read_folder

__all__ = ["KnowledgeEntry", "Skipped", "read_entries"]


def read_entries(source: Path) -> Iterator[KnowledgeEntry | Skipped]:
    """A stream in a stable order. A source that is not there raises at once; what is unreadable in one is `Skipped`."""
    try:
        source = source.expanduser()
        source.stat()
    except FileNotFoundError:
        raise InputError(f"{source} does not exist. Check the path.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{source} cannot be read: {getattr(error, 'strerror', error)}. Check the path.") from None
    # A link to a file keeps its own name, which says what kind of file it is.
    return read_folder(source.resolve()) if source.is_dir() else file_entries(source.parent.resolve() / source.name)
