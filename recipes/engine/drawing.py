"""Draw a training table or chart as a picture, in a random look, often small or compressed."""

import io
from pathlib import Path
from random import Random

import matplotlib
import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from recipes.tables.examples import Example
from relook.document.layout import Data
from relook.text.numbers import parse_number

FONTS = ("DejaVuSans", "DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral")
THEMES = ("default", "default", "ggplot", "bmh", "dark_background", "seaborn-v0_8", "fivethirtyeight")


def picture_of(example: Example, chance: Random) -> bytes:
    picture = _table(example.data, chance) if example.kind == "table" else _chart(example, chance)
    zoom = chance.choice([1, 1, 0.8, 0.65])
    picture = picture.resize((round(picture.width * zoom), round(picture.height * zoom)), Image.Resampling.LANCZOS)
    picture.convert("RGB").save(file := io.BytesIO(), chance.choice(["png", "jpeg"]), quality=chance.randint(35, 90))
    return file.getvalue()


def _table(data: Data, chance: Random) -> Image.Image:
    size, ruling = chance.randint(12, 17), chance.choice(["grid", "rows", "stripes", "none"])
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf", f"{chance.choice(FONTS)}.ttf"), size)
    grid, gap, pitch = (data.columns, *data.rows), size * chance.uniform(1, 2.5), size * chance.uniform(1.5, 2.2)
    xs = np.cumsum([size, *(max(map(font.getlength, column)) + gap for column in zip(*grid, strict=False))]).tolist()
    picture = Image.new("RGB", (round(xs[-1] + size), round(pitch * len(grid) + 2 * size)), "white")
    pen = ImageDraw.Draw(picture)
    for number, row in enumerate(grid):
        top = size + pitch * number
        if not number or (ruling == "stripes" and number % 2 == 0):
            pen.rectangle((xs[0], top, xs[-1], top + pitch), "#f0f2f5" if number else "#d5dae2")
        if ruling == "rows":
            pen.line((xs[0], top + pitch, xs[-1], top + pitch), "#999999")
        for text, left, right in zip(row, xs, xs[1:], strict=False):
            pen.rectangle((left, top, right, top + pitch), outline="#999999", width=ruling == "grid")
            pen.text((left + gap / 2, top + pitch / 2), text, "black", font, anchor="lm")
    return picture


def _chart(example: Example, chance: Random) -> Image.Image:
    data, paints, is_printed = example.data, [series.colour for series in example.series], chance.random() < 0.6
    labels, *columns = zip(*data.rows, strict=True)
    grid, places = [[parse_number(cell) or 0.0 for cell in column] for column in columns], np.arange(len(labels))
    with style.context(chance.choice(THEMES)):
        figure = Figure((chance.uniform(8, 11), chance.uniform(5, 7)), layout="constrained")
        axes, width = figure.subplots(), 0.8 / len(grid)
        if example.kind == "pie":
            axes.pie(grid[0], labels=list(map(", ".join, zip(labels, columns[0], strict=True))), colors=paints)
        for at, (name, values) in enumerate(zip(data.columns[1:], grid, strict=True)) if example.kind != "pie" else ():
            if example.kind == "line":
                axes.plot(places, values, chance.choice(["-", "o-"]), color=paints[at], label=name)
                continue
            draw = axes.barh if example.kind == "hbar" else axes.bar
            bars = draw(places - 0.4 + width * (at + 0.5), values, width, color=paints[at], label=name)
            axes.bar_label(bars, columns[at] if is_printed else [""] * len(labels), fontsize=9)
        if example.kind == "hbar":
            axes.set_yticks(places, labels)
            axes.invert_yaxis()
        elif example.kind != "pie":
            is_slanted = sum(map(len, labels)) > 70
            axes.set_xticks(places, labels, rotation=40 * is_slanted, ha="right" if is_slanted else "center")
        if len(grid) > 1:
            figure.legend(loc="outside lower center", ncols=len(grid))
        figure.savefig(file := io.BytesIO(), format="png")
    return Image.open(file)
