"""Check a reading by drawing it over the picture. What it leaves unexplained gives its confidence.

The confidence is the share of the cells that can be expected to be right. `recipes/charts` fits its weights.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Mark
from relook.geometry import Box
from relook.readers.charts.frames import Frame
from relook.readers.charts.lines.strokes import MAX_GREY_SPREAD, MIN_STROKE_CONTRAST, gridlines_in
from relook.readers.charts.numerals import value_of
from relook.readers.charts.scene import ChartScene
from relook.readers.charts.swatches import Swatch
from relook.readers.detection import TextLine
from relook.readers.ink import FLAT_TOLERANCE, Pixels, difference, dilate, opened

WEIGHTS = Path(__file__).with_name("check.json")
# Their marks are bars, or points that lines join, so they can be drawn again.
CHECKED_KINDS = frozenset({"vbar", "hbar", "line", "area", "combo", "histogram", "waterfall"})
# A printed value may differ from its bar's length by this share of the longest bar.
MAX_MISFIT = 0.04
BAND_DEPTHS = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5)


@dataclass(frozen=True, slots=True)
class Faults:
    """Each is a share, from 0 for a reading that shows no sign of it."""

    uncovered_ink: float
    estimates_on_no_ink: float
    values_off_their_bars: float
    estimates_by_unused_numbers: float
    unused_keys: float
    empty_cells: float
    unnamed_rows: float
    unnamed_series: float
    estimates: float
    coarse_estimates: float


@dataclass(frozen=True)
class Check:
    """The part of a picture that one chart's readings are held against."""

    scene: ChartScene
    area: Box
    frame: Frame | None
    swatches: Sequence[Swatch]

    def confidence(self, chart: Chart) -> float:
        bias, weights = _weights()
        return float(1 / (1 + np.exp(weights @ astuple(self.faults(chart)) - bias)))

    def faults(self, chart: Chart) -> Faults:
        rows, names = chart.data.rows, chart.data.columns[1:]
        outline, reach = self._outline, round(0.3 * self.scene.ink.text_height) + 2
        boxes = [self._local(mark.box).grown(reach, reach) for mark in chart.marks if mark.is_estimate]
        said = "".join([*chart.data.columns, *(row[0] for row in rows)]).replace(" ", "")
        keys = [swatch for swatch in self.swatches if self._near.holds_centre_of(swatch.box)]
        keys = keys if len(keys) > 1 else []  # one alone may be an icon
        estimated = [chart.data.rows[row][column] for row, column in chart.estimates]
        return Faults(
            uncovered_ink=_share((self._drawn(chart, reach) == 0)[outline > 0]),
            estimates_on_no_ink=_share([not self._marked[box.slices].any() for box in boxes]),
            values_off_their_bars=_off_their_bars(chart),
            estimates_by_unused_numbers=self._contradicted(chart),
            unused_keys=_share([key.name.replace(" ", "") not in said for key in keys]),
            empty_cells=_share([not cell for row in rows for cell in row[1:]]),
            unnamed_rows=_share([not row[0] for row in rows]),
            unnamed_series=_share([name.startswith("Series ") for name in names]),
            estimates=len(estimated) / max(len(chart.marks), 1),
            coarse_estimates=max(0, 1 - 2 * len(set(estimated)) / min(len(estimated), 12)) if estimated else 0,
        )

    @property
    def _near(self) -> Box:
        return self.area.grown(self.area.width // 3, self.area.height // 4)

    def _local(self, box: Box) -> Box:
        return box.moved(-self.area.x1, -self.area.y1)

    @cached_property
    def _texts(self) -> list[TextLine]:
        return [text for text in self.scene.texts if self.area.holds_centre_of(text.box)]

    @cached_property
    def _marked(self) -> Pixels:
        """What is drawn, less the text, the legend and the rules."""
        pixels, height = self.scene.ink.pixels[self.area.slices], self.scene.ink.text_height
        marked = (difference(pixels, self.scene.paper) >= MIN_STROKE_CONTRAST).view(np.uint8)
        solid = opened(marked, 0.5 * height, 0.5 * height)
        grey = marked & (np.ptp(pixels, axis=2) <= MAX_GREY_SPREAD) & (1 - solid)
        marked &= 1 - (grey & dilate(gridlines_in(grey, height), 3, 3))
        for text in self._texts:
            own = self._local(text.box).slices
            marked[own] = solid[own]
        for swatch in self.swatches:
            marked[self._local(swatch.box).grown(2, 2).slices] = 0
        return marked

    @cached_property
    def _outline(self) -> Pixels:
        """By their edges, a line counts as much as a bar."""
        outline: Pixels = self._marked & (1 - cv2.erode(self._marked, np.ones((3, 3), np.uint8)))
        return outline

    def _drawn(self, chart: Chart, reach: int) -> Pixels:
        drawn = np.zeros(self._outline.shape, np.uint8)
        for column in range(1, len(chart.data.columns)):
            marks = sorted((mark for mark in chart.marks if mark.column == column), key=lambda mark: mark.row)
            boxes = [self._local(mark.box).grown(reach, reach) for mark in marks]
            for box in boxes:
                drawn[box.slices] = 1
            for pair in pairwise(boxes) if _are_joined(marks, chart) else ():
                corners = [(x, y) for box in pair for x in (box.x1, box.x2) for y in (box.y1, box.y2)]
                cv2.fillConvexPoly(drawn, cv2.convexHull(np.array(corners, np.int32)), 1)
        for series in chart.series if chart.chart == "line" else ():
            drawn |= dilate(self._band(series.colour), 2 * reach, 2 * reach)
        return drawn

    def _band(self, colour: str) -> Pixels:
        """An area in a pale tint of a line's colour is its margin of error, and no series."""
        paper = self.scene.paper.astype(np.float32)
        tint = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) - paper
        pixels = self.scene.ink.pixels[self.area.slices]
        misses = [difference(pixels, (paper + depth * tint).astype(np.uint8)) for depth in BAND_DEPTHS]
        return opened((np.minimum.reduce(misses) <= FLAT_TOLERANCE).view(np.uint8) & self._marked, 4, 4)

    def _contradicted(self, chart: Chart) -> float:
        """The share of the marks that were measured, although a number that is in no cell is printed by them."""
        cells = {cell.lstrip("-") for row in chart.data.rows for cell in row}
        ticks = self.frame.texts if self.frame else ()
        numbers = [t for t in self._texts if value_of(t.text) is not None and t not in ticks]
        unused = [t.box for t in numbers if t.text.lstrip("-−") not in cells]
        reach = round(1.5 * self.scene.ink.text_height)
        dx, dy = (2 * reach, 0) if chart.chart == "hbar" else (0, reach)
        return _share([m.is_estimate and any(map(m.box.grown(dx, dy).holds_centre_of, unused)) for m in chart.marks])


def _are_joined(marks: Sequence[Mark], chart: Chart) -> bool:
    """In a chart of both, a line's points are the marks that all have one size."""
    is_one_size = len({mark.box.height // 3 for mark in marks}) <= 2 and all(
        mark.box.width < 2 * chart.text_height for mark in marks
    )
    return chart.chart in ("line", "area") or (chart.chart == "combo" and is_one_size)


def _off_their_bars(chart: Chart) -> float:
    """The share of the printed values that do not fit their bars' lengths. The bars need not start at zero."""
    pairs = [
        (mark.box.width if chart.chart == "hbar" else mark.box.height, abs(value))
        for mark in chart.marks
        if not mark.is_estimate and (value := value_of(chart.data.rows[mark.row][mark.column])) is not None
    ]
    if chart.chart not in ("vbar", "hbar") or len({value for _, value in pairs}) < 3:
        return 0
    lengths, values = np.array(pairs).T
    rises, runs = np.subtract.outer(lengths, lengths), np.subtract.outer(values, values)
    misses = lengths - max(float(np.median(rises[runs > 0] / runs[runs > 0])), 0) * values
    return _share(np.abs(misses - np.median(misses)) > MAX_MISFIT * lengths.max() + 2)


def _share(flags: Sequence[bool] | Pixels) -> float:
    return float(np.mean(flags)) if len(flags) else 0.0


@cache
def _weights() -> tuple[float, Pixels]:
    fitted = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return fitted["bias"], np.array([fitted["weights"][field.name] for field in fields(Faults)])
