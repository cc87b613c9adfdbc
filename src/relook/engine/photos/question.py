"""Take a question apart: the phrase that points into the picture, and the rest, which asks about what it points at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from relook.engine.photos.english import (
    BE_WORDS,
    COMMON_VERBS,
    DO_WORDS,
    FUNCTION_WORDS,
    LOOKS,
    PLACEHOLDERS,
    PREPOSITIONS,
    is_participle,
)
from relook.knowledge.titles import plain_words
from relook.text.instructions import split_instructions
from relook.text.sentences import sentences_of
from relook.text.words import ORDINALS

SIDES = {"left": "left", "right": "right", "middle": "middle", "centre": "middle", "center": "middle"}
SIDES |= dict.fromkeys(("top", "upper", "above"), "top") | dict.fromkeys(("bottom", "lower", "below"), "bottom")
SIZES = dict.fromkeys(("larger", "bigger", "foreground", "front"), "largest")
SIZES |= dict.fromkeys(("smaller", "background", "back"), "smallest")
MAX_WORDS_IN_A_PHRASE = 8

_PICTURE = r"(?:picture|photo|photograph|image|shot|scene|frame|chart|graph|table|figure|plot)\b"
_SHOWN = r"(?:shown|pictured|depicted|seen|visible)"
_HERE = rf"(?:(?:{_SHOWN} )?(?:(?:in|on) (?:the|this|my) {_PICTURE}|here\b))"
_SIDE = rf"(?:{'|'.join(SIDES)})(?:-?most|[- ]hand(?= side| corner))?"
_WHERE = (
    rf"(?:on|at|in|to|from) (?:the )?(?:far |very )?(?:{_SIDE}(?:[- ]{_SIDE})?|foreground|background|front|back)\b(?!-)"
    rf"(?! of (?!(?:the|this) {_PICTURE}))(?: side| half| corner| part| {_PICTURE})?|(?:above|below)(?=\W*$)"
)
_SETTING = re.compile(rf",? {_HERE}(?=\W*$)|^{_HERE},? ", re.I)
_PLACE = re.compile(
    rf",? ?\b(?:that is |that's |{_SHOWN} )?(?P<where>{_WHERE})(?: of (?:the|this) {_PICTURE}| {_HERE})?,?", re.I
)
_IN_VIEW = re.compile(rf" (?:{_HERE}|{_SHOWN}\b(?! in\W*$))", re.I)
_SIDED = re.compile(r"(?:left|right)(?:-hand)?|\w+-?most|middle|larger|bigger|smaller")
_RELATION = re.compile(
    r" (?P<link>next to|beside|near|above|over|below|under|behind|in front of|(?:to the )?(?:left|right) of|"
    r"on|in|with) (?=the |an? )",
    re.I,
)
_DEMONSTRATIVE = re.compile(r"\b(?:(?:one|any|some) of )?(?:this|these|those|that)\b", re.I)
_FOR_THINGS = re.compile(r"\b(?:it|its|my)\b", re.I)
_FOR_PEOPLE = re.compile(r"\b(?:they|them|their|he|his|she|her)\b", re.I)


@dataclass(frozen=True, slots=True)
class PhotoQuestion:
    text: str
    before: str = ""
    subject: str = ""
    """The words that point into the picture, such as "the bird on the left". Empty if none were found."""
    after: str = ""
    noun: str = ""
    """What the subject is called: "grey bird"."""
    where: str = ""
    """Which of several it is, by its place in the picture: "on the left"."""
    relation: str = ""
    landmark: str = ""
    """Which it is, by something else in the picture: "above" and "sofa"."""

    def about(self, name: str) -> str:
        """Return the question with a name in place of its subject."""
        if not self.subject:
            return self.text
        is_possessive = self.subject.lower() in ("its", "their", "his", "her")
        return self.before + (f"{name}'s" if is_possessive else name) + self.after

    def for_prose(self, name: str) -> str:
        """Like `about`, but keep "the yellow band", which may be only a part of the thing that was recognised."""
        may_be_a_part = self.is_described and self.subject.lower() == f"the {self.noun}" and not self.where
        is_kept = may_be_a_part and PLACEHOLDERS.isdisjoint(self.noun.split())
        return self.about(f"{self.subject} of {name}" if is_kept else name)

    @property
    def is_described(self) -> bool:
        """It says more of its subject than what kind of thing it is, as if there could be several."""
        return bool(self.where or self.landmark or LOOKS & set(self.noun.split()))

    @property
    def is_pointing(self) -> bool:
        """Whether its subject is surely in the picture. A bare "the kettle" may be a name instead."""
        return self.is_described or bool(self.subject and self.subject.lower() != f"the {self.noun}")

    @property
    def for_the_picture(self) -> str:
        return f"What is {self.subject if self.is_described else f'this {self.noun}'.strip()}?"


def parse_question(text: str) -> PhotoQuestion:
    text = " ".join(split_instructions(text)[0].split())
    # "We saw this in Porto. Who built it?"
    text = " ".join(dropwhile(lambda sentence: "?" not in sentence, sentences_of(text))) or text
    place = _PLACE.search(text)
    if place and (placed := _ending_at(text, place.start())):
        return replace(_around(text, len(placed.before), place.end(), placed.noun), where=place["where"].lower())
    question = _unplaced(text[: place.start()] + text[place.end() :] if place else text)
    if place and not question.subject:  # "What is on the left?"
        question = PhotoQuestion(text, f"{text[: place.start()]} ", "the thing", text[place.end() :])
    return replace(question, text=text, where=place["where"].lower() if place else question.where)


def names_in(text: str) -> list[str]:
    """Return the words, after the first, that start with a capital."""
    return [word for word in text.split()[1:] if word[0].isupper() and word[1:2].islower()]


def without_setting(text: str) -> str:
    """Remove an opening or closing "in the picture"."""
    return _SETTING.sub("", text)


def phrase_after(text: str, start: int, stop: int) -> PhotoQuestion:
    """The subject is the determiner between `start` and `stop`, with its adjectives and nouns."""
    run = re.match(rf"(?: [\w-]+){{0,{MAX_WORDS_IN_A_PHRASE + 1}}}", text[stop:])
    words = run[0].split() if run else []
    length = _phrase_length([word.lower() for word in words], awaits_verb(text[:start]))
    # "The" is no pronoun, and only a noun owns things.
    has_noun = text[start:stop].lower() == "the" or re.match(r" [\w-]+['’]s\b", text[stop:])
    noun = words[: max(length, bool(has_noun))]
    return _around(text, start, stop + sum(len(word) + 1 for word in noun), " ".join(noun))


def awaits_verb(before: str) -> bool:
    """After "does" or "can", whether the main verb is still to come: "How much does", "When did the maker of"."""
    words = plain_words(before)
    helpers = [place for place, word in enumerate(words) if word in DO_WORDS]
    return bool(helpers) and words[helpers[-1] + 1 :][:1] in ([], ["the"], ["a"], ["an"], ["one"])


def _unplaced(text: str) -> PhotoQuestion:
    text = text.strip()
    if (seen := _IN_VIEW.search(text)) and (question := _ending_at(text, seen.start())):
        return _around(text, len(question.before), seen.end(), question.noun)
    text = without_setting(text)
    for found in _DEMONSTRATIVE.finditer(text):
        # After a noun, "that" opens a clause.
        before = set(plain_words(text[: found.start()])[-1:])
        if found[0].lower() != "that" or before <= PREPOSITIONS | DO_WORDS | BE_WORDS:
            return phrase_after(text, *found.span())
    definite = list(_definite(text))
    if described := [question for question in definite if question.is_described]:
        return described[0]
    if pronoun := _FOR_THINGS.search(text) or _FOR_PEOPLE.search(text):
        return phrase_after(text, *pronoun.span()) if pronoun[0].lower() == "my" else _around(text, *pronoun.span())
    owners = [q for q in definite if q.before.endswith(" of ") and not plain_words(q.after) and q.subject.islower()]
    return owners[-1] if owners else PhotoQuestion(text)


def _definite(text: str) -> Iterator[PhotoQuestion]:
    """Yield a reading for each phrase that starts with "the", with what picks it out in a picture."""
    for found in re.finditer(r"\bthe\b", text, re.I):
        question = phrase_after(text, *found.span())
        first, _, rest = question.noun.partition(" ")
        end = found.start() + len(question.subject)
        if rest and _SIDED.fullmatch(first):
            yield replace(question, noun=rest, where=first)
        elif question.noun and (link := _RELATION.match(text, end)):
            other = phrase_after(text, link.end(), text.index(" ", link.end()))
            whole = _around(text, found.start(), link.end() + len(other.subject), question.noun)
            is_in_view = other.noun and other.subject.islower()
            yield replace(whole, relation=link["link"].lower(), landmark=other.noun) if is_in_view else question
        elif question.noun:
            yield question


def _ending_at(text: str, end: int) -> PhotoQuestion | None:
    """Find the phrase that starts with a determiner and ends at `end`."""
    words = list(re.finditer(r"\S+", text[:end]))[-MAX_WORDS_IN_A_PHRASE:]
    for word in reversed(words):
        if word[0].lower() in ("the", "this", "that", "these") and word is not words[-1]:
            return PhotoQuestion(text, text[: word.start()], noun=text[word.end() : end].strip().lower())
        if word[0].lower() in FUNCTION_WORDS - {"and", *ORDINALS}:
            return None
    return None


def _phrase_length(words: list[str], is_verb_due: bool) -> int:
    """With no parser: adjectives, then nouns up to a function word or a verb.

    Where the verb cannot be told, only the first noun is taken: a noun left over is harmless, and a verb lost is not.
    """
    if words[:2] in (["kind", "of"], ["sort", "of"], ["type", "of"]):
        return 2 + _phrase_length(words[2:], is_verb_due)
    start = 0
    while _is_adjective(words[start : start + 3]):
        start += 2 if words[start + 1] == "and" else 1
    end = start
    while end < len(words) and _is_noun(words[end]) and not (end > start and re.search(r"[^s]s$", words[end])):
        end += 1
    follower = "".join(words[end:][:1])
    is_verb_next = _is_adverb(follower) or follower in COMMON_VERBS or follower in ("have", "be", "ever", "first")
    is_verb_next = is_verb_next or (_is_noun(follower) and follower.endswith("s"))
    if not is_verb_due or is_verb_next or end == start:
        return end
    return start + 1 if start or end > 1 or words[0] in PLACEHOLDERS else 0


def _is_adjective(words: list[str]) -> bool:
    """Whether the first is one that a noun follows."""
    if len(words) < 2:
        return False
    word, following = words[0], words[-1] if words[1] == "and" else words[1]
    has_the_form = word in LOOKS or word in ORDINALS or is_participle(word) or _is_adverb(word)
    has_the_form = has_the_form or word == "former" or word.endswith(("ial", "ical", "ional"))
    if words[1] == "and":
        return word in LOOKS and following in LOOKS
    return has_the_form and (_is_noun(following) or _is_adjective(words[1:]) or (word in LOOKS and following in LOOKS))


def _is_noun(word: str) -> bool:
    return not (word in FUNCTION_WORDS or word in COMMON_VERBS or is_participle(word) or _is_adverb(word))


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and not word.endswith(("fly", "ily", "elly"))


def _around(text: str, start: int, stop: int, noun: str = "") -> PhotoQuestion:
    before, after = without_setting(text[:start]), without_setting(text[stop:])
    return PhotoQuestion(text, before, text[start:stop], after, re.sub(r"^(?:kind|sort|type) of ", "", noun.lower()))
