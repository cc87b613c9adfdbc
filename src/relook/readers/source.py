"""A file's pages, from the cache or from the workers."""

import hashlib
import io
import pickle
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache as remembered
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from relook.document.corrections import Correction
from relook.document.document import Document
from relook.document.elements import Table
from relook.document.page import Page, PageText
from relook.errors import InputError, RelookError
from relook.files import cache
from relook.files.loading import File, Source, read_file
from relook.geometry import Box
from relook.readers.formats import open_file
from relook.readers.workers import Task, run_tasks
from relook.runtime.lazy import lazy
from relook.text.words import counted

PAGES_A_TASK = 25
MAX_PAGES = 5000
_QUICK_ON_RASTERS = ("count", "texts", "pixels", "attachments")
# What a page is read as depends on these too. The OCR weights come with rapidocr.
_READING_PACKAGES = ("pypdfium2", "rapidocr", "onnxruntime", "opencv-python-headless", "pillow")


class Progress(NamedTuple):
    """It counts the pages that are being read just now."""

    file: str
    done: int
    total: int


Watch = Callable[[Progress], object]
"""Called several times a second while pages are read. If it raises, the reading stops."""


def open_document(
    source: Source,
    pages: str | int | Sequence[int] | None = None,
    *,
    only_tables: bool = False,
    watch: Watch | None = None,
    corrections: Mapping[int, Sequence[Correction]] | None = None,
    regions: Mapping[int, Sequence[Box]] | None = None,
    titles: Sequence[str] = (),
) -> Document:
    """No page is read yet."""
    reader = FileReader(read_file(source), only_tables or bool(titles), watch)
    numbers = _chosen(pages, reader.file.name, reader.count)
    return Document(reader.file.name, reader, numbers, corrections, regions, titles)


def draw_page(source: Source, page: int | None = None) -> Image.Image:
    """A picture, or a page of a PDF, as a viewer shows it."""
    file = read_file(source)
    reader = FileReader(file)
    return reader.picture(*_chosen(1 if page is None else page, file.name, reader.count))


def _chosen(pages: str | int | Sequence[int] | None, name: str, count: int) -> list[int]:
    if isinstance(pages, str):
        parts = [re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?", part) for part in pages.split(",")]
        spans = [(int(p[1]), int(p[3]) if p[3] else max(count, int(p[1])) if p[2] else int(p[1])) for p in parts if p]
        if len(spans) < len(parts) or any(first > last for first, last in spans):
            raise InputError(f"'{pages}' is not a list of pages. Write it like 1-3,7.")
    else:
        spans = [(1, count)] if pages is None else [(n, n) for n in ([pages] if isinstance(pages, int) else pages)]
    for first, _ in spans or [(0, 0)]:
        if first < 1:
            raise InputError(f"Pages count from 1, so there is no page {first}.")
        if first > count:
            raise InputError(f"{name} has {counted(count, 'page')}, and page {first} is past the end.")
    numbers = sorted({number for first, last in spans for number in range(first, min(last, count) + 1)})
    if len(numbers) > MAX_PAGES:
        raise InputError(f"{name} has {count} pages, and at most {MAX_PAGES} are read at once. Name some of them.")
    return numbers


@dataclass
class FileReader:
    file: File
    only_tables: bool = False
    watch: Watch | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"watch": None}

    @lazy
    def count(self) -> int:
        if not (count := int(self._one(("count", ())))):
            raise InputError(f"{self.file.name} has no pages. Save or export it again.")
        return count

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        tasks = [("texts", (tuple(numbers[at : at + PAGES_A_TASK]),)) for at in range(0, len(numbers), PAGES_A_TASK)]
        found: dict[int, PageText] = {}
        for (_, (batch,)), texts in self._results(tasks):
            # If the task failed, its pages count as scans. Each is then read alone, so one bad page hides no other.
            found |= zip(
                batch, [PageText(is_scan=True)] * len(batch) if isinstance(texts, RelookError) else texts, strict=True
            )
        return [found[number] for number in numbers]

    def pages(self, numbers: Sequence[int]) -> Iterator[Page]:
        for (_, (number, _)), page in self._results([("page", (n, self.only_tables)) for n in numbers], counts=True):
            if isinstance(page, InputError) and self.file.format.is_raster and self.count == 1:
                raise page
            if isinstance(page, RelookError):
                cause = str(page).partition(". ")[0].removesuffix(".")
                warning = f"Page {number} of {self.file.name} could not be read: {cause[:1].lower()}{cause[1:]}."
                page = Page(number=number, warning=warning)
            yield page

    def picture(self, number: int) -> Image.Image:
        ((_, pixels),) = self._results([("pixels", (number,))], is_cached=False)
        if isinstance(pixels, RelookError):
            raise InputError(f"Page {number} of {self.file.name} could not be drawn: {pixels}")
        return Image.fromarray(pixels)

    def table_within(self, number: int, box: Box) -> Table | None:
        ((_, table),) = self._results([("table", (number, box))])
        return table if isinstance(table, Table) else None

    def attachments(self) -> list[bytes]:
        ((_, found),) = self._results([("attachments", ())])
        return found if isinstance(found, list) else []

    def _one(self, task: Task) -> Any:
        ((_, result),) = self._results([task])
        if isinstance(result, RelookError):
            raise (
                result if isinstance(result, InputError) else InputError(f"{self.file.name} cannot be read: {result}.")
            )
        return result

    def _results(
        self, tasks: Sequence[Task], *, counts: bool = False, is_cached: bool = True
    ) -> Iterator[tuple[Task, Any]]:
        if self.file.format.is_raster and all(name in _QUICK_ON_RASTERS for name, _ in tasks):
            yield from ((task, getattr(open_file(self.file), task[0])(*task[1])) for task in tasks)
            return
        keys = {task: f"{_reader_version()} {task}" for task in tasks}
        kept = cache.get(self.file.digest, list(keys.values())) if tasks and is_cached else {}
        yield from ((task, _unpacked(kept[key])) for task, key in keys.items() if key in kept)
        missing, done = [task for task in tasks if keys[task] not in kept], len(kept)

        def report() -> None:
            self._report(done * counts, len(tasks) * counts)

        for task, result in run_tasks(self.file, missing, report):
            done += 1
            if is_cached and not isinstance(result, RelookError):
                cache.put(self.file.digest, {keys[task]: pickle.dumps(result, pickle.HIGHEST_PROTOCOL)})
            yield task, result

    def _report(self, done: int, total: int) -> None:
        if self.watch:
            self.watch(Progress(self.file.name, done, total))


class _OwnTypes(pickle.Unpickler):
    """A cache can be in a shared folder, so an entry may name only the plain types that a page is made of."""

    def find_class(self, module: str, name: str) -> Any:
        if module in _PLAIN_MODULES and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not part of a page")


_PLAIN_MODULES = {
    f"relook.{name}" for name in "document.elements document.page document.layout geometry text.conventions".split()
}


def _unpacked(entry: bytes) -> Any:
    return _OwnTypes(io.BytesIO(entry)).load()


@remembered
def _reader_version() -> str:
    """Any change to the reader's code, weights or libraries, with no number to remember to raise."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    parts = (path for name in ("readers", "document", "text", "files") for path in (package / name).rglob("*.*"))
    for path in sorted((*parts, package / "geometry.py")):
        if "__pycache__" not in path.parts and path.is_file():
            digest.update(path.read_bytes())
    for name in _READING_PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            digest.update(f"{name} {metadata.version(name)}".encode())
    return digest.hexdigest()[:16]
