"""Find the disc of a pie or the ring of a doughnut, and cut it into slices where its colour changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import FLAT_TOLERANCE, Pixels, closed, difference, opened, runs, unlike

MIN_RADIUS_IN_TEXT_HEIGHTS = 3
# The search runs on a copy with text about this many pixels tall.
WORKING_TEXT_HEIGHT = 4
# Slices that are pulled out, or as pale as the page, leave this much of the rim on the circle.
MIN_ROUND_SHARE = 0.55
RIM_SLACK_IN_RADII = 0.025
RIM_POINTS = 90
RAYS, RINGS = 1440, 24
# Slices are widest, and least moved by being pulled out, near the rim.
INNER_RING, OUTER_RING = 0.55, 0.95
# Text hides some of a ray; a border between slices, all of it.
MIN_EVEN_SHARE = 0.15
MIN_SLICE_ARC = 1.5  # pixels
# A photograph of something round has few even rays.
MIN_SLICED_SHARE = 0.8


@dataclass(frozen=True, slots=True)
class Disc:
    x: float
    y: float
    radius: float
    hole: float = 0.0
    """The radius of a donut's hole."""

    def point(self, turn: float | Pixels, radius: float | Pixels) -> tuple[Pixels, Pixels]:
        """A turn runs from 0 to 1, clockwise from the top."""
        return self.x + radius * np.sin(math.tau * turn), self.y - radius * np.cos(math.tau * turn)

    def turn_and_radius(self, x: float, y: float) -> tuple[float, float]:
        return math.atan2(x - self.x, self.y - y) / math.tau % 1, math.hypot(x - self.x, y - self.y)


def find_discs(pixels: Pixels, paper: Pixels, text_height: float) -> Iterator[Disc]:
    """Yield the discs, the largest first."""
    step = max(1, round(text_height / WORKING_TEXT_HEIGHT))
    small = cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
    # Text and leader lines go; then the gaps between slices close.
    solid = closed(opened(unlike(small, paper), 5, 5), 9, 9)
    outlines, family = cv2.findContours(solid, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    outer = compress(outlines, (family[0, :, 3] < 0).tolist()) if outlines else ()
    for outline in sorted(outer, key=len, reverse=True):
        _, _, width, height = cv2.boundingRect(outline)
        is_large = min(width, height) * step >= 2 * MIN_RADIUS_IN_TEXT_HEIGHTS * text_height
        if is_large and 0.75 < width / height < 1.33 and (circle := _circle(outline[:, 0].astype(float))):
            x, y, radius = circle
            hole = _hole(solid, Disc(x, y, radius))
            yield Disc(x * step + 0.5, y * step + 0.5, (radius + 0.5) * step, hole * step)


def _circle(outline: Pixels) -> tuple[float, float, float] | None:
    """The circle that most of an outline lies on, tried through three of its points at a time."""
    points = outline[np.linspace(0, len(outline), RIM_POINTS, endpoint=False).astype(int)]

    def on_rim(circle: tuple[float, float, float], among: Pixels) -> Pixels:
        misses = np.abs(np.hypot(*(among - circle[:2]).T) - circle[2])
        return np.compress(misses <= max(1.0, RIM_SLACK_IN_RADII * circle[2]), among, axis=0)

    triple = np.arange(3) * RIM_POINTS // 5
    tries = [_through(points[(first + triple) % RIM_POINTS]) for first in range(0, RIM_POINTS, 4)]
    best = max(tries, key=lambda circle: len(on_rim(circle, points)) * (circle[2] < len(outline) / 4))
    x, y, radius = circle = _through(on_rim(best, outline)) if len(on_rim(best, outline)) > 2 else best
    turns = np.arctan2(*(on_rim(circle, outline) - (x, y)).T) / math.tau
    is_whole = np.hypot(*(points - (x, y)).T).max() < 1.4 * radius
    return circle if is_whole and len(np.unique(np.floor(turns * 60))) >= MIN_ROUND_SHARE * 60 else None


def _through(points: Pixels) -> tuple[float, float, float]:
    x, y, rest = np.linalg.lstsq(np.column_stack([2 * points, np.ones(len(points))]), (points**2).sum(axis=1))[0]
    return float(x), float(y), math.sqrt(max(rest + x * x + y * y, 0))


def _hole(solid: Pixels, disc: Disc) -> float:
    radii = np.arange(0, 0.95 * disc.radius)
    xs, ys = disc.point(np.arange(60)[:, None] / 60, radii)
    filled = cv2.remap(solid, xs.astype(np.float32), ys.astype(np.float32), cv2.INTER_NEAREST).mean(axis=0)
    return float(radii[filled < 0.4].max(initial=0))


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
    """Return the slices clockwise, from the one that starts nearest to the top."""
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
    stretches = []
    for start, stop in np.add(runs(np.roll(is_fill, -first)), first).tolist():
        if (stop - start) / RAYS * math.tau * disc.radius >= MIN_SLICE_ARC:
            paint = np.median(colours[np.arange(start, stop) % RAYS], axis=0)
            stretches.append(Slice((start - 1) / RAYS, (stop - 1) / RAYS, paint))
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
        last = slices[-1]
        slices[-1:] = [replace(last, stop=stretch.stop)] if are_one(last, stretch) else [last, stretch]
    if len(slices) > 1 and are_one(slices[-1], slices[0]):
        return [*slices[1:-1], replace(slices[-1], stop=slices[0].stop + 1)]
    return slices


def _meeting(slices: list[Slice]) -> list[Slice]:
    """Widen the slices until they meet. Each takes half of the border on either side."""
    if not slices:
        return []
    stops, starts = [slices[-1].stop - 1, *(s.stop for s in slices)], [*(s.start for s in slices), slices[0].start + 1]
    edges = [(stop + start) / 2 for stop, start in zip(stops, starts, strict=True)]
    return [Slice(edges[index], edges[index + 1], piece.paint) for index, piece in enumerate(slices)]
