"""Find what a model says that it used: `row | column | text`, `label | text`, or words of a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from relook.document.elements import DOUBTFUL, Text
from relook.engine.checking.amounts import Amount
from relook.engine.facts import Fact, Passage
from relook.retrieval.library import Hit
from relook.tableqa.answers import key_of
from relook.text.words import has_run, plain, words_of
from relook.trace.answer import Evidence

MIN_WORDS_OF_A_QUOTE = 2
MIN_LIKENESS = 88  # of 100
# A value is said to be printed otherwise only when its labels leave no doubt which one was meant.
MIN_FIT_TO_CONTRADICT = 0.8

Passages = Sequence[tuple[Hit, Passage]]


@dataclass(frozen=True, slots=True)
class Citation:
    evidence: Evidence | None = None
    """None if nothing like it was found."""
    fact: Fact | None = None
    fault: str = ""
    """How the document differs from it."""


def cited(line: str, passages: Passages) -> Citation:
    *labels, text = (part.strip(" \"'“”`*") for part in line.split("|"))
    labels = [re.sub(r" #\d+$|^#\d+$", "", label) for label in labels]
    found = _in_cells(labels, text, passages) if labels else Citation()
    return found if found.evidence else _in_prose(text, passages)


def reads(fact: Fact, text: str) -> bool:
    """A citation may leave a cost's brackets out. It is the answer that must have the sign."""
    amount = Amount(fact.number or 0, fact.scale, fact.is_percent, "%", fact.is_estimate)
    is_number = fact.number is not None and amount.is_said_by(text, signed="(" not in fact.text)
    return is_number or key_of(text) == key_of(fact.text)


def _in_cells(labels: Sequence[str], text: str, passages: Passages) -> Citation:
    *rows, column = labels if len(labels) > 1 else (*labels, "")
    fits = []
    for hit, passage in (passage for passage in passages if passage[1].kind in ("row", "field")):
        section, key, *_ = passage.facts[-1].labels
        names = [key, f"{section} {key}", section, *(fact.text for fact in passage.facts)]
        # A row is usually named by its first cell.
        by_row = min(max(likeness(row, name) - 0.01 * (at > 1) for at, name in enumerate(names)) for row in rows)
        for fact in passage.facts if by_row > 0 or not any(rows) else ():
            by_column = max(likeness(column, name) for name in _headers(passage, fact)) if column else 1.0
            evidence = Evidence(hit.place.document.name, fact.page, fact.box, fact.text)
            fits.append((by_column * (by_row if any(rows) else 0.1), evidence, fact))
    fits.sort(key=lambda fit: -fit[0])
    best = fits[0][0] if fits else 0
    placed = [(evidence, fact) for fit, evidence, fact in fits if fit > 0 and fit >= best - 0.05]
    # Under a header that relook read otherwise, the row and the value still find it.
    near = placed if best > 0 else [(evidence, fact) for _, evidence, fact in fits if any(rows)]
    if agreeing := next((pair for pair in near if reads(pair[1], text)), None):
        return Citation(*agreeing)
    is_doubtful = any(fact.confidence < DOUBTFUL or fact.is_estimate for _, fact in placed)
    if best < MIN_FIT_TO_CONTRADICT or not column or is_doubtful:
        holding = (Citation(place, fact) for _, place, fact in fits if has_run(words_of(fact.text), words_of(text)))
        return next(holding, Citation()) if any(rows) else Citation()
    evidence, fact = placed[0]
    if has_run(words_of(fact.text), words_of(text)) or has_run(words_of(text), words_of(fact.text)):
        return Citation(evidence, fact)
    return Citation(evidence, fact, f"{fact.name} is printed as {fact.text}, not {text}.")


def _headers(passage: Passage, fact: Fact) -> list[str]:
    data = getattr(passage.element, "data", None)
    return [fact.labels[-1], *([data.columns[fact.cell[1]]] if data and fact.cell else [])]


def _in_prose(quote: str, passages: Passages) -> Citation:
    words = " ".join(words_of(quote))
    if len(words.split()) < MIN_WORDS_OF_A_QUOTE:
        return Citation()
    # A quote may run over the end of a passage, so it is looked for in whole paragraphs.
    prose = [(hit, passage) for hit, passage in passages if passage.kind != "row"]
    texts = {id(p.element): (hit, p.element.text if isinstance(p.element, Text) else p.body) for hit, p in prose}
    printed = [(" ".join(words_of(text)), hit) for hit, text in texts.values() if len(text) > 0.9 * len(words)]
    text, hit = max(printed, key=lambda pair: fuzz.partial_ratio(words, pair[0]), default=("", None))
    if not hit or fuzz.partial_ratio(words, text) < MIN_LIKENESS:
        return Citation()
    in_element = (passage for _, passage in passages if passage.element is hit.element)
    passage = max(in_element, key=lambda each: fuzz.partial_ratio(words, " ".join(words_of(each.body))))
    is_exact = isinstance(hit.element, Text) and quote in hit.element.text
    box = hit.element.box_of(quote) if is_exact and isinstance(hit.element, Text) else passage.box
    evidence = Evidence(hit.place.document.name, passage.page, box, quote if is_exact else passage.body)
    wrong = [word for word in words.split() if word[0].isdigit() and word not in text.split()]
    return Citation(evidence, fault=f"The sentence has no {wrong[0]}. It reads: {passage.body}" if wrong else "")


def likeness(said: str, printed: str) -> float:
    """Rate how alike two labels are, from 0 to 1. Their numbers must agree, and the model may shorten a header."""
    if not (said and printed):
        return 0.0
    if key_of(said) == key_of(printed):
        return 1.0
    said, printed = plain(said), plain(printed)
    if not set(re.findall(r"\d+(?:\.\d+)?", said)) <= set(re.findall(r"\d+(?:\.\d+)?", printed)):
        return 0.0
    if (ratio := fuzz.ratio(said, printed)) >= MIN_LIKENESS:
        return ratio / 101
    words = set(re.findall(r"\w+", said))
    return 0.5 + ratio / 400 if words and words <= set(re.findall(r"\w+", printed)) else 0.0
