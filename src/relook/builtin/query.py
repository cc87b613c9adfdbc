"""A question as it bears on the cells: the rows and columns that it names, and the operation that it asks for."""

from dataclasses import dataclass
from itertools import pairwise

from relook.builtin.mentions import FILLER, CellMention, find_cells, overlap, words_of
from relook.layout.result import Data

# The few words that name an operation. With none, a question looks a cell up.
OPERATIONS = {
    "difference": {"difference", "gap"},
    "mean": {"average", "mean"},
    "max": {"most", "highest", "largest", "biggest", "greatest", "maximum", "longest", "tallest"},
    "min": {"least", "fewest", "lowest", "smallest", "minimum", "shortest"},
    "sum": {"total", "sum", "combined", "together"},
}
# These ask for a condition, an order or a look at the picture. Ignoring one would give a confident wrong answer.
BEYOND_THE_ENGINE = frozenset(
    "above after before below besides color colour consecutive different each except exceed false fewer first last "
    "less median more next no not only other over previous ratio same second than third top true under unique "
    "without".split()
)
_YES_OR_NO = frozenset("are can did do does has have is was were".split())
_CUES = frozenset().union(*OPERATIONS.values())
# A column is named by this share of its header's words, and owns those words when nearly all are there.
MIN_SHARE_OF_HEADER, WHOLE_HEADER = 0.3, 0.9


class CannotAnswerError(Exception):
    """The message says why, as a clause."""


@dataclass(frozen=True, slots=True)
class Query:
    operation: str | None
    wants_number: bool
    wants_name: bool
    rows: tuple[int, ...]
    chosen_by: frozenset[int]
    """The columns whose cells picked those rows; none when the question is about all rows."""
    asked: tuple[int, ...]
    """The other columns that it names, best named first."""
    unmatched: int
    """How many of its words name nothing here."""


def read_query(question: str, data: Data) -> Query:
    words = words_of(question)
    headers = (overlap(label, words) for label in data.columns)
    in_headers = frozenset(place for share, places in headers if share >= WHOLE_HEADER for place in places)
    keywords = frozenset(place for place, word in enumerate(words) if word in _CUES | BEYOND_THE_ENGINE)
    mentions = find_cells(data, words, in_headers | keywords)
    in_cells = frozenset(place for mention in mentions for place in mention.places)
    free = [word for place, word in enumerate(words) if place not in in_cells | in_headers]
    pairs = {" ".join(pair) for pair in pairwise(words)}
    if words and words[0] in _YES_OR_NO:
        raise CannotAnswerError("it does not judge yes-or-no questions")
    if beyond := [word for word in free if word in BEYOND_THE_ENGINE] or sorted(pairs & {"at least", "at most"}):
        raise CannotAnswerError(f"it has no operation for '{beyond[0]}'")
    chosen_by = frozenset(mention.column for mention in mentions)
    named = [(*overlap(label, words, in_cells), column) for column, label in enumerate(data.columns)]
    ranked = sorted((-round(share, 1) * len(at), min(at), c) for share, at, c in named if share >= MIN_SHARE_OF_HEADER)
    return Query(
        operation=next((name for name, cues in OPERATIONS.items() if cues.intersection(free)), None),
        wants_number=bool(pairs & {"how many", "how much", "number of"}) and not {"who", "which"} & set(words[:2]),
        wants_name=bool({"who", "which", "when", "where"} & set(words)),
        rows=_rows_named(mentions, data),
        chosen_by=chosen_by,
        asked=tuple(column for _, _, column in ranked if column not in chosen_by),
        unmatched=sum(word not in FILLER | _CUES for word in free),
    )


def _rows_named(mentions: list[CellMention], data: Data) -> tuple[int, ...]:
    """Mentions in one column are alternatives, and those in different columns must all hold."""
    rows = set(range(len(data.rows)))
    if not mentions:  # a row of totals is not one more item
        rows -= {row for row in rows if any(words_of(cell) in (["total"], ["totals"]) for cell in data.rows[row][:2])}
    for column in {mention.column for mention in mentions}:
        rows &= {row for mention in mentions if mention.column == column for row in mention.rows}
    if not rows:
        raise CannotAnswerError("no row has everything that the question names")
    return tuple(sorted(rows))
