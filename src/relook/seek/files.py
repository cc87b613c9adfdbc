"""Read the loop's data files, which users may replace with their own."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from relook.errors import InputError

FORMAT_VERSION = 1
MAX_BYTES = 50 * 1024 * 1024

Shape = TypeVar("Shape")


def shipped(name: str) -> Path:
    return Path(__file__).parent / "data" / name


def read_versioned(path: Path, shape: type[Shape], what: str) -> Shape:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MB for {what}. Use a smaller one.")
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}), so it is not {what}. Mend it, or name another.") from None
    if not isinstance(content, dict) or not isinstance(content.get("version"), int):
        raise InputError(f'{path} is not {what}: that is an object with "version": {FORMAT_VERSION}.')
    if (version := content["version"]) > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, and this relook reads {FORMAT_VERSION}. Upgrade.")
    try:
        return TypeAdapter(shape).validate_python(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path} is not {what}. Mend {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None
