"""Fill one file's record with the engine, choose among its readings by the checks, and say what needs a look."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from rapidfuzz import fuzz, utils

from relook.document.document import Document
from relook.document.elements import Text
from relook.engine.retrieve import passages_in
from relook.engine.verdict import doubt_about
from relook.engine.weighing import weigh
from relook.extraction.items import Item, item_lists
from relook.extraction.kinds import currency_in, typed
from relook.extraction.options import Option, chosen, exclusive, options_for, printed_in
from relook.extraction.records import Extracted, Record, Typed
from relook.extraction.schema import Column, Schema, SumCheck
from relook.retrieval.library import Hit, Library
from relook.text.conventions import Convention, convention_of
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
    numbers = list(dict.fromkeys(document.numbers[:END_PAGES] + document.numbers[-END_PAGES:]))
    document.load(numbers)
    text = "\n".join(document.page(number).printed.text for number in numbers)
    convention, hits = convention_of([text]), list(_hits(library, numbers))
    labelled = [column for column in schema.columns if len(column.labels) > 1]
    printed = printed_in(passages_in(hits)) if labelled else []
    options = exclusive({column.name: options_for(column, labelled, printed, convention) for column in labelled})
    lists = item_lists(document, schema, convention)[:MAX_LISTS_TRIED] if schema.items else []
    values, items = _best(options, lists or [[]], schema.checks)
    for column in schema.columns:
        if column.kind == "currency":
            values[column.name] = _currency(text, hits)
        elif column.name not in options:
            values[column.name] = _asked(column, library, convention)
    return Record(document.name, {column.name: values[column.name] for column in schema.columns}, items)


def _hits(library: Library, numbers: Sequence[int]) -> Iterator[Hit]:
    seen = set()
    for place in (place for place in library.places if place.page in numbers):
        for element in place.document.elements_on(place.page):
            is_repeated = isinstance(element, Text) and element.role == "running" and place.page != numbers[0]
            if id(element) not in seen and not is_repeated:
                seen.add(id(element))
                yield Hit(place, element, 0.0, 0.0)


def _asked(column: Column, library: Library, convention: Convention) -> Extracted | None:
    """The engine's likeliest answer of the right type."""
    weighing = weigh(column.question, library, library.find(column.question).hits)
    for chance, candidate in weighing.answers if weighing else ():
        is_printed = candidate.outcome.exact is None or candidate.kind == "measure"
        if (
            chance >= MIN_GIVEN
            and is_printed
            and candidate.evidence
            and (value := typed(candidate.answer, column.kind, convention)) is not None
        ):
            assert weighing
            value = value * (candidate.scale or 1) if isinstance(value, float) and column.kind == "amount" else value
            doubt = doubt_about(candidate, weighing, library) or "".join(
                f.doubt for f in candidate.facts[:1] if column.kind == "date"
            )
            return Extracted(
                value, candidate.answer, chance, candidate.evidence[0].page, candidate.evidence[0].box, doubt
            )
    return None


def _currency(text: str, hits: Sequence[Hit]) -> Extracted | None:
    code = currency_in(text)
    facts = [fact for _, passage in passages_in(hits) for fact in passage.facts if currency_in(fact.text) == code]
    if best := max(reversed(facts), key=lambda fact: fact.confidence, default=None):
        return Extracted(code, best.text, best.confidence, best.page, best.box) if code else None
    return Extracted(code, code, 1.0) if code else None


def _best(
    options: Mapping[str, Sequence[Option]], lists: Sequence[list[Item]], checks: Sequence[SumCheck]
) -> tuple[dict[str, Extracted | None], list[Item]]:
    """The columns that the checks join are chosen together."""
    joined = [name for name in options if any(name in (*check.parts, *check.wholes) for check in checks)]
    depth = max(1, int((MAX_COMBINATIONS / len(lists)) ** (1 / max(len(joined), 1))) - 1)

    def holding(picked: Sequence[Option | None], items: list[Item]) -> list[SumCheck]:
        values = {
            name: option.found for name, option in zip(joined, picked, strict=True) if option and option.is_labelled
        }
        return [check for check in checks if _outcome(check, values, items) == ""]

    def worth(way: tuple[Sequence[Option | None], int]) -> float:
        picked, at = way
        return (
            sum(option.score for option in picked if option) + CHECK_HOLDS * len(holding(picked, lists[at])) - 0.5 * at
        )

    picked, at = max(
        product(product(*([None, *options[name][:depth]] for name in joined)), range(len(lists))), key=worth
    )
    chosen_for = {name: next(iter(ranked), None) for name, ranked in options.items()} | dict(
        zip(joined, picked, strict=True)
    )
    values: dict[str, Extracted | None] = {}
    for name, option in chosen_for.items():
        bonus = CHECK_HOLDS * any(name in (*check.parts, *check.wholes) for check in holding(picked, lists[at]))
        # A number that adds up was read rightly too.
        legible = option and replace(option.found, confidence=1.0 if bonus else option.found.confidence)
        raised = option and legible and replace(option, score=option.score + bonus, found=legible)
        found = raised and chosen(raised, [raised, *(other for other in options[name] if other is not option)])
        values[name] = found if found and found.confidence >= MIN_GIVEN else None
    return values, lists[at]


def _outcome(check: SumCheck, values: Values, items: Sequence[Item]) -> str | None:
    """What is wrong, which is nothing if it holds. None if a value that it needs is blank."""

    def amount(name: str) -> float | None:
        if name.startswith("items."):
            return sum(float(item[name.removeprefix("items.")] or 0) for item in items) if items else None
        return float(found.value) if (found := values.get(name)) else None

    parts, wholes = (
        list(map(amount, check.parts)),
        {name: value for name in check.wholes if (value := amount(name)) is not None},
    )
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
        else:
            record.values[name] = (
                replace(printed, value=value, confidence=1.0, doubt="")
                if printed
                else Extracted(value, str(value), 1.0)
            )
    return record


def _printed(value: str, library: Library) -> Extracted | None:
    for _, passage in passages_in(_hits(library, library.documents[0].numbers[:END_PAGES])):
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
