"""Digests of all that an answer depends on, so that a rerun never keeps an answer about something else."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from relook.answering.asker import Asker
from relook.errors import disk_errors
from relook.models.names import find_source

# Ample against accidents, and short enough to stand on every line of results.
DIGEST_LENGTH = 24
_WEIGHT_SUFFIXES = (".safetensors", ".bin", ".json", ".jinja")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def digest_of_files(paths: Iterable[Path]) -> str:
    digests = b""
    for path in paths:
        with disk_errors(f"{path} cannot be read", "Check the path."), path.open("rb") as file:
            digests += hashlib.file_digest(file, "sha256").digest()
    return digest(digests)


def digest_of_address(source: str | Path) -> str:
    """Digest a file's address, which is all that can be compared once the file has gone."""
    return digest(os.fsencode(os.path.realpath(source) if isinstance(source, Path) else source))


def shared_inputs(asker: Asker) -> dict[str, str]:
    """Digest the inputs that are the same for every question. Each has the name that a message gives it."""
    options = asker.options
    files = {"graph": options.graph, "examples": options.examples}
    inputs = {name: digest_of_files([Path(path)]) for name, path in files.items() if path}
    if asker.toolkit.base:
        inputs["knowledge base"] = asker.toolkit.base.digest()[:DIGEST_LENGTH]
    names = [model.name for answerer in asker.answerers for model in answerer.models]
    if weights := [_weights(name.partition(":")[2].strip()) for name in names if name.startswith("local:")]:
        inputs["weights"] = " ".join(weights)
    endpoints = (getattr(model, "endpoint", None) for answerer in asker.answerers for model in answerer.models)
    if addresses := [endpoint.address for endpoint in endpoints if endpoint]:
        inputs["model's address"] = digest(ascii(addresses).encode())
    return inputs


def _weights(given: str) -> str:
    """A folder by its files, and a model from the hub by the revision that is cached."""
    if (folder := Path(source := find_source(given))).is_absolute():
        return digest_of_files(sorted(path for path in folder.iterdir() if path.suffix in _WEIGHT_SUFFIXES))
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(source, "config.json")
    return Path(config).parent.name if isinstance(config, str) else source
