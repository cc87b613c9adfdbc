"""What the engine makes of each element that a question may be about, and which of those to believe."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from relook.builtin.figures import with_ends_named
from relook.document.elements import Table
from relook.document.layout import UNREADABLE, Layout
from relook.geometry import Box
from relook.retrieval.library import Hit
from relook.retrieval.query import Query, without_places
from relook.tableqa.answers import key_of
from relook.tableqa.solving import Outcome, solve
from relook.text.numbers import parse_number
from relook.text.search import terms
from relook.trace.answer import Evidence

MAX_EVIDENCE = 200
# An element is e times less likely to be the one meant for each step of this size that it ranks below the best.
SCORE_STEP = 0.15
# Another place's answer is mentioned when it is at least this likely, beside the one that is given.
MIN_RIVAL_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Finding:
    hit: Hit
    layout: Layout | None
    outcome: Outcome
    evidence: tuple[Evidence, ...]

    @property
    def is_estimate(self) -> bool:
        """A figure that rests on a measured value. Which bar is tallest is no estimate."""
        marks, answer = self.layout.marks if self.layout else (), self.outcome.answer or ""
        used = [mark for mark in marks if mark.is_estimate and (mark.row, mark.column) in self.outcome.cells]
        is_a_label = bool(self.layout and self.layout.data) and any(answer == row[0] for row in self.layout.data.rows)  # type: ignore[union-attr]
        return bool(used) and parse_number(answer) is not None and not is_a_label

    @property
    def where(self) -> str:
        title = getattr(self.hit.element, "title", "") or getattr(self.hit.element, "label", "")
        name = f" of {PurePath(self.hit.place.document.name).name}" if self.hit.place.document.name else ""
        page = self.evidence[0].page if self.evidence else self.hit.place.page
        return f"page {page}{name}" + (f" ({title[:60]})" if title else "")


def in_cells(question: str, query: Query, hit: Hit, layout: Layout) -> Finding:
    outcome = solve(_in_its_words(with_ends_named(without_places(question), layout), query, layout), layout)
    if layout.warning and not _is_clear_of_it(question, outcome):
        outcome = Outcome(reason=layout.warning)
    element, name, evidence, legibility = hit.element, hit.place.document.name, [], 1.0
    for row, column in outcome.cells[:MAX_EVIDENCE]:
        if isinstance(element, Table) and element.data == layout.data:
            if cell := element.cell_at(row, column):
                evidence.append(Evidence(name, cell.page, cell.box, cell.text))
                legibility = min(legibility, cell.confidence)
        elif layout.data and (box := _place_of(row, column, layout)):
            evidence.append(Evidence(name, hit.place.page, box, layout.data.rows[row][column]))
    return Finding(
        hit, layout, replace(outcome, confidence=outcome.confidence * legibility), tuple(dict.fromkeys(evidence))
    )


def best_of(findings: Sequence[Finding], best_score: float) -> Finding:
    """Its confidence takes in the chance that another element was meant, and it says so if one disagrees."""

    def relevance(finding: Finding) -> float:
        return math.exp((finding.hit.score - best_score) / SCORE_STEP)

    def worth(finding: Finding) -> float:
        outcome = finding.outcome
        return relevance(finding) * outcome.confidence * (0.1 if outcome.reason else 1) * bool(outcome.answer)

    best = max(findings, key=worth)
    outcome = best.outcome
    if not (outcome.answer and worth(best)):
        return findings[0]
    rivals = [f for f in findings if f.outcome.answer and key_of(f.outcome.answer) != key_of(outcome.answer)]
    rival, working = max(rivals, key=worth, default=None), outcome.working
    share = worth(best) / (worth(best) + (worth(rival) if rival else 0))
    if rival and worth(rival) >= MIN_RIVAL_SHARE * worth(best):
        working += f" Two places disagree: this is from {best.where}, but {rival.where} gives {rival.outcome.answer}."
    confidence = outcome.confidence * share * min(1.0, relevance(best)) ** 0.5
    return replace(best, outcome=replace(outcome, confidence=confidence, working=working))


def _in_its_words(question: str, query: Query, layout: Layout) -> str:
    """With "sales" as "revenues", if that is what the table prints."""
    labels = {*layout.data.columns, *(row[0] for row in layout.data.rows)} if layout.data else set()
    printed = [set(terms(label)) for label in sorted(labels)] if query.others else []
    for phrase, names in query.others.items():
        wordings = [(None, set(phrase)), *((name, set(terms(name))) for name in names)]
        # A whole label beats part of one: "sales" is "Revenues" rather than "Cost of sales".
        fitting = [name for name, words in wordings if words in printed]
        fitting += [name for name, words in wordings if any(words <= own for own in printed)]
        if fitting and (other := fitting[0]) and (span := _span_of(phrase, question)):
            question = question[: span[0]] + other + question[span[1] :]
    return question


def _span_of(phrase: tuple[str, ...], question: str) -> tuple[int, int] | None:
    words = list(re.finditer(r"[\w&'’]+", question))
    spans = ((a.start(), b.end()) for at, a in enumerate(words) for b in words[at : at + 2 * len(phrase) + 1])
    return min(
        (s for s in spans if tuple(terms(question[slice(*s)])) == phrase), key=lambda s: s[1] - s[0], default=None
    )


def _place_of(row: int, column: int, layout: Layout) -> Box | None:
    # A label stands for its mark, where it has only one.
    own = [mark.box for mark in layout.marks if mark.row == row and column in (mark.column, 0)]
    if len(own) == 1:
        return own[0]
    if layout.categories:
        return layout.categories[row].box if 0 <= row < len(layout.categories) else None
    is_known = 0 <= row < len(layout.rows) and column < len(layout.columns)
    return layout.rows[row].box.clip(layout.columns[column].box) if is_known else None


def _is_clear_of_it(question: str, outcome: Outcome) -> bool:
    """The answer is sure, and neither it nor the question needs the text that could not be read."""
    is_latin = all(unicodedata.name(letter, "").startswith("LATIN") for letter in question if letter.isalpha())
    return is_latin and UNREADABLE not in f"{outcome.answer}{outcome.working}" and outcome.confidence >= 0.5
