"""Split a question about something that a table or chart picks out: "the company with the tallest bar"."""

import re

from relook.engine.photos.english import BE_WORDS, FUNCTION_WORDS, PREPOSITIONS, is_participle
from relook.engine.photos.question import PhotoQuestion, awaits_verb, parse_question, phrase_after, without_setting
from relook.knowledge.titles import plain_words

VERBS = {"with": "has", "having": "has", "that": "", "which": "", "who": "", "whose": "'s", "ranked": "is ranked"}

_CONTENT_WORD = rf"(?!(?:{'|'.join(sorted(FUNCTION_WORDS - {'first'}))})\b)[\w-]+"
_NOUN_PHRASE = rf"{_CONTENT_WORD}(?: {_CONTENT_WORD}){{0,3}}?"
_DESCRIBED = re.compile(rf"\bthe (?P<noun>{_NOUN_PHRASE}) (?P<link>{'|'.join(VERBS)}) ", re.I)
# "Where was the founder of ... born?", unlike "What is the capital of the country with the most medals won?"
_OPENS_A_PASSIVE = re.compile(r"(?:when|where|why|how|\w+ (?:which|what) \w+|what year) (?:is|are|was|were) ", re.I)
_SUPERLATIVE = re.compile(r"\bthe (?P<most>(?:most|least) [\w-]+|(?:top|best|worst|\w{3,}est)(?:-\w+)?) ", re.I)


def parse_for_table(text: str) -> tuple[PhotoQuestion, str] | None:
    """Return the parsed question, and a second question that picks its subject out of the table."""
    text = without_setting(" ".join(text.split()))
    if found := _DESCRIBED.search(text):
        before, words = text[: found.start()], text[found.end() :].rstrip("?.! ").split()
        end = _end_of_clause(before, words)
        after = without_setting(" ".join(["", *words[end:]]))
        question = PhotoQuestion(text, before, found[0] + " ".join(words[:end]), f"{after}?", found["noun"])
        picking = " ".join(["Which", found["noun"], *VERBS[found["link"].lower()].split(), *words[:end]])
        return question, without_setting(picking.replace(" 's ", "'s ")) + "?"
    if (found := _SUPERLATIVE.search(text)) and (question := phrase_after(text, found.start(), found.end() - 1)).noun:
        return question, f"Which {question.noun} is the {found['most']}?"
    return None


def split_question(text: str) -> tuple[str, str]:
    """Return a question about the picture and one about its answer, for the tool `decompose`."""
    question = parse_question(text)
    if (question.relation == "with" or not question.is_pointing) and (parts := parse_for_table(text)):
        return parts[1], parts[0].about("#")
    return (question.for_the_picture, question.about("#")) if question.subject else (text, "")


def _end_of_clause(before: str, words: list[str]) -> int:
    """In "When was the team with the most wins founded?", the last word is the question's, not the clause's."""
    end = len(words) - 1 if len(words) > 1 and words[-1] in PREPOSITIONS else len(words)
    if awaits_verb(before):
        return max(end - 1, 1)
    if set(plain_words(before)[-1:]) & BE_WORDS:
        return next((place for place in range(end - 1, 1, -1) if is_participle(words[place])), end)
    is_verb_due = _OPENS_A_PASSIVE.match(before) and not any(map(is_participle, plain_words(before)))
    return end - 1 if is_verb_due and end > 2 and is_participle(words[end - 1]) else len(words)
