"""Which columns are wanted: from a list of fields, a JSON Schema, a pydantic model or a preset."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, cast, get_args

from relook.errors import InputError

Kind = Literal["text", "name", "code", "amount", "count", "date", "currency", "boolean"]
Wanted = str | os.PathLike[str] | Sequence[str] | Mapping[str, Any] | type
"""A preset's name, fields such as `Rent:amount`, a schema or its file, or a pydantic model."""

PRESETS = {path.stem: path for path in Path(__file__).parent.glob("*.json")}
MAX_COLUMNS = 100
_OTHER_NAMES = {"string": "text", "str": "text", "number": "amount", "float": "amount", "money": "amount"}
_OTHER_NAMES |= {"integer": "count", "int": "count", "year": "count", "bool": "boolean", "date-time": "date"}
_CHECK = re.compile(r"([\w.]+(?: \+ [\w.]+)*) = (\w+(?: \| \w+)*)")


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind = "text"
    description: str = ""
    labels: tuple[str, ...] = ()
    """Those that it may be printed under, the surest first."""
    is_required: bool = False
    factur_x: str = ""

    @property
    def question(self) -> str:
        return self.description or f"What is the {self.name.replace('_', ' ').lower()}?"


@dataclass(frozen=True, slots=True)
class SumCheck:
    parts: tuple[str, ...]
    wholes: tuple[str, ...]
    """The parts come to one of these."""


@dataclass(frozen=True, slots=True)
class Schema:
    columns: tuple[Column, ...]
    items: tuple[Column, ...] = ()
    checks: tuple[SumCheck, ...] = ()
    unique: tuple[str, ...] = ()
    """No two files have the same values in all of these."""


def schema_of(wanted: Wanted) -> Schema:
    if isinstance(wanted, type) and hasattr(wanted, "model_json_schema"):
        return from_json(wanted.model_json_schema(), wanted.__name__)
    if isinstance(wanted, Mapping):
        return from_json(wanted, "The schema")
    if isinstance(wanted, str) and wanted in PRESETS:
        return from_preset(wanted)
    if isinstance(wanted, os.PathLike) or (isinstance(wanted, str) and wanted.lower().endswith(".json")):
        return from_file(Path(wanted))
    if isinstance(wanted, str | list | tuple):
        return from_fields(wanted)
    raise InputError("Say what to extract: a preset such as 'invoice', a list of fields, a schema or a pydantic model.")


def from_preset(name: str) -> Schema:
    if name.lower() not in PRESETS:
        raise InputError(f"There is no preset '{name}'. Choose from: {', '.join(PRESETS)}.")
    return from_file(PRESETS[name.lower()])


def from_file(path: Path) -> Schema:
    try:
        return from_json(json.loads(path.read_bytes()), str(path))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a JSON Schema: {getattr(error, 'strerror', error)}.") from None


def from_fields(fields: str | Sequence[str]) -> Schema:
    """Each field is `name`, `name:type` or `name:type:description`."""
    columns = []
    for field in filter(str.strip, re.split(r"[,;\n]", fields) if isinstance(fields, str) else map(str, fields)):
        name, kind, description = (part.strip() for part in (*field.split(":", 2), "", "")[:3])
        columns.append(Column(name, _kind(kind or "text", name), description, (name,)))
    return _checked(Schema(tuple(columns)))


def from_json(schema: Any, source: str) -> Schema:
    def resolved(node: Any) -> Any:
        """Follow references, and skip the null that makes a field optional."""
        if "$ref" in node:
            return schema["$defs"][node["$ref"].rpartition("/")[2]] | node
        return next((resolved(one) | node for one in node.get("anyOf", ()) if one.get("type") != "null"), node)

    def columns(parent: Any) -> tuple[Column, ...]:
        found = []
        for name, spec in ((name, resolved(listed)) for name, listed in parent["properties"].items()):
            kinds = spec.get("type", "string")
            kind = kinds if isinstance(kinds, str) else next(kind for kind in kinds if kind != "null")
            if kind != "array":
                kind = spec["format"] if spec.get("format") in (*get_args(Kind), "date-time") else kind
                labels = tuple(map(str, spec.get("x-labels", [name.replace("_", " ")])))
                about, is_required = str(spec.get("description", "")), name in parent.get("required", ())
                found.append(Column(name, _kind(kind, name), about, labels, is_required, spec.get("x-factur-x", "")))
        return tuple(found)

    try:
        specs = map(resolved, schema["properties"].values())
        lists = [resolved(spec["items"]) for spec in specs if spec.get("type") == "array"]
        if len(lists) > 1 or not all("properties" in list for list in lists):
            raise InputError(f"{source} may have one list, and its items must be objects.")
        checks = tuple(map(_check, schema.get("x-checks", ())))
        items, unique = columns(lists[0]) if lists else (), tuple(schema.get("x-unique", ()))
        return _checked(Schema(columns(schema), items, checks, unique))
    except (LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        raise InputError(f'{source} must be like {{"properties": {{"total": {{"type": "number"}}}}}}.') from None


def _kind(given: str, name: str) -> Kind:
    if (kind := _OTHER_NAMES.get(given.lower(), given.lower())) not in get_args(Kind):
        raise InputError(f"'{name}' has the type '{given}'. Choose from: {', '.join(get_args(Kind))}.")
    return cast(Kind, kind)


def _check(text: str) -> SumCheck:
    if not (found := _CHECK.fullmatch(re.sub(r"\s*([+=|])\s*", r" \1 ", text.strip()))):
        raise InputError(f"The check '{text}' must be like 'net + tax = total'.")
    return SumCheck(tuple(found[1].split(" + ")), tuple(found[2].split(" | ")))


def _checked(schema: Schema) -> Schema:
    names = [column.name for column in schema.columns]
    if not 0 < len(names) <= MAX_COLUMNS or not all(names) or len(set(names)) < len(names):
        raise InputError(f'Name from 1 to {MAX_COLUMNS} fields, each once, as in "Tenant, Rent:amount, Ends:date".')
    amounts = {column.name for column in schema.columns if column.kind in ("amount", "count")}
    amounts |= {f"items.{item.name}" for item in schema.items if item.kind in ("amount", "count")}
    unknown = {name for check in schema.checks for name in (*check.parts, *check.wholes)} - amounts
    if unknown := unknown | set(schema.unique).difference(names):
        raise InputError(f"A check uses {min(unknown)}, which is not a column of the right type.")
    return schema
