"""Keep a base true to its sources: find the entries that a run of `kb add` shows to be out of date."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from relook.knowledge.base.store import Store, one_of
from relook.knowledge.sources import KnowledgeEntry, Skipped, listings, read_entries
from relook.knowledge.sources.entry import KeyCounter

# What a browser, a file manager or an exporting program adds to a name: "(1)", "- Copy", "2024-05-01 0930".
_STAMP = re.compile(r"\(\d+\)|[ _-]copy(?: \d+)?$|(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d[\dtz _.:-]*")


@dataclass(slots=True)
class Freshness:
    store: Store
    kept: KeyCounter = field(default_factory=KeyCounter)
    """The ids that this run has written or found unchanged."""
    read: set[str] = field(default_factory=set)
    """The origins that it has read."""
    replaced: set[str] = field(default_factory=set)
    """The origins of which it has read a later export."""

    def latest(self, stream: Iterable[KnowledgeEntry | Skipped]) -> Iterator[KnowledgeEntry | Skipped]:
        """The stream, less any catalogue of which there is a later export."""
        catalogues, outdated = defaultdict[str, set[Path]](set), set[str]()
        for origin in {row["origin"] for row in self.store.entries(["origin"])}:
            if is_catalogue(path := Path(origin)):
                catalogues[plain_file_name(path)].add(path)
        for item in stream:
            if isinstance(item, KnowledgeEntry) and item.origin not in self.read and item.origin not in outdated:
                path = Path(item.origin)
                namesakes = catalogues[plain_file_name(path)] if is_catalogue(path) else set()
                others = [old for old in namesakes if may_be_one_catalogue(path, old) and self._agree(path, old)]
                if later := next((other for other in others if _changed(other) > _changed(path)), None):
                    outdated.add(item.origin)
                    yield Skipped(item.origin, f"{later.name} is a later export of it.")
                else:
                    self.read.add(item.origin)
                    self.replaced.update(map(str, others))
                    namesakes.difference_update(others)
                    namesakes.add(path)
            if isinstance(item, Skipped) or item.origin not in outdated:
                yield item

    def stale(self, sources: Sequence[Path]) -> list[str]:
        """A folder that gave nothing is not taken for emptied, since it may be a disk that is not mounted."""
        folders = [source.expanduser().resolve() for source in sources]
        folders = [f for f in folders if f.is_dir() and any(Path(origin).is_relative_to(f) for origin in self.read)]

        @cache
        def has_gone(origin: str) -> bool:
            return any(map(Path(origin).is_relative_to, folders)) and not Path(origin).exists()

        def is_stale(id: str, origin: str) -> bool:
            return origin in self.replaced or (not self.kept.count(id) if origin in self.read else has_gone(origin))

        return [row["id"] for row in self.store.entries(["id", "origin"]) if is_stale(**row)]

    def _agree(self, new: Path, old: Path) -> bool:
        """Whether most of the old one's entries are in the new one."""
        earlier = {row["title"] for row in self.store.entries(["title"], one_of("origin", [str(old)]))} or _titles(old)
        return 2 * len(_titles(new) & earlier) > len(earlier)


def _titles(path: Path) -> set[str]:
    found = read_entries(path) if path.exists() else ()
    return {entry.title for entry in found if isinstance(entry, KnowledgeEntry)}


def _changed(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def is_catalogue(path: Path) -> bool:
    return path.suffix.lower() in (*listings.SUFFIXES, ".pdf")


def plain_file_name(path: Path) -> str:
    return " ".join(re.findall(r"[^\W_]+", _STAMP.sub(" ", path.stem.casefold())))


def may_be_one_catalogue(new: Path, old: Path) -> bool:
    """Judge by their names. Files that stand in different folders, such as those of two shops, are kept apart."""
    is_named_alike = new != old and plain_file_name(new) == plain_file_name(old)
    return is_named_alike and (new.parent == old.parent or not old.exists())
