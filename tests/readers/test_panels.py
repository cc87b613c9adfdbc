import pytest

import relook
from relook.engine.panels import named_panel
from relook.geometry import Box, Region

from drawings.charts import LOOKS, OTHER_LOOKS, draw_bars, draw_figure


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
