"""Give the likeliest answer with its working, or say why it is held back."""

import re
from dataclasses import replace
from pathlib import PurePath

from relook.document.elements import Table, words_in
from relook.engine.candidates import Candidate
from relook.engine.question import Question
from relook.engine.weighing import Weighing
from relook.models import reader
from relook.retrieval.library import Library
from relook.retrieval.subjects import is_among, names_in
from relook.tableqa.absence import GENERAL_WORDS, absent_year
from relook.tableqa.forms import SCALE_NAMES
from relook.tableqa.phrases import listing
from relook.text.numbers import parse_number
from relook.text.periods import years_in
from relook.text.search import terms
from relook.trace.answer import Ending, Evidence

ADVICE = "Try a vision model: --model openai:gpt-4o, or with no key, --model ollama:qwen2.5vl."
PASSAGES_SHOWN = 3
# Another place's answer is mentioned when it is at least this likely.
MIN_RIVAL_CHANCE = 0.25


def verdict_on(weighing: Weighing, library: Library, floor: float) -> Ending:
    """With a `floor` of 0, any answer is given."""
    passages = tuple(source.evidence for source in weighing.ranking.ranked[:PASSAGES_SHOWN])
    held = Ending(
        passages=passages,
        warnings=(f"{reader.UNAVAILABLE} Only figures and whole sentences were tried.",) * weighing.lacks_reader,
    )
    if not weighing.answers:
        return replace(held, reason=_cause(weighing) or refusal("it found nothing that fits"))
    (chance, best), *others = weighing.answers
    held = replace(held, confidence=chance, best_guess=best.answer)
    if floor and (doubt := doubt_about(best, weighing, library)):
        return replace(held, reason=_foreign(weighing.question) or doubt, confidence=min(chance, 1 - chance))
    rival = next((other for odds, other in others if odds >= MIN_RIVAL_CHANCE and _is_elsewhere(other, best)), None)
    disagreement = (
        f"Two places disagree: {_where(best)} gives {best.answer}, and {_where(rival)} gives {rival.answer}."
        if rival
        else ""
    )
    if chance < floor:
        why = f"it is only {chance:.0%} sure of its best guess" if chance >= 0.005 else "nothing that it read fits"
        cause = _foreign(weighing.question) or disagreement or _cause(weighing)
        return replace(held, reason=f"{cause} {refusal(why)}".strip())
    scale = SCALE_NAMES.get(best.scale or 1.0)
    scale = None if not scale or scale in best.answer else f"{scale}s"
    notes = (best.outcome.working, f"The figures are in {scale}." if scale else "", disagreement)
    # A count of nothing rests on the table as a whole.
    element = best.hit.element
    whole = Evidence(best.hit.place.document.name, element.page, element.box, getattr(element, "title", ""))
    return replace(
        held,
        answer=best.answer,
        best_guess=None,
        explanation=" ".join(filter(None, notes)),
        basis="picture",
        scale=scale,
        is_estimate=_is_estimate(best),
        evidence=best.evidence or (whole,),
    )


def doubt_about(best: Candidate, weighing: Weighing, library: Library) -> str:
    """A reason not to give it, however likely it is."""
    return best.outcome.reason or _partial(best) or _blank(weighing, best) or _absent(weighing, best, library)


def refusal(why: str) -> str:
    return f"The built-in engine cannot answer this: {why}. {ADVICE}"


def _cause(weighing: Weighing) -> str:
    """What a formula or the best table lacks."""
    first = weighing.ranking.ranked[0].hit.element
    outcomes = [
        c.outcome
        for c in weighing.candidates
        if c.kind == "measure" or (c.kind == "program" and c.hit.element is first)
    ]
    return next(filter(None, (outcome.reason for outcome in outcomes)), "") or next(
        (o.hint for o in outcomes if o.answer), ""
    )


def _foreign(question: Question) -> str:
    language = question.foreign_language
    return f"relook does not understand {language}: ask in English." if language else ""


def _partial(best: Candidate) -> str:
    """One cell that is looked up is right whatever is missing, and nothing else is."""
    element = best.hit.element
    if not (isinstance(element, Table) and element.gaps) or best.kind in ("fact", "span", "part"):
        return ""
    pages = f"Page{'s' * (len(element.gaps) > 1)} {listing(list(map(str, element.gaps)), 'of it')}"
    return (
        f"{pages} could not be read, and this table may run on there. Without those rows, the answer is {best.answer}."
    )


def _blank(weighing: Weighing, best: Candidate) -> str:
    """The question names a row and a column, and their cell is empty. No neighbour stands in for it."""
    element, asked = best.hit.element, set(terms(weighing.question.text))
    if not isinstance(element, Table) or best.outcome.exact is not None or best.kind not in ("fact", "span", "part"):
        return ""
    rows = [row for row in element.data.rows if terms(row[0]) and asked.issuperset(terms(row[0]))]
    columns = [at for at, name in enumerate(element.data.columns) if at and terms(name) and asked >= {*terms(name)}]
    if rows and columns and best.answer not in ("Yes", "No") and not any(r[at].strip() for r in rows for at in columns):
        return f"“{rows[0][0]}, {element.data.columns[columns[0]]}” is blank on {_where(best)}."
    return ""


def _absent(weighing: Weighing, best: Candidate, library: Library) -> str:
    """A name or a year of the question that is neither where the answer is, nor what its file is about."""
    question, (document, page) = weighing.question, (best.hit.place.document, best.hit.place.page)
    if best.kind == "program":
        return ""
    pages = {place.page for place in best.evidence if place.file == document.name} | {page}
    around = [f"{getattr(e, 'title', '')} {words_in(e)}" for n in pages for e in document.elements_on(n)]
    data = best.layout.data if best.layout and best.kind == "fact" else None
    if data and (reason := absent_year(question.text, data, "table", "\n".join(around))):
        return reason
    text = " ".join(around)
    known = {*terms(text), *library.subject_of(document)}
    is_dated = len(question.years) > 1 or any(fact.year for fact in best.facts) or len(library.places) == 1
    for year in question.years if is_dated and (printed := years_in(text)) else ():
        is_printed = year in printed or str(year) in known or re.search(rf"[/.'’-]{year % 100:02}\b", text)
        if not is_printed and not any(fact.year == year for fact in best.facts):
            return f"P{_where(best)[1:]} has no {year}."
    for name in names_in(question.text):
        is_short = name[0].isupper() and len(name[0]) < 6  # an abbreviation of what is printed in full
        if not (is_short or is_among(name[0], known) or GENERAL_WORDS.issuperset(terms(name[0]))):
            return f'P{_where(best)[1:]} has no "{name[0]}".'
    return ""


def _is_elsewhere(rival: Candidate, best: Candidate) -> bool:
    """A sentence rounds what a table prints in thousands, which is no disagreement."""
    a, b = (re.sub(r"\D", "", candidate.answer)[:2] for candidate in (rival, best))
    return rival.hit.element is not best.hit.element and not (a and a == b and rival.scale != best.scale)


def _where(candidate: Candidate) -> str:
    hit = candidate.hit
    title = getattr(hit.element, "title", "") or getattr(hit.element, "label", "")
    name = f" of {PurePath(hit.place.document.name).name}" if hit.place.document.name else ""
    page = candidate.evidence[0].page if candidate.evidence else hit.place.page
    return f"page {page}{name}" + (f" ({title[:60]})" if title else "")


def _is_estimate(best: Candidate) -> bool:
    """A figure that rests on a measured value. Which bar is tallest is no estimate."""
    is_a_label = any(fact.text == best.answer and not fact.is_estimate for fact in best.facts)
    return any(fact.is_estimate for fact in best.facts) and parse_number(best.answer) is not None and not is_a_label
