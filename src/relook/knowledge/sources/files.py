"""Choose the reader for a file."""

from collections.abc import Callable, Iterator
from pathlib import Path

from relook.errors import InputError
from relook.files.formats import PICTURE_SUFFIXES
from relook.knowledge.sources import documents, listings, pictures
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped, unreadable
from relook.knowledge.sources.paged import read_paged
from relook.knowledge.sources.zim import read_zim
from relook.text.charsets import storable

_READERS: dict[str, Callable[[Path], Iterator[KnowledgeEntry | Skipped]]] = {
    **dict.fromkeys(listings.SUFFIXES, listings.read_listing),
    **dict.fromkeys(documents.SUFFIXES, documents.read_document),
    **dict.fromkeys(PICTURE_SUFFIXES, pictures.read_picture),
    **dict.fromkeys((".pdf", ".docx", ".pptx"), read_paged),
    ".zim": read_zim,
}


def file_entries(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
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
