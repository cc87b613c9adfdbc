"""Reverse image search, by Google Cloud Vision's web detection."""

import base64
import io
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import unquote

from PIL.Image import Image
from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from relook.files.paths import is_url
from relook.files.raster import as_shown
from relook.files.transfer import Deadline
from relook.knowledge.markup import read_html
from relook.knowledge.results import Match, Passage
from relook.knowledge.sources.pictures import name_in
from relook.knowledge.web.service import Fault, JsonService

# Google advises 640 by 480 or more, and this stays far below its limit of 10 MB a request.
MAX_SIDE_PIXELS = 1600
JPEG_QUALITY = 90
# Some results have no name, so more are asked for than are kept.
MIN_RESULTS = 10

# It gives no usable score for these, so they are ranked by the kind of evidence. They are not probabilities.
IDENTICAL_SCORE = 0.9
BEST_GUESS_SCORE = 0.7
PARTIAL_SCORE = 0.6
SIMILAR_SCORE = 0.3


class _Found(BaseModel, alias_generator=to_camel):
    """An entity, a label, a picture or a page."""

    entity_id: str = ""
    description: str = ""
    score: float = 0
    label: str = ""
    url: str = ""
    page_title: str = ""
    full_matching_images: list[object] = []


class _Detection(BaseModel, alias_generator=to_camel):
    web_entities: list[_Found] = []
    best_guess_labels: list[_Found] = []
    pages_with_matching_images: list[_Found] = []
    full_matching_images: list[_Found] = []
    partial_matching_images: list[_Found] = []
    visually_similar_images: list[_Found] = []


class _Response(BaseModel, alias_generator=to_camel):
    web_detection: _Detection = _Detection()
    error: Fault | None = None


class _Reply(BaseModel):
    responses: list[_Response]


class GoogleVision:
    def __init__(self) -> None:
        self._service = JsonService(
            "Google Cloud Vision",
            "RELOOK_GOOGLE_VISION_URL",
            "https://vision.googleapis.com",
            "/v1/images:annotate",
            key=("GOOGLE_VISION_API_KEY", "X-Goog-Api-Key"),
            advice={403: "Enable the Vision API and billing in the project of GOOGLE_VISION_API_KEY."},
        )

    def match(self, picture: Image, limit: int = 5) -> list[Match]:
        if limit < 1:
            return []
        small, file = as_shown(picture, "The picture"), io.BytesIO()
        small.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
        small.save(file, "JPEG", quality=JPEG_QUALITY)
        request = {
            "image": {"content": base64.b64encode(file.getvalue()).decode()},
            "features": [{"type": "WEB_DETECTION", "maxResults": max(limit, MIN_RESULTS)}],
        }
        response = next(iter(self._service.post(_Reply, {"requests": [request]}, Deadline()).responses), _Response())
        if response.error:  # a picture's own failure comes with status 200
            raise self._service.failure("could not search for the picture", response.error)
        kinds: dict[str, dict[str, Match]] = {}
        for match in sorted(_matches(response.web_detection), key=lambda match: -match.score):
            if match.passage.title and len(kept := kinds.setdefault(match.kind, {})) < limit:
                kept.setdefault(match.passage.title.casefold(), match)
        return sorted((match for kept in kinds.values() for match in kept.values()), key=lambda match: -match.score)


def _matches(found: _Detection) -> Iterator[Match]:
    # Entities' scores are not normalised, and often pass 1.
    top = max([1.0, *(entity.score for entity in found.web_entities)])
    for entity in found.web_entities:
        yield _match("entity", entity.description, max(0.0, entity.score) / top, key=entity.entity_id)
    for guess in found.best_guess_labels:
        yield _match("entity", guess.label, BEST_GUESS_SCORE)
    for page in found.pages_with_matching_images:
        title = read_html(page.page_title).text
        if page.full_matching_images:
            yield _match("identical", title, IDENTICAL_SCORE, page.url)
        else:
            yield _match("similar", title, PARTIAL_SCORE, page.url)
    # A bare picture has no caption but its file name.
    for picture in found.full_matching_images:
        yield _match("identical", _file_name(picture.url), PARTIAL_SCORE, picture.url)
    for picture in (*found.partial_matching_images, *found.visually_similar_images):
        yield _match("similar", _file_name(picture.url), SIMILAR_SCORE, picture.url)


def _match(
    kind: Literal["entity", "similar", "identical"], name: str, score: float, url: str = "", key: str = ""
) -> Match:
    name, url = " ".join(name.split()), url if is_url(url) else ""
    passage = Passage(id=url or f"google-vision:{key or name}", title=name, text=name, url=url)
    return Match(kind=kind, passage=passage, score=score)


def _file_name(url: str) -> str:
    """Keep only a name of several words: one word is usually a generated key."""
    name = name_in(PurePosixPath(unquote(url.partition("?")[0])).stem) if is_url(url) else ""
    return name if sum(word.isalpha() for word in name.split()) > 1 else ""
