"""Train the ranker of answers from statements."""

from collections.abc import Iterator, Sequence

from recipes.tables.choices import ChoiceLesson
from recipes.tables.filings import Filing, agrees
from relook.tableqa.statements.candidates import find_candidates, no_answer_traits
from relook.tableqa.statements.entries import statement_of
from relook.tableqa.statements.reading import Reading

RIDGE = 0.7


def statement_lessons(filings: Sequence[Filing]) -> Iterator[tuple[Filing, ChoiceLesson]]:
    for filing in filings:
        if statement := statement_of(filing.data):
            reading = Reading(filing.question, statement)
            candidates = find_candidates(reading)
            right = [agrees(candidate.answer, filing.answer) for candidate in candidates]
            traits = [*(candidate.traits for candidate in candidates), no_answer_traits(reading)]
            yield filing, ChoiceLesson(traits, [*right, not any(right)], filing.weight)
