"""Documents as files. Text stays text in each: it never becomes a formula or markup."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from relook.document.elements import Chart, Picture
from relook.document.export.exportable import Exportable
from relook.document.export.markup import as_html, as_markdown
from relook.document.export.sheets import as_csv, as_workbook, is_signed, sheets_of
from relook.errors import InputError, disk_errors
from relook.files.disk import write_whole
from relook.geometry import Box
from relook.trace.report import as_png

Documents = Sequence[Exportable]

FORMATS: dict[str, Callable[[Documents, Sequence[str]], str | bytes]] = {
    ".xlsx": lambda documents, skipped: as_workbook(sheets_of(documents, skipped)),
    ".csv": lambda documents, skipped: as_csv(sheets_of(documents, skipped)),
    ".tsv": lambda documents, skipped: as_csv(sheets_of(documents, skipped), is_tabbed=True),
    ".md": as_markdown,
    ".html": as_html,
    ".json": lambda documents, _: "".join(json.dumps(document.to_dict()) + "\n" for document in documents),
}


def exported(documents: Documents, suffix: str, skipped: Sequence[str] = ()) -> str | bytes:
    """`skipped` has a message for each file that could not be read at all."""
    return FORMATS[suffix.lower()](documents, skipped)


def check_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path} does not say which format to write. End it in {', '.join(FORMATS)}.")
    check_replaceable(path)


def check_replaceable(path: Path) -> None:
    """A workbook, or any other file that is not text, is replaced only if it is still as relook wrote it."""
    start = b""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(1024)
    if start and (b"\0" in start or path.suffix.lower() == ".xlsx") and not is_signed(path):
        raise InputError(f"{path} was not written by relook, or has been edited since. Choose another name.")


def save(documents: Documents, path: str | os.PathLike[str], skipped: Sequence[str] = ()) -> None:
    check_name(path := Path(path))
    write(path, exported(documents, path.suffix, skipped))


def save_with_pictures(documents: Documents, path: Path, skipped: Sequence[str] = ()) -> None:
    """Write Markdown, and save each picture and chart as a file in a folder beside it.

    A file is named by its content, so it never replaces a different one.
    """

    def save_picture(document: Exportable, element: Picture | Chart) -> str:
        page = document.picture(element.page)
        png = as_png(page.crop(element.box.grown(1, 1).clip(Box(0, 0, *page.size))))
        name = f"{path.stem}-pictures/page-{element.page}-{hashlib.sha256(png).hexdigest()[:12]}.png"
        write(path.parent / name, png)
        return name

    write(path, as_markdown(documents, skipped, save_picture=save_picture))


def write(path: Path, content: str | bytes) -> None:
    """Write to a path that the user named, which may be a link, a device, or in a folder that is not there yet."""
    path = path.resolve() if path.is_file() else path
    with disk_errors(f"Cannot write {path}", "Choose another path."):
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)
