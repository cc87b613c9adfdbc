"""The page's history on disk: a folder for each set of files, with their corrections and their saved runs."""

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
from relook.disk import write_whole
from relook.document.corrections import Correction
from relook.document.document import Document
from relook.document.layout import unique_labels
from relook.errors import InputError, RelookError
from relook.geometry import Box
from relook.picture import File
from relook.readers.source import Watch, open_document
from relook.trace.answer import TRACE_FILE, Answer
from relook.web.trash import Trash

FORMAT_VERSION = 1
INDEX_FILE, ORIGINAL_FILE = "document.json", "original"
MAX_NAME_LENGTH, MAX_FILES = 200, 50
DOCUMENTS_KEPT_OPEN = 4

_ID = re.compile(r"[0-9a-f]{32}")


class Run(BaseModel):
    id: str
    page: int
    question: str
    understood: str
    answer: str | None


class StoredFile(BaseModel):
    name: str
    pages: int
    corrections: dict[int, list[Correction]] = {}
    regions: dict[int, list[Box]] = {}
    """Both by page. A region is a box that the person drew round a table."""


class FileSet(StoredFile):
    """The first file, with the others that are asked about together with it."""

    version: int = FORMAT_VERSION
    id: str
    created: datetime
    runs: list[Run] = []
    more: list[StoredFile] = []

    @property
    def files(self) -> list[StoredFile]:
        return [self, *self.more]

    def file(self, place: int) -> StoredFile:
        if not 0 <= place < len(self.files):
            raise _gone()
        return self.files[place]


class History:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock, self.trash = folder, threading.Lock(), Trash()
        self._open: dict[tuple[str, int], Document] = {}

    def add(self, name: str, data: bytes, to: str | None = None) -> FileSet:
        name = name[:MAX_NAME_LENGTH]
        with cache.keeping_nothing():  # what cannot be read is refused before anything is kept
            (opened := open_document(File(name, data), 1)).picture(1)
        if to:
            with self._changing(to) as file_set:
                if len(file_set.files) >= MAX_FILES:
                    raise InputError(f"At most {MAX_FILES} files are asked about together. Start a new set.")
                self._original(to, len(file_set.files)).write_bytes(data)
                name = unique_labels([*(file.name for file in file_set.files), name])[-1]
                file_set.more.append(StoredFile(name=name, pages=opened.page_count))
            return file_set
        file_set = FileSet(id=uuid.uuid4().hex, name=name, created=datetime.now(UTC), pages=opened.page_count)
        with _saving():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / file_set.id).mkdir()
            self._original(file_set.id, 0).write_bytes(data)
            self._write(file_set)
        return file_set

    def file_sets(self) -> list[FileSet]:
        """Newest first. One that is damaged, or of a later version, is left out and left alone."""
        found = []
        for index in self._folder.glob(f"*/{INDEX_FILE}"):
            with suppress(HTTPException):
                found.append(self.file_set(index.parent.name))
        return sorted(found, key=lambda file_set: file_set.created, reverse=True)

    def file_set(self, id: str) -> FileSet:
        with suppress(OSError, ValueError):
            file_set = FileSet.model_validate_json((self._place(id) / INDEX_FILE).read_bytes())
            if file_set.version <= FORMAT_VERSION and file_set.id == id:
                return file_set
        raise _gone()

    def open(self, id: str, place: int = 0, watch: Watch | None = None) -> Document:
        stored, file = self.file_set(id).file(place), self.original(id, place)
        return open_document(file, watch=watch, corrections=stored.corrections, regions=stored.regions)

    def shown(self, id: str, place: int) -> Document:
        """The same object while it is being looked through, since a page asks for it once for each page."""
        with self._lock:
            document = self._open.pop((id, place), None) or self.open(id, place)
            self._open = dict([*self._open.items(), ((id, place), document)][-DOCUMENTS_KEPT_OPEN:])
            return document

    def original(self, id: str, place: int) -> File:
        try:
            return File(self.file_set(id).file(place).name, self._original(id, place).read_bytes())
        except OSError:
            raise _gone() from None

    def correct(self, id: str, place: int, page: int, correction: Correction) -> None:
        with self._changing(id) as file_set:
            own = file_set.file(place).corrections.setdefault(page, [])
            own[:] = [*(old for old in own if old._replace(text=correction.text) != correction), correction]

    def outline_table(self, id: str, place: int, page: int, box: Box, *, is_kept: bool = True) -> None:
        """It replaces any box that it meets. Corrections within it go, since its rows are counted afresh."""
        with self._changing(id) as file_set:
            file = file_set.file(place)
            file.regions[page] = [old for old in file.regions.get(page, []) if not old.overlaps(box, 0.2)]
            file.regions[page] += [box] * is_kept
            corrections = file.corrections.get(page, [])
            file.corrections[page] = [old for old in corrections if not (old.box and old.box.overlaps(box, 0.2))]

    def add_run(self, id: str, page: int, answer: Answer, understood: str) -> Run:
        run = Run(id=uuid.uuid4().hex, page=page, question=answer.question, understood=understood, answer=answer.text)
        with self._changing(id, reopens=False) as file_set:
            answer.save(self._place(id, run.id))
            file_set.runs.append(run)
        return run

    def trace(self, id: str, run: Run) -> dict[str, Any] | None:
        with suppress(OSError, ValueError):
            return {**json.loads((self._place(id, run.id) / TRACE_FILE).read_bytes()), **run.model_dump()}
        return None

    def file(self, id: str, run: str, name: str) -> Path:
        if re.fullmatch(r"step-\d+\.png|relook-input\.png", name) and (path := self._place(id, run) / name).is_file():
            return path
        raise _gone()

    def delete(self, id: str, deletion: str) -> None:
        """At once from the disk. `deletion` names it in the trash."""
        for place in range(len(self.file_set(id).files)):
            with suppress(HTTPException):
                cache.forget(self.original(id, place).digest)
        with self._lock, _saving():
            self._open.clear()
            self.trash.keep(deletion, self._place(id))
            shutil.rmtree(self._place(id))

    def _original(self, id: str, place: int) -> Path:
        return self._place(id) / (f"{ORIGINAL_FILE}-{place + 1}" if place else ORIGINAL_FILE)

    def _place(self, *ids: str) -> Path:
        if not all(map(_ID.fullmatch, ids)):
            raise _gone()
        return self._folder.joinpath(*ids)

    @contextmanager
    def _changing(self, id: str, *, reopens: bool = True) -> Iterator[FileSet]:
        with self._lock, _saving():
            yield (file_set := self.file_set(id))
            self._write(file_set)
            if reopens:
                self._open.clear()

    def _write(self, file_set: FileSet) -> None:
        write_whole(self._place(file_set.id) / INDEX_FILE, file_set.model_dump_json(indent=2))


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
