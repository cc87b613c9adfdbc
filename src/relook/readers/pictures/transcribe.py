"""Read lines cut from the ink: all of them quickly, and then the doubtful ones closely."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures import ocr
from relook.readers.pictures.ink import MIN_INK_CONTRAST, Ink, Pixels, runs
from relook.readers.pictures.ocr import Transcript
from relook.readers.pictures.symbols import dash_of, symbol_of


@dataclass(frozen=True, slots=True)
class Look:
    """How a line is drawn for the recogniser, whose time goes by area. Smaller or narrower, each reads worse."""

    line_height: int
    capital_height: int
    blackness: int = 255


QUICK, CLOSE = Look(ocr.QUICK_LINE_HEIGHT, 20), Look(ocr.LINE_HEIGHT, 28)
# Enlarged, small print is blurred, and the network knows blurred print as grey.
SMALL_PRINT = Look(ocr.LINE_HEIGHT, 28, blackness=180)
CERTAIN_LETTER = 0.9
MARGIN, MIN_HEIGHT_FOR_MARKS = 5, 9  # pixels

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def read_boxes(ink: Ink, boxes: Sequence[Box], is_small_print: bool = False) -> list[Transcript]:
    """In small print a quick look misses decimal points, and is sure of itself."""
    dashes = {box: Transcript(dash, 1.0) for box in boxes if (dash := dash_of(ink.mask[box.slices], ink.text_height))}
    lines = [box for box in boxes if box not in dashes]
    look = SMALL_PRINT if is_small_print else CLOSE if ocr.has_gpu() else QUICK
    readings = _read(ink, lines, look)
    doubtful = [box for box in lines if look is QUICK and _is_doubtful(readings[box])]
    closely = _read(ink, doubtful, CLOSE)
    readings |= {box: close for box, close in closely.items() if close.weakest > readings[box].weakest - 0.2}
    return [dashes.get(box) or _as_shaped(readings[box], box, ink) for box in boxes]


def _read(ink: Ink, boxes: Sequence[Box], look: Look) -> dict[Box, Transcript]:
    return dict(zip(boxes, ocr.read_lines([redrawn(ink, box, look) for box in boxes]), strict=True))


def _is_doubtful(reading: Transcript) -> bool:
    """A quick look takes the dot of an i for an accent, one accent for another, and III for II."""
    has_accents = any(letter.isalpha() and not letter.isascii() for letter in reading.text)
    return reading.weakest < CERTAIN_LETTER or has_accents or reading.may_lack_a_letter or "II" in reading.text


def _signed(reading: Transcript, box: Box, ink: Ink) -> Transcript:
    """In small type a minus runs on into the bar of a 4 and is missed, but a 4's own bar does not stick out."""
    if not reading.text.startswith("4"):
        return reading
    lead = ink.contrast[box.slices][:, : max(3, round(0.3 * ink.text_height))]
    rows = np.flatnonzero((lead > MIN_INK_CONTRAST / 2).any(axis=1))
    is_bar = 0 < len(rows) <= 0.22 * ink.text_height and rows[0] > 0.4 * ink.text_height
    return replace(reading, text=f"-{reading.text}") if is_bar else reading


def _pointed(reading: Transcript, box: Box, ink: Ink) -> Transcript:
    """The recogniser passes over the point that starts a number such as .4, which is then ten times too large."""
    if not reading.text[:1].isdigit() or "." in reading.text or box.height < 0.8 * ink.text_height:
        return reading
    shape = ink.mask[box.slices]
    (start, stop), *others = runs(shape.any(axis=0)) or [(0, 0)]
    rows = np.flatnonzero(shape[:, start:stop].any(axis=1))
    is_dot = len(others) > 0 and min(len(rows), stop - start) >= 2 and stop - start < 0.3 * ink.text_height
    is_near = is_dot and rows[0] > 0.7 * box.height and others[0][0] - stop < 0.35 * ink.text_height
    return replace(reading, text=f".{reading.text}") if is_near else reading


def _raised(reading: Transcript, box: Box, ink: Ink) -> Transcript:
    """The recogniser reads a raised digit as an ordinary one, which makes 38000¹ ten times too large."""
    number = reading.text.rpartition(" ")[2]
    if not number[-2:].isdecimal() or len(number) < 2 or ink.text_height < MIN_HEIGHT_FOR_MARKS:
        return reading
    shape = ink.mask[box.slices]
    glyphs = runs(shape.any(axis=0))
    spans = [np.flatnonzero(shape[:, start:stop].any(axis=1))[[0, -1]].tolist() for start, stop in glyphs[-4:]]
    top, foot = max(spans, key=lambda span: span[1] - span[0], default=(0, 0))
    is_raised = (b < foot - 0.25 * (foot - top) and a <= top and b - a > 0.4 * (foot - top) for a, b in spans[::-1])
    if not 0 < (count := len(list(takewhile(bool, is_raised)))) < len(number):
        return reading
    letters = len(reading.text.replace(" ", ""))
    if len(glyphs) == letters and reading.text[-count:].isdecimal():
        return replace(reading, text=reading.text[:-count] + reading.text[-count:].translate(_RAISED))
    # It was left out, or else some letters touch and it cannot be told whether it was.
    return reading if len(glyphs) == letters + count else replace(reading, weakest=min(reading.weakest, 0.3))


def _as_shaped(reading: Transcript, box: Box, ink: Ink) -> Transcript:
    symbol = symbol_of(ink.mask[box.slices], reading.text, reading.score, ink.text_height)
    return Transcript(symbol, 1.0) if symbol else _raised(_pointed(_signed(reading, box, ink), box, ink), box, ink)


def redrawn(ink: Ink, box: Box, look: Look) -> Pixels:
    """Draw a line black on white, so that no neighbour, rule or fill intrudes."""
    strokes = ink.contrast[box.grown(1, 1).slices]
    strokes = np.invert(cv2.convertScaleAbs(strokes, alpha=look.blackness / max(int(strokes.max()), 1)))
    zoom = min(look.capital_height / ink.text_height, 0.875 * look.line_height / max(len(strokes), 1))
    width = min(max(1, round(strokes.shape[1] * zoom)), ocr.MAX_LINE_WIDTH)
    height = max(1, round(len(strokes) * zoom))
    strokes = cv2.resize(strokes, (width, height), interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    tall = look.line_height - height
    wide = max(2 * MARGIN + -(width + 2 * MARGIN) % ocr.WIDTH_STEP, look.line_height - width)
    margins = tall // 2, tall - tall // 2, wide // 2, wide - wide // 2
    return cv2.copyMakeBorder(strokes, *margins, cv2.BORDER_CONSTANT, value=255)
