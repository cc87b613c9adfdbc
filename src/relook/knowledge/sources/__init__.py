"""Read files and folders as the entries of a knowledge base."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from relook.errors import InputError
from relook.files.formats import PICTURE_SUFFIXES
from relook.knowledge.sources import documents, listings, pictures
from relook.knowledge.sources.entry import KeyCounter, KnowledgeEntry, Skipped, unreadable
from relook.knowledge.sources.paged import read_paged
from relook.text.charsets import storable

__all__ = ["KnowledgeEntry", "Skipped", "read_entries"]

_READERS: dict[str, Callable[[Path], Iterator[KnowledgeEntry | Skipped]]] = {
    **dict.fromkeys(listings.SUFFIXES, listings.read_listing),
    **dict.fromkeys(documents.SUFFIXES, documents.read_document),
    **dict.fromkeys(PICTURE_SUFFIXES, pictures.read_picture),
    **dict.fromkeys((".pdf", ".docx", ".pptx"), read_paged),
    ".zim": documents.read_zim,
}

# What Windows, macOS and Office leave behind without a leading dot.
_LITTER = ("thumbs.db", "desktop.ini", "__macosx", "~$")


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
    return _read_folder(source.resolve()) if source.is_dir() else _read_file(source.parent.resolve() / source.name)


def _read_file(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    try:
        if (shown := storable(str(path))) != str(path):
            yield Skipped(shown, "Its name is not UTF-8. Rename it.")
        elif not path.is_file():
            yield Skipped(str(path), "It is a broken link, or not a regular file.")
        elif not (reader := _READERS.get(path.suffix.lower())):
            kinds = "JSONL, CSV, .xlsx, text, Markdown, HTML, PDF, .docx, .pptx or a JPEG or PNG picture"
            yield Skipped(str(path), f"relook does not read this kind of file. Save it as {kinds}.")
        elif (first := next(found := reader(path), None)) is None:
            yield Skipped(str(path), "It holds no entries.")
        else:
            yield first
            yield from found
    except (InputError, OSError) as error:
        yield unreadable(path, error)


def _read_folder(root: Path) -> Iterator[KnowledgeEntry | Skipped]:
    """Files that belong together, such as a picture and its note or its catalogue, make one entry."""
    taken = _listed_pictures(root)
    for found in _walk(root, root, set()):
        if isinstance(found, Skipped):
            yield found
            continue
        folder, files = found
        free = [path for path in files if not _is_listed(path, taken) and not taken.count(str(path))]
        for subject in pictures.find_subjects(folder, free, root):
            for path in (*subject.pictures, *subject.notes):
                taken.add(str(path))
            yield from pictures.read_subject(subject)
        for path in free:
            if not taken.count(str(path)):
                yield from _read_file(path)


def _listed_pictures(root: Path) -> KeyCounter:
    listed = KeyCounter()
    for path in (path for found in _walk(root, root, set()) if not isinstance(found, Skipped) for path in found[1]):
        with suppress(InputError, OSError):  # reported when the file itself is read
            if path.suffix.lower() in listings.SUFFIXES and path.is_file():
                for picture in listings.listed_pictures(path):
                    listed.add(os.path.realpath(picture))
    return listed


def _is_listed(path: Path, taken: KeyCounter) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and taken.count(os.path.realpath(path)) > 0


def _walk(folder: Path, root: Path, visited: set[Path]) -> Iterator[tuple[Path, list[Path]] | Skipped]:
    """Each folder once, with its files. It comes after the folders in it, which may claim a note that lies by them."""
    try:
        real = folder.resolve()
        # A link to a folder inside the source is read under its real name; one to a folder above it is a loop.
        is_detour = real != folder and (real.is_relative_to(root) or root.is_relative_to(real))
        if not is_detour and real not in visited:
            visited.add(real)
            folders, files = _contents(folder)
            for inner in folders:
                yield from _walk(inner, root, visited)
            yield folder, files
    except OSError as error:
        yield unreadable(folder, error)


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    paths = sorted(path for path in folder.iterdir() if not path.name.lower().startswith((".", *_LITTER)))
    folders = {path for path in paths if os.path.isdir(path)}  # noqa: PTH112 (Path.is_dir raises without permission)
    # A browser saves a page's icons and scripts in a folder by it.
    assets = {folder / f"{path.stem}_files" for path in paths if path.suffix.lower() in documents.HTML_SUFFIXES}
    return sorted(folders - assets), [path for path in paths if path not in folders]
