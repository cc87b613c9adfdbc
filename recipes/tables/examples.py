"""A question with its answer, and the same after the search: every program marked right or wrong."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from relook.document.layout import Data, Series
from relook.tableqa.answers import Key, key_of, number_answers
from relook.tableqa.features import Features, describe
from relook.tableqa.language import Op, Program
from relook.tableqa.question import read_question
from relook.tableqa.search import find_programs
from relook.tableqa.search.scope import Scope
from relook.tableqa.table import table_of

# Rounding to three digits moves a number by no more than this share.
ROUNDING = 0.005
REAL = ("questions", "statements")


@dataclass(frozen=True, slots=True)
class Example:
    source: str
    data: Data
    question: str
    answer: str | None
    """None when the table cannot answer it."""
    kind: str = "table"
    series: tuple[Series, ...] = ()
    operands: tuple[float, ...] = ()
    """The numbers that a generated yes-or-no question compares. Half of all programs give its answer by chance."""

    @property
    def is_real(self) -> bool:
        return self.source in REAL


@dataclass(frozen=True, slots=True)
class Searched:
    source: str
    features: Features
    right: NDArray[np.bool_]
    answers: NDArray[np.int16]
    """For each program, the number of its answer among the different ones."""
    is_claim: NDArray[np.bool_]
    scores: NDArray[np.float32]
    """What a network last made of each program; training overwrites them."""


def search(example: Example) -> Searched | None:
    question, table = read_question(example.question), table_of(example.data, example.kind, example.series)
    if table is None or not question.words:
        return None
    scope = Scope(question, table)
    programs = find_programs(scope)
    if not programs:
        return None
    numbers, keys = number_answers(programs, question)
    answers = np.array(numbers, np.int16)
    right = np.array([example.answer is not None and _agrees(key, example.answer) for key in keys])[answers]
    if example.operands:
        right &= [_compares(program, example.operands) for program in programs]
    is_claim = np.array([isinstance(program.value, bool) for program in programs])
    return Searched(
        example.source,
        describe(scope, programs),
        right,
        answers,
        is_claim,
        np.zeros(len(programs), np.float32),
    )


def is_right(got: str, answer: str | None) -> bool:
    return answer is not None and _agrees(key_of(got), answer)


def _agrees(key: Key, answer: str) -> bool:
    """People round their quotients, and add units to their numbers: `5 years`."""
    wanted = key_of(answer)
    if key == wanted or len(key) > 1 or len(wanted) > 1:
        return key == wanted
    (got,), words = key, answer.split()
    (want,) = key_of(words[0]) if len(words) == 2 and words[1].isalpha() and words[1].islower() else wanted
    if not isinstance(got, float) or not isinstance(want, float):
        return False
    return got == want or bool(got % 1 and (want % 1 or want > 100) and abs(got - want) <= ROUNDING * abs(want))


def _compares(program: Program, operands: tuple[float, ...]) -> bool:
    values = [node.value for node in program.inputs if isinstance(node.value, float)]
    is_comparison = program.step.op in (Op.GREATER, Op.LESS, Op.EQUALS) and len(values) == len(operands)
    return is_comparison and bool(np.allclose(values, operands))
