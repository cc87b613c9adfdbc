"""Read JSONL, CSV and Excel files, an entry a record. The names of the columns tell which holds what."""

import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from relook.errors import InputError
from relook.files import workbooks
from relook.files.paths import is_url
from relook.files.raster import check_picture
from relook.files.records import csv_records, grid_records, json_records, plain_name
from relook.files.urls import without_secrets
from relook.knowledge.markup import fact_line, read_html
from relook.knowledge.sources.entry import KeyCounter, KnowledgeEntry, Skipped
from relook.text.numbers import parse_quantity

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (*JSON_SUFFIXES, ".csv", ".tsv", *workbooks.SUFFIXES)

MAX_MADE_TITLE_CHARACTERS = 80

_BETWEEN_PICTURES = re.compile(r"\s*[|\n]\s*|(?:(?<=\.\w{3})|(?<=\.\w{4}))\s*[,;]\s*")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")
_TOTAL = re.compile(
    r"(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt|totale|totaal)(?: (?:stock|value|items))?:?", re.I
)
_TAG = re.compile(r"</(?:p|div|li|span|b|strong|em)>|<br ?/?>", re.IGNORECASE)

# The names of columns. Each list is in order of preference.
_TITLES = (
    "title,product name,product title,item name,name,common name,product,item,label,entity,"
    "titel,produktname,bezeichnung,produkt,titre,nom,produit,título,nombre,producto,nome,naam"
).split(",")
_IDS = ["id", "sku", "product id", "item id", "variant sku", "item number", "article number", "code"]
_IDS += ["ean", "upc", "gtin", "isbn", "barcode", "handle"]
_TEXTS = "text,description,body html,body,content,summary,beschreibung,descripción".split(",")
_URLS = "url,link,product url,product link,page url,permalink,website,source url".split(",")
_PICTURE = re.compile(
    r"((main|additional|product|variant) )?(image|picture|photo|img|thumbnail|bild|foto|imagen)s?"
    r"( ?(url|link|src|path|file|name|filename)s?)?( ?\d+)?|file ?name"
)
_GOODS = frozenset("price sku brand ean upc gtin asin product stock msrp preis prix precio prezzo prijs".split())

KNOWN_NAMES = frozenset((*_TITLES, *_IDS, *_TEXTS, *_URLS, *_GOODS, "image", "images", "picture", "photo"))


@dataclass(frozen=True, slots=True)
class Columns:
    id: str | None
    title: str | None
    text: str | None
    url: str | None
    pictures: tuple[str, ...]
    facts: tuple[str, ...]
    lists_goods: bool = False


@dataclass(frozen=True, slots=True)
class ListingRow:
    where: str
    fields: Mapping[str, object]
    columns: Columns
    pictures: Sequence[bytes] = ()
    """Those that are inside the file."""
    url: str = ""

    def text(self, name: str | None) -> str:
        return _as_text(self.fields.get(name)) if name else ""


def read_listing(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    return entries_of(_rows(path), path)


def entries_of(rows: Iterable[ListingRow | Skipped], path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    ids = KeyCounter()
    for row in rows:
        yield from [row] if isinstance(row, Skipped) else _read_row(row, path, ids)


def listed_pictures(path: Path) -> Iterator[Path]:
    for row in _rows(path):
        if not isinstance(row, Skipped):
            yield from (_locate(name, path.parent) for name in _picture_names(row) if not is_url(name))


def _rows(path: Path) -> Iterator[ListingRow | Skipped]:
    if path.suffix.lower() in workbooks.SUFFIXES:
        yield from _workbook_rows(path)
        return
    if path.suffix.lower() in JSON_SUFFIXES:
        columns, records = None, json_records(path, parse_float=str)  # so that 3.10 stays as it is written
    else:
        header, records = csv_records(path, KNOWN_NAMES)
        columns = csv_columns(header)
    for record in records:
        where = f"{path}, {record.place}"
        if record.fault:
            yield Skipped(where, record.fault)
        else:
            yield ListingRow(where, record.fields, columns or json_columns(tuple(record.fields)))


def _workbook_rows(path: Path) -> Iterator[ListingRow | Skipped]:
    for sheet in workbooks.read_sheets(path):
        where = f"{path}, sheet {sheet.name}"
        try:
            header, records = grid_records(f"Sheet {sheet.name}", sheet.rows, KNOWN_NAMES)
        except InputError as error:
            yield Skipped(where, str(error))
            continue
        columns = csv_columns(header)
        for number, record in records.items():
            yield ListingRow(f"{where}, {record.place}", record.fields, columns, sheet.pictures.get(number, ()))


def _is_a_total(row: ListingRow) -> bool:
    """Its first cell says so, and all the others are numbers. A product called "Total" has a code or a maker too."""
    first, *rest = [text for name in row.fields if (text := row.text(name))] or [""]
    has_a_key = row.text(row.columns.id) not in ("", first)
    return bool(_TOTAL.fullmatch(first)) and not has_a_key and all(parse_quantity(cell) is not None for cell in rest)


def _read_row(row: ListingRow, path: Path, ids: KeyCounter) -> Iterator[KnowledgeEntry | Skipped]:
    if _is_a_total(row):
        return
    columns = row.columns
    given, title, prose = row.text(columns.id), " ".join(row.text(columns.title).split()), row.text(columns.text)
    if not title and not prose:
        yield Skipped(row.where, f"It has no {columns.title or 'title'} and no {columns.text or 'text'}. Give it one.")
        return
    title = title or textwrap.shorten(prose[:1000], MAX_MADE_TITLE_CHARACTERS, placeholder="…")
    is_kept = bool(given) and path.suffix.lower() in JSON_SUFFIXES
    name = given if is_kept else f"{path}#{given or title}"
    times = ids.add(name)
    if times > 1 and is_kept:
        yield Skipped(row.where, f"The id '{name}' is used earlier in the file. Give each entry its own.")
        return
    pictures: list[Path | bytes] = [*row.pictures]
    for picture in _picture_names(row):
        try:
            if is_url(picture):
                shown = without_secrets(picture)
                raise InputError(f"{shown} is not downloaded. Save it by the file, and give its path.")
            check_picture(located := _locate(picture, path.parent))
            pictures.append(located)
        except InputError as error:
            yield Skipped(row.where, f"The entry is kept without a picture: {error}")
    facts = (fact_line(_label(column), value) for column in columns.facts if (value := row.text(column)))
    id = name if times == 1 else f"{name}#{times}"
    text = "\n".join(filter(None, [read_html(prose).text if _TAG.search(prose) else prose, *facts]))
    url, kept = row.text(columns.url) or row.url, tuple(dict.fromkeys(pictures))
    yield KnowledgeEntry(id, title, text, url, "product" if columns.lists_goods else "entity", str(path), pictures=kept)


def _picture_names(row: ListingRow) -> Iterator[str]:
    for column in row.columns.pictures:
        value = row.fields.get(column)
        names: Iterable[object] = value if isinstance(value, list) else _BETWEEN_PICTURES.split(_as_text(value))
        yield from filter(None, map(_as_text, names))


def _locate(name: str, folder: Path) -> Path:
    return Path(os.path.normpath(folder / name.replace("\\", "/")))


def _label(column: str) -> str:
    words = _as_text(column).replace("_", " ")
    return words[:1].upper() + words[1:]


def _as_text(value: object, depth: int = 5) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case str() | int() | float() if value == value:  # pandas writes an empty cell as NaN
            return _CONTROL.sub("", str(value)).strip()
        case list() if depth:
            return ", ".join(filter(None, (_as_text(item, depth - 1) for item in value)))
        case dict() if depth:
            return ", ".join(f"{_as_text(name)} {_as_text(item, depth - 1)}" for name, item in value.items())
    return ""


@lru_cache(64)
def json_columns(names: tuple[str, ...]) -> Columns:
    return _assign(names, _first(names, ["id"]), _first(names, _TITLES))


def csv_columns(names: Sequence[str]) -> Columns:
    """Without a familiar name for the title, it is a leading column that has no other job, or else the id."""
    key = _first(names, _IDS)
    spare = [name for name in _assign(names, key, None).facts if name != key and not re.match(r"Column \d", name)]
    named = [name for name in spare if plain_name(name).endswith((" name", " title"))]
    leading = [name for name in spare if name in names[:2] and _GOODS.isdisjoint(plain_name(name).split())]
    title = _first(names, _TITLES) or next(iter(named + leading), key)
    words = {word for name in names for word in plain_name(name).split()}
    return replace(_assign(names, key, title), lists_goods=not _GOODS.isdisjoint(words))


def is_a_catalogue(names: Sequence[str]) -> bool:
    """Whether a table with this header lists things, each with a name or a key, and not numbers such as a report's."""
    columns, is_named = csv_columns(names), _first(names, _TITLES) or _first(names, _IDS)
    return bool(is_named and (columns.id or columns.lists_goods or columns.pictures))


def _assign(names: Sequence[str], key: str | None, title: str | None) -> Columns:
    text, url = _first(names, _TEXTS), _first(names, _URLS)
    pictures = tuple(name for name in names if _PICTURE.fullmatch(plain_name(name)))
    # People ask for a product's SKU or ISBN, but not for a row's id.
    facts = tuple(name for name in names if name not in (title, text, url, *pictures) and plain_name(name) != "id")
    return Columns(key, title, text, url, pictures, facts)


def _first(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    spelled = {plain_name(name): name for name in reversed(names)}
    return next((spelled[name] for name in wanted if name in spelled), None)
