"""Train the parts that weigh named features: the ranker for statements, and then the confidence."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from recipes.tables import confidence, statements
from recipes.tables.choices import ChoiceLesson, fit_weights
from recipes.tables.examples import Example
from recipes.tables.filings import Filing
from recipes.tables.generated.ablations import ablated
from recipes.tables.generated.statements import reworded
from relook.models.loglinear import Weights
from relook.tableqa.engine import load_engine
from relook.tableqa.solving import CONFIDENCE_FILE, DEFAULT_MIN_CONFIDENCE, STATEMENTS_FILE


def fit_linear_parts(filings: Sequence[Filing], held: Sequence[Example], folder: Path) -> Iterator[str]:
    """The confidence is fitted with one fold of the filings held out. The rankers that are saved then learn all."""
    engine, every = load_engine(folder), [*filings, *reworded(filings)]
    lessons = list(statements.statement_lessons(every))
    partly = fit_weights([lesson for filing, lesson in lessons if filing.fold], statements.RIDGE)
    fit_weights([lesson for _, lesson in lessons], statements.RIDGE).save(folder / STATEMENTS_FILE)
    yield "Saved the ranker for statements."
    del lessons

    asked: list[Example | Filing] = [*held, *ablated(held, engine), *(filing for filing in every if not filing.fold)]
    marked = list(confidence.confidence_lessons(engine, partly, asked))
    weights = fit_weights([lesson for lessons in marked for lesson in lessons], confidence.RIDGE)
    weights.save(folder / CONFIDENCE_FILE)
    for source in dict.fromkeys(map(_source, asked)):
        of_source = [lessons for one, lessons in zip(asked, marked, strict=True) if _source(one) == source]
        yield f"{source}: {_figures(of_source, weights)}"


def _source(asked: Example | Filing) -> str:
    if isinstance(asked, Example):
        return asked.source
    return "reworded filings" if asked.weight < 1 else "filings' prose" if asked.is_from_prose else "filings' tables"


def _figures(marked: Sequence[Sequence[ChoiceLesson]], weights: Weights) -> str:
    best = [
        max(((weights.chance(lesson.candidates[0]), lesson.right[0]) for lesson in one), default=(0.0, False))
        for one in marked
    ]
    given = [right for chance, right in best if chance >= DEFAULT_MIN_CONFIDENCE]
    return (
        f"{fmean(right for _, right in best):.1%} of {len(best)} right; {len(given) / len(best):.1%} given, "
        f"and {sum(given) / max(len(given), 1):.1%} of those right."
    )
