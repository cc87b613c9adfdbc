"""What was deleted is gone from the disk at once. A copy stays in memory for a short time, so that it can be undone."""

import shutil
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from starlette.exceptions import HTTPException

SECONDS_KEPT = 300
MAX_BYTES = 500 << 20


@dataclass(frozen=True, slots=True)
class Deletion:
    name: str
    within: str
    """The list that it was deleted from: `history`, `recordings`, or the id of a set of files."""
    files: dict[Path, bytes]
    relist: Callable[[], None] | None
    """Puts it back in its list, if restoring its files does not."""


class Trash:
    def __init__(self) -> None:
        self._lock, self._deletions = threading.Lock(), dict[str, Deletion]()

    def discard(self, places: Sequence[Path], name: str, within: str, relist: Callable[[], None] | None = None) -> None:
        """Delete these files and folders. It cannot be undone if they are too large to hold."""
        paths = [path for place in places for path in (place, *place.rglob("*")) if path.is_file()]
        with self._lock:
            held = sum(len(data) for deletion in self.deletions.values() for data in deletion.files.values())
            if held + sum(path.stat().st_size for path in paths) <= MAX_BYTES:
                id, files = uuid.uuid4().hex, {path: path.read_bytes() for path in paths}
                self._deletions[id] = Deletion(name, within, files, relist)
                timer = threading.Timer(SECONDS_KEPT, self._deletions.pop, [id, None])
                timer.daemon = True
                timer.start()
        for place in places:
            if place.is_dir():
                shutil.rmtree(place)
            else:
                place.unlink(missing_ok=True)

    @property
    def deletions(self) -> dict[str, Deletion]:
        """The deletions that can be undone, by id, the oldest first."""
        return self._deletions.copy()

    def undo(self, id: str) -> None:
        with self._lock:
            if not (deletion := self._deletions.get(id)):
                raise HTTPException(404, "That was deleted too long ago to be brought back.")
            if deletion.relist:
                deletion.relist()
            for path, data in deletion.files.items():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
                path.write_bytes(data)
            self._deletions.pop(id, None)
