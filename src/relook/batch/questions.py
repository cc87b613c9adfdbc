"""Read a questions file: JSONL or CSV, with `image`, `question` and perhaps `id`."""

import codecs
import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relook.errors import InputError
from relook.picture import is_url

NEEDED = ("image", "question")


@dataclass(frozen=True, slots=True)
class Question:
    id: str | int
    """As given, or else its place in the file, from 1."""
    image: str = ""
    text: str = ""
    fault: str | None = None
    """Why this row cannot be asked. The other rows still are."""


def read_questions(path: Path) -> list[Question]:
    text = _read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson") or text.lstrip().startswith("{")
    rows = _json_rows(text) if is_json else _csv_rows(text, path)
    questions = [_as_question(row, place, path.parent) for place, row in enumerate(rows, 1)]
    if not questions:
        raise InputError(f"{path} holds no questions. Each needs an image and a question.")
    seen: set[str] = set()
    for question in questions:
        if str(question.id) in seen:
            raise InputError(f"{path} uses the id '{question.id}' twice. Give each question its own, or none at all.")
        seen.add(str(question.id))
    return questions


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as JSONL, or as 'CSV UTF-8'.") from None


def _json_rows(text: str) -> Iterator[dict[str, Any] | str]:
    """Each row, or what is wrong with it."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            yield row if isinstance(row, dict) else f"Line {number} is not a JSON object. Put one on each line."


def _csv_rows(text: str, path: Path) -> Iterator[dict[str, Any] | str]:
    for delimiter in ",;\t":
        try:
            rows = [
                row for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if "".join(row).strip()
            ]
        except csv.Error as error:
            raise InputError(f"{path} is not valid CSV: {error}. Save it again as 'CSV UTF-8'.") from None
        header = [name.strip().lower() for name in rows[0]] if rows else []
        if set(NEEDED) <= set(header):
            for row in rows[1:]:
                spills = "".join(row[len(header) :]).strip()
                fault = f"A row has more cells than the header. Put quotes around text that holds '{delimiter}'."
                yield fault if spills else dict(zip(header, row, strict=False))
            return
    raise InputError(f"{path} must be JSONL, or CSV whose first row names the columns 'image' and 'question'.")


def _as_question(row: dict[str, Any] | str, place: int, folder: Path) -> Question:
    if isinstance(row, str):
        return Question(f"row-{place}", fault=row)
    given = row.get("id")
    name = place if given in (None, "") else given if isinstance(given, int) else str(given).strip()
    for field in NEEDED:
        if not isinstance(row.get(field), str) or not row[field].strip():
            return Question(name, fault=f"Question {place} has no '{field}'. Give it one, as text.")
    image = row["image"].strip()
    return Question(name, image if is_url(image) else str(folder / image), row["question"].strip())
