"""Which columns and cells a question names, by the words that they share."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from relook.layout.result import Data

FILLER = frozenset(
    "a an and are as at be been by did do does for from had has have how in is it its many much of on or s "
    "that the their there this to was were what when where which who whose with chart graph listed shown table".split()
)
# Words that share a stem this long, and most of their letters, are one word: Belgian and Belgium.
MIN_STEM_LENGTH, MAX_ENDING_LENGTH = 4, 3
MIN_SHARE_OF_CELL = 0.5


@dataclass(frozen=True, slots=True)
class CellMention:
    column: int
    rows: tuple[int, ...]
    places: frozenset[int]
    """The question's words that name it."""


def words_of(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", re.sub(r"(?<=\d),(?=\d{3})|\[\w+\]", "", plain))


def _likeness(one: str, other: str) -> float:
    if one == other:
        return 1.0
    if one[0].isdigit():
        return 0.0
    stem = Prefix.similarity(one, other)
    is_plural = stem >= 3 and {one[stem:], other[stem:]} == {"", "s"}
    ending = max(len(one), len(other)) - stem
    return 0.9 if is_plural or (stem >= MIN_STEM_LENGTH and ending <= min(MAX_ENDING_LENGTH, stem - 2)) else 0.0


def overlap(text: str, question: Sequence[str], taken: frozenset[int] = frozenset()) -> tuple[float, frozenset[int]]:
    """The share of a text's words that the question has, and where it has them."""
    words = words_of(text)
    words = [word for word in words if word not in FILLER]
    free = [place for place in range(len(question)) if place not in taken and question[place] not in FILLER]
    found = []
    for word in words:
        likeness, place = max(((_likeness(word, question[place]), -place) for place in free), default=(0, 0))
        if likeness:
            found.append((likeness, -place))
            free.remove(-place)
    return sum(likeness for likeness, _ in found) / max(len(words), 1), frozenset(place for _, place in found)


def find_cells(data: Data, question: Sequence[str], reserved: frozenset[int]) -> list[CellMention]:
    """Fullest matches first, each using words that no better one took. `reserved` words name nothing on their own."""
    matches: dict[tuple[int, frozenset[int]], dict[int, float]] = {}
    for row, cells in enumerate(data.rows):
        for column, cell in enumerate(cells):
            share, places = overlap(cell, question)
            if share >= MIN_SHARE_OF_CELL * 0.9 and places - reserved:
                matches.setdefault((column, places), {})[row] = share
    headed = [overlap(label, question)[1] for label in data.columns]

    def strength(key: tuple[int, frozenset[int]]) -> tuple[float, ...]:
        column, places = key
        beside_its_header = any(abs(a - b) <= 2 for a in places for b in headed[column])
        return len(places) * max(matches[key].values()), beside_its_header, -column

    mentions: list[CellMention] = []
    for column, places in sorted(matches, key=strength, reverse=True):
        if not any(places & mention.places for mention in mentions):
            shares = matches[column, places]
            rows = tuple(row for row, share in shares.items() if share == max(shares.values()))
            mentions.append(CellMention(column, rows, places))
    return mentions
