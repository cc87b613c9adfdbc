"""The file that makes a folder a knowledge base, and says how its vectors were made."""

import json
from pathlib import Path

from relook.errors import InputError
from relook.files.disk import write_whole
from relook.models.catalogue import MATCHER, TEXT_EMBEDDER

FILE = "relook-kb.json"
FORMAT_VERSION = 1
MODELS = {"text_model": TEXT_EMBEDDER.source, "picture_model": MATCHER.source}


def write_manifest(folder: Path) -> None:
    write_whole(folder / FILE, json.dumps({"version": FORMAT_VERSION, **MODELS}, indent=2) + "\n")


def check_manifest(folder: Path) -> None:
    try:
        manifest = json.loads((folder / FILE).read_text(encoding="utf-8-sig"))
        version = manifest["version"]
    except (FileNotFoundError, NotADirectoryError):
        state = "is not a knowledge base" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {state}. Make one with: relook kb add NEW_FOLDER SOURCE...") from None
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder / FILE} cannot be read. Restore it, or add the sources to a new folder.") from None
    if version != FORMAT_VERSION:
        raise InputError(
            f"{folder} has format version {version}, and this relook reads {FORMAT_VERSION}. Upgrade relook."
        )
    for key, model in MODELS.items():
        if manifest.get(key) != model:
            raise InputError(
                f"{folder} was embedded with {manifest.get(key)}, and this relook uses {model}, so their vectors "
                "cannot be compared. Add the sources to a new folder."
            )
