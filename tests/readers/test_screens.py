"""Tables as terminals, spreadsheets and web pages show them."""

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import relook

from drawings.tables import COLUMNS, ROWS, draw_table, font, unspaced

WIDTHS = [max(map(len, column)) for column in zip(COLUMNS, *ROWS, strict=True)]
BAR = "-+-".join("-" * width for width in WIDTHS)
HEADER, *BODY = (" | ".join(map(str.ljust, row, WIDTHS)) for row in [COLUMNS, *ROWS])
TYPED = {
    "boxed": ["> select * from riders;", f"+-{BAR}-+", f"| {HEADER} |", f"+-{BAR}-+"]
    + [f"| {row} |" for row in BODY]
    + [f"+-{BAR}-+", "5 rows in set"],
    "open": [f" {HEADER}", f"-{BAR}-", *(f" {row}" for row in BODY), "(5 rows)"],
    "markdown": [f"| {HEADER} |", f"|-{BAR.replace('+', '|')}-|", *(f"| {row} |" for row in BODY)],
    "underlined": [line.replace("|", " ").replace("-+-", "   ") for line in [HEADER, BAR, *BODY]],
}


def cells(image):
    data = relook.read_layout(image).data
    return [list(data.columns), *map(list, data.rows)]


def edges(drawing):
    """Of the columns and the rows, for text set flush left."""
    xs = [min(box.x1 for (_, at), box in drawing.boxes.items() if at == column) - 12 for column in range(len(COLUMNS))]
    ys = [drawing.boxes[row, 0].y1 - 9 for row in range(-1, len(ROWS))]
    return [*xs, drawing.image.width - 16], [*ys, drawing.image.height - 16]


@pytest.mark.parametrize("size", [15, 28])
@pytest.mark.parametrize("style", TYPED)
def test_typed_borders_are_rules_and_not_text(style, size):
    screen = Image.new("RGB", (32 * size, 17 * size), "#1e1e1e")
    for number, line in enumerate(TYPED[style]):
        at = (10, 8 + round(1.3 * size) * number)
        ImageDraw.Draw(screen).text(at, line, "#dddddd", font("DejaVuSansMono", size))
    # Large letters of one width stand as far apart as words.
    assert unspaced(cells(screen)) == unspaced([COLUMNS, *ROWS])


@pytest.mark.parametrize(("dash", "gap"), [(1, 1), (1, 3), (3, 3), (6, 3)])
def test_dotted_and_dashed_borders_are_rules(dash, gap):
    drawing = draw_table(style="borderless")
    pen, (xs, ys) = ImageDraw.Draw(drawing.image), edges(drawing)
    for y in ys:
        for x in range(xs[0], xs[-1] - dash, dash + gap):
            pen.line((x, y, x + dash - 1, y), "#444444")
    for x in xs:
        for y in range(ys[0], ys[-1] - dash, dash + gap):
            pen.line((x, y, x, y + dash - 1), "#444444")
    assert cells(drawing.image) == [COLUMNS, *ROWS]


def test_leaders_are_left_out_and_decimal_points_are_not():
    names, prices = ["Harbour Supply", "Quartz", "Willow Works", "Ember"], ["19.50", "4.25", "120.00", "0.99"]
    rows = [[name + " ." * (22 - len(name)), price, "1"] for name, price in zip(names, prices, strict=True)]
    found = cells(draw_table(["Name", "Price", "Rank"], rows, style="borderless").image)
    assert found[1:] == [[name, price, "1"] for name, price in zip(names, prices, strict=True)]


def test_a_spreadsheet_loses_its_letters_numbers_and_empty_cells():
    rows = [[str(at), *row, "", ""] for at, row in enumerate([COLUMNS, *ROWS, [""] * 4, [""] * 4], 1)]
    assert cells(draw_table(["", *"ABCDEF"], rows, margin=0).image) == [COLUMNS, *ROWS]


def test_a_data_frame_keeps_columns_named_by_letters():
    rows = [[str(at), *row[1:]] for at, row in enumerate(ROWS)]
    assert cells(draw_table(["", *"ABC"], rows).image) == [["", *"ABC"], *rows]


def test_a_heat_map_keeps_the_names_that_stand_outside_its_colours():
    drawing = draw_table(style="borderless")
    (xs, ys), tints = edges(drawing), Image.new("RGB", drawing.image.size, "white")
    for row in range(1, len(ys) - 1):
        for column in (2, 3):
            colour = f"hsl({(row * 7 + column * 3) % 10 * 12}, 75%, 70%)"
            ImageDraw.Draw(tints).rectangle((xs[column], ys[row], xs[column + 1] - 1, ys[row + 1] - 1), colour)
    assert cells(ImageChops.multiply(drawing.image, tints)) == [COLUMNS, *ROWS]


def test_a_sidebar_is_not_a_column():
    window = Image.new("RGB", (620, 300), "white")
    window.paste(draw_table(style="underlined").image, (170, 30))
    pen = ImageDraw.Draw(window)
    pen.rectangle((0, 0, 150, 300), "#1f2a44")
    for number, name in enumerate(["Home", "Orders", "Customers", "Reports", "Settings"]):
        pen.text((16, 20 + 41 * number), name, "#ccddee", font("DejaVuSans", 15))
    assert cells(window) == [COLUMNS, *ROWS]


def test_a_spreadsheets_frame_parts_the_columns_of_a_coloured_table():
    """Its headers stand at the left of their cells, and so nearer to the figures of the column before."""
    grid = [
        ["Zone", "Q1", "Q2", "Q3"],
        ["North", "100", "30", "75"],
        ["South", "55", "10", "62"],
        ["East", "20", "15", "40"],
    ]
    screen = Image.new("RGB", (560, 190), "white")
    pen, letters = ImageDraw.Draw(screen), font("DejaVuSans", 15)
    for at, name in enumerate("ABCD"):
        pen.text((100 + 120 * at, 16), name, "black", letters, anchor="mm")
        pen.line((40 + 120 * at, 0, 40 + 120 * at, 32), "grey")
    for number, row in enumerate(grid):
        y = 48 + 32 * number
        pen.rectangle((40, y - 16, 520, y + 16), "#dde6f3" if number % 2 else "white")
        pen.text((20, y), str(number + 1), "black", letters, anchor="mm")
        for at, text in enumerate(row):
            pen.text(
                (44 + 120 * at + 112 * text.isdigit(), y),
                text,
                "black",
                letters,
                anchor="rm" if text.isdigit() else "lm",
            )
    assert cells(screen) == grid


def price_list(face, size, strike):
    """Each line is a label, a first value, and a second."""
    type_, image = font(face, size), Image.new("RGB", (30 * size, 12 * size), "white")
    pen = ImageDraw.Draw(image)
    for row, (label, old, new) in enumerate(
        [("Subtotal: ", "$149.00", " $119.00"), ("Notice: ", "30 days", " 44 days")]
    ):
        x, y = 2 * size, (4 + 3 * row) * size
        pen.text((x, y), label + old + new, "black", type_, anchor="ls")
        start, level = x + type_.getlength(label), y - round(0.3 * size) if strike else y + 2
        pen.line((start, level, start + type_.getlength(old) - 1, level), "black", max(1, size // 14))
    return image


@pytest.mark.parametrize(("face", "size"), [("DejaVuSans", 15), ("DejaVuSerif", 22), ("DejaVuSans-Bold", 28)])
def test_a_struck_out_value_in_a_picture_is_shown_but_is_not_the_answer(face, size):
    document = relook.read(price_list(face, size, strike=True))
    assert "~~$149.00~~ $119.00" in document.to_markdown() and "~~30 days~~ 44 days" in document.to_markdown()
    assert relook.ask(document, "What is the subtotal?").text == "$119.00"


@pytest.mark.parametrize("size", [12, 16, 28])
def test_underlines_and_the_touching_bars_of_letters_strike_nothing_out(size):
    assert "~~" not in relook.read(price_list("DejaVuSans-Bold", size, strike=False)).to_markdown()
    table = draw_table(
        ["Size", "Fee"], [["44", "4-4"], ["444", "1,444"], ["see", "++"]], face="DejaVuSansMono-Bold", size=size
    )
    assert "~~" not in relook.read(table.image).to_markdown()


@pytest.mark.parametrize("size", [13, 15, 18])
def test_blurred_letters_that_touch_are_not_struck_out(size):
    rows = [["with red rice", "4.95"], ["off the bone", "3.35"], ["hot sauce", "8.88"]]
    image = draw_table(["Dish", "Price"], rows, face="DejaVuSans-Bold", size=size).image
    assert "~~" not in relook.read(image.filter(ImageFilter.GaussianBlur(size / 16))).to_markdown()
