"""Check a reading by drawing it over the picture. What it leaves unexplained gives its confidence.

The confidence is the share of the cells that can be expected to be right. `recipes/charts` fits its weights.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.canvas import Canvas
from relook.readers.charts.numerals import value_of
from relook.readers.charts.plot import Plot
from relook.readers.charts.roles.network import Role, Shape
from relook.readers.charts.scale import MAX_FITTED, fit_scale
from relook.readers.charts.strokes import MAX_GREY_SPREAD, MIN_STROKE_CONTRAST, gridlines_in, spread
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Pixels, dilate, mask_of, opened

WEIGHTS = Path(__file__).with_name("check.json")
# A chart that is read with less confidence than this stays a picture.
MIN_CONFIDENCE = 0.25
# A printed value may differ from its bar's length by this share of the longest bar.
MAX_MISFIT = 0.04


@dataclass(frozen=True, slots=True)
class Reading:
    chart: Chart
    printed: frozenset[TextLine]
    """The lines of text that gave its values."""
    canvas: Canvas | None = None
    """If it has axes."""
    rules: tuple[Box, ...] = ()
    """Its reference lines, on the canvas."""


def chart_of(kind: str, columns: Sequence[str], categories: Sequence[Region], values: Mapping[Mark, str]) -> Chart:
    """Make a chart that has a row for each category, and the value of each mark in its cell."""
    rows = [[category.label] + [""] * (len(columns) - 1) for category in categories]
    for mark, text in values.items():
        rows[mark.row][mark.column] = text
    box, data = Box.around(category.box for category in categories), Data(tuple(columns), tuple(map(tuple, rows)))
    return Chart(box=box, chart=kind, data=data, categories=tuple(categories), marks=tuple(values))


@dataclass(frozen=True, slots=True)
class Faults:
    """Each is a share, from 0 for a reading that shows no sign of it."""

    uncovered_ink: float
    values_off_their_bars: float
    unused_values: float
    unused_labels: float
    unused_keys: float
    empty_cells: float
    unnamed_rows: float
    unnamed_series: float
    estimates: float
    estimates_among_values: float
    coarse_estimates: float
    doubtful_roles: float
    doubtful_shape: float
    doubtful_letters: float


def confidence_of(faults: Faults) -> float:
    bias, weights = _weights()
    return float(1 / (1 + np.exp(weights @ astuple(faults) - bias)))


def faults_of(reading: Reading, plot: Plot, shape: Shape) -> Faults:
    chart, lettering, frame = reading.chart, plot.lettering, reading.canvas and reading.canvas.frame
    rows, is_cloud = chart.data.rows, chart.chart == "scatter"
    said = "".join([*chart.data.columns, *(row[0] for row in rows), *chart.notes]).replace(" ", "")
    estimated = [rows[row][column] for row, column in chart.estimates]
    labels = [label.text.replace(" ", "") in said for label in frame.labels] if frame and not frame.along else []
    if frame and frame.axis:
        ticks = lettering.of(Role.X_LABEL if frame.is_level else Role.Y_LABEL)
        labels += [label.lines[0] in frame.ticks for label in ticks]
    estimates = len(estimated) / max(len(chart.marks), 1)
    values = [line for line in lettering.lines(Role.VALUE) if value_of(line.text) is not None]
    return Faults(
        uncovered_ink=_uncovered(chart, reading.canvas, reading.rules) if reading.canvas else 0,
        values_off_their_bars=_off_their_bars(chart),
        unused_values=sum(line not in reading.printed for line in values) / max(len(values), len(chart.marks), 1),
        unused_labels=_share([not is_used for is_used in labels]),
        unused_keys=_share([key.name.replace(" ", "")[:4] not in said for key in plot.keys if key.has_sample]),
        empty_cells=_share([not cell for row in rows for cell in row[1:]]),
        unnamed_rows=_share([not row[0] and not is_cloud for row in rows]),
        unnamed_series=_share([name.startswith("Series ") for name in chart.data.columns[1:]]),
        estimates=estimates,
        estimates_among_values=estimates * (len(values) > 0.3 * len(chart.marks)),
        coarse_estimates=max(0, 1 - 2 * len(set(estimated)) / min(len(estimated), 12)) if estimated else 0,
        doubtful_roles=lettering.doubt,
        doubtful_shape=1 - lettering.shapes[shape],
        doubtful_letters=1 - float(np.mean([line.score for line in lettering.lines()])),
    )


def _uncovered(chart: Chart, canvas: Canvas, rules: Sequence[Box]) -> float:
    """The share of the drawing's edges that no mark lies on. By their edges, a line counts as much as a bar."""
    height = canvas.text_height
    marked = (canvas.strength >= MIN_STROKE_CONTRAST).view(np.uint8) & canvas.free
    solid = opened(marked, 0.5 * height, 0.5 * height)
    grey = marked & (spread(canvas.pixels) <= MAX_GREY_SPREAD) & (1 - solid)
    marked &= (1 - (grey & dilate(gridlines_in(grey, height), 3, 3))) & (solid | (1 - canvas.lettered))
    outline: Pixels = marked > cv2.erode(marked, np.ones((3, 3), np.uint8))
    drawn, reach = mask_of(rules, marked), round(0.3 * height) + 2
    for column in range(1, len(chart.data.columns)):
        boxes = [canvas.local(mark.box).grown(reach, reach) for mark in chart.marks if mark.column == column]
        drawn |= mask_of(boxes, drawn)
        for pair in pairwise(boxes) if _are_joined(boxes, chart) else ():
            corners = [(x, y) for box in pair for x in (box.x1, box.x2) for y in (box.y1, box.y2)]
            cv2.fillConvexPoly(drawn, cv2.convexHull(np.array(corners, np.int32)), 1)
    for row in range(len(chart.data.rows)) if chart.chart in ("box", "intervals") else ():
        drawn[Box.around(canvas.local(m.box).grown(reach, reach) for m in chart.marks if m.row == row).slices] = 1
    return _share((drawn == 0)[outline])


def _are_joined(boxes: Sequence[Box], chart: Chart) -> bool:
    """In a chart of bars and lines, a line's points are the marks that are all small squares."""
    are_points = all(abs(box.width - box.height) <= 1 for box in boxes)
    return chart.chart in ("line", "area") or (chart.chart == "combo" and are_points)


def _off_their_bars(chart: Chart) -> float:
    """The share of the printed values that do not fit their bars' lengths. The bars need not start at zero."""
    printed = [(m.box, value_of(chart.data.rows[m.row][m.column])) for m in chart.marks if not m.is_estimate]
    pairs = [(box.width if chart.chart == "hbar" else box.height, abs(v)) for box, v in printed if v is not None]
    if chart.chart not in ("vbar", "hbar") or len({value for _, value in pairs}) < 3:
        return 0
    scale, fits = fit_scale(pairs, MAX_MISFIT * max(pairs)[0] + 2)
    if scale is None:  # the bars are all of one length, as near as can be told
        return 0
    return 1 - len(fits) / min(len(pairs), MAX_FITTED) if scale.slope > 0 else 1


def _share(flags: Sequence[bool] | Pixels) -> float:
    return float(np.mean(flags)) if len(flags) else 0.0


@cache
def _weights() -> tuple[float, Pixels]:
    fitted = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return fitted["bias"], np.array([fitted["weights"][field.name] for field in fields(Faults)])
