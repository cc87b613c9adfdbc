"""Add entries to a base, list them and remove them."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from pathlib import Path

from PIL.Image import Image

from relook.errors import InputError
from relook.files.loading import load_picture
from relook.knowledge.base.freshness import Freshness
from relook.knowledge.base.store import Row, Store, one_of
from relook.knowledge.passages import split_passages, split_sections
from relook.knowledge.sources import KnowledgeEntry, Skipped, read_entries
from relook.knowledge.titles import title_key

# A batch is written at once, so it bounds both memory and the work that a kill can lose: some seconds.
WORK_A_BATCH = 2000
WORK_OF_A_NAME, WORK_OF_A_PICTURE = 15, 60  # in passages of about 200 characters, by the time each takes to embed
BATCHES_BETWEEN_TIDYING = 40
PICTURES_HELD = 16
LARGEST_SIDE_NEEDED = 448
COPY_QUALITY = 85


@dataclass(slots=True)
class AddCounts:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0


def add_sources(
    folder: Path,
    sources: Sequence[Path],
    text_only: bool = False,
    on_progress: Callable[[AddCounts], None] = lambda _: None,
    on_skip: Callable[[Skipped], None] = lambda _: None,
) -> AddCounts:
    """Entries that are there already, unchanged, cost nothing; so a run that was killed is finished by repeating it."""
    streams = [read_entries(source) for source in sources]  # a missing source is refused before anything is made
    with Store.writing(folder, create=True) as store:
        adder = _Adder(store, freshness := Freshness(store), text_only, on_skip)
        for number, batch in enumerate(adder.batches(freshness.latest(chain(*streams))), 1):
            adder.write(batch)
            on_progress(adder.tally)
            if number % BATCHES_BETWEEN_TIDYING == 0:
                store.tidy()
        store.erase(stale := freshness.stale(sources))
        adder.tally.removed = len(stale)
        store.tidy()
        return adder.tally


def list_entries(folder: Path) -> Iterator[Row]:
    store = Store.open(folder)
    with store.reading():
        yield from store.entries(["id", "title", "kind", "pictures", "origin"])


def remove_entries(folder: Path, names: Sequence[str]) -> int:
    """Each name is an entry's id or title, or a file or folder that was added. If one fits nothing, none is removed."""
    with Store.writing(folder, create=False) as store:
        ids = list(dict.fromkeys(id for name in names for id in _named(store, name)))
        store.erase(ids)
        return len(ids)


def _named(store: Store, name: str) -> list[str]:
    # The key alone would take "C" for "C++".
    in_any_case = f"{one_of('key', [title_key(name)])} AND {one_of('lower(title)', [name.lower()])}"
    filters = [one_of("id", [name]), one_of("title", [name]), in_any_case]
    if name.strip():
        path = Path(name).absolute()
        origins = {str(path.resolve()), str(path.parent.resolve() / path.name)}
        inside = one_of(f"substr(origin, 1, {len(str(path.resolve())) + 1})", [str(path.resolve() / "_")[:-1]])
        filters.append(f"({one_of('origin', origins)} OR {inside})")
    for where in filters:
        if ids := [row["id"] for row in store.entries(["id"], where)]:
            return ids
    raise InputError(f"No entry of {store.folder} has the id, title or source '{name}'. relook kb list shows them.")


@dataclass(slots=True)
class _Adder:
    store: Store
    freshness: Freshness
    text_only: bool
    on_skip: Callable[[Skipped], None]
    tally: AddCounts = field(default_factory=AddCounts)

    def batches(self, stream: Iterable[KnowledgeEntry | Skipped]) -> Iterator[list[KnowledgeEntry]]:
        batch: dict[str, KnowledgeEntry] = {}
        work = 0
        for item in stream:
            if isinstance(item, Skipped):
                self._skip(item)
                continue
            if item.id in batch:  # the later one replaces it, as it would from another run
                yield list(batch.values())
                batch, work = {}, 0
            batch[item.id] = item
            work += 1 + len(item.text) // 200
            work += 0 if self.text_only else WORK_OF_A_NAME + WORK_OF_A_PICTURE * len(item.pictures)
            if work >= WORK_A_BATCH:
                yield list(batch.values())
                batch, work = {}, 0
        if batch:
            yield list(batch.values())

    def write(self, batch: Sequence[KnowledgeEntry]) -> None:
        wanted = one_of("id", (id for entry in batch for id in (entry.id, _own_id(entry))))
        held = {row["id"]: row for row in self.store.entries(["id", "title", "origin", "digest", "pictures"], wanted)}
        batch = [replace(entry, id=_own_id(entry)) if self._is_taken(entry, held) else entry for entry in batch]
        fresh = [entry for entry in batch if entry.id not in held or self._has_changed(entry, held[entry.id])]
        if fresh:
            seen = self._to_be_seen(fresh, held)
            looks = self._looks(seen) if seen else []
            pictures = Counter({entry.id: held[entry.id]["pictures"] for entry in fresh if entry.id in held})
            for entry in seen:
                pictures[entry.id] = 0
            pictures.update(look["id"] for look in looks if look["kind"] == "picture")
            passages = self._passages(fresh, pictures)
            self.store.looks.replace([entry.id for entry in seen], looks)
            self.store.passages.replace([entry.id for entry in fresh], passages)
        for entry in batch:
            self.freshness.kept.add(entry.id)
        self.tally.added += sum(entry.id not in held for entry in fresh)
        self.tally.updated += sum(entry.id in held for entry in fresh)
        self.tally.unchanged += len(batch) - len(fresh)

    def _has_changed(self, entry: KnowledgeEntry, held: Row) -> bool:
        lacks_copy = held["pictures"] and not self.text_only and not self.store.picture_of(entry.id).exists()
        # Leaving the pictures out of an entry that already has them would only lose them.
        return lacks_copy or held["digest"] not in (_digest(entry, False), _digest(entry, self.text_only))

    def _is_taken(self, entry: KnowledgeEntry, held: Mapping[str, Row]) -> bool:
        """Whether another file uses its id for something else. A bare number says only where in its file it stood."""
        if _own_id(entry) in held:
            return True
        other = held.get(entry.id)
        if other is None or entry.id.startswith(entry.origin):
            return False
        if other["origin"] == entry.origin or other["origin"] in self.freshness.replaced:
            return False
        return entry.id.isdecimal() or bool(other["title"] != entry.title)

    def _to_be_seen(self, entries: Sequence[KnowledgeEntry], held: Mapping[str, Row]) -> Sequence[KnowledgeEntry]:
        """Those whose name and pictures are embedded now. With `text_only`, the others keep what they had."""
        if not self.text_only:
            return entries
        renamed = [entry.id for entry in entries if entry.id in held and held[entry.id]["title"] != entry.title]
        earlier = one_of("origin", self.freshness.replaced)
        titled = one_of("title", (entry.title for entry in entries if entry.id not in held))
        succeeded = {row["id"]: row["title"] for row in self.store.entries(["id", "title"], f"{earlier} AND {titled}")}
        had_looks = {row["id"] for row in self.store.looks.rows(one_of("id", [*renamed, *succeeded]), ["id"])}
        titles = {title for id, title in succeeded.items() if id in had_looks}
        return [entry for entry in entries if entry.id in had_looks or entry.title in titles]

    def _passages(self, entries: Sequence[KnowledgeEntry], pictures: Mapping[str, int]) -> list[Row]:
        from relook.models.local.sentences import embed

        rows: list[Row] = []
        for entry in entries:
            shared = {name: getattr(entry, name) for name in ("id", "url", "kind", "origin")}
            shared |= {"digest": _digest(entry, self.text_only), "pictures": pictures[entry.id]}
            # A section has a title of its own, so that it can be looked up as an entry is.
            parts = [
                (f"{heading} ({entry.title})" if heading else entry.title, title_key(heading or entry.title), text)
                for heading, section in split_sections(entry.text, entry.headings)
                for text in split_passages(section) or [""]
            ]
            for place, (title, key, text) in enumerate(parts):
                words = f"{title}: {text}"
                rows.append({**shared, "title": title, "key": key, "place": place, "text": text, "words": words})
        vectors = embed([row["words"] for row in rows])
        return [{**row, "vector": vector} for row, vector in zip(rows, vectors, strict=True)]

    def _looks(self, entries: Sequence[KnowledgeEntry]) -> list[Row]:
        from relook.models.local.likeness import matcher

        # The pages of one document share a title, which is matched once.
        later = [e for before, e in pairwise(entries) if e.kind != "document" or e.title != before.title]
        named = [*entries[:1], *later]
        vectors = matcher().names([entry.title for entry in named])
        rows = [{"id": e.id, "kind": "name", "place": 0, "vector": v} for e, v in zip(named, vectors, strict=True)]
        pictures = self._pictures(entries)
        while some := list(islice(pictures, PICTURES_HELD)):
            for (row, _), vector in zip(some, matcher().pictures([picture for _, picture in some]), strict=True):
                rows.append({**row, "vector": vector})
        return rows

    def _pictures(self, entries: Sequence[KnowledgeEntry]) -> Iterator[tuple[Row, Image]]:
        for entry in entries:
            copy = self.store.picture_of(entry.id)
            copy.unlink(missing_ok=True)
            for place, source in enumerate(entry.pictures, 1):
                try:
                    picture = load_picture(source)
                except InputError as error:
                    where = str(source) if isinstance(source, Path) else f"{entry.origin}, {entry.title}"
                    self._skip(Skipped(where, str(error).replace(where, "It", 1)))
                    continue
                picture.thumbnail((LARGEST_SIDE_NEEDED, LARGEST_SIDE_NEEDED))
                if not copy.exists():
                    copy.parent.mkdir(exist_ok=True)
                    picture.save(copy, quality=COPY_QUALITY, comment=b"")
                yield {"id": entry.id, "kind": "picture", "place": place}, picture

    def _skip(self, skipped: Skipped) -> None:
        self.tally.skipped += 1
        self.on_skip(skipped)


def _own_id(entry: KnowledgeEntry) -> str:
    """One that no other file can use."""
    return f"{entry.origin}#{entry.id}"


def _digest(entry: KnowledgeEntry, text_only: bool) -> str:
    stamps = None if text_only else [_stamp(path) for path in entry.pictures]
    content = [entry.title, entry.text, entry.url, entry.kind, entry.origin, stamps, *entry.headings]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _stamp(path: Path | bytes) -> tuple[str, int, int] | str | None:
    if isinstance(path, bytes):
        return hashlib.sha256(path).hexdigest()
    try:
        return str(path), path.stat().st_size, path.stat().st_mtime_ns
    except OSError:
        return None
