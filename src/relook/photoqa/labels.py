"""What a text itself calls the things in it: "the river Douro", "Price: $5", "its code name is Wren", "Toy Group"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from relook.photoqa.english import FUNCTION_WORDS, is_participle
from relook.text.words import is_one_word

_PARTICLES = ("de", "van", "von", "da", "di", "la", "el")
_NAME = r"[A-ZÀ-Þ][\w'’-]*(?: (?:of |de |van |von )?[A-ZÀ-Þ][\w'’-]*)*"
_TO_THE_STOP = r"[^\n;]{1,120}?(?=[.,](?:\s|$)|[\n;]|$| \(| and (?:it|its|is|has|was)\b)"
_LABEL = r"(?:(?P<qualifier>[^\W\d]+) )?\b(?P<label>[^\W\d]+)"
_FORMS = (
    re.compile(rf"(?m)^{_LABEL}: +(?P<value>[^\n]{{1,120}}?)\.?$"),
    re.compile(rf"(?i:\b(?:its|their|his|her|whose) ){_LABEL} (?:is|was) (?P<value>{_TO_THE_STOP})"),
    re.compile(rf"\b(?:an?|the) {_LABEL} of (?P<value>(?=(?:about |over )?[$€£]?\d){_TO_THE_STOP})"),
    re.compile(rf"(?=\b{_LABEL}(?<=[a-z]) (?P<value>{_NAME}))"),
    re.compile(r"(?=\bthe (?P<qualifier>)(?P<value>(?:[A-Z][\w-]* ){1,3}(?P<label>[A-Z]\w+))\b(?! [A-Z]))"),
)


@dataclass(frozen=True, slots=True)
class Labelled:
    label: str
    qualifier: str
    """The word before the label, if it narrows it: "code" in "code name"."""
    start: int
    stop: int
    is_a_field: bool
    """It has a line to itself, as in a catalogue or an infobox."""
    is_in_the_name: bool

    @property
    def says_the_kind(self) -> bool:
        """Unlike a part of the name itself, such as "de" in "Rio de Janeiro", or "Railway"."""
        return not self.is_in_the_name and self.label not in _PARTICLES

    def is_called(self, noun: str) -> bool:
        return is_one_word(self.label, noun)


def labelled_in(text: str) -> Iterator[Labelled]:
    for form in _FORMS:
        for found in form.finditer(text):
            label, qualifier = found["label"].casefold(), (found["qualifier"] or "").casefold()
            if label not in FUNCTION_WORDS and not is_participle(label):
                is_in_the_name = form is not _FORMS[0] and found["label"][0].isupper()
                yield Labelled(
                    label,
                    "" if qualifier in FUNCTION_WORDS else qualifier,
                    *found.span("value"),
                    form is _FORMS[0],
                    is_in_the_name,
                )
