"""Train the ranker of spans."""

from collections.abc import Iterator, Sequence

from relook.builtin.training.choices import ChoiceLesson
from relook.builtin.training.filings import Filing, agrees
from relook.tableqa.answers import SEPARATOR
from relook.textqa.candidates import Search

RIDGE = 1.0
# Most questions are on the table. They teach only that a sentence is not the answer, and would drown the rest.
TABLE_QUESTION_WEIGHT = 0.5
# Many people quote a whole sentence where a few of its words are the answer.
LONG_ANSWER_WEIGHT, MAX_SHORT_ANSWER_WORDS = 0.3, 10


def prose_lessons(filings: Sequence[Filing]) -> Iterator[tuple[Filing, ChoiceLesson]]:
    for filing in filings:
        search = Search(filing.question, filing.paragraphs)
        candidates = search.candidates()
        right = [agrees(SEPARATOR.join(candidate.items), filing.answer) for candidate in candidates]
        traits = [*(candidate.traits for candidate in candidates), search.no_answer_traits()]
        is_long = len((filing.answer or "").split()) > MAX_SHORT_ANSWER_WORDS
        weight = TABLE_QUESTION_WEIGHT if not any(right) else LONG_ANSWER_WEIGHT if is_long else 1.0
        yield filing, ChoiceLesson(traits, [*right, not any(right)], weight)
