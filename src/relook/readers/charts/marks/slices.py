"""Cut a disc into slices, where its colour changes on the way round."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.marks.disc import Disc
from relook.readers.ink import FLAT_TOLERANCE, Pixels, difference, runs

RAYS, RINGS = 1440, 24
# Slices are widest, and least moved by being pulled out, near the rim.
INNER_RING, OUTER_RING = 0.55, 0.95
# Text hides some of a ray; a border between slices, all of it.
MIN_EVEN_SHARE = 0.15
MIN_SLICE_ARC = 1.5  # pixels
# A photograph of something round has few even rays.
MIN_SLICED_SHARE = 0.8


@dataclass(frozen=True, slots=True, eq=False)
class Slice:
    start: float
    stop: float
    """In turns, clockwise from the top. The last slice may stop past 1."""
    paint: Pixels

    @property
    def share(self) -> float:
        return self.stop - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.stop) / 2

    def holds(self, turn: float) -> bool:
        return (turn - self.start) % 1 < self.share

    def box(self, disc: Disc) -> Box:
        xs, ys = disc.point(np.linspace(self.start, self.stop, 60)[:, None], np.array([disc.hole, disc.radius]))
        return Box.rounded(xs.min(), ys.min(), xs.max(), ys.max())


def find_slices(disc: Disc, pixels: Pixels, paper: Pixels) -> list[Slice]:
    """Clockwise, from the one that starts nearest to the top."""
    radii = np.linspace(max(INNER_RING * disc.radius, disc.hole + 0.05 * disc.radius), OUTER_RING * disc.radius, RINGS)
    rays = _unrolled(pixels, disc, radii, 0)
    is_even = np.maximum(*(difference(rays, _unrolled(pixels, disc, radii, way)) for way in (-1, 1))) <= FLAT_TOLERANCE
    colours = _median_of_even(rays, is_even)
    is_fill = is_even.mean(axis=1) >= MIN_EVEN_SHARE
    is_fill &= difference(colours[None], paper)[0] > FLAT_TOLERANCE // 2
    is_fill &= difference(colours[None], np.roll(colours, 2, axis=0)[None])[0] <= FLAT_TOLERANCE
    if not MIN_SLICED_SHARE <= is_fill.mean() < 1:
        return []
    first = int(is_fill.argmin())
    stretches = [
        Slice(
            (first + a - 1) / RAYS,
            (first + b - 1) / RAYS,
            np.median(colours[np.arange(first + a, first + b) % RAYS], axis=0),
        )
        for a, b in runs(np.roll(is_fill, -first))
        if (b - a) / RAYS * math.tau * disc.radius >= MIN_SLICE_ARC
    ]
    slices = _meeting(_rejoined(stretches, rays))
    top = min(range(len(slices)), key=lambda index: abs((slices[index].start + 0.5) % 1 - 0.5), default=0)
    return slices[top:] + slices[:top]


def _unrolled(pixels: Pixels, disc: Disc, radii: Pixels, aside: float) -> Pixels:
    """A row for each ray, taken this many pixels clockwise of it."""
    xs, ys = disc.point(np.arange(RAYS)[:, None] / RAYS + aside / (math.tau * radii), radii)
    return cv2.remap(pixels, (xs - 0.5).astype(np.float32), (ys - 0.5).astype(np.float32), cv2.INTER_LINEAR)


def _median_of_even(rays: Pixels, is_even: Pixels) -> Pixels:
    ranked = np.argsort(np.where(is_even, rays.sum(axis=2), np.inf), axis=1)
    every = np.arange(len(rays))
    colours: Pixels = rays[every, ranked[every, np.maximum(is_even.sum(axis=1) - 1, 0) // 2]]
    return colours


def _rejoined(stretches: list[Slice], rays: Pixels) -> list[Slice]:
    """Neighbours of one colour are one slice with text on it, unless a border runs right across between them."""

    def are_one(left: Slice, right: Slice) -> bool:
        gap = round((right.start - left.stop) % 1 * RAYS)
        between = rays[(round(left.stop * RAYS) + np.arange(gap + 2)) % RAYS]
        crossed = (difference(between, left.paint) > FLAT_TOLERANCE).mean(axis=1).max() > 0.95
        return bool(np.abs(left.paint - right.paint).max() <= FLAT_TOLERANCE and not crossed)

    slices = stretches[:1]
    for stretch in stretches[1:]:
        slices[-1:] = (
            [replace(slices[-1], stop=stretch.stop)] if are_one(slices[-1], stretch) else [slices[-1], stretch]
        )
    if len(slices) > 1 and are_one(slices[-1], slices[0]):
        return [*slices[1:-1], replace(slices[-1], stop=slices[0].stop + 1)]
    return slices


def _meeting(slices: list[Slice]) -> list[Slice]:
    """Each takes half of the border on either side."""
    if not slices:
        return []
    stops, starts = [slices[-1].stop - 1, *(s.stop for s in slices)], [*(s.start for s in slices), slices[0].start + 1]
    edges = [(stop + start) / 2 for stop, start in zip(stops, starts, strict=True)]
    return [Slice(edges[index], edges[index + 1], piece.paint) for index, piece in enumerate(slices)]
