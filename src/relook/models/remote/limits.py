"""What each service accepts of a picture, and how much of it each model sees."""

import math
import re
from dataclasses import dataclass, replace

MEGABYTE = 1_000_000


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
        scale = min(
            1,
            self.long_side / long,
            self.short_side / short,
            self.patch_side * math.sqrt(self.patches / (long * short)),
        )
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


def limits_for(provider: str, model: str, *, is_official: bool, pictures: int = 1) -> RequestLimits:
    limits = _OFFICIAL[provider] if is_official else _ELSEWHERE
    matches = (known for pattern, known in _RESOLUTIONS if re.search(rf"(^|[/:.])({pattern})", model.lower()))
    resolution = next(matches, limits.resolution)
    if resolution is _CLAUDE_HIGH and pictures > CLAUDE_UNCROWDED_PICTURES:
        resolution = replace(resolution, long_side=CLAUDE_CROWDED_SIDE)
    return replace(limits, resolution=resolution)
