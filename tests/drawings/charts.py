import random

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from relook.geometry import Box

from drawings import Drawing
from drawings.tables import WORDS

LOOKS = ["default", "ggplot", "dark_background", "seaborn-v0_8", "Solarize_Light2", "seaborn-v0_8-whitegrid", "bmh"]
FRUIT = ["Apples", "Pears", "Plums", "Cherries", "Figs"]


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
):
    """Boxes: (label, series) for each bar, each label for its text, `legend`, and `tick` for one on the value axis."""
    series = series or {"Value": [42, 17, 65, 28, 51]}
    with matplotlib.style.context(look):
        figure = Figure(figsize=(7.5, 4.8), dpi=dpi, layout="constrained")
        axes, artists = figure.subplots(), {}
        places, feet = np.arange(len(labels)), np.zeros(len(labels))
        width = 0.75 if stacked else 0.75 / len(series)
        for index, (name, values) in enumerate(series.items()):
            shift = 0 if stacked else (index - (len(series) - 1) / 2) * width
            bars = (axes.barh if horizontal else axes.bar)(places + shift, values, width, feet, label=name, log=log)
            feet = feet + values if stacked else feet
            artists |= {(label, name): bar for label, bar in zip(labels, bars, strict=True)}
            if printed:
                axes.bar_label(bars, label_type="center" if stacked else "edge", padding=0 if stacked else 3)
        named, valued = (axes.yaxis, axes.xaxis) if horizontal else (axes.xaxis, axes.yaxis)
        named.set_ticks(
            places, labels, **({"rotation": turn, "ha": "right" if turn < 90 else "center"} if turn else {})
        )
        if horizontal:
            axes.invert_yaxis()
        if log:
            valued.set_major_formatter("{x:,.0f}")
        axes.margins(**{"x" if horizontal else "y": 0.3})
        axes.set_title("Harvest by kind")
        if len(series) > 1:
            artists["legend"] = axes.legend(loc="upper right")
        figure.draw_without_rendering()
        artists |= dict(zip(labels, named.get_ticklabels(), strict=True)) | {"tick": valued.get_ticklabels()[1]}
        rows = [
            [label.replace("\n", " "), *(f"{own[at]:g}" for own in series.values())] for at, label in enumerate(labels)
        ]
        return rendered(figure, artists, ["", *series], rows)


def random_bars(seed):
    chance = random.Random(seed)
    labels, horizontal = chance.sample(WORDS, chance.randint(3, 7)), seed % 2 == 1
    names, unit = chance.sample(["North", "South", "West"], chance.choice([1, 1, 2, 3])), chance.choice([1, 10, 500])
    return draw_bars(
        labels,
        {name: [chance.randint(20, 99) * unit for _ in labels] for name in names},
        horizontal=horizontal,
        stacked=len(names) > 1 and chance.random() < 0.5,
        printed=len(labels) * len(names) < 11 and chance.random() < 0.6,
        look=LOOKS[seed % len(LOOKS)],
        turn=0 if horizontal else chance.choice([0, 0, 30, 45, 90]),
        dpi=chance.choice([85, 100, 150]),
    )


def draw_figure(titles=("Loss", "Accuracy", "Memory", "Speed"), shape=(2, 2), *, look="default", colour_bar=False):
    """Boxes: each panel's plot by its place from 0, and each title by its text."""
    chance = np.random.default_rng(0)
    with matplotlib.style.context(look):
        figure = Figure(figsize=(3.4 * shape[1], 2.6 * shape[0]), layout="constrained")
        artists = {}
        for place, (axes, title) in enumerate(zip(figure.subplots(*shape).flat, titles, strict=True)):
            if place % 4 == 0:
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
            axes.set_xlabel("Step")
            artists |= {place: axes, title: axes.set_title(title)}
        return rendered(figure, artists)
