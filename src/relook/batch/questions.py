"""Read questions, one at a time: from JSONL, CSV or Excel, or one for each picture in a folder."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relook.errors import InputError
from relook.files import workbooks
from relook.files.formats import UNPAGED_SUFFIXES
from relook.files.paths import files_in, is_url
from relook.files.records import Record, csv_records, first_line, grid_records, json_records, plain_name
from relook.files.urls import without_secrets
from relook.text.charsets import storable

QUESTIONS_FILE = "questions.jsonl"
NEEDED = ("image", "question")


@dataclass(frozen=True, slots=True)
class Question:
    id: str | int
    """As given, or else its place in the file, from 1."""
    image: str = ""
    text: str = ""
    fault: str | None = None
    """Why this row cannot be asked. The other rows still are."""
    page: int | None = None
    row: Mapping[str, Any] = field(default_factory=dict)
    """Every field as given, under its plain name. Only scoring looks here; the answering never does."""

    @property
    def source(self) -> str | Path:
        """As a Path, a picture named "-" is not stdin."""
        return self.image if is_url(self.image) else Path(self.image)

    @property
    def shown_image(self) -> str | None:
        """The picture's name as given, less any secret in a URL."""
        return without_secrets(self.row["image"]) if self.row else None


def read_questions(path: Path, for_each: str | None = None) -> Iterator[Question]:
    """`for_each` is the question for every picture in a folder, and for every row of a file that has none."""
    for_each = for_each and storable(for_each)
    if path.is_dir() and for_each:
        yield from _about_each_picture(path, for_each.strip())
        return
    if path.is_dir():
        if not (path / QUESTIONS_FILE).is_file():
            raise InputError(f'{path} is a folder with no {QUESTIONS_FILE}. Say what to ask, with --question "...".')
        path /= QUESTIONS_FILE
    seen: set[str] = set()
    for place, record in enumerate(_records(path, NEEDED[:1] if for_each else NEEDED), 1):
        question = _as_question(record, place, path.parent, for_each)
        if str(question.id) in seen:
            raise InputError(f"{path} uses the id '{question.id}' twice. Give each question its own, or none at all.")
        seen.add(str(question.id))
        yield question
    if not seen:
        raise InputError(f"{path} holds no questions. Each needs an image and a question.")


def _about_each_picture(folder: Path, text: str) -> Iterator[Question]:
    for path in files_in(folder):
        within = path.relative_to(folder).as_posix()
        yield Question(within, str(path), text, row={"image": within})


def _records(path: Path, needed: tuple[str, ...]) -> Iterator[Record]:
    if path.suffix.lower() in workbooks.SUFFIXES and path.is_file():
        return _workbook_records(path, needed)
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or first_line(path).startswith("{"):
        return json_records(path)
    header, rows = csv_records(path, NEEDED)
    if not set(needed) <= set(map(plain_name, header)):
        raise InputError(f"{path} must be JSONL, or CSV whose first row names the columns 'image' and 'question'.")
    return rows


def _workbook_records(path: Path, needed: tuple[str, ...]) -> Iterator[Record]:
    """Read the first sheet that has the columns."""
    for sheet in workbooks.read_sheets(path):
        with suppress(InputError):  # a sheet with no header
            header, rows = grid_records(sheet.name, sheet.rows, NEEDED)
            if set(needed) <= set(map(plain_name, header)):
                return iter(rows.values())
    raise InputError(f"No sheet of {path} has the columns 'image' and 'question'. Name them in its first row.")


def _as_question(record: Record, place: int, folder: Path, for_each: str | None) -> Question:
    if record.fault:
        return Question(f"row-{place}", fault=f"{record.place.capitalize()}: {record.fault}")
    # pandas writes an empty cell as NaN, the one value that is unequal to itself.
    row = {plain_name(name): value for name, value in record.fields.items() if value == value}
    given = row.get("id")
    name = place if given in (None, "") else given if isinstance(given, int) else str(given).strip()
    row["question"] = row.get("question") or for_each
    for needed in NEEDED:
        if not isinstance(row.get(needed), str) or not row[needed].strip():
            return Question(name, fault=f"Question {place} has no '{needed}'. Give it one, as text.")
        row[needed] = row[needed].strip()
    image, text = row["image"] if is_url(row["image"]) else _path(row["image"], folder), row["question"]
    # Beside a plain picture, a page says only where it was cut from.
    is_unpaged = without_secrets(image).lower().endswith(UNPAGED_SUFFIXES)
    page = "" if is_unpaged else str(row.get("page") or "").strip().removesuffix(".0")
    if page and not (page.isdecimal() and len(page) < 10):
        return Question(name, text=text, fault=f"Question {place} has the page '{page}'. Give a number, from 1.")
    return Question(name, image, text, page=int(page) if page else None, row=row)


def _path(given: str, folder: Path) -> str:
    """A file written on Windows has backslashes."""
    path = str(folder / given)
    return str(folder / given.replace("\\", "/")) if "\\" in given and not os.path.exists(path) else path  # noqa: PTH110
