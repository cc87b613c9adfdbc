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
_PLAIN_MODULES = ("document.elements", "document.page", "document.layout", "geometry", "text.conventions")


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
    """Open a file as a document. No page is read yet."""
    reader = FileReader(read_file(source), only_tables or bool(titles), watch)
    numbers = _chosen(pages, reader.file.name, reader.count)
    return Document(reader.file.name, reader, numbers, corrections, regions, titles)


def draw_page(source: Source, page: int | None = None) -> Image.Image:
    """A picture, or a page of a PDF, as a viewer shows it."""
    reader = FileReader(read_file(source))
    return reader.picture(*_chosen(1 if page is None else page, reader.file.name, reader.count))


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
        count: int | RelookError = self._result("count")
        if isinstance(count, RelookError):
            raise count if isinstance(count, InputError) else InputError(f"{self.file.name} cannot be read: {count}.")
        if not count:
            raise InputError(f"{self.file.name} has no pages. Save or export it again.")
        return count

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        tasks = [("texts", (tuple(numbers[at : at + PAGES_A_TASK]),)) for at in range(0, len(numbers), PAGES_A_TASK)]
        # If a task fails, its pages count as scans. Each is then read alone, so one bad page hides no other.
        found = dict.fromkeys(numbers, PageText(is_scan=True))
        for (_, (batch,)), texts in self._results(tasks):
            if not isinstance(texts, RelookError):
                found |= zip(batch, texts, strict=True)
        return [found[number] for number in numbers]

    def pages(self, numbers: Sequence[int]) -> Iterator[Page]:
        for (_, (number, _)), page in self._results([("page", (n, self.only_tables)) for n in numbers]):
            if isinstance(page, InputError) and self.file.format.is_raster and self.count == 1:
                raise page
            if isinstance(page, RelookError):
                cause = str(page).partition(". ")[0].removesuffix(".")
                warning = f"Page {number} of {self.file.name} could not be read: {cause[:1].lower()}{cause[1:]}."
                page = Page(number=number, warning=warning)
            yield page

    def picture(self, number: int) -> Image.Image:
        if isinstance(pixels := self._result("pixels", number), RelookError):
            raise InputError(f"Page {number} of {self.file.name} could not be drawn: {pixels}")
        return Image.fromarray(pixels)

    def table_within(self, number: int, box: Box) -> Table | None:
        return table if isinstance(table := self._result("table", number, box), Table) else None

    def attachments(self) -> list[bytes]:
        return found if isinstance(found := self._result("attachments"), list) else []

    def _result(self, method: str, *arguments: object) -> Any:
        ((_, result),) = self._results([(method, arguments)])
        return result

    def _results(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Any]]:
        """Yield each task with its result or its error. The tasks all call one method."""
        if not tasks:
            return
        method, _ = tasks[0]
        if self.file.format.is_raster and method in _QUICK_ON_RASTERS:
            yield from ((task, getattr(open_file(self.file), method)(*task[1])) for task in tasks)
            return
        keys, is_cached = {task: f"{_reader_version()} {task}" for task in tasks}, method != "pixels"
        kept = cache.get(self.file.digest, list(keys.values())) if is_cached else {}
        yield from ((task, _OwnTypes(io.BytesIO(kept[key])).load()) for task, key in keys.items() if key in kept)
        missing, done = [task for task in tasks if keys[task] not in kept], len(kept)

        def report() -> None:
            if self.watch:
                self.watch(Progress(self.file.name, *((done, len(tasks)) if method == "page" else (0, 0))))

        for task, result in run_tasks(self.file, missing, report):
            done += 1
            if is_cached and not isinstance(result, RelookError):
                cache.put(self.file.digest, {keys[task]: pickle.dumps(result, pickle.HIGHEST_PROTOCOL)})
            yield task, result


class _OwnTypes(pickle.Unpickler):
    """A cache can be in a shared folder, so an entry may name only the plain types that a page is made of."""

    def find_class(self, module: str, name: str) -> Any:
        if module in (f"relook.{plain}" for plain in _PLAIN_MODULES) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not part of a page")


@remembered
def _reader_version() -> str:
    """Hash the reader's code, weights and libraries, so that nobody has to remember to raise a number."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    parts = (path for name in ("readers", "document", "text", "files") for path in (package / name).rglob("*.*"))
    for path in sorted((*parts, package / "geometry.py")):
        if "__pycache__" not in path.parts and path.is_file():
            digest.update(path.read_bytes())
    for name in _READING_PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            digest.update(f"{name} {metadata.version(name)}".encode())
    return digest.hexdigest()[:16]
