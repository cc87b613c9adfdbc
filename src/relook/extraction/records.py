"""What was found in one file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from relook.extraction.schema import Schema
from relook.geometry import Box
from relook.shapes import answers

Typed = str | float | bool


@dataclass(frozen=True, slots=True)
class Extracted:
    value: Typed
    """A date is ISO text, a currency is its ISO code, and an amount has its scale applied."""
    text: str
    """As printed."""
    confidence: float
    page: int | None = None
    box: Box | None = None
    doubt: str = ""


@dataclass(slots=True)
class Record:
    file: str
    values: dict[str, Extracted | None]
    """None for what is not printed."""
    items: list[dict[str, Typed | None]] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    """Empty only if every value can be used unread."""

    def __getitem__(self, name: str) -> Typed | None:
        return found.value if (found := self.values[name]) else None

    def to_dict(self) -> dict[str, Any]:
        return answers.Record.of(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Record":
        values = {
            name: value and Extracted(**value | {"box": value["box"] and Box(*value["box"])})
            for name, value in stored["values"].items()
        }
        return cls(stored["file"], values, stored["items"], stored["review"])

    @classmethod
    def failed(cls, file: str, schema: Schema, why: str) -> "Record":
        return cls(file, dict.fromkeys(column.name for column in schema.columns), review=[why])


class Repeats:
    """Notes on a record that an earlier file has the same values in the columns that must be unique."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._seen = names, dict[tuple[str, ...], str]()

    def __call__(self, record: Record) -> Record:
        key = tuple(str(record[name] or "").casefold() for name in self._names)
        if key and all(key):
            if key in self._seen:
                record.review.append(f"{self._seen[key]} has the same {' and '.join(self._names)}.")
            self._seen.setdefault(key, record.file)
        return record


def whole(value: Typed | None) -> Typed | None:
    return int(value) if isinstance(value, float) and value.is_integer() else value
