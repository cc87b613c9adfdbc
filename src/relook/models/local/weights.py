"""Load a vision-language model onto the best device, once a process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import constants as hub_settings
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from relook.errors import InputError, ModelError, RelookError

# The first sentence or two of a transformers error hold the cause; the rest is advice for programmers.
MAX_REASON_CHARACTERS = 200

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Weights:
    # Each architecture has classes of its own, with no typed interface in common.
    network: Any
    processor: Any
    in_use: threading.Lock = field(default_factory=threading.Lock)
    """Generation keeps state in the network, and two at once would only compete for the same cores."""


def load_weights(source: str) -> Weights:
    with _loading:
        return _load_once(source)


def reason_of(error: BaseException) -> str:
    return " ".join(str(error).split())[:MAX_REASON_CHARACTERS] or type(error).__name__


@cache
def _load_once(source: str) -> Weights:
    # With telemetry on, the hub's client calls home even to load weights that are already here. Its variable
    # is read on import, which may be long past.
    hub_settings.HF_HUB_DISABLE_TELEMETRY = True
    is_folder = Path(source).is_absolute()
    try:
        try:
            with _no_progress_bars():
                return _load(source, may_download=False)
        except (OSError, ValueError, _NoChatTemplate):
            if is_folder:
                raise
        return _load(source, may_download=True)
    except RelookError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser does.
        raise _explain(error, source, is_folder) from error


class _NoChatTemplate(InputError):
    """In the cache, this may only mean that a download was interrupted."""


def _load(source: str, *, may_download: bool) -> Weights:
    auto: Any = transformers
    options = {"local_files_only": not may_download, "trust_remote_code": False}
    # The small files first, so that an unusable model is refused before its weights are downloaded.
    config = auto.AutoConfig.from_pretrained(source, **options)
    if type(config) not in auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        raise InputError(
            f"local:{source} does not take pictures with a question. Choose a vision-language model, "
            "such as local:HuggingFaceTB/SmolVLM-500M-Instruct."
        )
    processor = auto.AutoProcessor.from_pretrained(source, **options)
    if not getattr(processor, "chat_template", None):
        raise _NoChatTemplate(f"local:{source} has no chat template. Choose the model's instruct or chat version.")
    device, dtype = _device_and_dtype()
    # By default, transformers swaps layers for compiled kernels that it fetches from the hub.
    network = auto.AutoModelForImageTextToText.from_pretrained(source, dtype=dtype, use_kernels=False, **options)
    # Each request sets its own limit, and transformers warns on every one if the model has a limit too.
    network.generation_config.max_length = None
    return Weights(network.to(device).eval(), processor)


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


def _explain(error: Exception, source: str, is_folder: bool) -> RelookError:
    name, said, reason = f"local:{source}", str(error), reason_of(error)
    if isinstance(error.__cause__, GatedRepoError):
        return InputError(f"{name} is gated. Accept its licence on its hub page, then run hf auth login.")
    if isinstance(error.__cause__, RepositoryNotFoundError):
        return InputError(f"{name} is neither a folder nor a model on the hub. Check the name, or run hf auth login.")
    if "trust_remote_code" in said:
        return InputError(f"{name} needs its own code to be run, which relook never does. Choose another model.")
    if "does not recognize this architecture" in said:
        return InputError(f"{name} is of a kind that this transformers does not know. Upgrade transformers.")
    if isinstance(error, ImportError) or "torchvision" in said.lower():
        return InputError(f"{name} needs a package that is not installed. Install it with pip. ({reason})")
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return ModelError(f"{name} does not fit in memory. Choose a smaller model.")
    if is_folder:
        return InputError(f"{name} cannot be loaded. Check that the folder is complete. ({reason})")
    return ModelError(
        f"{name} could not be downloaded and loaded. Check the name, the network and the free disk space, "
        f"or give a folder of weights. ({reason})"
    )
