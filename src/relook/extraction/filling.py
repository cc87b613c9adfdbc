"""Fill one file's record with the engine, choose among its readings by the checks, and say what needs a look."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import exp

from rapidfuzz import fuzz, utils

from relook.document.document import Document
from relook.document.elements import Text
from relook.engine.facts import Passage
from relook.engine.retrieve import passages_on
from relook.engine.verdict import doubt_about
from relook.engine.weighing import weigh
from relook.extraction.items import Item, item_lists
from relook.extraction.kinds import typed
from relook.extraction.options import Option, exclusive, options_for, printed_in
from relook.extraction.records import Extracted, Record, Typed
from relook.extraction.schema import Column, Schema, SumCheck
from relook.retrieval.library import Library
from relook.text.conventions import Convention, convention_of
from relook.text.currencies import currency_in
from relook.text.numbers import format_number

# Under the first a value is left blank, and under the second it is to be reviewed.
MIN_GIVEN, MIN_UNREVIEWED = 0.3, 0.8
# In log odds: numbers seldom add up by chance.
CHECK_HOLDS = 5.0
# A bill has its values on its first and last pages.
END_PAGES, MAX_LISTS_TRIED, MAX_COMBINATIONS = 3, 6, 20_000
ROUNDING = 0.021

Values = Mapping[str, Extracted | None]


def filled(library: Library, schema: Schema) -> Record:
    document = library.documents[0]
    places = list(dict.fromkeys(library.places[:END_PAGES] + library.places[-END_PAGES:]))
    document.load(place.page for place in places)
    text = "\n".join(document.page(place.page).printed.text for place in places)
    # A header or a footer counts only on the first page.
    passages = [(hit, one) for hit, one in passages_on(places) if hit.place == places[0] or not _is_running(one)]
    convention, labelled = convention_of([text]), [column for column in schema.columns if len(column.labels) > 1]
    printed = printed_in(passages) if labelled else []
    options = exclusive({column.name: options_for(column, labelled, printed, convention) for column in labelled})
    lists = item_lists(document, schema, convention)[:MAX_LISTS_TRIED] if schema.items else []
    values, items = _best(options, lists or [[]], schema.checks)
    for column in schema.columns:
        if column.kind == "currency":
            values[column.name] = _currency(text, [passage for _, passage in passages])
        elif column.name not in options:
            values[column.name] = _asked(column, library, convention)
    return Record(document.name, {column.name: values[column.name] for column in schema.columns}, items)


def _is_running(passage: Passage) -> bool:
    return isinstance(passage.element, Text) and passage.element.role == "running"


def _asked(column: Column, library: Library, convention: Convention) -> Extracted | None:
    """Return the engine's likeliest answer of the right type."""
    weighing = weigh(column.question, library, library.find(column.question).hits)
    for chance, candidate in weighing.answers if weighing else ():
        is_printed = candidate.outcome.exact is None or candidate.kind == "measure"
        value = typed(candidate.answer, column.kind, convention)
        if weighing and chance >= MIN_GIVEN and is_printed and candidate.evidence and value is not None:
            value = value * (candidate.scale or 1) if isinstance(value, float) and column.kind == "amount" else value
            order = candidate.facts[0].doubt if candidate.facts and column.kind == "date" else ""
            place, doubt = candidate.evidence[0], doubt_about(candidate, weighing, library) or order
            return Extracted(value, candidate.answer, chance, place.page, place.box, doubt)
    return None


def _currency(text: str, passages: Sequence[Passage]) -> Extracted | None:
    if not (code := currency_in(text)):
        return None
    facts = [fact for passage in passages for fact in passage.facts if currency_in(fact.text) == code]
    if best := max(reversed(facts), key=lambda fact: fact.confidence, default=None):
        return Extracted(code, best.text, best.confidence, best.page, best.box)
    return Extracted(code, code, 1.0)


def _best(
    options: Mapping[str, Sequence[Option]], lists: Sequence[list[Item]], checks: Sequence[SumCheck]
) -> tuple[dict[str, Extracted | None], list[Item]]:
    """The columns that the checks join are chosen together."""
    joined = [name for name in options if any(name in (*check.parts, *check.wholes) for check in checks)]
    depth = max(1, int((MAX_COMBINATIONS / len(lists)) ** (1 / max(len(joined), 1))) - 1)

    def holding(picked: Mapping[str, Option | None], at: int) -> list[SumCheck]:
        values = {name: option.found for name, option in picked.items() if option and option.is_labelled}
        return [check for check in checks if _outcome(check, values, lists[at]) == ""]

    def worth(picked: Mapping[str, Option | None], at: int) -> float:
        scores = sum(option.score for option in picked.values() if option)
        return scores + CHECK_HOLDS * len(holding(picked, at)) - 0.5 * at

    ways = (dict(zip(joined, way, strict=True)) for way in product(*([None, *options[n][:depth]] for n in joined)))
    picked, at = max(product(ways, range(len(lists))), key=lambda way: worth(*way))
    confirmed = {name for check in holding(picked, at) for name in (*check.parts, *check.wholes)}
    values: dict[str, Extracted | None] = dict.fromkeys(options)
    for name, ranked in options.items():
        if option := picked.get(name, next(iter(ranked), None)):
            # A number that adds up was read rightly too.
            bonus, legible = (CHECK_HOLDS, 1.0) if name in confirmed else (0.0, option.found.confidence)
            odds, rivals = exp(option.score + bonus), sum(exp(other.score) for other in ranked if other is not option)
            if (confidence := legible * odds / (1 + odds + rivals)) >= MIN_GIVEN:
                values[name] = replace(option.found, confidence=confidence)
    return values, lists[at]


def _outcome(check: SumCheck, values: Values, items: Sequence[Item]) -> str | None:
    """Say what is wrong, or return "" if the check holds. Return None if a value that it needs is blank."""

    def amount(name: str) -> float | None:
        if name.startswith("items."):
            return sum(float(item[name.removeprefix("items.")] or 0) for item in items) if items else None
        return float(found.value) if (found := values.get(name)) else None

    parts = list(map(amount, check.parts))
    wholes = {name: value for name in check.wholes if (value := amount(name)) is not None}
    if None in parts or not wholes:
        return None
    total = sum(filter(None, parts))
    if any(abs(abs(total) - abs(whole)) <= ROUNDING for whole in wholes.values()):
        return ""
    name, whole = next(iter(wholes.items()))
    told = " plus ".join(check.parts).replace("items.", "the sum of each item's ")
    return f"{told.capitalize()} is {format_number(round(total, 2))}, but the {name} is {format_number(whole)}."


def with_embedded(record: Record, embedded: Mapping[str, Typed], library: Library) -> Record:
    """What the print lacks is taken from the file's own data, and where they differ, both are told."""
    for name, value in embedded.items():
        printed = record.values[name]
        if isinstance(value, str) and not (printed and _is_same(printed.value, value)):
            printed = _printed(value, library) or printed  # another name or date was taken for it
        if printed and not _is_same(printed.value, value):
            doubt = f"The print has {printed.text}, but the file's Factur-X data has {value}."
            record.values[name] = Extracted(value, str(value), 1.0, doubt=doubt)
        elif printed:
            record.values[name] = replace(printed, value=value, confidence=1.0, doubt="")
        else:
            record.values[name] = Extracted(value, str(value), 1.0)
    return record


def _printed(value: str, library: Library) -> Extracted | None:
    for _, passage in passages_on(library.places[:END_PAGES]):
        for fact in passage.facts:
            if value in (str(fact.value), *fact.text.split()) or (" " in value and value in fact.text):
                return Extracted(value, fact.text, fact.confidence, fact.page, fact.box)
    return None


def _is_same(one: Typed, other: Typed) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return abs(abs(one) - abs(other)) < 0.005
    is_a_name = not any(map(str.isdigit, str(other)))
    return fuzz.token_set_ratio(str(one), str(other), processor=utils.default_process) >= (85 if is_a_name else 100)


def is_doubtful(column: Column, found: Extracted | None) -> bool:
    return bool(found.doubt or found.confidence < MIN_UNREVIEWED) if found else column.is_required


def failed_checks(record: Record, schema: Schema) -> list[str]:
    return list(filter(None, (_outcome(check, record.values, record.items) for check in schema.checks)))


def reviewed(record: Record, schema: Schema, document: Document) -> Record:
    record.review += document.warnings
    for column in (column for column in schema.columns if is_doubtful(column, record.values[column.name])):
        found = record.values[column.name]
        why = "It was not found." if not found else found.doubt or f"{found.text} is only {found.confidence:.0%} sure."
        record.review.append(f"{column.name}: {why}")
    record.review += failed_checks(record, schema)
    if not (record.review or any(record.values.values())):
        record.review.append("None of the fields was found.")
    return record
