"""From the name a user gives to a model that is ready to ask."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from relook.errors import InputError, reason_of, require
from relook.models.catalogue import SMOLVLM
from relook.models.interface import Model
from relook.models.remote.endpoint import PROVIDERS, find_endpoint

_CHOICES = "builtin, " + ", ".join(f"{provider}:<name>" for provider in PROVIDERS) + " or local:<hub id or folder>"

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def open_model(name: str, *, timeout: float = 120.0) -> Model:
    """Open a model such as `openai:gpt-4o`, or raise an `InputError` that says what to set up.

    No request goes to a remote model yet; local weights are loaded now, once a process.
    `timeout` is the seconds that one attempt at a remote request may take.
    """
    provider, _, model = (part.strip() for part in name.partition(":"))
    if not model or provider not in (*PROVIDERS, "local"):
        raise InputError(f"{name!r} does not name a model. Use {_CHOICES}.")
    if not timeout > 0:
        raise InputError(f"The timeout must be more than 0 seconds, not {timeout}.")
    if provider == "local":
        return _open_local(name, model)
    endpoint = find_endpoint(provider, model)

    from relook.models.remote.model import RemoteModel

    return RemoteModel(name, endpoint, timeout)


def has_local() -> bool:
    """Whether the `local` extra is installed."""
    return bool(find_spec("torch") and find_spec("transformers"))


def require_local(what: str, *more: str) -> None:
    require(what, "torch", "transformers", *more, extra="local")


def _open_local(name: str, source: str) -> Model:
    require_local(name)

    from relook.models.tuning import tuning_in

    # Before the imports below, which take seconds, so that a mistyped folder is reported at once.
    source = find_source(source)
    tuning = tuning_in(source)
    try:
        from relook.models.local.hub import load_weights
        from relook.models.local.model import LocalModel
        from relook.models.local.tuned import TunedModel
    except (ImportError, OSError) as error:
        advice = 'Run pip install --upgrade ".[local]" in the relook checkout.'
        raise InputError(f"{name} cannot import torch and transformers ({reason_of(error)}). {advice}") from error
    weights = load_weights(source)
    return TunedModel(name, weights, tuning) if tuning else LocalModel(name, weights)


def find_source(given: str) -> str:
    """An absolute path if `given` is a folder, so that each spelling of it loads once; otherwise the hub id."""
    folder = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on an unknown user)
    if not folder.is_dir():
        if _HUB_ID.fullmatch(given):
            return given
        raise InputError(f"There is no folder {given}. Give a folder of weights, or a hub id such as local:{SMOLVLM}.")
    if not (folder / "config.json").is_file():
        raise InputError(f"{given} has no config.json. Give the folder that save_pretrained or hf download wrote.")
    return str(folder.resolve())
