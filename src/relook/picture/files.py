"""Get the bytes of a path, a URL or stdin, within limits."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from relook.errors import InputError
from relook.urls import without_secrets

T = TypeVar("T")

STDIN = "-"
MAX_BYTES = 200 * 1024 * 1024
DOWNLOAD_SECONDS = 60
UNPAGED_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".avif", ".heic", ".heif")
PICTURE_SUFFIXES = (*UNPAGED_SUFFIXES, ".tif", ".tiff")


def files_in(folder: Path) -> Iterator[Path]:
    """The pictures and PDFs in it, and in the folders within it."""
    found, suffixes = False, (*PICTURE_SUFFIXES, ".pdf")
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(name for name in files if not name.startswith(".") and name.lower().endswith(suffixes)):
            found = True
            yield Path(parent, name)
    if not found:
        raise InputError(f"{folder} holds no pictures. Their names must end in {', '.join(suffixes)}.")


def with_folders_opened(sources: Iterable[T]) -> Iterator[T | str]:
    for source in sources:
        if isinstance(source, str | os.PathLike) and os.path.isdir(source):  # noqa: PTH112 (pathlib's can raise)
            yield from map(str, files_in(Path(source)))
        else:
            yield source


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def read_bytes(source: str | os.PathLike[str] | bytes) -> tuple[str, bytes]:
    """With a name for it, to use in messages."""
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
    """To just past the limit. In pieces, since one read would set the whole limit's memory aside."""
    return b"".join(islice(iter(lambda: file.read(1 << 20), b""), (MAX_BYTES >> 20) + 1))


def _download(url: str) -> bytes:
    import httpx2

    from relook.transfer import FAILURES, Deadline, send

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
