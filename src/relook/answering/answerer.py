"""The protocol that the keyless engine and chat models both fill, and the strategies written against it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from relook.answering.context import RecordStep, RunContext
from relook.answering.followups import Exchange
from relook.models import Model
from relook.seek.graph import TransitionGraph
from relook.seek.loop import Planner, Reasoner, seek
from relook.seek.memory import Memory
from relook.seek.pipeline import PIPELINE, FixedPlanner
from relook.seek.tools.reading import FocusLoop
from relook.seek.tools.tool import Tool
from relook.trace.answer import Ending


class Answerer(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def models(self) -> Sequence[Model]:
        """The chat models that it calls."""

    def through(self, wrap: Callable[[Model], Model]) -> "Answerer":
        """The same, with each of those wrapped."""

    def in_conversation(self, run: RunContext, earlier: Sequence[Exchange]) -> tuple[str, str]:
        """The question as it is understood, which can stand without those before it; and as it is to be put."""

    def strategy(self, run: RunContext) -> str:
        """The one that `auto` starts with, when no source of knowledge is given."""

    def look(self, run: RunContext, record: RecordStep) -> Ending:
        """Answer with no edits."""

    def focus(self, run: RunContext, question: str, record: RecordStep) -> Ending: ...

    def tools(self, run: RunContext, focus: FocusLoop | None) -> dict[str, Tool]: ...

    def roles(self, run: RunContext, graph: TransitionGraph, tools: dict[str, Tool]) -> tuple[Planner, Reasoner]: ...


def strategy_for(answerer: Answerer, run: RunContext) -> str:
    """Within `seek`, the focus loop is one of the tools."""
    options = run.options
    if options.strategy != "auto":
        return options.strategy
    return "seek" if options.kb or options.web or options.tools else answerer.strategy(run)


def attempt(answerer: Answerer, run: RunContext, strategy: str, record: RecordStep) -> Ending:
    if strategy == "plain":
        return answerer.look(run, record)
    if strategy == "focus":
        return answerer.focus(run, run.question, record)
    focused: list[Ending] = []
    tools, is_fixed = tools_for(answerer, run, focused.append), strategy == "pipeline"
    graph = PIPELINE if is_fixed else run.toolkit.graph
    planner, reasoner = answerer.roles(run, graph, tools)
    memory = Memory(run.question, run.picture)
    ending = seek(FixedPlanner() if is_fixed else planner, reasoner, graph, tools, memory, run.budget, record)
    evidence = tuple(each for inner in focused for each in inner.evidence)
    return replace(ending, evidence=evidence) if ending.answer else ending


def tools_for(
    answerer: Answerer, run: RunContext, on_focus: Callable[[Ending], object] = lambda _: None
) -> dict[str, Tool]:
    def focus(question: str, record: RecordStep) -> Ending:
        on_focus(ending := answerer.focus(run, question, record))
        return ending

    tools = answerer.tools(run, focus if run.layout.kind != "other" else None)
    return {name: tool for name, tool in tools.items() if name not in run.options.ablation.without_tools}
