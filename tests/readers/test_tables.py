import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

import relook
from relook.document.elements import DOUBTFUL
from relook.document.layout import UNREADABLE

from drawings import pdfs
from drawings.pdfs import HEIGHT, Pdf
from drawings.tables import COLUMNS, ROWS, STYLES, WORDS, draw_table, font, random_table, unspaced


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


def test_a_table_of_words_with_no_header_keeps_its_first_row():
    rows = [["Anna", "Oslo", "nurse"], ["Boris", "Cork", "pilot"], ["Chen", "Hull", "baker"], ["Dara", "Oslo", "nurse"]]
    (table,) = relook.read(Pdf().table(rows, has_header=False).bytes()).tables
    assert list(map(list, table.data.rows)) == rows


def test_one_name_in_another_script_is_not_read_as_latin_letters():
    rows = [["Ines Duarte", "12"], ["Носов", "9"], ["Tom Hardy", "7"], ["Mia Berg", "5"], ["Omar Aziz", "3"]]
    names = [row[0] for row in relook.read_layout(draw_table(["Name", "Wins"], rows).image).data.rows]
    assert names in ([name if name.isascii() else said for name, _ in rows] for said in ("Носов", UNREADABLE))


def test_a_thick_rule_beside_a_figure_is_not_a_digit():
    rows = [["Allergy", "15"], ["Asthma", "9"], ["Fatigue", "25"], ["Fracture", "5"]]
    drawing = draw_table(["Illness", "Cases"], rows, style="borderless")
    for row in range(len(rows)):
        box = drawing.boxes[row, 1]
        ImageDraw.Draw(drawing.image).rectangle((box.x2 + 2, box.y1 - 14, box.x2 + 5, box.y2 + 14), "black")
    assert list(map(list, relook.read_layout(drawing.image).data.rows)) == rows


def test_a_figure_keeps_its_leading_point():
    rows = [["Age", "1.5%"], ["Gender", ".4%"], ["Language", ".6%"], ["Religion", ".2%"]]
    assert list(map(list, relook.read_layout(draw_table(["Cause", "Share"], rows).image).data.rows)) == rows


def test_grids_that_are_ruled_each_on_its_own_are_so_many_tables():
    pdf, tables = (
        Pdf(),
        [[[f"Topic {name}", "Calls"], *([f"Port {name}{n}", f"{n}7"] for n in range(1, 9))] for name in "AB"],
    )
    for left, rows in zip((72, 222), tables, strict=True):
        pdf.table(rows, x=left, step=80)
        pdf.canvas.grid([left - 3, left + 70, left + 131], [HEIGHT - 107 - 17 * row for row in range(len(rows) + 1)])
    assert list(map(pdfs.cells, relook.read(pdf.bytes()).tables)) == tables


def test_letters_that_ocr_does_not_know_are_not_dropped_in_silence():
    names = ["Nguyễn Thị Hường", "Trần Đức Thắng", "Phạm Quỳnh Diệp", "Lê Hữu Phước", "Đỗ Mỹ Lệ"]
    (table,) = relook.read(draw_table(["Tên", "Điểm"], [[name, "8"] for name in names]).image).tables
    read = [cell for cell in table.cells if cell.row >= 0 and cell.column == 0]
    assert [
        cell.text for cell, name in zip(read, names, strict=True) if cell.text != name and cell.confidence >= DOUBTFUL
    ] == []
    assert table.confidence < 0.5 and "Vietnamese" in table.layout().warning


def test_a_lone_question_mark_is_not_a_two():
    rows = [["1934", "6th", "?"], ["1935", "2nd", "2"], ["1936", "4th", "?"], ["1937", "1st", "7"]]
    assert cells(relook.read_layout(draw_table(["Year", "Place", "Cup"], rows, size=13).image)) == rows


def test_a_cell_whose_mark_was_not_read_is_doubtful():
    rows = [["1934", "6th", "4"], ["1935", "2nd", ""], ["1936", "4th", "9"], ["1937", "1st", "7"]]
    image = draw_table(["Year", "Place", "Cup"], rows, size=18).image
    (part,) = relook.read(image).tables[0].parts
    place = part.rows[1].box.clip(part.columns[2].box)
    ImageDraw.Draw(image).regular_polygon((place.cx, place.cy, 7), 3, 180, fill="black")
    (table,) = relook.read(image).tables
    assert table.cell_at(1, 2).confidence < 0.9 and table.confidence < 0.9


def test_a_raised_digit_in_a_picture_does_not_join_its_number():
    rows = [["Anna", "3", "41000"], ["Marco", "5", "98765"], ["Lotte", "2", "38000¹"]]
    (table,) = relook.read(draw_table(["Name", "Grade", "Salary"], rows, size=20).image).tables
    assert (table.cell_at(2, 2).text, table.cell_at(2, 2).value) == ("38000¹", 38000)


def test_a_stamp_over_a_table_stays_out_of_its_cells():
    image = draw_table(size=22).image
    stamp = Image.new("RGB", (220, 220), "white")
    pen = ImageDraw.Draw(stamp)
    pen.ellipse((6, 6, 214, 214), outline="#d05050", width=5)
    pen.text((110, 110), "RECEIVED", "#d05050", font("DejaVuSans", 36), anchor="mm")
    place = (image.width - 240, 10, image.width - 20, 230)
    image.paste(ImageChops.multiply(image.crop(place), stamp.rotate(15, fillcolor="white")), place)
    assert cells(relook.read(image).tables[0]) == ROWS


@pytest.mark.parametrize("size", [13, 16])
def test_the_lines_of_a_tall_cell_are_one_cell_though_each_stands_level_with_a_row(size):
    groups = [(["All-Africa", "Games"], ["2007", "2008"])]
    groups += [([name], [year]) for name, year in (("Tom Hale", "2010"), ("Ines Roca", "2011"), ("Mia Lund", "2012"))]
    step, xs = 2 * size, [size * at for at in (1, 6, 16, 23)]
    image = Image.new("RGB", (24 * size, 10 * step), "white")
    pen, y = ImageDraw.Draw(image), step

    def cell(column, top, rows, lines):
        pen.rectangle((xs[column], top, xs[column + 1], top + rows * step), outline="grey")
        middle = (xs[column] + xs[column + 1]) / 2, top + rows * step / 2
        pen.text(middle, "\n".join(lines), "black", font("DejaVuSans", size), "mm", round(0.3 * size), "center")

    for column, name in enumerate(["Year", "Judges", "Viewers"]):
        cell(column, y, 1, [name])
    for judges, years in groups:
        cell(1, y + step, len(years), judges)
        for year in years:
            y += step
            cell(0, y, 1, [year])
            cell(2, y, 1, [f"{year[-2:]}.5"])
    rows = relook.read_layout(image).data.rows
    assert [row[1] for row in rows] == [" ".join(judges) for judges, years in groups for _ in years]
