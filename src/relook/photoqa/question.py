"""Take a question apart: the words that point into the picture, and the rest, which asks about what they point at."""

import re
from dataclasses import dataclass
from itertools import takewhile

from relook.knowledge.titles import plain_words
from relook.photoqa.english import DO_WORDS, FUNCTION_WORDS, is_participle

SIDES = {"left": "left", "right": "right", "middle": "middle", "centre": "middle", "center": "middle"}
SIDES |= dict.fromkeys(("top", "upper", "above"), "top") | dict.fromkeys(("bottom", "lower", "below"), "bottom")
SIZES = dict.fromkeys(("larger", "bigger", "foreground", "front"), "largest")
SIZES |= dict.fromkeys(("smaller", "background", "back"), "smallest")
ORDINALS = ("first", "second", "third", "fourth", "fifth")
MAX_SUBJECTS_TRIED = 20

_CONTENT_WORD = rf"(?!(?:{'|'.join(sorted(FUNCTION_WORDS - set(ORDINALS)))})\b)[\w-]+"
NOUN_PHRASE = rf"{_CONTENT_WORD}(?: {_CONTENT_WORD}){{0,3}}?"

_PICTURE = r"(?:picture|photo|photograph|image|shot|scene|frame|chart|graph|table|figure|plot)\b"
_SHOWN = r"(?:shown|pictured|depicted|seen|visible)"
_HERE = rf"(?:(?:{_SHOWN} )?(?:(?:in|on) (?:the|this|my) {_PICTURE}|here\b))"
_SIDE = rf"(?:{'|'.join(SIDES)})(?:-?most|[- ]hand)?"
_WHERE = (
    rf"(?:(?:on|at|in|to|from) (?:the )?(?:far |very )?(?:{_SIDE}(?:[- ]{_SIDE})?|foreground|background|front|back)"
    rf"\b(?! of (?!(?:the|this) {_PICTURE}))(?: side| half| corner| part| {_PICTURE})?|above\b|below\b)"
)
_OF_THE_PICTURE = rf"(?: of (?:the|this) {_PICTURE}| {_HERE})?"
_THE_THING = rf"\b(?:the|this|that|these) (?P<noun>{NOUN_PHRASE})"

_PLACED = re.compile(rf"{_THE_THING} (?:that is |that's )?(?:{_SHOWN} )?(?P<where>{_WHERE}){_OF_THE_PICTURE}", re.I)
_SIDED = re.compile(r"\bthe (?P<where>(?:left|right)(?:[- ]hand)?|\w+-?most|middle|larger|bigger|smaller) ", re.I)
_IN_VIEW = re.compile(rf"{_THE_THING} (?:{_HERE}|{_SHOWN}\b(?! in\W*$))", re.I)
_POINTED = re.compile(rf"\b(?:this|these|those|my|the {_SHOWN})\b", re.I)
_PRONOUN = re.compile(r"\b(?:it|its|they|their|he|his|she|her|that(?=\W*$))\b", re.I)
_DEFINITE = re.compile(r"\b(?:[Tt]he|that)(?= [a-z])")
# "What is the price?" asks it of the thing in the picture. "What is the man holding?" has a subject of its own.
_OF_NOTHING = re.compile(
    rf"(?P<asking>(?:what|who|how much)(?: is| are| was| were|['’]s) the )"
    rf"(?P<asked>{_CONTENT_WORD}(?:['’]s)?(?: (?!\w+(?:ing|ed)\b|like\b){_CONTENT_WORD}){{0,3}})\W*",
    re.I,
)
_SETTING = re.compile(rf",? {_HERE}(?=\W*$)|^{_HERE},? ", re.I)
_PLACE_APART = re.compile(rf",? ?\b(?P<where>{_WHERE}){_OF_THE_PICTURE},?", re.I)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    before: str = ""
    subject: str = ""
    """The words that point into the picture, such as "the bird on the left". Empty if none were found."""
    after: str = ""
    noun: str = ""
    """What the subject is called: "bird"."""
    where: str = ""
    """Which of several it is: "on the left"."""

    def about(self, name: str) -> str:
        """The question with a name in place of its subject."""
        if not self.subject:
            return self.text
        return self.before + name + "'s" * (self.subject.lower() in ("its", "their", "his", "her")) + self.after

    @property
    def is_pointing(self) -> bool:
        """Its subject is surely in the picture. A bare "the kettle" may be a name instead."""
        return bool(self.where or (self.subject and not re.fullmatch(r"[Tt]he [\w-]+", self.subject)))

    @property
    def for_the_picture(self) -> str:
        noun = self.noun if self.noun not in ("", "one") else "thing"
        return f"Which {noun} is {self.where if ' ' in self.where else self.subject if self.where else 'this'}?"


def parse_question(text: str) -> Question:
    text = " ".join(text.split())
    if found := _PLACED.search(text):
        return _around(text, *found.span(), found["noun"], found["where"])
    if (found := _SIDED.search(text)) and (sided := noun_after(text, found, found["where"])).noun:
        return sided
    place = _PLACE_APART.search(text)  # "On the left, which bird is this?"
    question = _unplaced(_PLACE_APART.sub("", text, 1).strip() if place else text)
    if place and not question.subject:  # "What is on the left?"
        return Question(text, f"{text[: place.start()]} ", "the thing", text[place.end() :], "", place["where"].lower())
    where = place["where"].lower() if place else ""
    return Question(text, question.before, question.subject, question.after, question.noun, where)


def names_in(text: str) -> list[str]:
    """The words, after the first, that are written as names are."""
    return [word for word in text.split()[1:] if word[0].isupper() and word[1:2].islower()]


def without_setting(text: str) -> str:
    """Less an opening or closing "in the picture"."""
    return _SETTING.sub("", text)


def noun_after(text: str, opening: re.Match[str], where: str = "") -> Question:
    """With no parser, the noun is the words up to the next function word or participle, less a verb that is due.

    Only the first of them is replaced by a name: a noun left over is harmless, and a verb lost is not.
    """
    start, stop = opening.start(), opening.start() + len(opening[0].rstrip())
    run = re.match(r"(?: [\w-]+)*", text[stop:])
    words = run[0].lower().split() if run else []
    noun = list(takewhile(lambda word: not (word in FUNCTION_WORDS or is_participle(word) or _is_adverb(word)), words))
    follower = "".join(words[len(noun) :][:1])
    if awaits_verb(text[:start]) and not (_is_adverb(follower) or follower in ("have", "be", "ever", "first")):
        noun = noun[:-1]
    return _around(text, start, stop + (len(noun[0]) + 1 if noun else 0), " ".join(noun), where)


def awaits_verb(before: str) -> bool:
    """After "does" or "can", whether the main verb is still to come: "How much does", "When did the maker of"."""
    words = plain_words(before)
    helpers = [place for place, word in enumerate(words) if word in DO_WORDS]
    return bool(helpers) and (helpers[-1] == len(words) - 1 or bool({"of", "who", "that"} & {*words[helpers[-1] :]}))


def _unplaced(text: str) -> Question:
    if found := _IN_VIEW.search(text):
        return _around(text, *found.span(), found["noun"])
    text = without_setting(text)
    if found := _POINTED.search(text):
        return noun_after(text, found)
    if found := _PRONOUN.search(text):
        return _around(text, *found.span())
    if (found := _OF_NOTHING.fullmatch(text)) and not names_in(text):
        return Question(text, f"{found['asking']}{found['asked']} of ", "this", "?")
    definite = [noun_after(text, found) for found in list(_DEFINITE.finditer(text))[-MAX_SUBJECTS_TRIED:]]
    # The subject of "the price of the kettle" is the kettle; "the price of Brewell kettles" names its own.
    return next((q for q in reversed(definite) if q.noun and not q.after.startswith(" of ")), Question(text))


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and not word.endswith(("fly", "ily", "elly"))


def _around(text: str, start: int, stop: int, noun: str = "", where: str = "") -> Question:
    before, after = without_setting(text[:start]), without_setting(text[stop:])
    return Question(text, before, text[start:stop], after, noun.lower(), where.lower())
