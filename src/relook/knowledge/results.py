"""What a search finds, wherever it looked."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from PIL.Image import Image


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    """A stretch of text, word for word as it stands in its entry or page."""

    id: str
    """The id of the entry or page, which all its passages share."""
    title: str
    text: str
    url: str = ""
    links: tuple[str, ...] = ()
    """The titles of other entries that the text names, where the source knows them."""
    fit: float | None = field(default=None, compare=False)
    """The reranker's log odds that it answers the query, if the search worked that out."""
    picture: Path | None = field(default=None, compare=False)
    """A small copy of its entry's picture."""

    def to_dict(self) -> dict[str, str]:
        return {"id": self.id, "title": self.title, "text": self.text, "url": self.url}


@dataclass(frozen=True, slots=True)
class Match:
    """Something that a picture may show."""

    kind: Literal["entity", "product", "similar", "identical"]
    """An entity or a product by its name, or the caption of a similar or an identical picture."""
    passage: Passage
    """Its title is the name or the caption."""
    score: float
    """From 0 to 1: how far the match can be trusted."""


class TextSearch(Protocol):
    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        """Best first. `about` is the name or key of what the query concerns: only passages on that are wanted."""


class PictureSearch(Protocol):
    def match(self, picture: Image, limit: int = 5) -> list[Match]:
        """Best first, with at most `limit` of each kind."""
