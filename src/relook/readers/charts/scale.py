"""An axis of numbers: from a place along it to a value."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from relook.geometry import Box
from relook.readers.charts.numerals import rounded, value_of
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Ink, components, runs
from relook.readers.pictures.rules import Rules

# The search for the best line takes time by the square of this.
MAX_FITTED = 60
# A label is centred on its tick to within this, or within 2.5 pixels.
TICK_SLACK_IN_LINE_HEIGHTS = 0.25
# A gridline may be dotted, or hidden by bars for much of its length.
MIN_GRIDLINE_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Scale:
    slope: float
    offset: float
    logarithmic: bool = False

    def value(self, place: float) -> float:
        height = self.slope * place + self.offset
        return float(10 ** min(height, 100)) if self.logarithmic else height

    def moved(self, origin: float, way: int = 1) -> "Scale":
        """The same scale, for places that count from `origin` and run that way."""
        return Scale(self.slope * way, self.offset + self.slope * origin, self.logarithmic)

    def per_pixel(self, place: float) -> float:
        return abs(self.value(place + 0.5) - self.value(place - 0.5))

    def texts_at(self, places: Sequence[float], slack: float = 1) -> list[str]:
        """Write the values at these places, which are known to within `slack` pixels."""
        return rounded([(self.value(place), slack * self.per_pixel(place)) for place in places])


@dataclass(frozen=True, slots=True)
class Axis:
    scale: Scale
    ticks: tuple[TextLine, ...]
    is_ruled: bool = False
    """Its scale was set by its gridlines."""


def fit_axis(ticks: Sequence[TextLine], texts: Sequence[TextLine], ink: Ink, *, is_level: bool) -> Axis | None:
    """The scale that most of these ticks agree on. `texts` may hold a factor that they leave out."""
    numbers = {tick: value for tick in ticks if (value := tick_value(tick, ink)) is not None}
    if len(numbers) < 2:
        return None
    if sum(value > 0 for value in numbers.values()) < len(numbers) / 3 and not is_level:
        top, *_, low = (numbers[tick] for tick in sorted(numbers, key=lambda tick: tick.box.cy))
        # On a right axis, each tick mark reads as a minus.
        numbers = {tick: abs(value) if abs(top) > abs(low) else value for tick, value in numbers.items()}
    pairs = [(anchor_of(tick) if is_level else tick.box.cy, value) for tick, value in numbers.items()]
    scale, fits = best_scale(pairs, max(2.5, TICK_SLACK_IN_LINE_HEIGHTS * ticks[0].height))
    if not scale or len(fits) < max(0.5 * len(numbers), min(len(numbers), 3) - (len(numbers) == 3)):
        return None
    kept = tuple(tick for at, tick in enumerate(numbers) if at in fits)
    return Axis(with_factor(scale, texts, kept), kept)


def anchor_of(text: TextLine) -> float:
    """The x that a label stands for. A slanted one hangs by its upper end."""
    return text.box.cx if text.is_level else min(text.start, text.end, key=lambda point: point[1])[0]


def best_scale(pairs: Sequence[tuple[float, float]], slack: float) -> tuple[Scale | None, list[int]]:
    """Fit a linear scale, or else a logarithmic one. Any large number and two small ones fit a log scale."""
    linear, (scale, fits) = (fit_scale(pairs, slack, logarithmic=is_log) for is_log in (False, True))
    values = [pairs[at][1] for at in fits]
    are_powers = len(values) > 1 and all(math.log10(value).is_integer() for value in values)
    are_round = all(math.log2(value).is_integer() or float(f"{value:.1g}") == value for value in values)
    return (scale, fits) if (are_round or len(values) > 3) and len(fits) + are_powers > len(linear[1]) else linear


def fit_scale(
    pairs: Sequence[tuple[float, float]], slack: float, *, logarithmic: bool = False
) -> tuple[Scale | None, list[int]]:
    """Fit the line through the most (place, value) pairs, so that a misread number does not bend it. List them."""
    usable = [index for index, (_, value) in enumerate(pairs) if value > 0 or not logarithmic][:MAX_FITTED]
    places, values = np.array([pairs[index] for index in usable]).reshape(-1, 2).T
    values = np.log10(values) if logarithmic else values
    best = np.zeros(len(usable), bool)
    for (a, low), (b, high) in combinations(zip(places, values, strict=True), 2):
        if high != low and abs(b - a) > 2.5 * slack:
            fits = np.abs(a + (values - low) * (b - a) / (high - low) - places) <= slack
            best = fits if fits.sum() > best.sum() else best
    if best.sum() < 2:
        return None, []
    slope, offset = np.polyfit(places[best], values[best], 1).tolist()
    return Scale(slope, offset, logarithmic), np.array(usable)[best].tolist()


def tick_value(text: TextLine, ink: Ink) -> float | None:
    """A power of ten reads as `103` or as `10³`. Its last digit stands clear of the line that the others stand on."""
    power = re.fullmatch(r"1[0O] ?\^?(-?\d{1,2})", unicodedata.normalize("NFKC", text.text).replace("−", "-"))
    if power and text.is_level and (inside := text.box.clip(ink.frame)).area:
        glyphs = sorted(box for box in components(ink.mask[inside.slices]) if 0.25 < box.height / inside.height < 0.9)
        if len(glyphs) >= 2 and glyphs[0].y2 - glyphs[-1].y2 > 0.25 * glyphs[0].height:
            return math.pow(10, int(power[1]))
    label = text.text.rstrip(" -–—·")  # its tick mark
    return value_of("0" if label in ("O", "o") else label)


def on_gridlines(axis: Axis, area: Box, rules: Rules, *, is_level: bool) -> Axis:
    """Gridlines mark the values more exactly than their labels do, which some programs set on top of them."""
    places, height = np.array([t.box.cx if is_level else t.box.cy for t in axis.ticks]), axis.ticks[0].height
    ruled = (rules.down.T if is_level else rules.across)[:, max(area.x1, 0) : area.x2]
    lines = np.array([(a + b) / 2 for a, b in runs(ruled.mean(axis=1) > MIN_GRIDLINE_SHARE)] if ruled.size else [])
    if len(lines) < 3:
        return axis
    shifts = np.array([lines[np.abs(lines - place).argmin()] for place in places]) - places
    agree = (np.abs(shifts - np.median(shifts)) <= max(1.5, 0.1 * height)) & (np.abs(shifts) <= 0.8 * height)
    if agree.sum() < max(3, 0.6 * len(places)):
        return axis
    return Axis(axis.scale.moved(-float(shifts[agree].mean())), axis.ticks, is_ruled=True)


def with_factor(scale: Scale, texts: Sequence[TextLine], ticks: tuple[TextLine, ...]) -> Scale:
    """Short labels may leave their factor, such as `1e6`, to a note at the end of the axis."""
    near = Box.around(tick.box for tick in ticks).grown(round(6 * ticks[0].height), round(6 * ticks[0].height))
    for text in texts:
        factor = re.fullmatch(r"[1l]e([-−+]?\d{1,2})", text.text)
        if factor and near.holds_centre_of(text.box) and not scale.logarithmic:
            times = math.pow(10, int(factor[1].replace("−", "-")))
            return Scale(scale.slope * times, scale.offset * times)
    return scale
