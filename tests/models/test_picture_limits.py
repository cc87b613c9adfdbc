import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies
from PIL import Image

from relook.errors import ModelError
from relook.models import Message
from relook.models.remote.endpoint import Endpoint
from relook.models.remote.pictures import limits_for

from models.stand_ins import question

pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")


def noise(width: int, height: int) -> Image.Image:
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), dtype=np.uint8))


@pytest.mark.parametrize(
    ("provider", "model", "size", "sent"),
    [
        ("openai", "gpt-4o", (700, 500), (700, 500)),
        ("openai", "gpt-4o", (2048, 4096), (768, 1536)),
        ("openai", "gpt-4o", (400, 4096), (200, 2048)),
        ("openai", "gpt-5.1", (1024, 1024), (768, 768)),
        ("openai", "gpt-4.1-mini", (1800, 2400), (1080, 1440)),
        ("openai", "gpt-5.4", (2000, 2000), (1600, 1600)),
        ("anthropic", "claude-sonnet-4-6", (2000, 2000), (1092, 1092)),
        ("anthropic", "claude-sonnet-4-6", (3136, 400), (1568, 200)),
        ("anthropic", "claude-opus-4-7", (3840, 2160), (2576, 1449)),
        ("google", "gemini-3.5-flash", (6144, 1000), (3072, 500)),
        ("ollama", "qwen2.5vl:7b", (4096, 1000), (2048, 500)),
        ("ollama", "qwen2.5vl:7b", (1, 10_000), (1, 2048)),
    ],
)
def test_a_picture_is_sent_at_the_size_that_shrink_factor_reports(connect, server, provider, model, size, sent):
    opened = connect(provider, model=model, official=provider != "ollama")

    opened.complete(question(Image.new("RGB", size)))

    assert server.requests[0].pictures[0].size == sent
    assert opened.shrink_factor(*size) == pytest.approx(max(sent) / max(size))


@pytest.mark.parametrize(
    ("model", "long_side"),
    [
        ("anthropic/claude-sonnet-4.5", 1568),
        ("claude-opus-4-20250514", 1568),
        ("us.anthropic.claude-opus-4-8", 2576),
        ("claude-sonnet-5", 2576),
        ("google/gemma-3-12b-it", 896),
    ],
)
def test_a_model_behind_a_gateway_is_known_by_its_name(connect, model, long_side):
    assert connect("openai", model=model).shrink_factor(4000, 100) == long_side / 4000


@settings(deadline=None)
@given(strategies.integers(1, 20_000), strategies.integers(1, 20_000))
def test_any_picture_is_fitted_to_the_patch_budget_and_never_enlarged(width, height):
    claude = Endpoint("anthropic", "claude-sonnet-4-6", "", "", "", is_official=True)
    across, down = limits_for(claude).resolution.fit(width, height)

    assert 1 <= across <= min(width, 1568)
    assert 1 <= down <= min(height, 1568)
    assert math.ceil(across / 28) * math.ceil(down / 28) <= 1568


@pytest.mark.parametrize(("count", "width"), [(20, 2500), (21, 2000)])
def test_claude_gets_smaller_pictures_once_there_are_more_than_twenty(connect, server, count, width):
    connect("anthropic", model="claude-opus-4-7").complete(question(*[Image.new("RGB", (2500, 50))] * count))

    assert {picture.width for picture in server.requests[0].pictures} == {width}


def test_a_picture_over_the_byte_limit_becomes_a_jpeg_of_the_same_size(connect, server):
    connect("anthropic", model="claude-opus-4-7", official=True).complete(question(noise(1900, 1900)))

    [request] = server.requests
    assert len(request.encoded_pictures[0]) <= 10_000_000
    assert (request.pictures[0].format, request.pictures[0].size) == ("JPEG", (1900, 1900))
    assert request.body["messages"][0]["content"][0]["source"]["media_type"] == "image/jpeg"


def test_a_request_over_the_byte_limit_is_squeezed_at_its_largest_pictures(connect, server):
    connect("google", official=True).complete(question(noise(100, 100), *[noise(2200, 2200)] * 3))

    [request] = server.requests
    assert 10_000_000 < len(request.raw) <= 20_000_000
    assert [picture.format for picture in request.pictures] == ["PNG", "JPEG", "JPEG", "JPEG"]


@pytest.mark.parametrize(
    ("messages", "advice"),
    [
        (question(*[Image.new("RGB", (8, 8))] * 101), "at most 100 pictures"),
        ([Message("user", ("x" * 33_000_000,))], "takes 32 MB"),
    ],
    ids=["pictures", "text"],
)
def test_a_request_that_cannot_fit_is_not_sent(connect, server, messages, advice):
    with pytest.raises(ModelError, match=advice):
        connect("anthropic", official=True).complete(messages)

    assert not server.requests


def test_transparency_is_sent_as_white_and_metadata_is_not_sent(connect, server):
    picture = Image.new("RGBA", (10, 10), (0, 0, 0, 0))
    picture.info["icc_profile"] = b"the owner's monitor"

    connect("openai").complete(question(picture))

    [sent] = server.requests[0].pictures
    assert (sent.getpixel((0, 0)), sent.info) == ((255, 255, 255), {})


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "CMYK"])
def test_a_picture_in_any_mode_is_sent_as_rgb(connect, server, mode):
    connect("openai").complete(question(Image.new("RGB", (10, 10), "black").convert(mode)))

    assert server.requests[0].pictures[0].getpixel((0, 0)) == (0, 0, 0)
