"""Read lines of text with the PP-OCR networks that ship in RapidOCR's wheel.

The networks are run directly. RapidOCR's own pipeline pads every line to 320 pixels, which makes a table of short
cells several times slower, and its orientation classifier turns some upright words over.
"""

import importlib.util
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from relook.errors import RelookError
from relook.layout.ink import Pixels, runs

LINE_HEIGHT = 48  # the recogniser's input, in pixels
# Lines are padded up to a multiple of this, so that like widths share a batch.
WIDTH_STEP = 8
MAX_LINE_WIDTH = 3200
PIXELS_A_FRAME = 8
# Larger batches fall out of the processor's cache and run slower.
BATCH_WIDTH = 640
MAX_THREADS = 8
PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")
# A space that the network doubts needs a blank this wide, in pixels of its input, to stand.
CERTAIN_SPACE, MIN_SPACE_WIDTH = 0.97, 6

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
    # Lines are too small to share between threads, so each thread reads its own.
    options.intra_op_num_threads = 1 if stage == "rec" else _cores()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = [name for name in PROVIDERS if name in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(weights, options, providers=providers)


def _cores() -> int:
    """Those that this process may use, which in a container are fewer than the host's."""
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, MAX_THREADS)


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
    batches = []
    for width, lines in sorted(by_width.items(), reverse=True):
        size = max(1, BATCH_WIDTH // width)
        batches += [dict(lines[first : first + size]) for first in range(0, len(lines), size)]
    if not batches:
        return []
    _alphabet()  # loads the network, once, before the threads ask for it
    with ThreadPoolExecutor(_cores()) as threads:
        results = threads.map(_read_batch, (np.stack(list(batch.values())) for batch in batches))
        readings = dict(zip(chain(*batches), chain.from_iterable(results), strict=True))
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


def _read_batch(lines: Pixels) -> list[tuple[Reading, Reading]]:
    """For each line, the best reading, and the best with no ideograph."""
    pairs = []
    for line, scores in zip(lines, run_network("rec", lines), strict=True):
        free = _likeliest(scores, line)
        pairs.append((free, _likeliest(scores * _is_alphabetic(), line) if re.search(_IDEOGRAPH, free.text) else free))
    return pairs


@cache
def _is_alphabetic() -> Pixels:
    return np.array([not re.match(_IDEOGRAPH, letter) for letter in _alphabet()], np.float32)


def _likeliest(scores: Pixels, line: Pixels) -> Reading:
    best = scores.argmax(axis=1)
    frames = np.flatnonzero((best != 0) & (best != np.concatenate([[0], best[:-1]])))
    letters = [(_alphabet()[best[frame]], float(scores[frame, best[frame]]), frame) for frame in frames]
    letters = [(c, score, at) for c, score, at in letters if c != " " or score > CERTAIN_SPACE or _is_blank(line, at)]
    text = " ".join("".join(letter for letter, _, _ in letters).split())
    return Reading(text, float(np.mean([score for _, score, _ in letters])) if text else 0.0)


def _is_blank(line: Pixels, frame: int) -> bool:
    """The network puts spaces inside some words; a real one has a gap in the ink near it."""
    grey = line.mean(axis=2)
    ink = np.abs(grey - np.median(grey[:, 0])).max(axis=0)
    near = ink[max(0, frame - 1) * PIXELS_A_FRAME : (frame + 2) * PIXELS_A_FRAME] < 0.5 * ink.max()
    return any(stop - start >= MIN_SPACE_WIDTH for start, stop in runs(near))
