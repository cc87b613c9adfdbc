"""A knowledge base in a folder: entries with text and pictures, searched by either."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from relook.knowledge.base.store import Store, one_of
from relook.knowledge.facts import facts_in
from relook.knowledge.results import Match, Passage

KINDS = {"product": "products", "entity": "entities", "document": "documents"}
ROWS_SAMPLED, TITLES_SHOWN, FIELDS_SHOWN, MAX_TITLE_LENGTH = 100, 8, 12, 60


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
            for row in self.store.entries(["id", "digest"]):
                total ^= int.from_bytes(hashlib.sha256(f"{row['id']} {row['digest']}".encode()).digest())
        return f"{total:064x}"

    def contents(self) -> str:
        """Say in a few lines what it holds, for a planner."""
        with self.store.reading():
            return " ".join(filter(None, map(self._contents_of, KINDS)))

    def search(self, query: str, limit: int = 5, *, about: str | None = None) -> list[Passage]:
        from relook.knowledge.base.search import search_text

        with self.store.reading():
            return search_text(self.store, query, limit, about)

    def match(self, picture: Image, limit: int = 5) -> list[Match]:
        from relook.knowledge.base.search import match_picture

        with self.store.reading():
            return match_picture(self.store, picture, limit)

    def _contents_of(self, kind: str) -> str:
        rows = self.store.passages.rows(where := one_of("kind", [kind]), ["title", "text"], ROWS_SAMPLED)
        titles = list(dict.fromkeys(row["title"][:MAX_TITLE_LENGTH] for row in rows))[:TITLES_SHOWN]
        labels = Counter(fact.label for row in rows for fact in facts_in(row["text"]))
        fields = ", ".join(label for label, _ in labels.most_common(FIELDS_SHOWN))
        about = f"{KINDS[kind]}: {self.store.passages.count(f'{where} AND place = 0')}, such as {'; '.join(titles)}."
        return about + (f" Fields: {fields}." if fields else "") if rows else ""


def open_base(folder: str | os.PathLike[str]) -> KnowledgeBase:
    return KnowledgeBase(Store.open(Path(folder)))
