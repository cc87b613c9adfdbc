"""Whether a value stands in the row and the column that a question names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from relook.checking.facts import DocumentFact
from relook.document.elements import Field
from relook.retrieval.pages import label_terms
from relook.retrieval.query import Query
from relook.text.search import terms

# With one of these, the row or the figure that is named is only where the question starts from.
_RELATIVE = re.compile(
    r"\b(?:after|before|next|previous\w*|prior|preced\w+|follow\w+|above|below|other|than|same|besides?|except|not|"
    r"between|since|until|most|least|first|last|\w{3,}est|only|change[ds]?|differ\w+|increase[ds]?|decrease[ds]?)\b",
    re.I,
)
# They say nothing of which cell is meant.
_EMPTY = frozenset(terms("value amount number figure total year give show list report table chart get score in all"))


@lru_cache(maxsize=1 << 12)
def _terms(label: str) -> frozenset[str]:
    return frozenset(label_terms(label) or terms(label))


class Naming:
    def __init__(self, query: Query, facts: Sequence[DocumentFact]) -> None:
        self._asked, self._facts = frozenset(query.terms), facts
        self._also = {frozenset(terms(name)): frozenset(own) for own, names in query.others.items() for name in names}
        self._is_relative = any(not self._is_printed(word) for word in _RELATIVE.findall(query.text))

    def _is_printed(self, word: str) -> bool:
        """As in the label "Other income"."""
        own = frozenset(terms(word))
        return bool(own) and any(own <= self.of_row(fact) | self.of_column(fact) for fact in self._facts)

    def _whole(self, label: str) -> frozenset[str]:
        own = _terms(label)
        return own & self._asked if own - _EMPTY <= self._asked else self._also.get(own, frozenset())

    def of_row(self, fact: DocumentFact) -> frozenset[str]:
        """The question's words that name it. A label counts only if all of it is there."""
        named = frozenset().union(*map(self._whole, fact.labels))
        return named | (_terms(fact.section) & self._asked) if named else named

    def of_column(self, fact: DocumentFact) -> frozenset[str]:
        return (frozenset(terms(fact.header)) & self._asked) | self._whole(fact.header)

    def of_prose(self, fact: DocumentFact) -> int:
        """How many of the question's words a sentence has."""
        return len(self._asked.intersection(terms(fact.text))) if fact.is_prose else 0

    def named(self) -> list[DocumentFact]:
        """The values that account for most of the question, if it asks for one outright."""
        placed = [
            (self.of_row(f) | self.of_column(f), f) for f in self._facts if self.of_row(f) and self._has_column(f)
        ]
        placed = [(words, fact) for words, fact in placed if not self._whole(fact.text)]
        most = max((len(words) for words, _ in placed), default=0)
        return [] if self._is_relative else [fact for words, fact in placed if len(words) == most]

    def is_all_of_it(self, fact: DocumentFact) -> bool:
        """The question has no word that this value's labels and title do not account for."""
        title = frozenset(terms(getattr(fact.element, "title", "")))
        return self._asked <= self.of_row(fact) | self.of_column(fact) | title | _EMPTY

    def _has_column(self, fact: DocumentFact) -> bool:
        return (
            bool(self.of_column(fact) - self.of_row(fact)) or isinstance(fact.element, Field) or len(fact.labels) == 1
        )
