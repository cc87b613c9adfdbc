"""The one place that imports onnxruntime, whose telemetry is on unless it is turned off before the import."""

import os
from functools import cache
from typing import Any


@cache
def onnx_runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
