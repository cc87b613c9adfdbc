"""Keep a tool's result within what clients accept."""

import json
from collections.abc import Sequence

from mcp.server.mcpserver import Image as McpImage
from PIL.Image import Image

from relook.models.remote.encoding import encode_within

# Some clients refuse a result of over a megabyte. These count bytes as they are sent: text as JSON, pictures as base64.
MAX_BYTES, MAX_TEXT_BYTES = 950_000, 400_000
# Assistants scale down anything larger.
LONGEST_SIDE = 1568
CUT_NOTICE = "\n[The rest is cut off, since the result is too large. Ask for a part of it.]"


def within_limit(parts: Sequence[str | Image]) -> list[str | McpImage]:
    texts = [part for part in parts if isinstance(part, str)]
    fitted = [_cut(part, MAX_TEXT_BYTES // len(texts)) if isinstance(part, str) else part for part in parts]
    room = MAX_BYTES - sum(len(json.dumps(part)) for part in fitted if isinstance(part, str))
    return [part if isinstance(part, str) else _encoded(part, room // (len(parts) - len(texts))) for part in fitted]


def _cut(text: str, room: int) -> str:
    kept = text
    while (size := len(json.dumps(kept))) > room:
        kept = kept[: len(kept) * room // (size + 1)]
    return text if kept == text else kept + CUT_NOTICE


def _encoded(picture: Image, room: int) -> McpImage:
    picture = picture.copy()
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    encoded = encode_within(picture, room)
    return McpImage(data=encoded.data, format=encoded.media_type.removeprefix("image/"))
