"""Answer from a label and its value, however the question words the label."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files

from relook.builtin.findings import Finding
from relook.document.elements import Element, Field, Table
from relook.readers.fields import within
from relook.readers.printed import Word
from relook.retrieval.library import Hit
from relook.retrieval.pages import label_terms, names_in
from relook.retrieval.query import Query
from relook.tableqa.solving import Outcome
from relook.text.search import terms
from relook.text.words import words_of
from relook.trace.answer import Evidence

# With all of the label named and all of the question accounted for, little is left to go wrong but the reading.
BEST_CONFIDENCE = 0.97
MIN_FIT = 0.3
# A form is easily taken for a table, but seldom surely.
SURELY_A_TABLE, MAX_CELLS = 0.2, 200


def in_fields(query: Query, hit: Hit) -> Iterator[Finding]:
    for field in _fields_of(hit.element):
        fit = max(_fit_of_label(query, field), _fit_of_role(query, field))
        if fit >= MIN_FIT:
            asks_change = bool(field.change) and bool(_wordings()["change"] & set(query.terms))
            text = field.change if asks_change else field.text
            outcome = Outcome(
                text, BEST_CONFIDENCE * fit * field.confidence, f"“{field.label}” reads {text}.", coverage=fit
            )
            yield Finding(hit, None, outcome, (Evidence(hit.place.document.name, field.page, field.box, text),))


def _fields_of(element: Element) -> Iterator[Field]:
    """In a table with no header, a row of just a label and a value is a field too."""
    if isinstance(element, Field):
        yield element
    elif isinstance(element, Table) and (not element.header_rows or element.confidence < SURELY_A_TABLE):
        for cell in element.cells[:MAX_CELLS]:
            own = within(Word(cell.text, cell.box, cell.box.y2, cell.box.height, confidence=cell.confidence))
            yield from (replace(field, page=cell.page) for field in own)
        for row in range(min(len(element.data.rows), MAX_CELLS)):
            cells = list(dict.fromkeys(filter(None, (element.cell_at(row, at) for at in range(element.width)))))
            cells = cells[len(cells) == 3 and cells[0].text.isdecimal() :]  # a bill's line may start with its quantity
            if len(cells) == 2 and cells[0].value is None:
                label, value = cells
                box = label.box.around([label.box, value.box])
                yield Field(
                    page=value.page, box=box, confidence=value.confidence, label=label.text.strip(": "), text=value.text
                )


def _fit_of_label(query: Query, field: Field) -> float:
    label, idle = _spelt_out(label_terms(field.label)), _wordings()["idle"]
    asked = _spelt_out(query.terms) - (_wordings()["change"] if field.change else set()) - set(terms(field.text))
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
