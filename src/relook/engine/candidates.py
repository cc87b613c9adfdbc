"""The answers that are printed: a fact, a part of one, or a whole sentence."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from relook.document.elements import Field, Table
from relook.document.layout import Layout
from relook.engine.facts import Fact, Span, value_spans
from relook.engine.question import Question
from relook.engine.retrieve import Ranked, Ranking, Slot
from relook.models.loglinear import Traits, log_odds
from relook.retrieval.library import Hit
from relook.tableqa.outcome import Outcome
from relook.tableqa.phrases import listing
from relook.text.sentences import sentence_spans
from relook.trace.answer import Evidence

Kind = Literal["measure", "program", "operation", "fact", "span", "part", "sentence"]
"""Where several give one answer, it is explained by the first of these."""

FACTS, SENTENCES = 6, 2
FACTS_PARTED, PARTS = 3, 2
# A passage that scores this far below the best is not worth reading, nor a table searching.
FAR_BELOW = 7.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Candidate:
    kind: Kind
    outcome: Outcome
    hit: Hit
    evidence: tuple[Evidence, ...]
    traits: Traits = field(default_factory=dict)
    """What its own source thinks of it."""
    facts: tuple[Fact, ...] = ()
    sources: tuple[Ranked, ...] = ()
    span: Span | None = None
    """In its first source."""
    layout: Layout | None = None
    """Of the one table or chart that has the outcome's cells."""
    scale: float | None = None

    @property
    def answer(self) -> str:
        return self.outcome.answer or ""


def from_facts(question: Question, ranking: Ranking) -> Iterator[Candidate]:
    whole = math.log(1 + sum(math.exp(slot.score) for slot in ranking.slots))
    for slot in ranking.slots[:FACTS]:
        candidate = of_a_fact(question, slot)
        traits = {"chance": log_odds(math.exp(slot.score - whole)), "is first": slot is ranking.slots[0]}
        traits |= {
            "is a header": bool(slot.fact.cell and slot.fact.cell[0] < 0),
            "is a tick": candidate.answer != slot.fact.text,
        }
        yield replace(candidate, traits=traits | {"lag": max(-9.0, slot.score - ranking.slots[0].score) / 3})


def of_a_fact(question: Question, slot: Slot) -> Candidate:
    fact, passage = slot.fact, slot.source.passage
    if passage.kind in ("row", "field"):
        working = f"“{fact.name}” reads {fact.text}." if fact.name else f"The row reads: “{passage.body}”"
    else:
        working = f"The text says: “{passage.text[slice(*sentence_at(slot.source, fact.span))]}”"
    outcome = Outcome(_said(question, slot), working=working, is_amount=fact.number is not None)
    return resting_on([slot], "fact", outcome, {})


def from_parts(ranking: Ranking) -> Iterator[Candidate]:
    """A cell or a field may hold several values, and a line may hold a label with its value."""
    for slot in ranking.slots[:FACTS_PARTED]:
        text, start = slot.fact.text, slot.fact.span[1] - len(slot.fact.text)
        is_whole = slot.fact.value is not None or slot.source.passage.kind == "prose"
        if not is_whole and slot.source.passage.text[start : slot.fact.span[1]] == text:
            spans = {*value_spans(text), *((found.end(), len(text)) for found in re.finditer(r": +(?=\S)", text))}
            places = {(start + a, start + b) for a, b in spans - {(0, len(text))}}
            scored = [
                (slot.source.scored.of(place)[0], place)
                for place in places - {f.span for f in slot.source.passage.facts}
            ]
            for score, span in sorted(scored, reverse=True)[:PARTS]:
                traits = {"gain": (score - slot.score) / 3, "is the only one": len(scored) == 1}
                yield quoted(
                    "part",
                    slot.source,
                    span,
                    traits | {"follows a label": text[: span[0] - start].rstrip()[-1:] == ":"},
                )


def resting_on(slots: Sequence[Slot], kind: Kind, outcome: Outcome, traits: Traits) -> Candidate:
    hit, facts = slots[0].source.hit, tuple(slot.fact for slot in slots)
    labels = [replace(s, fact=s.source.passage.facts[0]) for s in slots[:1] if s.fact.cell and kind == "fact"]
    layout, scales = None, {fact.scale for fact in facts}
    if isinstance(hit.element, Table) or facts[0].cell:
        cells = [
            s.fact.cell for s in slots if s.source.hit.element is hit.element and s.fact.cell and s.fact.cell[0] >= 0
        ]
        if len(cells) == len(slots) and hasattr(hit.element, "layout"):
            cells += [(row, 0) for row, _ in cells if (row, 0) not in cells]
            rows, columns = (tuple(sorted(set(axis))) for axis in zip(*cells, strict=True))
            outcome = replace(
                outcome, rows=rows, columns=columns, cells=tuple(cells), selection=f"Take {_rows(facts)}."
            )
            layout = hit.element.layout(hit.place.page)
    return Candidate(
        kind=kind,
        outcome=outcome,
        hit=hit,
        evidence=tuple(dict.fromkeys(map(_evidence_of, (*slots, *labels)))),
        traits=traits,
        facts=facts,
        sources=tuple(dict.fromkeys(slot.source for slot in slots)),
        span=facts[0].span if len(facts) == 1 else None,
        layout=layout,
        scale=scales.pop() if len(scales) == 1 and outcome.is_amount else None,
    )


def _rows(facts: Sequence[Fact]) -> str:
    names = list(dict.fromkeys(fact.labels[1] or fact.text for fact in facts))
    return f"the row{'s' * (len(names) > 1)} {listing(names, 'marked here')}"


def from_sentences(ranking: Ranking) -> Iterator[Candidate]:
    for source in ranking.ranked[:SENTENCES]:
        if source.passage.kind == "prose":
            yield quoted("sentence", source, best_sentence(source), {})


def best_sentence(source: Ranked) -> Span:
    if not len(source.scored.tokens):  # it has only signs that the ranker drops
        return source.passage.start, len(source.passage.text)
    first, last = source.scored.offsets[source.scored.tokens[:, 0].argmax()].tolist()
    return sentence_at(source, (max(first, source.passage.start), last))


def quoted(kind: Kind, source: Ranked, span: Span, traits: Traits) -> Candidate:
    passage = source.passage
    answer, sentence = passage.text[slice(*span)].strip(" ,;:"), passage.text[slice(*sentence_at(source, span))]
    facts = tuple(fact for fact in passage.facts if fact.span[0] < span[1] and span[0] < fact.span[1])
    evidence = replace(source.evidence, box=passage.box_of(span), text=sentence)
    outcome = Outcome(answer, working=f"The text says: “{sentence}”", is_amount=True)
    return Candidate(
        kind=kind,
        outcome=outcome,
        hit=source.hit,
        evidence=(evidence,),
        traits=traits,
        facts=facts,
        sources=(source,),
        span=span,
    )


def _evidence_of(slot: Slot) -> Evidence:
    """A figure in prose is shown with its sentence."""
    if slot.source.passage.kind in ("row", "field"):
        return slot.evidence
    return replace(slot.evidence, text=slot.source.passage.text[slice(*sentence_at(slot.source, slot.fact.span))])


def sentence_at(source: Ranked, span: Span) -> Span:
    start, body = source.passage.start, source.passage.body
    sentences = [(start + a, start + b) for a, b in sentence_spans(body) if start + a < span[1] and span[0] < start + b]
    first, last = (sentences[0][0], sentences[-1][1]) if sentences else (start, start + len(body))
    return first, first + len(source.passage.text[first:last].rstrip())


def _said(question: Question, slot: Slot) -> str:
    """A tick is a yes or a no, or else stands for the option that it picks. An empty box beside "No" says nothing."""
    fact, element = slot.fact, slot.source.passage.element
    is_a_box = isinstance(element, Field) and fact.text == element.text
    state = element.is_ticked if isinstance(element, Field) and is_a_box else None
    if not isinstance(is_ticked := fact.value if state is None else state, bool):
        return fact.text
    if fact.labels[-1].lower() in ("yes", "no"):
        return fact.labels[-1].capitalize() * is_ticked
    return fact.labels[-1] if is_ticked and is_a_box and not question.wants_yes_or_no else ("No", "Yes")[is_ticked]
