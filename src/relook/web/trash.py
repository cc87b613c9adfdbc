"""What was deleted is gone from the disk at once. A copy stays in memory for a short time, so that it can be undone."""

import threading
from pathlib import Path

from starlette.exceptions import HTTPException

SECONDS_KEPT = 300
MAX_BYTES = 500 << 20


class Trash:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, dict[Path, bytes] | None] = {}
        """By deletion. None if it was too large to keep."""

    def keep(self, deletion: str, place: Path) -> None:
        """`place` is a file or a folder that is about to go."""
        paths = [path for path in (place, *place.rglob("*")) if path.is_file()]
        with self._lock:
            if deletion not in self._files:
                timer = threading.Timer(SECONDS_KEPT, self._files.pop, [deletion, None])
                timer.daemon = True
                timer.start()
            held = sum(len(data) for own in list(self._files.values()) for data in (own or {}).values())
            files = self._files.get(deletion, {})
            if files is not None and held + sum(path.stat().st_size for path in paths) <= MAX_BYTES:
                self._files[deletion] = files | {path: path.read_bytes() for path in paths}
            else:
                self._files[deletion] = None

    def can_undo(self, deletion: str) -> bool:
        return bool(self._files.get(deletion))

    def undo(self, deletion: str) -> None:
        if not (files := self._files.get(deletion)):
            raise HTTPException(404, "That was deleted too long ago to be brought back.")
        for path, data in files.items():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_bytes(data)
        self._files.pop(deletion, None)
