"""Read pictures as entities, named by their folder or their file, with the notes that lie by them."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from relook.errors import InputError
from relook.files.formats import PICTURE_SUFFIXES
from relook.files.raster import check_picture
from relook.knowledge.sources.documents import NOTE_SUFFIXES, load_document
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped, unreadable
from relook.knowledge.sources.names import adds_nothing, name_in, names_of_files
from relook.text.charsets import storable


@dataclass(frozen=True, slots=True)
class PictureSubject:
    id: str
    title: str
    origin: Path
    pictures: Sequence[Path]
    notes: Sequence[Path]


def find_subjects(folder: Path, files: Sequence[Path], root: Path) -> list[PictureSubject]:
    """Pictures that nothing names are in no subject."""
    # A path that is not UTF-8 cannot be stored.
    files = [path for path in files if storable(str(path)) == str(path)]
    pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
    notes = [path for path in files if path.suffix.lower() in NOTE_SUFFIXES]
    if not pictures:
        return []
    names = names_of_files([path.stem for path in pictures])
    # In Robin/photos/1.jpg the name is one level up. The source's own name is a collection's, not a subject's.
    title = name_in(folder.name) or (name_in(folder.parent.name) if root in folder.parent.parents else "")
    plain = sum(adds_nothing(names[path.stem], to=title) for path in pictures)
    if title and plain * 2 >= len(pictures) + (folder == root):
        beside = _notes_named(folder.parent, folder.name) if folder != root else []
        return [PictureSubject(str(folder), title, folder, pictures, [*beside, *notes])]
    return _named_by_file(folder, pictures, notes, names)


def read_subject(subject: PictureSubject) -> Iterator[KnowledgeEntry | Skipped]:
    pictures, texts = [], []
    for path in (*subject.pictures, *subject.notes):
        try:
            if path.suffix.lower() in PICTURE_SUFFIXES:
                check_picture(path)
                pictures.append(path)
            else:
                texts.append(load_document(path).text)
        except (InputError, OSError) as error:
            yield unreadable(path, error)
    if (text := "\n\n".join(filter(None, texts))) or pictures:
        yield KnowledgeEntry(
            id=subject.id,
            title=subject.title,
            text=text,
            url=(subject.notes or pictures)[0].as_uri(),
            pictures=tuple(pictures),
            kind="entity",
            origin=str(subject.origin),
        )


def read_picture(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    """One picture alone."""
    if title := names_of_files([path.stem])[path.stem]:
        yield from read_subject(PictureSubject(str(path), title, path, [path], _notes_named(path.parent, path.stem)))
    else:
        yield Skipped(str(path), "Its name does not say what it shows. Rename it, or put it in a folder that does.")


def _named_by_file(
    folder: Path, pictures: list[Path], notes: list[Path], names: dict[str, str]
) -> list[PictureSubject]:
    groups: dict[str, list[Path]] = defaultdict(list)
    for path in pictures:
        if names[path.stem]:
            groups[names[path.stem].casefold()].append(path)
    notes_of = defaultdict(list)
    for note in notes:
        notes_of[(names.get(note.stem) or name_in(note.stem)).casefold()].append(note)
    return [
        PictureSubject(f"{folder}#{key}", names[group[0].stem], folder, group, notes_of[key])
        for key, group in groups.items()
    ]


def _notes_named(folder: Path, stem: str) -> list[Path]:
    paths = (folder / f"{stem}{suffix}" for suffix in NOTE_SUFFIXES)
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (Path.is_file raises for a long name)
