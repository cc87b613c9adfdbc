"""Find and read text with the PP-OCR networks that ship in RapidOCR's wheel.

The networks are run directly. RapidOCR's own pipeline pads every line to 320 pixels, which makes a table of short
cells several times slower, and its orientation classifier turns some upright words over.
"""

import importlib.util
import math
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
from relook.geometry import Box
from relook.layout.ink import Pixels

LINE_HEIGHT = 48  # the recogniser's input, in pixels
# Lines are padded up to a multiple of this, so that like widths share a batch.
WIDTH_STEP = 16
MAX_LINE_WIDTH = 3200
# Bounds the recogniser's output, which has 18,710 scores for every 8 pixels of width.
BATCH_WIDTH = 3200
# The detector finds small chart labels once their capitals are about this tall.
DETECTOR_TEXT_HEIGHT = 14
MAX_DETECTOR_PIXELS = 2_500_000
# The detector marks the core of a line. These are the threshold and the growth that it was trained with.
CORE_THRESHOLD, CORE_GROWTH = 0.3, 1.5

_IDEOGRAPH = "[\u3040-\u9fff]"


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    score: float


@dataclass(frozen=True, slots=True)
class Text:
    """A line of text, at any angle."""

    text: str
    score: float
    box: Box
    start: tuple[float, float]
    end: tuple[float, float]
    """The middles of the line's two ends, in reading order."""
    height: float

    @property
    def angle(self) -> float:
        """Degrees counter-clockwise from level."""
        return math.degrees(math.atan2(self.start[1] - self.end[1], self.end[0] - self.start[0]))

    @property
    def is_level(self) -> bool:
        return abs(self.angle) < 12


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


def _run(stage: str, pictures: Pixels) -> Pixels:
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
            readings.update(zip(names, map(_decode, _run("rec", np.stack(batch))), strict=True))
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


def find_text(pixels: Pixels, text_height: float) -> list[Text]:
    """Every line in a picture whose text lies among drawings, or at an angle."""
    lines = [_directions(rectangle) for rectangle in _detect(pixels, text_height)]
    candidates = [(number, *line) for number, choices in enumerate(lines) for line in choices]
    readings = recognise([_cut(pixels, *candidate[1:]) for candidate in candidates])
    best: dict[int, Text] = {}
    for (number, start, end, height), reading in zip(candidates, readings, strict=True):
        # A line's first direction is the usual one, and a narrow digit reads well enough on its side.
        if reading.text and (number not in best or _reads_better(reading, best[number])):
            corners = _corners(start, end, height)
            box = Box.rounded(*corners.min(axis=0), *corners.max(axis=0))
            best[number] = Text(reading.text, reading.score, box, tuple(start.tolist()), tuple(end.tolist()), height)
    return list(best.values())


def _reads_better(reading: Reading, than: Text) -> bool:
    return reading.score + 0.05 * min(len(reading.text) - len(than.text), 3) > than.score + 0.05


def _detect(pixels: Pixels, text_height: float) -> list[Pixels]:
    """The four corners of each line."""
    height, width = pixels.shape[:2]
    zoom = min(DETECTOR_TEXT_HEIGHT / text_height, 2.0, math.sqrt(MAX_DETECTOR_PIXELS / (height * width)))
    size = [max(32, round(side * zoom / 32) * 32) for side in (width, height)]
    cores = _run("det", cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)[None])[0, 0]
    contours, _ = cv2.findContours((cores > CORE_THRESHOLD).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    rectangles = []
    for contour in contours:
        x, y, box_width, box_height = cv2.boundingRect(contour)
        if min(box_width, box_height) < 3 or cores[y : y + box_height, x : x + box_width].max() < 0.6:
            continue
        _, (a, b), angle = tilted = cv2.minAreaRect(contour)
        # A short word's core is a blob, whose smallest rectangle lies at any angle.
        if (a + 1) * (b + 1) > 0.75 * box_width * box_height or max(a, b) < 1.5 * min(a, b):
            centre, a, b, angle = (x + box_width / 2, y + box_height / 2), box_width, box_height, 0
        else:
            centre, a, b = (tilted[0][0] + 0.5, tilted[0][1] + 0.5), a + 1, b + 1
        growth = CORE_GROWTH * a * b / (a + b)
        corners = cv2.boxPoints((centre, (a + growth, b + growth), angle))
        rectangles.append(corners * [width / size[0], height / size[1]])
    return rectangles


def _directions(corners: Pixels) -> list[tuple[Pixels, Pixels, float]]:
    """The ways that a rectangle may be read, as start, end and height, the likeliest first."""
    centre = corners.mean(axis=0)
    long, short = sorted([corners[1] - corners[0], corners[2] - corners[1]], key=lambda side: -np.hypot(*side))

    def line(along: Pixels, across: Pixels) -> tuple[Pixels, Pixels, float]:
        return centre - along / 2, centre + along / 2, float(np.hypot(*across))

    if abs(long[0]) > 0.15 * abs(long[1]):
        return [line(long * np.sign(long[0]), short)]
    upward = long * -np.sign(long[1])
    level = [line(short * np.sign(short[0]), long)] if np.hypot(*long) < 2.2 * np.hypot(*short) else []
    return [*level, line(upward, short), line(-upward, short)]


def _corners(start: Pixels, end: Pixels, height: float) -> Pixels:
    along = (end - start) / np.hypot(*(end - start))
    down = np.array([-along[1], along[0]]) * height / 2
    return np.array([start - down, end - down, end + down, start + down], dtype=np.float32)


def _cut(pixels: Pixels, start: Pixels, end: Pixels, height: float) -> Pixels:
    width = max(round(float(np.hypot(*(end - start))) * LINE_HEIGHT / height), 1)
    target = np.array([[0, 0], [width, 0], [width, LINE_HEIGHT]], dtype=np.float32)
    warp = cv2.getAffineTransform(_corners(start, end, height)[:3] - 0.5, target - 0.5)
    return cv2.warpAffine(pixels, warp, (width, LINE_HEIGHT), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
