"""In a PDF, a chart's ticks and marks are paths, whose corners say exactly what the pixels say roughly."""

from dataclasses import replace

import numpy as np

from relook.readers.charts.scale import Axis, Scale, tick_value
from relook.readers.charts.series import Spot
from relook.readers.pictures.ink import Ink, Pixels

# In pixels: how far a mark's edge may look from its path, and how exactly a program places its ticks.
REACH, PRECISION = 2.5, 0.02


def on_paths(axis: Axis, corners: Pixels, ink: Ink, *, is_level: bool) -> Axis | None:
    """Give the axis the scale of its tick marks or gridlines, if those lie exactly on one scale."""
    places, values, scale, corners = [], [], axis.scale, corners[:, :: -1 if is_level else 1]
    for tick in axis.ticks:
        box = tick.box.transposed() if is_level else tick.box
        dx, dy = np.abs(corners - (box.cx, box.cy)).T
        near = corners[(dy < 0.4 * tick.height) & (dx < box.width + 2 * tick.height)]
        if len(near) and (value := tick_value(tick, ink)) is not None:
            levels, counts = np.unique(near[:, 1].round(2), return_counts=True)  # a line has two ends on its level
            places.append(levels[(np.abs(levels - box.cy) + 100 * (counts < 2)).argmin()])
            # The axis may have a factor, such as 1e6, that its labels leave out.
            values.append(value * 10.0 ** round(np.log10(abs(scale.value(box.cy) / value) + 1e-300)) if value else 0)
    if len(places) < 3 or (scale.logarithmic and min(values) <= 0):
        return None
    heights = np.log10(values) if scale.logarithmic else np.array(values)
    slope, offset = np.polyfit(places, heights, 1).tolist()
    is_exact = slope and np.abs((heights - offset) / slope - places).max() < 5 * PRECISION
    return replace(axis, scale=Scale(slope, offset, scale.logarithmic)) if is_exact else None


def at_corners(spot: Spot, corners: Pixels) -> Spot | None:
    """A bar has corners at its sides, and a line at its point. `corners` are on the canvas."""
    sides = np.array([spot.box.x1, spot.x, spot.box.x2])
    beside = corners[np.abs(corners[:, :1] - sides).min(axis=1) <= REACH]
    central = beside[np.abs(beside[:, 0] - spot.x) <= REACH]

    def snapped(y: float) -> float | None:
        for part in (central, beside):
            if len(ys := part[np.abs(part[:, 1] - y) <= REACH, 1]):
                return float(ys[np.abs(ys - y).argmin()])
        return None

    head, foot = snapped(spot.head), None if spot.foot is None else snapped(spot.foot)
    return None if head is None or (foot is None) != (spot.foot is None) else replace(spot, head=head, foot=foot)
