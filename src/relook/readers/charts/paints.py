"""Part the strokes by colour. A thin one blends its paint with the backdrop, so hue counts for more than depth."""

import cv2
import numpy as np

from relook.readers.charts.strokes import Strokes
from relook.readers.ink import Pixels

MAX_PAINTS = 14
# Levels (of 255) by which a pixel may miss every blend of its paint, on a clean picture and on a grainy one.
CLEAN_SLACK, ROUGH_SLACK = 14, 30
# The middle of a stroke one pixel wide holds at least this much of its paint.
MIN_DEPTH = 0.5
MIN_PAINTED_IN_TEXT_HEIGHTS = 4


def find_paints(strokes: Strokes) -> list[Pixels]:
    """The colours along the middles of the strokes, commonest first."""
    deepest = cv2.dilate(strokes.strength, np.ones((3, 3), np.uint8))
    tints = strokes.pixels[(strokes.mask > 0) & (strokes.strength >= 0.9 * deepest)] - strokes.backdrop.astype(
        np.float32
    )
    slack, paints = (ROUGH_SLACK if strokes.is_rough else CLEAN_SLACK), list[Pixels]()
    for _ in range(2 * MAX_PAINTS):
        if len(tints) < MIN_PAINTED_IN_TEXT_HEIGHTS * strokes.text_height or len(paints) == MAX_PAINTS:
            break
        codes = ((tints + 256) // 16).astype(np.int32) @ np.array([1 << 10, 1 << 5, 1], np.int32)
        commonest = codes == np.bincount(codes).argmax()
        tint = np.median(tints[commonest], axis=0)
        depths, misses = _unmixed(tints, tint)
        is_alike = commonest | ((misses <= slack) & (depths > 0.62) & (depths < 1.5))
        if is_alike.sum() >= MIN_PAINTED_IN_TEXT_HEIGHTS * strokes.text_height:
            paints.append(np.median(tints[is_alike & (depths >= np.percentile(depths[is_alike], 60))], axis=0))
        tints = tints[~is_alike]
    return [np.clip(tint + strokes.backdrop, 0, 255).round().astype(np.uint8) for tint in paints]


def _unmixed(tints: Pixels, tint: Pixels) -> tuple[Pixels, Pixels]:
    """How much of one tint each holds, and how far it is from that blend."""
    depths = tints @ tint / max(float(tint @ tint), 1)
    return depths, np.linalg.norm(tints - depths[:, None] * tint, axis=1)


def misfits(colours: Pixels, paint: Pixels, backdrop: Pixels) -> Pixels:
    """In levels, how badly each colour passes for the middle of a stroke of this paint."""
    depths, misses = _unmixed(colours - backdrop.astype(np.float32), paint - backdrop.astype(np.float32))
    return np.where(depths < 0.8 * MIN_DEPTH, 255, misses + np.where(depths > 1, 60, 25) * np.abs(depths - 1))


def masks_by_paint(strokes: Strokes, paints: list[Pixels]) -> list[Pixels]:
    """Each stroke pixel goes to the paint that it fits best. Blurred edges, which fit the paler ones, go to none."""
    deepest = cv2.dilate(strokes.strength, np.ones((3, 3), np.uint8))
    where = (strokes.mask > 0) & (strokes.strength >= 0.7 * deepest)
    costs = np.array([misfits(strokes.pixels[where], paint, strokes.backdrop) for paint in paints])
    owners = np.full(where.shape, -1, np.int8)
    owners[where] = np.where(
        costs.min(axis=0) <= 2.5 * (ROUGH_SLACK if strokes.is_rough else CLEAN_SLACK), costs.argmin(axis=0), -1
    )
    return [(owners == index).astype(np.uint8) for index in range(len(paints))]
