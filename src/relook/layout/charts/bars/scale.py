"""The value axis: from a place along the bars to a number."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from relook.layout.charts.bars.plot import Plot
from relook.layout.detection import Text
from relook.numbers import parse_quantity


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


def read_axis(plot: Plot, texts: list[Text]) -> tuple[Scale, list[Text]] | None:
    """The longest line of numbers, beside the bars, whose values are evenly spaced; and those numbers."""
    area = plot.box
    ticks = [
        (text, plot.turned(text.box), value)
        for text in texts
        if (value := parse_quantity(text.text)) is not None and not area.x1 < plot.turned(text.box).cx < area.x2
    ]
    best: tuple[Scale, list[Text]] | None = None
    for _, lead, _ in ticks:
        rank = [
            (text, box.cy, value)
            for text, box, value in ticks
            if box.x_overlap(lead) > 0.5 * min(box.width, lead.width)
        ]
        if len(rank) >= 2 and (best is None or len(rank) > len(best[1])):
            for logarithmic in (False, True):
                fit = _fit(rank, plot, logarithmic)
                if fit and (best is None or len(fit[1]) > len(best[1])):
                    best = fit
    return best


def _fit(ticks: list[tuple[Text, float, float]], plot: Plot, logarithmic: bool) -> tuple[Scale, list[Text]] | None:
    """The line through the most ticks, so that one misread number does not bend it."""
    ticks = [(text, at, math.log10(v) if logarithmic else v) for text, at, v in ticks[:40] if v > 0 or not logarithmic]
    places, values = np.array([at for _, at, _ in ticks]), np.array([value for _, _, value in ticks])
    best = np.zeros(len(ticks), bool)
    for (text, a, low), (_, b, high) in combinations(ticks, 2):
        if (high - low) * (b - a) * plot.up > 0 and abs(b - a) > 0.5 * text.height:
            fits = np.abs(a + (values - low) * (b - a) / (high - low) - places) <= max(2.5, 0.2 * text.height)
            best = fits if fits.sum() > best.sum() else best
    if best.sum() < (3 if logarithmic else 2):
        return None
    slope, offset = np.polyfit(places[best], values[best], 1).tolist()
    off_zero = abs(offset / slope + plot.baseline)
    if not logarithmic and off_zero <= 0.5 * ticks[0][0].height:
        offset = -slope * plot.baseline  # a label is centred on its tick less exactly than a bar stands on zero
    elif best.sum() < 3:
        return None
    return Scale(slope, offset, logarithmic), [text for (text, _, _), fits in zip(ticks, best, strict=True) if fits]
