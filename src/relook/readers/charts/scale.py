"""The value axis: from a place along it to a number.

Places are in the plot's own frame, in which the axis is upright. A horizontal chart is transposed into it.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from relook.geometry import Box
from relook.readers.charts.numerals import value_of
from relook.readers.detection import TextLine
from relook.readers.ink import Ink, components, runs
from relook.readers.rules import Rules

# The search for the best line takes time by the square of this.
MAX_FITTED = 60
# A label is centred on its tick to within this, or within 2.5 pixels.
TICK_SLACK_IN_LINE_HEIGHTS = 0.2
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

    def per_pixel(self, place: float) -> float:
        return abs(self.value(place + 0.5) - self.value(place - 0.5))


@dataclass(frozen=True, slots=True)
class Axis:
    scale: Scale
    ticks: tuple[TextLine, ...]


def read_axis(
    texts: list[TextLine], area: Box, ink: Ink, rules: Rules, horizontal: bool = False, zero: float | None = None
) -> Axis | None:
    """The longest line of numbers beside `area` whose values are evenly spaced. Bars tell where `zero` may be."""

    def turned(text: TextLine) -> Box:
        return text.box.transposed() if horizontal else text.box

    beside = [text for text in texts if not area.x1 < turned(text).cx < area.x2]
    numbers = {text: value for text in beside if (value := tick_value(text, ink)) is not None}
    best: Axis | None = None
    for lead in sorted(map(turned, numbers)):
        rank = [t for t in numbers if turned(t).x_overlap(lead) > 0.5 * min(turned(t).width, lead.width)]
        if len(rank) > (len(best.ticks) if best else 1):
            slack = max(2.5, TICK_SLACK_IN_LINE_HEIGHTS * rank[0].height)
            for logarithmic in (False, True):
                pairs = [(turned(text).cy, numbers[text]) for text in rank]
                scale, fits = fit_scale(pairs, slack, 1 if horizontal else -1, logarithmic)
                if scale and len(fits) > (len(best.ticks) if best else 1 + logarithmic):
                    best = Axis(scale, tuple(rank[index] for index in fits))
    if best is None:
        return None
    scale = on_gridlines(best, area, rules, ink.text_height, horizontal)
    if zero is not None:
        if not scale.logarithmic and abs(scale.offset / scale.slope + zero) <= 0.5 * best.ticks[0].height:
            # A label is centred on its tick less exactly than a bar stands on zero.
            scale = scale if scale != best.scale else replace(scale, offset=-scale.slope * zero)
        elif len(best.ticks) < 3:
            return None
    return Axis(with_factor(scale, texts, best.ticks), best.ticks)


def fit_scale(
    pairs: Sequence[tuple[float, float]], slack: float, up: int, logarithmic: bool = False
) -> tuple[Scale | None, list[int]]:
    """The line through the most pairs of place and value, so that a misread number does not bend it; and which."""
    usable = [index for index, (_, value) in enumerate(pairs) if value > 0 or not logarithmic][:MAX_FITTED]
    places, values = np.array([pairs[index] for index in usable]).reshape(-1, 2).T
    values = np.log10(values) if logarithmic else values
    best = np.zeros(len(usable), bool)
    for (a, low), (b, high) in combinations(zip(places, values, strict=True), 2):
        if (high - low) * (b - a) * up > 0 and abs(b - a) > 2.5 * slack:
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


def on_gridlines(axis: Axis, area: Box, rules: Rules, text_height: float, horizontal: bool) -> Scale:
    """Gridlines mark the values more exactly than their labels do, which some programs set on top of them."""
    scale, places = axis.scale, [tick.box.cx if horizontal else tick.box.cy for tick in axis.ticks]
    ruled = (rules.down.T if horizontal else rules.across)[:, max(area.x1, 0) : area.x2]
    lines = np.array([(a + b) / 2 for a, b in runs(ruled.mean(axis=1) > MIN_GRIDLINE_SHARE)] if ruled.size else [])
    if len(lines) < 3:
        return scale
    nearest = np.array([lines[np.abs(lines - place).argmin()] for place in places])
    shifts = nearest - places
    agree = (np.abs(shifts - np.median(shifts)) <= 1.5) & (np.abs(shifts) <= 1.3 * text_height)
    if agree.sum() < max(3, 0.6 * len(places)):
        return scale
    return replace(scale, offset=scale.offset - scale.slope * float(shifts[agree].mean()))


def with_factor(scale: Scale, texts: Sequence[TextLine], ticks: tuple[TextLine, ...]) -> Scale:
    """Short labels may leave their factor, such as `1e6`, to a note at the end of the axis."""
    near = Box.around(tick.box for tick in ticks).grown(round(6 * ticks[0].height), round(6 * ticks[0].height))
    for text in texts:
        factor = re.fullmatch(r"[1l]e([-−+]?\d{1,2})", text.text)
        if factor and near.holds_centre_of(text.box) and not scale.logarithmic:
            times = math.pow(10, int(factor[1].replace("−", "-")))
            return Scale(scale.slope * times, scale.offset * times)
    return scale
