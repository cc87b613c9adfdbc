"""Reference lines, legends that are tables, funnels, tree maps and radar charts."""

import numpy as np
import pytest
from matplotlib.patches import Rectangle

import relook

from drawings.charts import picture

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
RAIN, SNOW = [42, 17, 65, 28, 51, 36], [12, 30, 22, 41, 15, 27]
STAGES = {"Visited": 900, "Signed up": 610, "Tried": 380, "Paid": 150}


def chart_of(draw, **options):
    (chart,) = relook.read(picture(lambda figure: draw(figure.subplots(**options)))).charts
    return chart


def numbers(chart, column=1):
    return {row[0]: float(row[column].rstrip("%")) for row in chart.data.rows}


def test_a_reference_line_is_a_note_and_no_series():
    def draw(axes):
        axes.bar(MONTHS, RAIN, label="Rain")
        axes.axhline(55, color="tab:red", linestyle="--", label="Target")
        axes.set_ylim(0, 90)
        axes.legend()

    chart = chart_of(draw)
    ((name, value),) = (note.split(": ≈") for note in chart.notes)
    assert (chart.data.columns[1:], name) == (("Rain",), "Reference line, Target")
    assert float(value) == pytest.approx(55, abs=0.6)


def test_a_legend_that_sorts_single_bars_is_kept_in_notes():
    def draw(axes):
        axes.bar(MONTHS[:4], RAIN[:4], label="Actual")
        axes.bar(MONTHS[4:], RAIN[4:], label="Forecast")
        axes.legend(loc="upper left")

    chart = chart_of(draw)
    assert chart.notes == ("Actual: Jan, Feb, Mar, Apr", "Forecast: May, Jun") and chart.confidence > 0.8


def test_series_are_named_by_words_in_their_colours():
    def draw(axes):
        for name, values, colour, at in (("Rain", RAIN, "tab:blue", 2), ("Snow", SNOW, "tab:orange", 3)):
            axes.plot(MONTHS, values, color=colour)
            axes.text(at, values[at] + 2, name, color=colour, ha="center")
        axes.set_ylim(0, 80)

    assert chart_of(draw).to_pandas()["Snow"].tolist() == pytest.approx(SNOW, abs=1)


def test_a_legend_that_is_a_table_names_the_series_and_keeps_its_cells():
    series = {"gateway": RAIN, "billing": SNOW, "indexer": [70, 74, 71, 78, 75, 80]}

    def draw(figure):
        figure.set_layout_engine("none")
        axes = figure.add_axes((0.06, 0.12, 0.52, 0.78), title="Requests")
        for x, head in zip((0.8, 0.88, 0.96), ("Min", "Max", "Last"), strict=True):
            figure.text(x, 0.85, head, ha="right", weight="bold")
        for row, (name, values) in enumerate(series.items()):
            (line,), y = axes.plot(MONTHS, values), 0.78 - 0.07 * row
            figure.add_artist(Rectangle((0.61, y + 0.005), 0.016, 0.014, color=line.get_color()))
            figure.text(0.635, y, name)
            for x, value in zip((0.8, 0.88, 0.96), (min(values), max(values), values[-1]), strict=True):
                figure.text(x, y, f"{value} ms", ha="right")

    document = relook.read(picture(draw, size=(9, 4)))
    assert document.charts[0].data.columns[1:] == tuple(series)
    assert document.tables[0].data.rows[1][1:] == ("12 ms", "41 ms", "27 ms")


def test_a_funnel_is_named_by_its_legend():
    def draw(axes):
        for at, (name, value) in enumerate(STAGES.items()):
            axes.bar_label(axes.barh(-at, value, 0.9, -value / 2, label=name), [value], label_type="center")
        axes.axis("off")
        axes.figure.legend(loc="outside upper center", ncols=4, frameon=False)

    assert numbers(chart_of(draw)) == STAGES


def test_a_tree_map_gives_each_tile_its_share():
    tiles = {"Compute": (0, 0, 5, 6), "Storage": (5, 2, 5, 4), "Network": (5, 0, 3, 2), "Other": (8, 0, 2, 2)}

    def draw(axes):
        for at, (name, (x, y, width, height)) in enumerate(tiles.items()):
            axes.add_patch(Rectangle((x, y), width, height, facecolor=f"C{at}", edgecolor="white"))
            axes.text(x + 0.1, y + height - 0.4, name, color="white")
        axes.set(xlim=(0, 10), ylim=(0, 6), title="Cost by service")
        axes.axis("off")

    chart = chart_of(draw)
    assert chart.chart == "treemap"
    assert numbers(chart) == pytest.approx({name: w * h / 0.6 for name, (*_, w, h) in tiles.items()}, abs=1)


def test_a_radar_chart_is_read_along_its_spokes():
    skills, angles = ["Speed", "Power", "Range", "Comfort", "Safety", "Price"], np.arange(7) * np.pi / 3

    def draw(axes):
        for name, values in (("Alpha", RAIN), ("Beta", SNOW)):
            axes.plot(angles, [*values, values[0]], label=name)
        axes.set_xticks(angles[:-1], skills)
        axes.set(ylim=(0, 80), yticks=[20, 40, 60, 80], theta_offset=np.pi / 2, theta_direction=-1)
        axes.figure.legend(loc="outside right upper")

    chart = chart_of(draw, subplot_kw={"projection": "polar"})
    assert (chart.chart, chart.data.columns[1:]) == ("radar", ("Alpha", "Beta"))
    assert numbers(chart) == pytest.approx(dict(zip(skills, RAIN, strict=True)), abs=3)
