"""Find what a model says that it used: `row | column | text`, `label | text`, or words of a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from relook.checking.facts import MIN_LIKENESS, DocumentFact, likeness
from relook.text.words import words_of

MIN_WORDS_OF_A_QUOTE = 2


@dataclass(frozen=True, slots=True)
class Citation:
    fact: DocumentFact | None
    """None if nothing like it was found."""
    fault: str = ""
    """How the document differs from it."""
    quote: str = ""


def cited(line: str, facts: Sequence[DocumentFact]) -> Citation:
    *labels, text = (part.strip(" \"'“”`*") for part in line.split("|"))
    labels = [re.sub(r" #\d+$|^#\d+$", "", label) for label in labels]
    return _in_cells(labels, text, facts) if labels else _in_prose(text, facts)


def _in_cells(labels: Sequence[str], text: str, facts: Sequence[DocumentFact]) -> Citation:
    *rows, column = labels if len(labels) > 1 else (*labels, "")

    def fit(fact: DocumentFact) -> float:
        names = (*fact.labels, fact.section, f"{fact.section} {fact.labels[0]}" if fact.labels else "", fact.text)
        # A row is usually named by its first cell.
        by_row = min(max(likeness(row, name) - 0.01 * bool(at) for at, name in enumerate(names)) for row in rows)
        by_column = likeness(column, fact.header) if column else 1.0
        return max(by_row, 0) * by_column if any(rows) else by_column * 0.1

    fits = [(fit(fact), fact) for fact in facts if not fact.is_prose and (not column or likeness(column, fact.header))]
    best = max((score for score, _ in fits), default=0)
    placed = [fact for score, fact in fits if score and score >= best - 0.05]
    if agreeing := next((fact for fact in placed if fact.reads(text)), None):
        return Citation(agreeing)
    if not placed or best < 0.5 or placed[0].is_doubtful:
        return Citation(None)
    return Citation(placed[0], f"{placed[0].name} is printed as {placed[0].text}, not {text}.")


def _in_prose(quote: str, facts: Sequence[DocumentFact]) -> Citation:
    words = " ".join(words_of(quote))
    if len(words.split()) < MIN_WORDS_OF_A_QUOTE:
        return Citation(None)
    # A quote may run over the end of a sentence, so it is looked for in whole paragraphs.
    paragraphs: dict[int, list[DocumentFact]] = {}
    for fact in (fact for fact in facts if fact.is_prose):
        paragraphs.setdefault(id(fact.element), []).append(fact)
    texts = [(" ".join(word for fact in own for word in words_of(fact.text)), own) for own in paragraphs.values()]
    texts = [(text, own) for text, own in texts if len(text) > 0.9 * len(words)]
    text, sentences = max(texts, key=lambda pair: fuzz.partial_ratio(words, pair[0]), default=("", []))
    if fuzz.partial_ratio(words, text) < MIN_LIKENESS:
        return Citation(None)
    sentence = max(sentences, key=lambda fact: fuzz.partial_ratio(words, " ".join(words_of(fact.text))))
    if wrong := [word for word in words.split() if word[0].isdigit() and word not in text.split()]:
        return Citation(sentence, f"The sentence has no {wrong[0]}. It reads: {sentence.text}")
    # Words that only come close to the print may point to the place, but they prove nothing.
    return Citation(sentence, quote=quote if words in text else sentence.text)
