import matplotlib
import pytest
from PIL import Image, ImageDraw

import relook
from relook.text.numbers import parse_number

from drawings.charts import FRUIT, OTHER_LOOKS, compressed, draw_bars, random_bars
from drawings.tables import font


def assert_read(drawing, kind, tolerance=0.03):
    layout = relook.read_layout(drawing.image)
    assert layout.kind == kind
    assert [category.label for category in layout.categories] == [row[0] for row in drawing.rows]
    if len(drawing.columns) > 2:
        assert list(layout.data.columns) == drawing.columns
    for found, row in zip(layout.data.rows, drawing.rows, strict=True):
        assert list(map(parse_number, found[1:])) == pytest.approx(list(map(float, row[1:])), rel=tolerance)
    for name, box in drawing.boxes.items():
        if isinstance(name, tuple) and box.area:
            holders = [category.label for category in layout.categories if category.box.holds_centre_of(box)]
            assert holders == [name[0].replace("\n", " ")]
    return layout


@pytest.mark.parametrize("seed", range(14))
def test_generated_charts_are_read(seed):
    assert_read(random_bars(seed), "hbar" if seed % 2 else "vbar")


@pytest.mark.parametrize("horizontal", [False, True])
def test_printed_values_are_taken_as_printed_and_bands_reach_the_labels(horizontal):
    drawing = draw_bars(series={"Value": [42.25, 17.5, 65.75, 28.1, 51.03]}, horizontal=horizontal)
    layout = assert_read(drawing, "hbar" if horizontal else "vbar", tolerance=0)
    assert all(category.box.holds_centre_of(drawing.boxes[category.label]) for category in layout.categories)


@pytest.mark.parametrize("horizontal", [False, True])
@pytest.mark.parametrize("printed", [False, True])
def test_negative_bars_keep_their_sign(horizontal, printed):
    drawing = draw_bars(series={"Value": [40, -25, 60, -45, 30]}, horizontal=horizontal, printed=printed)
    assert_read(drawing, "hbar" if horizontal else "vbar")


@pytest.mark.parametrize("horizontal", [False, True])
def test_bars_of_one_series_keep_their_different_colours(horizontal):
    colours = ["red", "blue", "red", "green", "orange"]
    image = draw_bars(horizontal=horizontal, colours=colours).image
    assert [series.name for series in relook.read_layout(image).series] == list(FRUIT)
    assert relook.ask(image, f"What colour is the {FRUIT[1]} bar?").text == "blue"
    assert relook.ask(image, "What is the value of the green bar?").text == "28"


def test_bars_of_one_colour_are_one_series():
    assert len(relook.read_layout(draw_bars(series={"Value": [40, 0, 60, 45, 1]}).image).series) == 1


def test_a_category_with_no_bar_is_zero():
    assert_read(draw_bars(series={"Value": [40, 0, 60, 45, 0]}, printed=False), "vbar")


def test_a_logarithmic_axis_is_read():
    series = {"Value": [30, 2000, 450, 80000, 9000]}
    drawing = draw_bars(series=series, printed=False, log=True)
    drawing.boxes.clear()  # on this axis, a bar has no foot
    assert_read(drawing, "vbar", tolerance=0.05)


def test_wrapped_labels_are_joined():
    assert_read(draw_bars([f"{fruit}\nand jam" for fruit in FRUIT]), "vbar")


@pytest.mark.parametrize("seed", range(100, 108))
def test_charts_in_the_looks_of_other_programs_are_read(seed):
    assert_read(random_bars(seed, list(OTHER_LOOKS)), "hbar" if seed % 2 else "vbar")


@pytest.mark.parametrize("finish", ["outlined", "shaded"])
def test_bars_need_not_be_one_flat_colour(finish):
    assert_read(draw_bars(printed=False, finish=finish), "vbar")


def test_a_jpeg_is_read():
    series = {"North": [42, 17, 65, 28, 51], "South": [30, 44, 21, 60, 35]}
    assert_read(compressed(draw_bars(series=series, printed=False)), "vbar")


def test_stacks_that_part_from_a_middle_line_are_named_by_their_headings():
    picture, type_ = Image.new("RGB", (520, 260), "white"), font("DejaVuSans", 14)
    pen, rows = ImageDraw.Draw(picture), [("Total", 43, 51), ("Young", 35, 62), ("Middle", 58, 30), ("Old", 49, 45)]
    for text, x in (("Oppose", 240), ("Support", 370)):
        pen.text((x, 44), text, "black", type_, "mm")
    for place, (name, left, right) in enumerate(rows):
        y = 74 + 46 * place
        pen.text((100, y), name, "black", type_, "rm")
        for value, way, colour in ((left, -1, "#d9b355"), (right, 1, "#7fa8c9")):
            ends = sorted((300, 300 + 3 * way * value))
            pen.rectangle((ends[0], y - 15, ends[1] - 1, y + 15), colour)
            pen.text((sum(ends) / 2, y), str(value), "black", type_, "mm")
    data = relook.read_layout(picture).data
    assert (data.columns, data.rows) == (("", "Oppose", "Support"), tuple(tuple(map(str, row)) for row in rows))


def test_hinted_type_is_read_without_accents():
    """Matplotlib drew its text so until version 3.11."""
    with matplotlib.rc_context({"text.hinting": "force_autohint"}):
        assert_read(draw_bars(printed=False), "vbar")
