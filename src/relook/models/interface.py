"""All that a loop knows of a model: messages in, text out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from PIL.Image import Image

from relook.trace.usage import Usage


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    parts: tuple[str | Image, ...]
    """Text and pictures in order. Only the user's messages hold pictures."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    usage: Usage = field(default_factory=lambda: Usage(model_calls=1, cost=None))
    cut_short: bool = False
    """The reply stopped at the token limit."""


class Model(Protocol):
    @property
    def name(self) -> str:
        """As the user gives it, such as `openai:gpt-4o`."""

    def complete(self, messages: Sequence[Message]) -> Completion:
        """Reply to a conversation, or raise a `RelookError` that says what to do."""

    def shrink_factor(self, width: int, height: int) -> float:
        """How much a picture of this size is scaled before the model sees it: 1 is whole, 0.5 is half as wide."""
