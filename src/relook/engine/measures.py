"""Work out a measure that has a formula, from the items that a document's statements print."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from relook.engine.arithmetic import worked_out
from relook.engine.candidates import Candidate
from relook.engine.facts import Fact
from relook.engine.formulas import Formula, Formulas, Named, load_formulas
from relook.engine.question import Question
from relook.engine.retrieve import Ranking, passages_in
from relook.models.loglinear import Traits
from relook.retrieval.library import Hit
from relook.retrieval.pages import label_terms
from relook.retrieval.shortlist import words_asked
from relook.tableqa.answers import rounded
from relook.tableqa.cues import GENERAL_WORDS
from relook.tableqa.outcome import Outcome
from relook.tableqa.statements.entries import MINOR_WORDS
from relook.text.numbers import format_number
from relook.text.search import terms
from relook.text.units import scale_name
from relook.trace.answer import Evidence

MIN_DECIMALS_OF_A_FRACTION, MIN_INTENT, LABELS_SEARCHED = 3, 0.15, 3
_OVER_YEARS = ("change", "percentage change", "average", "highest", "lowest", "each")

Search = Callable[[str], Sequence[Hit]]
"""Finds the elements that print a label, on any page."""
Printed = tuple[Hit, Fact]


class _Items:
    """Finds each item once, and remembers what was used."""

    def __init__(self, formulas: Formulas, search: Search) -> None:
        self.formulas, self.search = formulas, search
        self.found: dict[str, list[tuple[int, Printed]]] = {}
        self.used: dict[tuple[str, int | None], Printed] = {}
        self.doubted: set[str] = set()

    def printed(self, key: str) -> list[tuple[int, Printed]]:
        if key not in self.found:
            labels = self.formulas.items[key]
            # All its labels together find the pages with the most of their words, which may not have the row.
            for words in (" ".join(labels), *sorted(labels, key=len)[:LABELS_SEARCHED]):
                facts = [(hit, fact) for hit, passage in passages_in(self.search(words)) for fact in passage.facts]
                self.found[key] = list(_labelled(facts, labels))
                if self.found[key]:
                    break
        return self.found[key]

    def value(self, asked: int | None, key: str, back: int) -> float | None:
        """Return the item's amount so many years before the year that is asked about."""
        year = asked and asked - back
        ranked = [(rank, printed) for rank, printed in self.printed(key) if printed[1].year == year]
        if not ranked or (back and not asked):
            return None
        best = [printed for rank, printed in ranked if rank == min(rank for rank, _ in ranked)]
        # A segment's number is printed under the same label as the whole's, and is smaller.
        self.used[key, year] = max(best, key=lambda printed: abs(_amount(printed[1])))
        if len({f"{abs(_amount(fact)):.3g}" for _, fact in best}) > 1:
            self.doubted.add(key)
        return _amount(self.used[key, year][1])

    def of(self, formula: Formula, year: int | None) -> float | None:
        before = dict(self.used)
        value = self.formulas.value(formula, partial(self.value, year))
        self.used = before if value is None else self.used
        return value


def from_formulas(question: Question, ranking: Ranking, search: Search, subject: frozenset[str]) -> Iterator[Candidate]:
    """Propose the measure that the question names. A candidate with no answer says that an item is missing."""
    formulas, asked = load_formulas(), question.text.partition("?")[0]
    if not (named := formulas.named_in(asked) or formulas.item_in(asked)):
        return
    items, chances = _Items(formulas, search), {name: ranking.intents[name] for name in _OVER_YEARS}
    # A formula is its own ratio or share, but an item is only a number.
    chances["value"] = 1 - sum(chances.values())
    if named[0].is_an_item:
        chances = {"value": chance} if (chance := ranking.intents["value"]) > 0.6 else {}
    for intent in sorted((name for name in chances if chances[name] > MIN_INTENT), key=lambda name: -chances[name]):
        items.used = {}
        if candidate := _measured(question, ranking, named, intent, items, subject):
            yield replace(candidate, traits=candidate.traits | {"other intent": 1 - chances[intent]})


def _measured(
    question: Question, ranking: Ranking, named: Named, intent: str, items: _Items, subject: frozenset[str]
) -> Candidate | None:
    (formula, name), formulas, asked = named, items.formulas, question.text.partition("?")[0]
    known = {fact.year for key in formulas.items_of(formula) for _, (_, fact) in items.printed(key)}
    years: Sequence[int | None] = question.period or sorted(known, key=lambda year: year or 0)[-1:]
    if len(years) > 1 and intent == "value":
        intent = "each"
    if intent in ("change", "percentage change") and years and years[0]:
        years = (min(filter(None, years)), max(filter(None, years))) if years[1:] else (years[0] - 1, years[0])
    values = {year: value for year in years if (value := items.of(formula, year)) is not None}
    if formula.is_an_item and (len(years) > 1 or not values):
        return None
    if not values or len(values) < len(years):
        when = f" for {years[0]}" if len(question.years) == 1 else ""
        reason = f"{name[:1].upper()}{name[1:]} is {formula.told}, and not all of that was found{when}."
        return Candidate("measure", Outcome(reason=reason), ranking.ranked[0].hit, ())
    hits, facts = zip(*items.used.values(), strict=True)
    if mixed := _mixed_scales(facts):
        return Candidate("measure", Outcome(reason=mixed), hits[0], ())
    unit = _unit(formula, question)
    scale = min(fact.scale or 1.0 for fact in facts) if unit == "amount" else None
    exact = {year: value * (100 if unit == "percent" else 1 / (scale or 1)) for year, value in values.items()}
    texts = {year: format_number(rounded(exact[year])) + ("%" if unit == "percent" else "") for year in exact}
    results = [
        replace(facts[0], text=texts[year], value=exact[year], year=year, scale=None, labels=(name, str(year or "")))
        for year in exact
    ]
    working = f"By the formula, {name} = {formula.told}. {'; '.join(f'{fact.name} is {fact.text}' for fact in facts)}."
    outcome = worked_out(intent, results, question) if len(results) > 1 else None
    outcome = outcome or Outcome(results[-1].text, working=f"That gives {results[-1].text}.", exact=results[-1].number)
    if formula.is_an_item:
        outcome, working = Outcome(facts[0].text), f"{facts[0].name} is {facts[0].text}."
    said = {*terms(" ".join([name, *(fact.name for fact in facts)])), *GENERAL_WORDS, *MINOR_WORDS, "total"}
    unexplained = [word for word in words_asked(asked) if word.isalpha() and not said.issuperset(terms(word))]
    ranked = [(slot.source.hit, slot.fact) for slot in ranking.slots]
    itself = (fact for _, (_, fact) in _labelled(ranked, formula.names, rates=True))
    is_amount = unit == "amount" and intent != "percentage change"
    traits: Traits = {
        "doubted items": len(items.doubted),
        "words left": min(3, sum(not subject.issuperset(terms(word)) or word.islower() for word in unexplained)),
        "is printed": not formula.is_an_item and any(fact.year in (*years, None) for fact in itself),
    }
    outcome = replace(outcome, working=f"{working} {outcome.working}".strip(), is_amount=is_amount)
    evidence = tuple(Evidence(hit.place.document.name, f.page, f.box, f.text) for hit, f in items.used.values())
    return Candidate("measure", outcome, hits[0], evidence, traits, facts, scale=scale if is_amount else None)


def _mixed_scales(facts: Sequence[Fact]) -> str | None:
    """A report may state its scale once for all its notes, so a number without one may be in any scale."""
    bare = [fact for fact in facts if fact.number and not (fact.scale or (fact.quantity and fact.quantity.multiple))]
    for fact in facts:
        if fact.scale and bare:
            return f"“{fact.name}” is in {scale_name(fact.scale)}, and nothing shows whether “{bare[0].name}” is too."
    return None


def _unit(formula: Formula, question: Question) -> str:
    """Any quotient may be asked for as a percentage. With three decimals and no word of percent, it is a fraction."""
    if formula.unit == "amount" or re.search(r"percent|%", question.typed, re.I):
        return "amount" if formula.unit == "amount" else "percent"
    return "ratio" if (question.form.decimals or 0) >= MIN_DECIMALS_OF_A_FRACTION else formula.unit


def _amount(fact: Fact) -> float:
    return (fact.number or 0.0) * (fact.scale or 1.0)


def _is_a_rate(fact: Fact) -> bool:
    return fact.is_percent or "per" in terms(" ".join(fact.labels))


def _labelled(facts: Sequence[Printed], labels: Sequence[str], *, rates: bool = False) -> Iterator[tuple[int, Printed]]:
    """Find the facts with these labels, and rank each by its label. A label that only starts alike ranks last."""
    wanted = [label_terms(label) for label in labels]
    starts = [label for label in wanted if len(label) > 2]
    for hit, fact in facts:
        if fact.number is None or not fact.labels or (not rates and _is_a_rate(fact)):
            continue
        said = label_terms(fact.labels[1])
        said = label_terms(f"{fact.labels[1]} {fact.labels[0]}") if said == ("total",) else said
        if said in wanted:
            yield wanted.index(said), (hit, fact)
        elif "and" not in fact.labels[1].split()[2:] and any(said[: len(start)] == start for start in starts):
            yield len(wanted) + len(said), (hit, fact)
