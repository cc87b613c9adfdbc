"""Do what the question wants with the facts that it is about, wherever they are printed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, combinations

from relook.document.elements import Table
from relook.engine.candidates import Candidate, of_a_fact, resting_on
from relook.engine.facts import Fact
from relook.engine.question import Question
from relook.engine.retrieve import Ranking, Slot
from relook.models.loglinear import Traits, log_odds
from relook.tableqa.answers import SEPARATOR, rounded
from relook.tableqa.operations import Operands, Operation, named
from relook.tableqa.outcome import Outcome
from relook.tableqa.phrases import listing
from relook.text.dates import hour_in
from relook.text.numbers import format_number
from relook.text.search import terms

MIN_INTENT, INTENTS_TRIED, OPERANDS_TRIED, MAX_OPERANDS = 0.02, 3, 3, 8
# The facts of one list score about alike.
SAME_LIST = 3.0
_ON_COLUMNS = {"highest of all": "highest", "lowest of all": "lowest", "total of all": "total", "count of all": "count"}
_ON_TICKS = {"ticked": True, "unticked": False, "count ticked": True, "count unticked": False, "both ticked": True}
_BASE_FIRST = ("change", "percentage change")


def from_operations(question: Question, ranking: Ranking) -> Iterator[Candidate]:
    wanted = {
        name: chance
        for name, chance in ranking.intents.items()
        if name not in ("value", "sentence", "claim", "program")
    }
    for intent in sorted(wanted, key=lambda name: -wanted[name])[:INTENTS_TRIED]:
        if wanted[intent] < MIN_INTENT or (question.wants_yes_or_no and intent in _ON_TICKS):
            return
        near = [slot for at, slot in enumerate(ranking.slots) if at < 40 or slot.source is ranking.slots[0].source]
        slots = _distinct([slot for slot in near if _value(slot.fact, intent) is not None])
        for slot in near if intent in _BASE_FIRST else ():
            # A dashboard's tile prints its change.
            if (
                slot.source is near[0].source
                and slot.source.passage.kind == "field"
                and slot.fact.labels[-1] == "change"
            ):
                traits = {"intent": log_odds(wanted[intent]), "weakest": near[0].score / 3, "lead": 2.0}
                yield replace(of_a_fact(question, slot), kind="operation", traits=traits)
        selections: Iterator[tuple[list[Slot], Traits]]
        if intent in _ON_COLUMNS or intent in _ON_TICKS:
            tables = list(dict.fromkeys(id(slot.source.passage.element) for slot in slots if slot.fact.cell))[:2]
            parts = ([slot for slot in slots if id(slot.source.passage.element) == table] for table in tables)
            selections = chain.from_iterable(_lines(question, intent, part, ranking) for part in parts)
        else:
            selections = _selections(question, intent, slots)
        for chosen, traits in selections:
            if outcome := worked_out(intent, [slot.fact for slot in chosen], question):
                traits = traits | {"intent": log_odds(wanted[intent]), "is on a column": "weakest" not in traits}
                yield resting_on(chosen, "operation", outcome, traits)


def worked_out(intent: str, facts: Sequence[Fact], question: Question) -> Outcome | None:
    """Numbers in different scales are given in the smallest of them."""
    name = _ON_COLUMNS.get(intent) or (intent if intent not in _ON_TICKS else "count" if "count" in intent else "names")
    operation, scale = named(name), min(map(_scale, facts))
    labels = _telling_labels(facts, question)
    if intent in _ON_TICKS:
        labels = [label for label, fact in zip(labels, facts, strict=True) if fact.value is _ON_TICKS[intent]]
        facts = [fact for fact in facts if fact.value is _ON_TICKS[intent]]
    values = [(_value(fact, intent) or 0.0) * (fact.scale or 1) / scale for fact in facts]
    bound = next(iter(question.numbers), None)
    result = operation.compute(Operands(values, labels, [fact.text for fact in facts], bound, 0, range(len(facts))))
    if not result or result.value == ():
        return None
    is_amount = operation.unit in ("same", "difference") and name not in ("highest", "lowest", "names")
    exact = None if isinstance(result.value, tuple) else result.value
    answer = (
        SEPARATOR.join(result.value)
        if isinstance(result.value, tuple)
        else _printed(result.value, operation, facts, scale)
    )
    read = listing(
        [f"{fact.name or 'The text'} {'is' if fact.name else 'has'} {fact.text}" for fact in facts], "are read"
    )
    link = " =" if result.working[-1:] in "0123456789)" and not result.working.startswith("The") else ":"
    working = f"{read}. {result.working}{link} {answer.replace(SEPARATOR, ', ')}." if result.working else f"{read}."
    doubt = next((fact.doubt for fact in facts if fact.doubt and intent == "days"), None)
    return Outcome(answer, working=working.removeprefix(". "), reason=doubt, exact=exact, is_amount=is_amount)


def _value(fact: Fact, intent: str) -> float | None:
    if intent == "days":
        return fact.value.toordinal() if isinstance(fact.value, date) else None
    if intent == "hours":
        return hour_in(fact.text)
    if intent in _ON_TICKS:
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
        element = slot.source.passage.element
        if not any(
            slot.fact.value == earlier.fact.value
            and (element is not earlier.source.passage.element or not slot.fact.cell)
            for earlier in kept
            if slot.fact.value is not None and slot.fact.year in (earlier.fact.year, None)
        ):
            kept.append(slot)
    return kept


def _selections(question: Question, intent: str, slots: Sequence[Slot]) -> Iterator[tuple[list[Slot], Traits]]:
    takes = named(intent).takes
    years = question.period if takes == "several" else question.years
    between = set(years) - set(question.years)
    by_year = [next((slot for slot in slots if slot.fact.year == year), None) for year in years]
    options: list[Sequence[Slot]] = [slots[:1]] * bool(slots)
    if takes != "one and a number":
        options = [*combinations(slots[:OPERANDS_TRIED], 2)]
        alike = [slot for slot in slots[:MAX_OPERANDS] if slot.score > slots[0].score - SAME_LIST]
        options += _beside_the_best(slots)
        options += [alike, slots[:3]] if takes == "several" and len(slots) > 2 else []
        options += [list(filter(None, by_year))] if all(by_year) and (takes == "several" or len(years) == 2) else []
        options = options[-1:] if all(by_year) and len(years) > len(question.years) else options
    # A change in one year is from the year before, which the question does not name.
    year = slots[0].fact.year if slots and intent in _BASE_FIRST and len(years) < 2 else None
    if year and (before := [slot for slot in slots if slot.source is slots[0].source and slot.fact.year == year - 1]):
        options, between = [(slots[0], before[0])], {year - 1}
    for option in {
        frozenset(option): option for option in options if len(option) > (takes != "one and a number")
    }.values():
        facts, weakest = (
            [slot.fact for slot in option],
            min(s.score for s in option if s.fact.year not in between or s is option[0]),
        )
        rival = max((slot.score for slot in slots if slot not in option), default=-10.0)
        dated = {fact.year for fact in facts}
        is_dated = None not in dated and len(dated) == len(facts)
        if intent == "share":
            chosen = sorted(option, key=lambda slot: abs(slot.fact.number or 0) * (slot.fact.scale or 1))
        elif intent == "ratio":
            chosen = sorted(option, key=lambda slot: (_mention(slot.fact, facts, question), slot.base))
        elif intent in _BASE_FIRST and not is_dated:
            chosen = sorted(option, key=lambda slot: -slot.base)
        else:
            chosen = sorted(option, key=lambda slot: (slot.fact.year or 0, slot.fact.page, slot.fact.box.y1))
        if intent == "hours":
            chosen.sort(key=lambda slot: (slot.fact.page, slot.fact.box.y1, slot.fact.span))
        elif intent == "each" and dated == set(years):
            chosen.sort(key=lambda slot: years.index(slot.fact.year or 0))
        yield (
            chosen,
            {
                "weakest": weakest / 3,
                "lead": max(-6.0, min(weakest - rival, 6.0)) / 3,
                "has the years": len(years) > 1 and dated == set(years),
                "lacks a year": len(years) > 1 and dated != set(years),
                "is one element": len({id(slot.source.passage.element) for slot in option}) == 1,
                "is one column": len({fact.labels[-1:] for fact in facts}) == 1,
                "is one row": len({fact.labels[:-1] for fact in facts}) == 1 and bool(facts[0].cell),
                "mixes units": len({(fact.is_percent, _scale(fact) > 1) for fact in facts}) > 1,
            },
        )


def _beside_the_best(slots: Sequence[Slot]) -> Iterator[Sequence[Slot]]:
    """The best fact, with the next best of its row, and with that of its column."""
    if slots and (cell := slots[0].fact.cell):
        others = [slot for slot in slots[1:] if slot.source.passage.element is slots[0].source.passage.element]
        lines = ([slot for slot in others if slot.fact.cell and slot.fact.cell[at] == cell[at]] for at in (0, 1))
        yield from ((slots[0], line[0]) for line in lines if line)


def _mention(fact: Fact, among: Sequence[Fact], question: Question) -> int:
    """Where the question first has a word that only this fact's labels have."""
    telling = set(terms(fact.name)).difference(*(terms(other.name) for other in among if other is not fact))
    return next((at for at, term in enumerate(terms(question.text)) if term in telling), 0)


def _lines(
    question: Question, intent: str, slots: Sequence[Slot], ranking: Ranking
) -> Iterator[tuple[list[Slot], Traits]]:
    """The column of the best fact, less its totals. Of ticks, it is its row if the question names that."""
    cells = [(slot, slot.fact.cell) for slot in slots if slot.fact.cell]
    if not cells:
        return
    best, element, asked = cells[0][0], cells[0][0].source.passage.element, set(terms(question.text))
    row, column = (len(asked.intersection(terms(label))) for label in best.fact.labels[-2:])
    across = int(not (intent in _ON_TICKS and row > column))
    roles = element.row_roles if isinstance(element, Table) else None

    def line(at: int) -> dict[int, Fact]:
        in_line = (
            (cell, fact) for cell, fact in ranking.facts_of(element).items() if cell[across] == at and cell[0] >= 0
        )
        return {cell[1 - across]: fact for cell, fact in in_line if not roles or roles[cell[0]] == "body"}

    facts = line(cells[0][1][across])
    others = [
        (s, cell) for s, cell in cells if s.source.passage.element is element and cell[across] != cells[0][1][across]
    ]
    if intent == "both ticked" and others:
        facts = {at: facts[at] for at, fact in line(others[0][1][across]).items() if fact.value is True and at in facts}
    chosen = [replace(best, fact=fact) for fact in facts.values() if _value(fact, intent) is not None]
    lead = best.score - (others[0][0].score if others else best.score - 6)
    if len(chosen) > (intent != "both ticked"):
        named = max(row, column) if intent in _ON_TICKS else column
        yield (
            chosen,
            {
                "line": best.score / 3,
                "line's lead": min(lead, 6.0) / 3,
                "line is named": bool(named),
                "is on ticks": intent in _ON_TICKS,
            },
        )


def _telling_labels(facts: Sequence[Fact], question: Question) -> list[str]:
    """Their rows' labels, or else their columns', whichever tell them apart."""
    levels = [[fact.labels[at] if len(fact.labels) >= -at else "" for fact in facts] for at in (-2, -1)]
    best = max(levels, key=lambda level: (len(set(filter(None, level))), level[0].lower() not in question.text.lower()))
    return [label or str(fact.year or fact.text) for label, fact in zip(best, facts, strict=True)]


def _printed(value: float, operation: Operation, facts: Sequence[Fact], scale: float) -> str:
    """With the currency, the cents and the multiple that its operands have."""
    if operation.unit in ("percent", "none"):
        return format_number(rounded(value)) + "%" * (operation.unit == "percent")
    quantities = [quantity for fact in facts if (quantity := fact.quantity)]
    currency = next((quantity.currency for quantity in quantities if len(quantity.currency) == 1), "")
    multiple = next(
        (f" {quantity.multiple}" for quantity in quantities if quantity.multiple and abs(quantity.factor) == scale), ""
    )
    has_cents = all(quantity.digits[-3:-2] in (".", ",") for quantity in quantities) and bool(quantities)
    value = value if abs(value - round(value, 4)) < 1e-9 else rounded(value)
    digits = f"{abs(value):.2f}" if has_cents else format_number(abs(value))
    is_percent = all(fact.is_percent for fact in facts) and operation.unit == "same"
    return f"{'-' * (value < 0)}{currency}{digits}{multiple}{'%' * is_percent}"
