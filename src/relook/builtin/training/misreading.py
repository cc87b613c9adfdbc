"""Fit how often a slip of the real readers spoils an answer, on held-out tables and charts that are drawn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from relook.builtin.legibility import FILE_NAME, signs_of_misreading
from relook.builtin.training.choices import ChoiceLesson, fit_weights
from relook.builtin.training.drawing import picture_of
from relook.builtin.training.examples import Example, is_right
from relook.document.layout import Data, Layout
from relook.readers.source import open_document
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, Solver, load_solver
from relook.text.numbers import parse_number

MAX_TABLES, MAX_CHARTS = 200, 150
MAX_ROWS, MAX_ROW_LENGTH = 25, 160
RIDGE = 0.3
# An estimate is right when it is this near.
TOLERANCE = 0.05


def fit_legibility(held: Sequence[Example], folder: Path) -> Iterator[str]:
    solver, chance, asked = load_solver(folder), Random(0), defaultdict[Data, list[Example]](list)
    for example in held:
        fits = len(example.data.rows) <= MAX_ROWS and all(len("".join(r)) < MAX_ROW_LENGTH for r in example.data.rows)
        if fits and (example.is_real or example.kind != "table") and _is_answered(example, solver):
            asked[example.data].append(example)
    tables, charts = ([own for own in asked.values() if own[0].is_real == side] for side in (True, False))
    marked = {
        name: [
            lesson for own in chance.sample(every, min(most, len(every))) for lesson in _lessons(own, solver, chance)
        ]
        for name, every, most in (("tables", tables, MAX_TABLES), ("charts", charts, MAX_CHARTS))
    }
    fit_weights([lesson for own in marked.values() for lesson in own], RIDGE).save(folder / FILE_NAME)
    for name, own in marked.items():
        yield f"Of {len(own)} answers from pictures of {name}, {sum(one.right[0] for one in own)} stay right."


def _is_answered(example: Example, solver: Solver) -> bool:
    outcome = solver.solve(example.question, Layout(kind=example.kind, data=example.data, series=example.series))  # type: ignore[arg-type]
    return outcome.confidence >= DEFAULT_MIN_CONFIDENCE and is_right(outcome.answer or "", example.answer)


def _lessons(examples: Sequence[Example], solver: Solver, chance: Random) -> Iterator[ChoiceLesson]:
    """Those that are answered rightly from the true cells, and are still answered from the cells as they were read."""
    for element in open_document(picture_of(examples[0], chance)).structured_on(1)[:1]:
        if (layout := element.layout()).data:
            layout = replace(layout, data=replace(layout.data, title=examples[0].data.title))
        for example in examples:
            outcome = solver.solve(example.question, layout)
            if outcome.answer and outcome.confidence >= DEFAULT_MIN_CONFIDENCE:
                got, wanted = parse_number(outcome.answer), parse_number(example.answer or "")
                is_near = not example.is_real and got and wanted and abs(got - wanted) <= TOLERANCE * abs(wanted)
                right = bool(is_near) or is_right(outcome.answer, example.answer)
                yield ChoiceLesson([signs_of_misreading(element, outcome), {}], [right, not right])
