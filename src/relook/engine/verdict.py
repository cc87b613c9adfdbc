"""Give the likeliest answer with its working, or say why it is held back."""

import re
from dataclasses import replace

from relook.document.elements import Table
from relook.engine.absence import Setting
from relook.engine.candidates import Candidate
from relook.engine.question import Question
from relook.engine.weighing import Weighing
from relook.models import reader
from relook.retrieval.library import Library
from relook.tableqa.phrases import listing
from relook.text.numbers import parse_number
from relook.text.search import terms
from relook.text.units import SCALE_NAMES
from relook.text.words import plural
from relook.trace.answer import Ending, Evidence

ADVICE = "Try a vision model: --model openai:gpt-4o, or with no key, --model ollama:qwen2.5vl."
PASSAGES_SHOWN = 3
# Another place's answer is mentioned when it is at least this likely.
MIN_RIVAL_CHANCE = 0.25


def verdict_on(weighing: Weighing, library: Library, floor: float) -> Ending:
    """With a `floor` of 0, any answer is given."""
    passages = tuple(source.evidence for source in weighing.ranking.ranked[:PASSAGES_SHOWN])
    warning = f"{reader.UNAVAILABLE} Only figures and whole sentences were tried."
    held = Ending(passages=passages, warnings=(warning,) if weighing.lacks_reader else ())
    if not weighing.answers:
        return replace(held, reason=_cause(weighing, library) or refusal("it found nothing that fits"))
    (chance, best), *others = weighing.answers
    held = replace(held, confidence=chance, best_guess=best.answer)
    if floor and (doubt := doubt_about(best, weighing, library)):
        return replace(held, reason=_foreign(weighing.question) or doubt, confidence=min(chance, 1 - chance))
    rival = next((other for odds, other in others if odds >= MIN_RIVAL_CHANCE and _is_elsewhere(other, best)), None)
    disagreement = ""
    if rival:
        disagreement = f"Two places disagree: {best.where} gives {best.answer}, and {rival.where} gives {rival.answer}."
    if chance < floor:
        why = f"it is only {chance:.0%} sure of its best guess" if chance >= 0.005 else "nothing that it read fits"
        cause = _foreign(weighing.question) or disagreement or _cause(weighing, library)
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
    """Return any reason not to give the answer, however likely it is."""
    doubt = best.outcome.reason or _partial(best) or _blank(weighing, best)
    return doubt or _setting(best, weighing, library).lacking(weighing.question.text)


def refusal(why: str) -> str:
    return f"The built-in engine cannot answer this: {why}. {ADVICE}"


def _setting(answer: Candidate, weighing: Weighing, library: Library) -> Setting:
    explained = (other.outcome.explained for other in weighing.candidates if other.hit.element is answer.hit.element)
    return Setting(answer, library.subject_of(answer.hit.place.document).union(*explained))


def _cause(weighing: Weighing, library: Library) -> str:
    """Say what a formula or the best table lacks."""
    first, question = weighing.ranking.ranked[0].hit.element, weighing.question.text
    measures = [candidate for candidate in weighing.candidates if candidate.kind == "measure"]
    programs = [c for c in weighing.candidates if c.kind == "program" and c.hit.element is first]
    if reason := next(filter(None, (candidate.outcome.reason for candidate in measures + programs)), ""):
        return reason
    return _setting(programs[0], weighing, library).unknown(question) if programs and programs[0].answer else ""


def _foreign(question: Question) -> str:
    language = question.foreign_language
    return f"relook does not understand {language}: ask in English." if language else ""


def _partial(best: Candidate) -> str:
    """Say so if the table has unread pages. Only an answer that is looked up in one cell is safe from that."""
    element = best.hit.element
    if not (isinstance(element, Table) and element.gaps) or best.kind in ("fact", "span", "part"):
        return ""
    pages = f"{plural('Page', len(element.gaps))} {listing(list(map(str, element.gaps)), 'of it')}"
    without = f"Without those rows, the answer is {best.answer}."
    return f"{pages} could not be read, and this table may run on there. {without}"


def _blank(weighing: Weighing, best: Candidate) -> str:
    """Say so if the question names a row and a column whose cell is empty. No neighbour stands in for it."""
    element, asked = best.hit.element, set(terms(weighing.question.text))
    if not isinstance(element, Table) or best.outcome.exact is not None or best.kind not in ("fact", "span", "part"):
        return ""
    rows = [row for row in element.data.rows if terms(row[0]) and asked.issuperset(terms(row[0]))]
    columns = [at for at, name in enumerate(element.data.columns) if at and terms(name) and asked >= {*terms(name)}]
    if rows and columns and best.answer not in ("Yes", "No") and not any(r[at].strip() for r in rows for at in columns):
        return f"“{rows[0][0]}, {element.data.columns[columns[0]]}” is blank on {best.where}."
    return ""


def _is_elsewhere(rival: Candidate, best: Candidate) -> bool:
    """A sentence rounds what a table prints in thousands, which is no disagreement."""
    a, b = (re.sub(r"\D", "", candidate.answer)[:2] for candidate in (rival, best))
    return rival.hit.element is not best.hit.element and not (a and a == b and rival.scale != best.scale)


def _is_estimate(best: Candidate) -> bool:
    """Whether the answer is a number that rests on a measured value. Which bar is tallest is no estimate."""
    is_a_label = any(fact.text == best.answer and not fact.is_estimate for fact in best.facts)
    return any(fact.is_estimate for fact in best.facts) and parse_number(best.answer) is not None and not is_a_label
