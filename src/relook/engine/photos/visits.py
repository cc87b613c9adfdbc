"""Find the entry to read next, when the answer lies with something that the subject leads to.

The question may describe that thing, as in "Where was its inventor born?". If not, the names in a passage are followed.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from relook.engine.photos.english import FUNCTION_WORDS, PREPOSITIONS, is_participle
from relook.engine.photos.fields import asked_words, left_over
from relook.engine.photos.question import PhotoQuestion, awaits_verb, phrase_after
from relook.engine.photos.reading import Excerpt, Extraction, read_fields, read_prose
from relook.engine.photos.wants import wants_of
from relook.knowledge.facts import facts_in
from relook.knowledge.results import Passage
from relook.knowledge.titles import is_named_in, plain_words, title_key
from relook.models.local.sentences import embed
from relook.text.sentences import sentences_of

MAX_LINKS_WEIGHED = 40

_NAME = re.compile(r"(?<=[a-z,:] )[A-ZÀ-Þ][\w'’-]+(?: (?:of |de |van |von )?[A-ZÀ-Þ][\w'’-]+)*")
_PEOPLE = ("man ", "woman ", "person ", "people ", "one ")
# "The breed of this dog" is the subject itself.
_ASPECTS = ("name ", "kind ", "sort ", "type ", "breed ", "species ", "variety ", "model ")
_NO_NOUNS = FUNCTION_WORDS - {"first", "last", "most"}
# The last "the" before the subject, with a noun and then "of", a relative pronoun, or nothing.
_INNER = re.compile(
    r".*\b(?P<phrase>the (?P<noun>(?:[\w-]+ ){1,3}?)(?P<link>of |that |who |which |where |$)(?P<rest>.*))"
)


@dataclass(frozen=True, slots=True)
class Visit:
    """An entry to read."""

    about: str
    """Its title or key."""
    way: tuple[Excerpt, ...] = ()
    """The sentences that lead from the subject to it."""
    onward: PhotoQuestion | None = None
    """What is asked of it, if the question is known to be about it and not about the subject."""


def find_bridge(question: PhotoQuestion, name: str, passages: Sequence[Passage]) -> Visit | None:
    if read_fields(question, name, passages)[0]:
        return None
    return _by_prose(question, name, passages) or _by_field(question, passages)


def _by_field(question: PhotoQuestion, passages: Sequence[Passage]) -> Visit | None:
    text = re.sub(r" (?:of|for) it\b(?!')", "", question.about("it")) if question.is_pointing else question.text
    for passage in passages:
        for fact in facts_in(passage.text):
            owner = r"(?:\b(?:the|its|it's|our|their) )?"
            said = re.search(rf"{owner}\b{re.escape(fact.label)}\b(?! of )", text, re.IGNORECASE)
            is_a_name = fact.value[0].isupper() and not fact.is_key
            if said and is_a_name and left_over([wants_of(question).head or "?"], fact.label):
                onward = PhotoQuestion(text, text[: said.start()], "this", text[said.end() :])
                if asked_words(onward):
                    return Visit(fact.value, (Excerpt.at(passage, fact.start, fact.start + len(fact.value)),), onward)
    return None


def _by_prose(question: PhotoQuestion, name: str, passages: Sequence[Passage]) -> Visit | None:
    if not (split := _split(question)) or not asked_words(split[1]):
        return None
    inner, onward = split
    reading = read_prose(inner, name, [replace(passage, fit=None) for passage in passages])
    if reading is None or not reading.is_sure or reading.is_about(name):
        return None
    evidence = reading.evidence[-1]
    if links := list(filter(reading.is_about, evidence.passage.links)):
        return Visit(max(links, key=len), (evidence,), onward)
    is_a_name = all(word[0].isupper() or word in FUNCTION_WORDS for word in reading.answer.split())
    return Visit(reading.answer, (evidence,), onward) if is_a_name else None


def _split(question: PhotoQuestion) -> tuple[PhotoQuestion, PhotoQuestion] | None:
    """Return a question that finds the thing in between, and the question about that thing."""
    if not question.subject:
        return None
    found = _INNER.match(question.before)
    if found and (found["noun"] in _ASPECTS or _NO_NOUNS.intersection(plain_words(found["noun"]))):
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
        return len(words) - 1 if is_passive and len(words) > 1 and is_participle(words[-1]) else len(words)
    return next((place for place, word in enumerate(words[:4], 1) if word in PREPOSITIONS), 1)


def links_from(
    passages: Sequence[Passage], question: str, reading: Extraction | None, visited: Collection[str]
) -> list[tuple[str, Excerpt]]:
    """Return the titles to follow, each with its sentence. One that the reader took for the answer is first."""
    found: dict[str, Excerpt] = {}
    for passage in passages:
        # A page from the web has no titles to link to, so its proper names stand in.
        is_a_web_page = passage.url.startswith("http") and passage.id == passage.url
        titles = passage.links or (_NAME.findall(passage.text) if is_a_web_page else ())
        for sentence in sentences_of(passage.text):
            named = [name for name in titles if is_named_in(name, sentence) and title_key(name) not in FUNCTION_WORDS]
            for title in named:
                is_a_part = any(title != other and is_named_in(title, other) for other in (*named, passage.title))
                if not is_a_part and title_key(title) not in visited and len(found) < MAX_LINKS_WEIGHED:
                    found.setdefault(title, Excerpt(passage, sentence))
    if len(found) < 2:
        return list(found.items())
    asked, *sentences = embed([question, *(evidence.sentence for evidence in found.values())])
    fit = dict(zip(found, (float(sentence @ asked) for sentence in sentences), strict=True))
    taken = {title for title in found if reading and reading.is_about(title)}
    proper = {title for title, evidence in found.items() if title.split()[-1] in evidence.sentence}
    return sorted(found.items(), key=lambda link: (link[0] not in taken, link[0] not in proper, -fit[link[0]]))
