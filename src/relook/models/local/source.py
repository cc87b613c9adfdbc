"""Tell a folder of weights from a hub id."""

import os
import re
from pathlib import Path

from relook.errors import InputError

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def find_source(given: str) -> str:
    """An absolute path if `given` is a folder, so that each spelling of it loads once; otherwise the hub id."""
    folder = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on an unknown user)
    if not folder.is_dir():
        if _HUB_ID.fullmatch(given):
            return given
        raise InputError(
            f"There is no folder {given}. Give a folder of weights, or a hub id such as "
            "local:HuggingFaceTB/SmolVLM-500M-Instruct."
        )
    if not (folder / "config.json").is_file():
        raise InputError(f"{given} has no config.json. Give the folder that save_pretrained or hf download wrote.")
    return str(folder.resolve())
