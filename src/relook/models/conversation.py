"""Put a conversation into the shape that every provider and chat template accepts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from PIL import Image

from relook.models.interface import Message
from relook.text.charsets import storable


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


def pictures_in(messages: Sequence[Message]) -> list[Image.Image]:
    return [part for message in messages for part in message.parts if not isinstance(part, str)]


def _joined(parts: Iterable[str | Image.Image]) -> list[str | Image.Image]:
    """Neighbouring texts become one, because templates run them together without even a space."""
    joined: list[str | Image.Image] = []
    for part in parts:
        if not isinstance(part, str):
            joined.append(part)
        elif part.strip() and joined and isinstance(joined[-1], str):
            joined[-1] += f"\n\n{part}"
        elif part.strip():
            joined.append(part)
    return joined


def _plain(part: str | Image.Image) -> str | Image.Image:
    if isinstance(part, str):
        return storable(part)
    # A new picture carries none of the file's metadata, and shows transparency as a viewer does.
    plain = Image.new("RGB", part.size, "white")
    if part.has_transparency_data:
        layer = part.convert("RGBA")
        plain.paste(layer, mask=layer)
    else:
        plain.paste(part.convert("RGB"))
    return plain
