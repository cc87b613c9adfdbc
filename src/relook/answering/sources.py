"""Check a question, and open what it is asked of: files, folders, pictures, and documents that were read before."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from relook.document.document import Document
from relook.document.layout import unique_labels
from relook.errors import InputError
from relook.files.loading import Source, read_file
from relook.files.paths import files_in, is_folder
from relook.readers.source import Watch, open_document
from relook.retrieval.library import Library
from relook.text.charsets import storable

MAX_QUESTION_LENGTH = 10_000

Sources = Source | Document | Sequence[Source | Document]


def library_of(sources: Sources | Library, page: int | None = None, watch: Watch | None = None) -> Library:
    if isinstance(sources, Library):
        return sources
    given: Sequence[Source | Document] = sources if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]
    if not given:
        raise InputError("There is nothing to ask about. Give a picture, a PDF or a folder.")
    pages, documents, skipped = None if page is None else [page], list[Document](), list[str]()
    for source in given:
        if is_folder(source):
            documents += _documents_in(source, pages, watch, skipped)
        else:
            documents.append(source if isinstance(source, Document) else open_document(source, pages, watch=watch))
    # Bytes have no name of their own, and evidence must say which file it is from.
    opened = [d for d in documents if not any(d is source for source in given)]
    for document, name in zip(opened, unique_labels(d.name for d in opened), strict=True):
        document.name = name
    return Library(documents, page, skipped)


def checked_question(question: str) -> str:
    if not isinstance(question, str) or not question.strip():
        raise InputError("The question is empty. Say what you want to know about the picture.")
    if len(question) > MAX_QUESTION_LENGTH:
        raise InputError(f"The question is over the limit of {MAX_QUESTION_LENGTH} characters. Shorten it.")
    return storable(question.strip())


def _documents_in(folder: Any, pages: list[int] | None, watch: Watch | None, skipped: list[str]) -> list[Document]:
    """One locked or damaged file does not stop the others. Its cause is added to `skipped`."""
    documents, faults = [], []
    for path in files_in(Path(folder), skipped.append):
        try:
            if (file := read_file(path)).format.is_raster:
                file.frame(1)  # a picture's header can be sound, and the rest of it not
            documents.append(open_document(file, pages, watch=watch))
        except InputError as error:
            faults.append(error)
    if not documents:
        raise faults[0]
    skipped += [f"A file was skipped: {fault}" for fault in faults]
    return documents
