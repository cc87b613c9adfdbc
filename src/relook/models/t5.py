"""Run T5 from its published weights, in int8 and without torch."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from relook.files.disk import write_whole
from relook.runtime.onnx import session_of

Floats = NDArray[np.float32]

START, END = 0, 1
# Seven bits keep the sums of older processors from overflowing.
LEVELS = 63


class T5:
    def __init__(self, folder: Path, kept: Path) -> None:
        """The networks are built once, and stored in `kept`."""
        self._config = json.loads((folder / "config.json").read_bytes())
        self._file = folder / "model.safetensors"
        self._encoder = self._session(kept / "encoder.onnx", _Graph.encoder)
        self._decoder = self._session(kept / "decoder.onnx", _Graph.decoder)

    def encode(self, ids: Sequence[int]) -> dict[str, Floats]:
        """What each of the decoder's layers attends to."""
        places = np.arange(len(ids))
        outputs = self._encoder.run(None, self._inputs("encoder", ids, places - places[:, None]))
        return dict(zip((wanted.name for wanted in self._decoder.get_inputs()[2:]), outputs, strict=True))

    def decode(self, encoded: dict[str, Floats], texts: Sequence[Sequence[int]]) -> list[Floats]:
        """For each text, the log chances of every token at each place and after the last. One pass does all."""
        owners = np.array([-1, *(at for at, text in enumerate(texts) for _ in text)])
        places = np.array([0, *(place for text in texts for place in range(1, len(text) + 1))])
        ids = [START, *(token for text in texts for token in text)]
        inputs = self._inputs("decoder", ids, places - places[:, None])
        inputs["bias"][..., (places > places[:, None]) | ((owners != owners[:, None]) & (owners >= 0))] = -1e9
        (chances,) = self._decoder.run(None, inputs | encoded)
        return [chances[(owners < 0) | (owners == at)] for at in range(len(texts))]

    def _inputs(self, side: str, ids: Sequence[int], offsets: NDArray[np.int_]) -> dict[str, Floats]:
        """Near offsets each have a bias of their own, and far ones share."""
        count = self._config["relative_attention_num_buckets"] // (2 if side == "encoder" else 1)
        distances, near = np.abs(offsets), count // 2
        farthest = self._config["relative_attention_max_distance"]
        spread = np.log(np.maximum(distances, near) / near) / np.log(farthest / near)
        far_buckets = np.minimum(near + (spread * near + 1e-6).astype(int), count - 1)
        buckets = np.where(distances < near, distances, far_buckets)
        buckets[offsets > 0] += count if side == "encoder" else 0
        with safe_open(self._file, "numpy") as weights:
            biases = weights.get_tensor(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
            rows = weights.get_slice("shared.weight")
            states = np.concatenate([rows[token : token + 1] for token in ids])
        return {"states": states[None], "bias": np.ascontiguousarray(biases.T[None][..., buckets])}

    def _session(self, path: Path, build: Callable[["_Graph"], bytes]) -> Any:
        if not path.is_file():
            network = build(_Graph(self._file, self._config))
            with suppress(OSError):
                write_whole(path, network)
            if not path.is_file():
                return session_of(network)
            del network
        return session_of(path)


class _Graph:
    def __init__(self, file: Path, config: dict[str, Any]) -> None:
        import onnx

        self.onnx, self.file, self.config = onnx, file, config
        sets = [onnx.helper.make_opsetid("", 20), onnx.helper.make_opsetid("com.microsoft", 1)]
        self.model = onnx.ModelProto(opset_import=sets, ir_version=9, graph=onnx.GraphProto(name="t5"))
        self.states, self.bias = self.input("states"), self.input("bias")

    def encoder(self) -> bytes:
        for at in range(self.config["num_layers"]):
            self.attend(f"encoder.block.{at}.layer.0")
            self.feed(f"encoder.block.{at}.layer.1")
        last = self.norm("encoder.final_layer_norm")
        layers = (f"decoder.block.{at}.layer.1.EncDecAttention" for at in range(self.config["num_decoder_layers"]))
        parts = (part for layer in layers for part in self.dense(last, f"{layer}.k", f"{layer}.v"))
        by_head = [1, -1, self.config["num_heads"], self.config["d_kv"]]
        split = (self.add("Reshape", part, by_head) for part in parts)
        return self.whole([self.add("Transpose", part, perm=[0, 2, 1, 3]) for part in split])

    def decoder(self) -> bytes:
        for at in range(self.config["num_decoder_layers"]):
            self.attend(f"decoder.block.{at}.layer.0")
            name = f"decoder.block.{at}.layer.1"
            (asked,) = self.dense(self.norm(f"{name}.layer_norm"), f"{name}.EncDecAttention.q")
            self.mix(f"{name}.EncDecAttention", asked, self.input(f"keys{at}"), self.input(f"values{at}"))
            self.feed(f"decoder.block.{at}.layer.2")
        (scores,) = self.dense(self.norm("decoder.final_layer_norm"), "lm_head")
        return self.whole([self.add("Squeeze", self.add("LogSoftmax", scores), [0])])

    def attend(self, name: str) -> None:
        parts = self.dense(self.norm(f"{name}.layer_norm"), *(f"{name}.SelfAttention.{part}" for part in "qkv"))
        self.mix(f"{name}.SelfAttention", *parts, "", "", self.bias)

    def mix(self, name: str, *inputs: str) -> None:
        settings = {"num_heads": self.config["num_heads"], "scale": 1.0, "domain": "com.microsoft"}
        mixed = self.add("MultiHeadAttention", *inputs, **settings)
        self.states = self.add("Add", self.states, *self.dense(mixed, f"{name}.o"))

    def feed(self, name: str) -> None:
        layer = f"{name}.DenseReluDense"
        gate, values = self.dense(self.norm(f"{name}.layer_norm"), f"{layer}.wi_0", f"{layer}.wi_1")
        inner = self.add("Mul", self.add("FastGelu", gate, domain="com.microsoft"), values)
        self.states = self.add("Add", self.states, *self.dense(inner, f"{layer}.wo"))

    def norm(self, name: str) -> str:
        epsilon = self.config["layer_norm_epsilon"]
        return self.add("SimplifiedLayerNormalization", self.states, self.weight(name), epsilon=epsilon, axis=-1)

    def dense(self, states: str, *names: str) -> list[str]:
        """Each token is scaled by itself, since a few have values far larger than the others'."""
        size = self.add("Add", self.add("ReduceMax", self.add("Abs", states), [-1]), np.float32(1e-12))
        scaled, outputs = self.add("Div", states, size), []
        for weight in map(self.weight, names):
            step = np.abs(weight).max(axis=1) / LEVELS + np.float32(1e-12)
            whole = np.round(weight / step[:, None]).astype(np.int8).T
            product = self.add("DynamicQuantizeMatMul", scaled, whole, step, domain="com.microsoft")
            outputs.append(self.add("Mul", product, size))
        return outputs

    def weight(self, name: str) -> Floats:
        with safe_open(self.file, "numpy") as weights:  # closed each time, or all that was read stays in memory
            found: Floats = weights.get_tensor(f"{name}.weight")
        return found

    def input(self, name: str) -> str:
        self.model.graph.input.append(self.onnx.helper.make_tensor_value_info(name, self.onnx.TensorProto.FLOAT, None))
        return name

    def add(self, kind: str, *inputs: Any, **settings: Any) -> str:
        """An input that is not a node's name is a constant."""
        graph, names = self.model.graph, []
        for input in inputs:
            if not isinstance(input, str):
                constant, input = np.asarray(input), f"c{len(graph.initializer)}"
                graph.initializer.append(self.onnx.numpy_helper.from_array(constant, input))
            names.append(input)
        graph.node.append(self.onnx.helper.make_node(kind, names, [name := f"n{len(graph.node)}"], **settings))
        return name

    def whole(self, outputs: Sequence[str]) -> bytes:
        self.model.graph.output.extend(map(self.onnx.helper.make_empty_tensor_value_info, outputs))
        return bytes(self.model.SerializeToString())
