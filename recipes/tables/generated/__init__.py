"""Generated questions about charts and business tables, which the public data lacks, and questions with no answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from recipes.tables.examples import Example
from recipes.tables.generated.charts import draw_chart
from recipes.tables.generated.scene import Borrowed
from recipes.tables.generated.tables import draw_table
from recipes.tables.generated.wording import ask
from relook.tableqa.cues import cues_in
from relook.text.words import FILLER, stems_of, words_of

# For each real example: so many of charts, of business tables, and of questions put to the wrong table.
CHARTS, TABLES, MISPLACED = 0.5, 0.42, 0.04
MIN_FOREIGN_WORDS = 3
MAX_PHRASE_LENGTH = 30
SUBJECT_USES = range(3, 150)


def generate(real: Sequence[Example], seed: int = 0) -> list[Example]:
    chance, borrowed = Random(seed), Borrowed(_labels(real), _words(real))
    examples = [ask(draw_chart(chance, borrowed), chance) for _ in range(round(CHARTS * len(real)))]
    examples += [ask(draw_table(chance, borrowed), chance) for _ in range(round(TABLES * len(real)))]
    return examples + list(_misplaced(real, chance))


def _labels(real: Sequence[Example]) -> list[list[str]]:
    found = []
    for data in dict.fromkeys(example.data for example in real):
        for cells in zip(*data.rows, strict=False):
            labels = [cell for cell in dict.fromkeys(cells) if 2 < len(cell) <= MAX_PHRASE_LENGTH and cell[0].isalpha()]
            labels = [label for label in labels if label.replace(" ", "").isalpha()]
            found += [labels] if len(labels) >= 12 else []
    return found


def _words(real: Sequence[Example]) -> list[str]:
    """Words of middling frequency, which name subjects and not operations."""
    uses = Counter(word for example in real for word in words_of(example.question) if word.isalpha() and len(word) > 3)
    return [word for word, count in uses.items() if count in SUBJECT_USES and not cues_in([word])]


def _misplaced(real: Sequence[Example], chance: Random) -> Iterator[Example]:
    questions = [example for example in real if example.source == "questions"]
    for _ in range(round(MISPLACED * len(real)) if questions else 0):
        asked, other = chance.choice(questions), chance.choice(real)
        here, there = (
            {word for row in (data.columns, *data.rows[:40]) for word in stems_of(" ".join(row))}
            for data in (asked.data, other.data)
        )
        words = set(stems_of(asked.question)) - FILLER
        if len(words - there) >= MIN_FOREIGN_WORDS and words & here and not words & there:
            yield replace(other, source="unanswerable", question=asked.question, answer=None)
