"""The answers that a search for programs finds in the best tables and charts."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from relook.document.elements import Chart, Table, words_in
from relook.document.layout import TRUSTED, UNREADABLE, Layout
from relook.engine.candidates import FAR_BELOW, Candidate
from relook.engine.charts import with_points_named
from relook.engine.question import Question
from relook.engine.retrieve import Ranked, Ranking
from relook.geometry import Box
from relook.models.loglinear import log_odds
from relook.retrieval.library import Hit
from relook.retrieval.query import without_places
from relook.retrieval.subjects import without_subject
from relook.tableqa.outcome import Outcome
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, solve
from relook.trace.answer import Evidence

TABLES_SEARCHED, MAX_EVIDENCE = 3, 200


def from_programs(
    question: Question, ranking: Ranking, subject: frozenset[str], given: Layout | None
) -> Iterator[Candidate]:
    """`given` stands for the one element, in place of its own layout."""
    if ranking.slots and isinstance(ranking.slots[0].fact.value, bool) and ranking.intents["program"] < 0.5:
        return  # the search takes a tick and a cross for any other text
    scores = {slot.fact: slot.score for slot in ranking.slots}
    floor = ranking.ranked[0].scored.relevance - FAR_BELOW
    tables: dict[int, list[Ranked]] = {}
    for source in ranking.ranked:
        if source.passage.kind == "row":
            tables.setdefault(id(source.hit.element), []).append(source)
    for at, rows in enumerate(list(tables.values())[:TABLES_SEARCHED]):
        hit, element = rows[0].hit, rows[0].hit.element
        assert isinstance(element, Table | Chart)
        layout = given or element.layout(hit.place.page)
        if (at and rows[0].scored.relevance < floor) or (not given and layout.confidence < TRUSTED):
            continue
        outcome, every = _solved(question, hit, layout, subject), ranking.facts_of(element)
        if outcome.answer in ("True", "False") and not (question.is_a_claim or question.form.verdicts):
            continue
        facts = tuple(every[cell] for cell in outcome.cells[:MAX_EVIDENCE] if cell in every)
        scales = {fact.scale for fact in facts if fact.number is not None and fact.labels[1]}
        used = [source for source in rows if any(fact in facts for fact in source.passage.facts)]
        read = [fact for fact in facts if fact.text == outcome.answer and fact in scores]
        lag = max(-9.0, scores[read[0]] - ranking.slots[0].score) if read else 0.0
        traits = {
            "chance": log_odds(outcome.confidence),
            "chance on a chart": log_odds(outcome.confidence) * (layout.kind != "table"),
            "is worked out on a chart": layout.kind != "table" and outcome.exact is not None,
            "is doubted": bool(outcome.reason),
            "coverage": outcome.coverage,
            "table": (rows[0].scored.relevance - ranking.ranked[0].scored.relevance) / 3,
            "is one row": len(outcome.rows) == 1 and outcome.exact is None,
            "cell's lag": lag / 3 * ranking.intents["value"],
            "is worked out": outcome.exact is not None,
            "is a verdict": outcome.answer in ("True", "False", "Yes", "No"),
        }
        evidence, sources = tuple(dict.fromkeys(_evidence(outcome, hit, layout))), tuple(used or rows[:1])
        scale = scales.pop() if len(scales) == 1 and outcome.is_amount else None
        yield Candidate("program", outcome, hit, evidence, traits, facts, sources, layout=layout, scale=scale)


def _solved(question: Question, hit: Hit, layout: Layout, subject: frozenset[str]) -> Outcome:
    asked = without_subject(without_places(question.typed), subject, words_in(hit.element))
    # The columns of these are different things about one point, and not series of one thing.
    is_listing = getattr(hit.element, "chart", "") in ("scatter", "box", "intervals")
    outcome = solve(with_points_named(asked, layout), replace(layout, kind="table") if is_listing else layout)
    return Outcome(reason=layout.warning) if layout.warning and not _is_clear_of_it(asked, outcome) else outcome


def _evidence(outcome: Outcome, hit: Hit, layout: Layout) -> Iterator[Evidence]:
    element, name = hit.element, hit.place.document.name
    # Of a long table, each page keeps a cell, so that none that was used goes unnamed.
    later = outcome.cells[MAX_EVIDENCE:]
    pages = {cell.page: at for at in later if isinstance(element, Table) and (cell := element.cell_at(*at))}
    for row, column in (*outcome.cells[:MAX_EVIDENCE], *pages.values()):
        if isinstance(element, Table) and element.data == layout.data:
            if cell := element.cell_at(row, column):
                yield Evidence(name, cell.page, cell.box, cell.text)
        elif layout.data and (box := _place_of(row, column, layout)):
            yield Evidence(name, hit.place.page, box, layout.data.rows[row][column])


def _place_of(row: int, column: int, layout: Layout) -> Box | None:
    # A label stands for its mark, where it has only one.
    marks = [mark.box for mark in layout.marks if mark.row == row and column in (mark.column, 0)]
    if len(marks) == 1:
        return marks[0]
    if layout.categories:
        return layout.categories[row].box if 0 <= row < len(layout.categories) else None
    is_known = 0 <= row < len(layout.rows) and column < len(layout.columns)
    return layout.rows[row].box.clip(layout.columns[column].box) if is_known else None


def _is_clear_of_it(question: str, outcome: Outcome) -> bool:
    """Whether the answer is sure, and neither it nor the question needs the text that could not be read."""
    is_latin = all(unicodedata.name(letter, "").startswith("LATIN") for letter in question if letter.isalpha())
    is_legible = UNREADABLE not in f"{outcome.answer}{outcome.working}"
    return is_latin and is_legible and outcome.confidence >= DEFAULT_MIN_CONFIDENCE
