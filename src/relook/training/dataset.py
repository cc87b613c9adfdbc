"""The data set: records with the fields of the ReFocus paper's, and what each target makes of one."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from relook.errors import InputError
from relook.files.disk import write_whole
from relook.files.raster import check_picture
from relook.files.records import json_records
from relook.focus.taught import chain_of_thought, in_hundredths, reply_for
from relook.models.tuning import Target

RECORDS_FILE = "train.jsonl"
# Without this card, `datasets` takes the folder for one of pictures.
CARD = f"""---
configs:
- config_name: default
  data_files: {RECORDS_FILE}
---
Visual chains of thought, model-written, from `relook collect`. Paths are relative to this folder.
"""


class Record(BaseModel, coerce_numbers_to_str=True):
    version: Literal[1] = 1
    id: str
    query: str
    answer: str
    source: str = ""
    """The kind of picture, such as `h_bar`."""
    images: list[str] = Field(min_length=1)
    response0: str = ""
    """The thought before the edits."""
    code: str = ""
    edited_images: list[str] = []
    response1: str = ""
    """The thought after them."""
    focus_areas: list[dict[str, float | int]] = []
    vcot_input: str = Field("", validation_alias=AliasChoices("vcot_input", "vcot"))
    teacher: str = ""
    hinted: bool = False


@dataclass(frozen=True, slots=True)
class Lesson:
    pictures: tuple[Path, ...]
    question: str
    reply: str


def write_records(records: Iterable[Record], folder: Path) -> None:
    write_whole(folder / RECORDS_FILE, "".join(f"{record.model_dump_json(ensure_ascii=True)}\n" for record in records))
    if not (folder / "README.md").exists():
        (folder / "README.md").write_text(CARD, encoding="utf-8")


def read_lessons(path: Path, target: Target, *, with_edits: bool = False) -> list[Lesson]:
    path, lessons, has_thoughts = path / RECORDS_FILE if path.is_dir() else path, [], False
    for line in json_records(path):
        try:
            record = Record.model_validate(line.fields)
        except ValidationError as error:
            why = line.fault or "Its '{loc[0]}' is wrong: {msg}.".format(**error.errors()[0])
            raise InputError(f"{path}, {line.place}, is not a record from relook collect. {why}") from None
        thought = record.vcot_input if target == "vcot" else chain_of_thought(record.response0, (), record.response1)
        has_thoughts = has_thoughts or bool(thought)
        edited = record.edited_images[-1:] if with_edits else []
        pictures = tuple(path.parent / name for name in record.images + edited)
        size, *_ = map(check_picture, pictures)
        thought = in_hundredths(thought, size) if target == "vcot" else thought
        lessons.append(Lesson(pictures, record.query, reply_for(target, thought, record.answer)))
    if not lessons:
        raise InputError(f"{path} holds no records. Collect from more questions, or with a better teacher.")
    if target != "answer" and not has_thoughts:
        raise InputError(f"{path} holds no chains of thought. Use --target answer, or a teacher that explains.")
    return lessons
