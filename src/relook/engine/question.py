"""A question, read once."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from relook.retrieval.query import without_places
from relook.retrieval.vectors import load_vectors
from relook.text.instructions import Form, split_instructions
from relook.text.periods import spans_years, years_in
from relook.text.words import AUXILIARIES, words_of

LANGUAGES = {"fr": "French", "de": "German", "es": "Spanish", "it": "Italian", "nl": "Dutch", "pt": "Portuguese"}
MIN_CHANCE_OF_A_LANGUAGE = 0.85
_VERBS = AUXILIARIES | {"am", "may", "must"}
_INTERROGATIVE = re.compile(r"\b(?:how (?:many|much|long)|how|who|when|where|which|what|why)\b")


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
    def wants_yes_or_no(self) -> bool:
        return bool(self.words) and self.words[0] in _VERBS and "or" not in self.words

    @property
    def asks(self) -> str:
        """Its first interrogative, such as "when" or "how many"."""
        found = _INTERROGATIVE.search(" ".join(self.words))
        return "yes or no" if self.wants_yes_or_no else found[0] if found else "no interrogative"

    @property
    def is_a_claim(self) -> bool:
        """Whether it is to be judged true or false, and is not a terse question such as "max voltage"."""
        has_a_verb = not (_VERBS | {"than"}).isdisjoint(self.words) and not self.typed.endswith("?")
        return "true" in words_of(self.typed) or self.typed.endswith(".") or has_a_verb

    @property
    def strangeness(self) -> float:
        """The share of its words that are not common English ones."""
        words = [word for word in self.words if word.isalpha()]
        return sum(not vector.any() for vector in load_vectors().of(words)) / max(len(words), 1)

    @property
    def foreign_language(self) -> str | None:
        code, chance = _identifier().classify(self.text) if self.strangeness else ("en", 1.0)
        return LANGUAGES.get(code) if chance >= MIN_CHANCE_OF_A_LANGUAGE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(["en", *LANGUAGES])
    return identifier
