"""Walk a folder, and decide which of its files belong together."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from relook.errors import InputError
from relook.files.formats import PICTURE_SUFFIXES
from relook.knowledge.sources import documents, listings, pictures
from relook.knowledge.sources.counter import KeyCounter
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped, unreadable
from relook.knowledge.sources.files import file_entries

# What Windows, macOS and Office leave behind without a leading dot.
_LITTER = ("thumbs.db", "desktop.ini", "__macosx", "~$")


def read_folder(root: Path) -> Iterator[KnowledgeEntry | Skipped]:
    with closing(KeyCounter()) as taken:
        _take_listed_pictures(root, taken)
        for found in _walk(root):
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
                    yield from file_entries(path)


def _take_listed_pictures(root: Path, taken: KeyCounter) -> None:
    for found in _walk(root):
        for path in () if isinstance(found, Skipped) else found[1]:
            with suppress(InputError, OSError):  # reported when the file itself is read
                if path.suffix.lower() in listings.SUFFIXES and path.is_file():
                    for picture in listings.listed_pictures(path):
                        taken.add(os.path.realpath(picture))


def _is_listed(path: Path, taken: KeyCounter) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and taken.count(os.path.realpath(path)) > 0


def _walk(root: Path) -> Iterator[tuple[Path, list[Path]] | Skipped]:
    """Each folder once, with its files. It comes after the folders in it, which may claim a note that lies by them."""
    pending: list[tuple[Path, list[Path] | None]] = [(root, None)]
    with closing(KeyCounter()) as visited:
        while pending:
            folder, files = pending.pop()
            if files is not None:
                yield folder, files
                continue
            try:
                real = folder.resolve()
                # A link to a folder inside the source is read under its real name; one to a folder above it is a loop.
                is_detour = real != folder and (real.is_relative_to(root) or root.is_relative_to(real))
                if not is_detour and visited.add(str(real)) == 1:
                    folders, files = _contents(folder)
                    pending += [(folder, files), *((inner, None) for inner in reversed(folders))]
            except OSError as error:
                yield unreadable(folder, error)


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    paths = sorted(path for path in folder.iterdir() if not path.name.lower().startswith((".", *_LITTER)))
    folders = {path for path in paths if os.path.isdir(path)}  # noqa: PTH112 (Path.is_dir raises without permission)
    # A browser saves a page's icons and scripts in a folder by it.
    assets = {folder / f"{path.stem}_files" for path in paths if path.suffix.lower() in documents.HTML_SUFFIXES}
    return sorted(folders - assets), [path for path in paths if path not in folders]
