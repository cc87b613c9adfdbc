"""Read a bar chart: its rectangles, which of them are bars, their labels, the scale, the values and the legend."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.bars.blocks import find_blocks, find_palette
from relook.readers.charts.bars.categories import Category, label_groups, spacing
from relook.readers.charts.bars.headings import read_headings
from relook.readers.charts.bars.overlay import Overlay, find_overlays
from relook.readers.charts.bars.plot import Plot, are_stripes, are_table_cells, find_plot, group_bars
from relook.readers.charts.bars.stacks import restacked
from relook.readers.charts.bars.values import NO_COLOUR, Segment, best_scale, read_values, segments_of
from relook.readers.charts.legend import LegendEntry, as_series, read_patch_legend
from relook.readers.charts.lettering import pieces
from relook.readers.charts.numerals import value_of, with_minus
from relook.readers.charts.scale import read_axis
from relook.readers.charts.scene import ChartScene
from relook.readers.charts.slants import with_slanted_labels
from relook.readers.charts.swatches import Swatch, find_swatches, name_paints
from relook.readers.detection import TextLine
from relook.readers.ink import Ink, Pixels, commonest_colour

# Of the width that the bars spread over. The level stretches of thick lines take less.
MIN_BARRED_SHARE = 0.15


def read_bars(scene: ChartScene) -> Chart | None:
    ink, rules = scene.ink, scene.rules
    palette = find_palette(ink)
    plot = find_plot(find_blocks(palette, ink.text_height), ink.text_height)
    if not plot or are_table_cells(plot, rules.across.T if plot.horizontal else rules.down, ink.text_height):
        return None
    if are_stripes(plot, [word for word in scene.marks.words if word.width > ink.text_height]):
        return None
    plot = restacked(plot, palette, ink)
    groups = group_bars(plot)
    if len(groups) < 2 or plot.thickness * len(plot.bars) < MIN_BARRED_SHARE * plot.box.width:
        return None
    texts = scene.texts
    if not plot.horizontal:
        texts = with_slanted_labels(texts, plot.box.y2 + 2, (plot.box.x1, plot.box.x2), ink)
    axis = read_axis(texts, plot.box, ink, rules, plot.horizontal, plot.baseline)
    ticks = list(axis.ticks) if axis else []
    free = [text for text in texts if text not in ticks]
    swatches = [] if plot.horizontal else find_swatches(free, ink.pixels)
    keys = [swatch.box for swatch in swatches if swatch.box.y1 > plot.box.y2]
    free = [text for text in free if not any(key.holds_centre_of(text.box) for key in keys)]
    categories = label_groups(plot, groups, free, ticks, ink)
    rest = [text for text in free if not any(text in c.lines for c in categories)]
    below_zero = [text for text in rest if (plot.turned(text.box).cy - plot.baseline) * plot.up < 0]
    rest = [replace(text, text=with_minus(text.text)) if text in below_zero else text for text in rest]
    paints = _paints(plot, ink)
    overlays = find_overlays(plot, [c.group.centre for c in categories], paints.values(), rest, scene)
    rest = [text for text in rest if not any(text in line.labels.values() for line in overlays)]
    segments = [segments_of(category, plot, rest) for category in categories]
    every = [segment for own in segments for segment in own]
    scale = best_scale(axis.scale if axis else None, every, plot)
    labelled = float(np.mean([bool(category.lines) for category in categories]))
    lengths = len({round(segment.head / 4) for segment in every})
    if scale is None and (labelled < 0.8 or lengths < (2 if all(segment.printed for segment in every) else 3)):
        return None
    legend = read_patch_legend(paints, _plotted(plot, ink), texts, ink)
    legend = max(legend, read_headings(plot, rest, ink), key=len) if len(legend) < 2 else legend
    names = _series_names(segments, legend)
    values = read_values(every, scale, plot, has_axis=axis is not None, is_text_exact=scene.is_text_exact)
    rows = tuple((c.label, *_cells(own, list(names), values)) for c, own in zip(categories, segments, strict=True))
    regions = tuple(_regions(categories, plot, spacing(groups), rest, ticks, legend))
    chart = Chart(
        box=Box.around(box for region in regions for box in (region.box, *region.keep)),
        chart="hbar" if plot.horizontal else "vbar",
        confidence=(0.4 + 0.6 * labelled) * (1 if scale else 0.6),
        categories=regions,
        data=Data(("", *names.values()), rows),
        marks=tuple(_marks(segments, list(names), values, plot)),
        series=tuple(as_series(name, paints[colour]) for colour, name in names.items()),
        text_height=ink.text_height,
    )
    for line in overlays:
        chart = _with_line(chart, line, swatches, scene)
    return chart


def _with_line(chart: Chart, line: Overlay, swatches: list[Swatch], scene: ChartScene) -> Chart:
    """A line with no labels has no values here, and the chart says that it is left out."""
    column, reach = len(chart.data.columns), round(0.5 * chart.text_height)
    key = name_paints([line.paint], [s for s in swatches if s.name not in chart.data.columns], scene.paper).get(0)
    if not line.labels:
        return replace(chart, left_out=(*chart.left_out, key.name if key else "a line"))
    name = key.name if key else f"Series {column}"
    rows = tuple((*row, line.labels[at].text if at in line.labels else "") for at, row in enumerate(chart.data.rows))
    boxes = {row: Box.rounded(p.x, p.y, p.x, p.y).grown(reach, reach) for row, p in line.points.items()}
    box = Box.around([chart.box, *boxes.values(), *(text.box for text in line.labels.values())])
    return replace(
        chart,
        box=box,
        chart="combo",
        data=Data((*chart.data.columns, name), rows),
        categories=tuple(replace(region, box=region.box._replace(y1=box.y1)) for region in chart.categories),
        marks=(*chart.marks, *(Mark(row, column, boxes[row], False) for row in sorted(line.labels))),
        series=(*chart.series, as_series(name, line.paint)),
    )


def _paints(plot: Plot, ink: Ink) -> dict[int, Pixels]:
    blocks = sorted((block for bar in plot.bars for block in bar.blocks), key=lambda block: block.box.area)
    largest = {block.colour: plot.turned(block.box) for block in blocks}
    return {colour: commonest_colour(ink.pixels[box.slices]) for colour, box in largest.items()}


def _plotted(plot: Plot, ink: Ink) -> Pixels:
    plotted = np.zeros(ink.mask.shape, bool)
    for bar in plot.bars:
        plotted[plot.turned(bar.box).grown(2, 2).slices] = True
    return plotted


def _series_names(segments: list[list[Segment]], legend: dict[int, LegendEntry]) -> dict[int, str]:
    """By colour, in the order of the bars."""
    colours = Counter(segment.colour for own in sorted(segments, key=len, reverse=True) for segment in own)
    del colours[NO_COLOUR]
    if all(len(own) <= 1 for own in segments):  # then colour, if it varies, only tells the categories apart
        return {colours.most_common(1)[0][0]: next(iter(legend.values())).name if len(legend) == 1 else "Value"}
    return {c: legend[c].name if c in legend else f"Series {place}" for place, c in enumerate(colours, 1)}


def _cells(segments: list[Segment], colours: list[int], values: dict[Segment, str]) -> list[str]:
    if len(colours) == 1:
        return [values[segments[0]]]
    return [next((values[segment] for segment in segments if segment.colour == colour), "") for colour in colours]


def _marks(segments: list[list[Segment]], colours: list[int], values: dict[Segment, str], plot: Plot) -> Iterator[Mark]:
    for row, own in enumerate(segments):
        for segment in own[: 1 if len(colours) == 1 else None]:
            if len(colours) == 1 or segment.colour in colours:
                is_estimate = values[segment].lstrip("-") not in [text.lstrip("-") for text in segment.printed]
                yield Mark(
                    row,
                    colours.index(segment.colour) + 1 if len(colours) > 1 else 1,
                    plot.turned(segment.box),
                    is_estimate,
                )


def _regions(
    categories: list[Category],
    plot: Plot,
    pitch: float,
    texts: list[TextLine],
    ticks: list[TextLine],
    legend: dict[int, LegendEntry],
) -> list[Region]:
    """Equal bands, from the labels to the furthest bar or printed value."""
    area = plot.box
    numbers = [(plot.turned(text.box), text.height) for text in texts if value_of(text.text) is not None]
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
        regions.append(Region(category.label, band, shared + pieces(category.lines)))
    return regions
