"""Read a bar chart: its rectangles, which of them are bars, their labels, the scale, the values and the legend."""

import numpy as np

from relook.geometry import Box, Region
from relook.layout.charts.bars.blocks import find_blocks
from relook.layout.charts.bars.categories import Category, label_groups, spacing
from relook.layout.charts.bars.legend import Entry, read_legend
from relook.layout.charts.bars.plot import Plot, are_table_cells, find_plot, group_bars
from relook.layout.charts.bars.scale import read_axis
from relook.layout.charts.bars.values import Segment, read_values, scale_from_printed, segments_of
from relook.layout.charts.ticks import without_tick_marks
from relook.layout.detection import Text, find_text
from relook.layout.ink import Ink
from relook.layout.result import Data, Layout
from relook.layout.rules import Rules
from relook.numbers import parse_quantity

# A slanted label is kept under a mask as this many small boxes along it.
LABEL_PIECES = 12


def read_bars(ink: Ink, rules: Rules) -> Layout | None:
    plot = find_plot(find_blocks(ink), ink.text_height)
    if not plot or are_table_cells(plot, rules.across.T if plot.horizontal else rules.down, ink.text_height):
        return None
    groups = group_bars(plot)
    if len(groups) < 2:
        return None
    texts = find_text(without_tick_marks(ink, rules), ink.text_height)
    scale, ticks = read_axis(plot, texts) or (None, [])
    categories = label_groups(plot, groups, [text for text in texts if text not in ticks], ink)
    rest = [text for text in texts if text not in ticks and not any(text in c.lines for c in categories)]
    segments = [segments_of(category, plot, rest) for category in categories]
    every = [segment for own in segments for segment in own]
    scale = scale or scale_from_printed(every, plot)
    labelled = float(np.mean([bool(category.lines) for category in categories]))
    if scale is None and (labelled < 0.8 or len({round(segment.head / 4) for segment in every}) < 3):
        return None
    legend = read_legend(plot, texts, ink)
    pitch = spacing(groups)
    return Layout(
        kind="hbar" if plot.horizontal else "vbar",
        confidence=(0.4 + 0.6 * labelled) * (1 if scale else 0.6),
        categories=tuple(_regions(categories, plot, pitch, rest, ticks, legend)),
        data=_data(categories, segments, read_values(every, scale, plot), legend),
    )


def _data(
    categories: list[Category], segments: list[list[Segment]], values: dict[Segment, str], legend: dict[int, Entry]
) -> Data:
    if all(len(own) <= 1 for own in segments):  # then colour, if it varies, only tells the categories apart
        names = [next(iter(legend.values())).name if len(legend) == 1 else "Value"]
        cells = [[values[own[0]] if own else "0"] for own in segments]
    else:
        order = dict.fromkeys(s.colour for own in sorted(segments, key=len, reverse=True) for s in own)
        names = [legend[colour].name if colour in legend else f"Series {at}" for at, colour in enumerate(order, 1)]
        cells = [[next((values[s] for s in own if s.colour == colour), "") for colour in order] for own in segments]
    return Data(("", *names), tuple((category.label, *row) for category, row in zip(categories, cells, strict=True)))


def _regions(
    categories: list[Category], plot: Plot, pitch: float, texts: list[Text], ticks: list[Text], legend: dict[int, Entry]
) -> list[Region]:
    """Equal bands, from the labels to the furthest bar or printed value."""
    area = plot.box
    numbers = [(plot.turned(text.box), text.height) for text in texts if parse_quantity(text.text) is not None]
    values = [box for box, height in numbers if area.x1 < box.cx < area.x2 and box.y_overlap(area) > -1.5 * height]
    span = Box.around([area, *values, *(plot.turned(line.box) for category in categories for line in category.lines)])
    axis = plot.turned(Box.rounded(area.x1 - pitch, plot.baseline, area.x2 + pitch, plot.baseline - 3 * plot.up))
    axis = Box(min(axis.x1, axis.x2), min(axis.y1, axis.y2), max(axis.x1, axis.x2), max(axis.y1, axis.y2))
    one_sided = min(abs(area.y1 - plot.baseline), abs(area.y2 - plot.baseline)) <= 4
    shared = (*([axis] if one_sided else []), *(tick.box for tick in ticks), *(entry.box for entry in legend.values()))
    regions = []
    for category in categories:
        centre = category.group.centre
        band = plot.turned(Box.rounded(centre - pitch / 2, span.y1 - 2, centre + pitch / 2, span.y2 + 2))
        pieces = tuple(piece for line in category.lines for piece in _pieces(line))
        regions.append(Region(category.label, band, shared + pieces))
    return regions


def _pieces(line: Text) -> list[Box]:
    if line.is_level:
        return [line.box]
    reach = 0.4 * line.height
    points = np.linspace(line.start, line.end, LABEL_PIECES + len(line.text)).tolist()
    return [Box.rounded(x - reach, y - reach, x + reach, y + reach) for x, y in points]
