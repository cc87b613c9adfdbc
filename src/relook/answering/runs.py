"""One model's attempt at one question, by each strategy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from relook.answering.ablation import Given
from relook.answering.options import Options
from relook.answering.toolkit import Toolkit
from relook.builtin.figures import builtin_analyst
from relook.document.layout import TRUSTED, Layout
from relook.focus.chat import ChatAnalyst
from relook.focus.loop import Analyst, focus
from relook.focus.replies import Decision
from relook.focus.taught import recite
from relook.focus.workbench import Workbench
from relook.models import Model
from relook.models.names import has_local, require_local
from relook.models.tuning import tuning_of
from relook.photoqa.vision import Glance, look_once
from relook.picture import Page
from relook.seek.budget import Budget, Metered
from relook.seek.chat import ChatPlanner, ChatReasoner
from relook.seek.loop import Planner, Reasoner, seek
from relook.seek.memory import Memory
from relook.seek.pipeline import PIPELINE, FixedPlanner
from relook.seek.tools.asking import split_by
from relook.seek.tools.tool import Tool
from relook.trace.answer import Ending, Step

Record = Callable[[Step], None]


@dataclass
class Run:
    page: Page
    question: str
    chat: Model | None
    """None for the built-in engine."""
    options: Options
    toolkit: Toolkit
    given: Given = field(default_factory=Given)
    budget: Budget = field(init=False)

    def __post_init__(self) -> None:
        self.budget = Budget(self.options.max_steps, self.options.max_seconds, self.options.max_tokens)

    @cached_property
    def layout(self) -> Layout:
        with self.budget.paused():
            layout = self.given.layout(self.page)
        return layout if layout.confidence >= TRUSTED else Layout(kind="other", text_height=layout.text_height)

    @cached_property
    def model(self) -> Model:
        return Metered(self.chat or Glance(), self.budget)

    def way_in(self) -> str:
        """The strategy that `auto` starts with. Within `seek`, the focus loop is one of the tools."""
        can_seek = self.chat is not None or has_local()
        if self.options.kb or self.options.web or self.options.tools:
            return "seek"
        if tuning_of(self.chat) or self.layout.kind != "other" or not can_seek:
            return "focus"
        return "plain" if self.chat and not self.toolkit.custom else "seek"

    def by(self, strategy: str, record: Record) -> Ending:
        if strategy in ("seek", "pipeline"):
            return self._seek(record, is_fixed=strategy == "pipeline")
        if strategy == "plain" and not self.chat and self.layout.data is None and has_local():
            return look_once(self.model, self.page.image, self.question)
        return self._focus(self.question, record, is_plain=strategy == "plain")

    def tools(self) -> dict[str, Tool]:
        left_out = self.options.ablation.without_tools
        return {name: tool for name, tool in self._every_tool().items() if name not in left_out}

    def _every_tool(self) -> dict[str, Tool]:
        on_layout = self._focus if self.layout.kind != "other" else None
        if self.chat:
            return self.toolkit.tools(self.model, tuple, split_by(self.model), on_layout)
        from relook.photoqa.crossing import split_question

        return self.toolkit.tools(self.model, Glance().prepare, split_question, on_layout)

    def _focus(self, question: str, record: Record, is_plain: bool = False) -> Ending:
        last = self._decide(question, record, is_plain)
        return Ending(
            answer=last.answer,
            explanation=last.thought,
            reason=last.reason,
            confidence=last.confidence,
            best_guess=last.best_guess,
            basis="picture" if last.answer else None,
        )

    def _decide(self, question: str, record: Record, is_plain: bool) -> Decision:
        if tuning := tuning_of(self.chat):
            return recite(self.model, tuning.target, self.page.image, question, record)
        layout, options = Layout(kind="other") if self.chat and is_plain else self.layout, self.options
        with Workbench(self.page.image, layout, faithful=options.faithful, edit=options.ablation.only_edit) as bench:
            return focus(self._analyst(question, bench), bench, 0 if is_plain else options.max_turns, record)

    def _analyst(self, question: str, bench: Workbench) -> Analyst:
        if self.chat:
            given = self.given
            return ChatAnalyst(self.model, question, bench, given.table, given.hides_picture, given.hint)
        # The engine cannot read a hint. But an answer that will be checked need not be held back.
        floor = 0 if self.given.hint else self.options.min_confidence
        return builtin_analyst(question, self.page, bench, self.model, floor)

    def _seek(self, record: Record, is_fixed: bool) -> Ending:
        tools, graph = self.tools(), PIPELINE if is_fixed else self.toolkit.graph
        planner: Planner
        reasoner: Reasoner
        if self.chat:
            planner = ChatPlanner(self.model, self.toolkit.examples, has_layout="focus" in tools)
            reasoner = ChatReasoner(self.model, self.toolkit.examples)
        else:
            require_local("Seeking with the built-in engine")
            with self.budget.paused():
                from relook.photoqa.roles import builtin_roles

                planner, reasoner = builtin_roles(
                    self.question, self.layout, graph, tools, self.toolkit.examples, self.options.min_confidence
                )
        memory = Memory(self.question, self.page.image)
        return seek(FixedPlanner() if is_fixed else planner, reasoner, graph, tools, memory, self.budget, record)
