import pytest

import relook

from drawings.charts import compressed, draw_pie, random_pie

HARVEST = {"Apples": 40, "Pears": 25, "Plums": 20, "Figs": 15}


def shares(rows):
    return {name: float(value.removesuffix("%")) for name, value in rows}


def assert_read(drawing, tolerance=1):
    layout = relook.read_layout(drawing.image)
    assert layout.kind == "pie"
    assert shares(layout.data.rows) == pytest.approx(shares(drawing.rows), abs=tolerance)
    assert [category.label for category in layout.categories] == [name for name, _ in layout.data.rows]


@pytest.mark.parametrize("seed", range(11))
def test_generated_pies_are_read(seed):
    assert_read(random_pie(seed))


def test_printed_shares_are_taken_as_printed():
    assert_read(draw_pie({"Apples": 413, "Pears": 252, "Plums": 197, "Figs": 138}), tolerance=0)


def test_a_slice_that_is_pulled_out_is_read():
    assert_read(draw_pie(HARVEST, pulled=True))


def test_a_jpeg_is_read():
    assert_read(compressed(draw_pie(HARVEST, legend=True, printed=None)))
