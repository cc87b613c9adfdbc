"""The only part of the disk that the tools may read."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from relook.errors import InputError
from relook.files.loading import File, read_file
from relook.files.paths import files_in

MAX_FOLDER_BYTES = 500 << 20


@dataclass(frozen=True, slots=True)
class Folders:
    roots: tuple[Path, ...]

    @classmethod
    def of(cls, given: Sequence[Path]) -> "Folders":
        """The default is the current folder. But apps start servers in the home or root folder, which nobody chose."""
        roots = [Path(os.path.expanduser(folder)).resolve() for folder in given]  # noqa: PTH111
        for root in roots:
            if not root.is_dir():
                raise InputError(f"{root} is not a folder. Name the folders that hold your pictures.")
        here = Path.cwd().resolve()
        return cls(tuple(roots or ([] if Path.home().resolve().is_relative_to(here) else [here])))

    def file(self, name: str) -> File:
        return read_file(self._allowed(name, Path.is_file))

    def files(self, name: str) -> list[File]:
        """That file, or those of that folder. A link within it that leads outside is passed over."""
        if (path := self._allowed(name, Path.exists)).is_file():
            return [read_file(path)]
        found = []
        for inner in files_in(path, lambda _: None):
            with suppress(InputError):
                found.append(self.file(str(inner)))
            if sum(len(file.data) for file in found) > MAX_FOLDER_BYTES:
                raise InputError(f"{name} holds over {MAX_FOLDER_BYTES >> 20} MB. Name a smaller folder, or one file.")
        return found

    def _allowed(self, name: str, is_wanted: Callable[[Path], bool]) -> Path:
        """A relative path is looked for in each folder. Links are followed before the check."""
        if not self.roots:
            raise InputError("No folder may be read. Start the server as: relook mcp FOLDER")
        try:
            paths = [(root / os.path.expanduser(name)).resolve() for root in self.roots]  # noqa: PTH111
            allowed = [path for path in paths if any(map(path.is_relative_to, self.roots))]
            found = next(filter(is_wanted, allowed), None)
        except (OSError, ValueError, RuntimeError):
            found = None
        if found is None:  # one message, so that nothing is learnt of what lies outside
            raise InputError(f"There is no file {name} within the folders that may be read: {self}.")
        return found

    def __str__(self) -> str:
        return ", ".join(map(str, self.roots)) or "none"
