"""Read pictures as entities, named by their folder or their file, with the notes that lie by them."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from relook.errors import InputError
from relook.files.formats import PICTURE_SUFFIXES
from relook.files.raster import check_picture
from relook.knowledge.sources.documents import NOTE_SUFFIXES, load_document
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped, unreadable
from relook.text.charsets import storable

# Words that say how a picture was made, kept or framed, and not what it shows.
_EMPTY_WORDS = frozenset(
    "img image images imgs pic pics picture pictures photo photos photograph photographs foto fotos bild bilder "
    "dsc dscn dscf dcim pxl dji gopr mvimg wa whatsapp screenshot screenshots screen shot scan scans capture camera "
    "roll frame untitled unnamed download downloads file files copy edit edited final new folder at am pm of "
    "front back rear side left right top bottom detail closeup view main cover thumb thumbs thumbnail thumbnails "
    "small medium large original originals male female juvenile adult "
    "assets media static data misc desktop tmp temp train test val jpg jpeg png".split()
)
_SERIAL = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?=[a-f]*\d)[0-9a-f]{10,}\b|\b[a-z]{0,6}\d{6,}\w*")
_CAMERA_FOLDER = re.compile(r"\d{3}[A-Z_]{5}")
_LEADING_INDEX = re.compile(r"^(?:0\d*[ ._-]+|\d+\.\s*|n\d{8}[_-])(?=[^\W\d])")
_COPY = re.compile(r"\s*\(\d+\)$|[ _-]+copy(?: \d+)?$", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*?[^\d _-])([ _-]*)([0-9]+)")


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
    is_enough = plain * 2 > len(pictures) if folder == root else plain * 2 >= len(pictures)
    if title and is_enough:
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
        url, origin = (subject.notes or pictures)[0].as_uri(), str(subject.origin)
        yield KnowledgeEntry(subject.id, subject.title, text, url, "entity", origin, pictures=tuple(pictures))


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


def name_in(text: str) -> str:
    """Return the name as words. It is empty if the text names nothing, like IMG_1234."""
    words = re.findall(r"[^\W\d]+", _SERIAL.sub(" ", text.lower().replace("_", " ")))
    is_code = bool(re.fullmatch(r"[A-Z]-?\d{1,3}", text))  # A380
    if _CAMERA_FOLDER.fullmatch(text) or not (is_code or any(_says_something(word) for word in words)):
        return ""
    text = _LEADING_INDEX.sub("", unicodedata.normalize("NFC", text))
    # With no other separator, hyphens stand for spaces, except in the likes of F-16.
    spaced = text.replace("_", " ") if re.search("[ _]", text) else re.sub(r"(?<=\w\w)-", " ", text)
    return " ".join(spaced.split())


def names_of_files(stems: Collection[str]) -> dict[str, str]:
    """The files of one folder are read together: robin_12 is a counter by robin_1, and apollo_11 alone is a name."""
    bare = {stem: _COPY.sub("", stem) for stem in stems}
    present = {name.casefold() for name in bare.values()}
    numbered = {stem: found for stem, name in bare.items() if (found := _NUMBERED.fullmatch(name))}
    series = defaultdict(list)
    for found in numbered.values():
        series[found[1].casefold()].append(found)
    counted = present | {base for base, members in series.items() if _is_counted(members)}
    bare |= {stem: found[1] for stem, found in numbered.items() if found[1].casefold() in counted}
    return {stem: name_in(name) if name_in(stem) else "" for stem, name in bare.items()}


def adds_nothing(name: str, to: str) -> bool:
    """Whether "robin front" says no more than "Robin"."""
    extra = set(re.findall(r"\w+", name.lower())) - set(re.findall(r"\w+", to.lower()))
    return not any(_says_something(word) for word in extra)


def _says_something(word: str) -> bool:
    return word not in _EMPTY_WORDS and (len(word) > 1 or not word.isascii())


def _is_counted(series: Sequence[re.Match[str]]) -> bool:
    endings = [found.group(2, 3) for found in series]
    has_a_first = len(series) > 1 and any(digits == "1" for _, digits in endings)
    is_padded = any(separator and digits.startswith("0") for separator, digits in endings)
    return has_a_first or is_padded or any(separator.strip() and len(digits) == 1 for separator, digits in endings)
