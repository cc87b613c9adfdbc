"""What is installed, cached and reachable, and what to do about what is not."""

import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import relook
from relook.errors import RelookError, reason_of
from relook.models import catalogue
from relook.models.names import has_local
from relook.models.remote.endpoint import PROVIDERS, find_endpoint
from relook.settings import BUILTIN, cache_folder, config_path, default_model

EXTRAS = {
    "local": (("torch", "transformers", "lancedb", "libzim"), "photos with no key, knowledge bases, local: models"),
    "train": (("peft", "accelerate", "matplotlib"), "relook train"),
    "cluster": (("ray",), "--ray"),
}
CONNECT_SECONDS = 3
SAMPLE = Path(__file__).parents[1] / "web/static/examples/teams.png"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    state: Literal["ok", "absent", "broken"]
    """What is absent is optional."""
    what: str
    advice: str = ""


def check_all(*, online: bool) -> Iterator[tuple[str, list[Diagnosis]]]:
    """Yield each heading with its diagnoses. Another machine is contacted only if `online`."""
    yield "Installed", [_reading(), *map(_extra, EXTRAS)]
    yield "Settings", [_default_model(), _cache()]
    yield "Providers", [_provider(name, online) for name in PROVIDERS]
    models = catalogue.stock_models() if has_local() else [catalogue.READER]
    yield "Local models", [*map(_stock_model, models), *([_hub()] if online else [])]


def download_all() -> None:
    """Load each model, which fetches just the files that are used and shows that they work."""
    from relook.models.reader import download, reader

    download()
    reader()
    if not has_local():
        return
    from relook.engine.photos.vision import Glance
    from relook.models.local import detector, likeness, sentences

    for load in (sentences.embedder, sentences.reranker, likeness.matcher, detector.detector):
        load()
    Glance().prepare()


def _reading() -> Diagnosis:
    try:
        answer = relook.ask(SAMPLE, "Who has the most wins?", model=BUILTIN)
        if answer.text == "Ardenne Vélo":
            return Diagnosis("ok", "OCR, the sandbox and the built-in engine answered a sample question")
        fault = f"it answered {answer.text}"
    except Exception as error:  # a missing system library, or a broken wheel
        fault = reason_of(error)
    advice = "Install relook again, in a new virtual environment."
    return Diagnosis("broken", f"reading a sample table: {fault}", advice)


def _extra(name: str) -> Diagnosis:
    packages, purpose = EXTRAS[name]
    try:
        return Diagnosis("ok", f"[{name}]: " + ", ".join(f"{package} {version(package)}" for package in packages))
    except PackageNotFoundError:
        return Diagnosis("absent", f"[{name}], for {purpose}", f'pip install ".[{name}]" in the relook checkout')


def _default_model() -> Diagnosis:
    try:
        name = default_model()
        provider, _, model = name.partition(":")
        if provider in PROVIDERS and model:
            find_endpoint(provider, model)
        elif name != BUILTIN and not (provider == "local" and model and has_local()):
            advice = "Change it, or unset RELOOK_MODEL."
            return Diagnosis("broken", f"the default model is {name}, which cannot be used", advice)
    except RelookError as error:
        return Diagnosis("broken", "the default model", str(error))
    return Diagnosis("ok", f"the default model is {name} (RELOOK_MODEL or {config_path()} changes it)")


def _cache() -> Diagnosis:
    if (folder := cache_folder()) is None:
        return Diagnosis("ok", "the cache is off")
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        return Diagnosis("broken", f"the cache {folder} cannot be written, so every run is slow", "Set RELOOK_CACHE.")
    return Diagnosis("ok", f"the cache is {folder}, with {shutil.disk_usage(existing).free / 1e9:.0f} GB free")


def _provider(name: str, online: bool) -> Diagnosis:
    try:
        endpoint = find_endpoint(name, "MODEL")
    except RelookError as error:
        if "needs a key" in str(error):
            return Diagnosis("absent", name, f"Set {PROVIDERS[name].key_variables[-1]}.")
        return Diagnosis("broken", name, str(error))
    if not (online or endpoint.is_loopback):
        return Diagnosis("ok", f"{name}: set up for {endpoint.address}", "--online tries to reach it.")
    if _is_reachable(endpoint.address):
        return Diagnosis("ok", f"{name}: {endpoint.address} is reachable")
    if name == "ollama" and not os.environ.get(endpoint.url_variable):
        return Diagnosis("absent", "ollama: not running", "For a larger model with no key, install and start Ollama.")
    advice = f"Check the network, and {endpoint.url_variable}. Behind a proxy, it may work all the same."
    return Diagnosis("broken", f"{name}: {endpoint.address} cannot be reached", advice)


def _stock_model(model: catalogue.StockModel) -> Diagnosis:
    from huggingface_hub import try_to_load_from_cache

    what = f"{model.source}, for {model.purpose}"
    files = ("model.safetensors", "model.safetensors.index.json")
    cached = (isinstance(try_to_load_from_cache(model.source, file), str) for file in files)
    if Path(model.source).is_dir() or any(cached):
        return Diagnosis("ok", what)
    size = f"{model.megabytes} MB, " if model.megabytes else ""
    return Diagnosis("absent", what, f"{size}fetched on first use, or now by relook doctor --download")


def _hub() -> Diagnosis:
    from huggingface_hub.constants import ENDPOINT

    if _is_reachable(ENDPOINT):
        return Diagnosis("ok", f"{ENDPOINT} is reachable")
    return Diagnosis("absent", f"{ENDPOINT} cannot be reached", "Copy the hub's cache from a machine that can.")


def _is_reachable(address: str) -> bool:
    """Nothing is sent: no key, and no request."""
    url = urlsplit(address)
    port = url.port or (443 if url.scheme == "https" else 80)
    with suppress(OSError), socket.create_connection((url.hostname, port), CONNECT_SECONDS):
        return True
    return False
