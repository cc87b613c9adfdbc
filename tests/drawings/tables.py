import random
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from relook.geometry import Box

from drawings import Drawing

FONTS = ["DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral"]
STYLES = ["grid", "borderless", "striped", "dark", "booktabs", "underlined"]
COLUMNS = ["Rider", "Country", "Wins", "Points"]
ROWS = [
    ["Anna Peeters", "Belgium", "3", "1,204"],
    ["Marco Rossi", "Italy", "7", "980"],
    ["Lotte Claes", "Belgium", "5", "875"],
    ["Hugo Martin", "France", "0", "412"],
    ["Eva Novak", "Slovenia", "2", "96"],
]
WORDS = (
    "Harbour Meadow Granite Copper Willow Falcon Summit Orchard Lantern Thistle Quartz Juniper Breeze Canyon "
    "Ember Marble Pepper Raven Saffron Timber Velvet Walnut Zenith Nectar"
).split()


def font(name, size):
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"), size)


def draw_table(
    columns=COLUMNS, rows=ROWS, *, style="grid", face="DejaVuSans", size=15, title="", note="", margin=16, align="left"
):
    """A cell with a newline is wrapped there."""
    type_, step, pad_x, pad_y = font(face, size), round(1.25 * size), round(0.8 * size), round(0.4 * size)
    grid = [columns, *rows] if columns else rows
    widths = [
        max(type_.getlength(line) for cell in column for line in cell.split("\n")) for column in zip(*grid, strict=True)
    ]
    xs, ys = [margin], [margin + 2 * size * bool(title)]
    for width in widths:
        xs.append(xs[-1] + round(width) + 2 * pad_x)
    for row in grid:
        ys.append(ys[-1] + step * max(cell.count("\n") + 1 for cell in row) + 2 * pad_y)
    paper, colour, rule = ("#1b1d23", "#e4e6eb", "#4a4e59") if style == "dark" else ("white", "#202124", "#8c9096")
    image = Image.new("RGB", (xs[-1] + margin + 1, ys[-1] + margin + 1 + 2 * size * bool(note)), paper)
    pen, boxes = ImageDraw.Draw(image), {}
    pen.text((margin, margin), title, fill=colour, font=type_)
    pen.text((margin, ys[-1] + size), note, fill=colour, font=font(face, size - 2))
    for index, row in enumerate(grid):
        is_header = index == 0 and bool(columns)
        if style == "striped" and index % 2 == 0:
            pen.rectangle((xs[0], ys[index], xs[-1], ys[index + 1] - 1), fill="#24577a" if is_header else "#e9f0f5")
        for column, cell in enumerate(row):
            lines = []
            for number, line in enumerate(filter(None, cell.split("\n"))):
                spare = (widths[column] - type_.getlength(line)) * {"left": 0, "centre": 0.5, "right": 1}[align]
                at = (xs[column] + pad_x + round(spare), ys[index] + pad_y + number * step)
                pen.text(at, line, fill="white" if style == "striped" and is_header else colour, font=type_)
                lines.append(Box.rounded(*pen.textbbox(at, line, font=type_)))
            if lines:
                boxes[index - bool(columns), column] = Box.around(lines)
    for y in {"grid": ys, "dark": ys, "underlined": ys[1:], "booktabs": [*ys[:2], ys[-1]]}.get(style, []):
        pen.line((xs[0], y, xs[-1], y), fill=rule)
    for x in xs if style == "grid" else []:
        pen.line((x, ys[0], x, ys[-1]), fill=rule)
    flat = [[cell.replace("\n", " ") for cell in row] for row in [columns, *rows]]
    return Drawing(image, flat[0], flat[1:], boxes)


def random_table(seed):
    chance = random.Random(seed)
    makers = [
        lambda: chance.choice(WORDS),
        lambda: chance.choice([" ", " ", "\n"]).join(chance.sample(WORDS, 2)),
        lambda: str(chance.randint(0, 12)),
        lambda: f"{chance.randint(1000, 999999):,}",
        lambda: f"{chance.uniform(-50, 50):.2f}",
        lambda: f"{chance.uniform(0, 100):.1f}%" if chance.random() < 0.8 else "",
        lambda: f"20{chance.randint(10, 25)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    ]
    kinds = [chance.choice(makers[:2]), *chance.choices(makers, k=chance.randint(2, 5))]
    return draw_table(
        chance.sample(WORDS, len(kinds)),
        [[make() for make in kinds] for _ in range(chance.randint(3, 10))],
        style=STYLES[seed % len(STYLES)],
        face=chance.choice(FONTS),
        size=chance.choice([13, 14, 16, 20, 28]),
        title=chance.choice(["", "Quarterly summary"]),
        note=chance.choice(["", "Source: our own records"]),
        margin=chance.choice([0, 8, 30]),
        align=chance.choice(["left", "centre", "right"]),
    )


def unspaced(rows):
    """Hinted at some sizes, letters stand as far apart as words."""
    return [[cell.replace(" ", "") for cell in row] for row in rows]
