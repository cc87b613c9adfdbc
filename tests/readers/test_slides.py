"""Charts as a results deck draws them: in a PDF, with labels on the marks and no value axis."""

import io

import matplotlib
import pytest
from matplotlib.figure import Figure

import relook
from relook.geometry import Box
from relook.readers.pdf.barred import labelled_bars
from relook.readers.printed import Word

QUARTERS = ["1Q23", "2Q23", "3Q23", "4Q23", "1Q24"]
REVENUE, MARGINS = [1022, 1004, 1060, 1110, 1185], [31.2, 29.8, 33.5, 34.1, 36.0]
DOLLARS = [f"${value:,}" for value in REVENUE]


def slide(*draws):
    with matplotlib.rc_context({"pdf.fonttype": 42, "font.size": 13}):
        figure = Figure((10, 5.6))
        figure.text(0.04, 0.92, "Quarterly results", size=22)
        for at, draw in enumerate(draws):
            axes = figure.add_axes((0.06 + at * 0.92 / len(draws), 0.2, 0.85 / len(draws), 0.55), yticks=[])
            axes.spines[["top", "left", "right"]].set_visible(False)
            axes.tick_params(length=0)
            draw(axes)
        figure.savefig(file := io.BytesIO(), format="pdf")
    return relook.read(file.getvalue())


def bars(axes, lengths=REVENUE, labels=DOLLARS, **look):
    drawn = axes.bar(QUARTERS[: len(lengths)], lengths, 0.6, label="Net revenue", **{"color": "#14467a"} | look)
    axes.bar_label(drawn, labels, padding=3)
    return drawn


def values(chart, column=1):
    return [row[column] for row in chart.as_shown.rows]


def test_bars_of_nearly_one_length_are_a_chart_and_not_a_table():
    lengths = [1022, 1004, 1010, 1015, 1019]
    document = slide(lambda axes: bars(axes, lengths, [f"${value:,}" for value in lengths]))
    assert values(document.charts[0]) == ["$1,022", "$1,004", "$1,010", "$1,015", "$1,019"] and not document.tables


@pytest.mark.parametrize("lengths", [[122, 104, 160, 210, 285], [0, 0, 1060, 1110, 1185], [5, 9, 1060, 1110, 1185]])
def test_a_label_is_the_value_however_long_its_bar_is_drawn(lengths):
    (chart,) = slide(lambda axes: bars(axes, lengths)).charts
    assert values(chart) == DOLLARS


def test_brackets_are_a_minus():
    (chart,) = slide(
        lambda axes: (bars(axes, [-16, -6, 2, 6, 10], ["(16)%", "(6)%", "2%", "6%", "10%"]), axes.set_ylim(-22, 14))
    ).charts
    assert chart.to_pandas()["Value"].tolist() == [-16, -6, 2, 6, 10] and not chart.estimates


def with_line(axes, limits, is_labelled=True):
    drawn, right = bars(axes, color="#8db8e0"), axes.twinx()
    (line,) = right.plot(QUARTERS, MARGINS, "o-", color="#d0500a", lw=2.5, label="Operating margin")
    right.axis("off")
    axes.set_ylim(0, 1900)
    right.set_ylim(limits)
    for quarter, margin in zip(QUARTERS, MARGINS, strict=True) if is_labelled else ():
        right.annotate(f"{margin}%", (quarter, margin), (0, 9), textcoords="offset points", ha="center")
    axes.legend(handles=[drawn, line], loc="upper center", bbox_to_anchor=(0.5, -0.045), ncols=2, frameon=False)


@pytest.mark.parametrize("limits", [(0, 38), (24, 52)], ids=["above the bars", "across the bars"])
def test_a_line_over_bars_is_a_series_and_the_legend_is_no_category(limits):
    (chart,) = slide(lambda axes: with_line(axes, limits)).charts
    assert chart.data.columns[1:] == ("Net revenue", "Operating margin")
    assert [values(chart, at) for at in range(3)] == [QUARTERS, DOLLARS, [f"{margin}%" for margin in MARGINS]]


def test_a_line_with_no_labels_and_no_axis_is_said_to_be_left_out():
    (chart,) = slide(lambda axes: with_line(axes, (24, 52), is_labelled=False)).charts
    assert values(chart) == DOLLARS and chart.left_out == ("Operating margin",)


def test_charts_side_by_side_each_have_their_own_scale():
    document = slide(
        lambda axes: bars(axes, [4, 6, 9], ["4%", "6%", "9%"]), lambda axes: bars(axes, REVENUE[:3], DOLLARS[:3])
    )
    assert [values(chart) for chart in document.charts] == [["4%", "6%", "9%"], DOLLARS[:3]]


def test_bars_that_are_not_understood_stay_a_picture_and_the_page_says_so():
    document = slide(lambda axes: (bars(axes, color="#fcfcfc"), axes.set_ylim(0, 1300)))
    assert "picture" in [element.kind for element in document.elements] and not document.charts
    assert document.warnings == ["Page 1 has a chart that could not be read. It is kept as a picture."]


def test_the_shaded_cells_of_a_statement_are_no_bars():
    cells = [Box(left, top, right, top + 20) for top in (0, 40) for left, right in ((0, 300), (300, 400), (400, 520))]
    cells[4:] = [Box(300, 40, 420, 60), Box(420, 40, 520, 60)]
    words = [Word(text, Box(350, top + 4, 390, top + 16), top + 16, 10) for text, top in (("12", 0), ("95", 40))]
    assert not labelled_bars(cells, words, [], 10) and labelled_bars([cells[1], cells[4]], words, [], 10)
