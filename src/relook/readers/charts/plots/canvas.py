"""What is drawn within a frame, parted by colour. A horizontal plot is transposed, so that values run upright."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.frames import Frame
from relook.readers.charts.lines.strokes import MAX_GREY_SPREAD, MIN_STROKE_CONTRAST, Strokes, gridlines_in
from relook.readers.charts.swatches import Swatch
from relook.readers.detection import TextLine
from relook.readers.ink import (
    FLAT_TOLERANCE,
    Ink,
    Pixels,
    closed,
    colour_codes,
    commonest_colour,
    difference,
    dilate,
    gradient,
    opened,
)

MAX_PAINTS = 12
# A fill is at least this thick; a line is thinner.
MIN_FILL_IN_TEXT_HEIGHTS = 0.45
CAPITAL_IN_LINE_HEIGHTS = 0.58


@dataclass(frozen=True, slots=True, eq=False)
class Fill:
    paint: Pixels
    mask: Pixels


@dataclass(frozen=True)
class Canvas:
    """Its places count from the corner of the frame's area."""

    frame: Frame
    whole: Pixels
    texts: list[TextLine]
    """Those within the area."""
    swatches: list[Swatch]
    is_rough: bool
    corners: Pixels | None = None
    """Of the paths that draw it, if its axis was measured from them."""

    def with_frame(self, frame: Frame) -> "Canvas":
        """One with the same area, so that its fills need not be found again."""
        canvas = replace(self, frame=frame)
        vars(canvas)["solids"] = self.solids
        return canvas

    @cached_property
    def pixels(self) -> Pixels:
        part = self.whole[self.frame.area.slices]
        return np.ascontiguousarray(part.transpose(1, 0, 2) if self.frame.is_horizontal else part)

    @property
    def text_height(self) -> float:
        return CAPITAL_IN_LINE_HEIGHTS * self.frame.line_height

    @property
    def up(self) -> int:
        return 1 if self.frame.is_horizontal else -1

    @property
    def origin(self) -> Box:
        return self.frame.area.transposed() if self.frame.is_horizontal else self.frame.area

    def local(self, box: Box) -> Box:
        return (box.transposed() if self.frame.is_horizontal else box).moved(-self.origin.x1, -self.origin.y1)

    def placed(self, box: Box) -> Box:
        box = box.moved(self.origin.x1, self.origin.y1)
        return box.transposed() if self.frame.is_horizontal else box

    @cached_property
    def baseline(self) -> float:
        """Where the axis has zero, or else its lower end."""
        scale, ticks = self.frame.axis.scale, [self.local(tick.box).cy for tick in self.frame.axis.ticks]
        zero = np.inf if scale.logarithmic else -scale.offset / scale.slope - self.origin.y1
        if -self.text_height < zero < len(self.pixels) + self.text_height:
            return float(zero)
        if self.common_foot is not None:
            return self.common_foot
        return min(ticks) if self.frame.is_horizontal else max(ticks)

    @cached_property
    def common_foot(self) -> float | None:
        """The line that nearly all fills stand on, if there is one."""
        covered = np.maximum.reduce([fill.mask for fill in self.solids] or [np.zeros_like(self._free)])[:: self.up]
        feet = covered.argmax(axis=0)[covered.any(axis=0)]
        if len(feet) < 0.1 * covered.shape[1] or np.mean(np.abs(feet - np.median(feet)) <= 1) < 0.7:
            return None
        return float(np.median(feet) if self.up > 0 else len(covered) - np.median(feet))

    @cached_property
    def paper(self) -> Pixels:
        return commonest_colour(
            np.concatenate([self.whole[t.box.slices].reshape(-1, 3) for t in self.frame.axis.ticks])
        )

    @cached_property
    def backdrop(self) -> Pixels:
        """A plot may have a pale ground of its own, which shows between its two highest ticks."""
        ticks = sorted(self.up * self.local(tick.box).cy for tick in self.frame.axis.ticks)
        start, stop = sorted(max(round(self.up * at), 0) for at in ticks[-2:])
        usual = commonest_colour(self.pixels[start : stop + 1]) if self.pixels[start : stop + 1].size else self.paper
        return usual if np.abs(usual.astype(int) - self.paper).max() < 1.3 * MIN_STROKE_CONTRAST else self.paper

    @cached_property
    def strength(self) -> Pixels:
        return cv2.min(difference(self.pixels, self.backdrop), difference(self.pixels, self.paper))

    @cached_property
    def _lettered(self) -> Pixels:
        lettered = np.zeros(self.pixels.shape[:2], np.uint8)
        for text in self.texts:
            if text.score > 0.85 and (len(text.text) > 1 or text.text.isdecimal()) and abs(text.angle) % 80 < 12:
                lettered[self.local(text.box).slices] = 1
        return lettered

    @cached_property
    def _free(self) -> Pixels:
        """Outside the legend."""
        free = np.ones(self.pixels.shape[:2], np.uint8)
        for swatch in self.swatches:
            free[self.local(swatch.box).grown(2, 2).slices] = 0
        return free

    @cached_property
    def solids(self) -> list[Fill]:
        """Each colour that covers areas: bars, bands and markers. Holes that text and lines leave are closed."""
        side = max(3, MIN_FILL_IN_TEXT_HEIGHTS * self.text_height)
        is_blank = (self.strength <= FLAT_TOLERANCE).view(np.uint8)
        colours = self.pixels[(gradient(self.pixels) <= FLAT_TOLERANCE) & (is_blank < self._free)]
        paints: list[Pixels] = []
        while len(colours) and len(paints) < MAX_PAINTS:
            codes = colour_codes(colours, 5)
            if (commonest := codes == np.bincount(codes).argmax()).sum() < 0.25 * self.text_height**2:
                break
            paints.append(np.median(colours[commonest], axis=0).astype(np.uint8))
            colours = colours[difference(colours[None], paints[-1])[0] > 1.5 * FLAT_TOLERANCE]
        distances = np.array([difference(self.pixels, paint) for paint in paints] or [is_blank])
        owners = np.where(
            (distances.min(axis=0) <= 2 * FLAT_TOLERANCE) & (is_blank < self._free), distances.argmin(0), -1
        )
        solids, gaps = [], opened(is_blank, 1, 7)
        for at, paint in enumerate(paints):
            own = (owners == at).view(np.uint8)
            own |= closed(own, 5, 5) & (1 - gaps)
            own = opened(own, min(side, 3), side) & (1 - (self._lettered & (1 - opened(own, side, side))))
            # With no blank margin, closing would stretch a bar from its foot to the edge of the canvas.
            reach = round(2.2 * self.text_height) + 1
            bridged = closed(np.pad(own, ((reach, reach), (0, 0))), 1, 2.2 * self.text_height)[reach:-reach]
            own |= bridged & (self._lettered | (1 - gaps))
            if opened(own, side, side).any():
                solids.append(Fill(paint, own))
        return solids

    def strokes(self, fills: list[Fill]) -> tuple[Ink, Strokes]:
        """All that is drawn besides those fills, the gridlines and the text."""
        covered = np.maximum.reduce([fill.mask for fill in fills] or [np.zeros_like(self._free)])
        own = np.minimum.reduce([difference(self.pixels, fill.paint) for fill in fills] or [self.strength])
        strength = np.where(dilate(covered, 5, 5) & (own < 1.5 * MIN_STROKE_CONTRAST), 0, self.strength)
        is_grey = np.ptp(self.pixels, axis=2) <= MAX_GREY_SPREAD
        marked = (strength >= MIN_STROKE_CONTRAST).view(np.uint8) & self._free & (1 - (self._lettered & is_grey))
        rim = dilate(covered, 3, 3) & (1 - cv2.erode(covered, np.ones((3, 3), np.uint8)))
        ruling = marked & (is_grey | (strength < 1.5 * MIN_STROKE_CONTRAST))
        mask = marked & (1 - (gridlines_in(ruling, self.text_height) & ruling)) & (1 - rim)
        count, labels = cv2.connectedComponents(mask)
        inside, whole = (np.bincount(labels[own > 0], minlength=count) for own in (mask & self._lettered, mask))
        mask &= (inside < 0.9 * whole).view(np.uint8).take(labels.astype(np.intp))  # coloured letters
        ink = Ink(self.pixels, strength, mask, covered > 0, self.text_height, self.is_rough)
        return ink, Strokes(self.backdrop, strength, mask, is_grey)
