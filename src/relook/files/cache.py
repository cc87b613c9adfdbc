"""Keep what is slow to make, in one SQLite file of bounded size that only its user can read.

A cache that is damaged, full or read-only costs time, never the answer.
"""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from relook.errors import RelookError
from relook.settings import cache_folder

FILE = "cache.sqlite"
MAX_BYTES = 1 << 30
SECONDS_WAITED_FOR_A_WRITER = 5

_is_keeping = ContextVar("is_keeping", default=True)


@contextmanager
def keeping_nothing() -> Iterator[None]:
    """Within it, this thread writes nothing to the cache."""
    token = _is_keeping.set(False)
    try:
        yield
    finally:
        _is_keeping.reset(token)


def cached(owner: str, key: str, make: Callable[[], bytes]) -> bytes:
    if (value := get(owner, [key]).get(key)) is None:
        put(owner, {key: (value := make())})
    return value


def get(owner: str, keys: Sequence[str]) -> dict[str, bytes]:
    """`owner` is what the entries were made from, such as a file's digest, so that they can go when it does."""
    found = {}
    with suppress(OSError, sqlite3.Error), _opened() as database:
        for key in keys:
            for digest, value in database.execute(_FIND, [owner, key]):
                if digest == hashlib.sha256(value).digest():
                    found[key] = zlib.decompress(value)
        if found:
            now = time.time()
            database.execute("update entries set used = ? where owner = ? and used < ?", [now, owner, now - 3600])
    return found


def put(owner: str, values: Mapping[str, bytes]) -> None:
    """Past the bound, those that were used longest ago go."""
    if not (values and _is_keeping.get() and cache_folder()):
        return
    packed = {key: zlib.compress(value, 1) for key, value in values.items()}
    rows = [(owner, key, time.time(), hashlib.sha256(value).digest(), value) for key, value in packed.items()]
    with suppress(OSError, sqlite3.Error), _opened() as database:
        database.executemany("insert or replace into entries values (?, ?, ?, ?, ?)", rows)
        while database.execute(_SIZE).fetchone()[0] > MAX_BYTES and database.execute(_DROP_OLDEST).rowcount:
            pass


def forget(owner: str) -> None:
    """Its entries are overwritten on disk, not only dropped."""
    try:
        with suppress(FileNotFoundError), keeping_nothing(), _opened() as database:
            database.execute("delete from entries where owner = ?", [owner])
    except (OSError, sqlite3.Error) as error:
        raise RelookError(f"The cache could not be cleared ({error}). Delete {FILE} in {cache_folder()}.") from None


_FIND = "select digest, value from entries where owner = ? and key = ?"
_SIZE = """
    select (page_count - freelist_count) * page_size from pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST = "delete from entries where rowid in (select rowid from entries order by used limit 8)"
_SET_UP = """
    pragma secure_delete = on;
    pragma synchronous = off;
    create table if not exists entries (owner text, key text, used real, digest blob, value blob, unique (owner, key));
    create index if not exists by_use on entries (used);
"""


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    """Raises `FileNotFoundError` if there is no cache, and none is to be made."""
    folder = cache_folder()
    if folder is None or not (_is_keeping.get() or Path(folder, FILE).is_file()):
        raise FileNotFoundError
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (path := folder / FILE).exists():
        path.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path, SECONDS_WAITED_FOR_A_WRITER)) as database, database:
            database.executescript(_SET_UP)
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink(missing_ok=True)
        raise
