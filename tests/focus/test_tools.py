import inspect

import numpy as np
import pytest
from PIL import Image

import relook
from relook import focus

from drawings.charts import draw_bars

TARGETS = ["columns", "rows", "x_values", "y_values", "subplots"]
BOXES = {name: {"x1": 10 + 40 * at, "y1": 10, "x2": 50 + 40 * at, "y2": 50} for at, name in enumerate("ABC")}


def speckled(paper):
    image = Image.new("RGB", (140, 60), paper)
    for x in range(20, 130, 40):
        image.paste((0, 128, 0), (x, 20, x + 12, 32))
    return image


@pytest.mark.parametrize("target", TARGETS)
def test_highlight_tints_only_the_chosen_region(target):
    image = speckled("white")
    edited = np.array(getattr(focus, f"focus_on_{target}_with_highlight")(image, ["B"], BOXES))
    assert edited[12, 52].tolist() == [255, 205, 205]
    assert edited[25, 65].tolist() == [50, 103, 0]
    edited[10:50, 50:90] = np.array(image)[10:50, 50:90]
    assert (edited == np.array(speckled("white"))).all()


@pytest.mark.parametrize("target", TARGETS)
def test_draw_changes_only_the_outline(target):
    image = speckled("white")
    edited = np.array(getattr(focus, f"focus_on_{target}_with_draw")(image, ["B"], BOXES))
    outline = np.zeros((60, 140), bool)
    outline[10:50, 50:90], outline[12:48, 52:88] = True, False
    assert ((edited != np.array(image)).any(axis=2) == outline).all()
    assert (edited[outline] == (255, 0, 0)).all()


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("paper", "cover"), [((240, 240, 230), (255, 255, 255)), ((20, 24, 40), (20, 24, 40))])
def test_mask_blanks_the_others_in_white_or_a_dark_background(target, paper, cover):
    image = speckled(paper)
    edited = getattr(focus, f"focus_on_{target}_with_mask")(image, ["B"], BOXES)
    expected = np.array(speckled(paper))
    expected[10:50, 10:50] = expected[10:50, 90:130] = cover
    assert (np.array(edited) == expected).all()
    assert image == speckled(paper)


@pytest.mark.parametrize("target", TARGETS)
def test_arguments_have_the_names_of_the_paper(target):
    names = list(inspect.signature(getattr(focus, f"focus_on_{target}_with_mask")).parameters)
    assert names == ["image", f"{target}_to_focus_on", f"all_{target}_bounding_boxes"]


@pytest.mark.parametrize("box", [(50, 10, 90, 50), [90, 50, 50, 10], (50 / 140, 10 / 60, 90 / 140, 50 / 60)])
def test_a_box_may_be_four_numbers_or_shares(box):
    expected = focus.focus_on_rows_with_highlight(speckled("white"), ["B"], BOXES)
    assert focus.focus_on_rows_with_highlight(speckled("white").convert("RGBA"), "B", {"B": box}) == expected


@pytest.mark.parametrize("boxes", [{}, None, {"B": {"x1": 1}}, {"B": (500, 500, 600, 600)}, {"B": [float("nan")] * 4}])
def test_unusable_boxes_are_a_clear_error(boxes):
    with pytest.raises(relook.InputError, match="box"):
        focus.focus_on_rows_with_mask(speckled("white"), ["B"], boxes)


def test_overlapping_highlights_tint_once():
    edited = focus.focus_on_rows_with_highlight(speckled("white"), ["A", "B"], {"A": (2, 2, 9, 9), "B": (2, 2, 12, 12)})
    assert edited.getpixel((4, 4)) == (255, 205, 205)


def test_mask_keeps_a_slanted_label_that_reaches_under_its_neighbour():
    labels = [f"{name} of the northern valley" for name in ("Apples", "Pears", "Plums", "Cherries", "Figs", "Dates")]
    drawing = draw_bars(labels, {"Value": [4, 6, 5, 3, 7, 2]}, turn=30)
    boxes = focus.bounding_boxes(relook.read_layout(drawing.image), "x_values")
    edited = np.array(focus.focus_on_x_values_with_mask(drawing.image, [labels[3]], boxes))
    label = drawing.boxes[labels[3]]
    start = (slice(label.y2 - 22, label.y2), slice(label.x1, label.x1 + 22))
    assert label.x1 + 22 < boxes[labels[3]]["x1"]
    assert (edited[start].min(axis=2) < 128).sum() == (np.array(drawing.image)[start].min(axis=2) < 128).sum() > 0


def test_mask_of_wide_bars_on_a_dark_chart_is_not_the_colour_of_the_bars():
    drawing = draw_bars(series={"Value": [98, 97, 99, 96, 98]}, look="dark_background", horizontal=True)
    boxes = focus.bounding_boxes(relook.read_layout(drawing.image), "y_values")
    edited = np.array(focus.focus_on_y_values_with_mask(drawing.image, ["Pears"], boxes))
    assert (edited[drawing.boxes["Figs", "Value"].grown(-3, 0).slices] == 0).all()
