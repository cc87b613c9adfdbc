"""A tool, and the running of one within the time that is left."""

import threading
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass, replace

from relook.errors import RelookError
from relook.runtime.background import in_background
from relook.seek.budget import Budget
from relook.seek.memory import Action, Memory, ToolResult

STANDARD_TOOLS = tuple(
    "decompose caption vqa detect_objects select_object ocr image_search text_search ask_model focus".split()
)
# A tool that hangs must leave time for another to be tried.
MAX_SHARE_OF_THE_TIME = 0.5


def nothing_to_prepare() -> None:
    """Do nothing, for a tool with no model to load."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    run: Callable[[Action, Memory], ToolResult]
    takes: str | None = None
    """What its input is; None if it has none."""
    input_is_optional: bool = False
    looks: bool = True
    """It works on the picture, or on the object chosen in it."""
    prepare: Callable[[], object] = nothing_to_prepare
    """Loads its models, off the clock."""

    def use(self, action: Action, memory: Memory, budget: Budget) -> ToolResult:
        """Never raises for a fault in the tool: a failure is a result."""
        try:
            with budget.paused():
                self.prepare()
            seconds = max(min(budget.seconds_left, MAX_SHARE_OF_THE_TIME * budget.seconds), 0)
            # A copy, since a tool that is left behind must not see the run move on.
            seen = replace(memory, events=list(memory.events), path=list(memory.path))
            outcome = in_background(self.run, action, seen)
            if wait([outcome], min(seconds, threading.TIMEOUT_MAX)).done:
                return outcome.result()
            cause = f"it took over {seconds:.3g} seconds"
        except Exception as error:  # a user's tool may raise anything
            cause = str(error) if isinstance(error, RelookError) else f"{type(error).__name__}: {error}"
        return ToolResult(f"{self.name} failed: {' '.join(cause.split())[:500].rstrip('.')}.", failed=True)
