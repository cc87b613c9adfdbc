"""A reading's confidence falls when it is damaged."""

from dataclasses import replace

import numpy as np
import pytest

from relook.document.layout import Data
from relook.readers.charts import READERS, find_plots
from relook.readers.charts.check import confidence_of, faults_of
from relook.readers.charts.roles.network import Shape
from relook.readers.charts.scene import ChartScene
from relook.readers.pictures.sheet import Sheet

from drawings.charts import draw_bars

SERIES = {"North": [42, 17, 65, 28, 51], "South": [30, 55, 21, 60, 38]}


@pytest.fixture(scope="module")
def checked():
    """The chart, and the confidence that a changed copy of it gets."""
    sheet = Sheet.of(np.asarray(draw_bars(series=SERIES).image), np.eye(3))
    (plot,) = find_plots(ChartScene.of(sheet))
    reading = READERS[Shape.UPRIGHT](plot)

    def confidence(printed=reading.printed, **changes):
        changed = replace(reading, chart=replace(reading.chart, **changes), printed=printed)
        return confidence_of(faults_of(changed, plot, Shape.UPRIGHT))

    return reading.chart, confidence


def test_a_whole_reading_is_trusted(checked):
    _, confidence = checked
    assert confidence() > 0.9


def test_a_dropped_series_leaves_ink_uncovered(checked):
    chart, confidence = checked
    data = Data(chart.data.columns[:2], tuple(row[:2] for row in chart.data.rows))
    assert confidence(data=data, marks=tuple(mark for mark in chart.marks if mark.column == 1)) < 0.8


def test_values_that_disagree_with_their_bars_lower_the_confidence(checked):
    chart, confidence = checked
    assert confidence(data=Data(chart.data.columns, tuple((a, c, b) for a, b, c in chart.data.rows))) < confidence()


def test_zeros_beside_printed_values_are_not_trusted(checked):
    chart, confidence = checked
    data = Data(chart.data.columns, tuple((row[0], "0", "0") for row in chart.data.rows))
    marks = tuple(replace(mark, is_estimate=True) for mark in chart.marks)
    assert confidence(frozenset(), data=data, marks=marks) < 0.5
