import random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

import relook
from relook.engine.panels import named_panel
from relook.geometry import Box, Region

from drawings.charts import LOOKS, OTHER_LOOKS, draw_bars, draw_figure
from drawings.tables import ROWS, draw_table, font


@pytest.mark.parametrize("look", [*LOOKS, *OTHER_LOOKS])
def test_each_panel_holds_its_plot_and_title_and_no_other(look):
    drawing = draw_figure(look=look, colour_bar=True)
    layout = relook.read_layout(drawing.image)
    assert (layout.kind, [panel.label for panel in layout.panels]) == (
        "subplots",
        ["Loss", "Accuracy", "Memory", "Speed"],
    )
    for place, panel in enumerate(layout.panels):
        shares = [drawing.boxes[other].clip(panel.box).area / drawing.boxes[other].area for other in range(4)]
        assert shares == pytest.approx([float(other == place) for other in range(4)], abs=0.03)
        assert panel.box.holds_centre_of(drawing.boxes[panel.label])


def test_a_shaded_table_over_a_chart_is_a_table_and_no_panel():
    table = draw_table(size=20, margin=0).image
    table = ImageChops.multiply(table, Image.new("RGB", table.size, "#dddddd"))
    chart = ImageOps.expand(draw_bars().image, 2, "black")
    page = Image.new("RGB", (chart.width + 120, table.height + chart.height + 160), "white")
    page.paste(table, (60, 60))
    page.paste(chart, (60, table.height + 100))
    document = relook.read(page)
    assert [list(map(list, found.data.rows)) for found in document.tables] == [ROWS] and len(document.charts) == 1


def test_panels_without_titles_are_found():
    layout = relook.read_layout(draw_figure(["", "", ""], (3, 1)).image)
    assert [panel.label for panel in layout.panels] == ["", "", ""]


@pytest.mark.parametrize("panel", ["accuracy", "#2"])
def test_a_panel_is_read_as_a_chart_with_boxes_on_the_whole_figure(panel):
    drawing = draw_figure()
    layout = relook.read_layout(drawing.image, panel=panel)
    assert layout.kind == "vbar"
    assert layout.to_pandas().values.tolist() == [["One", 3], ["Two", 7], ["Three", 5]]
    assert all(drawing.boxes[1].holds_centre_of(category.box) for category in layout.categories)


def test_an_unknown_panel_is_an_error_that_lists_the_real_ones():
    with pytest.raises(relook.InputError, match="Memory"):
        relook.read_layout(draw_figure().image, panel="Money")
    with pytest.raises(relook.InputError, match="no panels"):
        relook.read_layout(draw_bars().image, panel="Loss")


def test_several_pies_are_panels_and_not_one_pie():
    drawing = draw_figure(["North", "South", "West"], (1, 3), pies=True)
    assert [panel.label for panel in relook.read_layout(drawing.image).panels] == ["North", "South", "West"]
    slices = relook.read_layout(drawing.image, panel="South").categories
    assert sorted(piece.label.capitalize() for piece in slices) == ["One", "Three", "Two"]


def test_long_titles_are_told_apart_by_the_words_in_which_they_differ():
    titles = [
        f"({tag}) {mask} mask, head size {size}"
        for tag, mask, size in zip("abcd", ["Without"] * 2 + ["With"] * 2, [64, 128] * 2, strict=True)
    ]
    panels = [Region(title, Box(10 * at, 0, 10 * at + 9, 9)) for at, title in enumerate(titles)]
    assert named_panel("With mask and head size 64, how fast is Triton at 4k?", panels) == (
        panels[2],
        "how fast is Triton at 4k?",
    )
    assert named_panel("How fast is Triton with a mask?", panels) is None


def test_a_receipt_on_its_side_with_a_logo_and_a_bar_code_is_text_and_not_a_figure():
    lines = [("12 Mill Lane", ""), ("40219 Leeds", ""), ("", "EUR"), ("PARSLEY", "0,99"), ("ONIONS", "2,40")]
    lines += [("TOTAL", "3,39"), ("Cash", "5,00"), ("Change", "1,61"), ("Tax 7%   3,17   0,22", "3,39")]
    lines += [("04.12.2014  11:26", "No. 1433"), ("Till 3", "Op. 2626")]
    chance, receipt, y = random.Random(3), Image.new("RGB", (440, 1030), (238, 238, 244)), 200
    pen, small = ImageDraw.Draw(receipt), font("DejaVuSansMono", 18)
    pen.rectangle((60, 95, 380, 185), "gray")
    pen.text((220, 140), "MART", "black", font("DejaVuSans", 80), "mm")
    for left, right in lines:
        pen.text((25, y), left, "black", small)
        pen.text((415, y), right, "black", font("DejaVuSans", 20), "ra")
        y += chance.choice([28, 30, 50])
    pen.rectangle((40, y - 5, 200, y + 80), "black")
    pen.text((220, y + 160), "Thank you for shopping", "black", font("DejaVuSans", 20), "mm")
    markdown = relook.read(receipt.rotate(90, expand=True)).to_markdown()
    assert "PARSLEY" in markdown and "Figure" not in markdown
