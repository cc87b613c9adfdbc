"""The two LanceDB tables of a base, and the only code that speaks to them.

`passages` has the text; an entry's first passage stands for the entry. `looks` has a vector for each name and picture.
Every write is one transaction, and passages are written last, so an entry is there whole or not at all.
"""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from relook.errors import InputError, RelookError, reason_of
from relook.files.disk import write_json
from relook.models.catalogue import MATCHER, TEXT_EMBEDDER
from relook.models.names import require_local

TEXT_DIMENSIONS, PICTURE_DIMENSIONS = 384, 768
# Under this many rows, comparing with every vector is exact and as quick as an index.
MIN_ROWS_TO_INDEX = 5000
ROWS_A_PARTITION, PARTITIONS_SEARCHED = 1000, 16
# A search in another process may still be reading files that were merged a moment ago.
KEEP_OLD_FILES = timedelta(minutes=10)
# Long enough for a query that is under way, and short enough to wait for.
KEEP_PURGED_FILES = timedelta(seconds=1)
IDS_A_FILTER = 1000
LOCK_FILE, PICTURES_FOLDER = ".lock", "pictures"
_WORD_INDEX: dict[str, Any] = {"stem": True, "remove_stop_words": True, "memory_limit": 128, "num_workers": 1}

Row = dict[str, Any]

# It makes a folder a knowledge base, and says how its vectors were made.
MANIFEST = "relook-kb.json"
FORMAT_VERSION = 1
MODELS = {"text_model": TEXT_EMBEDDER.source, "picture_model": MATCHER.source}


def one_of(column: str, values: Iterable[str]) -> str:
    """A filter in which each value stays text."""
    quoted = ", ".join(map(_quoted, values))
    return f"{column} IN ({quoted})" if quoted else "false"


def matching(column: str, pattern: str) -> str:
    return f"regexp_like({column}, {_quoted(pattern)})"


def _quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


@dataclass(frozen=True, slots=True)
class LanceTable:
    lance: Any

    def count(self, where: str | None = None) -> int:
        return int(self.lance.count_rows(where))

    def rows(self, where: str, columns: Sequence[str], limit: int | None = None) -> list[Row]:
        return list(self.lance.search().where(where).select(list(columns)).limit(limit).to_list())

    def nearest(self, vector: Any, columns: Sequence[str], limit: int, where: str | None = None) -> list[Row]:
        """Each row gains `_distance`: 1 less the cosine."""
        query = self.lance.search(vector).distance_type("cosine").select([*columns, "_distance"]).limit(limit)
        query = query.nprobes(PARTITIONS_SEARCHED).refine_factor(2)
        return list((query.where(where, prefilter=True) if where else query).to_list())

    def with_words(self, text: str, columns: Sequence[str], limit: int, where: str | None = None) -> list[Row]:
        # Bare words, since quotation marks would ask for a phrase search.
        words = " ".join(re.findall(r"[\w.'-]+", text)) or "_"
        query = self.lance.search(words, query_type="fts", fts_columns="words")
        query = query.select([*columns, "_score"]).limit(limit)
        return list((query.where(where, prefilter=True) if where else query).to_list())

    def replace(self, ids: Sequence[str], rows: Sequence[Row]) -> None:
        """Afterwards, these are the only rows of those entries."""
        theirs = one_of("id", ids)
        if not self.lance.count_rows(theirs):
            if rows:
                self.lance.add(list(rows))
        elif rows:
            merge = self.lance.merge_insert(["id", "place"]).when_matched_update_all().when_not_matched_insert_all()
            merge.when_not_matched_by_source_delete(theirs).execute(list(rows))
        else:
            self.lance.delete(theirs)

    def delete(self, ids: Sequence[str]) -> None:
        self.lance.delete(one_of("id", ids))

    def purge(self) -> None:
        """Take deleted rows off the disk. Until then, they stay in the data files, the indexes and old versions."""
        from lancedb.index import FTS, BTree

        self.lance.update(values_sql={"place": "place"})  # every row moves to a new file
        for index in self.lance.list_indices():
            if (column := index.columns[0]) == "vector":
                self.lance.drop_index(index.name)
            else:
                config = FTS(**_WORD_INDEX) if column == "words" else BTree()
                self.lance.create_index(column, config=config, replace=True)
        self.tidy()
        time.sleep(KEEP_PURGED_FILES.total_seconds())
        self.lance.optimize(cleanup_older_than=KEEP_PURGED_FILES, delete_unverified=True)

    def tidy(self) -> None:
        """Merge small files, and bring the indexes up to date. Rows that are not indexed yet are still found."""
        from lancedb.index import IvfSq

        self.lance.optimize(cleanup_older_than=KEEP_OLD_FILES)
        # The index is named for the size that its partitions were cut for, and cut again once the table has doubled.
        names = (index.name for index in self.lance.list_indices())
        cut_for = {name: int(name.removeprefix("vector_")) for name in names if name.startswith("vector_")}
        if (size := self.count()) >= max(MIN_ROWS_TO_INDEX, 2 * max(cut_for.values(), default=0)):
            for name in cut_for:
                self.lance.drop_index(name)
            config = IvfSq("cosine", num_partitions=max(size // ROWS_A_PARTITION, 1), sample_rate=64, max_iterations=20)
            self.lance.create_index("vector", config=config, name=f"vector_{size}")


@dataclass(frozen=True, slots=True)
class Store:
    folder: Path
    passages: LanceTable
    looks: LanceTable

    @classmethod
    def open(cls, folder: Path) -> "Store":
        folder = Path(os.path.expanduser(folder))  # noqa: PTH111 (pathlib's raises on an unknown user)
        _check_manifest(folder)
        with _explained(folder, "read"):
            database = _connect(folder)
            return cls(folder, LanceTable(database.open_table("passages")), LanceTable(database.open_table("looks")))

    @classmethod
    @contextmanager
    def writing(cls, folder: Path, *, create: bool) -> Iterator["Store"]:
        """One writer at a time. The lock goes with its process, however that ends."""
        folder = Path(os.path.expanduser(folder))  # noqa: PTH111
        require_local("A knowledge base", "lancedb")
        with _explained(folder, "written"):
            if not create or (folder / MANIFEST).exists():
                _check_manifest(folder)
            elif folder.is_file() or (folder.is_dir() and not (folder / LOCK_FILE).exists() and any(folder.iterdir())):
                raise InputError(f"{folder} holds other files. Name a new folder for the base, and then the sources.")
            folder.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(folder / LOCK_FILE, timeout=0):
                    if not (folder / MANIFEST).exists():
                        _create_tables(folder)
                        write_json(folder / MANIFEST, {"version": FORMAT_VERSION, **MODELS})
                    yield cls.open(folder)
            except Timeout:
                raise InputError(f"Another relook is changing {folder}. Wait for it to finish.") from None

    def entries(self, columns: Sequence[str], where: str = "true") -> Iterator[Row]:
        """Stream the first passage of each entry that fits the filter."""
        query = self.passages.lance.search().where(f"place = 0 AND {where}").select(list(columns)).limit(None)
        for batch in query.to_batches():
            yield from batch.to_pylist()

    def picture_of(self, id: str) -> Path:
        """Where the small copy of an entry's first picture is, if it has one."""
        return self.folder / PICTURES_FOLDER / f"{hashlib.sha256(id.encode()).hexdigest()[:32]}.jpg"

    def erase(self, ids: Sequence[str]) -> None:
        if not ids:
            return
        for start in range(0, len(ids), IDS_A_FILTER):
            self.passages.delete(ids[start : start + IDS_A_FILTER])
            self.looks.delete(ids[start : start + IDS_A_FILTER])
        for id in ids:
            self.picture_of(id).unlink(missing_ok=True)
        self.passages.purge()
        self.looks.purge()

    def tidy(self) -> None:
        self.passages.tidy()
        self.looks.tidy()

    def reading(self) -> Any:
        return _explained(self.folder, "read")


@contextmanager
def _explained(folder: Path, done: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError) as error:  # LanceDB raises all three
        fix = "Check the disk and the folder's permissions; if it is damaged, add the sources to a new folder."
        raise RelookError(f"The knowledge base {folder} could not be {done} ({reason_of(error)}). {fix}") from error


def _connect(folder: Path) -> Any:
    require_local("A knowledge base", "lancedb")
    os.environ.setdefault("LANCEDB_LOG", "error")
    import lancedb

    # An absolute path, since LanceDB takes a name such as s3://x for a remote store. Each read sees the latest write.
    return lancedb.connect(folder.resolve(), read_consistency_interval=timedelta(0))


def _create_tables(folder: Path) -> None:
    database = _connect(folder)
    import pyarrow as pa
    from lancedb.index import FTS, BTree

    def create(name: str, texts: str, numbers: str, dimensions: int) -> Any:
        fields = [(column, pa.string()) for column in texts.split()]
        fields += [(column, pa.int32()) for column in numbers.split()]
        schema = pa.schema([*fields, ("vector", pa.list_(pa.float32(), dimensions))])
        table = database.create_table(name, schema=schema, mode="overwrite")
        table.create_index("id", config=BTree())
        return table

    create("looks", "id kind", "place", PICTURE_DIMENSIONS)
    passages = create("passages", "id title key url kind origin digest text words", "place pictures", TEXT_DIMENSIONS)
    passages.create_index("key", config=BTree())
    passages.create_index("words", config=FTS(**_WORD_INDEX))


def _check_manifest(folder: Path) -> None:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        version = manifest["version"]
    except (FileNotFoundError, NotADirectoryError):
        state = "is not a knowledge base" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {state}. Make one with: relook kb add NEW_FOLDER SOURCE...") from None
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{path} cannot be read. Restore it, or add the sources to a new folder.") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{folder} has format version {version}, and this relook reads {FORMAT_VERSION}. Upgrade it.")
    for key, model in MODELS.items():
        if manifest.get(key) != model:
            clash = f"{folder} was embedded with {manifest.get(key)}, and this relook uses {model}"
            raise InputError(f"{clash}, so their vectors cannot be compared. Add the sources to a new folder.")
