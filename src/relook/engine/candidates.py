"""The answers that are printed: a fact, a span of a passage, or its whole sentence."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal

from relook.document.elements import Field, Table
from relook.document.layout import Layout
from relook.engine.facts import Fact, Span, value_spans
from relook.engine.question import Question
from relook.engine.retrieve import Ranked, Ranking, Slot
from relook.models import reader
from relook.models.loglinear import Traits, log_odds
from relook.retrieval.library import Hit
from relook.tableqa.outcome import Outcome
from relook.tableqa.phrases import listing
from relook.text.sentences import sentence_spans
from relook.trace.answer import Evidence

Kind = Literal["measure", "program", "operation", "fact", "span", "part", "sentence"]
"""Where several give one answer, it is explained by the first of these."""

FACTS, PASSAGES_READ, SPANS, SENTENCES, MAX_SPAN_TOKENS = 6, 6, 3, 2, 48
FACTS_PARTED, PARTS = 3, 2
# A passage that scores this far below the best is not worth reading, nor a table searching.
FAR_BELOW = 7.0
# A cell of fewer words is an answer only as a whole.
MIN_WORDS_READ, MIN_WISH_FOR_A_VALUE = 4, 0.3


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
        fact, passage = slot.fact, slot.source.passage
        answer, name = _said(question, slot), fact.name
        if passage.kind in ("row", "field"):
            working = f"“{name}” reads {fact.text}." if name else f"The row reads: “{passage.body}”"
        else:
            working = f"The text says: “{passage.text[slice(*_sentence_at(slot.source, fact.span))]}”"
        traits = {"chance": log_odds(math.exp(slot.score - whole)), "is first": slot is ranking.slots[0]}
        traits |= {"is a header": bool(fact.cell and fact.cell[0] < 0), "is a tick": answer != fact.text}
        traits |= {"lag": max(-9.0, slot.score - ranking.slots[0].score) / 3}
        yield resting_on([slot], "fact", Outcome(answer, working=working, is_amount=fact.number is not None), traits)


def from_parts(ranking: Ranking) -> Iterator[Candidate]:
    """A cell or a field may hold several values, and a line may hold a label with its value."""
    for slot in ranking.slots[:FACTS_PARTED]:
        text, start = slot.fact.text, slot.fact.span[1] - len(slot.fact.text)
        is_whole = slot.fact.value is not None or slot.source.passage.kind == "prose"
        if not is_whole and slot.source.passage.text[start : slot.fact.span[1]] == text:
            spans = {*value_spans(text), *((found.end(), len(text)) for found in re.finditer(r": +(?=\S)", text))}
            places = {(start + a, start + b) for a, b in spans - {(0, len(text))}}
            scored = [
                (slot.source.scored.of(own)[0], own) for own in places - {f.span for f in slot.source.passage.facts}
            ]
            for score, span in sorted(scored, reverse=True)[:PARTS]:
                traits = {"gain": (score - slot.score) / 3, "is the only one": len(scored) == 1}
                yield _quoted(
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
            rows, columns = (tuple(sorted(set(own))) for own in zip(*cells, strict=True))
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


def passages_to_read(ranking: Ranking) -> list[Ranked]:
    """Tables of figures need no reader, and so no download."""

    def has_words(own: Ranked) -> bool:
        is_long = any(len(fact.text.split()) >= MIN_WORDS_READ for fact in own.passage.facts)
        return own.passage.kind in ("prose", "line") or (is_long and ranking.intents["value"] > MIN_WISH_FOR_A_VALUE)

    floor = ranking.ranked[0].scored.relevance - FAR_BELOW
    return [own for own in ranking.ranked[:PASSAGES_READ] if own.scored.relevance > floor and has_words(own)]


def from_reading(question: Question, passages: Sequence[Ranked]) -> Iterator[Candidate]:
    starts = [0, *accumulate(len(own.passage.text) + 1 for own in passages)]
    parts = [
        (start + own.passage.start, start + len(own.passage.text)) for start, own in zip(starts, passages, strict=False)
    ]
    text, is_read = "\n".join(own.passage.text for own in passages), passages and reader.is_available()
    found = reader.find_spans(question.text, text, parts, MAX_SPAN_TOKENS) if is_read else []
    picks = sorted(((pick, at) for at, own in enumerate(found) for pick in own), key=lambda own: -own[0].margin)
    whole = sum(math.exp(span.margin) for span, _ in picks)
    pointed = [(passages[at], (span.start - starts[at], span.stop - starts[at])) for span, at in picks[:SPANS]]
    for place, ((pick, _), spot) in enumerate(zip(picks, pointed, strict=False)):
        traits = {"chance": log_odds(math.exp(pick.margin) / whole), "margin": pick.margin / 3, "is first": not place}
        yield _quoted("span", *spot, traits)
    del pointed[1:]
    for own in passages[:SENTENCES]:
        first, last = own.scored.offsets[own.scored.tokens[:, 0].argmax()].tolist()
        pointed.append((own, (max(first, own.passage.start), last)))
    for own, span in dict.fromkeys((own, _sentence_at(own, span)) for own, span in pointed):
        if own.passage.kind == "prose":
            yield _quoted("sentence", own, span, {})


def _quoted(kind: Kind, source: Ranked, span: Span, traits: Traits) -> Candidate:
    passage = source.passage
    answer, sentence = passage.text[slice(*span)].strip(" ,;:"), passage.text[slice(*_sentence_at(source, span))]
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
    return replace(slot.evidence, text=slot.source.passage.text[slice(*_sentence_at(slot.source, slot.fact.span))])


def _sentence_at(source: Ranked, span: Span) -> Span:
    start, body = source.passage.start, source.passage.body
    own = [(start + a, start + b) for a, b in sentence_spans(body) if start + a < span[1] and span[0] < start + b]
    first, last = (own[0][0], own[-1][1]) if own else (start, start + len(body))
    return first, first + len(source.passage.text[first:last].rstrip())


def _said(question: Question, slot: Slot) -> str:
    """A tick is a yes or a no, or else stands for the option that it picks."""
    fact, element = slot.fact, slot.source.passage.element
    is_ticked = element.is_ticked if isinstance(element, Field) and element.is_ticked is not None else fact.value
    if not isinstance(is_ticked, bool):
        return fact.text
    is_an_option = isinstance(element, Field) and (
        not question.wants_yes_or_no or element.label.lower() in ("yes", "no")
    )
    return fact.labels[-1] if is_ticked and is_an_option else ("No", "Yes")[is_ticked]
