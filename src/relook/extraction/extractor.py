"""One file's record, by the engine or a chat model, and then by the fallback for what is doubtful."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from relook.answering.asker import Asker
from relook.answering.options import Options
from relook.answering.sources import library_of
from relook.document.document import Document
from relook.errors import InputError
from relook.extraction.chat import from_model
from relook.extraction.embedded import embedded_values
from relook.extraction.filling import filled, is_doubtful, reviewed, with_embedded
from relook.extraction.records import Record, Repeats
from relook.extraction.schema import Schema, Wanted, schema_of
from relook.files.loading import Source
from relook.files.paths import files_in, is_folder
from relook.files.urls import without_secrets
from relook.models import Model
from relook.retrieval.library import Library
from relook.seek.budget import Metered
from relook.trace.usage import Usage


def record_of(library: Library, schema: Schema, asker: Asker) -> tuple[Record, Usage]:
    document, budget = library.documents[0], asker.context(library, "extract").budget
    first, *fallback = ([Metered(model, budget) for model in answerer.models] for answerer in asker.answerers)
    if first:
        record = Record(document.name, *from_model(first[0], library, schema.columns, schema.items))
    else:
        record = filled(library, schema)
    is_embeddable = any(column.factur_x for column in schema.columns)
    embedded = embedded_values(document.attachments(), schema.columns) if is_embeddable else {}
    for model in (model for models in fallback for model in models):
        if doubtful := [c for c in schema.columns if c.name not in embedded and is_doubtful(c, record.values[c.name])]:
            record.values |= from_model(model, library, doubtful, ())[0]
    return reviewed(with_embedded(record, embedded, library), schema, document), budget.usage


def extract(
    files: Source | Document | Sequence[Source | Document],
    wanted: Wanted,
    *,
    model: str | Model | None = None,
    fallback: str | Model | None = None,
) -> list[Record]:
    """A record for each file, or for each file of a folder. One that cannot be read says why in its `review`.

    `wanted` is a preset's name such as "invoice", fields such as `["Tenant", "Rent:amount"]`, a JSON Schema or its
    file, or a pydantic model. With `model`, a chat model fills the columns; `fallback` gets only the doubtful ones.
    """
    schema, asker = schema_of(wanted), Asker(Options(model=model, fallback=fallback))
    given: Sequence[Any] = files if isinstance(files, list | tuple) else [files]
    every = (file for one in given for file in (files_in(Path(one)) if is_folder(one) else [one]))
    return list(records_of(every, schema, asker))


def records_of(files: Iterable[Source | Document], schema: Schema, asker: Asker) -> Iterator[Record]:
    repeats = Repeats(schema.unique)
    for file in files:
        try:
            yield repeats(record_of(library_of(file), schema, asker)[0])
        except InputError as error:
            if error.is_lasting:
                raise
            name = os.fspath(file) if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
            yield Record.failed(without_secrets(name), schema, str(error))
