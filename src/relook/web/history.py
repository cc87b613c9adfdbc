"""The page's history on disk: a folder for each set of files, with their corrections and their saved runs."""

import json
import re
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel, Field, TypeAdapter, model_validator
from starlette.exceptions import HTTPException

from relook.document.corrections import Correction
from relook.document.document import Document
from relook.document.layout import unique_labels
from relook.errors import InputError, RelookError, disk_errors
from relook.files import cache
from relook.files.disk import write_whole
from relook.files.loading import File
from relook.geometry import Box
from relook.readers.source import Watch, open_document
from relook.trace.answer import TRACE_FILE, Answer
from relook.web.schemas import Columns
from relook.web.trash import Trash

FORMAT_VERSION = 2
INDEX_FILE, ORIGINAL_FILE, LOCK_FILE = "document.json", "original", ".lock"
MAX_NAME_LENGTH, MAX_FILES = 200, 1000
DOCUMENTS_KEPT_OPEN = 4
NOWHERE = Box(0, 0, 0, 0)

_ID = re.compile(r"[0-9a-f]{32}")
_saving = partial(disk_errors, "The history could not be saved", "Free some space, or use --data.", RelookError)


class Run(BaseModel):
    id: str
    page: int
    question: str
    understood: str
    answer: str | None


class StoredFile(BaseModel):
    name: str
    pages: int
    stored_as: str = Field(default=ORIGINAL_FILE, pattern=rf"^{ORIGINAL_FILE}(-\w+)?$")
    corrections: dict[int, list[Correction]] = {}
    regions: dict[int, list[Box]] = {}
    """Both by page. A region is a box that the person drew round a table."""


class StoredRecord(BaseModel):
    record: dict[str, Any] = {}
    checked: dict[str, bool | float | str | None] = {}
    """The values that the person accepted or corrected, by column."""
    accepted: list[str] = []
    """The reasons for review that the person has seen to."""


# A file's records are kept by their columns, so that trying other columns loses no correction.
_RECORDS = TypeAdapter(dict[str, StoredRecord])


class FileSet(BaseModel):
    """Files that are asked about together."""

    version: int = FORMAT_VERSION
    id: str
    created: datetime
    files: list[StoredFile] = Field(min_length=1)
    runs: list[Run] = []
    columns: Columns | None = None
    """Those that were last extracted."""

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, stored: Any) -> Any:
        """That version held the first file's fields at the top, and named the other files by their places."""
        if not isinstance(stored, dict) or stored.get("version") != 1:
            return stored
        more = [file | {"stored_as": f"{ORIGINAL_FILE}-{n}"} for n, file in enumerate(stored.get("more", []), 2)]
        return stored | {"version": FORMAT_VERSION, "files": [stored, *more]}

    @property
    def name(self) -> str:
        return self.files[0].name

    def file(self, place: int) -> StoredFile:
        if not 0 <= place < len(self.files):
            raise _gone()
        return self.files[place]


class History:
    """Several servers may share one folder."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock, self.trash = folder, threading.Lock(), Trash()
        self._open: dict[tuple[str, str], Document] = {}

    def add(self, name: str, data: bytes, to: str | None = None) -> FileSet:
        name = name[:MAX_NAME_LENGTH]
        with cache.keeping_nothing():  # what cannot be read is refused before anything is kept
            (opened := open_document(File(name, data), 1)).picture(1)
        file = StoredFile(name=name, pages=opened.page_count)
        if to:
            with self._changing(to) as file_set:
                if len(file_set.files) >= MAX_FILES:
                    raise InputError(f"At most {MAX_FILES} files are open together. Start a new set.")
                file.stored_as = f"{ORIGINAL_FILE}-{uuid.uuid4().hex}"
                (self._place(to) / file.stored_as).write_bytes(data)
                _insert(file_set, len(file_set.files), file)
            return file_set
        file_set = FileSet(id=uuid.uuid4().hex, created=datetime.now(UTC), files=[file])
        with self._locked():
            self._place(file_set.id).mkdir()
            (self._place(file_set.id) / file.stored_as).write_bytes(data)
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
        with suppress(OSError, ValueError, TypeError):
            file_set = FileSet.model_validate(json.loads((self._place(id) / INDEX_FILE).read_bytes()))
            if file_set.version <= FORMAT_VERSION and file_set.id == id:
                return file_set
        raise _gone()

    def open(self, id: str, place: int = 0, watch: Watch | None = None) -> Document:
        return self._opened(id, self.file_set(id).file(place), watch)

    def open_all(self, id: str, watch: Watch | None = None) -> list[Document]:
        return [self._opened(id, stored, watch) for stored in self.file_set(id).files]

    def shown(self, id: str, place: int) -> Document:
        """The same object until the file is corrected, since a page asks for it once for each page."""
        stored = self.file_set(id).file(place)
        key = (id, stored.model_dump_json())
        document = self._open.get(key) or self._opened(id, stored)
        with self._lock:
            document = self._open.pop(key, document)
            self._open = dict([*self._open.items(), (key, document)][-DOCUMENTS_KEPT_OPEN:])
        return document

    def original(self, id: str, place: int) -> File:
        return self._original(id, self.file_set(id).file(place))

    def correct(self, id: str, place: int, page: int, correction: Correction) -> None:
        with self._changing(id) as file_set:
            corrections = file_set.file(place).corrections.setdefault(page, [])
            for earlier in [old for old in corrections if (old[:2], old.place) == (correction[:2], correction.place)]:
                corrections.remove(earlier)
                correction = correction._replace(was=earlier.was)
            corrections.append(correction)

    def outline_table(self, id: str, place: int, page: int, box: Box, *, is_kept: bool = True) -> None:
        """It replaces any box that it meets."""
        self.open(id, place)  # so that old corrections get their places before the rows are counted afresh
        with self._changing(id) as file_set:
            regions = file_set.file(place).regions
            others = [old for old in regions.get(page, []) if not old.overlaps(box, 0.2)]
            regions[page] = [*others, box] if is_kept else others

    def choose_columns(self, id: str, columns: Columns) -> None:
        with self._changing(id) as file_set:
            file_set.columns = columns

    def records(self, file_set: FileSet) -> list[StoredRecord | None]:
        """Return each file's record of the set's columns, or None if it has none."""
        return [self._records(file_set.id, file).get(_key(file_set.columns)) for file in file_set.files]

    @contextmanager
    def changing_record(self, file_set: FileSet, place: int) -> Iterator[StoredRecord]:
        with self._locked():
            records = self._records(file_set.id, file := file_set.file(place))
            yield records.setdefault(_key(file_set.columns), StoredRecord())
            if (self._place(file_set.id) / file.stored_as).exists():  # it may have been removed in the meantime
                write_whole(self._records_path(file_set.id, file), _RECORDS.dump_json(records))

    def add_run(self, id: str, page: int, answer: Answer, understood: str) -> Run:
        run = Run(id=uuid.uuid4().hex, page=page, question=answer.question, understood=understood, answer=answer.text)
        with self._changing(id) as file_set:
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

    def delete(self, ids: Sequence[str], name: str, others: Sequence[Path] = ()) -> None:
        """Delete whole sets, and any other paths with them."""
        for id in ids:
            self._forget(id, self.file_set(id).files)
        with self._locked():
            self.trash.discard([*map(self._place, ids), *others], name, "history")

    def delete_file(self, id: str, place: int) -> None:
        def relist() -> None:
            with self._changing(id) as file_set:
                _insert(file_set, place, file)

        with self._changing(id) as file_set:
            if len(file_set.files) == 1:
                raise InputError("That is the only file. Delete its entry in History instead.")
            self._forget(id, [file := file_set.file(place)])
            del file_set.files[place]
        with _saving():
            self.trash.discard([self._place(id) / file.stored_as, self._records_path(id, file)], file.name, id, relist)

    def delete_run(self, id: str, run_id: str) -> None:
        def relist() -> None:
            with self._changing(id) as file_set:
                file_set.runs.insert(place, run)

        with self._changing(id) as file_set:
            if run_id not in (ids := [run.id for run in file_set.runs]):
                raise _gone()
            run = file_set.runs.pop(place := ids.index(run_id))
        with _saving():
            self.trash.discard([self._place(id, run.id)], run.question, id, relist)

    def _records_path(self, id: str, file: StoredFile) -> Path:
        return self._place(id) / f"records-of-{file.stored_as}.json"

    def _records(self, id: str, file: StoredFile) -> dict[str, StoredRecord]:
        with suppress(FileNotFoundError, ValueError):
            return _RECORDS.validate_json(self._records_path(id, file).read_bytes())
        return {}

    def _forget(self, id: str, files: Sequence[StoredFile]) -> None:
        self._open = {}
        for stored in files:
            with suppress(HTTPException):
                cache.forget(self._original(id, stored).digest)

    def _opened(self, id: str, stored: StoredFile, watch: Watch | None = None) -> Document:
        file = self._original(id, stored)
        if any(correction.place is None for corrections in stored.corrections.values() for correction in corrections):
            stored = self._with_places(id, stored, open_document(file, watch=watch, regions=stored.regions))
        return open_document(file, watch=watch, corrections=stored.corrections, regions=stored.regions)

    def _with_places(self, id: str, stored: StoredFile, as_read: Document) -> StoredFile:
        """Version 1 stored a correction by its row and column alone. It gets its cell's box and text, once."""

        def placed(page: int, correction: Correction) -> Correction:
            if correction.place or as_read.page(page).warning:
                return correction
            at = as_read.position_of(page, correction)
            return correction._replace(box=None, place=at.box if at else NOWHERE, was=at.text if at else "")

        corrections = {page: [placed(page, each) for each in listed] for page, listed in stored.corrections.items()}
        migrated = stored.model_copy(update={"corrections": corrections})
        with suppress(RelookError), self._changing(id) as file_set:  # a full disk must not keep the file closed
            file_set.files = [migrated if file == stored else file for file in file_set.files]
        return migrated

    def _original(self, id: str, stored: StoredFile) -> File:
        try:
            return File(stored.name, (self._place(id) / stored.stored_as).read_bytes())
        except OSError:
            raise _gone() from None

    def _place(self, *ids: str) -> Path:
        if not all(map(_ID.fullmatch, ids)):
            raise _gone()
        return self._folder.joinpath(*ids)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with _saving():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._folder / LOCK_FILE):
                yield

    @contextmanager
    def _changing(self, id: str) -> Iterator[FileSet]:
        with self._locked():
            yield (file_set := self.file_set(id))
            self._write(file_set)

    def _write(self, file_set: FileSet) -> None:
        write_whole(self._place(file_set.id) / INDEX_FILE, file_set.model_dump_json(indent=2))


def _key(columns: Columns | None) -> str:
    return f"{columns.preset}|{columns.fields}" if columns else ""


def _insert(file_set: FileSet, place: int, file: StoredFile) -> None:
    file.name = unique_labels([*(other.name for other in file_set.files), file.name])[-1]
    file_set.files.insert(place, file)


def _gone() -> HTTPException:
    return HTTPException(404, "That is not in the history. It may have been deleted.")
