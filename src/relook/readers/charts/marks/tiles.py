"""Tree maps and funnels: patches of colour that adjoin, each with its name on it, beside it or in the legend."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.canvas import JOINT
from relook.readers.charts.check import Reading
from relook.readers.charts.lettering import in_reading_order
from relook.readers.charts.parts import Part, read_parts
from relook.readers.charts.plot import LABELS, Plot, gap_between
from relook.readers.charts.roles.network import Role
from relook.readers.pictures.ink import FLAT_TOLERANCE, Pixels, commonest_colour, difference, gradient

# Gaps and headers take from a tile's area, and many funnels are not drawn to scale. In percentage points.
TILE_SLACK, STAGE_SLACK = 4, 100
MIN_TILES = 3


class _Tile(NamedTuple):
    box: Box
    paint: Pixels
    top_width: int


def read_tree_map(plot: Plot) -> Reading | None:
    tiles = sorted(_tiles(plot), key=lambda tile: -tile.box.area)
    whole = sum(tile.box.area for tile in tiles)
    if len(tiles) < MIN_TILES or not 0.75 < whole / Box.around(tile.box for tile in tiles).area < 1.1:
        return None
    parts = [_part(tile, tile.box.area / whole, tile.box, plot) for tile in tiles]
    return read_parts("treemap", parts, plot, TILE_SLACK)


def read_funnel(plot: Plot) -> Reading | None:
    """A stage's share is of the widest one."""
    tiles = sorted(_tiles(plot), key=lambda tile: tile.box.y1)
    if len(tiles) < MIN_TILES or any(upper.box.y_overlap(lower.box) > JOINT for upper, lower in pairwise(tiles)):
        return None
    widest, room = max(tile.top_width for tile in tiles), plot.room
    parts = [_part(tile, tile.top_width / widest, tile.box._replace(x1=room.x1, x2=room.x2), plot) for tile in tiles]
    reading = read_parts("funnel", parts, plot, STAGE_SLACK)
    if not reading:
        return None
    left, right = reading.chart.box[::2]
    bands = tuple(replace(region, box=region.box._replace(x1=left, x2=right)) for region in reading.chart.categories)
    return replace(reading, chart=replace(reading.chart, categories=bands))


def _part(tile: _Tile, share: float, reach: Box, plot: Plot) -> Part:
    beside = plot.lettering.lines(Role.NAME, Role.VALUE, *LABELS)
    lines = (t for t in plot.scene.texts if (reach if t in beside else tile.box).holds_centre_of(t.box))
    return Part(tile.box, tile.paint, share, in_reading_order(lines))


def _tiles(plot: Plot) -> list[_Tile]:
    """The largest patch by the chart's text, and all that adjoin it or each other."""
    room, height = plot.room, plot.text_height
    pixels = plot.scene.ink.pixels[room.slices]
    is_flat = (gradient(pixels) <= FLAT_TOLERANCE // 2) & (difference(pixels, plot.paper) > FLAT_TOLERANCE)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_flat.view(np.uint8), connectivity=4)
    found = []
    for label in np.flatnonzero((stats[1:, 2:4].min(axis=1) > 0.8 * height) & (stats[1:, 4] > 1.5 * height**2)) + 1:
        x, y, width, depth, _ = stats[label].tolist()
        box = Box(x, y, x + width, y + depth)
        shape, placed = labels[box.slices] == label, box.moved(room.x1, room.y1).grown(1, 1)
        if not any(key.box.holds_centre_of(placed) for key in plot.keys):
            top_width = int(np.ptp(np.flatnonzero(shape[:3].any(axis=0)))) + 3
            found.append(_Tile(placed, commonest_colour(pixels[box.slices][shape]), top_width))
    # A patch round other patches is their frame.
    found = [tile for tile in found if sum(tile.box.holds_centre_of(other.box) for other in found) < MIN_TILES]
    found.sort(key=lambda tile: (gap_between(tile.box, plot.core), -tile.box.area))
    kept, waiting = found[:1], found[1:]
    for tile in kept:
        kept += [other for other in waiting if gap_between(tile.box, other.box) < 2 * plot.line_height]
        waiting = [other for other in waiting if gap_between(tile.box, other.box) >= 2 * plot.line_height]
    return kept
