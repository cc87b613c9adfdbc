"""What each service accepts of a picture, how much of it each model sees, and bytes that fit those limits."""

import hashlib
import json
import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from io import BytesIO

from PIL import Image

from relook.errors import ModelError
from relook.models.interface import Message, pictures_in
from relook.models.remote.endpoint import Endpoint

MEGABYTE = 1_000_000

# Without chroma subsampling, this quality keeps small coloured print legible.
JPEG_QUALITY = 90
# Each step drops about a third of the pixels.
SHRINK_STEP = 0.8
# Room for the JSON around one part, and once more for the request's settings.
WRAPPING_BYTES = 1000
# With less than this, a picture would be a thumbnail that no question can be answered from.
MIN_PICTURE_BYTES = 10_000
PICTURES_KEPT = 32


@dataclass(frozen=True, slots=True)
class Resolution:
    """The largest picture a model reads without scaling it down, in pixels."""

    long_side: int
    short_side: float = math.inf
    patches: float = math.inf
    patch_side: int = 1
    resized_to: float = math.inf
    """The side of the square that the model's encoder then squeezes every picture into."""

    def fit(self, width: int, height: int) -> tuple[int, int]:
        """The size to send. More pixels would only be thrown away at the other end."""
        long, short = max(width, height, 1), max(min(width, height), 1)
        by_patches = self.patch_side * math.sqrt(self.patches / (long * short))
        scale = min(1, self.long_side / long, self.short_side / short, by_patches)
        # A patch that is only partly covered counts as a whole one.
        for side in range(round(long * scale), 0, -1):
            size = max(1, round(width * side / long)), max(1, round(height * side / long))
            patches = math.ceil(size[0] / self.patch_side) * math.ceil(size[1] / self.patch_side)
            if patches <= self.patches and min(size) <= self.short_side:
                break
        return size

    def shrink_factor(self, width: int, height: int) -> float:
        return min(max(self.fit(width, height)), self.resized_to) / max(width, height, 1)


@dataclass(frozen=True, slots=True)
class RequestLimits:
    resolution: Resolution
    pictures: int
    picture_bytes: int
    """As base64, which is what the services count."""
    request_bytes: int


_OPENAI_TILES = Resolution(2048, short_side=768)
_OPENAI_SMALL_PATCHES = Resolution(2048, patches=1536, patch_side=32)
_OPENAI_PATCHES = Resolution(2048, patches=2500, patch_side=32)
_CLAUDE_STANDARD = Resolution(1568, patches=1568, patch_side=28)
_CLAUDE_HIGH = Resolution(2576, patches=4784, patch_side=28)
_GEMINI = Resolution(3072)
# A self-hosted server does not say how it scales. This keeps a picture to about 5,000 tokens on the models
# that take any size, such as Qwen-VL.
_UNKNOWN = Resolution(2048)

# By name, not by provider, so that a model behind a gateway is known too. The first match wins.
# OpenAI's numbers are those of `detail: high`.
_RESOLUTIONS = (
    (r"gpt-(4\.1|5|5\.4)-(mini|nano)|gpt-5\.[23]|o4-mini", _OPENAI_SMALL_PATCHES),
    (r"(chat)?gpt-4|gpt-5(\.1)?($|-)|o[13]($|-)", _OPENAI_TILES),
    (r"gpt-\d", _OPENAI_PATCHES),
    (r"claude-(3|(opus|sonnet|haiku)-4(?![-.][7-9]\b))", _CLAUDE_STANDARD),
    (r"claude-", _CLAUDE_HIGH),
    (r"gemini-", _GEMINI),
    (r"gemma-?3(?!n)", replace(_UNKNOWN, resized_to=896)),
)

_OFFICIAL = {
    "openai": RequestLimits(_OPENAI_PATCHES, pictures=1500, picture_bytes=20 * MEGABYTE, request_bytes=512 * MEGABYTE),
    "anthropic": RequestLimits(
        _CLAUDE_STANDARD, pictures=100, picture_bytes=10 * MEGABYTE, request_bytes=32 * MEGABYTE
    ),
    "google": RequestLimits(_GEMINI, pictures=3000, picture_bytes=20 * MEGABYTE, request_bytes=20 * MEGABYTE),
}
# The strictest of the above, and of Bedrock and Google Cloud, since a gateway may lead to any of them.
_ELSEWHERE = RequestLimits(_UNKNOWN, pictures=100, picture_bytes=5 * MEGABYTE, request_bytes=20 * MEGABYTE)

# Anthropic rejects a longer side than this once a request holds more pictures than that.
CLAUDE_CROWDED_SIDE = 2000
CLAUDE_UNCROWDED_PICTURES = 20


def limits_for(endpoint: Endpoint, pictures: int = 1) -> RequestLimits:
    limits, model = _OFFICIAL[endpoint.provider] if endpoint.is_official else _ELSEWHERE, endpoint.model
    matches = (known for pattern, known in _RESOLUTIONS if re.search(rf"(^|[/:.])({pattern})", model.lower()))
    resolution = next(matches, limits.resolution)
    if resolution is _CLAUDE_HIGH and pictures > CLAUDE_UNCROWDED_PICTURES:
        resolution = replace(resolution, long_side=CLAUDE_CROWDED_SIDE)
    return replace(limits, resolution=resolution)


@dataclass(frozen=True, slots=True)
class Encoded:
    data: bytes
    media_type: str

    @property
    def base64_bytes(self) -> int:
        return 4 * math.ceil(len(self.data) / 3)


def encode_pictures(name: str, messages: Sequence[Message], limits: RequestLimits) -> list[Encoded]:
    """The conversation's pictures in order, such that each one, and the whole request, is within the limits."""
    pictures = pictures_in(messages)
    if len(pictures) > limits.pictures:
        most, sent = limits.pictures, len(pictures)
        raise ModelError(f"{name} takes at most {most} pictures a request, and this one has {sent}. Send fewer.")
    parts = [part for message in messages for part in message.parts]
    text_bytes = sum(len(json.dumps(part)) for part in parts if isinstance(part, str))
    room = limits.request_bytes - text_bytes - WRAPPING_BYTES * (len(parts) + 1)
    if room < MIN_PICTURE_BYTES * len(pictures):
        megabytes = limits.request_bytes // MEGABYTE
        raise ModelError(f"The request is too large for {name}, which takes {megabytes} MB. Shorten the text.")

    sizes = [limits.resolution.fit(*picture.size) for picture in pictures]
    encoded = [_encode_once(picture, size, limits.picture_bytes) for picture, size in zip(pictures, sizes, strict=True)]
    # Smallest first, so that what a small picture leaves of its share goes to the large ones.
    by_size = sorted(range(len(encoded)), key=lambda index: encoded[index].base64_bytes)
    for done, index in enumerate(by_size):
        share = room // (len(by_size) - done)
        if encoded[index].base64_bytes > share:
            encoded[index] = _encode_once(pictures[index], sizes[index], share)
        room -= encoded[index].base64_bytes
    return encoded


@dataclass(slots=True)
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    encoded: Encoded | None = None


@lru_cache(PICTURES_KEPT)
def _slot(*_: object) -> _Slot:
    return _Slot()


def _encode_once(picture: Image.Image, size: tuple[int, int], max_bytes: int) -> Encoded:
    """Every turn sends the earlier pictures again, and every question about a picture sends it too."""
    slot = _slot(hashlib.sha256(picture.tobytes()).digest(), picture.size, size, max_bytes)
    with slot.lock:
        slot.encoded = slot.encoded or encode_within(picture.resize(size, Image.Resampling.LANCZOS), max_bytes)
        return slot.encoded


def encode_within(picture: Image.Image, max_bytes: int) -> Encoded:
    """Lossless if that fits; otherwise JPEG, and only then fewer pixels."""
    encoded = _saved(picture, "png")
    scale = 1.0
    while encoded.base64_bytes > max_bytes:
        size = math.ceil(picture.width * scale), math.ceil(picture.height * scale)
        encoded = _saved(picture.resize(size, Image.Resampling.LANCZOS), "jpeg", quality=JPEG_QUALITY, subsampling=0)
        scale *= SHRINK_STEP
    return encoded


def _saved(picture: Image.Image, kind: str, **options: int) -> Encoded:
    buffer = BytesIO()
    picture.save(buffer, kind, **options)
    return Encoded(buffer.getvalue(), f"image/{kind}")
