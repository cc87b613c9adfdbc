"""Tell from their names which columns of a catalogue, or fields of a JSON object, hold what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from relook.files.records import plain_name

# Each is in order of preference.
_TITLES = (
    "title,product name,product title,item name,name,common name,product,item,label,entity,"
    "titel,produktname,bezeichnung,produkt,titre,nom,produit,título,nombre,producto,nome,naam"
).split(",")
_IDS = "id,sku,product id,item id,variant sku,item number,article number,code,ean,upc,gtin,isbn,barcode,handle".split(
    ","
)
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
