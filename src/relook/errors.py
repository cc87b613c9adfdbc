"""Failures that relook expects. Each message is one line that names the cause and the fix."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec


class RelookError(Exception):
    """Base of every expected failure. The command line exits with 1."""

    is_lasting = False
    """Every other question would fail in the same way, as with a wrong key."""


class InputError(RelookError):
    """The picture, question, option or set-up cannot be used as given. The command line exits with 2."""


class ModelError(RelookError):
    """A model could not be reached, or would not reply."""


class TextOnlyError(InputError):
    """A model was sent a picture, and takes none."""


def reason_of(error: BaseException) -> str:
    """Put another library's error on one line. Its first sentence or two hold the cause."""
    return " ".join(str(error).split())[:200] or type(error).__name__


@contextmanager
def disk_errors(what: str, advice: str, kind: type[RelookError] = InputError) -> Iterator[None]:
    """Turn an `OSError` into an error that says what failed, why, and what to do."""
    try:
        yield
    except OSError as error:
        raise kind(f"{what}: {error.strerror}. {advice}") from None


def require(what: str, *packages: str, extra: str = "") -> None:
    """Refuse `what` unless these packages are installed. `extra` is the one of relook's that brings them."""
    if missing := [name for name in packages if not find_spec(name)]:
        install = f'".[{extra}]" in the relook checkout' if extra else " ".join(missing)
        raise InputError(f"{what} needs {' and '.join(missing)}. Run pip install {install}.")
