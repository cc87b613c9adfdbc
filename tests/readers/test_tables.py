import numpy as np
import pytest
from PIL import Image, ImageDraw

import relook

from drawings.tables import COLUMNS, ROWS, STYLES, WORDS, draw_table, font, random_table


def cells(layout):
    return [list(row) for row in layout.data.rows]


def unspaced(rows):
    """Hinted at some sizes, letters stand as far apart as words."""
    return [[cell.replace(" ", "") for cell in row] for row in rows]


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
    assert unspaced([layout.data.columns, *layout.data.rows]) == unspaced([drawing.columns, *drawing.rows])
    assert_boxes_isolate_their_cells(layout, drawing)


@pytest.mark.parametrize("style", ["grid", "borderless"])
def test_small_marks_are_read_exactly(style):
    rows = [["Café Noël", "-3.5", "007", "1"], ["Zürich", "0,25", "010", ""], ["Quinoa", "-0.8", "-", "0"]]
    assert cells(relook.read_layout(draw_table(["Name", "Change", "Code", "Rank"], rows, style=style).image)) == rows


@pytest.mark.parametrize("size", [16, 22])
def test_capitals_keep_their_accents_and_are_told_from_l(size):
    names = ["Émile Roux", "Úrsula Vega", "Ian Duthie", "Ivan Lendl", "Åsa Berg", "Óscar Ruiz"]
    rows = [[name, str(rank)] for rank, name in enumerate(names, 1)]
    assert cells(relook.read_layout(draw_table(["Name", "Rank"], rows, size=size).image)) == rows


def test_a_minus_that_touches_a_four_is_kept():
    rows = [["North", "-44.87", "44.87"], ["South", "4", "-4"], ["West", "-40.2", "41"]]
    assert cells(relook.read_layout(draw_table(COLUMNS[:3], rows, face="STIXGeneral", size=13).image)) == rows


def test_a_very_tall_screenshot_loses_no_row():
    rows = [[WORDS[number % len(WORDS)], str(number), f"{number * 37 % 101}%"] for number in range(400)]
    assert cells(relook.read_layout(draw_table(["Name", "Number", "Share"], rows, style="striped").image)) == rows


@pytest.mark.parametrize("style", ["grid", "booktabs"])
def test_small_print_is_read(style):
    large = draw_table(style=style, size=32).image
    layout = relook.read_layout(large.resize((large.width // 4, large.height // 4), Image.Resampling.LANCZOS))
    assert cells(layout) == ROWS
    assert layout.text_height < 7


def test_a_terminal_table_drawn_with_box_characters():
    lines = ["┌───────┬──────┐", "│ NAME  │ AGE  │", "├───────┼──────┤", "│ web-1 │ 12d  │", "│ cache │ 3h   │"]
    screen = Image.new("RGB", (220, 150), "black")
    for number, line in enumerate([*lines, "│ queue │ 45m  │", "└───────┴──────┘"]):
        ImageDraw.Draw(screen).text((10, 6 + 19 * number), line, "#33ff66", font("DejaVuSansMono", 17))
    layout = relook.read_layout(screen)
    assert (layout.data.columns, cells(layout)) == (
        ("NAME", "AGE"),
        [["web-1", "12d"], ["cache", "3h"], ["queue", "45m"]],
    )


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
    assert frame["Share"].tolist() == [12, 40]
    assert frame.attrs["units"] == {"Share": "%"}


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
