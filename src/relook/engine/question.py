"""A question, read once."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from relook.retrieval.query import without_places
from relook.text.instructions import Form, split_instructions
from relook.text.numbers import parse_number
from relook.text.periods import spans_years, without_years, years_in
from relook.text.words import CARDINALS, words_of

LANGUAGES = ("English", "French", "German", "Spanish", "Italian", "Dutch", "Portuguese")
_VERBS = frozenset("is are was were am do does did has have had can could may must will would should".split())


@dataclass(frozen=True)
class Question:
    typed: str
    text: str
    """Without its instructions, and without the words that only point to a page."""
    form: Form

    @classmethod
    def of(cls, typed: str) -> "Question":
        text, form = split_instructions(typed)
        return cls(typed, without_places(text) or text, form)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def years(self) -> tuple[int, ...]:
        return years_in(self.text)

    @property
    def period(self) -> tuple[int, ...]:
        """Its years, with those between the ends of a range."""
        return tuple(range(min(self.years), max(self.years) + 1)) if spans_years(self.text) else self.years

    @property
    def numbers(self) -> list[float]:
        said = re.findall(r"\d[\d,.]*\d|\w+", without_years(self.text))
        return [own for word in said if (own := CARDINALS.index(word) if word in CARDINALS else parse_number(word))]

    @property
    def wants_yes_or_no(self) -> bool:
        return bool(self.words) and self.words[0] in _VERBS and "or" not in self.words

    @cached_property
    def language(self) -> str:
        """The one that has most of its words among its commonest. English wins a tie."""
        words = re.findall(r"[^\W\d]+", self.text.lower())
        return max(LANGUAGES, key=lambda name: len(_common_words(name).intersection(words)) + 0.5 * (name == "English"))


@cache
def _common_words(language: str) -> frozenset[str]:
    from justext import get_stoplist

    return frozenset(get_stoplist(language)) | (_VERBS | {"i", "my", "me", "how"} if language == "English" else set())
