"""Make fields of the labels, values and check boxes that the network found."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from relook.document.elements import Element, Field, Text
from relook.geometry import Box
from relook.readers.printed import TICKED

MAX_QUESTION_LENGTH = 200
# How far a question may stand over its first option, and an option under the one before it.
MAX_OPTION_GAP_IN_TEXT_HEIGHTS = 3.5

# A colon that is not part of a time or of a web address.
_COLON = re.compile(r"\s*(?:(?<!\d)[:：]|[:：](?!\d\d))(?!//)\s*")
_NEXT_LABEL = re.compile(r"[\s,;|·•]+((?:[A-Z][\w.#/-]* )?[^\W\d][\w.#/-]*(?: #)?)$")
_ENDS_IN_A_CODE = re.compile(r"([^\W\d]\D{1,30}?(?:#|(?= [^#]))) ?([^\s#]*\d\S*)")


def entries_in(text: str) -> list[tuple[str, str]]:
    """Part a text such as "Room: 515  Floor: 5" into its labels and values. Every word of it is in one of them."""
    label, *rest = _COLON.split(text)
    if not rest and (found := _ENDS_IN_A_CODE.fullmatch(text)):
        return [(found[1], found[2])]
    if not rest or not all(rest) or not any(map(str.isalpha, label)):
        return []
    entries = [[label, rest[0]]]
    for value in rest[1:]:
        if found := _NEXT_LABEL.search(entries[-1][1]):
            entries[-1][1] = entries[-1][1][: found.start()]
            entries.append([found[1], value])
        else:
            entries[-1][1] += f": {value}"
    return [(label, value) for label, value in entries]


def option(text: str, box: Box, confidence: float) -> Field:
    """`text` is a check box and then its label."""
    return Field(box=box, confidence=confidence, label=text[2:], text=text[0], is_ticked=text[0] == TICKED)


def with_groups(elements: Sequence[Element], text_height: float) -> list[Element]:
    """Give each check box its question, and put it just after that.

    The question is the text on its left, or else that over it or over the options above it.
    """
    options = [e for e in elements if isinstance(e, Field) and e.is_ticked is not None]
    texts = [e for e in elements if isinstance(e, Text) and 2 < len(e.text) <= MAX_QUESTION_LENGTH] if options else []
    questions: dict[int, Text | None] = {}
    answers: dict[int, list[Field]] = defaultdict(list)
    tops = sorted(field.box.y1 for field in options)
    row_tops = [top for before, top in pairwise(tops) if top - before > text_height]
    for field in sorted(options, key=lambda field: (bisect(row_tops, field.box.y1), field.box.x1)):
        box, others = field.box, [*texts, *(other for other in options if id(other) in questions)]
        first_line = box._replace(y2=min(box.y2, box.y1 + round(2 * text_height)))
        level = [e for e in others if e.box.x2 <= box.x1 and e.box.y_overlap(first_line) > text_height / 2]
        gaps = ((e, box.y1 - e.box.y2) for e in others if e.box.x_overlap(box) > 0)
        above = [e for e, gap in gaps if -text_height / 2 < gap < MAX_OPTION_GAP_IN_TEXT_HEIGHTS * text_height]
        nearest = max(above, key=lambda e: e.box.y2, default=None)
        beside = max(level, key=lambda e: e.box.x2, default=None)
        # Text far to the left belongs to another column, if this option has a neighbour just over it.
        is_far = beside and nearest and isinstance(beside, Text) and box.x1 - beside.box.x2 > 20 * text_height
        owner = nearest if is_far or not beside else beside
        question = questions[id(field)] = owner if isinstance(owner, Text) else questions.get(id(owner))
        if question:
            answers[id(question)].append(replace(field, group=question.text.rstrip(": ")))
    return [member for e in elements if not questions.get(id(e)) for member in (e, *answers.get(id(e), ()))]
