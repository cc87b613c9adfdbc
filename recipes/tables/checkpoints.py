"""Keep the slow results of training on disk, so that a run that was stopped goes on where it was."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self, TypeVar, cast

import relook

T = TypeVar("T")

# What the search finds depends on the code in these folders.
_SOURCES = ("tableqa", "text")


@dataclass(frozen=True, slots=True)
class Checkpoints:
    folder: Path | None
    version: str = ""

    @classmethod
    def at(cls, folder: Path | None) -> Self:
        root = Path(relook.__file__).parent
        folders = [Path(__file__).parent, *(root / name for name in _SOURCES)]
        files = sorted(path for source in folders for path in source.rglob("*.py"))
        return cls(folder, sha256(b"".join(map(Path.read_bytes, files))).hexdigest())

    def kept(self, inputs: object, work: Callable[[], T]) -> T:
        """The result of `work`, which is done once for the same inputs and code."""
        if self.folder is None:
            return work()
        path = self.folder / f"{sha256(f'{self.version}{inputs!r}'.encode()).hexdigest()[:24]}.pickle"
        if path.exists():
            return cast(T, pickle.loads(path.read_bytes()))
        result, partial = work(), path.with_suffix(".partial")
        self.folder.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(pickle.dumps(result))
        partial.replace(path)
        return result
