"""Answer a question about cells: search for programs, rank them, and say how sure the best answer is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np

from relook.tableqa.answers import answer_of, number_answers
from relook.tableqa.columns import Column, members
from relook.tableqa.confidence import Calibration, vote
from relook.tableqa.features import describe
from relook.tableqa.language import Op, Program
from relook.tableqa.question import TableQuestion, read_question
from relook.tableqa.ranker import Ranker
from relook.tableqa.search import find_programs
from relook.tableqa.search.scope import Scope
from relook.tableqa.table import QueryTable
from relook.text.words import stems_of

WEIGHTS = Path(__file__).parent / "weights"
_VERBS = frozenset(stems_of("be have do can will win lose lead sell make beat"))
# Without one of these, "which" asks for a chart's label and not for its value.
_OF_VALUES = frozenset(stems_of("value number amount figure percent share rate total"))


@dataclass(frozen=True, slots=True)
class Solution:
    answer: str
    confidence: float
    program: Program
    scope: Scope


@dataclass(frozen=True, slots=True)
class Engine:
    ranker: Ranker
    calibration: Calibration

    def solve(self, text: str, table: QueryTable) -> Solution | None:
        """None when the question has no words, or no program fits it."""
        question = read_question(text)
        if not question.words:
            return None
        scope = Scope(question, table, self.ranker.vectors)
        programs = find_programs(scope)
        if table.is_chart and question.words[0] in ("which", "who") and _OF_VALUES.isdisjoint(question.stems):
            programs = [
                program for program in programs if not (program.step.column and program.step.column.role == "value")
            ] or programs
        # Beside quantities, a sum of unit prices is not what anything cost, unless the question names the prices.
        prices = [
            derived.column
            for derived in scope.derived
            if derived.kind == "worth" and derived.column and not scope.headings[derived.column].words
        ]
        programs = [program for program in programs if not _adds_up(program, prices)]
        if _is_a_fragment(text, question):
            programs = [program for program in programs if not isinstance(program.value, bool)]
        programs = _of_those_offered(scope, programs) or programs
        if not programs:
            return None
        chances = self.ranker.chances(describe(scope, programs, self.ranker.vectors))
        choice = vote(chances, np.array(number_answers(programs, question)[0]))
        program = programs[choice.program]
        confidence = self.calibration.confidence(choice, is_verdict=isinstance(program.value, bool))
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


def _adds_up(program: Program, columns: Sequence[Column | None]) -> bool:
    step = program.step
    return step.op is Op.SUM and step.column in columns and bool(step.measure and step.measure.kind == "number")


def _is_a_fragment(text: str, question: TableQuestion) -> bool:
    """`Sales in March?` has no verb, so it claims nothing."""
    has_verb = not _VERBS.isdisjoint(question.stems) or any(word.endswith("ed") for word in question.words)
    return text.rstrip().endswith("?") and question.may_be_query and not has_verb and "than" not in question.words


@cache
def load_engine(folder: Path = WEIGHTS) -> Engine:
    return Engine(Ranker.load(folder), Calibration.load(folder))
