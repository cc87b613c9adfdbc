"""The stretches of a sentence that may be an answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from relook.textqa.figures import DATE, YEAR, Span, StatedFigure, figures_in

# Each is followed by what a question of its kind asks for.
_MARKERS = {
    "cause": r"due to|because(?: of)?|driven by|attributable to|as a result of|result(?:ed|s|ing)? from|owing to|"
    r"caused by|"
    r"reflect(?:s|ed|ing)?|related? to|relates to|in order to|so that",
    "content": r"includ(?:es?|ed|ing)|consist(?:s|ed|ing)?(?: \w+ly)? of|compris(?:es?|ed)(?: \w+ly)?(?: of)?|"
    r"composed of|"
    r"made up of|contains?|excludes?|such as",
    "meaning": r"represents?|refers? to|means|defined as|defines|stands for|known as|called|named",
    "manner": r"using|based on|by|through|on a|in accordance with|under",
    "time": r"when|upon|over|until|after|before|if",
    "being": r"is|are|was|were|has been|have been",
    "purpose": r"to|for",
    "place": r"in|at|from|on|with|as",
}
_MARKER = re.compile("|".join(rf"\b(?P<{kind}>{words})\b:? " for kind, words in _MARKERS.items()) + "|(?P<colon>: )")
_PAUSE = re.compile(r"[,;] | \(| (?:and|which|that|while|but|as well as|partially|for|in|to|on|with|as) |\.?\s*$")
_NAME = re.compile(r"\b[A-Z][\w&’'-]*(?:\.[A-Z]\w*)*(?:(?: (?:of|and|&|de|the))? [A-Z\d][\w&’'-]*)*")
_QUOTED = re.compile(r"(?<=[“\"])\w[^“”\"]{0,60}\w(?=[.,]?[”\"])")
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]*\w|(?:https?://|www\.)[^\s,)]*[\w/]|\(?\+?\d{3}\)?[ .-]\d{3}[ .-]\d{4}")
_VERB = re.compile(r" (?:is|are|was|were|has|have|had|will|\w{3,}ed) ")
MAX_ENDS = 2


@dataclass(frozen=True, slots=True)
class Stretch:
    span: Span
    kind: str
    ending: str = ""
    figure: StatedFigure | None = None


@lru_cache(maxsize=2048)
def stretches_in(sentence: str) -> tuple[Stretch, ...]:
    found = [Stretch(figure.span, figure.kind, figure=figure) for figure in figures_in(sentence)]
    found += [Stretch(match.span(), "date") for match in DATE.finditer(sentence)]
    undated = DATE.sub(lambda match: "_" * len(match[0]), sentence)
    for kind, pattern in (("year", YEAR), ("address", _ADDRESS), ("quoted", _QUOTED), ("name", _NAME)):
        found += [Stretch(match.span(), kind) for match in pattern.finditer(undated)]
    end = len(sentence.rstrip(". "))
    found.append(Stretch((0, end), "sentence"))
    if verb := _VERB.search(sentence):
        found.append(Stretch((0, verb.start()), "subject"))
    for marker in _MARKER.finditer(sentence):
        found += clauses_from(sentence, marker.end(), marker.lastgroup or "")
    return tuple({own.span: own for own in reversed(found) if own.span[0] < own.span[1]}.values())


def clauses_from(sentence: str, start: int, kind: str) -> Iterator[Stretch]:
    """To each of the first pauses, and to the sentence's end."""
    end = len(sentence.rstrip(". "))
    pauses = [found for found in _PAUSE.finditer(sentence, start + 1) if found.start() < end]
    commas = [found for found in pauses if not found[0].strip().isalpha()]
    for pause in dict.fromkeys([*pauses[:MAX_ENDS], *commas[:1]]):
        yield Stretch((start, pause.start()), kind, "word" if pause[0].strip().isalpha() else "comma")
    yield Stretch((start, end), kind, "end")
