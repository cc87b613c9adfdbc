"""Load Hugging Face weights: from the cache if they are there, onto the best device, once a process."""

import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import torch
import transformers
from huggingface_hub import constants as hub_settings
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from relook.errors import InputError, ModelError, RelookError, reason_of
from relook.models.catalogue import SMOLVLM, StockModel, stock_models

T = TypeVar("T")
HubOptions = dict[str, bool]
"""For every `from_pretrained`."""

library: Any = transformers
"""Most of it has no types."""
_loading = threading.Lock()


class IncompleteError(InputError):
    """In the cache, this may only mean that a download was interrupted."""


def load_once(load: Callable[[str, HubOptions], T], source: str) -> T:
    """`source` is a hub id, or the absolute path of a folder."""
    with _loading:
        return cast(T, _cached(load, source))


def stock(model: StockModel) -> Callable[[Callable[[str, HubOptions], T]], Callable[[], T]]:
    """Turn the loader of a model that relook chose into a function that gives that model, loading it once."""
    return lambda load: partial(_load_stock, load, model)


def _load_stock(load: Callable[[str, HubOptions], T], model: StockModel) -> T:
    verbosity = library.logging.get_verbosity()
    library.logging.set_verbosity_error()  # its remarks on the published files are nothing that a user can act on
    try:
        return load_once(load, model.source)
    except RelookError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser does.
        fault = f"The model {model.source} could not be downloaded and loaded."
        raise ModelError(f"{fault} Check the network and the free disk space. ({reason_of(error)})") from error
    finally:
        library.logging.set_verbosity(verbosity)


def load_network(kind: str, source: str, options: HubOptions) -> Any:
    """`kind` names a class of transformers, such as `AutoModel`."""
    device, dtype = _device_and_dtype()
    # By default, transformers swaps layers for compiled kernels that it fetches from the hub.
    settings: dict[str, object] = {"dtype": dtype, "use_kernels": False}
    # Where PEFT is installed, it asks the hub for an adapter unless this is said a second time.
    settings["adapter_kwargs"] = {"local_files_only": options["local_files_only"]}
    network = getattr(transformers, kind).from_pretrained(source, **settings, **options)
    return network.to(device).eval()


@cache
def _cached(load: Callable[[str, HubOptions], object], source: str) -> object:
    # With telemetry on, the hub's client calls home even to load weights that are already here. Its variable
    # is read on import, which may be long past.
    hub_settings.HF_HUB_DISABLE_TELEMETRY = True
    had_bars = library.logging.is_progress_bar_enabled()
    library.logging.disable_progress_bar()
    try:
        return load(source, {"local_files_only": True, "trust_remote_code": False})
    except (OSError, ValueError, IncompleteError):
        if Path(source).is_absolute():
            raise
    finally:
        if had_bars:
            library.logging.enable_progress_bar()
    if not hub_settings.HF_HUB_OFFLINE:
        megabytes = {model.source: model.megabytes for model in stock_models()}.get(source)
        size = f" ({megabytes} MB)" if megabytes else ""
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


@dataclass(frozen=True, slots=True)
class VisionWeights:
    # Each architecture has classes of its own, with no typed interface in common.
    network: Any
    processor: Any
    sees: bool = True
    """If it takes text alone, its processor is a tokenizer."""
    in_use: threading.Lock = field(default_factory=threading.Lock)
    """Generation keeps state in the network, and two at once would only compete for the same cores."""


def load_weights(source: str, *, is_shared: bool = True) -> VisionWeights:
    """Weights that will be changed must not be shared with the rest of the process."""
    try:
        return load_once(_load if is_shared else partial(_load), source)
    except RelookError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser does.
        raise _explain(error, source) from error


def _load(source: str, options: HubOptions) -> VisionWeights:
    # The small files first, so that an unusable model is refused before its weights are downloaded.
    config = library.AutoConfig.from_pretrained(source, **options)
    sees = type(config) in library.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    if not (sees or type(config) in library.MODEL_FOR_CAUSAL_LM_MAPPING):
        raise InputError(f"local:{source} is not a chat model. Choose one, such as local:{SMOLVLM}.")
    processor = (library.AutoProcessor if sees else library.AutoTokenizer).from_pretrained(source, **options)
    if not getattr(processor, "chat_template", None):
        raise IncompleteError(f"local:{source} has no chat template. Choose the model's instruct or chat version.")
    network = load_network("AutoModelForImageTextToText" if sees else "AutoModelForCausalLM", source, options)
    # Each request sets its own limit, and transformers warns on every one if the model has a limit too.
    network.generation_config.max_length = None
    return VisionWeights(network, processor, sees)


def _explain(error: Exception, source: str) -> RelookError:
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
    if Path(source).is_absolute():
        return InputError(f"{name} cannot be loaded. Check that the folder is complete. ({reason})")
    advice = "Check the name, the network and the free disk space, or give a folder of weights."
    return ModelError(f"{name} could not be downloaded and loaded. {advice} ({reason})")
