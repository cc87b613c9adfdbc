"""Work out a measure that has a formula, from the items that a document's statements print."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from relook.builtin.ledger import Entry, entries_of
from relook.document.elements import Table, Text
from relook.document.layout import Data, Layout
from relook.retrieval.formulas import Formula, Formulas, load_formulas
from relook.retrieval.library import Hit
from relook.tableqa.absence import GENERAL_WORDS
from relook.tableqa.answers import rounded
from relook.tableqa.forms import in_form
from relook.tableqa.solving import Outcome, solve
from relook.text.instructions import split_instructions
from relook.text.numbers import format_number
from relook.text.periods import without_years, years_in
from relook.text.search import terms
from relook.text.words import MONTHS

# Textbooks differ on some formulas, and a document may have its own.
FORMULA_CONFIDENCE = 0.85
# For each item that is printed with different values, or under a label that only starts as the known one does.
DOUBT_OF_AN_ITEM, DOUBT_OF_A_PART = 0.8, 0.4
MIN_DECIMALS_OF_A_FRACTION, MIN_PAGES_OF_A_LONG_REPORT = 3, 20

_ACROSS_YEARS = re.compile(
    r"\b(?:chang|increas|decreas|differ|averag|mean\b|high|low|improv|trend|which year|grow)", re.I
)
_QUALIFIERS = frozenset(terms("before after excluding adjusted organic underlying per"))
_IDLE = frozenset(terms("total amount value figure balance year end fiscal fy reported usd million billion thousand"))
_SPAN_MEAN = re.compile(r"\b(?:\d|two|three|four|five)[- ]year (?:average|mean)(?: of)? ", re.I)
_ASIDE = re.compile(r"\([^()]*\)")


@dataclass(slots=True)
class _Items:
    """Finds each item once, and remembers what was used."""

    formulas: Formulas
    entries: list[Entry]
    search: Callable[[str], Sequence[Hit]]
    used: dict[tuple[str, int | None], Entry] = field(default_factory=dict)
    doubts: set[str] = field(default_factory=set)
    searched: set[str] = field(default_factory=set)

    def printed(self, key: str) -> list[tuple[int, Entry]]:
        """Each with the rank of its label."""
        labels = self.formulas.items[key]
        if key not in self.searched:
            self.searched.add(key)
            self.entries += _figures(self.search(f"{labels[0]} {labels[-1]}"))
        return _labelled(self.entries, labels)

    def value(self, key: str, year: int | None) -> float | None:
        ranked = [(rank, entry) for rank, entry in self.printed(key) if entry.year == year]
        if not ranked:
            return None
        best = min(rank for rank, _ in ranked)
        entries = [entry for rank, entry in ranked if rank == best]
        # A segment's figure is printed under the same label as the whole's, and is smaller.
        entry = max(entries, key=lambda own: abs(own.value))
        if len({f"{abs(own.value):.3g}" for own in entries}) > 1 or best >= len(self.formulas.items[key]):
            self.doubts.add(key)
        self.used[key, year] = entry
        return entry.value


def by_formula(
    question: str, hits: Sequence[Hit], search: Callable[[str], Sequence[Hit]]
) -> tuple[Outcome, list[Entry]] | None:
    """None when no formula is named, or the measure is printed. `search` looks on other pages.

    Where an item is missing there are no entries, and the outcome's hint is the measure's name.
    """
    formulas, (asked, form) = load_formulas(), split_instructions(question)
    is_averaged = bool(_SPAN_MEAN.search(asked))
    asked = _SPAN_MEAN.sub("", asked)
    if not (named := formulas.named_in(asked.partition("?")[0])):
        return _as_printed(question, hits, search)
    (formula, name), entries = named, _figures(hits)
    said = years_in(asked.partition("?")[0]) or years_in(asked)
    own = [entry for rank, entry in _labelled(entries, formula.names) if not said or entry.year in said]
    if any(entry.is_percent or formula.unit != "percent" for entry in own):
        return None
    if (
        not formula.key
        and len({id(hit.element) for hit in hits if isinstance(hit.element, Table)}) < 2
        and len({hit.place for hit in hits}) < 2
    ):
        return None
    items = _Items(formulas, entries, search)
    printed = {entry.year for key in formulas.items_of(formula) for _, entry in items.printed(key)}
    is_across = (bool(_ACROSS_YEARS.search(asked.partition("?")[0])) and len(said) != 1) or len(said) > 1
    latest = max(printed, key=lambda year: year or 0, default=None)
    years = sorted(filter(None, printed)) if is_across else [said[0] if said else latest]
    if is_across and said:
        years = [year for year in years if min(said) <= (year or 0) <= max(said)]
    values = {year: value for year in years if (value := _value(formula, items, year)) is not None}
    if not values or (is_across and len(values) < max(2, len(said))):
        if not formula.key:
            return None
        lacking = f"{name[:1].upper()}{name[1:]} is {formula.told}, and not all of that was found"
        return Outcome(reason=f"{lacking} for {said[0]}." if len(said) == 1 else f"{lacking}.", hint=name), []
    used = list(items.used.values())
    scale = min(entry.scale for entry in used)
    factor = {"percent": 100.0, "amount": 1 / scale}.get(formula.unit, 1.0)
    exact = {year: value * factor for year, value in values.items()}
    texts = {year: _printed(value, formula) for year, value in exact.items()}
    read = ", ".join(f"{own.label}{f' ({own.year})' if own.year else ''} is {own.evidence.text}" for own in used)
    results = ", ".join(f"{text} in {year}" if year else text for year, text in texts.items())
    working = f"By the formula, {name} = {formula.told}. {read}. That gives {results}."
    confidence = FORMULA_CONFIDENCE * DOUBT_OF_AN_ITEM ** len(items.doubts)
    # A segment or a region that the question names would narrow it, and the formula takes the whole.
    others = (
        {*terms(asked.partition("?")[0])} - {*terms(" ".join([name, *(own.label for own in used)]))} - GENERAL_WORDS
    )
    confidence *= (
        DOUBT_OF_A_PART if any((label := {*terms(entry.label)}) and label <= others for entry in entries) else 1
    )
    # Another item, or a word such as "before", makes it a different measure from the one that is known.
    vocabulary = {term for labels in formulas.items.values() for label in labels for term in terms(label)}
    confidence *= DOUBT_OF_A_PART if (others - {"net", "total"}) & (vocabulary | _QUALIFIERS) else 1
    if is_across and is_averaged:
        mean = fmean(exact.values())
        outcome = Outcome(
            _printed(mean, formula), confidence, f"{working} Their mean is {_printed(mean, formula)}.", exact=mean
        )
    elif is_across:
        row = (
            name,
            *(f"{format_number(round(value, 4))}{'%' * (formula.unit == 'percent')}" for value in exact.values()),
        )
        over = solve(asked, Layout(kind="table", data=Data(("", *map(str, exact)), (row,))), context=asked)
        outcome = replace(over, confidence=confidence * over.confidence, working=f"{working} {over.working}", cells=())
    else:
        outcome = Outcome(texts[years[0]], confidence, working, exact=exact[years[0]])
    if is_averaged or not is_across:  # a change over the years has a unit of its own
        outcome = _in_its_unit(outcome, formula, question)
    return in_form(replace(outcome, is_amount=formula.unit == "amount"), form, scale), used


def _in_its_unit(outcome: Outcome, formula: Formula, question: str) -> Outcome:
    """Any quotient may be asked for as a percentage. With three decimals and no word of percent, it is a fraction."""
    says_percent = bool(re.search(r"percent|%", question, re.I))
    is_fine = (split_instructions(question)[1].decimals or 0) >= MIN_DECIMALS_OF_A_FRACTION
    unit = "percent" if says_percent else "ratio" if is_fine else formula.unit
    if outcome.exact is None or formula.unit in ("amount", unit):
        return outcome
    exact = outcome.exact * (100 if unit == "percent" else 0.01)
    answer = _printed(exact, replace(formula, unit=unit))
    return replace(outcome, answer=answer, exact=exact, working=f"{outcome.working} That is {answer}.")


def _as_printed(
    question: str, hits: Sequence[Hit], search: Callable[[str], Sequence[Hit]]
) -> tuple[Outcome, list[Entry]] | None:
    """In a long report, many tables mention an item. One that is asked for with no more said is the statements' own."""
    formulas, (asked, form) = load_formulas(), split_instructions(question)
    asked = asked.partition("?")[0].rpartition(":")[2]
    if (
        not hits
        or len(hits[0].place.document.numbers) < MIN_PAGES_OF_A_LONG_REPORT
        or len(years := years_in(asked)) != 1
        or not (named := formulas.item_in(asked))
    ):
        return None
    (formula, name), items = named, _Items(formulas, _figures(hits), search)
    others = (
        {term for term in terms(without_years(asked)) if not term.isdigit()}
        - {*terms(" ".join([name, *MONTHS]))}
        - _IDLE
    )
    if others or (value := _value(formula, items, years[0])) is None:
        return None
    if len(used := list(items.used.values())) > 1:
        return None
    (entry,) = used
    working, exact = f"{entry.label} ({entry.year}) is {entry.evidence.text}.", value / entry.scale
    confidence = FORMULA_CONFIDENCE * DOUBT_OF_AN_ITEM ** len(items.doubts)
    return in_form(
        Outcome(entry.evidence.text, confidence, working, exact=exact, is_amount=True),
        form,
        entry.scale,
    ), used


def _printed(value: float, formula: Formula) -> str:
    return format_number(rounded(value)) + "%" * (formula.unit == "percent")


def _value(formula: Formula, items: _Items, year: int | None) -> float | None:
    before = dict(items.used)
    value = items.formulas.value(
        formula, lambda key, back: items.value(key, year and year - back) if year or not back else None
    )
    if value is None:
        items.used = before
    return value


def _figures(hits: Sequence[Hit]) -> list[Entry]:
    return entries_of([hit for hit in hits if not isinstance(hit.element, Text)])


def _labelled(entries: Sequence[Entry], labels: Sequence[str]) -> list[tuple[int, Entry]]:
    """A label of several words also matches a longer one that starts with it, but ranks after all whole matches."""
    wanted, found = [terms(label) for label in labels], []
    for entry in (entry for entry in entries if "per" not in terms(entry.section)):
        own = terms(_ASIDE.sub("", entry.label))
        starts = [len(wanted) + at for at, label in enumerate(wanted) if len(label) > 2 and own[: len(label)] == label]
        if own in wanted:
            found.append((wanted.index(own), entry))
        elif starts and not {"equiti", "per", "noncontrol"}.intersection(own[3:]):
            found.append((starts[0], entry))
    return found
