"""The built-in engine as an answerer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from relook.answering.context import RecordStep, RunContext
from relook.answering.followups import Exchange, standalone
from relook.engine.inquiry import Inquiry
from relook.engine.photos.vision import Glance, look_once
from relook.models import Model
from relook.models.names import has_local, require_local
from relook.models.reader import reader
from relook.seek.budget import Metered
from relook.seek.graph import TransitionGraph
from relook.seek.loop import Planner, Reasoner
from relook.seek.tools.reading import FocusLoop
from relook.seek.tools.tool import Tool
from relook.settings import BUILTIN
from relook.trace.answer import Ending


@dataclass(frozen=True, slots=True)
class KeylessAnswerer:
    name: str = BUILTIN
    models: Sequence[Model] = ()

    def in_conversation(self, run: RunContext, earlier: Sequence[Exchange]) -> tuple[str, str]:
        if not earlier:
            return run.question, run.question
        whole = standalone(run.question, earlier[-1], replace(run, question=earlier[-1].question).layout.data)
        return whole, whole

    def strategy(self, run: RunContext) -> str:
        return "seek" if has_local() and run.is_a_photo and run.found.hits else "focus"

    def look(self, run: RunContext, record: RecordStep) -> Ending:
        if run.layout.data is None and has_local():
            return look_once(Metered(Glance(), run.budget), run.picture, run.question)
        return _inquire(run, run.question, 0, record)

    def focus(self, run: RunContext, question: str, record: RecordStep) -> Ending:
        return _inquire(run, question, run.options.max_turns, record)

    def tools(self, run: RunContext, focus: FocusLoop | None) -> dict[str, Tool]:
        from relook.engine.photos.crossing import split_question

        return run.toolkit.tools(Metered(Glance(), run.budget), Glance().prepare, split_question, focus)

    def roles(self, run: RunContext, graph: TransitionGraph, tools: dict[str, Tool]) -> tuple[Planner, Reasoner]:
        require_local("Seeking with the built-in engine")
        layout, threshold = run.layout, run.options.min_confidence
        with run.budget.paused():  # loading the models is not counted
            from relook.engine.photos import case, intent, planner, question, reasoner

            asked = question.parse_question(run.question)
            wanted = intent.intent_of(asked, layout, run.toolkit.examples, tools)
            if wanted.can_look_up:
                reader()
        shared = case.PhotoCase(asked, wanted, case.MIN_CONFIDENCE if threshold is None else threshold)
        return planner.BuiltinPlanner(shared, graph, tools), reasoner.BuiltinReasoner(shared)


def _inquire(run: RunContext, question: str, max_turns: int, record: RecordStep) -> Ending:
    found = run.found if question == run.question else run.library.find(question, run.place.page)
    # The engine cannot read a hint. But an answer that will be checked need not be held back.
    floor = 0 if run.given.hint else run.options.min_confidence
    eyes, edit = Metered(Glance(), run.budget), run.options.ablation.only_edit
    return Inquiry(question, run.library, found, eyes, floor, max_turns, record, edit, run.given.layout).answer()
