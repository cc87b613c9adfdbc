"""Read lines of text with the PP-OCR networks that ship in RapidOCR's wheel.

The networks are run directly. RapidOCR's own pipeline pads every line to 320 pixels, which makes a table of short
cells several times slower, and its orientation classifier turns some upright words over.
"""

import hashlib
import importlib.util
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from relook.errors import RelookError
from relook.files.cache import cached
from relook.readers.pictures.ink import Pixels, runs
from relook.readers.threads import cores, in_parallel
from relook.runtime.onnx import onnx_runtime

# The recogniser's input, in pixels; and that of its quick form.
LINE_HEIGHT, QUICK_LINE_HEIGHT = 48, 32
# Lines are padded up to a multiple of this, so that like widths share a batch.
WIDTH_STEP = 8
MAX_LINE_WIDTH = 3200
PIXELS_A_FRAME = 8
# Larger batches fall out of the processor's cache and run slower.
BATCH_WIDTH = 640
PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")
# A space that the network doubts needs a blank this wide, in pixels of its input, to stand.
CERTAIN_SPACE, MIN_SPACE_WIDTH = 0.97, 6
NEAR_MISS = 0.1

_DOTTED = frozenset("íì")
# The recogniser learned these from PDFs whose text had the wrong code for a ligature.
_LIGATURES, _LIGATURE = {"“": "ff", "²": "fi"}, re.compile("(?<=[A-Za-z][a-z])(?<![ckm]m)[“²](?=[a-z])")
_IDEOGRAPH = "[\u3040-\u9fff]"


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    score: float
    weakest: float = 1.0
    """The score of its most doubtful letter."""
    may_lack_a_letter: bool = False


@cache
def _network(stage: str) -> Any:
    onnxruntime = onnx_runtime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Lines are too small to share between threads, so each thread reads its own.
    options.intra_op_num_threads = cores() if stage == "det" else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if stage == "quick" or (stage == "rec" and not has_gpu()):
        height = QUICK_LINE_HEIGHT if stage == "quick" else LINE_HEIGHT
        recipe = hashlib.sha256(Path(__file__).with_name("quantise.py").read_bytes()).hexdigest()
        network = cached("networks", f"{_weights('rec').stat().st_size} {height} {recipe}", lambda: _quantised(height))
        return onnxruntime.InferenceSession(network, options, PROVIDERS[-1:])
    return onnxruntime.InferenceSession(_weights(stage), options, _providers())


def _quantised(line_height: int) -> bytes:
    from relook.readers.pictures.quantise import quantised  # importing onnx takes a second

    return quantised(_weights("rec"), line_height)


def _weights(stage: str) -> Path:
    package = importlib.util.find_spec("rapidocr")
    weights = Path(package.origin if package and package.origin else "").parent / f"models/PP-OCRv6_{stage}_small.onnx"
    if not weights.is_file():
        raise RelookError("The OCR weights are missing. Run: pip install --force-reinstall 'rapidocr==3.10.*'")
    return weights


def _providers() -> list[str]:
    return [name for name in PROVIDERS if name in onnx_runtime().get_available_providers()]


def has_gpu() -> bool:
    return len(_providers()) > 1


@cache
def _alphabet(stage: str) -> list[str]:
    return ["", *_network(stage).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def run_network(stage: str, pictures: Pixels) -> Pixels:
    planes = pictures[..., ::-1].transpose(0, 3, 1, 2) if pictures.ndim == 4 else pictures[:, None].repeat(3, axis=1)
    inputs = planes.astype(np.float32) / 127.5 - 1
    scores: Pixels = _network(stage).run(None, {"x": np.ascontiguousarray(inputs)})[0]
    return scores


def recognise(crops: Sequence[Pixels]) -> list[Transcript]:
    """Read one level line from each RGB crop."""
    return read_lines([_as_line(crop) for crop in crops])


def read_lines(lines: Sequence[Pixels]) -> list[Transcript]:
    """Read lines, RGB or grey, that are all as tall as one network's input. Identical lines are read once."""
    if not lines:
        return []
    keys = [line.tobytes() for line in lines]
    by_width = defaultdict(list)
    for key, line in dict(zip(keys, lines, strict=True)).items():
        by_width[line.shape[1]].append((key, line))
    batches = []
    for width, alike in sorted(by_width.items(), reverse=True):
        size = max(1, BATCH_WIDTH // width)
        batches += [dict(alike[first : first + size]) for first in range(0, len(alike), size)]
    stage = "quick" if len(lines[0]) == QUICK_LINE_HEIGHT else "rec"
    _alphabet(stage)  # loads the network, once, before the threads ask for it
    results = in_parallel(lambda batch: _read_batch(stage, np.stack(list(batch.values()))), batches)
    readings = dict(zip(chain(*batches), chain.from_iterable(results), strict=True))
    # Alone, a dotted 0 reads as 日 and a # as 井. Real ideographs come in words, somewhere in the picture.
    has_ideographs = any(re.search(f"{_IDEOGRAPH}{{2}}", free.text) for free, _ in readings.values())
    return [free if has_ideographs else plain for free, plain in map(readings.__getitem__, keys)]


def _as_line(crop: Pixels) -> Pixels:
    width = min(max(round(crop.shape[1] * LINE_HEIGHT / crop.shape[0]), 8), MAX_LINE_WIDTH)
    method = cv2.INTER_AREA if crop.shape[0] > LINE_HEIGHT else cv2.INTER_CUBIC
    line = cv2.resize(crop, (width, LINE_HEIGHT), interpolation=method)
    spare = max(-width % WIDTH_STEP, LINE_HEIGHT - width)
    paper = np.median(line[:, [0, -1]], axis=(0, 1)).tolist()
    return cv2.copyMakeBorder(line, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT, value=paper)


def _read_batch(stage: str, lines: Pixels) -> list[tuple[Transcript, Transcript]]:
    """Return each line's best reading, and its best with no ideograph."""
    pairs = []
    for line, scores in zip(lines, run_network(stage, lines), strict=True):
        free = plain = _likeliest(scores, line, _alphabet(stage))
        if re.search(_IDEOGRAPH, free.text):
            plain = _likeliest(scores * _is_alphabetic(stage), line, _alphabet(stage))
        pairs.append((free, plain))
    return pairs


@cache
def _is_alphabetic(stage: str) -> Pixels:
    return np.array([not re.match(_IDEOGRAPH, letter) for letter in _alphabet(stage)], np.float32)


def _likeliest(scores: Pixels, line: Pixels, alphabet: list[str]) -> Transcript:
    best = scores.argmax(axis=1)
    sureness = scores[np.arange(len(best)), best].tolist()
    text, inked, frame = "", list[float](), 0
    for code, repeats in groupby(best.tolist()):
        length = len(list(repeats))
        letter, score = alphabet[code], max(sureness[frame : frame + length])
        if letter in _DOTTED and scores[frame : frame + length, alphabet.index("i")].max() > NEAR_MISS:
            letter = "i"  # in hinted type its dot is a square, which is easily taken for an accent
        if letter.strip():
            text += letter
            inked.append(score)
        elif letter and (score > CERTAIN_SPACE or _is_blank(line, frame)):
            text += " "
        frame += length
    if not inked:
        return Transcript("", 0.0, 0.0)
    text = _LIGATURE.sub(lambda found: _LIGATURES[found[0]], " ".join(text.split()))
    return Transcript(text, sum(inked) / len(inked), min(inked), _nearly_has_another(scores, best, sureness))


def _nearly_has_another(scores: Pixels, best: Pixels, sureness: list[float]) -> bool:
    """Whether a blank only just won over a letter that is not read beside it."""
    gaps = (at for at in np.flatnonzero((best == 0) | (best == scores.shape[1] - 1)) if sureness[at] < 1 - NEAR_MISS)
    rivals = ((at, int(scores[at, 1:-1].argmax()) + 1) for at in gaps)
    return any(scores[at, code] > NEAR_MISS and code not in best[max(at - 1, 0) : at + 2] for at, code in rivals)


def _is_blank(line: Pixels, frame: int) -> bool:
    """The network puts spaces inside some words; a real one has a gap in the ink near it."""
    grey = np.atleast_3d(line).mean(axis=2)
    ink = np.abs(grey - np.median(grey[:, 0])).max(axis=0)
    near = ink[max(0, frame - 1) * PIXELS_A_FRAME : (frame + 2) * PIXELS_A_FRAME] < 0.5 * ink.max()
    return any(stop - start >= MIN_SPACE_WIDTH for start, stop in runs(near))
