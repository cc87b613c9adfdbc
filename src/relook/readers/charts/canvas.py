"""What is drawn within a frame, parted by colour.

Every canvas lies the same way, whichever way its chart does: x runs along the labels, and y grows with the values.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.frames import AxisLabel, Frame
from relook.readers.charts.lettering import pieces
from relook.readers.charts.plot import Plot
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import Axis, Scale
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import (
    FLAT_TOLERANCE,
    Pixels,
    closed,
    colour_codes,
    colour_distance,
    commonest_colour,
    difference,
    gradient,
    mask_of,
    opened,
)

MAX_PAINTS = 24
# A fill is at least this thick. A line or the stroke of a letter is thinner.
MIN_FILL_IN_TEXT_HEIGHTS = 0.45
# A plot's own ground is within this many levels of the paper.
MAX_GROUND_CONTRAST = 50
# Outlines and the axis itself may part a fill from the line that it stands on by this many pixels.
JOINT = 4


@dataclass(frozen=True, slots=True, eq=False)
class Fill:
    paint: Pixels
    seen: Pixels
    """Where it shows."""
    mask: Pixels
    """With the holes closed that text and lines leave in it."""


@dataclass(frozen=True, eq=False)
class Canvas:
    plot: Plot
    frame: Frame

    @cached_property
    def pixels(self) -> Pixels:
        part = self.plot.scene.ink.pixels[self.frame.area.slices]
        return np.ascontiguousarray(part.transpose(1, 0, 2) if self.frame.is_level else part[::-1])

    @property
    def text_height(self) -> float:
        return self.plot.text_height

    @property
    def start(self) -> int:
        """This is the place along the picture's labels at which the canvas's x is 0."""
        return self.frame.area.y1 if self.frame.is_level else self.frame.area.x1

    def local(self, box: Box) -> Box:
        area = self.frame.area
        if self.frame.is_level:
            return box.moved(-area.x1, -area.y1).transposed()
        return Box(box.x1 - area.x1, area.y2 - box.y2, box.x2 - area.x1, area.y2 - box.y1)

    def placed(self, box: Box) -> Box:
        area = self.frame.area
        if self.frame.is_level:
            return box.transposed().moved(area.x1, area.y1)
        return Box(box.x1 + area.x1, area.y2 - box.y2, box.x2 + area.x1, area.y2 - box.y1)

    @cached_property
    def corners(self) -> Pixels | None:
        """These are the corners of the paths that draw the chart, if its axis was measured from them."""
        corners, area = self.plot.scene.corners, self.frame.area
        if corners is None or not self.frame.is_exact:
            return None
        local: Pixels = (corners - area[:2])[:, ::-1] if self.frame.is_level else (corners - area[::3]) * (1, -1)
        return local

    @cached_property
    def labels(self) -> list[AxisLabel]:
        return [replace(label, at=label.at - self.start) for label in self.frame.labels]

    @cached_property
    def pitch(self) -> float:
        """This is the usual distance from one label to the next."""
        steps = np.diff([label.at for label in self.labels])
        return float(np.median(steps[steps < 1.5 * np.percentile(steps, 25)])) if len(steps) else self.pixels.shape[1]

    @property
    def along(self) -> Scale | None:
        return self.frame.along and self.frame.along.moved(self.start)

    def _local_scale(self, axis: Axis) -> Scale:
        return axis.scale.moved(self.frame.area.x1) if self.frame.is_level else axis.scale.moved(self.frame.area.y2, -1)

    def scale_of(self, axis: Axis) -> Scale:
        """A label is centred on its tick less exactly than a bar stands on zero."""
        scale = self._local_scale(axis)
        is_rough = not (axis.is_ruled or self.frame.is_exact or scale.logarithmic)
        is_near = is_rough and abs(scale.offset / scale.slope + self.baseline) < 0.5 * self.plot.line_height
        return replace(scale, offset=-scale.slope * self.baseline) if is_near else scale

    @cached_property
    def zero(self) -> float | None:
        """This is the y at which the axis has the value 0, if that is on the canvas."""
        scale = self.frame.axis and self._local_scale(self.frame.axis)
        zero = -scale.offset / scale.slope if scale and not scale.logarithmic else np.inf
        return zero if -self.text_height < zero < len(self.pixels) + self.text_height else None

    @cached_property
    def baseline(self) -> float:
        """The line that the fills stand on: where most of their edges lie, and near zero if the axis has it."""
        edges = np.zeros(len(self.pixels) + 1)
        for fill in self.fills:
            steps = np.diff(fill.mask.astype(np.int8), axis=0, prepend=0, append=0)
            edges += (steps > 0).sum(axis=1) + 0.8 * (steps < 0).sum(axis=1)
        if (zero := self.zero) is not None:
            reach = 2.5 if self.frame.axis and self.frame.axis.is_ruled else max(3, 0.3 * self.plot.line_height)
            edges *= (1 - (np.abs(np.arange(len(edges)) - zero) / reach) ** 2 / 2).clip(0)
            if self.frame.is_exact or edges.max() < 0.08 * self.pixels.shape[1]:
                return zero
        elif self.frame.axis:
            # The axis starts above zero, so the fills stand under its second tick.
            ticks = sorted(self.local(tick.box).cy for tick in self.frame.axis.ticks)
            edges[max(round(ticks[0] + 0.5 * self.plot.line_height), 1) :] = 0
        else:
            if len(self.fills) > 1:  # a joint between two fills has been counted twice
                covered = np.maximum.reduce([fill.mask for fill in self.fills])
                edges += 0.9 * (np.diff(covered.astype(np.int8), axis=0, prepend=0, append=0) > 0).sum(axis=1)
            # Bars do not start far beyond most of their values.
            ends = [self.local(label.box).y2 for label in self.plot.lettering.of(Role.VALUE)] or [len(edges)]
            edges[max(round(np.percentile(ends, 70) + 2 * self.plot.line_height), 1) :] *= 0.3
        near = int(np.convolve(edges, np.ones(JOINT + 1), "same").argmax())
        rows = np.arange(max(near - JOINT // 2, 0), min(near + JOINT // 2 + 1, len(edges)))
        return float(np.average(rows, weights=edges[rows] ** 2 + 1e-9))

    @cached_property
    def backdrop(self) -> Pixels:
        """A plot may have a pale ground of its own, which shows between its two highest ticks."""
        paper, size = self.plot.paper, len(self.pixels)
        ticks = sorted(self.local(tick.box).cy for tick in self.frame.axis.ticks) if self.frame.axis else []
        start, stop = (max(round(at), 0) for at in ticks[-2:] or (0.1 * size, 0.9 * size))
        part = np.ascontiguousarray(self.pixels[start : stop + 1 : 2, ::2])
        pale = part[difference(part, paper) < MAX_GROUND_CONTRAST] if part.size else part
        usual = commonest_colour(pale) if pale.size else paper
        samples = (key.paint for key in self.plot.keys if key.has_sample and key.paint is not None)
        is_keyed = any(colour_distance(paint, usual) < FLAT_TOLERANCE / 2 for paint in samples)
        return paper if is_keyed else usual

    @cached_property
    def strength(self) -> Pixels:
        """How far each pixel is from being blank."""
        return cv2.min(difference(self.pixels, self.backdrop), difference(self.pixels, self.plot.paper))

    @cached_property
    def texts(self) -> list[TextLine]:
        """These are the lines that reach into the canvas. A marker may have been read as a letter, but not surely."""
        charted = set(self.plot.lettering.lines())
        lines = dict.fromkeys([*self.plot.scene.texts, *(line for label in self.labels for line in label.lines)])
        sure = (t for t in lines if t in charted or (t.score > 0.85 and (len(t.text) > 1 or t.text.isdecimal())))
        return [text for text in sure if text.box.clip(self.frame.area).area]

    @cached_property
    def lettered(self) -> Pixels:
        return mask_of(map(self.local, pieces(self.texts)), self.pixels)

    @cached_property
    def free(self) -> Pixels:
        """This mask covers all but the legend."""
        return 1 - mask_of((self.local(key.box).grown(2, 2) for key in self.plot.keys if key.has_sample), self.pixels)

    @cached_property
    def blank(self) -> Pixels:
        return (self.strength <= FLAT_TOLERANCE).view(np.uint8)

    @cached_property
    def fills(self) -> list[Fill]:
        """There is one fill for each colour that covers areas, such as bars, bands and markers."""
        height, is_drawn = self.text_height, self.blank < self.free
        side, paints = max(3, MIN_FILL_IN_TEXT_HEIGHTS * height), self._paints(is_drawn)
        distances = np.array([difference(self.pixels, paint) for paint in paints] or [self.blank])
        owners = np.where((distances.min(axis=0) <= 2 * FLAT_TOLERANCE) & is_drawn, distances.argmin(axis=0), -1)
        fills, gaps, reach = [], opened(self.blank, 1, 7), round(2.2 * height) + 1
        for at, paint in enumerate(paints):
            seen = (owners == at).view(np.uint8)
            # Among letters, only a patch or a run that is too large for a letter counts.
            long_runs = opened(seen, 1.3 * height, 1) | opened(seen, 1, 1.7 * height)
            seen &= opened(seen, *[max(3, 0.8 * side)] * 2) | long_runs | (1 - self.lettered)
            mask = opened(seen | (closed(seen, 5, 5) & (1 - gaps)), 3, 3)
            is_pale = colour_distance(paint, self.backdrop) < 2 * MAX_GROUND_CONTRAST
            may_be_a_grid = is_pale and np.ptp(paint) < 2 * FLAT_TOLERANCE
            if opened(mask, side, side).any() or (opened(mask, 3, 3 * height).any() and not may_be_a_grid):
                # With no blank margin, closing would stretch a bar from its foot to the edge of the canvas.
                bridged = closed(np.pad(mask, ((reach, reach), (0, 0))), 1, 2.2 * height)[reach:-reach]
                fills.append(Fill(paint, seen, mask | (bridged & (self.lettered | (1 - gaps)))))
        return fills

    def _paints(self, is_drawn: Pixels) -> list[Pixels]:
        """Find the flat colours of what is drawn, the commonest first."""
        colours = self.pixels[(gradient(self.pixels) <= FLAT_TOLERANCE) & is_drawn]
        step, tolerance = 1 + len(colours) // 100_003, FLAT_TOLERANCE * (1.5 if self.plot.scene.ink.is_rough else 1)
        colours, paints = colours[::step], list[Pixels]()
        while len(colours) and len(paints) < MAX_PAINTS:
            codes = colour_codes(colours, 5)
            if (commonest := codes == np.bincount(codes).argmax()).sum() * step < 0.25 * self.text_height**2:
                break
            paints.append(np.median(colours[commonest], axis=0).astype(np.uint8))
            colours = colours[difference(colours[None], paints[-1])[0] > tolerance]
        return paints
