"""Charts that are read by their axes."""

import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PIL import Image

import relook
from relook.geometry import Box
from relook.readers.assembly.graphics import UNREAD_CHART
from relook.readers.charts import readings_of
from relook.readers.charts.scale import fit_axis
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import find_ink
from relook.readers.pictures.page import read_picture

from drawings.charts import picture

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
RAIN, SUN, HEAT = [42, 17, 65, 28, 51, 36], [12, 30, 22, 41, 15, 27], [2.5, 4, 7.5, 11, 15.5, 18]


def chart_of(draw, theme="default", kind="png"):
    (chart,) = relook.read(picture(lambda figure: draw(figure.subplots()), theme, kind=kind)).charts
    return chart


def column(chart, name, span):
    return pytest.approx(chart.to_pandas()[name].tolist(), abs=0.015 * span)


@pytest.mark.parametrize("theme", ["default", "ggplot", "dark_background"])
def test_bars_and_a_line_are_each_read_on_their_own_axis(theme):
    def draw(axes):
        bars = axes.bar(MONTHS, RAIN, color="tab:blue", label="Rain")
        (line,) = (right := axes.twinx()).plot(MONTHS, HEAT, "o-", color="tab:red", label="Temperature")
        right.grid(False)
        right.set(ylim=(0, 25), ylabel="Degrees")
        axes.set(title="Weather in Ghent", xlabel="Month", ylabel="Millimetres", ylim=(0, 90))
        axes.legend(handles=[bars, line], loc="upper left")

    chart = chart_of(draw, theme)
    assert (chart.chart, chart.title, chart.axis_titles) == (
        "combo",
        "Weather in Ghent",
        ("Month", "Millimetres", "Degrees"),
    )
    assert column(chart, "Rain", 90) == RAIN and column(chart, "Temperature", 25) == HEAT


def test_two_lines_take_the_axis_of_their_colour():
    def draw(axes):
        right = axes.twinx()
        lines = right.plot(MONTHS, HEAT, color="tab:red", label="Ghent") + axes.plot(
            MONTHS, RAIN, color="tab:blue", label="Namur"
        )
        right.tick_params(colors="tab:red")
        axes.legend(handles=lines, loc="upper left")

    chart = chart_of(draw)
    assert column(chart, "Namur", 60) == RAIN and column(chart, "Ghent", 18) == HEAT


def test_each_band_of_a_stacked_area_has_its_own_height():
    chart = chart_of(lambda axes: (axes.stackplot(MONTHS, RAIN, SUN, labels=["Rain", "Snow"]), axes.legend()))
    assert chart.chart == "area" and column(chart, "Rain", 120) == RAIN and column(chart, "Snow", 120) == SUN


def test_error_bars_are_not_data():
    chart = chart_of(lambda axes: axes.bar(MONTHS, RAIN, yerr=[9, 4, 12, 6, 8, 5], capsize=5))
    assert pytest.approx([float(row[1]) for row in chart.data.rows], abs=1) == RAIN


@pytest.mark.parametrize(
    "look",
    [
        {"hatch": "//", "edgecolor": "white"},
        {"color": "0.35"},
        {"hatch": "//", "color": "white", "edgecolor": "black"},
        {"hatch": "xx", "color": "white", "edgecolor": "black"},
    ],
)
def test_hatched_and_grey_series_are_told_apart(look):
    def draw(axes):
        axes.bar(np.arange(6) - 0.2, RAIN, 0.4, label="Rain", **look)
        axes.bar(np.arange(6) + 0.2, SUN, 0.4, color="0.7", label="Snow")
        axes.set_xticks(range(6), MONTHS)
        axes.legend()

    chart = chart_of(draw)
    assert column(chart, "Rain", 90) == RAIN and column(chart, "Snow", 90) == SUN


def test_a_histogram_has_a_row_for_each_bin():
    counts = [4, 11, 26, 26, 17, 9, 3, 1]
    chart = chart_of(lambda axes: axes.hist(np.repeat(np.arange(5, 80, 10), counts), range(0, 81, 10)))
    assert (chart.chart, chart.data.rows[2][0]) == ("histogram", "20–30")
    assert pytest.approx([float(row[1]) for row in chart.data.rows], abs=0.4) == counts


def test_a_scatter_plot_has_a_row_for_each_point_with_the_name_beside_it():
    def draw(axes):
        axes.scatter(RAIN, SUN, 60)
        for name, x, y in zip(["Ghent", "Namur", "Liege", "Mons", "Bruges", "Leuven"], RAIN, SUN, strict=True):
            axes.annotate(name, (x, y), (7, -3), textcoords="offset points")
        axes.set(xlabel="Rain", ylabel="Sun", xlim=(0, 80), ylim=(0, 50))

    frame = chart_of(draw).to_pandas().set_index("Name")
    assert len(frame) == 6 and frame.loc["Liege"].tolist() == pytest.approx([65, 22], abs=0.6)


@pytest.mark.parametrize("has_stems", [False, True])
def test_dots_and_lollipops_give_their_centres(has_stems):
    def draw(axes):
        axes.hlines(MONTHS * has_stems, 0, RAIN * has_stems, "grey")
        axes.plot(RAIN, MONTHS, "o", markersize=9)
        axes.set_xlim(0, 70)

    assert {name: float(value) for name, value in chart_of(draw).data.rows} == pytest.approx(
        dict(zip(MONTHS, RAIN, strict=True)), abs=0.8
    )


def test_a_waterfall_gives_signed_steps():
    steps = [60, 25, -30, 15, -20]
    colours = ["tab:blue", *("tab:green" if step > 0 else "tab:red" for step in steps[1:]), "tab:blue"]
    chart = chart_of(lambda axes: axes.bar(MONTHS, [*steps, 50], bottom=[0, 60, 85, 55, 70, 0], color=colours))
    assert chart.chart == "waterfall" and [float(row[1]) for row in chart.data.rows] == pytest.approx(
        [*steps, 50], abs=1
    )


@pytest.mark.parametrize("is_filled", [False, True])
def test_a_box_plot_gives_five_values(is_filled):
    fives = [[10, 22, 30, 41, 60], [5, 15, 19, 33, 48], [25, 36, 50, 57, 70]]
    chart = chart_of(
        lambda axes: axes.boxplot(fives, patch_artist=is_filled) and axes.set_xticks([1, 2, 3], MONTHS[:3])
    )
    assert chart.data.columns[3] == "Median"
    assert np.abs(chart.to_pandas().values[:, 1:] - fives).max() < 1


@pytest.mark.parametrize("is_printed", [False, True])
def test_a_heat_map_is_read_from_its_numbers_or_its_colour_bar(is_printed):
    grid = np.array([RAIN, SUN, RAIN[::-1]])

    def draw(axes):
        axes.figure.colorbar(axes.imshow(grid, aspect="auto"))
        axes.set_xticks(range(6), MONTHS)
        axes.set_yticks(range(3), ["Ghent", "Namur", "Mons"])
        for (row, at), value in np.ndenumerate(grid) if is_printed else ():
            axes.text(at, row, value, color="black" if value > 40 else "white", ha="center", va="center")

    chart = chart_of(draw)
    assert (chart.chart, chart.data.columns[1:], len(chart.estimates)) == (
        "heatmap",
        tuple(MONTHS),
        18 * (not is_printed),
    )
    assert np.abs(chart.to_pandas().values[:, 1:] - grid).max() <= 1.0 * (not is_printed)


def test_bars_between_the_years_that_are_labelled_are_named():
    values = np.arange(16) % 7 * 8 + 10
    chart = chart_of(lambda axes: (axes.bar(range(2005, 2021), values), axes.set_xticks(range(2005, 2021, 5))))
    assert [row[0] for row in chart.data.rows] == list(map(str, range(2005, 2021)))


def test_a_curve_on_a_log_axis_is_read_between_its_ticks():
    xs = np.linspace(0, 100, 200)
    chart = chart_of(lambda axes: axes.semilogy(xs, 10 ** (1 + xs / 25 + np.sin(xs / 12) / 4)))
    assert float(dict(chart.data.rows)["50"]) == pytest.approx(10 ** (3 + np.sin(50 / 12) / 4), rel=0.05)


def test_panels_that_share_an_axis_and_a_legend_are_each_read_and_can_be_compared():
    def draw(figure):
        for axes, title, shift in zip(figure.subplots(1, 2, sharey=True), ["Coast", "Hills"], [0, 10], strict=True):
            lines = axes.plot(MONTHS, np.add(RAIN, shift), label="Rain") + axes.plot(MONTHS, SUN, label="Snow")
            axes.set_title(title)
        figure.legend(handles=lines, loc="outside lower center", ncols=2)

    document = relook.read(picture(draw, size=(9, 4)))
    assert [chart.title for chart in document.charts] == ["Coast", "Hills"]
    assert column(document.charts[1], "Rain", 80) == [value + 10 for value in RAIN]
    assert relook.ask(document, "Which panel has the highest Rain in Mar?").text == "Hills"


def test_a_measured_value_is_an_estimate_in_the_answer_and_every_export(tmp_path):
    def draw(figure):
        (axes := figure.subplots()).bar(np.arange(6) - 0.2, RAIN, 0.4, label="Rain")
        axes.bar_label(axes.bar(np.arange(6) + 0.2, SUN, 0.4, label="Snow"))
        axes.set_xticks(range(6), MONTHS)
        axes.legend()

    document = relook.read(picture(draw))
    measured, printed = (relook.ask(document, f"What was the {name} in Mar?") for name in ("rain", "snow"))
    assert [(round(float(answer.text)), answer.is_estimate) for answer in (measured, printed)] == [
        (65, True),
        (22, False),
    ]
    bar = Image.open(io.BytesIO(picture(draw))).convert("RGB").crop(measured.evidence[0].box)
    assert max(bar.getcolors(9999))[0] > 0.9 * bar.width * bar.height  # the one bar, and not its neighbour
    assert [cell["estimate"] for cell in document.to_dict()["elements"][0]["cells"][:2]] == [True, False]
    assert f"| Mar | ≈{measured.text} | 22 |" in document.to_markdown()
    document.save(tmp_path / "a.xlsx")
    assert ["≈" in cell.number_format for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[1][4][1:]] == [
        True,
        False,
    ]


def test_a_vector_chart_is_measured_from_its_paths():
    values = [4237, 1712, 6548, 2891, 5103, 3666]
    chart = chart_of(lambda axes: axes.bar(MONTHS, values), kind="pdf")
    assert [float(row[1]) for row in chart.data.rows] == pytest.approx(values, abs=1)


@pytest.mark.parametrize("is_level", [True, False])
def test_points_with_intervals_give_three_values(is_level):
    lows, highs = [34, 12, 50, 19, 45, 22], [55, 26, 74, 41, 60, 47]
    reaches = [np.subtract(RAIN, lows), np.subtract(highs, RAIN)]

    def draw(axes):
        if is_level:
            axes.errorbar(RAIN, MONTHS, xerr=reaches, fmt="s", color="black", mfc="white", capsize=3)
            axes.axvline(38, color="grey", linestyle="--")
        else:
            axes.errorbar(MONTHS, RAIN, yerr=reaches, fmt="o")

    chart = chart_of(draw)
    values = {row[0]: list(map(float, row[1:])) for row in chart.data.rows}
    assert chart.chart == "intervals"
    assert np.allclose([values[month] for month in MONTHS], np.transpose([RAIN, lows, highs]), atol=1)


def test_a_curve_is_read_at_its_peak_and_near_any_number():
    steps = np.arange(2001)
    heights = 20 + steps / 100 + 45 * np.exp(-(((steps - 1225) / 18) ** 2))
    document = relook.read(picture(lambda figure: figure.subplots(subplot_kw={"xlabel": "Step"}).plot(steps, heights)))
    assert max(float(row[1]) for row in document.charts[0].data.rows) == pytest.approx(heights.max(), abs=2)
    assert float(relook.ask(document, "What is the value at step 699?").text) == pytest.approx(27, abs=0.5)


def test_an_axis_title_with_brackets_is_read_whole():
    chart = chart_of(lambda axes: (axes.bar(MONTHS, RAIN), axes.set_ylabel("Body mass (g)", fontsize=15)))
    assert chart.axis_titles[1].replace(" ", "") == "Bodymass(g)"


def test_with_no_axis_the_printed_values_count_though_the_bars_are_not_to_scale():
    def draw(axes):
        axes.bar_label(axes.bar(MONTHS, [10, 22, 41, 66, 95, 118]), [10, 22, 41, 66, 95, 140])
        axes.set_yticks([])

    assert [row[1] for row in chart_of(draw).data.rows] == ["10", "22", "41", "66", "95", "140"]


def test_panels_of_one_series_can_be_offered_as_a_choice():
    def draw(figure):
        for axes, title, values in zip(
            figure.subplots(1, 2), ("Northern mills", "Coastal mills"), (RAIN, SUN), strict=True
        ):
            axes.bar(MONTHS, values)
            axes.set_title(title)

    answer = relook.ask(picture(draw, size=(9, 4)), "Which is higher in Apr, northern or coastal?", min_confidence=0)
    assert answer.text == "Coastal mills"


def test_the_gap_between_two_bars_with_error_bars_is_no_interval():
    def draw(axes):
        for shift, name, values in ((-0.2, "Rain", RAIN), (0.2, "Snow", SUN)):
            axes.bar(np.arange(6) + shift, values, 0.36, yerr=4, capsize=4, label=name, edgecolor="black")
        axes.set_xticks(range(6), MONTHS)
        axes.legend()

    chart = chart_of(draw)
    assert chart.chart == "vbar" and column(chart, "Snow", 100) == SUN


def test_a_curve_has_no_rows_past_its_ends_and_runs_on_under_another():
    epochs = np.arange(1, 41)

    def draw(figure):
        axes = figure.subplots()
        axes.plot(epochs, 90 - 60 / epochs**0.7, label="Wide")
        axes.plot(epochs, 82 - 50 / epochs**0.9, label="Deep")
        axes.legend(loc="lower right")

    (chart,) = relook.read(picture(draw, size=(3.5, 2.5))).charts
    assert (chart.data.rows[0][0], chart.data.rows[-1][0]) == ("1", "40")
    assert chart.to_pandas()["Wide"].tolist()[0] == pytest.approx(30, abs=4)


def test_a_label_and_the_values_in_line_with_it_are_no_log_axis():
    def column_of(*texts):
        return [TextLine.level(text, 1, Box(20, y, 50, y + 14)) for text, y in texts]

    ink = find_ink(np.full((500, 100, 3), 255, np.uint8), 10)
    assert not fit_axis(column_of(("8k", 10), ("79", 410), ("59", 435)), [], ink, is_level=False).scale.logarithmic
    assert fit_axis(column_of(("1k", 10), ("100", 210), ("10", 410)), [], ink, is_level=False).scale.logarithmic


def test_a_chart_in_doubt_stays_a_picture_beside_one_that_is_read(monkeypatch):
    def draw(figure):
        left, right = figure.subplots(1, 2)
        left.bar(MONTHS, RAIN)
        right.plot(MONTHS, SUN)
        for axes in (left, right):
            axes.spines[:].set_visible(False)

    def read_chart(plot):
        chart = next(readings_of(plot))[0]
        return replace(chart, confidence=0.9 if chart.chart == "vbar" else 0.1)

    monkeypatch.setattr("relook.readers.charts.read_chart", read_chart)
    monkeypatch.setattr("relook.readers.charts.as_figure", lambda *_: None)
    elements = read_picture(np.asarray(Image.open(io.BytesIO(picture(draw))).convert("RGB")))
    chart, doubted = (element for element in elements if element.kind != "text")
    assert (chart.kind, doubted.kind, doubted.notes) == ("chart", "picture", (UNREAD_CHART,))
