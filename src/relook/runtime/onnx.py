"""The one place that imports onnxruntime, whose telemetry is on unless it is turned off before the import."""

import os
from functools import cache
from pathlib import Path
from typing import Any


@cache
def onnx_runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def session_of(network: Path | bytes) -> Any:
    """Open a network on one thread. Questions are answered side by side, and that uses the cores better."""
    options = onnx_runtime().SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnx_runtime().InferenceSession(network, options, providers=["CPUExecutionProvider"])
