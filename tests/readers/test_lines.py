import pytest

import relook
from relook.text.numbers import parse_number

from drawings.charts import compressed, draw_lines, random_lines

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
TWO = {"North": [42, 55, 48, 71, 66, 80], "South": [30, 28, 61, 52, 45, 39]}


def assert_read(drawing, tolerance=0.03):
    layout = relook.read_layout(drawing.image)
    assert layout.kind == "line"
    assert [category.label for category in layout.categories] == [row[0] for row in drawing.rows]
    names = list(layout.data.columns[1:]) if len(drawing.columns) > 2 else drawing.columns[1:]
    assert sorted(names) == sorted(drawing.columns[1:])
    for found, row in zip(layout.data.rows, drawing.rows, strict=True):
        wanted = dict(zip(drawing.columns[1:], map(float, row[1:]), strict=True))
        assert dict(zip(names, map(parse_number, found[1:]), strict=True)) == pytest.approx(wanted, rel=tolerance)
    for name, box in drawing.boxes.items():
        if isinstance(name, tuple):
            assert [category.label for category in layout.categories if category.box.holds_centre_of(box)] == [name[0]]
    return layout


@pytest.mark.parametrize("seed", range(11))
def test_generated_charts_are_read(seed):
    assert_read(random_lines(seed))


def test_printed_values_are_taken_as_printed():
    assert_read(draw_lines(MONTHS, {"Value": [42.25, 47.5, 55.75, 58.1, 61.03, 60.4]}, printed=True), tolerance=0)


def test_a_label_at_the_end_of_a_line_names_it_and_its_colour_is_given():
    layout = assert_read(draw_lines(MONTHS, TWO, direct=True))
    assert {series.name: series.colour for series in layout.series} == {"North": "#1f77b4", "South": "#ff7f0e"}


def test_a_logarithmic_axis_is_read():
    assert_read(draw_lines(MONTHS, {"Value": [30, 200, 450, 8000, 9000, 2500]}, log=True), tolerance=0.06)


def test_a_jpeg_is_read():
    assert_read(compressed(draw_lines(MONTHS, TWO, marker="o")))
