"""Read lines cut from the ink: all of them quickly, and then the doubtful ones closely."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from relook.geometry import Box
from relook.layout import ocr
from relook.layout.ink import Ink, Pixels
from relook.layout.ocr import Reading


@dataclass(frozen=True, slots=True)
class Look:
    """How a line is drawn for the recogniser, whose time goes by area. Smaller or narrower, each reads worse."""

    line_height: int
    capital_height: int
    squeeze: float


QUICK, CLOSE = Look(ocr.QUICK_LINE_HEIGHT, 20, 1.0), Look(ocr.LINE_HEIGHT, 28, 0.8)
CERTAIN_LETTER = 0.9
MARGIN = 5  # pixels


def read_boxes(ink: Ink, boxes: Sequence[Box], is_small_print: bool = False) -> list[Reading]:
    """In small print a quick look misses decimal points, and is sure of itself."""
    readings = {box: dash for box in boxes if (dash := _dash(box, ink.text_height))}
    for look in (CLOSE,) if is_small_print or ocr.has_gpu() else (QUICK, CLOSE):
        doubtful = [box for box in boxes if box not in readings or readings[box].weakest < CERTAIN_LETTER]
        for box, reading in zip(doubtful, ocr.read_lines([redrawn(ink, box, look) for box in doubtful]), strict=True):
            if box not in readings or reading.weakest > readings[box].weakest - 0.2:
                readings[box] = reading
    return [readings[box] for box in boxes]


def _dash(box: Box, text_height: float) -> Reading | None:
    """A lone dash has no letter beside it to give the recogniser a scale, but its length tells which it is."""
    if box.height > 0.22 * text_height or not 1.4 * box.height <= box.width <= 2 * text_height:
        return None
    return Reading("-" if box.width < 0.6 * text_height else "–" if box.width < 1.1 * text_height else "—", 1.0)


def redrawn(ink: Ink, box: Box, look: Look) -> Pixels:
    """Black on white, so that no neighbour, rule or fill intrudes."""
    strokes = ink.contrast[box.grown(1, 1).slices]
    strokes = np.invert(cv2.convertScaleAbs(strokes, alpha=255 / max(int(strokes.max()), 1)))
    zoom = min(look.capital_height / ink.text_height, 0.875 * look.line_height / len(strokes))
    width = min(max(1, round(strokes.shape[1] * zoom * look.squeeze)), ocr.MAX_LINE_WIDTH)
    height = max(1, round(len(strokes) * zoom))
    strokes = cv2.resize(strokes, (width, height), interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    tall = look.line_height - height
    wide = max(2 * MARGIN + -(width + 2 * MARGIN) % ocr.WIDTH_STEP, look.line_height - width)
    margins = tall // 2, tall - tall // 2, wide // 2, wide - wide // 2
    return cv2.copyMakeBorder(strokes, *margins, cv2.BORDER_CONSTANT, value=255)
