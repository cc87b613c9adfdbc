"""Which of an entry's named values a question asks for: by the name itself, or by what people say for it."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from relook.engine.photos.english import FUNCTION_WORDS, PLACEHOLDERS
from relook.engine.photos.question import PhotoQuestion
from relook.knowledge.facts import Fact
from relook.knowledge.titles import plain_words
from relook.models.local.sentences import Embeddings, embed
from relook.text.words import is_one_word

# The cosine at which a question is one of the wordings.
SAME_QUESTION = 0.72
# These leave what is asked as it is: "its current price", "the name of the supplier".
_IDLE = PLACEHOLDERS | frozenset(
    "name number current currently today exactly called considered known thought listed level s".split()
)


def asked_words(question: PhotoQuestion) -> list[str]:
    text = question.about("it") if question.is_pointing or question.noun in PLACEHOLDERS else question.text
    return [word for word in plain_words(text) if word not in FUNCTION_WORDS and word not in _IDLE]


def left_over(words: Sequence[str], text: str) -> list[str]:
    """Return the words that the text does not have in any form."""
    known = plain_words(text)
    return [word for word in words if not any(is_one_word(word, other) for other in known)]


def fields_for(question: PhotoQuestion, name: str, facts: Sequence[Fact]) -> list[Fact] | None:
    """Return the fields asked for: none if the entry lacks a usual one, and None if no field is asked for."""
    if not facts:
        return None
    words = left_over(asked_words(question), name) or asked_words(question)
    if words and (named := [fact for fact in facts if not left_over(words, fact.label)]):
        # "Price" is nearer to "price?" than "Trade price" is.
        spare = [len(left_over(plain_words(fact.label), " ".join(words))) for fact in named]
        return [fact for fact, count in zip(named, spare, strict=True) if count == min(spare)]
    names, wordings = _usual_fields()
    likeness = wordings @ embed([question.about("it").replace(name, "it")])[0]
    if likeness.max() < SAME_QUESTION:
        return None
    for usual in names[int(np.argmax(likeness))]:
        if found := [fact for fact in facts if plain_words(fact.label) == usual.split()]:
            return found
    usual_words = {word for usual in names[int(np.argmax(likeness))] for word in usual.split()} - FUNCTION_WORDS - _IDLE
    return [fact for fact in facts if usual_words & set(plain_words(fact.label))]


@cache
def _usual_fields() -> tuple[list[list[str]], Embeddings]:
    """Return the names of each wording's field, the likeliest first, and the wordings' embeddings."""
    fields = tomllib.loads(files(__package__).joinpath("fields.toml").read_text(encoding="utf-8")).values()
    pairs = [(field["names"], wording) for field in fields for wording in field["wordings"]]
    return [names for names, _ in pairs], embed([wording for _, wording in pairs])
