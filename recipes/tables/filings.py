"""Read TAT-QA: a table and some paragraphs of an annual report, with questions on both."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from relook.document.layout import Data
from relook.errors import InputError
from relook.tableqa.answers import SEPARATOR, key_of
from relook.text.amounts import amount_in
from relook.text.words import words_of

# Answers are rounded to two decimals, and people differ in how much of a sentence they quote.
TOLERANCE, MIN_WORD_OVERLAP = 0.0051, 0.75
FOLDS = 4


@dataclass(frozen=True, slots=True)
class Filing:
    data: Data
    paragraphs: tuple[str, ...]
    question: str
    answer: str | None
    """None when the page does not answer it."""
    page: str
    """What tells its page from the others."""
    is_from_prose: bool = False
    weight: float = 1.0

    @property
    def fold(self) -> int:
        """Pages are held out together."""
        return crc32(self.page.encode()) % FOLDS


def read_filings(path: Path) -> list[Filing]:
    """JSONL of `{grid, paragraphs, questions: [{question, answer, answer_from}]}`."""
    try:
        lines = path.read_text(encoding="utf-8").splitlines()
        return [filing for line in filter(str.strip, lines) for filing in _filings(line)]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} could not be read as filings: {error!r}.") from error


def _filings(line: str) -> Iterator[Filing]:
    page = json.loads(line)
    header, *rows = (tuple(" ".join(cell.split()) for cell in row) for row in page["grid"])
    data, paragraphs = Data(header, tuple(rows)), tuple(page["paragraphs"])
    for asked in page["questions"]:
        items: Sequence[object] = asked["answer"] if isinstance(asked["answer"], list) else [asked["answer"]]
        answer = SEPARATOR.join(map(str, items))
        yield Filing(
            data, paragraphs, asked["question"].strip(), answer, repr(data.rows[:3]), asked["answer_from"] == "text"
        )


def agrees(got: str, wanted: str | None) -> bool:
    if wanted is None:
        return False
    if key_of(got) == key_of(wanted):
        return True
    if SEPARATOR in wanted or SEPARATOR in got:
        return False
    if all(len(re.findall(r"\d[\d,.]*", text)) == 1 and len(text.split()) < 5 for text in (got, wanted)):
        one, other = (amount.value if (amount := amount_in(_bare(text))) else 0.0 for text in (got, wanted))
        is_bracketed = "(" in got + wanted
        return abs((abs(one) - abs(other)) if is_bracketed else one - other) <= max(TOLERANCE, 1e-4 * abs(other))
    mine, theirs = (set(words_of(text)) - {"a", "an", "the"} for text in (got, wanted))
    return 2 * len(mine & theirs) >= MIN_WORD_OVERLAP * (len(mine) + len(theirs)) > 0


def _bare(amount: str) -> str:
    return re.sub(r"(?i)thousand|million|billion|(?<=\d)(?:m|bn)\b", "", amount).strip()
