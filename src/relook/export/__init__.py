"""Documents as files. Text stays text in each: it never becomes a formula or markup."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from relook.disk import write_whole
from relook.document.document import Document
from relook.errors import InputError
from relook.export.markup import as_html, as_markdown
from relook.export.sheets import as_csv, as_workbook, sheets_of

__all__ = ["FORMATS", "as_markdown", "check_name", "save", "write"]

Documents = Sequence[Document]

FORMATS: dict[str, Callable[[Documents], str | bytes]] = {
    ".xlsx": lambda documents: as_workbook(sheets_of(documents)),
    ".csv": lambda documents: as_csv(sheets_of(documents)),
    ".md": as_markdown,
    ".html": as_html,
    ".json": lambda documents: "".join(json.dumps(document.to_dict()) + "\n" for document in documents),
}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path} does not say which format to write. End it in {', '.join(FORMATS)}.")


def save(documents: Documents, path: str | os.PathLike[str]) -> None:
    check_name(path := Path(path))
    write(path, FORMATS[path.suffix.lower()](documents))


def write(path: Path, content: str | bytes) -> None:
    """To a path that the user named, which may be a link, a device, or in a folder that is not there yet."""
    path = path.resolve() if path.is_file() else path
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
