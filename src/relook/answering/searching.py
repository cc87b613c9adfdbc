"""Search files and folders for passages."""

import warnings
from itertools import islice

from relook.answering.sources import Sources, checked_question, library_of
from relook.engine.search import printing, ranked
from relook.errors import InputError
from relook.retrieval.library import Library
from relook.trace.answer import Evidence

DEFAULT_LIMIT = 10


def search(files: Sources | Library, words: str, *, exact: bool = False, limit: int | None = None) -> list[Evidence]:
    """The rows, fields and sentences that best fit the words, each with its `file`, `page`, `box` and `text`.

    With `exact`, it is every place that prints those words, in order. Otherwise it is the best ten, or `limit`.
    """
    if not isinstance(words, str) or not any(map(str.isalnum, words)):
        raise InputError("There is nothing to search for. Give some words, in quotes.")
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1, not {limit}.")
    words, library = checked_question(words), library_of(files)
    found = islice(printing(library, words), limit) if exact else ranked(library, words)[: limit or DEFAULT_LIMIT]
    # A row needs its table's title, which comes before its own words.
    shown = [(hit.place.document.name, one, one.text if one.kind == "row" else one.body) for hit, one in found]
    for warning in library.warnings:
        warnings.warn(warning, stacklevel=2)
    return [Evidence(file, passage.page, passage.box, text) for file, passage, text in shown]
