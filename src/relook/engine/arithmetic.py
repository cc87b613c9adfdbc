"""Do what the question wants with the facts that it is about, wherever they are printed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, combinations

from relook.document.elements import Table
from relook.engine.candidates import Candidate, resting_on
from relook.engine.facts import Fact
from relook.engine.question import Question
from relook.engine.retrieve import Ranking, Slot
from relook.models.loglinear import Traits, log_odds
from relook.retrieval.intents import ON_COLUMNS, ON_TICKS, OTHER_INTENTS
from relook.tableqa.answers import SEPARATOR, rounded
from relook.tableqa.operations import Operands, Operation, named
from relook.tableqa.outcome import Outcome
from relook.tableqa.question import read_question
from relook.text.dates import hour_in
from relook.text.numbers import format_number
from relook.text.search import terms

MIN_INTENT, INTENTS_TRIED, OPERANDS_TRIED, MAX_OPERANDS = 0.02, 3, 3, 8
# The facts of one list score about alike.
SAME_LIST = 3.0
_BASE_FIRST = ("change", "percentage change")


def from_operations(question: Question, ranking: Ranking) -> Iterator[Candidate]:
    wanted = {name: chance for name, chance in ranking.intents.items() if name not in OTHER_INTENTS}
    for intent in sorted(wanted, key=lambda name: -wanted[name])[:INTENTS_TRIED]:
        if wanted[intent] < MIN_INTENT or (question.wants_yes_or_no and intent in ON_TICKS):
            return
        near = [slot for at, slot in enumerate(ranking.slots) if at < 40 or slot.source is ranking.slots[0].source]
        slots = _distinct([slot for slot in near if _value(slot.fact, intent) is not None])
        selections: Iterator[tuple[list[Slot], Traits]]
        if intent in ON_COLUMNS or intent in ON_TICKS:
            tables = list(dict.fromkeys(id(slot.element) for slot in slots if slot.fact.cell))[:2]
            parts = ([slot for slot in slots if id(slot.element) == table] for table in tables)
            selections = chain.from_iterable(_lines(question, intent, part, ranking) for part in parts)
        else:
            selections = _selections(question, intent, slots)
        for chosen, traits in selections:
            if outcome := worked_out(intent, [slot.fact for slot in chosen], question):
                traits = traits | {"intent": log_odds(wanted[intent]), "is on a column": "weakest" not in traits}
                yield resting_on(chosen, "operation", outcome, traits)


def worked_out(intent: str, facts: Sequence[Fact], question: Question) -> Outcome | None:
    """Numbers in different scales are given in the smallest of them."""
    name = ("count" if "count" in intent else "names") if intent in ON_TICKS else intent.removesuffix(" of all")
    operation, scale = named(name), min(map(_scale, facts))
    labels = _telling_labels(facts, question)
    if intent in ON_TICKS:
        wanted = "unticked" not in intent
        labels = [label for label, fact in zip(labels, facts, strict=True) if fact.value is wanted]
        facts = [fact for fact in facts if fact.value is wanted]
    values = [(_value(fact, intent) or 0.0) * (fact.scale or 1) / scale for fact in facts]
    stated = read_question(question.text).stated if intent == "times" else ()
    bound = next((one.value for one in stated if one.kind == "number" and one.value), None)
    result = operation.compute(Operands(values, labels, [fact.text for fact in facts], bound, 0, range(len(facts))))
    if not result or result.value == ():
        return None
    is_amount = operation.unit in ("same", "difference") and name not in ("highest", "lowest", "names")
    if isinstance(result.value, tuple):
        exact, answer = None, SEPARATOR.join(result.value)
    else:
        exact, answer = result.value, _printed(result.value, operation, facts, scale)
    read = [f"{fact.name} is {fact.text}" if fact.name else f"The text has {fact.text}" for fact in facts]
    doubt = next((fact.doubt for fact in facts if fact.doubt and intent == "days"), None)
    return Outcome(answer, working=result.told(read, answer), reason=doubt, exact=exact, is_amount=is_amount)


def _value(fact: Fact, intent: str) -> float | None:
    if intent == "days":
        return fact.value.toordinal() if isinstance(fact.value, date) else None
    if intent == "hours":
        return hour_in(fact.text)
    if intent in ON_TICKS:
        return fact.value if isinstance(fact.value, bool) else None
    if fact.cell and fact.cell[0] < 0:
        return None
    return fact.number if fact.number is not None or intent not in ("each", "count of all") else 0.0


def _scale(fact: Fact) -> float:
    return fact.scale or (abs(quantity.factor) if (quantity := fact.quantity) and quantity.multiple else 1.0)


def _distinct(slots: Sequence[Slot]) -> list[Slot]:
    """A number that another element repeats is one operand, and so is one that a line holds."""
    kept: list[Slot] = []
    for slot in slots:
        alike = (one for one in kept if one.fact.value == slot.fact.value and slot.fact.year in (one.fact.year, None))
        if slot.fact.value is None or all(slot.fact.cell and one.element is slot.element for one in alike):
            kept.append(slot)
    return kept


def _selections(question: Question, intent: str, slots: Sequence[Slot]) -> Iterator[tuple[list[Slot], Traits]]:
    takes = named(intent).takes
    years = question.period if takes == "several" else question.years
    between = set(years) - set(question.years)
    by_year = [next((slot for slot in slots if slot.fact.year == year), None) for year in years]
    options: list[Sequence[Slot]] = [slots[:1]]
    if takes != "one and a number":
        options = [*combinations(slots[:OPERANDS_TRIED], 2)]
        alike = [slot for slot in slots[:MAX_OPERANDS] if slot.score > slots[0].score - SAME_LIST]
        options += [alike, slots[:3]] if takes == "several" and len(slots) > 2 else []
        options += [list(filter(None, by_year))] if all(by_year) and (takes == "several" or len(years) == 2) else []
        options = options[-1:] if all(by_year) and len(years) > len(question.years) else options
    # A change in one year is from the year before, which the question does not name.
    year = slots[0].fact.year if slots and intent in _BASE_FIRST and len(years) < 2 else None
    if year and (before := [slot for slot in slots if slot.source is slots[0].source and slot.fact.year == year - 1]):
        options, between = [(slots[0], before[0])], {year - 1}
    least = 1 if takes == "one and a number" else 2
    for option in {frozenset(option): option for option in options if len(option) >= least}.values():
        facts = [slot.fact for slot in option]
        weakest = min(slot.score for slot in option if slot.fact.year not in between or slot is option[0])
        rival = max((slot.score for slot in slots if slot not in option), default=-10.0)
        dated = {fact.year for fact in facts}
        traits = {
            "weakest": weakest / 3,
            "lead": max(-6.0, min(weakest - rival, 6.0)) / 3,
            "has the years": len(years) > 1 and dated == set(years),
            "lacks a year": len(years) > 1 and dated != set(years),
            "is one element": len({id(slot.element) for slot in option}) == 1,
            "is one column": len({fact.labels[-1:] for fact in facts}) == 1,
            "is one row": len({fact.labels[:-1] for fact in facts}) == 1 and bool(facts[0].cell),
            "mixes units": len({(fact.is_percent, _scale(fact) > 1) for fact in facts}) > 1,
        }
        yield _in_order(option, intent, question, years), traits


def _in_order(slots: Sequence[Slot], intent: str, question: Question, years: Sequence[int]) -> list[Slot]:
    """Return them in the order that the operation takes its operands in."""
    facts = [slot.fact for slot in slots]
    dated = {fact.year for fact in facts}
    if intent == "share":
        return sorted(slots, key=lambda slot: abs(slot.fact.number or 0) * (slot.fact.scale or 1))
    if intent == "ratio":
        return sorted(slots, key=lambda slot: (_mention(slot.fact, facts, question), slot.base))
    if intent in _BASE_FIRST and (None in dated or len(dated) < len(facts)):
        return sorted(slots, key=lambda slot: -slot.base)
    if intent == "hours":
        return sorted(slots, key=lambda slot: (slot.fact.page, slot.fact.box.y1, slot.fact.span))
    if intent == "each" and dated == set(years):
        return sorted(slots, key=lambda slot: years.index(slot.fact.year or 0))
    return sorted(slots, key=lambda slot: (slot.fact.year or 0, slot.fact.page, slot.fact.box.y1))


def _mention(fact: Fact, among: Sequence[Fact], question: Question) -> int:
    """Return the place in the question of the first word that only this fact's labels have."""
    telling = set(terms(fact.name)).difference(*(terms(other.name) for other in among if other is not fact))
    return next((at for at, term in enumerate(terms(question.text)) if term in telling), 0)


def _lines(
    question: Question, intent: str, slots: Sequence[Slot], ranking: Ranking
) -> Iterator[tuple[list[Slot], Traits]]:
    """Select the best fact's column, without its totals. For ticks, select its row if the question names that."""
    cells = [(slot, slot.fact.cell) for slot in slots if slot.fact.cell]
    if not cells:
        return
    best, element, asked = cells[0][0], cells[0][0].element, set(terms(question.text))
    row, column = (len(asked.intersection(terms(label))) for label in best.fact.labels[-2:])
    across = int(not (intent in ON_TICKS and row > column))
    roles = element.row_roles if isinstance(element, Table) else None
    every = ranking.facts_of(element).items()
    body = {cell: fact for cell, fact in every if cell[0] >= 0 and (not roles or roles[cell[0]] == "body")}

    def line(at: int) -> dict[int, Fact]:
        return {cell[1 - across]: fact for cell, fact in body.items() if cell[across] == at}

    facts = line(cells[0][1][across])
    others = [(s, cell) for s, cell in cells if s.element is element and cell[across] != cells[0][1][across]]
    if intent == "both ticked" and others:
        facts = {at: facts[at] for at, fact in line(others[0][1][across]).items() if fact.value is True and at in facts}
    chosen = [replace(best, fact=fact) for fact in facts.values() if _value(fact, intent) is not None]
    lead = best.score - (others[0][0].score if others else best.score - 6)
    if len(chosen) >= (1 if intent == "both ticked" else 2):
        is_named = bool(max(row, column) if intent in ON_TICKS else column)
        traits = {"line": best.score / 3, "line's lead": min(lead, 6.0) / 3}
        yield chosen, traits | {"line is named": is_named, "is on ticks": intent in ON_TICKS}


def _telling_labels(facts: Sequence[Fact], question: Question) -> list[str]:
    """Name the facts by their rows or by their columns, whichever tells them apart."""
    levels = [[fact.labels[at] if len(fact.labels) >= -at else "" for fact in facts] for at in (-2, -1)]
    best = max(levels, key=lambda level: (len(set(filter(None, level))), level[0].lower() not in question.text.lower()))
    return [label or str(fact.year or fact.text) for label, fact in zip(best, facts, strict=True)]


def _printed(value: float, operation: Operation, facts: Sequence[Fact], scale: float) -> str:
    """Print a result with the currency, the cents and the multiple that its operands have."""
    if operation.unit in ("percent", "none"):
        return format_number(rounded(value)) + ("%" if operation.unit == "percent" else "")
    quantities = [quantity for fact in facts if (quantity := fact.quantity)]
    currency = next((quantity.currency for quantity in quantities if len(quantity.currency) == 1), "")
    multiples = (quantity.multiple for quantity in quantities if abs(quantity.factor) == scale)
    multiple = next((f" {word}" for word in multiples if word), "")
    has_cents = all(quantity.digits[-3:-2] in (".", ",") for quantity in quantities) and bool(quantities)
    value = value if abs(value - round(value, 4)) < 1e-9 else rounded(value)
    digits = f"{abs(value):.2f}" if has_cents else format_number(abs(value))
    is_percent = all(fact.is_percent for fact in facts) and operation.unit == "same"
    return f"{'-' if value < 0 else ''}{currency}{digits}{multiple}{'%' if is_percent else ''}"
