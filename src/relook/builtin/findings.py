"""What the engine makes of each element that a question may be about, and which of those to believe."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath

from relook.builtin.figures import with_points_named
from relook.builtin.ledger import Entry, as_table, entries_of
from relook.builtin.legibility import legibility
from relook.builtin.subjects import without_subject
from relook.builtin.ticks import in_ticks
from relook.document.elements import Structured, Table, Text, words_in
from relook.document.layout import UNREADABLE, Layout
from relook.geometry import Box
from relook.loglinear import Weights
from relook.retrieval.library import Hit
from relook.retrieval.query import Query, without_places
from relook.tableqa.absence import absent_in_text
from relook.tableqa.answers import SEPARATOR, key_of
from relook.tableqa.engine import WEIGHTS
from relook.tableqa.forms import in_form
from relook.tableqa.solving import MAX_DOUBTED_CONFIDENCE, Outcome, solve
from relook.text.instructions import split_instructions
from relook.text.numbers import parse_number, parse_quantity
from relook.text.search import terms
from relook.textqa.solving import FILE_NAME as SPANS_FILE
from relook.textqa.solving import quote
from relook.trace.answer import Evidence

MAX_EVIDENCE = 200
# An element is e times less likely to be the one meant for each step of this size that it ranks below the best.
SCORE_STEP = 0.15
# Another place's answer is mentioned when it is at least this likely, beside the one that is given.
MIN_RIVAL_SHARE = 0.5
# Figures from different places may be of different things, under labels that look alike.
LEDGER_CONFIDENCE = 0.75
# A table is seldom the one meant if figures from several places, which fit well, account for more of the question.
PARTIAL_RELEVANCE, MIN_COMPOSED_CONFIDENCE = 0.2, 0.4
MAX_CONTEXT_PAGES = 200


@dataclass(frozen=True, slots=True)
class Finding:
    hit: Hit
    layout: Layout | None
    outcome: Outcome
    evidence: tuple[Evidence, ...]
    is_composed: bool = False
    """Its figures are from several elements or sentences."""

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
    asked = _in_its_words(with_points_named(_bare(question, hit), layout), query, layout)
    # The columns of these are different things about one point, and not series of one thing.
    is_listing = getattr(hit.element, "chart", "") in ("scatter", "box", "intervals")
    outcome = (layout.data and in_ticks(query.text, layout.data)) or solve(
        asked, replace(layout, kind="table") if is_listing else layout, _context(question, hit)
    )
    if layout.warning and not _is_clear_of_it(question, outcome):
        outcome = Outcome(reason=layout.warning)
    element, name, evidence = hit.element, hit.place.document.name, []
    for row, column in outcome.cells[:MAX_EVIDENCE]:
        if isinstance(element, Table) and element.data == layout.data:
            if cell := element.cell_at(row, column):
                evidence.append(Evidence(name, cell.page, cell.box, cell.text))
        elif layout.data and (box := _place_of(row, column, layout)):
            evidence.append(Evidence(name, hit.place.page, box, layout.data.rows[row][column]))
    confidence = outcome.confidence * legibility(element, outcome)
    return Finding(hit, layout, replace(outcome, confidence=confidence), tuple(dict.fromkeys(evidence)))


def in_prose(question: str, query: Query, hits: Sequence[Hit]) -> Finding | None:
    texts = sorted(
        ((hit, hit.element) for hit in hits if isinstance(hit.element, Text)),
        key=lambda own: (
            own[0].place.document.name,
            own[1].page,
            own[0].place.document.elements_on(own[1].page).index(own[1]),
        ),
    )
    if not (
        found := quote(
            without_subject(query.text, hits[0].place.document, ""), [text.text for _, text in texts], _span_weights()
        )
    ):
        return None
    hit, text = texts[found.passage]
    working = f"The text says: “{found.sentence}”"
    outcome = Outcome(SEPARATOR.join(found.items), found.confidence * text.confidence, working, is_amount=True)
    outcome = in_form(outcome, split_instructions(question)[1])
    return Finding(hit, None, outcome, (Evidence(hit.place.document.name, text.page, text.box, found.sentence),))


def across(question: str, hits: Sequence[Hit]) -> Finding | None:
    """Arithmetic on figures that no one table holds."""
    question = without_subject(without_places(question), hits[0].place.document, "")
    if not (ledger := as_table(entries_of(hits), question)):
        return None
    data, entries = ledger
    outcome = solve(question, Layout(kind="table", data=data), context=question)
    used = [entries[cell] for cell in outcome.cells if cell in entries]
    is_one_table = len({id(entry.hit.element) for entry in used}) == 1 and isinstance(used[0].hit.element, Table)
    if len(used) < 2 or is_one_table or outcome.reason or (outcome.exact is None and outcome.is_amount):
        return None
    if outcome.is_amount and outcome.answer and data.unit and outcome.answer[-1].isdigit():
        outcome = replace(outcome, answer=f"{outcome.answer} {data.unit.removesuffix('s')}")
    asked, named = set(terms(question)), terms(" ".join(f"{entry.label} {entry.year}" for entry in used))
    coverage = len(asked.intersection(named)) / max(len(asked), 1)
    return from_entries(replace(outcome, confidence=outcome.confidence * LEDGER_CONFIDENCE, coverage=coverage), used)


def from_entries(outcome: Outcome, used: Sequence[Entry]) -> Finding:
    confidence = outcome.confidence * min(entry.confidence for entry in used)
    best = max((entry.hit for entry in used), key=lambda hit: hit.score)
    evidence = tuple(dict.fromkeys(entry.evidence for entry in used))
    return Finding(best, None, replace(outcome, confidence=confidence), evidence, is_composed=True)


def with_names_checked(finding: Finding, question: str) -> Finding:
    """For a field or a sentence, which share words with the question but may lack the one that matters."""
    if finding.layout or finding.is_composed:
        return finding
    hit, outcome = finding.hit, finding.outcome
    pages = [words_in(own) for own in hit.place.document.elements_on(hit.place.page)]
    reason = absent_in_text(_bare(question, hit), "\n".join([*pages, _context(question, hit)]))
    doubted = replace(outcome, reason=reason, confidence=min(outcome.confidence, MAX_DOUBTED_CONFIDENCE))
    return replace(finding, outcome=doubted) if reason else finding


def best_of(findings: Sequence[Finding], hits: Sequence[Hit]) -> Finding:
    """Its confidence takes in the chance that another element was meant, and it says so if one disagrees."""
    is_one_page = len({hit.place for hit in hits}) < 2
    composed = [own for own in findings if own.is_composed and own.outcome.confidence >= MIN_COMPOSED_CONFIDENCE]
    widest = max((own.outcome.coverage for own in composed), default=0.0)

    def relevance(finding: Finding) -> float:
        """Prose shares more words with a question than a table does, so each is judged among its own kind."""
        if finding.is_composed:
            return 1.0
        is_prose = isinstance(finding.hit.element, Text)
        peers = [own.hit.score for own in findings if isinstance(own.hit.element, Text) == is_prose]
        best = max(peers) if is_one_page else (max(peers) + hits[0].score) / 2
        is_partial = finding.layout is not None and finding.outcome.coverage < widest
        return min(1.0, math.exp((finding.hit.score - best) / SCORE_STEP)) * (PARTIAL_RELEVANCE if is_partial else 1)

    def worth(finding: Finding) -> float:
        outcome = finding.outcome
        return relevance(finding) * outcome.confidence * (0.5 if outcome.reason else 1) * bool(outcome.answer)

    best = max(findings, key=worth)
    outcome = best.outcome
    if not (outcome.answer and worth(best)):
        return findings[0]
    rivals = [f for f in findings if f.outcome.answer and not _agree(f.outcome.answer, outcome.answer)]
    rival = max(rivals, key=worth, default=None)
    if rival and worth(rival) >= MIN_RIVAL_SHARE * worth(best) and not (rival.is_composed or best.is_composed):
        said = f"Two places disagree: this is from {best.where}, but {rival.where} gives {rival.outcome.answer}."
        outcome = replace(outcome, working=f"{outcome.working} {said}", hint=said)
    # A rival counts as far as it would itself be believed.
    share = worth(best) / (worth(best) + (worth(rival) * rival.outcome.confidence if rival else 0))
    confidence = outcome.confidence * share * relevance(best) ** 0.5
    return replace(best, outcome=replace(outcome, confidence=confidence))


def _agree(one: str, other: str) -> bool:
    """A sentence rounds what a table prints in thousands."""
    a, b = (abs(parse_quantity(text) or 0) for text in (one, other))
    is_rescaled = a and b and any(math.isclose(max(a, b), min(a, b) * 1000**n, rel_tol=0.02) for n in (1, 2, 3))
    return key_of(one) == key_of(other) or bool(is_rescaled)


@cache
def _span_weights() -> Weights:
    return Weights.load(WEIGHTS / SPANS_FILE)


def _bare(question: str, hit: Hit) -> str:
    return without_subject(without_places(question), hit.place.document, words_in(hit.element))


def _context(question: str, hit: Hit) -> str:
    """What its page says around it, with those of the question's names that the whole document is about."""
    document = hit.place.document
    around = [
        f"{element.title} {element.unit} {' '.join(element.notes)}"
        if isinstance(element, Structured)
        else words_in(element)
        for element in document.elements_on(hit.place.page)
    ]
    if len(document.numbers) > 1:
        texts = [own.text.lower() for own in document.texts(document.numbers[:MAX_CONTEXT_PAGES])]
        names = re.findall(r"\b[A-Z]\w+", question)
        around += [
            n for n in names if n.lower() in texts[0] or sum(n.lower() in text for text in texts) > len(texts) / 5
        ]
    return "\n".join(around)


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
