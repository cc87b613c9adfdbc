"""Answer a question about cells: search for programs, rank them, and say how sure the best answer is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np

from relook.models.loglinear import Weights
from relook.tableqa.answers import answer_of, number_answers
from relook.tableqa.columns import members
from relook.tableqa.features import describe
from relook.tableqa.language import Program
from relook.tableqa.question import read_question
from relook.tableqa.ranker import Ranker
from relook.tableqa.search import find_programs
from relook.tableqa.search.scope import Scope
from relook.tableqa.table import QueryTable
from relook.text.words import stems_of

WEIGHTS, CALIBRATION_FILE = Path(__file__).parent / "weights", "calibration.json"
# Without one of these, "which" asks for a chart's label and not for its value.
_OF_VALUES = frozenset(stems_of("value number amount figure percent share rate total"))


@dataclass(frozen=True, slots=True)
class Solution:
    answer: str
    confidence: float
    program: Program
    scope: Scope


class Engine:
    def __init__(self, folder: Path) -> None:
        self._ranker, self._calibration = Ranker(folder), Weights.load(folder / CALIBRATION_FILE)

    def solve(self, text: str, table: QueryTable) -> Solution | None:
        """Return None when the question has no words, or no program fits it."""
        question = read_question(text)
        if not question.words:
            return None
        scope = Scope(question, table)
        programs = find_programs(scope)
        if table.is_chart and question.words[0] in ("which", "who") and _OF_VALUES.isdisjoint(question.stems):
            programs = [p for p in programs if not (p.step.column and p.step.column.role == "value")] or programs
        programs = _of_those_offered(scope, programs) or programs
        if not programs:
            return None
        vote = self._ranker.vote(describe(scope, programs), np.array(number_answers(programs, question)[0]))
        program = programs[vote.program]
        fitted = self._calibration.chance(vote.traits(is_verdict=isinstance(program.value, bool)))
        # It is never surer than the networks are that the table answers the question at all.
        confidence = min(fitted, vote.chances["answerable"])
        return Solution(answer_of(program, question), confidence, program, scope)


def _of_those_offered(scope: Scope, programs: Sequence[Program]) -> list[Program]:
    """A question that compares `A or B` is answered by one of the two. On a chart, any other label narrows it."""
    question = scope.question
    if question.asks.startswith("how") or not scope.cues & {"comparison", "extreme"} or not question.may_be_query:
        return []
    named = [mention for mention in scope.mentions if mention.share > 0.9]
    for one, other in permutations(named, 2):
        between = question.words[one.words.bit_length() : members(other.words)[0]]
        if one.column is other.column and between[:1] == ("or",) and len(between) < 3 and one.rows != other.rows:
            offered = {(one.column.cells[row],) for row in members(one.rows | other.rows)}
            # A program that names only one of them has compared nothing.
            chosen = [
                p for p in programs if p.value in offered and bool(p.words & one.words) == bool(p.words & other.words)
            ]
            rest = [m.words for m in named if scope.table.is_chart and not m.words & (one.words | other.words)]
            return [option for option in chosen if all(option.words & words for words in rest)] or chosen
    return []


@cache
def load_engine(folder: Path = WEIGHTS) -> Engine:
    return Engine(folder)
