"""A chat model as planner and reasoner. Each decision has a prompt of its own, built from the memory."""

from collections.abc import Sequence
from dataclasses import dataclass

from relook.models import Model
from relook.seek.examples import DecisionExample, for_planner, for_reasoner
from relook.seek.memory import Action, Judgement, Memory, ToolResult
from relook.seek.offers import Offer
from relook.seek.prompting import consult
from relook.seek.replies import parse_action, parse_finding

EXAMPLES_AN_ACTION = 2


@dataclass(frozen=True, slots=True)
class ChatPlanner:
    model: Model
    pool: Sequence[DecisionExample]
    has_layout: bool = False
    contents: str = ""
    """What the user's own sources hold."""

    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action:
        names = [offer.tool.name for offer in offers]
        examples = for_planner(self.pool, memory.question, memory.place.state, names, EXAMPLES_AN_ACTION)
        facts = {"offers": offers, "examples": examples, "memory": memory, "has_layout": self.has_layout}
        return parse_action(consult(self.model, "planner", None, held=self.contents, **facts), names)


@dataclass(frozen=True, slots=True)
class ChatReasoner:
    model: Model
    pool: Sequence[DecisionExample]

    def judge(self, action: Action, result: ToolResult, memory: Memory) -> Judgement:
        if result.chosen:  # the planner's own choice holds nothing to judge
            return Judgement("informative")
        examples = for_reasoner(self.pool, memory.question, action.tool)
        facts = {"action": action, "result": result, "examples": examples, "memory": memory}
        return parse_finding(consult(self.model, "reasoner", result.image if result.is_comparison else None, **facts))
