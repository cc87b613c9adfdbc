"""What a question can be asked of: files, folders, pictures, and documents that were read before."""

from collections.abc import Sequence

from relook.document.document import Document
from relook.document.layout import unique_labels
from relook.errors import InputError
from relook.picture import Source, with_folders_opened
from relook.readers.source import Watch, open_document
from relook.retrieval.library import Library

Sources = Source | Document | Sequence[Source | Document]


def library_of(sources: Sources | Library, page: int | None = None, watch: Watch | None = None) -> Library:
    if isinstance(sources, Library):
        return sources
    given: Sequence[Source | Document] = sources if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]
    if not given:
        raise InputError("There is nothing to ask about. Give a picture, a PDF or a folder.")
    pages = None if page is None else [page]
    documents = [
        s if isinstance(s, Document) else open_document(s, pages, watch=watch) for s in with_folders_opened(given)
    ]
    # Bytes have no name of their own, and evidence must say which file it is from.
    opened = [d for d in documents if not any(d is source for source in given)]
    for document, name in zip(opened, unique_labels(d.name for d in opened), strict=True):
        document.name = name
    return Library(documents, page)
