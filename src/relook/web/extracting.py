"""The page's routes for extraction: a record for each open file, which a person checks and then downloads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from relook.errors import InputError
from relook.extraction import outputs
from relook.extraction.extractor import records_of
from relook.extraction.filling import failed_checks
from relook.extraction.kinds import typed
from relook.extraction.records import Extracted, Record, Repeats, Typed, whole
from relook.extraction.schema import Column, Schema, from_fields, from_preset
from relook.text.conventions import Convention
from relook.web.history import History, StoredRecord
from relook.web.jobs import Emit, Jobs
from relook.web.replies import download
from relook.web.schemas import Choice, Columns
from relook.web.service import Service

# The grid shows numbers with a point, so that is how a correction is read.
AS_SHOWN = Convention(decimal_mark=".")


class Check(BaseModel):
    column: int = Field(ge=0)
    """Its place among the schema's columns. The one after the last is the review, whose reasons are then accepted."""
    text: str = Field(max_length=1000)


def schema_for(columns: Columns) -> Schema:
    """A client names a preset or fields, and never a file."""
    if bool(columns.preset) == bool(columns.fields):
        raise InputError('Give either a preset, such as invoice, or fields, as in "Tenant, Rent:amount, Ends:date".')
    return from_preset(columns.preset) if columns.preset else from_fields(columns.fields)


def extraction_routes(service: Service, jobs: Jobs, history: History) -> APIRouter:
    router = APIRouter(prefix="/app/documents/{id}", include_in_schema=False)

    def checked(id: str) -> tuple[Schema, list[tuple[Record, StoredRecord] | None]]:
        """Return the schema, and each extracted file's record as the person left it."""
        file_set = history.file_set(id)
        schema = schema_for(file_set.columns or Columns())
        repeats = Repeats(schema.unique)
        stored = zip(file_set.files, history.records(file_set), strict=True)
        found = [(_as_checked(file.name, each, schema, repeats), each) if each else None for file, each in stored]
        return schema, found

    @router.get("/extraction")
    def sheet(id: str) -> dict[str, Any]:
        if not (columns := history.file_set(id).columns):
            return {"columns": None, "header": [], "rows": []}
        schema, found = checked(id)
        rows = [each and _row(*each, schema) for each in found]
        return {"columns": columns, "header": [column.name for column in schema.columns], "rows": rows}

    @router.put("/extraction")
    def choose_columns(id: str, columns: Columns) -> dict[str, Any]:
        schema_for(columns)
        history.choose_columns(id, columns)
        return sheet(id)

    @router.post("/files/{file}/record")
    @jobs.queued
    def extract(id: str, file: int, choice: Choice, emit: Emit) -> list[dict[str, Any]]:
        file_set = history.file_set(id)
        schema = schema_for(file_set.columns or Columns())
        (record,) = records_of([history.open(id, file, emit)], schema, service.asker(choice))
        with history.changing_record(file_set, file) as stored:
            stored.record = record.to_dict()
        return _row(_as_checked(record.file, stored, schema, Repeats(())), stored, schema)

    @router.put("/files/{file}/record")
    def check(id: str, file: int, edit: Check) -> dict[str, Any]:
        schema, found = checked(id)
        if not (0 <= file < len(found) and (done := found[file])) or edit.column > len(schema.columns):
            raise InputError("The grid has no such value. Reload the page.")
        with history.changing_record(history.file_set(id), file) as stored:
            if edit.column == len(schema.columns):
                stored.accepted += _about_the_file(done[0], schema)
            else:
                column = schema.columns[edit.column]
                stored.checked[column.name] = _value(" ".join(edit.text.split()), column, done[0])
        return sheet(id)

    @router.get("/extraction/export.{kind}")
    def export(id: str, kind: Literal["xlsx", "csv"]) -> Response:
        (schema, found), files = checked(id), history.file_set(id).files
        records = [
            each[0] if each else Record.failed(file.name, schema, "It has not been extracted yet.")
            for file, each in zip(files, found, strict=True)
        ]
        return download(outputs.FORMATS[f".{kind}"](records, schema), ["records"], kind)

    return router


def _shown(value: Typed | None, column: Column) -> str:
    if column.kind == "amount" and isinstance(value, int | float) and round(value, 2) == value:
        return f"{value:,.2f}"
    return "" if value is None else str(whole(value))


def _value(text: str, column: Column, record: Record) -> Typed | None:
    if text == _shown(record[column.name], column):
        return record[column.name]
    if not text or column.kind in ("text", "name", "code"):
        return text or None
    if (value := typed(text, column.kind, AS_SHOWN)) is None:
        examples = {"date": "2024-03-20", "currency": "EUR", "boolean": "yes or no"}
        raise InputError(f"'{text}' does not fit {column.name}. Write it like {examples.get(column.kind, '1204.50')}.")
    return value


def _as_checked(name: str, stored: StoredRecord, schema: Schema, repeats: Repeats) -> Record:
    """A value that was checked needs no review. The sums are checked again, with the values as they now are."""
    found = Record.from_dict(stored.record)
    record = Record(name, dict(found.values), found.items)
    for column, value in stored.checked.items():
        old = found.values.get(column) or Extracted("", "", 1.0)
        record.values[column] = None if value is None else replace(old, value=value, confidence=1.0)
    outdated = failed_checks(found, schema)
    record.review = [why for why in found.review if why not in outdated and not _is_about(why, list(stored.checked))]
    record.review += failed_checks(record, schema)
    record.review = [why for why in repeats(record).review if why not in stored.accepted]
    return record


def _is_about(reason: str, columns: Sequence[str]) -> bool:
    return reason.startswith(tuple(f"{name}: " for name in columns))


def _about_the_file(record: Record, schema: Schema) -> list[str]:
    return [why for why in record.review if not _is_about(why, [column.name for column in schema.columns])]


def _row(record: Record, stored: StoredRecord, schema: Schema) -> list[dict[str, Any]]:
    """A cell for each column, and then one for the reasons that are about no single value."""
    cells = []
    for name, column in ((column.name, column) for column in schema.columns):
        value, why = record.values.get(name), " ".join(why for why in record.review if _is_about(why, [name]))
        place = {"page": value.page, "box": value.box} if value else {}
        flags = {"doubtful": bool(why), "why": why or None, "corrected": name in stored.checked}
        cells.append({"text": _shown(value.value if value else None, column), **place, **flags})
    reasons = " ".join(_about_the_file(record, schema))
    return [*cells, {"text": reasons, "why": reasons or None, "doubtful": bool(reasons), "fixed": True}]
