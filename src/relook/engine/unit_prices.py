"""The price of one, where a bill's line prints only how many there were and what they all cost."""

import re
from dataclasses import replace

from relook.engine.candidates import Candidate
from relook.engine.question import Question
from relook.text.search import terms

_FOR_ANY_ONE = re.compile(r"\b(?:unit (?:price|cost)|apiece|each\W*$|(?:per|each) (?:unit|item|one|piece))", re.I)
_FOR_ONE = re.compile(r"\b(?:each|per|one|single) (?=((?:\w+ ?){1,2}))", re.I)
_COUNT = re.compile(r"(?:^|(?:qty|quantity): )(\d{1,3})(?: ?[x×])?[ ;]", re.I)
_AMOUNT = re.compile(r"[$€£¥₹] ?\d|\d[.,]\d\d\b")
_IS_FOR_ONE = frozenset(terms("price rate each unit"))


def for_one(candidate: Candidate, question: Question) -> Candidate:
    """Divide a line's only amount by its count, if the question asks about one of its things."""
    if candidate.outcome.exact is not None or len(candidate.sources) != 1:
        return candidate
    line, place = candidate.sources[0].passage, candidate.hit.place
    amounts = [fact for fact in line.facts if _AMOUNT.search(fact.text)]
    count = _COUNT.search(line.body)
    if not (count and int(count[1]) > 1 and [fact.text for fact in amounts] == [candidate.answer]):
        return candidate
    (amount,), things = amounts, terms(" ".join(_FOR_ONE.findall(question.text)))
    is_asked = _FOR_ANY_ONE.search(question.text) or set(things) & set(terms(line.body))
    # A price list has no total, and its "30 day pass" is one thing.
    is_a_bill = "total" in place.document.page(place.page).printed.text.lower()
    if not (is_asked and is_a_bill and amount.number and amount.quantity) or _IS_FOR_ONE & {*terms(amount.name)}:
        return candidate
    price = amount.number / int(count[1])
    answer = f"{amount.quantity.currency}{price:.2f}"
    working = f"The line is for {count[1]} of them. {amount.text} / {count[1]} = {answer}."
    return replace(candidate, outcome=replace(candidate.outcome, answer=answer, working=working, exact=price))
