"""Which way up a page of text lies."""

from collections.abc import Sequence

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.ink import Ink, Pixels, closed
from relook.readers.ocr import read_lines
from relook.readers.transcribe import QUICK, redrawn
from relook.readers.words import Marks

SAMPLED_WORDS = 6
# The mean score of upright print; upside down, it seldom comes near.
UPRIGHT_SCORE = 0.93


def is_sideways(marks: Marks, text_height: float) -> bool:
    """Letters lie closest along their line, so joining them that way leaves fewer pieces."""
    gap = 0.45 * text_height
    across, down = (cv2.connectedComponents(closed(marks.mask, *size))[0] - 1 for size in ((gap, 1), (1, gap)))
    return down < 0.75 * across


def quarters_to_level(letters: Sequence[Box]) -> int:
    """How many turns counter-clockwise make a PDF's letters, in their own order, run from left to right."""
    steps = np.diff([complex(letter.cx, letter.cy) for letter in letters])
    return int(np.bincount(np.rint(np.angle(steps) / (np.pi / 2)).astype(int) % 4).argmax())


def is_upside_down(ink: Ink, words: list[Box]) -> bool:
    """Read a few words both ways. Some digits read well either way, so turning must be clearly better."""
    short = sorted((word for word in words if word.width < 8 * word.height), key=lambda word: -word.width)
    crops = [redrawn(ink, word, QUICK) for word in short[:: max(1, len(short) // (2 * SAMPLED_WORDS))][:SAMPLED_WORDS]]

    def score(crops: list[Pixels]) -> float:
        return float(np.mean([reading.score for reading in read_lines(crops)] or [1]))

    upright = score(crops)
    return upright < UPRIGHT_SCORE and score([cv2.rotate(crop, cv2.ROTATE_180) for crop in crops]) > upright + 0.08


def turned(pixels: Pixels, quarters: int) -> tuple[Pixels, Pixels]:
    """The picture turned counter-clockwise, and the homography that leads to it."""
    warp = np.eye(3)
    for _ in range(quarters):
        warp = np.array([[0, 1, 0], [-1, 0, pixels.shape[1]], [0, 0, 1]]) @ warp
        pixels = cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return pixels, warp
