"""Find the disc of a pie, or the ring of a donut."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from relook.readers.ink import Pixels, closed, opened, unlike

MIN_RADIUS_IN_TEXT_HEIGHTS = 3
# The search runs on a copy with text about this many pixels tall.
WORKING_TEXT_HEIGHT = 4
# Slices that are pulled out, or as pale as the page, leave this much of the rim on the circle.
MIN_ROUND_SHARE = 0.55
RIM_SLACK_IN_RADII = 0.025
RIM_POINTS = 90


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
    """The largest first."""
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

    tries = [
        _through(points[(first + np.arange(3) * RIM_POINTS // 5) % RIM_POINTS]) for first in range(0, RIM_POINTS, 4)
    ]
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
