"""Load a chat model, or say why it cannot be used."""

import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from relook.errors import InputError, ModelError, RelookError
from relook.models.local.hub import HubOptions, IncompleteError, load_network, load_once, reason_of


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
        raise _explain(error, source, Path(source).is_absolute()) from error


def _load(source: str, options: HubOptions) -> VisionWeights:
    auto: Any = transformers
    # The small files first, so that an unusable model is refused before its weights are downloaded.
    config = auto.AutoConfig.from_pretrained(source, **options)
    sees = type(config) in auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    if not (sees or type(config) in auto.MODEL_FOR_CAUSAL_LM_MAPPING):
        raise InputError(
            f"local:{source} is not a chat model. Choose one, such as local:HuggingFaceTB/SmolVLM-500M-Instruct."
        )
    processor = (auto.AutoProcessor if sees else auto.AutoTokenizer).from_pretrained(source, **options)
    if not getattr(processor, "chat_template", None):
        raise IncompleteError(f"local:{source} has no chat template. Choose the model's instruct or chat version.")
    network = load_network("AutoModelForImageTextToText" if sees else "AutoModelForCausalLM", source, options)
    # Each request sets its own limit, and transformers warns on every one if the model has a limit too.
    network.generation_config.max_length = None
    return VisionWeights(network, processor, sees)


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
