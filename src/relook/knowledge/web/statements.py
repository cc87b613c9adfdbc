"""Put Wikidata's statements into words."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Annotated, TypeVar

from pydantic import AliasPath, BaseModel, BeforeValidator, Field

from relook.knowledge.markup import fact_line
from relook.text.search import terms
from relook.text.words import MONTHS

T = TypeVar("T")
# PHP writes an empty map as an empty list.
Map = Annotated[dict[str, T], BeforeValidator(lambda value: value or {})]

VALUES_A_LINE = 12
MAX_QUALIFIERS = 3

# Catalogue numbers and file names are most of an item's statements, and answer nothing.
_UNSPOKEN = ("external-id", "commonsMedia", "geo-shape", "tabular-data", "musical-notation")
_JULIAN = "Q1985786"
_DAY, _MONTH, _YEAR, _DECADE, _CENTURY, _MILLENNIUM = 11, 10, 9, 8, 7, 6


class _Value(BaseModel):
    """An item, a quantity, a time, a text in some language, or a place."""

    id: str = ""
    amount: str = ""
    unit: str = "1"
    time: str = ""
    precision: float | None = None
    calendarmodel: str = ""
    text: str = ""
    latitude: float | None = None
    longitude: float | None = None


class Snak(BaseModel):
    property: str
    snaktype: str = "value"
    datatype: str = ""
    value: str | _Value | None = Field(None, validation_alias=AliasPath("datavalue", "value"))

    def item(self) -> str:
        """The id of the item or unit that needs a label, if any."""
        value = self.value or ""
        return "" if isinstance(value, str) else value.id or value.unit.rpartition("/")[2].removeprefix("1")

    def in_words(self, labels: Mapping[str, str]) -> str:
        """Empty when a label is missing: a number without its unit would mislead."""
        if self.value is None:
            return "none" if self.snaktype == "novalue" else "unknown"
        value, item = self.value, self.item()
        if isinstance(value, str):
            return value
        if item and item not in labels:
            return ""
        if value.amount:
            return f"{value.amount.removeprefix('+')} {labels.get(item, '')}".strip()
        if value.latitude is not None and value.longitude is not None:
            north, east = value.latitude, value.longitude
            return f"{abs(north):.4f}° {'S' if north < 0 else 'N'}, {abs(east):.4f}° {'W' if east < 0 else 'E'}"
        return _date(value) if value.time else labels.get(item, value.text)


class WikidataStatement(BaseModel):
    mainsnak: Snak
    rank: str = "normal"
    qualifiers: Map[list[Snak]] = {}

    def details(self) -> list[Snak]:
        snaks = (snak for snaks in self.qualifiers.values() for snak in snaks if snak.datatype not in _UNSPOKEN)
        return sorted(snaks, key=lambda snak: snak.datatype != "time")[:MAX_QUALIFIERS]


def worth_saying(statements: Sequence[WikidataStatement]) -> list[WikidataStatement]:
    """The preferred ones, then others only where a qualifier says when or how they hold."""
    spoken = [each for each in statements if each.rank != "deprecated" and each.mainsnak.datatype not in _UNSPOKEN]
    preferred = [each for each in spoken if each.rank == "preferred"]
    return preferred + [each for each in spoken if each.rank != "preferred" and (each.qualifiers or not preferred)]


def ids_in(statements: Sequence[WikidataStatement]) -> Iterator[str]:
    """Yield the ids whose labels `property_lines` needs, apart from the property's own."""
    for statement in statements:
        yield statement.mainsnak.item()
        for snak in statement.details():
            yield from (snak.property, snak.item())


def by_fit(
    statements: Sequence[WikidataStatement], asked: Set[str], labels: Mapping[str, str]
) -> list[WikidataStatement]:
    """First those that share most terms with the question, such as the population in the year that it names."""

    def shared(statement: WikidataStatement) -> int:
        words = " ".join(snak.in_words(labels) for snak in (statement.mainsnak, *statement.details()))
        return len(asked & set(terms(words)))

    return sorted(statements, key=shared, reverse=True)


def property_lines(
    name: str, statements: Sequence[WikidataStatement], labels: Mapping[str, str], most: int
) -> list[str]:
    """Such as "Height: 227 metre (applies to part: tower)."; none when no value can be put into words."""
    values = []
    for statement in statements:
        if value := statement.mainsnak.in_words(labels):
            details = ((labels.get(snak.property), snak.in_words(labels)) for snak in statement.details())
            said = ", ".join(f"{label}: {words}" for label, words in details if label and words)
            values.append(f"{value} ({said})" if said else value)
    values = values[:most]
    lines = ["; ".join(values[start : start + VALUES_A_LINE]) for start in range(0, len(values), VALUES_A_LINE)]
    if lines and len(statements) > len(values):
        lines[-1] += f"; and {len(statements) - len(values)} more"
    return [fact_line(name[:1].upper() + name[1:], line) for line in lines]


def _date(value: _Value) -> str:
    """No more exactly than it is known."""
    parts = re.match(r"([+-]?)(\d{1,16})(?:-(0\d|1[0-2])-(\d\d))?", value.time)
    if not parts:
        return value.time
    year, month, day = (int(part or 0) for part in parts.groups()[1:])
    precision, era = _DAY if value.precision is None else value.precision, " BCE" if parts[1] == "-" else ""
    if precision >= _DAY and month and day:
        calendar = " (Julian)" if value.calendarmodel.endswith(_JULIAN) else ""
        return f"{day} {MONTHS[month - 1].title()} {year}{era}{calendar}"
    if precision >= _MONTH and month:
        return f"{MONTHS[month - 1].title()} {year}{era}"
    if precision >= _YEAR:
        return f"{year}{era}"
    if precision == _DECADE:
        return f"{year // 10 * 10}s{era}"
    if precision in (_CENTURY, _MILLENNIUM):
        span, name = (100, "century") if precision == _CENTURY else (1000, "millennium")
        number = (year + span - 1) // span
        ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending} {name}{era}"
    return f"about {year:,} years{era or ' CE'}"
