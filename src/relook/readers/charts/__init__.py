"""Find a picture's charts, and read each: its words, its axes, its legend, its marks and their values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.document.elements import Chart, Figure
from relook.document.layout import TRUSTED
from relook.geometry import Box, Region
from relook.readers.charts.areas import find_areas
from relook.readers.charts.bars import read_bars
from relook.readers.charts.check import CHECKED_KINDS, Check
from relook.readers.charts.frames import Frame, find_frames
from relook.readers.charts.glance import is_plain
from relook.readers.charts.heat import read_heat_map
from relook.readers.charts.lines import read_lines
from relook.readers.charts.numerals import value_of
from relook.readers.charts.panels import in_reading_order, read_panels
from relook.readers.charts.pies import read_pie
from relook.readers.charts.plots import read_plot
from relook.readers.charts.scene import ChartScene
from relook.readers.charts.swatches import Swatch, find_swatches, name_paints
from relook.readers.charts.titles import Titles, captions_under, find_titles, said, title_within
from relook.readers.detection import TextLine
from relook.readers.ink import commonest_colour

# A picture that is one chart or figure has no more lines of text than this outside it: a title, a legend and a source.
MAX_LINES_ROUND_A_CHART, MAX_STRAY_LINES = 14, 6
# The categories of one chart are evenly spaced, to within this share.
PITCH_SLACK = 0.05
# The check cannot tell two readings apart by less than this.
CONFIDENCE_SLACK = 0.03


def read_charts(scene: ChartScene, *, is_a_drawing: bool = True) -> list[Chart | Figure]:
    """One chart, one figure of panels, or each chart of a dashboard. Where it is not a drawing, only a figure."""
    figure = read_panels(scene.as_drawn, scene.marks)
    if not is_a_drawing:
        return [_figure(figure.panels, [None] * len(figure.panels), figure.confidence, scene)] if figure else []
    frames = find_frames(scene.texts, scene.ink)
    ticks = {text for frame in frames for text in frame.texts}
    swatches = find_swatches([text for text in scene.texts if text not in ticks], scene.ink.pixels)
    is_one_each = figure and all(sum(p.box.holds_centre_of(f.area) for f in frames) < 2 for p in figure.panels)
    if figure and is_one_each and _is_alone(figure.box, scene) and len(frames) <= len(figure.panels):
        charts = [_chart(scene, panel.box, frames, swatches) for panel in figure.panels]
        if all(chart or not _is_wordy(panel.box, scene) for chart, panel in zip(charts, figure.panels, strict=True)):
            return [_figure(figure.panels, charts, figure.confidence, scene)]
    whole = _chart(scene, scene.ink.frame, frames, swatches) if len(frames) < 2 else None
    if whole and not frames and len(parts := _side_by_side(whole, scene)) > 1:
        return [*parts]
    if whole and whole.confidence >= TRUSTED and _is_alone(whole.box, scene):
        return [whole]
    areas = [_with_legend(frame.box, swatches, frames) for frame in frames]
    found = [_chart(scene, area, frames, swatches) for area in (*areas, *find_areas(scene, areas))]
    kept: list[Chart] = []
    for chart in sorted(filter(None, [*found, whole]), key=lambda chart: -chart.confidence):
        # Among other things, a chart with no axis must have its values printed on it.
        has_scale = any(chart.box.holds_centre_of(frame.area) for frame in frames) or chart.chart == "pie"
        has_scale |= len(chart.marks) > 1 and len(chart.estimates) < 0.3 * len(chart.marks) and chart.chart != "line"
        if has_scale and chart.confidence >= TRUSTED and not any(chart.box.overlaps(other.box, 0.4) for other in kept):
            kept.append(chart)
    boxes = [chart.box for chart in kept]
    doubted = [
        chart
        for chart in found[: len(frames)]
        if chart and chart.confidence < TRUSTED and not any(chart.box.overlaps(box, 0.4) for box in boxes)
    ]
    if len(kept) > 1 and (_is_alone(Box.around(boxes), scene, boxes) or captions_under(boxes, scene.texts)):
        ordered = [next(chart for chart in kept if chart.box == box) for box in in_reading_order(boxes)]
        return [_figure([Region(chart.title, chart.box) for chart in ordered], ordered, 0.8, scene), *doubted]
    if kept:
        return [*kept, *doubted]
    return [replace(chart, confidence=min(chart.confidence, 0.9 * TRUSTED)) for chart in (whole,) if chart]


def _side_by_side(chart: Chart, scene: ChartScene) -> list[Chart]:
    """Bars with no axis are several charts if their labels start again out of step. Each has its own scale."""
    bands, frame = chart.categories if chart.chart in ("vbar", "combo") else (), scene.ink.frame
    starts = [at for at in range(2, len(bands) - 1) if bands[at].label == bands[0].label != bands[1].label]
    gaps = [bands[at].box.cx - bands[at - 1].box.cx for at in starts]
    if not starts or np.allclose(gaps, bands[1].box.cx - bands[0].box.cx, rtol=PITCH_SLACK):
        return []
    edges = [frame.x1, *(round((bands[at - 1].box.cx + bands[at].box.cx) / 2) for at in starts), frame.x2]
    swatches = find_swatches(scene.texts, scene.ink.pixels)
    parts = [_chart(scene, frame._replace(x1=left, x2=right), (), swatches) for left, right in pairwise(edges)]
    return list(filter(None, parts)) if all(parts) else []


def _figure(panels: Sequence[Region], charts: Sequence[Chart | None], confidence: float, scene: ChartScene) -> Figure:
    """A panel with no title goes by the name of its value axis."""
    # An axis name that only one panel has may be the title of the panel below.
    said = Counter(title for chart in charts if chart for title in chart.axis_titles[:2] if title)
    axes = {title for chart in charts if chart for title in chart.axis_titles[:1] if said[title] > 1}
    titles = [chart.title if chart and chart.title not in axes else "" for chart in charts]
    labels = [panel.label for panel in panels]
    # A line over a panel may be a value, or belong to the panel above.
    is_mistaken = any(value_of(label) is not None or any(name in label for name in axes) for label in labels)
    if is_mistaken or (len(set(labels)) < len(labels) and len(set(titles)) > len(set(labels))):
        labels = titles
    labels = captions_under([panel.box for panel in panels], scene.texts if any(charts) else ()) or labels
    names = [chart.axis_titles[1] if chart else "" for chart in charts]
    labels = [label or name * (len(set(names)) == len(names)) for label, name in zip(labels, names, strict=True)]
    if any(labels) and any(charts):
        labels = [label or title_within(panel.box, scene.texts) for panel, label in zip(panels, labels, strict=True)]
    panels = [replace(panel, label=label) for panel, label in zip(panels, labels, strict=True)]
    own = [
        replace(c, title=p.label) if c and c.confidence >= TRUSTED else None
        for c, p in zip(charts, panels, strict=True)
    ]
    box = Box.around(panel.box for panel in panels)
    return Figure(
        box=box, confidence=confidence, panels=tuple(panels), charts=tuple(own), text_height=scene.ink.text_height
    )


def _is_alone(box: Box, scene: ChartScene, parts: Sequence[Box] = ()) -> bool:
    """Or else the picture is a page or a dashboard."""
    outside = [text for text in scene.texts if not any(part.holds_centre_of(text.box) for part in parts or [box])]
    return len(outside) <= MAX_LINES_ROUND_A_CHART + 2 * len(parts)


def _is_wordy(box: Box, scene: ChartScene) -> bool:
    """Tables in a column pass for a figure's panels."""
    return sum(text.box.area for text in scene.texts if box.holds_centre_of(text.box)) > 0.14 * box.area


def _with_legend(box: Box, swatches: Sequence[Swatch], frames: Sequence[Frame]) -> Box:
    near = [s.box for s in swatches if _gap(box, s.box) <= min(3 * s.box.height, *(_gap(f.box, s.box) for f in frames))]
    return Box.around([box, *near])


def _gap(one: Box, other: Box) -> int:
    return max(-one.x_overlap(other), -one.y_overlap(other), 0)


def readings_of(
    scene: ChartScene, area: Box, frame: Frame | None, keys: Sequence[Swatch], titles: Titles | None
) -> tuple[list[Chart], Check]:
    """Pies, plain bars and plain lines have readers of their own, which need no axis. All else goes by its axes."""
    part, back = scene.within(area)
    plain = read_heat_map(part)
    if not plain and is_plain(part.ink):
        plain = read_pie(part) or read_bars(part) or read_lines(part)
    plain = plain and _named(back.element(plain), keys, scene)
    by_axes = read_plot(frame, list(keys), titles, scene) if frame and titles else None
    if by_axes and frame and frame.second and plain and len(plain.series) > 1 and plain.estimates:
        plain = None if plain.chart in CHECKED_KINDS else plain  # it has measured every series against one axis
    # The first wins a tie. Only the reader of axes measures from a PDF's paths.
    is_finer = scene.corners is not None and plain and plain.estimates
    readings = [chart for chart in ((by_axes, plain) if is_finer else (plain, by_axes)) if chart]
    marks = [mark.box for chart in readings for mark in chart.marks]
    bands = [region.box for chart in readings for region in chart.categories]
    plotted = Box.around([frame.area, *marks] if frame else bands or [area])
    return readings, Check(scene, plotted.clip(scene.ink.frame), frame, keys)


def _chart(scene: ChartScene, area: Box, frames: Sequence[Frame], swatches: Sequence[Swatch]) -> Chart | None:
    frame = max((f for f in frames if area.holds_centre_of(f.area)), key=lambda frame: frame.area.area, default=None)
    others = [other.box for other in frames if other is not frame]
    # The plot's own legend comes first, and then one that the panels share.
    own = [s for s in swatches if not frame or all(_gap(frame.box, s.box) <= _gap(box, s.box) for box in others)]
    keys = own if len(own) > 1 else [*own, *(swatch for swatch in swatches if swatch not in own)]
    free = [
        t
        for t in scene.texts
        if not any(s.box.holds_centre_of(t.box) for s in swatches) and not any(t in f.texts for f in frames)
    ]
    titles = find_titles(frame.box, free, others) if frame else None
    chart = _best(*readings_of(scene, area, frame, keys, titles))
    if not chart or sum(bool(cell) for row in chart.data.rows for cell in row[1:]) < min(2, len(chart.data.rows)):
        return None
    free = [text for text in free if not any(text.text in row[0] for row in chart.data.rows)]
    # Lines of print pass for bars or curves, but then most of the words have no part in the chart.
    cells = {cell.lstrip("-") for row in chart.data.rows for cell in row}
    stray = [
        t for t in free if chart.box.holds_centre_of(t.box) and len(t.text) > 1 and t.text.lstrip("-") not in cells
    ]
    if sum(value_of(text.text) is not None for text in stray) > 2 * (MAX_STRAY_LINES + len(chart.marks)):
        return None  # a column of a table's figures can pass for an axis
    is_printed = len(chart.estimates) < 0.3 * len(chart.marks)
    if (
        not frame
        and not is_printed
        and len(stray) > MAX_STRAY_LINES + len(chart.data.columns) + len(chart.data.rows) // 2
    ):
        return None
    if chart.chart in ("vbar", "hbar") and not any(row[0] for row in chart.data.rows):
        chart = _with_bars_named(chart, keys, scene)
    return _titled(chart, titles or find_titles(chart.box, free, others), keys)


def _best(readings: Sequence[Chart], check: Check) -> Chart | None:
    """The reading that leaves the least of the picture unexplained; or, of two that do alike, the fuller."""
    # The check has seen only charts, so it cannot vouch for what a reader doubts to be one.
    checked = [
        replace(chart, confidence=min(check.confidence(chart), 1 if chart.confidence >= TRUSTED else chart.confidence))
        if chart.chart in CHECKED_KINDS
        else chart
        for chart in readings
    ]
    least = max((chart.confidence for chart in checked), default=0) - CONFIDENCE_SLACK
    return max((chart for chart in checked if chart.confidence >= least), key=lambda c: len(c.marks), default=None)


def _named(chart: Chart, swatches: Sequence[Swatch], scene: ChartScene) -> Chart:
    """From a legend that lies outside its own area."""
    columns, series = list(chart.data.columns), list(chart.series)
    if chart.chart == "pie" or len(series) != len(columns) - 1 or not any(n.startswith("Series ") for n in columns):
        return chart
    paints = [np.frombuffer(bytes.fromhex(own.colour[1:]), np.uint8) for own in series]
    for at, swatch in name_paints(paints, swatches, scene.paper).items():
        if columns[at + 1].startswith("Series ") and swatch.name not in columns:
            columns[at + 1], series[at] = swatch.name, replace(series[at], name=swatch.name)
    return replace(chart, data=replace(chart.data, columns=tuple(columns)), series=tuple(series))


def _with_bars_named(chart: Chart, swatches: Sequence[Swatch], scene: ChartScene) -> Chart:
    """Bars with no labels may each have a colour of the legend."""
    paints = [commonest_colour(scene.ink.pixels[mark.box.slices]) for mark in chart.marks if mark.box.area]
    names = name_paints(paints, swatches, scene.paper)
    if not len(names) == len(paints) == len(chart.data.rows):
        return chart
    rows = tuple((names[at].name, *row[1:]) for at, row in enumerate(chart.data.rows))
    categories = tuple(replace(region, label=row[0]) for region, row in zip(chart.categories, rows, strict=True))
    return replace(chart, confidence=0.85, data=replace(chart.data, rows=rows), categories=categories)


def _titled(chart: Chart, titles: Titles, swatches: Sequence[Swatch]) -> Chart:
    is_level = chart.layout().kind == "hbar"
    across, upright = (said(lines) for lines in (titles.under, titles.left)[:: -1 if is_level else 1])
    texts: list[TextLine] = [*titles.texts]
    keys = [s.box for s in swatches if s.name in chart.data.columns and _gap(chart.box, s.box) < 4 * s.box.height]
    box = Box.around([chart.box, *keys, *(text.box for text in texts)])
    return replace(chart, box=box, title=said(titles.title), axis_titles=(across, upright, said(titles.right)))
