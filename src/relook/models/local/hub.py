"""Load Hugging Face weights: from the cache if they are there, onto the best device, once a process."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import torch
import transformers
from huggingface_hub import constants as hub_settings

from relook.errors import InputError, ModelError, RelookError
from relook.models.catalogue import StockModel, stock_models

# The first sentence or two of a transformers error hold the cause; the rest is advice for programmers.
MAX_REASON_CHARACTERS = 200

T = TypeVar("T")
HubOptions = dict[str, bool]
"""For every `from_pretrained`."""

_loading = threading.Lock()


class IncompleteError(InputError):
    """In the cache, this may only mean that a download was interrupted."""


def load_once(load: Callable[[str, HubOptions], T], source: str) -> T:
    """`source` is a hub id, or the absolute path of a folder."""
    with _loading:
        return cast(T, _cached(load, source))


def load_stock(load: Callable[[str, HubOptions], T], model: StockModel) -> T:
    """`load_once` for a model that relook chose, whose failure the user can mend only one way."""
    log: Any = transformers.logging
    verbosity = log.get_verbosity()
    log.set_verbosity_error()  # its remarks on the published files are nothing that a user can act on
    try:
        return load_once(load, model.source)
    except RelookError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser does.
        raise ModelError(
            f"The model {model.source} could not be downloaded and loaded. Check the network and the free disk space. "
            f"({reason_of(error)})"
        ) from error
    finally:
        log.set_verbosity(verbosity)


def load_network(kind: str, source: str, options: HubOptions) -> Any:
    """`kind` names a class of transformers, such as `AutoModel`."""
    device, dtype = _device_and_dtype()
    # By default, transformers swaps layers for compiled kernels that it fetches from the hub.
    settings: dict[str, object] = {"dtype": dtype, "use_kernels": False}
    # Where PEFT is installed, it asks the hub for an adapter unless this is said a second time.
    settings["adapter_kwargs"] = {"local_files_only": options["local_files_only"]}
    network = getattr(transformers, kind).from_pretrained(source, **settings, **options)
    return network.to(device).eval()


def reason_of(error: BaseException) -> str:
    return " ".join(str(error).split())[:MAX_REASON_CHARACTERS] or type(error).__name__


@cache
def _cached(load: Callable[[str, HubOptions], object], source: str) -> object:
    # With telemetry on, the hub's client calls home even to load weights that are already here. Its variable
    # is read on import, which may be long past.
    hub_settings.HF_HUB_DISABLE_TELEMETRY = True
    try:
        with _no_progress_bars():
            return load(source, {"local_files_only": True, "trust_remote_code": False})
    except (OSError, ValueError, IncompleteError):
        if Path(source).is_absolute():
            raise
    if not hub_settings.HF_HUB_OFFLINE:
        size = next(
            (f" ({model.megabytes} MB)" for model in stock_models() if model.source == source and model.megabytes), ""
        )
        print(f"Downloading {source}{size}. This is needed only once.", file=sys.stderr)
    return load(source, {"local_files_only": False, "trust_remote_code": False})


def _device_and_dtype() -> tuple[str, torch.dtype | str]:
    """On a GPU, "auto" keeps the precision that the weights were published in."""
    if torch.cuda.is_available():
        return "cuda", "auto" if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if torch.backends.mps.is_available():
        return "mps", "auto"
    # A CPU without bfloat16 instructions emulates them, at about half the speed of float32.
    features: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return "cpu", torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    bars: Any = transformers.logging
    were_shown = bars.is_progress_bar_enabled()
    bars.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            bars.enable_progress_bar()
