"""How a question's words bear on a statement's labels."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from relook.tableqa.columns import mask_of, members, union
from relook.tableqa.question import Stated, read_question
from relook.tableqa.statements.entries import MINOR, Label, LineEntry, Statement
from relook.text.periods import spans_years, year_matches, years_in
from relook.text.words import FILLER, ORDINALS, plain, stem, stems_of, word_matches

MIN_SPELLING_LIKENESS = 84
# Words with which any question on entries may be put.
_GENERAL = frozenset(
    stems_of(
        "amount value number figure company group year fiscal financial period ended end ending between during table "
        "respectively respective both each compared reported recorded shown provide information our we you all fy"
    )
)
# A statement heads its columns "Three months ended" and "Twelve months ended".
_PERIODS = {"quarter": "three", "quarterly": "three", "half": "six", "full": "twelve", "annual": "twelve"}
_MONTHS_IN = {stem(word): stems_of(count) for word, count in _PERIODS.items()}
_THRESHOLD = re.compile(r"than|exceed\w*|above|below|over|under|least|most|surpass\w*|[<>]")


@dataclass(frozen=True, slots=True)
class Link:
    words: int
    """The question's words that are in the label."""
    share: float
    """Of the label's words, by weight."""
    phrase: float
    """The share of its neighbouring words that are neighbours in the question too."""
    weight: float
    missing: float
    """The weight of its words that the question lacks."""


class Reading:
    def __init__(self, text: str, statement: Statement) -> None:
        self.text, self.statement = plain(text), statement
        self.question = read_question(text)
        self.stems = tuple(str(ORDINALS.index(w) + 1) if w in ORDINALS[:4] else w for w in self.question.stems)
        self._matches = word_matches(text)[: len(self.stems)]
        dated = [(year, self.words_at(span)) for year, span in year_matches(text)]
        bound = self.threshold.words if self.threshold else 0
        self.years = tuple(dict.fromkeys(year for year, words in dated if not words & bound))
        self.is_range = len(self.years) == 2 and spans_years(text)
        spent = bound | union(words for _, words in dated)
        self.content = mask_of(at for at, word in enumerate(self.stems) if word not in FILLER) & ~spent
        self._holders = Counter(word for label in statement.labels for word in label.words)
        self._places = self._places_of_words()
        self.links = {label: self._link(label) for label in (*statement.labels, statement.heading)}
        self.known = union(self.links[label].words for label in statement.labels)
        self.weights = [self._weight(at) for at in range(len(self.stems))]

    def words_at(self, span: tuple[int, int]) -> int:
        start, stop = span
        return mask_of(at for at, match in enumerate(self._matches) if start < match.end() and match.start() < stop)

    @cached_property
    def threshold(self) -> Stated | None:
        """The number that entries are to be compared with."""
        for stated in self.question.stated:
            at = (stated.words & -stated.words).bit_length() - 1
            is_year = bool(years_in(stated.text)) and abs(stated.value - 2010) < 25
            before = self.question.words[max(at - 2, 0) : at]
            if stated.kind in ("number", "year") and not is_year and any(map(_THRESHOLD.fullmatch, before)):
                return stated
        return None

    def weight_of(self, words: int) -> float:
        return sum(self.weights[at] for at in members(words))

    def words_of(self, *entries: LineEntry) -> int:
        """Return the question's words that are in their labels."""
        return union(self.links[label].words for entry in entries for label in entry.labels)

    def fit(self, entry: LineEntry) -> float:
        """A first guess at how well the question names it, by which the search is bounded."""
        row, column = self.links[entry.row], self.links[entry.column]
        dated = 0.0 if not self.years else 1.0 if set(entry.years) & set(self.years) else -0.5 * bool(entry.years)
        named = self.weight_of(self.words_of(entry)) + 1.5 * row.share + 0.5 * row.phrase + 0.5 * column.share
        return named + dated - 0.15 * min(column.missing, 2) + 0.2 * entry.row.is_total + (entry.year or 0) * 1e-5

    def _weight(self, at: int) -> float:
        word = self.stems[at]
        if not self.content >> at & 1:
            return 0.0
        return MINOR if word in _GENERAL or word in ("30", "31") else 0.5 + 0.5 / max(self._holders[word], 1) ** 0.5

    def _places_of_words(self) -> dict[str, tuple[float, int]]:
        """Return, for each word of the labels, how surely the question has it, and where."""
        asked: dict[str, int] = {}
        for at in members(self.content):
            for word in {self.stems[at], self.question.stems[at], *_MONTHS_IN.get(self.stems[at], ())}:
                asked[word] = asked.get(word, 0) | 1 << at
        known = {*self._holders, *self.statement.heading.words}
        places = {word: (1.0, asked[word]) for word in known if word in asked}
        loose = {word: mask for word, mask in asked.items() if word not in known and word.isalpha() and len(word) > 2}
        for word in sorted(known - places.keys()):
            if likes := [mask for other, mask in loose.items() if _is_like(word, other)]:
                places[word] = (0.8, sum(likes))
        return places

    def _link(self, label: Label) -> Link:
        found = {word: self._places[word] for word in label.words if word in self._places}
        words = union(mask for _, mask in found.values())
        weight, whole = sum(label.words[word] * sure for word, (sure, _) in found.items()), sum(label.words.values())
        pairs = list(pairwise(label.stems))
        joined = sum(a in found and b in found and self._follows(found[a][1], found[b][1]) for a, b in pairs)
        phrase = joined / len(pairs) if pairs else float(bool(found))
        return Link(words, weight / whole if whole else 0.0, phrase, weight, whole - weight)

    def _follows(self, first: int, second: int) -> bool:
        nexts = (self.content >> at + 1 << at + 1 for at in members(first))
        return bool(first & second) or any(later & -later & second for later in nexts)


def _is_like(printed: str, asked: str) -> bool:
    """Whether two words are the same but for a slip, a longer ending, or a lost space."""
    if len(asked) > 4 and len(printed) > len(asked) + 2 and asked in printed:
        return True
    if printed[0] != asked[0] or not printed.isalpha():
        return False
    shared = Prefix.similarity(printed, asked)
    is_misspelt = len(asked) > 4 and fuzz.ratio(printed, asked) >= MIN_SPELLING_LIKENESS
    return is_misspelt or shared >= 6 or shared == min(len(printed), len(asked)) >= 4
