"""A heat map: a grid of coloured tiles between a column of labels and a row of them, read against its colour bar."""

from collections.abc import Sequence

import numpy as np

from relook.document.layout import Mark
from relook.geometry import Box, Region
from relook.readers.charts.check import Reading, chart_of
from relook.readers.charts.frames import AxisLabel, axis_labels
from relook.readers.charts.numerals import value_of
from relook.readers.charts.plot import Plot, gap_between
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import fit_axis
from relook.readers.pictures.ink import Pixels, closed, commonest_colour, components, opened, unlike

MIN_TILES, MIN_COLOURS = 6, 4
# Levels by which a tile may differ from the nearest colour of the bar.
MAX_MISFIT = 30


def read_heat_map(plot: Plot) -> Reading | None:
    rows, columns, pixels = axis_labels(plot, Role.Y_LABEL), axis_labels(plot, Role.X_LABEL), plot.scene.ink.pixels
    if min(len(rows), len(columns)) < 2 or len(rows) * len(columns) < MIN_TILES:
        return None
    ys, xs, frame = _edges(rows), _edges(columns), plot.scene.ink.frame
    tiles = [Box.rounded(left, top, right, bottom).clip(frame) for top, bottom in ys for left, right in xs]
    middles = [pixels[tile.grown(-tile.width // 6, -tile.height // 6).slices] for tile in tiles]
    if not all(middle.size for middle in middles):
        return None
    paints = list(map(commonest_colour, middles))
    is_even = np.mean([unlike(middle, paint).mean() < 0.45 for middle, paint in zip(middles, paints, strict=True)])
    if is_even < 0.85 or len({bytes(paint) for paint in paints}) < MIN_COLOURS:
        return None
    numbers = [text for text in plot.scene.texts if value_of(text.text) is not None]
    printed = [next((text for text in numbers if tile.holds_centre_of(text.box)), None) for tile in tiles]
    measured = [""] * len(tiles) if all(printed) else _against_bar(paints, Box.around(tiles), plot)
    values = [line.text if line else estimate for line, estimate in zip(printed, measured, strict=True)]
    width, heads = len(columns), tuple(line.box for label in columns for line in label.lines)
    span = Box.around([*tiles, *(line.box for label in rows for line in label.lines)])
    bands = (tile._replace(x1=span.x1, x2=span.x2) for tile in tiles[::width])
    categories = [Region(row.text, band, heads) for row, band in zip(rows, bands, strict=True)]
    marks = {Mark(at // width, at % width + 1, tiles[at], not printed[at]): v for at, v in enumerate(values) if v}
    chart = chart_of("heatmap", ("", *(label.text for label in columns)), categories, marks)
    return Reading(chart, frozenset(filter(None, printed))) if marks else None


def _edges(labels: Sequence[AxisLabel]) -> list[tuple[float, float]]:
    half = float(np.median(np.diff([label.at for label in labels]))) / 2
    return [(label.at - half, label.at + half) for label in labels]


def _against_bar(paints: Sequence[Pixels], grid: Box, plot: Plot) -> list[str]:
    ink, ticks, side = plot.scene.ink, plot.lettering.lines(Role.RIGHT_LABEL), 0.6 * plot.text_height
    span = Box.around([tick.box for tick in ticks] or [grid])
    is_level = span.width > span.height
    axis = fit_axis(ticks, plot.scene.texts, ink, is_level=is_level)
    blocks = components(opened(closed(unlike(ink.pixels, plot.paper), 3, 3), side, side))
    outside = (box for box in blocks if not box.overlaps(grid, 0.5))
    bar = min(outside, key=lambda box: gap_between(box, span), default=None)
    if not axis or not bar:
        return [""] * len(paints)
    # Its pale end may have passed for paper.
    start, stop = (Box.around([bar, span]).clip(ink.frame))[0 if is_level else 1 :: 2]
    strip = ink.pixels[round(bar.cy), start:stop] if is_level else ink.pixels[start:stop, round(bar.cx)]
    misfits = np.abs(np.array(paints, int)[:, None] - strip).sum(axis=2)
    places = [start + 0.5 + float(np.median(np.flatnonzero(miss == miss.min()))) for miss in misfits]
    values = axis.scale.texts_at(places)
    return [value if miss.min() <= MAX_MISFIT else "" for value, miss in zip(values, misfits, strict=True)]
