"""Make the planner and the reasoner for one question."""

from collections.abc import Mapping, Sequence

from relook.document.layout import Layout
from relook.models.reader import reader
from relook.photoqa.case import MIN_CONFIDENCE, PhotoCase
from relook.photoqa.intent import intent_of
from relook.photoqa.planner import BuiltinPlanner
from relook.photoqa.question import parse_question
from relook.photoqa.reasoner import BuiltinReasoner
from relook.seek.examples import DecisionExample
from relook.seek.graph import TransitionGraph
from relook.seek.tools.tool import Tool


def builtin_roles(
    text: str,
    layout: Layout,
    graph: TransitionGraph,
    tools: Mapping[str, Tool],
    pool: Sequence[DecisionExample],
    min_confidence: float | None,
) -> tuple[BuiltinPlanner, BuiltinReasoner]:
    """Loads the models that the two need."""
    question = parse_question(text)
    threshold = MIN_CONFIDENCE if min_confidence is None else min_confidence
    case = PhotoCase(question, intent_of(question, layout, tuple(pool), tools), threshold)
    if case.intent.can_look_up:
        reader()
    return BuiltinPlanner(case, graph, tools), BuiltinReasoner(case)
