"""Get the bytes of a path, a URL or stdin, within limits."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from relook.errors import InputError
from relook.files.formats import SUFFIXES
from relook.files.urls import without_secrets

T = TypeVar("T")

STDIN = "-"
MAX_BYTES = 200 * 1024 * 1024
DOWNLOAD_SECONDS = 60
MAX_NAMES_LISTED = 5
# What a file manager or an open Office program leaves in a folder.
_LEFTOVERS = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")

Warn = Callable[[str], object]


def files_in(folder: Path, warn: Warn = warnings.warn) -> Iterator[Path]:
    """The documents and pictures in it, and in the folders within it. `warn` is told of all that is left out."""
    found, skipped = False, []

    def on_error(error: OSError) -> None:
        warn(f"The folder {error.filename} was skipped: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not name.startswith(_LEFTOVERS))
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(_LEFTOVERS)):
            if path.suffix.lower() in SUFFIXES:
                found = True
                yield path
            else:
                skipped.append(path.relative_to(folder).as_posix())
    if not found:
        raise InputError(f"{folder} holds no pictures or documents. Their names must end in {', '.join(SUFFIXES)}.")
    if skipped:
        more = f" and {len(skipped) - MAX_NAMES_LISTED} more" if len(skipped) > MAX_NAMES_LISTED else ""
        names = ", ".join(skipped[:MAX_NAMES_LISTED]) + more
        warn(f"Skipped in {folder}, since relook does not read that kind of file: {names}.")


def is_folder(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112 (pathlib's can raise)


def with_folders_opened(sources: Iterable[T], warn: Warn = warnings.warn) -> Iterator[T | str]:
    for source in sources:
        if isinstance(source, str | os.PathLike) and is_folder(source):
            yield from map(str, files_in(Path(source), warn))
        else:
            yield source


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def read_bytes(source: str | os.PathLike[str] | bytes) -> tuple[str, bytes]:
    """Return a name to use in messages, and the bytes."""
    name, data = _read(source)
    _check_length(name, len(data))
    return name, data


def _check_length(name: str, length: int) -> None:
    if length > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES >> 20} MB. Save a smaller copy.")


def _read(source: str | os.PathLike[str] | bytes) -> tuple[str, bytes]:
    if isinstance(source, bytes | bytearray):
        return "The picture", bytes(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A picture is a path, a URL, bytes or a PIL image, not {type(source).__name__}.")
    name = os.fspath(source)
    if is_url(name):
        return without_secrets(name), _download(name)
    if source == STDIN:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("A picture named - is read from stdin, and nothing is piped in. Give a path.")
        return "The input", _read_all(sys.stdin.buffer)
    try:
        with Path(name).expanduser().open("rb") as file:
            _check_length(name, os.fstat(file.fileno()).st_size)
            return name, _read_all(file)
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name one picture in it.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', error)}. Check the path.") from None


def _read_all(file: BinaryIO) -> bytes:
    """Read to just past the limit. In pieces, since one read would set the whole limit's memory aside."""
    return b"".join(islice(iter(lambda: file.read(1 << 20), b""), (MAX_BYTES >> 20) + 1))


def _download(url: str) -> bytes:
    import httpx2

    from relook.files.transfer import FAILURES, Deadline, send

    try:
        request = httpx2.Request("GET", url, headers={"User-Agent": "relook"})
        reply = send(request, Deadline(DOWNLOAD_SECONDS), MAX_BYTES + 1, through_proxy=True, redirects=True)
        if reply.status == 200:
            return reply.body
        reason = f"the server answered {reply.status}"
    except (TimeoutError, httpx2.ReadTimeout):
        reason = f"it took over {DOWNLOAD_SECONDS} seconds"
    except (*FAILURES, ImportError) as error:  # a SOCKS proxy needs a package of its own
        reason = "the address is not valid" if isinstance(error, httpx2.InvalidURL) else str(error)  # it quotes the URL
    raise InputError(f"{without_secrets(url)} could not be downloaded ({reason}). Check the address, or save the file.")
