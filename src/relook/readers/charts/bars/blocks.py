"""The solid rectangles of a picture, by colour."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.ink import (
    FLAT_TOLERANCE,
    Ink,
    Pixels,
    closed,
    colour_codes,
    difference,
    dilate,
    gradient,
    opened,
    page_colour,
)

MAX_COLOURS = 24
# Text printed inside a bar takes up to this much of it.
MIN_FILLED_SHARE = 0.45
MAX_GRIDLINE_WIDTH = 3
# In levels from the page.
MAX_BACKDROP_CONTRAST = 40


@dataclass(frozen=True, slots=True)
class Block:
    box: Box
    colour: int
    """Its place in the picture's palette."""


@dataclass(frozen=True, slots=True)
class Palette:
    """The picture's fills."""

    BEHIND: ClassVar[int] = -1
    OTHER: ClassVar[int] = -2

    masks: dict[int, Pixels]
    """Of each colour that is not a background, by its number."""
    solids: list[Pixels]
    """Of every colour, less its thin parts."""
    owners: Pixels
    """For each pixel, its colour's number, `BEHIND` for the page or a plot's background, or `OTHER`."""


def find_palette(ink: Ink) -> Palette:
    colours, page = _colours(ink), page_colour(ink.pixels)
    masks = [(difference(ink.pixels, colour) <= FLAT_TOLERANCE).astype(np.uint8) for colour in colours]
    is_pale = [np.abs(colour.astype(int) - page).max() <= MAX_BACKDROP_CONTRAST for colour in colours]
    solids = [opened(mask, 3, 3) for mask in masks]
    fills = {
        number: mask for number, mask in enumerate(masks) if not _is_backdrop(solids[number], solids, is_pale[number])
    }
    owners = np.full(ink.mask.shape, Palette.OTHER, np.int8)
    for number, mask in reversed(list(enumerate(masks))):
        owners[mask.view(bool)] = number if number in fills else Palette.BEHIND
    owners[difference(ink.pixels, page) <= FLAT_TOLERANCE] = Palette.BEHIND
    return Palette(fills, solids, owners)


def find_blocks(palette: Palette, text_height: float) -> list[Block]:
    behind = (palette.owners == Palette.BEHIND).astype(np.uint8)
    return [
        Block(box, colour)
        for colour, mask in palette.masks.items()
        for box in _rectangles(mask, palette.solids[colour], behind)
        if _outgrows_letters(box, text_height)
    ]


def _outgrows_letters(box: Box, text_height: float) -> bool:
    """The stems of letters are small rectangles too."""
    thin, long = sorted((box.width, box.height))
    return thin >= max(4, 0.45 * text_height) or long >= 1.6 * text_height


def _colours(ink: Ink) -> list[Pixels]:
    """The colours that fill an area, commonest first, less the page's own."""
    colours = ink.pixels[gradient(ink.pixels) <= FLAT_TOLERANCE // 2]
    colours = (
        colours[difference(colours[None], page_colour(ink.pixels))[0] > FLAT_TOLERANCE] if len(colours) else colours
    )
    step = max(1, len(colours) // 200_003)
    colours = colours[::step]
    palette: list[Pixels] = []
    while len(colours) and len(palette) < MAX_COLOURS:
        codes = colour_codes(colours, 6)
        commonest = codes == np.bincount(codes).argmax()
        if commonest.sum() * step < 0.4 * ink.text_height**2:
            break
        palette.append(np.median(colours[commonest], axis=0).astype(np.uint8))
        colours = colours[difference(colours[None], palette[-1])[0] > FLAT_TOLERANCE]
    return palette


def _is_backdrop(solid: Pixels, solids: list[Pixels], is_pale: bool) -> bool:
    """A plot's own background runs along three sides of a large area; it is pale, or holds all of another colour."""
    x, y, width, height = cv2.boundingRect(solid)
    if width * height < 0.15 * solid.size:
        return False
    box = Box(x, y, x + width, y + height)
    area = solid[box.slices]
    sides = [area[:3].any(axis=0), area[-3:].any(axis=0), area[:, :3].any(axis=1), area[:, -3:].any(axis=1)]
    others = [(cv2.countNonZero(o[box.grown(3, 3).slices]), cv2.countNonZero(o)) for o in solids if o is not solid]
    enclosed = sum(inside for inside, every in others if inside > 0.95 * every)
    is_filled = enclosed + cv2.countNonZero(area) > 0.8 * box.area
    return sum(side.mean() > 0.6 for side in sides) >= 3 and (is_pale or enclosed > 0.01 * box.area) and is_filled


def _rectangles(mask: Pixels, solid: Pixels, behind: Pixels) -> list[Box]:
    # A gridline drawn over a bar splits it; a gap between two bars shows what is behind them.
    whole = closed(solid, 2 * MAX_GRIDLINE_WIDTH - 1, 2 * MAX_GRIDLINE_WIDTH - 1) & (1 - behind) | solid
    # A very short bar is too thin for `solid`.
    whole |= (
        (opened(mask, 11, 1) | opened(mask, 1, 11))
        & (1 - opened(mask, 151, 1))
        & (1 - opened(mask, 1, 151))
        & (1 - dilate(whole, 5, 5))
    )
    _, labels, stats, _ = cv2.connectedComponentsWithStats(whole, connectivity=4)
    boxes = []
    for label, (x, y, width, height, area) in enumerate(stats.tolist()):
        box = Box(x, y, x + width, y + height)
        if label:
            part = labels[box.slices] == label
            if area >= MIN_FILLED_SHARE * box.area and _has_corners(part):
                boxes.append(box)
            elif area > 100:
                boxes += [piece.moved(x, y) for piece in _touching_bars(part)]
    return boxes


def _has_corners(part: Pixels) -> bool:
    reach = max(2, min(part.shape) // 6)
    ends = (slice(reach), slice(-reach, None))
    return all(part[rows, columns].any() for rows in ends for columns in ends)


def _touching_bars(part: Pixels) -> list[Box]:
    """Bars of one colour with no gap between them make a staircase: cut it at each step."""
    for turned, shape in ((False, part), (True, part.T)):
        tops, bottoms = shape.argmax(axis=0), len(shape) - shape[::-1].argmax(axis=0)
        steps = [0, *(np.flatnonzero(np.diff(tops) | np.diff(bottoms)) + 1).tolist(), shape.shape[1]]
        boxes = [Box(a, int(tops[a]), b, int(bottoms[a])) for a, b in pairwise(steps) if b - a >= 4]
        widths = [box.width for box in boxes]
        level = min(np.ptp(tops), np.ptp(bottoms)) <= 1
        if level and sum(widths) > 0.85 * shape.shape[1] and np.median(widths) <= min(widths) + 3:
            return [box.transposed() if turned else box for box in boxes]
    return []
