"""One file's record, by the engine or a chat model, and then by the fallback for what is doubtful."""

from collections.abc import Sequence

from relook.answering.asker import Asker
from relook.extraction.chat import from_model
from relook.extraction.embedded import embedded_values
from relook.extraction.filling import filled, is_doubtful, reviewed, with_embedded
from relook.extraction.records import Record
from relook.extraction.schema import Column, Schema
from relook.models import Model
from relook.retrieval.library import Library
from relook.seek.budget import Metered
from relook.trace.usage import Usage


def record_of(library: Library, schema: Schema, asker: Asker) -> tuple[Record, Usage]:
    document, budget = library.documents[0], asker.context(library, "extract").budget
    first, *fallback = ([Metered(model, budget) for model in own.models] for own in asker.answerers)
    if first:
        record = Record(document.name, *from_model(first[0], library, schema.columns, schema.items))
    else:
        record = filled(library, schema)
    embedded = embedded_values(document.attachments(), schema.columns) if any(c.factur_x for c in schema.columns) else {}
    for model in (model for own in fallback for model in own):
        _mend(record, [own for own in schema.columns if own.name not in embedded], model, library)
    return reviewed(with_embedded(record, embedded), schema, document), budget.usage


def _mend(record: Record, columns: Sequence[Column], model: Model, library: Library) -> None:
    if doubtful := [own for own in columns if is_doubtful(own, record.values[own.name])]:
        record.values |= from_model(model, library, doubtful, ())[0]
