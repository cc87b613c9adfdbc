"""Read text, JSONL and CSV files as people and spreadsheets save them, a record at a time."""

import csv
import json
import re
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path
from statistics import median_high
from typing import Any

from relook.errors import InputError
from relook.text.charsets import encoding_of, storable, without_controls
from relook.text.numbers import parse_number

MAX_LINE_CHARACTERS = 16_000_000
# JSON that is not one object a line has to be parsed whole.
MAX_WHOLE_JSON_BYTES = 64 * 1024 * 1024
# Room for a title and notes above a header, and for enough rows below it to tell the delimiter.
LINES_SAMPLED = 50
BYTES_SAMPLED = 4 * 1024 * 1024
# Of those that split every row alike, the first is taken: a comma is the likeliest to stand within the cells.
DELIMITERS = "\t;|,"

_UNDECODED = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_NOT_UTF8 = "is not UTF-8 text. Save it again as UTF-8."
_GUESSED = (
    "is not UTF-8, so it is read as Windows-1252. If its letters come out wrong, save it again as UTF-8, "
    "or name its code page, as in RELOOK_ENCODING=cp1250."
)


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
    """Make text safe for a CSV file. A spreadsheet runs or alters some cells, unless an apostrophe comes first."""
    cell = without_controls(cell)
    start = cell.lstrip()
    is_formula = len(start) > 1 and start[0] in "=+-@" and parse_number(cell) is None
    # It drops leading zeros and digits past the fifteenth, and makes dates and powers of ten.
    is_altered = re.fullmatch(r"0\d+|(?:\d,?){16,}|\d{1,2}[-/]\d{1,2}|\d+[eE]\d+", cell)
    return f"'{cell}" if is_formula or is_altered else cell


def json_records(path: Path, parse_float: Callable[[str], object] = float) -> Iterator[Record]:
    """Read one object a line, an array of objects, or objects spread over several lines."""
    if not isinstance(_parse(first_line(path)), dict) and (values := _whole_json(path, parse_float)):
        for number, value in enumerate(values, 1):
            place = f"item {number}"
            yield Record(place, value) if isinstance(value, dict) else Record(place, fault="It is not a JSON object.")
        return
    for number, line in enumerate(_lines(path), 1):
        place = f"line {number}"
        if _UNDECODED.search(line):
            yield Record(place, fault=f"It {_NOT_UTF8}")
        elif isinstance(value := _parse(line, parse_float), dict):
            yield Record(place, value)
        elif line.strip():
            yield Record(place, fault="It is not a JSON object. Put one on each line.")


def csv_records(path: Path, expected: Collection[str]) -> tuple[list[str], Iterator[Record]]:
    """The header and the rows. `expected` holds plain names of columns, to tell the header from a title above it."""
    sample = list(islice(_lines(path), LINES_SAMPLED))
    guesses = [(*_find_header(sample, delimiter, expected), delimiter) for delimiter in DELIMITERS]
    _, header_end, rows, delimiter = max(guesses, key=lambda guess: guess[0])
    header = _checked_header(path, rows, expected)
    return header, _rows(path, header, header_end, delimiter)


def grid_records(
    name: str, grid: Mapping[int, list[str]], expected: Collection[str]
) -> tuple[list[str], dict[int, Record]]:
    """The same for rows that are already split into cells, by their numbers."""
    _, place, rows = _header_among(list(islice(grid.values(), LINES_SAMPLED)), expected)
    header, body = _checked_header(name, rows, expected), islice(grid.items(), place + 1, None)
    return header, {n: Record(f"row {n}", dict(zip(header, row, strict=False))) for n, row in body if row != header}


def _checked_header(path: Path | str, rows: Sequence[Sequence[str]], expected: Collection[str]) -> list[str]:
    cells, *body = rows or [[]]
    if _UNDECODED.search("".join(cells)):
        raise InputError(f"{path} {_NOT_UTF8}")
    if sum(plain_name(cell) in expected for cell in cells) < 2 and (value := _value_among(cells, body)):
        raise InputError(f"{path} has no header: its first row holds '{value}'. Add a row that names the columns.")
    if body and not _shows_it_is_a_header(cells, body, expected):
        first = ", ".join(filter(None, cells))[:100]
        warnings.warn(f"{path}: the first row ({first}) is taken as the header. If it is not, add one.", stacklevel=1)
    return distinct_names(cells)


def _shows_it_is_a_header(cells: Sequence[str], body: Sequence[Sequence[str]], expected: Collection[str]) -> bool:
    """It has a familiar name, stands over numbers or codes, or comes again. A row of words over words may be data."""
    pairs = (pair for row in body for pair in zip(cells, row, strict=False))
    is_unlike = any(_shape(below) != _shape(cell) for cell, below in pairs if below)
    return any(plain_name(cell) in expected for cell in cells) or is_unlike or list(cells) in body


def distinct_names(cells: Sequence[str]) -> list[str]:
    """A column with no name, or with an earlier one's, gets its number."""
    header: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split())
        header.append(f"{name or 'Column'} {number}" if not name or name in header else name)
    return header


def _lines(path: Path) -> Iterator[str]:
    """Bytes that do not fit the encoding stay in the text as surrogates, so that only their record is lost."""
    try:
        with path.open("rb") as start:
            sample = start.read(BYTES_SAMPLED) + start.readline(BYTES_SAMPLED)
            # A sample must end with a whole character, and in UTF-16 a line's break is not its last byte.
            encoding = encoding_of(sample[: len(sample) // 2 * 2] if start.read(1) else sample)
        if encoding == "cp1252":
            warnings.warn(f"{path} {_GUESSED}", stacklevel=1)
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            while line := file.readline(MAX_LINE_CHARACTERS):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters. Split it up.")
                yield line.lstrip("\ufeff").rstrip("\x1a")  # joined files keep their marks; DOS ends one with Ctrl-Z
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path} {_NOT_UTF8}") from None


def _parse(line: str, parse_float: Callable[[str], object] = float) -> object:
    try:
        return _storable(json.loads(line.strip().rstrip(","), strict=False, parse_float=parse_float), line)
    except (ValueError, RecursionError):
        return None


def _storable(value: object, source: str) -> Any:
    """JSON can spell half of a surrogate pair."""
    return json.loads(storable(json.dumps(value, ensure_ascii=False))) if _SURROGATE.search(source) else value


def _whole_json(path: Path, parse_float: Callable[[str], object]) -> list[object]:
    """Empty unless the whole file is JSON."""
    if path.stat().st_size > MAX_WHOLE_JSON_BYTES:
        if first_line(path).startswith("["):
            raise InputError(f"{path} is a JSON array of over {MAX_WHOLE_JSON_BYTES >> 20} MB. Save it as JSONL.")
        return []
    decoder, something, end = json.JSONDecoder(strict=False, parse_float=parse_float), re.compile(r"[^\s,]"), 0
    values: list[object] = []
    try:
        text = read_text(path)
        while start := something.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values += value if isinstance(value, list) else [value]
        values = list(_storable(values, text))
    except (ValueError, RecursionError, InputError) as error:
        if isinstance(error, json.JSONDecodeError) and path.suffix.lower() == ".json":
            raise InputError(f"{path} is not valid JSON. Correct it at line {error.lineno}.") from None
        return []
    return values


def _find_header(
    sample: Sequence[str], delimiter: str, expected: Collection[str]
) -> tuple[tuple[int, ...], int, list[list[str]]]:
    """How well the delimiter fits, the header's last line, and the rows from the header on."""
    reader = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
    ends: list[int] = []
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in reader:
            ends.append(reader.line_num)
            rows.append([cell.strip() for cell in row])
    fit, place, table = _header_among(rows, expected)
    return fit, ends[place] if table else 0, table


def _header_among(rows: list[list[str]], expected: Collection[str]) -> tuple[tuple[int, ...], int, list[list[str]]]:
    """How well the rows make a table, the header's place, and the rows from the header on."""
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        return (), 0, []
    known = [len({plain_name(cell) for cell in row}.intersection(expected)) for row in rows]
    usual = median_high(filter(None, filled))
    first = next(place for place, count in enumerate(filled) if count > usual / 2)
    # One familiar word may be a value. So may two, in a row that continues a table which has begun.
    named = next((place for place, count in enumerate(known) if count > 1), first)
    above = takewhile(filled.__getitem__, reversed(range(named)))
    has_begun = any(filled[place] >= filled[named] and not any(map(_is_number, rows[place])) for place in above)
    place = first if has_begun and known[named] < len(expected) else named
    table = [row for row in rows[place:] if any(row)]
    as_wide = sum(len(row) == len(table[0]) for row in table) if len(table[0]) > 1 else 0
    return (known[place] if known[place] > 1 else 0, as_wide), place, table


def _is_number(cell: str) -> bool:
    """An amount or a date, which a header does not hold. A year may name a column."""
    return bool(re.fullmatch(r"[\W\d]*\d[\W\d]*", cell)) and not _YEAR.fullmatch(cell)


def _value_among(cells: Sequence[str], body: Sequence[Sequence[str]]) -> str | None:
    """A cell of the first row that is like those below it, and so is no name for them."""
    for place, cell in enumerate(cells):
        below = [row[place] for row in body if place < len(row) and row[place]]
        is_alike = bool(_shape(cell)) and 2 * list(map(_shape, below)).count(_shape(cell)) > len(below)
        # Files that were joined repeat their header.
        if is_alike or (below.count(cell) > 1 and list(cells) not in body):
            return cell
    return None


def _shape(cell: str) -> str:
    """The same for "A-12" and "B-7", and for "a.jpg" and "b.jpg". Empty for plain words."""
    if _YEAR.fullmatch(cell) or _is_number(cell):
        return "year" if _YEAR.fullmatch(cell) else "number"
    if suffix := re.fullmatch(r".+(\.[a-z]{3,4})", cell):
        return suffix[1]
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell)) if re.search(r"\d", cell) else ""


def _rows(path: Path, header: list[str], header_end: int, delimiter: str) -> Iterator[Record]:
    lines, again, taken = islice(_lines(path), header_end, None), deque[str](), list[str]()

    def take() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line

    number = header_end + 1
    while True:
        taken.clear()
        place, fault = f"line {number}", None
        try:
            cells = [cell.strip() for cell in next(csv.reader(take(), delimiter=delimiter, skipinitialspace=True), [])]
        except csv.Error:
            cells, fault = [], f"A cell has over {csv.field_size_limit():,} characters. Is a quote left open?"
        if not taken:
            return
        if not fault and _leaves_a_quote_open(taken, delimiter):
            fault = 'A quote is left open. Close it, or write it twice ("") within a quoted cell.'
        if fault:  # the lines that it ran over are rows of their own
            again.extendleft(reversed(taken[1:]))
            number += 1
            yield Record(place, fault=fault)
            continue
        number += len(taken)
        if not any(cells) or cells == header:
            continue
        if _UNDECODED.search("".join(cells)):
            yield Record(place, fault=f"It {_NOT_UTF8}")
        elif any(cells[len(header) :]):
            fix = f"Put quotes around text that holds {delimiter!r}."
            yield Record(place, fault=f"The row has more cells than the header. {fix}")
        else:
            yield Record(place, dict(zip(header, cells, strict=False)))


def _leaves_a_quote_open(lines: Sequence[str], delimiter: str) -> bool:
    """A row runs over lines only within quotes. If they end in the middle of a cell, they were a later row's."""
    if len(lines) == 1 and lines[0].count('"') % 2 == 0:
        return False
    trimmed = [re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', line) for line in lines]
    try:
        next(csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
