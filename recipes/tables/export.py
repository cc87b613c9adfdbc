"""Write the trained networks as one ONNX graph, which holds numbers and standard operators and runs no code."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from recipes.tables.network import Batch, Network
from relook.tableqa.features import Hashes
from relook.tableqa.ranker import NETWORK_FILE, SYMBOLS_FILE

OPSET = 17
# Smaller tensors are shapes and constants, which are left exact.
MIN_HALVED_SIZE = 1000
_AXES = {
    "word_vectors": {1: "words"},
    "word_symbols": {1: "words"},
    "likeness": {1: "columns", 2: "words"},
    "meanings": {1: "columns"},
    "step_symbols": {1: "steps"},
    "step_columns": {1: "steps"},
    "step_words": {1: "steps", 2: "words"},
    "programs": {1: "candidates"},
}


class _Ensemble(nn.Module):
    def __init__(self, networks: Sequence[Network]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, *arrays: Tensor) -> Tensor:
        return torch.cat([network(Batch(*arrays)).softmax(1) for network in self.networks])


def export(networks: Sequence[Network], symbols: Hashes, one_question: Batch, folder: Path) -> None:
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about tracing; the held-out figures come from the exported graph
        torch.onnx.export(
            _Ensemble(networks).eval(),
            tuple(one_question),
            traced,  # type: ignore[arg-type]
            input_names=list(Batch._fields),
            output_names=["chances"],
            dynamic_axes=_AXES | {"chances": {1: "choices"}},
            opset_version=OPSET,
            dynamo=False,
        )
    onnx.save(_halved(onnx.load_from_string(traced.getvalue())), folder / NETWORK_FILE)
    np.save(folder / SYMBOLS_FILE, symbols)


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights are stored in 16 bits, and widened again as the graph loads."""
    for stored in model.graph.initializer:
        array = numpy_helper.to_array(stored)
        if array.dtype == np.float32 and array.size >= MIN_HALVED_SIZE:
            name = stored.name
            stored.CopyFrom(numpy_helper.from_array(array.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [stored.name], [name], to=TensorProto.FLOAT))
    return model
