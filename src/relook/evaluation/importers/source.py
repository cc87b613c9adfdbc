"""What every importer is given, and what it gives."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from relook.errors import InputError
from relook.files.formats import PICTURE_SUFFIXES
from relook.files.records import json_records
from relook.runtime.lazy import lazy


class SuiteLine(BaseModel):
    id: str | int
    image: str | None
    """None if the picture was not found."""
    question: str
    answers: list[str]
    tags: list[str] = []
    table: str | None = None
    format: str | None = None
    pages: list[int] | None = None
    """Where the evidence is. They are not given to the answerer."""
    range: tuple[float, float] | None = None
    layout: dict[str, Any] | None = None


@dataclass(frozen=True)
class Download:
    folder: Path
    split: str
    images: Path
    out: Path

    def files(self, pattern: str) -> list[Path]:
        """Find files at any depth, since archives and clones each add a folder of their own."""
        return sorted(path for path in self.folder.rglob(pattern) if not path.name.startswith("."))

    def file(self, name: str) -> Path:
        if found := self.files(name):
            return found[0]
        raise InputError(f"{self.folder} has no {name}. Give the folder that the benchmark was downloaded to.")

    def picture(self, stem: object) -> str | None:
        return self._pictures.get(str(stem))

    @lazy
    def _pictures(self) -> dict[str, str]:
        walk = os.walk(self.images.resolve(), followlinks=True)
        paths = (Path(parent, name) for parent, _, names in walk for name in names)
        return {path.stem: str(path) for path in paths if path.suffix.lower() in (*PICTURE_SUFFIXES, ".pdf")}


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    for record in json_records(path):
        if record.fault:
            raise InputError(f"{path} is damaged at {record.place}. Download it again.")
        yield record.fields
