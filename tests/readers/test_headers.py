import pytest
from PIL import ImageDraw

import relook

from drawings.pdfs import Pdf
from drawings.tables import ROWS, draw_table, font

BODY = [
    ["North", "12.5", "14.1", "310", "295"],
    ["South", "9.8", "11.0", "275", "301"],
    ["West", "7.2", "8.4", "96", "120"],
]


def with_headings(style, tier):
    """Two headings, each centred over two columns, as a spreadsheet merges them or as a journal underlines them."""
    drawing = draw_table(["", "", "", "", ""], [["", *tier], *BODY], style=style)
    pen, pad = ImageDraw.Draw(drawing.image), 12
    lefts = [drawing.boxes[1, column].x1 - pad for column in range(5)] + [drawing.image.width - 17]
    top, cut, under = 16, 47, drawing.boxes[1, 0].y1 - 9
    for heading, (left, middle, right) in (("Price", lefts[1:4]), ("Volume", lefts[3:6])):
        if style == "grid":
            pen.rectangle((middle - 3, top + 1, middle + 3, cut - 1), fill="white")
        else:
            pen.line((left + 8, cut, right - 8, cut), fill="black")
        pen.text(((left + right) / 2, (top + cut) / 2), heading, "black", font("DejaVuSans", 15), anchor="mm")
    for y in () if style == "grid" else (top, under, drawing.image.height - 17):
        pen.line((lefts[0], y, lefts[-1], y), fill="black")
    return drawing.image


@pytest.mark.parametrize(
    ("style", "tier"),
    [
        ("grid", ["Spring", "Autumn"] * 2),
        ("grid", ["2023", "2024"] * 2),
        ("borderless", ["Spring", "Autumn"] * 2),
        ("borderless", ["Week 1", "Week 12"] * 2),
    ],
)
def test_a_header_of_two_rows_gives_joined_labels(style, tier):
    data = relook.read_layout(with_headings(style, tier)).data
    headings = ["Price", "Price", "Volume", "Volume"]
    assert list(data.columns) == ["", *map(" ".join, zip(headings, tier, strict=True))]
    assert list(map(list, data.rows)) == BODY


@pytest.mark.parametrize("style", ["grid", "borderless"])
def test_with_no_header_the_first_row_is_data(style):
    data = relook.read_layout(draw_table([], ROWS, style=style).image).data
    assert (data.columns, list(map(list, data.rows))) == (("",) * 4, ROWS)


def test_years_over_figures_are_a_header():
    data = relook.read_layout(draw_table(["Region", "2021", "2022", "2023", "2024"], BODY).image).data
    assert (data.columns[1], list(map(list, data.rows))) == ("2021", BODY)


def test_a_close_first_column_with_no_header_stays_a_column():
    rows = [["Samples taken from the northern well", "679"], ["Positive", "394"], ["Negative", "220"], ["Lost", "65"]]
    drawing = draw_table(["", "Count"], rows, style="booktabs")
    cut = drawing.boxes[0, 1].x1
    drawing.image.paste(drawing.image.crop((cut - 2, 0, *drawing.image.size)), (cut - 14, 0))
    assert list(map(list, relook.read_layout(drawing.image).data.rows)) == rows


def test_each_of_two_headings_keeps_to_its_own_columns():
    rows = [
        ["", "2022", "2023", "2022", "2023"],
        *([name, "93,363", "105,514", "315,880", "352,828"] for name in ("Sales", "Costs", "Income")),
    ]
    pdf = Pdf().table([[""] * 5, *rows], y=103, step=70, has_header=False)
    (table,) = relook.read(
        pdf.text("Three months ended", 164, 102).text("Twelve months ended", 302, 102).bytes()
    ).tables
    assert table.data.columns[1:] == tuple(
        f"{n} months ended {year}" for n in ("Three", "Twelve") for year in (2022, 2023)
    )
