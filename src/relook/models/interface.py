"""All that a loop knows of a model, which is messages in and text out; and the shape that every model accepts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal, Protocol

from PIL.Image import Image

from relook.files.raster import as_shown
from relook.text.charsets import storable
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


def in_turns(messages: Sequence[Message]) -> list[Message]:
    """Put any system message first, make the turns alternate, drop blank text, and give pictures in plain RGB.

    Anthropic rejects blank text, which an empty reply puts into the history. Gemma's and Mistral's
    templates reject two turns in a row from one side.
    """
    spoken = [message for message in messages if _joined(message.parts)]
    spoken.sort(key=lambda message: message.role != "system")
    return [
        Message(role, tuple(map(_plain, _joined(part for message in run for part in message.parts))))
        for role, run in groupby(spoken, key=lambda message: message.role)
    ]


def without_system_role(messages: Sequence[Message]) -> list[Message]:
    """The same conversation, with the system text opening the user's first turn."""
    return [replace(message, role="user") if message.role == "system" else message for message in messages]


def without_reasoning(reply: str) -> str:
    """Some chat templates open the reasoning themselves, so the reply holds only the tag that closes it."""
    return re.split(r"(?i)</(?:think|thinking|reasoning)>", reply)[-1].strip()


def pictures_in(messages: Sequence[Message]) -> list[Image]:
    return [part for message in messages for part in message.parts if not isinstance(part, str)]


def _joined(parts: Iterable[str | Image]) -> list[str | Image]:
    """Neighbouring texts become one, because templates run them together without even a space."""
    joined: list[str | Image] = []
    for part in parts:
        if not isinstance(part, str):
            joined.append(part)
        elif part.strip() and joined and isinstance(joined[-1], str):
            joined[-1] += f"\n\n{part}"
        elif part.strip():
            joined.append(part)
    return joined


def _plain(part: str | Image) -> str | Image:
    return storable(part) if isinstance(part, str) else as_shown(part, "The picture")
