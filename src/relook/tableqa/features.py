"""A question and its programs as arrays for the ranker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from relook.retrieval.vectors import DIMENSIONS, load_vectors
from relook.tableqa.columns import Column, members
from relook.tableqa.language import Op, Program, ProgramStep
from relook.tableqa.links import Mention
from relook.tableqa.search.scope import Scope, size_of
from relook.text.words import FILLER, stems_of

Hashes = NDArray[np.uint32]
Places = NDArray[np.int16]

WORD_SYMBOLS, STEP_SYMBOLS, STEPS_A_PROGRAM = 12, 26, 16
HEADER_WORDS = 2
VERDICTS = ("is false", "is true")


@dataclass(frozen=True, slots=True)
class Features:
    """Symbols are hashed text. Zero pads them, as step 0 pads a program and column 0 stands for none."""

    word_vectors: NDArray[np.int32]
    """Each word's row among the vectors."""
    word_symbols: Hashes
    """Its stem first."""
    likeness: NDArray[np.float16]
    """Of each column to each word, in three ways."""
    meanings: NDArray[np.float16]
    step_symbols: Hashes
    step_columns: Places
    """Each step's own column, and a second one."""
    step_words: NDArray[np.int8]
    """1 for the words that state a step's value, and -1 for those that a remark stands by."""
    programs: Places
    """The steps of each."""


@lru_cache(maxsize=1 << 16)
def symbol(text: str) -> int:
    return crc32(text.encode(errors="replace")) or 1


def describe(scope: Scope, programs: Sequence[Program]) -> Features:
    question = scope.question
    trails = [{*program.trail, *_outcome(scope, program)} for program in programs]
    lengths = np.fromiter(map(len, trails), np.int64, len(trails))
    steps = np.full((len(trails), max(STEPS_A_PROGRAM, lengths.max(initial=0))), -1, np.int64)
    steps[np.arange(steps.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(trails), np.int64)
    numbers, renumbered = np.unique(np.append(steps[:, :STEPS_A_PROGRAM], -1), return_inverse=True)
    every = list(scope.steps)
    used = [every[number] for number in numbers[1:].tolist()]

    groups = list(dict.fromkeys([(), *((step.column,) for step in used if step.column), *map(_second_columns, used)]))
    places = {group: place for place, group in enumerate(groups)}
    likeness = np.zeros((len(groups), len(question.words), 3), np.float16)
    meanings = np.zeros((len(groups), 2 * DIMENSIONS), np.float16)
    for place, group in enumerate(groups[1:], 1):
        likeness[place] = np.max([scope.headings[column].likeness for column in group], axis=0)
        meanings[place] = scope.headings[group[0]].meaning
    by_column = {column: [symbol(text) for text in _column_traits(scope, column)] for column in scope.headings}
    step_symbols = (_step_symbols(scope, step) + (by_column[step.column] if step.column else []) for step in used)
    word_symbols = (list(map(symbol, _word_traits(scope, place))) for place in range(len(question.words)))
    columns = [(places[(step.column,) if step.column else ()], places[_second_columns(step)]) for step in used]
    words = np.zeros((len(used) + 1, len(question.words)), np.int8)
    for place, step in enumerate(used, 1):
        if step.words:
            words[place, members(step.words)] = -1 if step.op is Op.REMARK else 1
    return Features(
        word_vectors=np.array([load_vectors().places.get(word, 0) for word in question.words], np.int32),
        word_symbols=_padded(word_symbols, WORD_SYMBOLS),
        likeness=likeness,
        meanings=meanings,
        step_symbols=_padded([[], *step_symbols], STEP_SYMBOLS),
        step_columns=np.array([(0, 0), *columns], np.int16),
        step_words=words,
        programs=renumbered[:-1].reshape(-1, STEPS_A_PROGRAM).astype(np.int16),
    )


def _padded(rows: Iterable[list[int]], width: int) -> Hashes:
    return np.array([(row + [0] * width)[:width] for row in rows], np.uint32).reshape(-1, width)


def _second_columns(step: ProgramStep) -> tuple[Column, ...]:
    measure = step.measure
    if measure is None or measure.column is None:
        return ()
    return measure.others if measure.column is step.column else (measure.column,)


def _outcome(scope: Scope, program: Program) -> tuple[int, ...]:
    """Remark on the result: its verdict, its kind of number, or that the question already holds it."""
    value = program.value
    if isinstance(value, bool):
        return (scope.remark(VERDICTS[value]),)
    if isinstance(value, float):
        kind = "negative" if value < 0 else "zero" if not value else "fraction" if value % 1 else "whole"
        return (scope.remark(kind),)
    for mention in scope.mentions:
        if mention.column is program.step.column and mention.rows & mention.column.groups.get(value[0], 0):
            return (scope.remark("echo" if mention.share > 0.9 else "partial echo"),)
    return ()


def _step_symbols(scope: Scope, step: ProgramStep) -> list[int]:
    texts = [f"{step.op} {trait}" if step.op is not Op.REMARK else trait for trait in step.traits]
    texts.append(f"{step.op} in a {'chart' if scope.table.is_chart else 'table'}")
    texts.append(step.op)
    if step.op in (Op.NEXT, Op.PREVIOUS) or step.measure is scope.table.position:
        texts.append(f"{step.op} where time {scope.table.clock.trend}")
    if measure := step.measure:
        texts += [f"measure {measure.kind}", f"{step.op} by {measure.kind}", f"measure {measure.trend}"]
        if measure.others and measure.column:
            mine, theirs = (scope.headings[column].words for column in (measure.column, measure.others[0]))
            is_left = (measure.column.place or 0) < (measure.others[0].place or 0)
            least = min(scope.headings[column].share for column in (measure.column, *measure.others))
            texts.append(f"of {size_of(len(measure.others))} others, named {int(2 * least + 0.2)}")
            texts += [f"said {'first' if mine < theirs else 'last' if theirs else 'never'}", f"on the left {is_left}"]
    elif step.column:
        texts.append(f"{step.op} of {step.column.kind}")
    return list(map(symbol, texts))


def _column_traits(scope: Scope, column: Column) -> Iterator[str]:
    table, heading = scope.table, scope.headings[column]
    rivals = [other for other in scope.headings.values() if other is not heading and other.words & heading.words]
    is_outdone = any(other.strength > heading.strength for other in rivals)
    variety = len(column.groups) / max(column.filled.bit_count(), 1)
    yield f"holds {column.kind} as {column.role}"
    standing = "outdone" if is_outdone else "rivalled" if rivals else "alone"
    yield f"named {min(int(heading.share * 3 + 0.9), 3)} {standing}"
    yield f"key {column is table.key} place {min(column.place or 0, 3)} last {column is table.columns[-1]}"
    yield f"variety {'none' if len(column.groups) == 1 else int(variety * 3)}"
    yield f"choice {scope.columns.index(column) if column in scope.columns[:3] else 'later'}"
    yield f"mentioned {any(mention.column is column and mention.share > 0.9 for mention in scope.mentions)}"
    yield f"{scope.question.asks} of {column.shape if column.kind == 'text' else column.kind}"
    if (focus := scope.question.focus) is not None:
        likes = {key: other.likeness[focus] for key, other in scope.headings.items()}
        nearest = max(likes, key=lambda key: likes[key].sum())
        is_named = likes[column][0] > 0, any(like[0] > 0 for like in likes.values())
        yield f"focus named {is_named} nearest {column is nearest} key {column is table.key}"
    yield from (f"header {word}" for word in stems_of(column.name)[-HEADER_WORDS:])


def _word_traits(scope: Scope, place: int) -> Iterator[str]:
    question = scope.question
    word, stem = question.words[place], question.stems[place]
    yield f"word {stem}" if not any(map(str.isdigit, stem)) or len(stem) == 1 else "word of digits"
    yield f"in a {scope.table.kind} of {min(len(scope.table.strands), 2)} asking {question.may_be_query}"
    stated = next((stated for stated in question.stated if stated.words >> place & 1), None)
    ending = next((ending for ending in ("est", "er") if word.endswith(ending)), "")
    yield f"stated {stated.kind}" if stated else "filler" if stem in FILLER else f"ends {ending}"
    if place == question.focus:
        yield f"focus of {question.asks}"
    if stem in scope.table.title_words and stem not in FILLER:
        yield "in the title"
    headed = [(heading.share, column.kind) for column, heading in scope.headings.items() if heading.words >> place & 1]
    if headed:
        share, kind = max(headed)
        yield f"heads {kind} {'wholly' if share > 0.9 else 'partly'}"
    mention = next((mention for mention in scope.mentions if mention.words >> place & 1), None)
    if mention:
        yield f"names {mention.manner} {int(mention.share * 2)}"
        yield f"names {size_of(mention.rows.bit_count())} of {mention.column.role}"
        yield f"names {mention.column.kind} {'from here' if not mention.words & (1 << place) - 1 else 'on'}"
        yield from _neighbours(scope, mention)
    elif stated:
        yield "stated and absent"
    elif word in question.names and not headed:
        yield "a name that is absent"


def _neighbours(scope: Scope, mention: Mention) -> Iterator[str]:
    """Whether the cells named on either side share a row with this one."""
    others = [other for other in scope.mentions if not other.words & mention.words and other.share > 0.4]
    for side in ("before", "after"):
        if part := [other for other in others if side == ("before" if other.words < mention.words else "after")]:
            nearest = (max if side == "before" else min)(other.words for other in part)
            readings = [other for other in part if other.words & nearest]
            is_shared = any(other.rows & mention.rows for other in readings)
            apart = "rival" if readings[0].column is mention.column else "apart"
            yield f"{side} {'shares a row' if is_shared else apart}"
