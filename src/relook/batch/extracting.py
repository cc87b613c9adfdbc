"""Extraction as a batch, so that it resumes, stops at a cost, and runs on Ray."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from relook.answering.asker import Asker
from relook.batch.inputs import digest
from relook.batch.ledger import Result, read_results
from relook.batch.questions import Question
from relook.errors import InputError
from relook.extraction.extractor import record_of
from relook.extraction.records import Record, Repeats
from relook.extraction.schema import Schema
from relook.files.paths import files_in, is_folder
from relook.files.urls import without_secrets
from relook.retrieval.library import Library

TASK = "extract"


def extract_one(schema: Schema, asker: Asker, question: Question, library: Library) -> Result:
    record, usage = record_of(library, schema, asker)
    return {"question": TASK, "status": "answered", "record": record.to_dict(), "usage": asdict(usage)}


def questions_for(files: Sequence[str]) -> list[Question]:
    names = dict.fromkeys(str(path) for one in files for path in (files_in(Path(one)) if is_folder(one) else [one]))
    return [Question(without_secrets(name), name, TASK, row={"image": name}) for name in names]


@contextmanager
def progress_file(to: Path | None, settings: object) -> Iterator[Path]:
    """Beside the output, hidden, and one for each set-up. It goes once the output is written."""
    if to is None:
        with tempfile.TemporaryDirectory(prefix="relook-") as folder:
            yield Path(folder, "records.jsonl")
        return
    path = to.with_name(f".{to.name}.{digest(repr(settings).encode())[:8]}.jsonl")
    try:
        yield path
    except InputError as error:
        raise InputError(str(error).replace("Choose another --out", "Delete it to start again")) from None


def records_in(path: Path, questions: Sequence[Question], schema: Schema) -> Iterator[Record]:
    wanted, repeats = {question.id for question in questions}, Repeats(schema.unique)
    for result in (line for line in read_results(path) if line["id"] in wanted) if path.is_file() else ():
        if result["status"] == "error":
            yield Record.failed(result["id"], schema, result["error"])
        else:
            yield repeats(Record.from_dict(result["record"] | {"file": result["id"]}))
