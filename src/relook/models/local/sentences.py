"""Sentences as vectors, and a closer judge of whether a passage fits a query."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from relook.models.catalogue import RERANKER, TEXT_EMBEDDER
from relook.models.local.hub import HubOptions, load_network, stock

TOKENIZING = {"padding": True, "truncation": True, "max_length": 256, "split_special_tokens": True}
BATCH_SIZE = 32

Embeddings = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class TextNetwork:
    tokenizer: Any
    network: Any
    in_use: threading.Lock = field(default_factory=threading.Lock)
    """A tokenizer keeps the settings of its last call."""

    @classmethod
    def load(cls, kind: str, source: str, options: HubOptions) -> "TextNetwork":
        network = load_network(kind, source, options)
        return cls(transformers.AutoTokenizer.from_pretrained(source, **options), network)

    def run(self, *texts: Sequence[str]) -> tuple[Any, Any]:
        """The tokens and the network's output, for a batch of texts or of pairs."""
        with self.in_use, torch.inference_mode():
            tokens = self.tokenizer(*map(list, texts), **TOKENIZING, return_tensors="pt").to(self.network.device)
            return tokens, self.network(**tokens)


@stock(TEXT_EMBEDDER)
def embedder(source: str, options: HubOptions) -> TextNetwork:
    return TextNetwork.load("AutoModel", source, options)


@stock(RERANKER)
def reranker(source: str, options: HubOptions) -> TextNetwork:
    return TextNetwork.load("AutoModelForSequenceClassification", source, options)


def embed(texts: Sequence[str]) -> Embeddings:
    """One vector of length 1 for each text, so that a dot product says how alike two are."""
    model = embedder()
    vectors = np.zeros((len(texts), model.network.config.hidden_size), np.float32)
    by_length = sorted(range(len(texts)), key=lambda place: len(texts[place]))  # so that little is padding
    for start in range(0, len(texts), BATCH_SIZE):
        places = by_length[start : start + BATCH_SIZE]
        tokens, output = model.run([texts[place] for place in places])
        vectors[places] = unit((output.last_hidden_state.float() * tokens["attention_mask"][..., None]).sum(dim=1))
    return vectors


def relevance(query: str, texts: Sequence[str]) -> list[float]:
    """How well each text answers the query, as log odds."""
    if not texts:
        return []
    _, output = reranker().run([query] * len(texts), texts)
    return [float(score) for score in output.logits[:, 0]]


def unit(vectors: Any) -> Embeddings:
    return np.asarray(torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy(), np.float32)
