"""The actions open to the planner: those that the graph allows, less those already taken with the same input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from relook.knowledge.titles import plain_words
from relook.seek.graph import TransitionGraph
from relook.seek.memory import GIVE_UP, GO_BACK, Action, Memory
from relook.seek.tools.tool import Tool


@dataclass(frozen=True, slots=True)
class Offer:
    tool: Tool
    used: tuple[Action, ...] = ()
    """Inputs that may not be given again."""

    def repeats(self, action: Action) -> bool:
        return any(_essence(action) == _essence(earlier) for earlier in self.used)


def offers_from(graph: TransitionGraph, tools: Mapping[str, Tool], memory: Memory) -> list[Offer]:
    offers = [offer_of(tools[name], memory) for name in graph.allowed(memory.place.state) if name in tools]
    return [offer for offer in offers if offer.tool.takes or not offer.used]


def offer_of(tool: Tool, memory: Memory) -> Offer:
    """To a tool that looks, another part of the picture is another input."""
    events = [event for event in memory.taken(tool.name) if not tool.looks or event.place.region == memory.place.region]
    return Offer(tool, tuple(event.action for event in events))


def objection(action: Action, offers: Sequence[Offer], memory: Memory) -> str | None:
    """Why the action may not be taken, in words for the planner."""
    if action.tool == GIVE_UP:
        return None
    if action.tool == GO_BACK:
        return None if len(memory.path) > 1 else "There is no earlier state to go back to."
    offer = next((offer for offer in offers if offer.tool.name == action.tool), None)
    if offer is None:
        what = f"'{action.tool}' is not allowed here" if action.tool else "No action was named"
        return f"{what}. Choose from: {', '.join(offer.tool.name for offer in offers)}."
    if offer.tool.takes and not offer.tool.input_is_optional and not action.input.strip():
        return f"{action.tool} needs an input: {offer.tool.takes}."
    return f"{action.tool} was already given that input." if offer.repeats(action) else None


def _essence(action: Action) -> tuple[list[str], list[str]]:
    """Case and a closing mark make no new input, but a sign or a decimal point does."""
    return action.input.casefold().rstrip("?.! ").split(), plain_words(action.about or "")
