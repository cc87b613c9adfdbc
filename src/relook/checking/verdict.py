"""Whether an answer follows from the document as it is printed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from relook.checking.arithmetic import Working, comes_to, computed
from relook.checking.citations import Citation, cited
from relook.checking.facts import DocumentFact, document_facts, likeness
from relook.checking.naming import Naming
from relook.document.elements import Element
from relook.retrieval.query import read_query
from relook.text.numbers import format_number, read_quantity
from relook.text.words import words_of
from relook.trace.answer import Check, Evidence

MAX_CITATIONS = 200
# A working may use these without citing them: halves, percentages, scales, and the parts of a year.
CONSTANTS = frozenset([1, 2, 4, 12, 60, 100, 365, 1e3, 1e6])

_FIGURE = re.compile(r"\d[\d,]*\.?\d*|\.\d+")


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: Check
    evidence: tuple[Evidence, ...] = ()
    fault: str = ""
    """Of a contradiction."""


def verify(
    question: str, answer: str, citations: Sequence[str], working: str, elements: Iterable[tuple[str, Element]]
) -> CheckResult:
    """`elements` are those that the answer may come from, each with its file's name, the likeliest first."""
    facts = [fact for file, element in elements for fact in document_facts(file, element)]
    naming, items = Naming(read_query(question), facts), [item.strip() for item in answer.split("||")]
    found = [cited(line, facts) for line in citations[:MAX_CITATIONS]]
    used = [citation.fact for citation in found if citation.fact]
    if faults := [citation.fault for citation in found if citation.fault]:
        return _verdict("contradicted", used, " ".join(faults[:5]))
    if not used:
        bare = _of_bare(items, facts, naming)
        return _verdict("contradicted", [], slip) if (slip := _slip(working, answer)) else bare
    if slip := _slip(working, answer):
        return _verdict("contradicted", used, slip)
    if len(used) < len(found):
        return _verdict("unchecked", used)
    if working.strip(" `.").casefold().startswith("count"):
        return _of_count(answer, used)
    if (sums := computed(working)) and len(sums.figures) > 1:
        return _of_working(sums, question, answer, found)
    return _of_reading(items, found, naming)


def _verdict(check: Check, facts: Iterable[DocumentFact], fault: str = "") -> CheckResult:
    return CheckResult(check, tuple(dict.fromkeys(fact.evidence for fact in facts)), fault)


def _slip(working: str, answer: str) -> str:
    """A fall may be given as its size."""
    sums = computed(working)
    if sums and len(sums.figures) > 1 and {comes_to(sums.value, answer), comes_to(abs(sums.value), answer)} == {False}:
        return f"{working.partition('=')[0].strip()} comes to {format_number(sums.value)}, not {answer}."
    return ""


def _of_count(answer: str, used: Sequence[DocumentFact]) -> CheckResult:
    """Of the rows that were cited, or of the cells if they are all in one row."""
    rows, texts = {(id(fact.element), fact.row) for fact in used}, {fact.text for fact in used}
    agrees = {comes_to(count, answer) for count in {len(used), len(rows) if len(rows) > 1 else len(used)}}
    if agrees == {False} and not comes_to(len(texts), answer):
        return _verdict("contradicted", used, f"{len(used)} cells were cited, but the answer is {answer}.")
    return _verdict("confirmed" if True in agrees else "unchecked", used)


def _of_working(sums: Working, question: str, answer: str, found: Sequence[Citation]) -> CheckResult:
    used = [citation.fact for citation in found if citation.fact]
    texts = [
        question,
        *(citation.quote for citation in found),
        *(f"{f.header} {f.text}" for f in used if not f.is_prose),
    ]
    known = {size for text in texts for size in _sizes(text)} | {abs(f.value) for f in used if f.value is not None}
    known |= {size / 100 for size in known} | CONSTANTS | {len(used)}
    unknown = [
        figure
        for figure in sums.figures
        if not any(abs(figure - size) <= 1e-9 * size for size in known)
        and not any(fact.is_estimate and fact.reads(str(figure)) for fact in used)
    ]
    agrees = comes_to(sums.value, answer) or comes_to(abs(sums.value), answer)
    return _verdict("confirmed" if agrees and not unknown else "unchecked", used)


def _sizes(text: str) -> list[float]:
    return [quantity.value() for digits in _FIGURE.findall(text) if (quantity := read_quantity(digits.rstrip(".,")))]


def _of_reading(items: Sequence[str], found: Sequence[Citation], naming: Naming) -> CheckResult:
    """Each item is a value that was cited, one of its labels, or words of a quote."""
    used = [citation.fact for citation in found if citation.fact]

    def is_read(item: str) -> bool:
        labels = (label for fact in used for label in (*fact.labels[:1], fact.header))
        quotes = [citation.quote for citation in found if citation.quote]
        return (
            any(fact.reads(item) for fact in used)
            or any(likeness(item, label) > 0.5 for label in labels if not read_quantity(item) or _is_year(item))
            or any(likeness(item, label) == 1 for fact in used for label in fact.labels if not read_quantity(item))
            or any(
                _holds(text, item) for text in (*quotes, *(f.text for f in used if not f.is_prose and f.value is None))
            )
        )

    if not all(map(is_read, items)):
        is_misread = len(items) == len(used) == 1 and not used[0].is_prose and read_quantity(used[0].text)
        if is_misread and read_quantity(items[0]) and used[0] in naming.named() and naming.is_all_of_it(used[0]):
            return _verdict("contradicted", used, f"{used[0].name} is printed as {used[0].text}, not {items[0]}.")
        return _verdict("unchecked", used)
    is_one_cell = len(items) == len(used) == 1 and not used[0].is_prose and used[0].reads(items[0])
    mistaken = _mistaken(items[0], used, naming) if is_one_cell else None
    return mistaken or _verdict("confirmed", sorted(used, key=lambda fact: not any(map(fact.reads, items))))


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def _holds(text: str, item: str) -> bool:
    return bool(words_of(item)) and f" {' '.join(words_of(item))} " in f" {' '.join(words_of(text))} "


def _mistaken(item: str, printing: Sequence[DocumentFact], naming: Naming) -> CheckResult | None:
    """The question names one value outright, and the answer is another of that table."""
    named = naming.named()
    if not named or any(fact.reads(item) for fact in named):
        return None
    meant = named[0]
    is_near = any(f.element is meant.element and (f.row == meant.row or f.column == meant.column) for f in printing)
    if is_near and len({fact.text for fact in named}) == 1 and naming.is_all_of_it(meant) and not meant.is_doubtful:
        return _verdict("contradicted", [meant], f"{meant.name} is printed as {meant.text}, not {item}.")
    return _verdict("unchecked", printing) if is_near else None


def _of_bare(items: Sequence[str], facts: Sequence[DocumentFact], naming: Naming) -> CheckResult:
    """With nothing cited, it is looked for wherever it is printed."""
    named = naming.named()
    if all(any(fact.reads(item) for fact in named) for item in items) and all(any(map(f.reads, items)) for f in named):
        return _verdict("confirmed", named)
    places = [[fact for fact in facts if not fact.is_prose and fact.reads(item)] for item in items]
    if len(items) == 1 and (mistaken := _mistaken(items[0], places[0], naming)):
        return mistaken
    located = []
    for item, cells in zip(items, places, strict=True):
        own = cells or [fact for fact in facts if fact.is_prose and len(item) > 1 and _holds(fact.text, item)]
        scores = [len(naming.of_row(fact) | naming.of_column(fact)) + naming.of_prose(fact) for fact in own]
        best = [fact for score, fact in zip(scores, own, strict=True) if score == max(scores)]
        # A small number is printed somewhere by chance, when it was in fact counted.
        is_chance = item.isdecimal() and len(item) < 3 and not any(naming.of_row(f) or naming.of_prose(f) for f in best)
        located += best if len(best) == 1 and not is_chance else []
    return _verdict("unchecked", located)
