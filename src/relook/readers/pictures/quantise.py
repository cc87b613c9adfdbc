"""Rewrite the recogniser with 8-bit weights, for lines of a given height. At 32 pixels it is three times as fast."""

from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

from relook.readers.pictures.ink import Pixels

# The two layers around a GELU in each block, where most of the time goes.
MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
# The last layer, which scores every letter of the alphabet.
HEAD = ["MatMul", "Add", "Softmax"]
# Seven bits, since on processors without VNNI the products of eight overflow.
LARGEST_WEIGHT = 63
RUNTIME = "com.microsoft"


def quantised(weights: Path, line_height: int) -> bytes:
    model = onnx.load(weights)
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}

    def constant(name: str, values: Pixels) -> str:
        graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def dense(source: str, product: NodeProto, total: NodeProto, target: str) -> NodeProto:
        matrix, bias = (numpy_helper.to_array(stored[node.input[1]]) for node in (product, total))
        matrix = matrix[:, :, 0, 0].T if product.op_type == "Conv" else matrix
        scales = np.maximum(np.abs(matrix).max(axis=0) / LARGEST_WEIGHT, np.float32(1e-12))
        rounded = constant(f"{target}.weights", np.rint(matrix / scales).astype(np.int8))
        inputs = [source, rounded, constant(f"{target}.scales", scales), "", constant(f"{target}.bias", bias.ravel())]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [target], domain=RUNTIME)

    def mixer(block: list[NodeProto]) -> list[NodeProto]:
        result = block[-1].output[0]
        turned, wide, bent, narrow = (f"{result}.{step}" for step in range(4))
        return [
            helper.make_node("Transpose", block[0].input[:1], [turned], perm=[0, 2, 3, 1]),
            dense(turned, block[0], block[1], wide),
            helper.make_node("Gelu", [wide], [bent], domain=RUNTIME),
            dense(bent, block[-2], block[-1], narrow),
            helper.make_node("Transpose", [narrow], [result], perm=[0, 3, 1, 2]),
        ]

    nodes = _without_identities(list(graph.node))
    for at in reversed(range(len(nodes))):
        kinds = [node.op_type for node in nodes[at : at + len(MIXER)]]
        if kinds == MIXER:
            nodes[at : at + len(MIXER)] = mixer(nodes[at : at + len(MIXER)])
        elif kinds == HEAD:
            nodes[at : at + 2] = [dense(nodes[at].input[0], nodes[at], nodes[at + 1], nodes[at + 1].output[0])]
        elif kinds[0] == "AveragePool":  # it flattens the line, which by then is a sixteenth as tall
            for setting in nodes[at].attribute:
                if setting.name in ("kernel_shape", "strides"):
                    setting.ints[0] = line_height // 16

    used = {name for node in nodes for name in node.input}
    line = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["lines", 3, line_height, "width"])
    rewritten = helper.make_graph(
        nodes, "quick", [line], graph.output, [t for t in graph.initializer if t.name in used]
    )
    opsets = [*model.opset_import, helper.make_opsetid(RUNTIME, 1)]
    quick = helper.make_model(rewritten, opset_imports=opsets, ir_version=model.ir_version)
    quick.metadata_props.extend(model.metadata_props)  # the alphabet
    return bytes(quick.SerializeToString())


def _without_identities(nodes: list[NodeProto]) -> list[NodeProto]:
    sources: dict[str, str] = {}
    for node in nodes:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            sources[node.output[0]] = node.input[0]
    return [node for node in nodes if node.op_type != "Identity"]
