"""Turn pictures into bytes that fit a service's limits, losing as little as possible."""

import hashlib
import json
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO

from PIL import Image

from relook.errors import ModelError
from relook.models.conversation import pictures_in
from relook.models.interface import Message
from relook.models.remote.limits import MEGABYTE, RequestLimits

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
        raise ModelError(
            f"{name} takes at most {limits.pictures} pictures a request, and this one has {len(pictures)}. Send fewer."
        )
    parts = [part for message in messages for part in message.parts]
    text_bytes = sum(len(json.dumps(part)) for part in parts if isinstance(part, str))
    room = limits.request_bytes - text_bytes - WRAPPING_BYTES * (len(parts) + 1)
    if room < MIN_PICTURE_BYTES * len(pictures):
        raise ModelError(
            f"The request is too large for {name}, which takes {limits.request_bytes // MEGABYTE} MB. Shorten the text."
        )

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
