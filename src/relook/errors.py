"""Failures that relook expects. Each message is one line that names the cause and the fix."""

from collections.abc import Iterator
from contextlib import contextmanager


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


@contextmanager
def disk_errors(what: str, advice: str) -> Iterator[None]:
    """Turn an `OSError` into an `InputError` that says what failed, why, and what to do."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{what}: {error.strerror}. {advice}") from None
