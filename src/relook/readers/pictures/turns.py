"""Which way up a page of text lies."""

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Ink, Pixels, closed
from relook.readers.pictures.ocr import read_lines
from relook.readers.pictures.transcribe import QUICK, redrawn
from relook.readers.pictures.words import Marks

SAMPLED_WORDS = 6
# The mean score of upright print; upside down, it seldom comes near.
UPRIGHT_SCORE, LEGIBLE_SCORE = 0.93, 0.8


def is_sideways(marks: Marks, text_height: float) -> bool:
    """Letters lie closest along their line, so joining them that way leaves fewer pieces."""
    gap = 0.45 * text_height
    across, down = (cv2.connectedComponents(closed(marks.mask, *size))[0] - 1 for size in ((gap, 1), (1, gap)))
    return down < 0.75 * across


def is_upside_down(ink: Ink, words: list[Box]) -> bool:
    """Read a few words both ways. Some digits read well either way, so turning must be clearly better."""
    crops = _sample(ink, words)
    if (upright := _score(crops)) >= UPRIGHT_SCORE:
        return False
    # A script that OCR lacks reads badly either way up.
    return _score([cv2.rotate(crop, cv2.ROTATE_180) for crop in crops]) > max(upright + 0.08, LEGIBLE_SCORE)


def is_legible(ink: Ink, words: list[Box]) -> bool:
    """The specks of a photograph pass for words until they are read."""
    return _score(_sample(ink, words)) >= LEGIBLE_SCORE


def _sample(ink: Ink, words: list[Box]) -> list[Pixels]:
    short = sorted((word for word in words if word.width < 8 * word.height), key=lambda word: -word.width)
    return [redrawn(ink, word, QUICK) for word in short[:: max(1, len(short) // (2 * SAMPLED_WORDS))][:SAMPLED_WORDS]]


def _score(crops: list[Pixels]) -> float:
    return float(np.mean([reading.score for reading in read_lines(crops)] or [1]))


def turned(pixels: Pixels, quarters: int) -> tuple[Pixels, Pixels]:
    """The picture turned counter-clockwise, and the homography that leads to it."""
    warp = np.eye(3)
    for _ in range(quarters):
        warp = np.array([[0, 1, 0], [-1, 0, pixels.shape[1]], [0, 0, 1]]) @ warp
        pixels = cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return pixels, warp
