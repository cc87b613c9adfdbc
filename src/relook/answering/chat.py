"""A chat model as an answerer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from relook.answering.context import Record, RunContext
from relook.answering.followups import Exchange
from relook.answering.locating import evidence_for
from relook.document.layout import Layout
from relook.focus.chat import ChatAnalyst
from relook.focus.loop import focus
from relook.focus.taught import recite
from relook.focus.workbench import Workbench
from relook.geometry import Box
from relook.models import Model
from relook.models.tuning import tuning_of
from relook.seek.budget import Metered
from relook.seek.chat import ChatPlanner, ChatReasoner
from relook.seek.graph import Graph
from relook.seek.loop import Planner, Reasoner
from relook.seek.tools.asking import split_by
from relook.seek.tools.reading import FocusLoop
from relook.seek.tools.tool import Tool
from relook.trace.answer import Ending, Evidence, Step

MAX_EXCHANGES_RECALLED, MAX_RECALLED_LENGTH = 6, 500


@dataclass(frozen=True, slots=True)
class ChatAnswerer:
    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def models(self) -> Sequence[Model]:
        return [self.model]

    def through(self, wrap: Callable[[Model], Model]) -> "ChatAnswerer":
        return ChatAnswerer(wrap(self.model))

    def in_conversation(self, run: RunContext, earlier: Sequence[Exchange]) -> tuple[str, str]:
        """A model sees the pixels, so it must be told of a correction."""
        lines = []
        for turn in earlier[-MAX_EXCHANGES_RECALLED:]:
            lines += [f"Asked earlier: {turn.question}", f"Answered: {turn.answer or 'nothing'}"]
        is_corrected = any(document.corrections for document in run.library.documents)
        corrections = run.place.document.corrections.get(run.place.page) if is_corrected else None
        if corrections and (data := run.place.document.layout(run.place.page).data):
            for row, column, text in (
                each for each in corrections[-MAX_EXCHANGES_RECALLED:] if each.column < len(data.columns)
            ):
                where = f"row {row + 1} of column {data.columns[column]!r}" if row >= 0 else f"header {column + 1}"
                lines.append(f"The user says that {where} reads {text!r}.")
        context = ["", "Context:", *(line[:MAX_RECALLED_LENGTH] for line in lines)] if lines else []
        return run.question, "\n".join([run.question, *context])

    def strategy(self, run: RunContext) -> str:
        if tuning_of(self.model) or run.layout.kind != "other":
            return "focus"
        return "seek" if run.toolkit.custom else "plain"

    def look(self, run: RunContext, record: Record) -> Ending:
        return self._loop(run, run.question, None, record)

    def focus(self, run: RunContext, question: str, record: Record) -> Ending:
        return self._loop(run, question, None if tuning_of(self.model) else run.layout, record)

    def tools(self, run: RunContext, focus: FocusLoop | None) -> dict[str, Tool]:
        model = Metered(self.model, run.budget)
        return run.toolkit.tools(model, tuple, split_by(model), focus)

    def roles(self, run: RunContext, graph: Graph, tools: dict[str, Tool]) -> tuple[Planner, Reasoner]:
        model, examples = Metered(self.model, run.budget), run.toolkit.examples
        return ChatPlanner(model, examples, has_layout="focus" in tools), ChatReasoner(model, examples)

    def _loop(self, run: RunContext, question: str, layout: Layout | None, record: Record) -> Ending:
        """With no layout, it is one look."""
        model, options, given, place = Metered(self.model, run.budget), run.options, run.given, run.place
        steps: list[Step] = []

        def keep(step: Step) -> None:
            steps.append(step)
            record(step.on(place.document.name, place.page))

        if tuning := tuning_of(self.model):
            last = recite(model, tuning.target, run.picture, question, keep)
        else:
            shown, edit = layout or Layout(kind="other"), options.ablation.only_edit
            with Workbench(run.picture, shown, faithful=options.faithful, edit=edit) as bench:
                analyst = ChatAnalyst(model, question, bench, given.table, given.hides_picture, given.hint)
                last = focus(analyst, bench, options.max_turns if layout else 0, keep)
        if not last.answer:
            return Ending(explanation=last.thought, reason=last.reason)
        elements = [hit.element for hit in run.found.hits if hit.place == place] if run.has_been_read else []
        page = Evidence(place.document.name, place.page, Box(0, 0, *run.picture.size), "")
        evidence = evidence_for(last.answer, steps, elements, page)
        return Ending(
            answer=last.answer, explanation=last.thought, basis="picture", evidence=evidence, check="unchecked"
        )
