"""A reading's confidence falls when it is damaged."""

from dataclasses import replace

import numpy as np
import pytest

from recipes.charts.__main__ import read, right_share
from recipes.charts.drawing import Example
from relook.document.layout import Data

from drawings.charts import FRUIT, draw_bars

SERIES = {"North": [42, 17, 65, 28, 51], "South": [30, 55, 21, 60, 38]}


@pytest.fixture(scope="module")
def reading():
    cells = {(fruit, name): value for name, own in SERIES.items() for fruit, value in zip(FRUIT, own, strict=True)}
    example = Example(np.asarray(draw_bars(series=SERIES).image), "default", cells, has_legend=True)
    (chart, *_), check = read(example)
    return chart, check, example


def test_a_whole_reading_is_trusted(reading):
    chart, check, example = reading
    assert right_share(chart, example) == 1 and check.confidence(chart) > 0.9


def test_a_dropped_series_leaves_ink_uncovered(reading):
    chart, check, example = reading
    data = Data(chart.data.columns[:2], tuple(row[:2] for row in chart.data.rows))
    half = replace(chart, data=data, marks=tuple(mark for mark in chart.marks if mark.column == 1))
    assert right_share(half, example) == 0.75 and check.confidence(half) < 0.75


def test_values_that_disagree_with_their_bars_lower_the_confidence(reading):
    chart, check, _ = reading
    swapped = replace(chart, data=Data(chart.data.columns, tuple((a, c, b) for a, b, c in chart.data.rows)))
    assert check.confidence(swapped) < 0.85


def test_zeros_beside_printed_values_are_not_trusted(reading):
    chart, check, _ = reading
    data = Data(chart.data.columns, tuple((row[0], "0", "0") for row in chart.data.rows))
    zeros = replace(chart, data=data, marks=tuple(replace(mark, is_estimate=True) for mark in chart.marks))
    assert check.confidence(zeros) < 0.5
