"""A heat map: a grid of coloured tiles between a column of labels and a row of them, read against its colour bar."""

from collections.abc import Sequence

import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.frames import find_axes
from relook.readers.charts.numerals import rounded, value_of
from relook.readers.charts.scene import ChartScene
from relook.readers.detection import TextLine
from relook.readers.ink import Pixels, closed, commonest_colour, components, opened, page_colour, unlike

MIN_TILES, MIN_COLOURS = 6, 5
# Levels by which a tile may differ from the nearest colour of the bar.
MAX_MISFIT = 30


def read_heat_map(scene: ChartScene) -> Chart | None:
    ink, height = scene.ink, scene.ink.text_height
    solid = closed(
        opened(closed(unlike(ink.pixels, page_colour(ink.pixels)), 3, 3), height, height), 0.6 * height, 0.6 * height
    )
    blocks = sorted(components(solid), key=lambda box: -box.area)
    if not blocks or min((grid := blocks[0]).width, grid.height) < 5 * height or solid[grid.slices].mean() < 0.85:
        return None
    outside = [text for text in scene.texts if not grid.holds_centre_of(text.box)]
    rows = [
        t
        for t in outside
        if t.is_level and grid.y1 < t.box.cy < grid.y2 and 0 < grid.x1 - t.box.x2 + t.height < 2.5 * t.height
    ]
    level = [text for text in outside if grid.x1 < text.box.cx < grid.x2]
    over = [text for text in level if abs(grid.y1 - text.box.y2) < 1.2 * text.height]
    under = [text for text in level if abs(text.box.y1 - grid.y2) < 1.2 * text.height]
    rows.sort(key=lambda text: text.box.cy)
    columns = sorted(over if len(over) >= len(under) else under, key=lambda text: text.box.cx)
    if min(len(rows), len(columns)) < 2 or len(rows) * len(columns) < MIN_TILES:
        return None
    ys, xs = np.linspace(grid.y1, grid.y2, len(rows) + 1), np.linspace(grid.x1, grid.x2, len(columns) + 1)
    if np.abs((ys[1:] + ys[:-1]) / 2 - [text.box.cy for text in rows]).max() > 0.25 * (ys[1] - ys[0]):
        return None
    tiles = [[Box.rounded(xs[c], ys[r], xs[c + 1], ys[r + 1]) for c in range(len(columns))] for r in range(len(rows))]
    every = [tile for own in tiles for tile in own]
    paints = [commonest_colour(ink.pixels[tile.slices]) for tile in every]
    is_even = np.mean(
        [unlike(ink.pixels[tile.slices], paint).mean() < 0.3 for tile, paint in zip(every, paints, strict=True)]
    )
    # A table's stripes have few colours, and the same along each row.
    varies = np.ptp(np.reshape(paints, (len(rows), -1, 3)), axis=1).any(axis=1).mean()
    if is_even < 0.9 or len({bytes(paint) for paint in paints}) < MIN_COLOURS or varies < 0.7:
        return None
    printed = [
        next((t.text for t in scene.texts if tile.holds_centre_of(t.box) and value_of(t.text) is not None), "")
        for tile in every
    ]
    measured = _against_bar(paints, blocks[1:], outside, scene) if not all(printed) else [""] * len(every)
    values = [text or estimate for text, estimate in zip(printed, measured, strict=True)]
    width, span = len(columns), Box.around([grid, *(text.box for text in (*rows, *columns))])
    return Chart(
        box=span,
        chart="heatmap",
        confidence=0.93 * sum(map(bool, values)) / len(values),
        data=Data(
            ("", *(t.text for t in columns)),
            tuple((t.text, *values[r * width : (r + 1) * width]) for r, t in enumerate(rows)),
        ),
        categories=tuple(
            Region(t.text, own[0]._replace(x1=span.x1, x2=span.x2), tuple(c.box for c in columns))
            for t, own in zip(rows, tiles, strict=True)
        ),
        marks=tuple(
            Mark(at // width, at % width + 1, tile, not printed[at]) for at, tile in enumerate(every) if values[at]
        ),
        text_height=height,
    )


def _against_bar(
    paints: Sequence[Pixels], blocks: Sequence[Box], texts: Sequence[TextLine], scene: ChartScene
) -> list[str]:
    for is_level in (False, True):
        for axis in find_axes(texts, scene.ink, is_level=is_level):
            ticks = Box.around(tick.box for tick in axis.ticks)
            near = ticks.grown(*(2 * [round(1.5 * axis.ticks[0].height)]))
            for bar in (box for box in blocks if box.clip(near).area):
                strip = (
                    scene.ink.pixels[round(bar.cy), bar.x1 : bar.x2]
                    if is_level
                    else scene.ink.pixels[bar.y1 : bar.y2, round(bar.cx)]
                )
                misfits = np.abs(np.array(paints, int)[:, None] - strip).sum(axis=2)
                places = [
                    (bar.x1 if is_level else bar.y1) + 0.5 + np.flatnonzero(own == own.min()).mean() for own in misfits
                ]
                values = rounded([(axis.scale.value(at), axis.scale.per_pixel(at)) for at in places])
                return [value * bool(own.min() <= MAX_MISFIT) for value, own in zip(values, misfits, strict=True)]
    return [""] * len(paints)
