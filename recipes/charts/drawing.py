"""Random charts with exact truth. Many are hard on purpose, since a confidence is learned from the failures."""

import io
from dataclasses import dataclass
from random import Random

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from relook.readers.ink import Pixels

STYLES = (
    *("default", "ggplot", "dark_background", "seaborn-v0_8", "bmh", "fivethirtyeight"),
    *("Solarize_Light2", "seaborn-v0_8-whitegrid", "tableau-colorblind10", "grayscale", "seaborn-v0_8-pastel"),
)
KINDS = ("bars", "bars", "level", "stacked", "lines", "lines", "curves", "combo", "area", "no table")
PLACES = "Oslo Lima Cairo Delhi Quito Perth Accra Hanoi Turin Porto Dakar Kyoto Leeds Malmo Tunis Sofia".split()
NAMES = ("Retail", "Online", "Export", "Services", "Licences")

Cells = dict[tuple[str, str], float]


@dataclass(frozen=True, slots=True)
class Example:
    pixels: Pixels
    style: str
    cells: Cells
    """By category and series."""
    has_legend: bool


def random_chart(seed: int) -> Example:
    chance = Random(seed)
    style, kind = chance.choice(STYLES), KINDS[seed % len(KINDS)]
    look = {"font.size": chance.uniform(8, 12), "font.family": chance.choice(["DejaVu Sans", "STIXGeneral"])}
    with matplotlib.style.context([style, look]):
        figure = Figure((chance.uniform(4.5, 7.5), chance.uniform(3, 4.5)), layout="constrained")
        axes = figure.subplots()
        cells = (
            _draw_other(axes, chance) if kind == "no table" else _draw(axes, kind, chance, may_have_legend=seed % 7 > 0)
        )
        axes.set_title(chance.choice(["", "Sales by market"]))
        figure.savefig(file := io.BytesIO(), format="png", dpi=chance.choice([80, 100, 120]))
    image = Image.open(file).convert("RGB")
    if chance.random() < 0.3:
        image.save(file := io.BytesIO(), "JPEG", quality=chance.randint(45, 90))
        image = Image.open(file)
    return Example(np.asarray(image), style, cells, bool(figure.legends or axes.get_legend()))


def _draw(axes: Axes, kind: str, chance: Random, *, may_have_legend: bool) -> Cells:
    count, unit = chance.randint(20, 40) if kind == "curves" else chance.randint(3, 10), chance.choice([1, 1, 10, 300])
    first = chance.randint(1990, 2010) if kind != "curves" or chance.random() < 0.5 else 0
    is_numbered = kind == "curves" or chance.random() < 0.3
    labels = [str(first + at) for at in range(count)] if is_numbered else chance.sample(PLACES, count)
    names = chance.sample(NAMES, chance.randint(1 + (kind in ("stacked", "combo")), 4))
    series = {name: unit * _walk(count, 4 if kind == "curves" else 30, chance) for name in names}
    places, is_printed = first + np.arange(count), kind not in ("curves", "area") and chance.random() < 0.5
    lines = names if kind in ("lines", "curves") else names[-1:] if kind == "combo" else []
    line_axes = axes.twinx() if kind == "combo" and chance.random() < 0.6 else axes
    if kind == "area":
        axes.stackplot(places, *series.values(), labels=names)
    elif bars := {name: values for name, values in series.items() if name not in lines}:
        _draw_bars(axes, places, bars, kind, is_printed, chance)
    marker = "" if kind == "curves" else chance.choice(["", "o", "s"])
    for name in lines:
        dashes = chance.choice(["-", "-", "-", "--"])
        line_axes.plot(places, series[name], dashes, marker=marker, label=name, color=f"C{names.index(name)}")
        for place, value in zip(places, series[name], strict=True) if is_printed else ():
            line_axes.annotate(f"{value:,}", (place, value), (0, 6), textcoords="offset points", ha="center")
    named, valued = (axes.yaxis, axes.xaxis) if kind == "level" else (axes.xaxis, axes.yaxis)
    if kind != "curves":
        named.set_ticks(places, labels, rotation=0 if kind == "level" else chance.choice([0, 0, 0, 45, 90]))
    if is_printed and chance.random() < 0.4:
        valued.set_ticks([])
    if len(names) > 1 and may_have_legend:
        _draw_legend(axes, chance)
    if chance.random() < 0.2:
        axes.annotate("Record", (0.5, 0.6), (0.7, 0.92), "axes fraction", arrowprops={"arrowstyle": "->"})
    return {
        (label, name): float(value)
        for name, values in series.items()
        for label, value in zip(labels, values, strict=True)
    }


def _walk(count: int, step: int, chance: Random) -> Pixels:
    values = [chance.randint(15, 90)]
    while len(values) < count:
        values.append(abs(values[-1] + chance.randint(-step, step) - 5) + 5)
    return np.array(values)


def _draw_bars(
    axes: Axes, places: Pixels, series: dict[str, Pixels], kind: str, is_printed: bool, chance: Random
) -> None:
    is_stacked = kind == "stacked" or (kind == "level" and chance.random() < 0.3)
    width, feet = chance.uniform(0.5, 0.9) / (1 if is_stacked else len(series)), np.zeros(len(places))
    outline = chance.choice([None, None, None, "black", "white"])
    for at, (name, values) in enumerate(series.items()):
        shift = 0 if is_stacked else (at - (len(series) - 1) / 2) * width
        draw = axes.barh if kind == "level" else axes.bar
        bars = draw(places + shift, values, width, feet, label=name, edgecolor=outline)
        feet = feet + values if is_stacked else feet
        if is_printed:
            axes.bar_label(bars, fmt="{:,.0f}", label_type="center" if is_stacked else "edge", padding=2)


def _draw_legend(axes: Axes, chance: Random) -> None:
    handles = [handle for own in axes.figure.axes for handle in own.get_legend_handles_labels()[0]]
    place = chance.choice(["best", "outside right upper", "outside lower center"])
    owner = axes if place == "best" else axes.figure
    owner.legend(handles=handles, loc=place, ncols=4 if "lower" in place else 1, frameon=chance.random() < 0.5)


def _draw_other(axes: Axes, chance: Random) -> Cells:
    """Any reading of these as bars or lines is wrong."""
    numbers = np.random.default_rng(chance.getrandbits(32))
    if chance.random() < 0.5:
        axes.imshow(numbers.random(numbers.integers(4, 10, 2)), aspect="auto", cmap=chance.choice(["viridis", "Blues"]))
    else:
        for _ in range(chance.randint(1, 3)):
            axes.scatter(*numbers.normal(size=(2, chance.randint(10, 80))))
    return {}
