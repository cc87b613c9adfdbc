import io
import random
from dataclasses import replace

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from PIL import Image

from relook.geometry import Box

from drawings import Drawing
from drawings.tables import WORDS

LOOKS = ["default", "ggplot", "dark_background", "seaborn-v0_8", "Solarize_Light2", "seaborn-v0_8-whitegrid", "bmh"]
FRUIT = ["Apples", "Pears", "Plums", "Cherries", "Figs"]
# After the looks of other programs: their colours, which parts of the frame they draw, and their type.
_BARE = {"axes.spines.top": False, "axes.spines.right": False, "axes.grid": True, "axes.axisbelow": True}
_NO_TICKS = {"xtick.major.size": 0, "ytick.major.size": 0, "xtick.major.pad": 7, "ytick.major.pad": 7}


def _cycle(colours):
    return {"axes.prop_cycle": matplotlib.cycler(color=[f"#{colour}" for colour in colours.split()])}


OTHER_LOOKS = {
    "spreadsheet": _BARE
    | _NO_TICKS
    | _cycle("4472c4 ed7d31 a5a5a5 ffc000 5b9bd5 70ad47")
    | {"axes.spines.left": False, "axes.grid.axis": "y", "grid.color": "#d9d9d9", "axes.edgecolor": "#d9d9d9"}
    | {"legend.frameon": False, "legend.handlelength": 1.6, "text.color": "#595959", "lines.linewidth": 2.25},
    "canvas": _BARE
    | _cycle("36a2eb ff6384 4bc0c0 ff9f40 9966ff ffcd56")
    | {"grid.color": "#e5e5e5", "axes.edgecolor": "#cccccc", "xtick.color": "#666666", "ytick.color": "#666666"}
    | {"legend.frameon": False, "legend.handlelength": 3.2, "legend.handleheight": 1.1, "lines.linewidth": 2.2},
    "panel": _BARE
    | _NO_TICKS
    | _cycle("636efa ef553b 00cc96 ab63fa ffa15a 19d3f3")
    | {"axes.facecolor": "#e5ecf6", "grid.color": "white", "axes.linewidth": 0, "text.color": "#2a3f5f"}
    | {"legend.frameon": False},
    "grammar": _BARE
    | _cycle("4c78a8 f58518 e45756 72b7b2 54a24b eeca3b")
    | {"grid.color": "#dddddd", "axes.edgecolor": "#888888", "font.family": "STIXGeneral"}
    | {"legend.frameon": False, "font.size": 11},
}


def styled(look):
    return matplotlib.style.context(OTHER_LOOKS.get(look, look))


def picture(draw, theme="default", size=(7, 4.2), kind="png"):
    with matplotlib.style.context(theme):
        figure = Figure(size, layout="constrained")
        draw(figure)
        figure.savefig(file := io.BytesIO(), format=kind, dpi=110)
    return file.getvalue()


def compressed(drawing, quality=70):
    saved = io.BytesIO()
    drawing.image.save(saved, "JPEG", quality=quality)
    return replace(drawing, image=Image.open(saved).convert("RGB"))


def _add_legend(axes, look):
    if look in OTHER_LOOKS:
        side = look in ("panel", "grammar")
        return axes.figure.legend(loc="outside right upper" if side else "outside lower center", ncols=1 if side else 6)
    return axes.legend(loc="upper right")


def rendered(figure, artists, columns=(), rows=()):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    extents = {name: artist.get_window_extent().extents for name, artist in artists.items()}
    boxes = {name: Box.rounded(a, image.height - d, c, image.height - b) for name, (a, b, c, d) in extents.items()}
    return Drawing(image, list(columns), list(rows), boxes)


def draw_bars(
    labels=FRUIT,
    series=None,
    *,
    horizontal=False,
    stacked=False,
    printed=True,
    look="default",
    turn=0,
    log=False,
    dpi=100,
    finish="flat",
    colours=None,
):
    """Boxes: (label, series) for each bar, each label for its text, `legend`, and `tick` for one on the value axis."""
    series = series or {"Value": [42, 17, 65, 28, 51]}
    with styled(look):
        figure = Figure(figsize=(7.5, 4.8), dpi=dpi, layout="constrained")
        axes, artists = figure.subplots(), {}
        places, feet = np.arange(len(labels)), np.zeros(len(labels))
        width = 0.75 if stacked else 0.75 / len(series)
        for index, (name, values) in enumerate(series.items()):
            shift = 0 if stacked else (index - (len(series) - 1) / 2) * width
            bars = (axes.barh if horizontal else axes.bar)(places + shift, values, width, feet, label=name, log=log)
            feet = feet + values if stacked else feet
            artists |= {(label, name): bar for label, bar in zip(labels, bars, strict=True)}
            _finish(axes, bars, finish)
            for bar, colour in zip(bars, colours or (), strict=False):
                bar.set_color(colour)
            if printed:
                axes.bar_label(bars, label_type="center" if stacked else "edge", padding=0 if stacked else 3)
        named, valued = (axes.yaxis, axes.xaxis) if horizontal else (axes.xaxis, axes.yaxis)
        named.set_ticks(
            places, labels, **({"rotation": turn, "ha": "right" if turn < 90 else "center"} if turn else {})
        )
        if horizontal:
            axes.invert_yaxis()
        if log == "plain":
            valued.set_major_formatter("{x:,.0f}")
        axes.margins(**{"x" if horizontal else "y": 0.3})
        axes.set_title("Harvest by kind")
        if len(series) > 1:
            artists["legend"] = _add_legend(axes, look)
        figure.draw_without_rendering()
        artists |= dict(zip(labels, named.get_ticklabels(), strict=True)) | {"tick": valued.get_ticklabels()[1]}
        rows = [
            [label.replace("\n", " "), *(f"{values[at]:g}" for values in series.values())]
            for at, label in enumerate(labels)
        ]
        return rendered(figure, artists, ["", *series], rows)


def _finish(axes, bars, finish):
    """`outlined`: pale, with a line round it. `shaded`: from light to dark."""
    for bar in bars:
        colour = np.array(bar.get_facecolor()[:3])
        if finish == "outlined":
            bar.set(facecolor=(*colour, 0.5), edgecolor=colour, linewidth=1.2)
        elif finish == "shaded":
            shades = LinearSegmentedColormap.from_list("", [0.7 * colour, 0.7 * colour + 0.3])
            (left, low), (right, high) = bar.get_bbox().get_points()
            axes.pcolorfast([left, right], [low, high], np.linspace(0, 1, 256)[:, None], cmap=shades, zorder=2)


def random_bars(seed, looks=LOOKS):
    chance = random.Random(seed)
    labels, horizontal = chance.sample(WORDS, chance.randint(3, 7)), seed % 2 == 1
    names, unit = chance.sample(["North", "South", "West"], chance.choice([1, 1, 2, 3])), chance.choice([1, 10, 500])
    return draw_bars(
        labels,
        {name: [chance.randint(20, 99) * unit for _ in labels] for name in names},
        horizontal=horizontal,
        stacked=len(names) > 1 and chance.random() < 0.5,
        printed=len(labels) * len(names) < 11 and chance.random() < 0.6,
        look=looks[seed % len(looks)],
        turn=0 if horizontal else chance.choice([0, 0, 30, 45, 90]),
        dpi=chance.choice([85, 100, 150]),
    )


def draw_lines(
    labels, series, *, look="default", marker="", printed=False, direct=False, dashed=False, turn=0, log=False, dpi=100
):
    """Numbers as labels make a numeric axis. Boxes: (label, series) for each point, and `legend`."""
    with styled(look):
        figure = Figure(figsize=(7.5, 4.8), dpi=dpi, layout="constrained")
        axes, artists = figure.subplots(), {}
        for index, (name, values) in enumerate(series.items()):
            (line,) = axes.plot(labels, values, "--" if dashed and index else "-", marker=marker, label=name)
            for label, value in zip(labels, values, strict=True):
                artists[str(label), name] = axes.plot([label], [value], marker="o", alpha=0, color="k")[0]
                if printed:
                    axes.annotate(f"{value:g}", (label, value), (0, 8), textcoords="offset points", ha="center")
            if direct:
                place = {"textcoords": "offset points", "va": "center", "color": line.get_color()}
                axes.annotate(name, (labels[-1], values[-1]), (8, 0), **place)
        if log:
            axes.set_yscale("log")
        if turn:
            axes.set_xticks(labels, labels, rotation=turn, ha="right" if turn < 90 else "center")
        axes.margins(y=0.35)
        axes.set(title="Visitors over time", xlabel="Period", ylabel="Visitors")
        if direct:
            axes.spines[["top", "right"]].set_visible(False)
        elif len(series) > 1:
            artists["legend"] = _add_legend(axes, look)
        rows = [[str(label), *(f"{values[at]:g}" for values in series.values())] for at, label in enumerate(labels)]
        return rendered(figure, artists, ["", *series], rows)


def random_lines(seed):
    chance, looks = random.Random(seed), [*LOOKS, *OTHER_LOOKS]
    count, by_year = chance.randint(5, 9), chance.random() < 0.4
    labels = list(range(2010, 2010 + count + 4)) if by_year else chance.sample(WORDS, count)
    names, unit = chance.sample(["North", "South", "West"], chance.choice([1, 2, 2, 3])), chance.choice([1, 10, 500])
    return draw_lines(
        labels,
        {name: [chance.randint(30, 99) * unit for _ in labels] for name in names},
        look=looks[seed % len(looks)],
        marker=chance.choice(["", "o", "s"]),
        dashed=chance.random() < 0.25,
        turn=0 if by_year else chance.choice([0, 0, 45, 90]),
        dpi=chance.choice([85, 100, 150]),
    )


def draw_pie(
    values, *, look="default", legend=False, printed="%.1f%%", donut=False, parted=False, pulled=False, start=90
):
    """Slices run clockwise, from `start` degrees. The rows hold percentages."""
    with styled(look):
        figure = Figure(figsize=(6.4, 4.6), layout="constrained")
        axes = figure.subplots()
        wedges = axes.pie(
            list(values.values()),
            labels=None if legend else list(values),
            autopct=printed,
            pctdistance=0.78 if donut else 0.6,
            startangle=start,
            counterclock=False,
            explode=[0.08 * (pulled and at == 1) for at in range(len(values))],
            wedgeprops={"width": 0.45 if donut else None} | ({"edgecolor": "white", "linewidth": 2} if parted else {}),
        )[0]
        axes.set_title("Share of the harvest")
        if legend:
            figure.legend(wedges, values, loc="outside right upper")
        rows = [[name, f"{100 * value / sum(values.values()):.1f}%"] for name, value in values.items()]
        return rendered(figure, {}, ["", "Value"], rows)


def random_pie(seed):
    chance, looks = random.Random(seed), [*LOOKS, *OTHER_LOOKS]
    return draw_pie(
        {name: chance.randint(10, 60) for name in chance.sample(WORDS, chance.randint(2, 6))},
        look=looks[seed % len(looks)],
        legend=chance.random() < 0.4,
        printed=chance.choice(["%.1f%%", None]),
        donut=chance.random() < 0.4,
        parted=chance.random() < 0.5,
        start=chance.choice([90, 0, 140]),
    )


def draw_figure(
    titles=("Loss", "Accuracy", "Memory", "Speed"), shape=(2, 2), *, look="default", colour_bar=False, pies=False
):
    """Boxes: each panel's plot by its place from 0, and each title by its text."""
    chance = np.random.default_rng(0)
    with styled(look):
        figure = Figure(figsize=(3.4 * shape[1], 2.6 * shape[0]), layout="constrained")
        artists = {}
        for place, (axes, title) in enumerate(zip(figure.subplots(*shape).flat, titles, strict=True)):
            if pies:
                axes.pie(chance.integers(2, 9, 3), labels=["One", "Two", "Three"], autopct="%d%%")
            elif place % 4 == 0:
                axes.plot(chance.normal(size=(30, 2)).cumsum(axis=0), label=["Wide", "Deep"])
                axes.legend()
            elif place % 4 == 1:
                axes.bar(["One", "Two", "Three"], [3, 7, 5])
            elif place % 4 == 2:
                axes.scatter(*chance.normal(size=(2, 40)))
            else:
                heat = axes.imshow(chance.random((6, 8)), aspect="auto")
                if colour_bar:
                    figure.colorbar(heat)
            axes.set_xlabel("" if pies else "Step")
            artists |= {place: axes, title: axes.set_title(title)}
        return rendered(figure, artists)
