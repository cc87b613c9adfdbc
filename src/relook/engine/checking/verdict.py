"""Whether a model's values are printed, its answer follows from them, and they are the ones that were asked about."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from relook.document.elements import words_in
from relook.engine.candidates import Candidate
from relook.engine.checking.amounts import Amount, comes_to, quantity_in
from relook.engine.checking.citations import Citation, cited, reads
from relook.engine.facts import value_spans
from relook.engine.verdict import doubt_about
from relook.engine.weighing import Weighing
from relook.retrieval.library import Library
from relook.shapes import Check
from relook.tableqa.answers import key_of
from relook.text.calculator import calculate
from relook.text.numbers import format_number, read_quantity
from relook.text.search import terms
from relook.text.words import words_of
from relook.trace.answer import Evidence

MAX_CITATIONS, MAX_WORKING_LENGTH = 200, 4000
# The engine bears an answer out when it gives it this chance, and this share of the chance of all its answers.
MIN_CHANCE, MIN_SHARE = 0.12, 0.5
# A yes or a no agrees with the engine's by luck half of the time.
MIN_CHANCE_OF_A_VERDICT = 0.85
SURE = 0.85
# A working may multiply or divide by these without citing them.
FACTORS = frozenset([2, 4, 12, 60, 100, 365, 1e3, 1e6])

_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "$": "", "€": "", "£": "", "%": ""})
_NUMBER = re.compile(r"\d[\d,]*\.?\d*|\.\d+")
# Asked in these words, a negative amount is given as its size.
_NEGATIVE = frozenset(terms("loss lose cost expense spend spent paid pay decrease decline fall fell drop less"))


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: Check
    evidence: tuple[Evidence, ...] = ()
    note: str = ""
    """What is wrong, or which part could not be checked."""
    objection: str = ""
    """What the model is to be told."""


def verify(
    weighing: Weighing | None, answer: str, citations: Sequence[str], working: str, library: Library
) -> CheckResult:
    """`weighing` is what the engine makes of the question, on the elements that the answer may come from."""
    if not weighing:
        return CheckResult("unchecked", note="Nothing was read that it could be checked against.")
    question = weighing.question.typed
    lines = [line for line in citations[:MAX_CITATIONS] if words_of(line) not in ([], ["none"])]
    found = [cited(line, weighing.ranking.every) for line in lines]
    answer_first = sorted(found, key=lambda citation: not (citation.fact and reads(citation.fact, answer)))
    evidence = tuple(dict.fromkeys(citation.evidence for citation in answer_first if citation.evidence))
    if fault := " ".join([citation.fault for citation in found if citation.fault][:5]) or _slip(working, answer):
        return CheckResult("contradicted", evidence, fault, fault)
    agreeing = [(chance, candidate) for chance, candidate in weighing.answers if _gives(candidate, answer, question)]
    likely = [candidate for chance, candidate in agreeing if chance >= MIN_CHANCE]
    result = CheckResult("unchecked", evidence or (likely[0].evidence if likely else _located(answer, weighing)))
    if weighing.answers and not agreeing and (objection := _objection(weighing, library)):
        return replace(result, note=objection, objection=objection)
    if lost := next((line for line, citation in zip(lines, found, strict=True) if not citation.evidence), None):
        return replace(result, note=f"This was not found as it is cited: {lost[:120]}")
    if found and (stray := _stray(working, question, found)):
        return replace(result, note=f"The working uses {stray}, which is not among the cited values.")
    if not _is_borne_out(agreeing, weighing, answer):
        checked = "The cited values are printed, but relook" if found else "No evidence was cited, and relook"
        return replace(result, note=f"{checked} could not tell that this is what the question asks for.")
    if doubt := doubt_about(agreeing[0][1], weighing, library):
        return replace(result, note=doubt)
    if found and not any(_overlaps(candidate, evidence) for _, candidate in agreeing):
        return replace(result, note="relook comes to the same answer, but not from the values that were cited.")
    return replace(result, check="confirmed")


def _computed(working: str) -> tuple[float, list[float]]:
    """Return the value of what stands before any `=`, and the numbers in it. There are none if it is not arithmetic."""
    text = re.split(r"(?<![<>=!])=(?!=)|≈", working[:MAX_WORKING_LENGTH].translate(_SIGNS))[0].strip(" `.")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", "*", text))
    numbers: list[float] = []

    def note(part: ast.expr) -> None:
        if isinstance(part, ast.Constant) and isinstance(part.value, int | float):
            numbers.append(float(part.value))

    try:
        return calculate(ast.parse(text, mode="eval").body, note), numbers
    except (SyntaxError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError):
        return 0.0, []


def _slip(working: str, answer: str) -> str:
    """Say so if the working does not come to the answer. A fall may be given as its size."""
    value, numbers = _computed(working)
    if len(numbers) > 1 and {comes_to(value, answer), comes_to(abs(value), answer)} == {False}:
        return f"{working.partition('=')[0].strip()} comes to {format_number(value)}, not {answer}."
    return ""


def _stray(working: str, question: str, found: Sequence[Citation]) -> str:
    """Return a number of the working that is neither cited nor in the question."""
    facts = [citation.fact for citation in found if citation.fact]
    quotes = [citation.evidence.text for citation in found if citation.evidence]
    printed = _NUMBER.findall(" ".join([question, *quotes, *(fact.name for fact in facts)]))
    known = {quantity.value() for digits in printed if (quantity := read_quantity(digits.rstrip(".,")))}
    known |= {abs(fact.number) * scale for fact in facts if fact.number for scale in (1, fact.scale or 1)}
    known |= {size / 100 for size in known} | {1, len(found)} | (FACTORS if re.search(r"[*/×÷x]", working) else set())
    for number in _computed(working)[1]:
        is_estimate = any(fact.is_estimate and reads(fact, str(number)) for fact in facts)
        if not (is_estimate or any(abs(number - size) <= 1e-9 * size for size in known)):
            return format_number(number)
    return ""


def _gives(candidate: Candidate, answer: str, question: str) -> bool:
    said, given = ([item.strip() for item in text.split("||")] for text in (answer, candidate.answer))
    return len(said) == len(given) and all(
        any(_is_item(one, other, candidate, question) for other in given) for one in said
    )


def _is_item(said: str, given: str, candidate: Candidate, question: str) -> bool:
    if (quantity := quantity_in(given)) and (replied := quantity_in(said)):
        if quantity.unit and replied.unit and terms(quantity.unit) != terms(replied.unit):
            return False
        element, outcome = candidate.hit.element, candidate.outcome
        exact = outcome.exact if abs(quantity.factor) == 1 and "||" not in candidate.answer else None
        printed = [fact.number for fact in candidate.facts if fact.text == given and fact.number is not None]
        value = next(iter(printed), quantity.value() if exact is None else exact)
        labels = " ".join(f"{fact.text} {fact.name}" for fact in candidate.facts)
        context = f"{given} {labels} {getattr(element, 'title', '')} {getattr(element, 'unit', '')}"
        context += "" if re.search(r"[$€£¥₹]", context) else " ".join(re.findall(r"[$€£¥₹]", words_in(element)))
        is_estimate = any(fact.is_estimate for fact in candidate.facts)
        signed = value > 0 or said.startswith("+") or _NEGATIVE.isdisjoint(terms(question))
        return Amount(value, candidate.scale, quantity.is_percent, context, is_estimate).is_said_by(said, signed=signed)
    if key_of(said) == key_of(given):
        return True
    # A quote may be cut a few words sooner or later, but it must have the same numbers.
    mine, theirs = (set(terms(text)) for text in (said, given))
    numbers = [{text[slice(*span)] for span in value_spans(text)} for text in (said, given)]
    is_quoted = candidate.kind in ("span", "part", "sentence") or not candidate.facts[:1] or not candidate.facts[0].cell
    return is_quoted and numbers[0] == numbers[1] and 2 * len(mine & theirs) >= 0.65 * (len(mine) + len(theirs)) > 0


def _is_borne_out(agreeing: Sequence[tuple[float, Candidate]], weighing: Weighing, answer: str) -> bool:
    chance, whole = (sum(chance for chance, _ in answers) for answers in (agreeing, weighing.answers))
    is_a_verdict = key_of(answer) in (key_of("yes"), key_of("no"))
    return chance >= (MIN_CHANCE_OF_A_VERDICT if is_a_verdict else max(MIN_CHANCE, MIN_SHARE * whole))


def _objection(weighing: Weighing, library: Library) -> str:
    chance, best = weighing.answers[0]
    if chance < SURE or doubt_about(best, weighing, library):
        return ""
    return f"relook's own engine comes to {best.answer}. {best.outcome.working}"


def _overlaps(candidate: Candidate, evidence: Sequence[Evidence]) -> bool:
    return not candidate.evidence or any(
        (a.file, a.page) == (b.file, b.page)
        and (a.text == b.text or (a.box.y1 < b.box.y2 and b.box.y1 < a.box.y2) or a.box.holds_centre_of(b.box))
        for a in candidate.evidence
        for b in evidence
    )


def _located(answer: str, weighing: Weighing) -> tuple[Evidence, ...]:
    """Find where each item is printed. Small numbers are skipped, because a count is often printed by chance."""
    items = [item.strip() for item in answer.split("||") if not re.fullmatch(r"\s*\d\d?\s*", item)]
    found = (next((slot.evidence for slot in weighing.ranking.slots if reads(slot.fact, item)), None) for item in items)
    return tuple(filter(None, found))
