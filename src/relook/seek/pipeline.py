"""The baseline: the loop's own tools in a fixed order, each once. No plan, and no way back."""

from collections.abc import Sequence

from relook.knowledge.titles import plain_words
from relook.seek.graph import TransitionGraph
from relook.seek.memory import GIVE_UP, Action, Memory
from relook.seek.offers import Offer
from relook.seek.tools.objects import SIDES

ORDER = ("caption", "detect_objects", "select_object", "ocr", "image_search", "text_search")
PIPELINE = TransitionGraph.complete(ORDER)


class FixedPlanner:
    def plan(self, offers: Sequence[Offer], memory: Memory) -> Action:
        done = ORDER.index(memory.events[-1].action.tool) + 1 if memory.events else 0
        offered = {offer.tool.name for offer in offers}
        for tool in filter(offered.__contains__, ORDER[done:]):
            if tool == "text_search":
                return _search(memory)
            if tool != "select_object":
                return Action(tool)
            if side := next((word for word in plain_words(memory.question) if word in SIDES), None):
                return Action(tool, _object_on(side, memory))
        return Action(GIVE_UP, thought="The fixed pipeline's one search did not give the answer.")


def _object_on(side: str, memory: Memory) -> str:
    """The first that was detected there, or else that part of the picture."""
    left, top, right, bottom = SIDES[side]
    width, height = memory.picture.size
    for number, thing in enumerate(memory.objects, 1):
        if left <= thing.box.cx / width <= right and top <= thing.box.cy / height <= bottom:
            return str(number)
    return side


def _search(memory: Memory) -> Action:
    """Search for the best match, or else for what was seen and read."""
    if memory.best_match:
        return Action("text_search", memory.question, memory.best_match.title)
    return Action("text_search", " ".join([*filter(None, (e.result.value for e in memory.events)), memory.question]))
