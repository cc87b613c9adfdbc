"""The page's history on disk: a folder for each picture, with its corrections and its saved runs."""

import json
import re
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.exceptions import HTTPException

from relook import cache
from relook.document.corrections import Correction
from relook.document.document import Document
from relook.errors import RelookError
from relook.picture import File
from relook.readers.source import Watch, open_document
from relook.trace.answer import TRACE_FILE, Answer

FORMAT_VERSION = 1
INDEX_FILE, ORIGINAL_FILE = "document.json", "original"
MAX_NAME_LENGTH = 200

_ID = re.compile(r"[0-9a-f]{32}")


class Run(BaseModel):
    id: str
    page: int
    question: str
    understood: str
    answer: str | None


class Upload(BaseModel):
    version: int = FORMAT_VERSION
    id: str
    name: str
    created: datetime
    pages: int
    corrections: dict[int, list[Correction]] = {}
    """By page."""
    runs: list[Run] = []


class History:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()

    def add(self, name: str, data: bytes) -> Upload:
        with cache.keeping_nothing():  # what cannot be read is refused before anything is kept
            (opened := open_document(data, 1)).picture(1)
        document = Upload(
            id=uuid.uuid4().hex, name=name[:MAX_NAME_LENGTH], created=datetime.now(UTC), pages=opened.page_count
        )
        with _saving():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / document.id).mkdir()
            (self._folder / document.id / ORIGINAL_FILE).write_bytes(data)
            self._write(document)
        return document

    def documents(self) -> list[Upload]:
        """Newest first. One that is damaged, or of a later version, is left out and left alone."""
        found = []
        for index in self._folder.glob(f"*/{INDEX_FILE}"):
            with suppress(HTTPException):
                found.append(self.document(index.parent.name))
        return sorted(found, key=lambda document: document.created, reverse=True)

    def document(self, id: str) -> Upload:
        with suppress(OSError, ValueError):
            document = Upload.model_validate_json((self._place(id) / INDEX_FILE).read_bytes())
            if document.version <= FORMAT_VERSION and document.id == id:
                return document
        raise _gone()

    def open(self, id: str, watch: Watch | None = None) -> Document:
        return open_document(self._file(id), watch=watch, corrections=self.document(id).corrections)

    def _file(self, id: str) -> File:
        try:
            return File(self.document(id).name, (self._place(id) / ORIGINAL_FILE).read_bytes())
        except OSError:
            raise _gone() from None

    def correct(self, id: str, page: int, correction: Correction) -> None:
        with self._changing(id) as document:
            others = [old for old in document.corrections.get(page, []) if old[:2] != correction[:2]]
            document.corrections[page] = [*others, correction]

    def add_run(self, id: str, page: int, answer: Answer, understood: str) -> Run:
        run = Run(id=uuid.uuid4().hex, page=page, question=answer.question, understood=understood, answer=answer.text)
        with self._changing(id) as document:
            answer.save(self._place(id, run.id))
            document.runs.append(run)
        return run

    def trace(self, id: str, run: Run) -> dict[str, Any] | None:
        with suppress(OSError, ValueError):
            return {**json.loads((self._place(id, run.id) / TRACE_FILE).read_bytes()), **run.model_dump()}
        return None

    def file(self, id: str, run: str, name: str) -> Path:
        if re.fullmatch(r"step-\d+\.png|report\.html", name) and (path := self._place(id, run) / name).is_file():
            return path
        raise _gone()

    def delete(self, id: str) -> None:
        self.document(id)
        with suppress(HTTPException):
            cache.forget(self._file(id).digest)
        with self._lock, _saving():
            shutil.rmtree(self._place(id))

    def _place(self, *ids: str) -> Path:
        if not all(map(_ID.fullmatch, ids)):
            raise _gone()
        return self._folder.joinpath(*ids)

    @contextmanager
    def _changing(self, id: str) -> Iterator[Upload]:
        with self._lock, _saving():
            yield (document := self.document(id))
            self._write(document)

    def _write(self, document: Upload) -> None:
        draft = self._place(document.id) / f".{INDEX_FILE}.part"
        draft.write_text(document.model_dump_json(indent=2), encoding="utf-8")
        draft.replace(draft.with_name(INDEX_FILE))


def _gone() -> HTTPException:
    return HTTPException(404, "That is not in the history. It may have been deleted.")


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RelookError(
            f"The history could not be saved: {error.strerror}. Free some space, or use --data."
        ) from None
