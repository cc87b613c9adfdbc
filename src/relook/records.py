"""Read text, JSONL and CSV files as people and spreadsheets save them, a record at a time."""

import codecs
import csv
import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from relook.errors import InputError
from relook.text.numbers import parse_number

MAX_LINE_CHARACTERS = 16_000_000
# JSON that is not one object a line has to be parsed whole.
MAX_WHOLE_JSON_BYTES = 64 * 1024 * 1024
# Room for a title and notes above a header, and for enough rows below it to tell the delimiter.
LINES_SAMPLED = 50
DELIMITERS = ",;\t|"

_UNDECODED = re.compile("[\udc80-\udcff]")
# Western languages seldom put three accented letters in a row; other scripts in a legacy encoding always do.
_OTHER_SCRIPT = re.compile("[\udc80-\udcff]{3}")
_NOT_UTF8 = "is not UTF-8 text. Save it again as UTF-8."


@dataclass(frozen=True, slots=True)
class Record:
    place: str
    """Such as "line 7"."""
    fields: dict[str, Any] = field(default_factory=dict)
    fault: str | None = None
    """Why this record cannot be read. The others still are."""


def read_text(path: Path) -> str:
    text = "".join(_lines(path))
    if _UNDECODED.search(text):
        raise InputError(f"{path} {_NOT_UTF8}")
    return text


def first_line(path: Path) -> str:
    """The first that is not blank."""
    return next((line.strip() for line in _lines(path) if line.strip()), "")


def plain_name(name: str) -> str:
    """One spelling for "Image URL", "image_url" and "imageUrl"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def inert(cell: str) -> str:
    """For a CSV file. A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    start = cell.lstrip()
    return f"'{cell}" if len(start) > 1 and start[0] in "=+-@" and parse_number(cell) is None else cell


def json_records(path: Path) -> Iterator[Record]:
    """From one object a line, an array of objects, or objects spread over several lines."""
    if not isinstance(_parse(first_line(path)), dict) and (values := _whole_json(path)):
        for number, value in enumerate(values, 1):
            place = f"item {number}"
            yield Record(place, value) if isinstance(value, dict) else Record(place, fault="It is not a JSON object.")
        return
    for number, line in enumerate(_lines(path), 1):
        place = f"line {number}"
        if _UNDECODED.search(line):
            yield Record(place, fault=f"It {_NOT_UTF8}")
        elif isinstance(value := _parse(line), dict):
            yield Record(place, value)
        elif line.strip():
            yield Record(place, fault="It is not a JSON object. Put one on each line.")


def csv_records(path: Path, expected: Collection[str]) -> tuple[list[str], Iterator[Record]]:
    """The header and the rows. `expected` holds plain names of columns, to tell the header from a title above it."""
    sample = list(islice(_lines(path), LINES_SAMPLED))
    guesses = [(*_find_header(sample, delimiter, expected), delimiter) for delimiter in DELIMITERS]
    _, header_end, cells, delimiter = max(guesses, key=lambda guess: guess[0])
    if _UNDECODED.search("".join(cells)):
        raise InputError(f"{path} {_NOT_UTF8}")
    header: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split())
        header.append(f"{name or 'Column'} {number}" if not name or name in header else name)
    return header, _rows(path, header, header_end, delimiter)


def _lines(path: Path) -> Iterator[str]:
    """Bytes that fit no known encoding stay in the text as surrogates, so that only their record is lost."""
    try:
        with path.open("rb") as start:
            encoding = _encoding(start.read(4))
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            while line := file.readline(MAX_LINE_CHARACTERS):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters. Split it up.")
                if _UNDECODED.search(line) and not _OTHER_SCRIPT.search(line):
                    with suppress(UnicodeError):
                        line = line.encode(errors="surrogateescape").decode("cp1252")
                yield line.lstrip("\ufeff").rstrip("\x1a")  # joined files keep their marks; DOS ends one with Ctrl-Z
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path} {_NOT_UTF8}") from None


def _encoding(start: bytes) -> str:
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    return "utf-16-le" if start[1::2] == b"\0\0" else "utf-16-be" if start[::2] == b"\0\0" else "utf-8"


def _parse(line: str) -> object:
    try:
        return json.loads(line.strip().rstrip(","), strict=False)
    except (ValueError, RecursionError):
        return None


def _whole_json(path: Path) -> list[object]:
    """Empty unless the whole file is JSON."""
    if path.stat().st_size > MAX_WHOLE_JSON_BYTES:
        if first_line(path).startswith("["):
            raise InputError(f"{path} is a JSON array of over {MAX_WHOLE_JSON_BYTES >> 20} MB. Save it as JSONL.")
        return []
    decoder, something, end = json.JSONDecoder(strict=False), re.compile(r"[^\s,]"), 0
    values: list[object] = []
    try:
        text = read_text(path)
        while start := something.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values += value if isinstance(value, list) else [value]
    except (ValueError, RecursionError, InputError) as error:
        if isinstance(error, json.JSONDecodeError) and path.suffix.lower() == ".json":
            raise InputError(f"{path} is not valid JSON. Correct it at line {error.lineno}.") from None
        return []
    return values


def _find_header(
    sample: Sequence[str], delimiter: str, expected: Collection[str]
) -> tuple[tuple[int, ...], int, list[str]]:
    """How well the delimiter fits, the header's last line, and its cells."""
    reader = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
    rows: list[tuple[int, list[str]]] = []
    with suppress(csv.Error):
        rows.extend((reader.line_num, row) for row in reader if "".join(row).strip())
    if not rows:
        return (), 0, []
    known = [sum(plain_name(cell) in expected for cell in row) for _, row in rows]
    filled = [sum(bool(cell.strip()) for cell in row) for _, row in rows]
    usual = sorted(filled)[len(filled) // 2]
    # One familiar word may be a value. Without two, the header is the first row that is about as full as most.
    index = known.index(max(known)) if max(known) > 1 else next(i for i, n in enumerate(filled) if n > usual / 2)
    end, cells = rows[index]
    as_wide = sum(len(row) == len(cells) for _, row in rows) if len(cells) > 1 else 0
    return (known[index], as_wide, len(cells)), end, cells


def _rows(path: Path, header: list[str], header_end: int, delimiter: str) -> Iterator[Record]:
    ran_out = False

    def body() -> Iterator[str]:
        nonlocal ran_out
        yield from islice(_lines(path), header_end, None)
        ran_out = True

    reader = csv.reader(body(), delimiter=delimiter, skipinitialspace=True)
    while not ran_out:
        place = f"line {header_end + reader.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(reader, [])]
        except csv.Error:
            yield Record(place, fault=f"A cell has over {csv.field_size_limit():,} characters. Is a quote left open?")
            continue
        if not any(cells) or cells == header:
            continue
        if ran_out:
            yield Record(place, fault="A quote is left open, which hides the rest of the file. Close it.")
        elif _UNDECODED.search("".join(cells)):
            yield Record(place, fault=f"It {_NOT_UTF8}")
        elif any(cells[len(header) :]):
            fix = f"Put quotes around text that holds {delimiter!r}."
            yield Record(place, fault=f"The row has more cells than the header. {fix}")
        else:
            yield Record(place, dict(zip(header, cells, strict=False)))
