"""Fit the chance that a proposed answer is right, on questions that neither ranker was trained on."""

from collections.abc import Iterable, Iterator

from recipes.tables.choices import ChoiceLesson
from recipes.tables.examples import Example, is_right
from recipes.tables.filings import Filing, agrees
from relook.models.loglinear import Weights
from relook.tableqa.engine import Engine
from relook.tableqa.proposals import propose
from relook.tableqa.table import table_of

RIDGE = 2.0
# Generated questions are easier than real ones, but are all that there is of charts and of questions with no answer.
GENERATED_WEIGHT = 0.3


def confidence_lessons(
    engine: Engine, statements: Weights, held: Iterable[Example | Filing]
) -> Iterator[list[ChoiceLesson]]:
    """For each question, a lesson on each proposal."""
    for asked in held:
        if isinstance(asked, Filing):
            table, weight = table_of(asked.data), 1.0 if asked.weight == 1 else GENERATED_WEIGHT
        else:
            table, weight = table_of(asked.data, asked.kind, asked.series), 1.0 if asked.is_real else GENERATED_WEIGHT
        marks = agrees if isinstance(asked, Filing) else is_right
        proposals = propose(asked.question, asked.data, table, engine, statements) if table else []
        rights = [marks(proposal.outcome.answer or "", asked.answer) for proposal in proposals]
        yield [
            ChoiceLesson([proposal.traits, {}], [right, not right], weight)
            for proposal, right in zip(proposals, rights, strict=True)
        ]
