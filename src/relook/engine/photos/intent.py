"""What kind of question it is, judged by the examples that are most like it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from relook.document.layout import Layout
from relook.engine.photos.crossing import parse_for_table
from relook.engine.photos.question import PhotoQuestion, parse_question
from relook.engine.photos.wants import wants_of
from relook.knowledge.titles import plain_words
from relook.models.local.sentences import Embeddings, embed
from relook.seek.examples import DecisionExample, load_examples
from relook.seek.tools.tool import STANDARD_TOOLS
from relook.text.words import is_one_word

# The tool whose result ended an example says what kind of question it was.
KINDS = {"vqa": "look", "caption": "describe", "ocr": "read", "image_search": "name", "text_search": "fact"}
KINDS |= {"decompose": "fact", "ask_model": "fact"}
# Leads of the nearest example that is settled by looking over the nearest that is not, in cosine.
# With a source to search, a doubtful question is likelier one of fact, which the vision model would only guess at.
PLAINLY_VISIBLE, LIKELY_VISIBLE, PERHAPS_VISIBLE = 0.12, 0.05, -0.05
SAME_AS_A_COLUMN = 0.62

_NAMING = re.compile(
    r"(?:(?:what|which|who)(?P<noun>(?: [\w-]+){0,4}?)(?: is| are|'s)(?: the name of)?"
    r"|name|identify) #(?: called| named)?\W*$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Intent:
    can_look_up: bool
    looking_tool: str | None = None
    """The tool that could settle it from the picture alone."""
    is_plainly_visible: bool = False
    wants_name: bool = False
    """The subject's own name would be an answer."""
    for_table: tuple[PhotoQuestion, str] | None = None
    """It asks for what a table lacks, about something that the table picks out."""
    is_beside_table: bool = False
    """It may ask for what a table lacks, about something that it names itself."""
    is_about_a_panel: bool = False
    """It may be about one of several pictures, none of which was read as a chart."""


def intent_of(
    question: PhotoQuestion, layout: Layout, pool: tuple[DecisionExample, ...], tools: Collection[str]
) -> Intent:
    can_look_up = any(name in ("text_search", "image_search") or name not in STANDARD_TOOLS for name in tools)
    kinds, vectors = _known(pool)
    likeness = vectors @ embed([question.about("it")])[0]  # so "this bus" and "this bird" are one question
    best = {kind: float(likeness[kinds == kind].max()) for kind in set(kinds)}
    looking = max(("look", "describe", "read"), key=best.__getitem__)
    naming = _NAMING.search(question.about("#"))
    asks_for_kind = best["name"] >= (max(best.values()) if question.noun else best[looking])
    may_want_name = bool(naming and (not naming["noun"] or asks_for_kind))
    lead = best[looking] - max(best["fact"], best["name"] if may_want_name else 0)
    wants_name = may_want_name and lead < PLAINLY_VISIBLE
    tool = {"describe": "caption", "read": "ocr"}.get(looking, "vqa") if lead > 0 else "vqa"
    is_visible = lead > (LIKELY_VISIBLE if can_look_up else PERHAPS_VISIBLE)
    has_both = can_look_up and layout.kind != "other"
    parts = parse_for_table(question.text) if has_both else None
    asks_a_fact = re.match(r"(?:who|when|where|why)\b(?!.*(?:\d|est\b|most\b|least\b))", question.text, re.I)
    return Intent(
        can_look_up=can_look_up,
        looking_tool="vqa" if wants_name else tool if is_visible else None,
        is_plainly_visible=lead > PLAINLY_VISIBLE,
        wants_name=wants_name,
        for_table=parts if parts and _is_beyond(parts[0], layout) else None,
        is_about_a_panel=bool(has_both and layout.data is None and lead < PLAINLY_VISIBLE),
        is_beside_table=bool(has_both and not parts and asks_a_fact and _is_beyond(question, layout)),
    )


@lru_cache(maxsize=4)
def _known(pool: tuple[DecisionExample, ...]) -> tuple[np.ndarray, Embeddings]:
    """The shipped examples always count, so that a small pool of the user's leaves no kind unknown."""
    examples = [e for e in (*load_examples(), *pool) if e.verdict == "final" or e.tool == "decompose"]
    kinds = {parse_question(e.question).about("it"): KINDS[e.tool] for e in examples if e.tool in KINDS}
    return np.array(list(kinds.values())), embed(list(kinds))


def _is_beyond(question: PhotoQuestion, layout: Layout) -> bool:
    """No column is called what the question asks for, or anything like it."""
    asked, labels = wants_of(question).words, plain_words(" ".join(layout.data.columns)) if layout.data else []
    if not (asked and labels):
        return bool(asked)
    is_named = any(is_one_word(word, label) for word in asked for label in labels)
    return not is_named and bool((embed(asked) @ embed(labels).T).max() < SAME_AS_A_COLUMN)
