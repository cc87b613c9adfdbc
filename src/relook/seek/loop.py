"""AVIS: plan an action that the graph allows, run it, judge the result, until there is an answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from relook.seek.budget import Budget
from relook.seek.endings import answered, unanswered
from relook.seek.graph import TransitionGraph
from relook.seek.memory import GIVE_UP, GO_BACK, Action, Event, Judgement, Memory, ToolResult
from relook.seek.offers import Offer, objection, offers_from
from relook.seek.tools.tool import Tool
from relook.trace.answer import Ending, Step

MAX_REFUSALS_IN_A_ROW = 3


class Planner(Protocol):
    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action: ...


class Reasoner(Protocol):
    def judge(self, action: Action, result: ToolResult, memory: Memory) -> Judgement: ...


def seek(
    planner: Planner,
    reasoner: Reasoner,
    graph: TransitionGraph,
    tools: Mapping[str, Tool],
    memory: Memory,
    budget: Budget,
    record: Callable[[Step], None],
) -> Ending:
    """A chat model fills both roles, or the built-in engine, or a person. Each step goes to `record` as it is made."""
    while not (why := budget.spent(len(memory.events)) or _is_lost(memory)):
        offers = offers_from(graph, tools, memory)
        action = planner.plan(offers, memory) if offers else _retreat(memory)
        if refusal := objection(action, offers, memory):
            result, finding = ToolResult(refusal, failed=True), Judgement("refused")
        elif action.tool == GIVE_UP:
            return unanswered(memory, action.thought)
        elif action.tool == GO_BACK:
            memory.go_back()
            record(Step(tool=GO_BACK, input="", observation=f"Back to '{memory.place.state}'.", thought=action.thought))
            continue
        else:
            result = tools[action.tool].use(action, memory, budget)
            finding = Judgement("uninformative") if result.failed else reasoner.judge(action, result, memory)
        for step in _steps_of(memory.add(action, result, finding)):
            record(step)
        if finding.verdict == "final":
            return answered(memory)
        if finding.verdict == "informative":
            memory.advance(action.tool, result.chosen)
    return unanswered(memory, why)


def _retreat(memory: Memory) -> Action:
    return Action(GO_BACK) if len(memory.path) > 1 else Action(GIVE_UP, thought="No action is left to try.")


def _is_lost(memory: Memory) -> str | None:
    verdicts = [event.finding.verdict for event in memory.events[-MAX_REFUSALS_IN_A_ROW:]]
    if verdicts.count("refused") == MAX_REFUSALS_IN_A_ROW:
        return "The model kept choosing actions that were not offered. Try a larger model, or builtin."
    return None


def _steps_of(event: Event) -> list[Step]:
    """Tell an event of the working memory as steps of the trace."""
    action, result, finding = event.action, event.result, event.finding
    outer = Step(
        tool=action.tool or "(none)",
        input=action.input,
        observation=result.text,
        thought="" if result.steps else action.thought,
        boxes=result.boxes,
        image=result.image,
        state=event.place.state,
        verdict=finding.verdict,
        finding=finding.note,
    )
    if not result.steps:
        return [outer]
    first, *rest = result.steps
    return [replace(first, thought=f"{action.thought} {first.thought}".strip()), *rest, outer]
