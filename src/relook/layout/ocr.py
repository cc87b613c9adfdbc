"""Read lines of text with the PP-OCR networks that ship in RapidOCR's wheel.

The networks are run directly. RapidOCR's own pipeline pads every line to 320 pixels, which makes a table of short
cells several times slower, and its orientation classifier turns some upright words over.
"""

import importlib.util
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from relook.errors import RelookError
from relook.layout.ink import Pixels

LINE_HEIGHT = 48  # the recogniser's input, in pixels
# Lines are padded up to a multiple of this, so that like widths share a batch.
WIDTH_STEP = 16
MAX_LINE_WIDTH = 3200
# Bounds the recogniser's output, which has 18,710 scores for every 8 pixels of width.
BATCH_WIDTH = 3200

_IDEOGRAPH = "[\u3040-\u9fff]"


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    score: float


@cache
def _network(stage: str) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    package = importlib.util.find_spec("rapidocr")
    weights = Path(package.origin if package and package.origin else "").parent / f"models/PP-OCRv6_{stage}_small.onnx"
    if not weights.is_file():
        raise RelookError("The OCR weights are missing. Run: pip install --force-reinstall 'rapidocr==3.10.*'")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # The default counts the host's cores, not those that a container may use.
    options.intra_op_num_threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    return ["", *_network("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def run_network(stage: str, pictures: Pixels) -> Pixels:
    inputs = pictures[..., ::-1].transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1
    scores: Pixels = _network(stage).run(None, {"x": np.ascontiguousarray(inputs)})[0]
    return scores


def recognise(crops: Sequence[Pixels]) -> list[Reading]:
    """Read one level line from each RGB crop. Identical crops are read once."""
    keys = [(crop.shape, crop.tobytes()) for crop in crops]
    by_width = defaultdict(list)
    for key, crop in dict(zip(keys, crops, strict=True)).items():
        line = _as_line(crop)
        by_width[line.shape[1]].append((key, line))
    readings = {}
    for width, lines in by_width.items():
        size = max(1, BATCH_WIDTH // width)
        for first in range(0, len(lines), size):
            names, batch = zip(*lines[first : first + size], strict=True)
            readings.update(zip(names, map(_decode, run_network("rec", np.stack(batch))), strict=True))
    # Alone, a dotted 0 reads as 日 and a # as 井. Real ideographs come in words, somewhere in the picture.
    has_ideographs = any(re.search(f"{_IDEOGRAPH}{{2}}", free.text) for free, _ in readings.values())
    return [readings[key][not has_ideographs] for key in keys]


def _as_line(crop: Pixels) -> Pixels:
    width = min(max(round(crop.shape[1] * LINE_HEIGHT / crop.shape[0]), 8), MAX_LINE_WIDTH)
    method = cv2.INTER_AREA if crop.shape[0] > LINE_HEIGHT else cv2.INTER_CUBIC
    line = cv2.resize(crop, (width, LINE_HEIGHT), interpolation=method)
    spare = max(-width % WIDTH_STEP, LINE_HEIGHT - width)
    paper = np.median(line[:, [0, -1]], axis=(0, 1)).tolist()
    return cv2.copyMakeBorder(line, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT, value=paper)


def _decode(scores: Pixels) -> tuple[Reading, Reading]:
    """The best reading, and the best with no ideograph."""
    free = _likeliest(scores)
    return free, _likeliest(scores * _is_alphabetic()) if re.search(_IDEOGRAPH, free.text) else free


@cache
def _is_alphabetic() -> Pixels:
    return np.array([not re.match(_IDEOGRAPH, letter) for letter in _alphabet()], np.float32)


def _likeliest(scores: Pixels) -> Reading:
    best = scores.argmax(axis=1)
    letters = (best != 0) & (best != np.concatenate([[0], best[:-1]]))
    text = " ".join("".join(_alphabet()[index] for index in best[letters]).split())
    return Reading(text, float(scores[letters, best[letters]].mean()) if text else 0.0)
