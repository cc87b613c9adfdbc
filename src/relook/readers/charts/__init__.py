"""Find a picture's charts, and read each.

A network gives each line of text its role and its chart. Each chart's marks are then found and measured by geometry,
and the reading is checked against the picture.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from relook.document.elements import Chart, Figure
from relook.geometry import Box
from relook.readers.charts.axes import read_on_axes
from relook.readers.charts.check import Faults, Reading, confidence_of, faults_of
from relook.readers.charts.legend import Key, read_keys
from relook.readers.charts.lettering import is_a_name, joined
from relook.readers.charts.marks.heat import read_heat_map
from relook.readers.charts.marks.pies import read_pie
from relook.readers.charts.marks.radar import read_radar
from relook.readers.charts.marks.tiles import read_funnel, read_tree_map
from relook.readers.charts.panels import as_figure, body_of, by_body, find_bodies
from relook.readers.charts.plot import LABELS, TITLES, Plot
from relook.readers.charts.roles import Label, find_lettering
from relook.readers.charts.roles.network import Role, Shape
from relook.readers.charts.scene import ChartScene

READERS: dict[Shape, Callable[[Plot], Reading | None]] = {
    Shape.UPRIGHT: partial(read_on_axes, is_level=False),
    Shape.LEVEL: partial(read_on_axes, is_level=True),
    Shape.PIE: read_pie,
    Shape.HEAT: read_heat_map,
    Shape.FUNNEL: read_funnel,
    Shape.TREEMAP: read_tree_map,
    Shape.RADAR: read_radar,
}
# A shape is tried if it is at least this likely, until a reading is this sure.
MIN_SHAPE_PROBABILITY, SURE = 0.02, 0.85
# Of two readings that share more of their area than this, one is of a part of the other's chart.
MAX_OVERLAP = 0.4


def read_charts(scene: ChartScene, *, is_a_drawing: bool = True) -> list[Chart | Figure]:
    """Return one figure of panels, or else each chart. If the picture is not a drawing, only a figure counts."""
    bodies = find_bodies(scene.sheet.ink)
    if not is_a_drawing and not bodies:
        return []
    plots = find_plots(scene, bodies)
    found = {plot: chart for plot in plots if is_a_drawing and (chart := read_chart(plot))}
    charts: dict[Plot, Chart] = {}
    for plot, chart in sorted(found.items(), key=lambda pair: -pair[1].confidence):
        if not any(_marked(chart).overlaps(_marked(other), MAX_OVERLAP) for other in charts.values()):
            charts[plot] = chart
    figure = as_figure(scene, bodies, plots, charts)
    return [figure] if figure else list(charts.values())


def find_plots(scene: ChartScene, bodies: Sequence[Box] = ()) -> list[Plot]:
    letterings = by_body(find_lettering(scene.texts, scene.ink.pixels), bodies)
    keys = {lettering: read_keys(lettering.of(Role.LEGEND), scene.texts, scene.ink) for lettering in letterings}

    @cache
    def every_key() -> list[Key]:
        placed = {line for lettering in letterings for line in lettering.lines(Role.LEGEND, Role.VALUE, *LABELS)}
        spare = [Label(Role.LEGEND, (t,)) for t in scene.texts if t not in placed and is_a_name(t)]
        return [*chain(*keys.values()), *read_keys(spare, scene.texts, scene.ink)]

    plots: list[Plot] = []
    for lettering in sorted(letterings, key=lambda found: -len(found.labels)):
        others, body = [other for other in letterings if other is not lettering], body_of(lettering, bodies)
        body = None if any(plot.body == body for plot in plots) else body
        plots.append(Plot(scene, lettering, keys[lettering], every_key, others, body))
    return plots


def read_chart(plot: Plot) -> Chart | None:
    best: Chart | None = None
    for chart, faults in readings_of(plot):
        confidence = confidence_of(faults)
        best = replace(chart, confidence=confidence) if not best or confidence > best.confidence else best
        if confidence >= SURE:
            break
    return best


def readings_of(plot: Plot) -> Iterator[tuple[Chart, Faults]]:
    """Read the plot as each shape that it may have, the likeliest first. If none fits, it may still have axes."""
    is_read = False
    for shape, probability in sorted(plot.lettering.shapes.items(), key=lambda pair: -pair[1]):
        is_tried = probability >= MIN_SHAPE_PROBABILITY or (not is_read and shape in (Shape.UPRIGHT, Shape.LEVEL))
        if is_tried and (reading := READERS[shape](plot)):
            is_read = True
            yield _with_its_text(reading, plot), faults_of(reading, plot, shape)


def _with_its_text(reading: Reading, plot: Plot) -> Chart:
    """Widen the chart's box to its titles, its labels and its legend. A note among them is kept as a note."""
    chart, lettering = reading.chart, plot.lettering
    keys = [] if _has_a_table_for_legend(plot) else [key.box for key in plot.keys]
    box = Box.around([chart.box, *keys, *(label.box for label in lettering.of(*TITLES, *LABELS))])
    notes = (label.text for label in lettering.of(Role.NOTE) if box.holds_centre_of(label.box) and len(label.text) > 3)
    title = joined(line for line in lettering.lines(Role.TITLE) if line not in reading.printed)
    return replace(chart, box=box, title=title, notes=(*chart.notes, *notes), text_height=plot.scene.ink.text_height)


def _has_a_table_for_legend(plot: Plot) -> bool:
    """Each name of the legend starts a row of cells. Those are left to the reader of tables."""
    cells = [text.box for text in plot.loose_texts if text.text[:1].isdigit()]
    return all(sum(box.x1 > key.box.x2 and key.box.y1 < box.cy < key.box.y2 for box in cells) > 1 for key in plot.keys)


def _marked(chart: Chart) -> Box:
    return Box.around(mark.box for mark in chart.marks)
