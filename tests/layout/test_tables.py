import numpy as np
import pytest
from PIL import Image, ImageDraw

import relook

from drawings.tables import COLUMNS, ROWS, STYLES, WORDS, draw_table, font, random_table


def cells(layout):
    return [list(row) for row in layout.data.rows]


def assert_boxes_isolate_their_cells(layout, drawing):
    for (row, column), box in drawing.boxes.items():
        assert [at for at, found in enumerate(layout.columns) if found.box.holds_centre_of(box)] == [column]
        assert [at for at, found in enumerate(layout.rows) if found.box.holds_centre_of(box)] == [row] * (row >= 0)


@pytest.mark.parametrize("style", STYLES)
def test_every_style_gives_the_same_cells_without_title_or_note(style):
    drawing = draw_table(style=style, title="Season results", note="Source: the organisers")
    layout = relook.read_layout(drawing.image)
    assert (layout.kind, list(layout.data.columns), cells(layout)) == ("table", COLUMNS, ROWS)
    assert [row.label for row in layout.rows] == [row[0] for row in ROWS]
    assert layout.confidence > 0.9
    assert_boxes_isolate_their_cells(layout, drawing)


@pytest.mark.parametrize("seed", range(18))
def test_generated_tables_are_read_whole(seed):
    drawing = random_table(seed)
    layout = relook.read_layout(drawing.image)
    assert (list(layout.data.columns), cells(layout)) == (drawing.columns, drawing.rows)
    assert_boxes_isolate_their_cells(layout, drawing)


@pytest.mark.parametrize("style", ["grid", "borderless"])
def test_small_marks_are_read_exactly(style):
    rows = [["Café Noël", "-3.5", "007", "1"], ["Zürich", "0,25", "010", ""], ["Quinoa", "-0.8", "-", "0"]]
    assert cells(relook.read_layout(draw_table(["Name", "Change", "Code", "Rank"], rows, style=style).image)) == rows


def test_a_merged_cell_is_repeated_in_each_place():
    rows = [["Anna Peeters", "Belgium", "3", "120"], ["Lotte Claes", "", "5", "87"], ["Eva Novak", "Italy", "2", "96"]]
    drawing = draw_table(rows=rows)
    left, right, top, below = (drawing.boxes[place] for place in [(0, 1), (0, 2), (0, 0), (1, 0)])
    ImageDraw.Draw(drawing.image).rectangle((left.x1 - 11, top.y2 + 2, right.x1 - 13, below.y1 - 2), fill="white")
    layout = relook.read_layout(drawing.image)
    assert [row[1] for row in layout.data.rows] == ["Belgium", "Belgium", "Italy"]
    assert layout.rows[1].keep[0].holds_centre_of(left)


def test_numeric_columns_convert_only_where_nothing_is_lost():
    rows = [["007", "1,204", "-3.5", "12%"], ["012", "98", "", "40%"]]
    frame = relook.read_layout(draw_table(["Code", "Count", "Change", "Share"], rows).image).to_pandas()
    assert frame["Code"].tolist() == ["007", "012"]
    assert frame["Count"].tolist() == [1204, 98]
    assert frame["Change"].isna().tolist() == [False, True]
    assert frame["Change"][0] == -3.5
    assert frame["Share"].tolist() == ["12%", "40%"]


@pytest.mark.parametrize("columns", [1, 2])
def test_prose_is_not_a_table(columns):
    page, chance = Image.new("RGB", (480 * columns, 420), "white"), np.random.default_rng(1)
    for column in range(columns):
        for line in range(18):
            text = " ".join(chance.choice(WORDS, 7)).lower()
            ImageDraw.Draw(page).text((20 + 480 * column, 20 + 21 * line), text, "black", font("DejaVuSerif", 14))
    assert relook.read_layout(page).kind == "other"


@pytest.mark.parametrize(
    "picture",
    [
        Image.new("RGB", (1, 1)),
        Image.new("RGB", (3000, 30), "white"),
        Image.new("RGB", (400, 300), "white"),
        Image.fromarray(np.random.default_rng(0).integers(0, 255, (300, 400, 3), dtype=np.uint8)),
        Image.radial_gradient("L"),
    ],
)
def test_a_picture_with_no_structure_is_other(picture):
    layout = relook.read_layout(picture)
    assert layout.kind == "other"
    with pytest.raises(relook.InputError, match="no cells"):
        layout.to_pandas()
