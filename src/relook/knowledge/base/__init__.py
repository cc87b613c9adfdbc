"""A knowledge base in a folder: entries with text and pictures, searched by either."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from relook.knowledge.base.contents import describe
from relook.knowledge.base.store import Store
from relook.knowledge.results import Match, Passage


@dataclass(frozen=True, slots=True)
class KnowledgeBase:
    store: Store

    def prepare(self) -> None:
        """Load the models that searching needs. The first time, that downloads them."""
        from relook.models.local.likeness import matcher
        from relook.models.local.sentences import embedder, reranker

        embedder(), reranker(), matcher()

    def digest(self) -> str:
        """Changes whenever an entry does, whatever the order in which they are stored."""
        total = 0
        with self.store.reading():
            for row in self.store.passages.stream("place = 0", ["id", "digest"]):
                total ^= int.from_bytes(hashlib.sha256(f"{row['id']} {row['digest']}".encode()).digest())
        return f"{total:064x}"

    def contents(self) -> str:
        with self.store.reading():
            return describe(self.store)

    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        from relook.knowledge.base.text_search import search_text

        with self.store.reading():
            return search_text(self.store, query, limit, about)

    def match(self, picture: Image, limit: int = 5) -> list[Match]:
        from relook.knowledge.base.picture_search import match_picture

        with self.store.reading():
            return match_picture(self.store, picture, limit)


def open_base(folder: str | os.PathLike[str]) -> KnowledgeBase:
    return KnowledgeBase(Store.open(Path(folder)))
