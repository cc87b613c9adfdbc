"""Look at a picture once. What a vision tower makes of it is kept on disk, for every model with the same tower."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from safetensors.torch import load, save
from transformers.modeling_outputs import BaseModelOutputWithPooling

from relook.files.cache import cached
from relook.runtime.lazy import lazy

# In these, the features are all that the language model needs of a picture.
SEPARABLE = ("idefics3", "smolvlm")
PIXELS = ("pixel_values", "pixel_attention_mask")


def tower_of(network: Any) -> list[torch.nn.Parameter]:
    """The weights outside the language model: the vision encoder and its projection."""
    language = (network.get_decoder(), network.get_input_embeddings(), network.get_output_embeddings())
    taken = {id(weight) for part in language for weight in part.parameters()}
    return [weight for weight in network.parameters() if id(weight) not in taken]


class Sight:
    """The tower must not change while this is in use."""

    def __init__(self, network: Any) -> None:
        self._network = network

    @classmethod
    def of(cls, network: Any) -> "Sight | None":
        return cls(network) if network.config.model_type in SEPARABLE else None

    def inputs(self, prompts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """What takes the place of these prompts' pixels, as one batch."""
        output: Any = BaseModelOutputWithPooling
        return {"mm_encoder_outputs": {"image": output(pooler_output=[self._features(each) for each in prompts])}}

    @lazy
    def _tower(self) -> bytes:
        return _digest(tower_of(self._network))

    def _features(self, prompt: Mapping[str, Any]) -> torch.Tensor:
        pixels = {name: prompt[name].to(self._network.device) for name in PIXELS}
        pixels["pixel_values"] = pixels["pixel_values"].to(self._network.dtype)
        key = self._tower + _digest(pixels.values())
        kept = cached("features", key.hex(), lambda: save({"features": self._look(pixels).cpu()}))
        return load(kept)["features"].to(self._network.device, copy=True)

    def _look(self, pixels: Mapping[str, torch.Tensor]) -> torch.Tensor:
        with torch.no_grad():
            return torch.cat(self._network.get_image_features(**pixels, return_dict=True).pooler_output)


def _digest(tensors: Iterable[torch.Tensor]) -> bytes:
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(tensor.detach().cpu().contiguous().view(torch.uint8).numpy().data)
    return digest.digest()
