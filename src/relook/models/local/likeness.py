"""SigLIP: pictures and names as vectors in one space."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL.Image import Image
from tokenizers import Tokenizer

from relook.models.catalogue import MATCHER
from relook.models.local.hub import HubOptions, library, load_network, stock
from relook.models.local.sentences import Embeddings, unit

# One short caption matches photos better than the entry's description does, or a mean of both.
CAPTION = "a photo of a {}."
BATCH_SIZE = 16


@dataclass(frozen=True, slots=True)
class Matcher:
    network: Any
    tokenizer: Any
    processor: Any

    def pictures(self, pictures: Sequence[Image]) -> Embeddings:
        def encode(batch: Sequence[Image]) -> Any:
            pixels = self.processor(list(batch), input_data_format="channels_last", return_tensors="pt").pixel_values
            return self.network.vision_model(pixel_values=pixels.to(self.network.device, self.network.dtype))

        return self._in_batches(encode, pictures)

    def names(self, names: Sequence[str]) -> Embeddings:
        def encode(batch: Sequence[str]) -> Any:
            captions = self.tokenizer.encode_batch([CAPTION.format(name).lower() for name in batch])
            tokens = torch.tensor([caption.ids for caption in captions], device=self.network.device)
            return self.network.text_model(input_ids=tokens)

        return self._in_batches(encode, names)

    def log_odds(self, cosine: float) -> float:
        """That a name fits a picture, on the scale that the model was trained to."""
        return cosine * float(self.network.logit_scale.detach().exp()) + float(self.network.logit_bias.detach())

    def _in_batches(self, encode: Any, items: Sequence[object]) -> Embeddings:
        vectors = np.zeros((len(items), self.network.config.vision_config.hidden_size), np.float32)
        with torch.inference_mode():
            for start in range(0, len(items), BATCH_SIZE):
                vectors[start : start + BATCH_SIZE] = unit(encode(items[start : start + BATCH_SIZE]).pooler_output)
        return vectors


@stock(MATCHER)
def matcher(source: str, options: HubOptions) -> Matcher:
    network = load_network("AutoModel", source, options)
    # transformers' own class for this tokenizer needs SentencePiece; the same one is published in plain JSON.
    file = hf_hub_download(source, "tokenizer.json", local_files_only=options["local_files_only"])
    tokenizer, length = Tokenizer.from_file(file), network.config.text_config.max_position_embeddings
    tokenizer.enable_truncation(length)
    tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("</s>"))
    return Matcher(network, tokenizer, library.AutoImageProcessor.from_pretrained(source, **options))
