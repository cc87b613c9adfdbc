"""Turn a RoBERTa reader's published weights into an int8 ONNX network, so that it runs without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

# Seven bits keep the sums of older processors from overflowing.
LEVELS = 63
FIRST_POSITION = 2


def as_onnx(folder: Path) -> bytes:
    """It takes one text's token ids, and gives each token's score as the start and as the end of the answer."""
    config = json.loads((folder / "config.json").read_bytes())
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        graph = _Graph(weights, config["num_attention_heads"], config["layer_norm_eps"])
        states = graph.embedded("roberta.embeddings")
        for layer in range(config["num_hidden_layers"]):
            states = graph.layer(states, f"roberta.encoder.layer.{layer}")
        scores = graph.add("Gemm", states, *graph.pair("qa_outputs"), transB=1)
    ids, out = (
        helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"]),
        helper.make_empty_tensor_value_info(scores),
    )
    whole = helper.make_graph(graph.nodes, "reader", [ids], [out], graph.constants)
    sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(whole, opset_imports=sets, ir_version=9).SerializeToString())


class _Graph:
    def __init__(self, weights: Any, heads: int, epsilon: float) -> None:
        self.weight, self.heads, self.epsilon = weights.get_tensor, heads, epsilon
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, kind: str, *inputs: Any, **settings: Any) -> str:
        """An input that is not a node's name is a constant."""
        names = []
        for own in inputs:
            if not isinstance(own, str):
                self.constants.append(numpy_helper.from_array(np.asarray(own), f"c{len(self.constants)}"))
            names.append(own if isinstance(own, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(kind, names, [name := f"n{len(self.nodes)}"], **settings))
        return name

    def pair(self, name: str) -> tuple[Any, Any]:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def dense(self, states: str, name: str) -> str:
        """Each token is scaled by itself, since a few have values far larger than the others'."""
        weight, bias = self.pair(name)
        step = np.abs(weight).max(axis=1) / LEVELS + np.float32(1e-12)
        size = self.add("ReduceMax", self.add("Abs", states), [-1])
        whole = np.round(weight.T / step).astype(np.int8)
        product = self.add("DynamicQuantizeMatMul", self.add("Div", states, size), whole, step, domain="com.microsoft")
        return self.add("Add", self.add("Mul", product, size), bias)

    def norm(self, one: str, other: str, name: str) -> str:
        return self.add("LayerNormalization", self.add("Add", one, other), *self.pair(name), epsilon=self.epsilon)

    def embedded(self, name: str) -> str:
        words = self.add("Gather", self.weight(f"{name}.word_embeddings.weight").astype(np.float16), "ids")
        places = (
            self.weight(f"{name}.position_embeddings.weight") + self.weight(f"{name}.token_type_embeddings.weight")[0]
        )
        own = self.add("Slice", places[FIRST_POSITION:], [0], self.add("Shape", "ids"))
        return self.norm(self.add("Cast", words, to=TensorProto.FLOAT), own, f"{name}.LayerNorm")

    def layer(self, states: str, name: str) -> str:
        parts = (self.dense(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        batched = [self.add("Unsqueeze", part, [0]) for part in parts]
        mixed = self.add("MultiHeadAttention", *batched, num_heads=self.heads, domain="com.microsoft")
        mixed = self.dense(self.add("Squeeze", mixed, [0]), f"{name}.attention.output.dense")
        states = self.norm(mixed, states, f"{name}.attention.output.LayerNorm")
        inner = self.add("Gelu", self.dense(states, f"{name}.intermediate.dense"))
        return self.norm(self.dense(inner, f"{name}.output.dense"), states, f"{name}.output.LayerNorm")
