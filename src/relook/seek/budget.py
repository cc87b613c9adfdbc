"""What a run may spend."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from relook.models import Completion, Message, Model
from relook.text.words import counted
from relook.trace.usage import Usage


@dataclass(slots=True)
class Budget:
    steps: int
    seconds: float
    tokens: int
    usage: Usage = field(default_factory=Usage)
    _started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return self.seconds - (time.monotonic() - self._started)

    def spent(self, steps: int) -> str | None:
        """Which budget has run out, and how to raise it."""
        if steps >= self.steps:
            return f"The budget of {counted(self.steps, 'step')} ran out; --max-steps raises it."
        if self.seconds_left <= 0:
            return f"The budget of {self.seconds:g} seconds ran out; --max-seconds raises it."
        if self.usage.input_tokens + self.usage.output_tokens >= self.tokens:
            return f"The budget of {self.tokens} tokens ran out; --max-tokens raises it."
        return None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock while a model loads, which the first time means downloading it."""
        began = time.monotonic()
        try:
            yield
        finally:
            self._started += time.monotonic() - began


@dataclass(frozen=True, slots=True)
class Metered:
    """A model whose every call is charged to a budget, whichever role or tool makes it."""

    model: Model
    budget: Budget

    @property
    def name(self) -> str:
        return self.model.name

    def complete(self, messages: Sequence[Message]) -> Completion:
        completion = self.model.complete(messages)
        self.budget.usage += completion.usage
        return completion

    def shrink_factor(self, width: int, height: int) -> float:
        return self.model.shrink_factor(width, height)
