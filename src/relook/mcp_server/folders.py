"""The only part of the disk that the tools may read."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relook.errors import InputError
from relook.picture import File, read_file


@dataclass(frozen=True, slots=True)
class Folders:
    roots: tuple[Path, ...]

    @classmethod
    def of(cls, given: Sequence[Path]) -> "Folders":
        """With none given, the current one; but apps start servers in the home or root folder, which nobody chose."""
        roots = [Path(os.path.expanduser(folder)).resolve() for folder in given]  # noqa: PTH111
        for root in roots:
            if not root.is_dir():
                raise InputError(f"{root} is not a folder. Name the folders that hold your pictures.")
        here = Path.cwd().resolve()
        return cls(tuple(roots or ([] if Path.home().resolve().is_relative_to(here) else [here])))

    def file(self, name: str) -> File:
        """A relative path is looked for in each folder. Links are followed before the check."""
        if not self.roots:
            raise InputError("No folder may be read. Start the server as: relook mcp FOLDER")
        try:
            paths = [(root / os.path.expanduser(name)).resolve() for root in self.roots]  # noqa: PTH111
            allowed = [path for path in paths if any(map(path.is_relative_to, self.roots))]
            found = next((path for path in allowed if path.is_file()), None)
        except (OSError, ValueError, RuntimeError):
            found = None
        if found is None:  # one message, so that nothing is learnt of what lies outside
            raise InputError(f"There is no file {name} within the folders that may be read: {self}.")
        return read_file(found)

    def __str__(self) -> str:
        return ", ".join(map(str, self.roots)) or "none"
