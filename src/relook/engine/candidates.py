"""The answers that are printed: a fact, a part of one, or a whole sentence."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Literal

from relook.document.elements import Field, Structured
from relook.document.layout import Layout
from relook.engine.facts import Fact, Span, overlap, value_spans
from relook.engine.question import Question
from relook.engine.retrieve import Ranked, Ranking, Slot
from relook.models.loglinear import Traits, log_odds
from relook.retrieval.library import Hit
from relook.tableqa.outcome import Outcome
from relook.tableqa.phrases import taking
from relook.text.sentences import sentence_spans
from relook.trace.answer import Evidence

Kind = Literal["measure", "program", "operation", "fact", "span", "part", "sentence"]
"""Where several give one answer, it is explained by the first of these."""

FACTS, SENTENCES = 6, 2
FACTS_PARTED, PARTS = 3, 2
# A passage that scores this far below the best is not worth reading, nor a table searching.
FAR_BELOW = 7.0


@dataclass(frozen=True, eq=False)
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

    def overlaps(self, other: "Candidate") -> bool:
        """Whether the two quote some of the same characters."""
        return bool(self.span and other.span and self.sources[0] is other.sources[0] and overlap(self.span, other.span))

    @property
    def where(self) -> str:
        """Such as "page 3 of report.pdf (Balance sheet)"."""
        element, name = self.hit.element, PurePath(self.hit.place.document.name).name
        title = getattr(element, "title", "") or getattr(element, "label", "")
        page = self.evidence[0].page if self.evidence else self.hit.place.page
        return f"page {page}" + (f" of {name}" if name else "") + (f" ({title[:60]})" if title else "")


def from_facts(question: Question, ranking: Ranking) -> Iterator[Candidate]:
    whole = math.log(1 + sum(math.exp(slot.score) for slot in ranking.slots))
    for slot in ranking.slots[:FACTS]:
        candidate = of_a_fact(question, slot)
        traits = {
            "chance": log_odds(math.exp(slot.score - whole)),
            "is first": slot is ranking.slots[0],
            "lag": max(-9.0, slot.score - ranking.slots[0].score) / 3,
            "is a header": bool(slot.fact.cell and slot.fact.cell[0] < 0),
            "is a tick": candidate.answer != slot.fact.text,
        }
        yield replace(candidate, traits=traits)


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
            places -= {fact.span for fact in slot.source.passage.facts}
            for score, span in sorted(((slot.source.scored.of(at)[0], at) for at in places), reverse=True)[:PARTS]:
                traits = {"gain": (score - slot.score) / 3, "is the only one": len(places) == 1}
                traits["follows a label"] = text[: span[0] - start].rstrip().endswith(":")
                yield quoted("part", slot.source, span, traits)


def resting_on(slots: Sequence[Slot], kind: Kind, outcome: Outcome, traits: Traits) -> Candidate:
    hit, facts = slots[0].source.hit, tuple(slot.fact for slot in slots)
    labels = [replace(s, fact=s.source.passage.facts[0]) for s in slots[:1] if s.fact.cell and kind == "fact"]
    layout, scales = None, {fact.scale for fact in facts}
    cells = [s.fact.cell for s in slots if s.source.hit.element is hit.element and s.fact.cell and s.fact.cell[0] >= 0]
    if len(cells) == len(slots) and isinstance(hit.element, Structured):
        cells += [(row, 0) for row, _ in cells if (row, 0) not in cells]
        rows, columns = (tuple(sorted(set(axis))) for axis in zip(*cells, strict=True))
        selection = taking(fact.labels[1] or fact.text for fact in facts)
        outcome = replace(outcome, rows=rows, columns=columns, cells=tuple(cells), selection=selection)
        layout = hit.element.layout(hit.place.page)
    evidence = tuple(dict.fromkeys(map(_evidence_of, (*slots, *labels))))
    sources, span = tuple(dict.fromkeys(slot.source for slot in slots)), facts[0].span if len(facts) == 1 else None
    scale = scales.pop() if len(scales) == 1 and outcome.is_amount else None
    return Candidate(kind, outcome, hit, evidence, traits, facts, sources, span, layout, scale)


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
    facts = tuple(fact for fact in passage.facts if overlap(fact.span, span))
    evidence = replace(source.evidence, box=passage.box_of(span), text=sentence)
    outcome = Outcome(answer, working=f"The text says: “{sentence}”", is_amount=True)
    return Candidate(kind, outcome, source.hit, (evidence,), traits, facts, (source,), span)


def _evidence_of(slot: Slot) -> Evidence:
    """A number in prose is shown with its sentence."""
    if slot.source.passage.kind in ("row", "field"):
        return slot.evidence
    return replace(slot.evidence, text=slot.source.passage.text[slice(*sentence_at(slot.source, slot.fact.span))])


def sentence_at(source: Ranked, span: Span) -> Span:
    start, body = source.passage.start, source.passage.body
    sentences = [(start + a, start + b) for a, b in sentence_spans(body) if overlap((start + a, start + b), span)]
    first, last = (sentences[0][0], sentences[-1][1]) if sentences else (start, start + len(body))
    return first, first + len(source.passage.text[first:last].rstrip())


def _said(question: Question, slot: Slot) -> str:
    """A tick is a yes or a no, or else stands for the option that it picks. An empty box beside "No" says nothing."""
    fact, element = slot.fact, slot.element
    is_a_box = isinstance(element, Field) and fact.text == element.text
    state = element.is_ticked if isinstance(element, Field) and is_a_box else None
    if not isinstance(is_ticked := fact.value if state is None else state, bool):
        return fact.text
    if not fact.labels:  # a tick that stands alone may be a bullet
        return ""
    if fact.labels[-1].lower() in ("yes", "no"):
        return fact.labels[-1].capitalize() if is_ticked else ""
    if is_ticked and is_a_box and not question.wants_yes_or_no:
        return fact.labels[-1]
    return "Yes" if is_ticked else "No"
