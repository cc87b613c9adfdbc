"""Answer from a label and its value, however the question words the label."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files

from relook.builtin.findings import Finding
from relook.document.elements import Chart, Element, Field, Table
from relook.readers.fields import within
from relook.readers.printed import Word
from relook.retrieval.library import Hit
from relook.retrieval.pages import label_terms, names_in
from relook.retrieval.query import Query
from relook.tableqa.solving import Outcome
from relook.text.dates import day_in
from relook.text.numbers import read_quantity
from relook.text.search import terms
from relook.text.words import words_of
from relook.trace.answer import Evidence

# With all of the label named and all of the question accounted for, little is left to go wrong but the reading.
BEST_CONFIDENCE = 0.97
MIN_FIT = 0.3
# What follows a comma mostly only describes what is asked for, but it may change it.
FIT_OF_THE_MAIN_CLAUSE = 0.55
# A form is easily taken for a table, but seldom surely.
SURELY_A_TABLE, MAX_CELLS = 0.2, 200

_WHEN, _HOW_MANY = re.compile(r"when\b", re.I), re.compile(r"how many\b", re.I)
_MAIN_CLAUSE = re.compile(r"((?:what|how|when|who)\b[^,(]+)[,(]", re.I)
_EACH = re.compile(r"\b(?:unit (?:price|cost)|each|apiece|per (?:unit|item))\b", re.I)
# A label and its amount in one cell, as on a food's packet.
_MEASURED = re.compile(r"[a-z] \d[\d.,]*(?:[km]?g|ml|kcal)$")


def in_fields(query: Query, hit: Hit) -> Iterator[Finding]:
    for field in _fields_of(hit.element):
        fit = max(_fit_of_label(query, field), _fit_of_role(query, field))
        if main := _MAIN_CLAUSE.match(query.text):
            fit = max(fit, FIT_OF_THE_MAIN_CLAUSE * _fit_of_label(replace(query, text=main[1]), field))
        if fit >= MIN_FIT:
            asks_change = bool(field.change) and bool(_wordings()["change"] & set(query.terms))
            if not (text := field.change if asks_change else _as_asked(query, field)):
                continue
            outcome = Outcome(
                text, BEST_CONFIDENCE * fit * field.confidence, f"“{field.label}” reads {text}.", coverage=fit
            )
            yield Finding(hit, None, outcome, (Evidence(hit.place.document.name, field.page, field.box, text),))


def _as_asked(query: Query, field: Field) -> str:
    """A bill's line has a quantity and a unit price too. Only a date can say when."""
    quantity, amount = re.match(r"(\d{1,3}) ?[x×]? \D", field.label), read_quantity(field.text)
    if _WHEN.match(query.text):
        return field.text if day_in(field.text) or field.role == "date" or not amount else ""
    if amount and (amount.currency or "." in field.text) and not amount.is_percent:
        if _HOW_MANY.match(query.text) and (quantity or amount.currency):
            return quantity[1] if quantity else ""
        if quantity and int(quantity[1]) and _EACH.search(query.text):
            return f"{amount.currency}{amount.value() / int(quantity[1]):.2f}"
    return field.text


def _fields_of(element: Element) -> Iterator[Field]:
    """In a table with no header, a row of just a label and a value is a field too."""
    if isinstance(element, Field):
        yield element
    elif isinstance(element, Chart):  # a subtitle may end in "; Sharpe: 0.74"
        for part in re.split(" ?[;|·•] ", element.title)[1:]:
            own = within(Word(part, element.box, element.box.y2, element.text_height))
            yield from (replace(field, page=element.page) for field in own)
    elif isinstance(element, Table):
        is_a_form = not element.header_rows or element.confidence < SURELY_A_TABLE
        for cell in (cell for cell in element.cells[:MAX_CELLS] if is_a_form or _MEASURED.search(cell.text)):
            own = within(Word(cell.text, cell.box, cell.box.y2, cell.box.height, confidence=cell.confidence))
            yield from (replace(field, page=cell.page) for field in own)
        for row in range(min(len(element.data.rows), MAX_CELLS) * is_a_form):
            cells = list(dict.fromkeys(filter(None, (element.cell_at(row, at) for at in range(element.width)))))
            has_quantity = len(cells) == 3 and cells[0].text.isdecimal()
            if len(cells) == 2 + has_quantity and cells[-2].value is None:
                label, value, name = cells[-2], cells[-1], " ".join(cell.text for cell in cells[:-1])
                box = label.box.around([label.box, value.box])
                yield Field(
                    page=value.page, box=box, confidence=value.confidence, label=name.strip(": "), text=value.text
                )


def _fit_of_label(query: Query, field: Field) -> float:
    label, idle = _spelt_out(label_terms(re.sub(r"^\d+ ?x? ", "", field.label))), _wordings()["idle"]
    said = (*terms(_EACH.sub("", query.text)), *["date"] * ("date" in label and bool(_WHEN.match(query.text))))
    asked = _spelt_out(said) - (_wordings()["change"] if field.change else set()) - set(terms(field.text))
    named = (asked & label) | _spelt_out(tuple(names_in(label_terms(field.label), query)))
    if not named - (idle - label) or (named <= idle and not label <= idle):
        return 0.0
    of_label = 1.0 if names_in(label_terms(field.label), query) else len(named) / len(label - (idle - named))
    return float(of_label**0.7 * (len(named) / len((asked - idle) | named)) ** 1.5)


def _fit_of_role(query: Query, field: Field) -> float:
    """The first role that the question has a word for is the one that it asks for."""
    asked, known = (
        {*query.terms, *(word for word in words_of(query.text) if word in ("when", "where", "who"))},
        _wordings(),
    )
    role = next((role for role in ("date", "seller", "tax", "total") if asked & known[role]), None)
    return (
        1.0
        if role and role == field.role and asked <= known[role] | known["bill"] | known["idle"] | known["total"]
        else 0.0
    )


def _spelt_out(own: tuple[str, ...]) -> set[str]:
    return {_abbreviations().get(term, term) for term in own}


@cache
def _file() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("fields.toml").read_text(encoding="utf-8"))


@cache
def _wordings() -> dict[str, set[str]]:
    return {
        name: {term for word in words.split() for term in terms(word) or [word]}
        for name, words in _file()["words"].items()
    }


@cache
def _abbreviations() -> dict[str, str]:
    return {short: terms(whole)[0] for word, whole in _file()["same"].items() for short in terms(word)}
