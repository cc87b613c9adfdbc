"""A question about something that the subject leads to: "Where was its inventor born?", "the supplier's phone"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from relook.knowledge.facts import facts_in
from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in, plain_words
from relook.photoqa.english import FUNCTION_WORDS, PREPOSITIONS, is_participle
from relook.photoqa.fields import asked_words, left_over
from relook.photoqa.question import PhotoQuestion, awaits_verb, phrase_after
from relook.photoqa.reading import Excerpt, read_fields, read_prose
from relook.photoqa.wants import wants_of

_PEOPLE = ("man ", "woman ", "person ", "people ", "one ")
# "The breed of this dog" is the subject itself.
_ASPECTS = ("name ", "kind ", "sort ", "type ", "breed ", "species ", "variety ", "model ")
# The last "the" before the subject, with a noun and then "of", a relative pronoun, or nothing.
_INNER = re.compile(
    r".*\b(?P<phrase>the (?P<noun>(?:[\w-]+ ){1,3}?)(?P<link>of |that |who |which |where |$)(?P<rest>.*))"
)


@dataclass(frozen=True, slots=True)
class Bridge:
    name: str
    """Of the thing that it leads to."""
    evidence: Excerpt
    onward: PhotoQuestion
    """What is asked of that thing."""


def find_bridge(question: PhotoQuestion, name: str, passages: Sequence[Passage]) -> Bridge | None:
    if read_fields(question, name, passages)[0]:
        return None
    return _by_prose(question, name, passages) or _by_field(question, passages)


def _by_field(question: PhotoQuestion, passages: Sequence[Passage]) -> Bridge | None:
    text = re.sub(r" (?:of|for) it\b(?!')", "", question.about("it")) if question.is_pointing else question.text
    for passage in passages:
        for fact in facts_in(passage.text):
            owner = r"(?:\b(?:the|its|it's|our|their) )?"
            said = re.search(rf"{owner}\b{re.escape(fact.label)}\b(?! of )", text, re.IGNORECASE)
            is_a_name = fact.value[0].isupper() and not fact.is_key
            if said and is_a_name and left_over([wants_of(question).head or "?"], fact.label):
                onward = PhotoQuestion(text, text[: said.start()], "this", text[said.end() :])
                if asked_words(onward):
                    return Bridge(fact.value, Excerpt.at(passage, fact.start, fact.start + len(fact.value)), onward)
    return None


def _by_prose(question: PhotoQuestion, name: str, passages: Sequence[Passage]) -> Bridge | None:
    if not (split := _split(question)) or not asked_words(split[1]):
        return None
    inner, onward = split
    reading = read_prose(inner, name, [replace(passage, fit=None) for passage in passages])
    if reading is None or not reading.is_sure or reading.is_about(name):
        return None
    evidence = reading.evidence[-1]
    if links := [
        link for link in evidence.passage.links if is_named_in(link, reading.answer) or reading.is_about(link)
    ]:
        return Bridge(max(links, key=len), evidence, onward)
    is_a_name = all(word[0].isupper() or word in FUNCTION_WORDS for word in reading.answer.split())
    return Bridge(reading.answer, evidence, onward) if is_a_name else None


def _split(question: PhotoQuestion) -> tuple[PhotoQuestion, PhotoQuestion] | None:
    """The question that finds the thing in between, and the one about it."""
    if not question.subject:
        return None
    found = _INNER.match(question.before)
    if found and (
        found["noun"] in _ASPECTS or FUNCTION_WORDS & set(plain_words(found["noun"])) - {"first", "last", "most"}
    ):
        found = None
    owning = question.about("#").partition("#")[2]
    if owning.startswith(("'s ", "’s ")) and not (found and found["link"] != "of "):
        owned = phrase_after(f"{question.before}#{owning}", len(question.before), len(question.before) + 3)
        inner = PhotoQuestion(f"What is its {owned.noun}?", "What is ", "its", f" {owned.noun}?")
        return (inner, PhotoQuestion(question.text, question.before, "this", owned.after)) if owned.noun else None
    if not found:
        return None
    before, words = question.before[: found.start("phrase")], question.after.rstrip("?.! ").split()
    # In "the country that this comes from", the clause goes on after the subject.
    length = _clause_length(before, words) if found["link"] != "of " and not found["rest"] else 0
    which = "Who " if found["noun"] in _PEOPLE else f"Which {found['noun']}"
    opening = f"What is {found['phrase']}" if found["link"] == "of " else which + found["rest"]
    closing = " ".join(["", *words[:length]]) + "?"
    inner = PhotoQuestion(opening + question.subject + closing, opening, question.subject, closing)
    return inner, PhotoQuestion(question.text, before, "this", " ".join(["", *words[length:]]) + "?")


def _clause_length(before: str, words: list[str]) -> int:
    if not awaits_verb(before):
        is_passive = not re.match(r"(?:what|who|which)(?:['’]s| is| was| are| were)\b", before, re.IGNORECASE)
        return len(words) - (is_passive and len(words) > 1 and is_participle(words[-1]))
    return next((place for place, word in enumerate(words[:4], 1) if word in PREPOSITIONS), 1)
