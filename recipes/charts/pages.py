"""A page, and the things that stand on it round its charts: titles, notes, tables, tiles, menus and links."""

import textwrap
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import cycle
from random import Random

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageChops, ImageDraw, ImageFont

from recipes.charts.drawings import SHARED, Drawing, Line
from recipes.charts.plans import FONTS, PALETTES, WORDS, Plan, categories_of, names, phrase
from relook.geometry import Box
from relook.readers.charts.roles.network import Role

SIDE, MIN_SIZE = 2400, 4  # pixels


@cache
def _font(family: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_manager.findfont(family), size, layout_engine=ImageFont.Layout.BASIC)


@dataclass
class Page:
    """A line's `panel` is the place of its chart in `plans`, or else `SHARED`."""

    chance: Random
    paper: str
    size: int
    lines: list[Line] = field(default_factory=list)
    plans: list[Plan] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.image = Image.new("RGB", (SIDE, SIDE), self.paper)
        self.pen, self.family = ImageDraw.Draw(self.image), self.chance.choice(FONTS)
        self.ink = "#d0d0d0" if int(self.paper[1:3], 16) < 128 else self.chance.choice(["#101010", "#505050"])
        self.colours = self.chance.choice(PALETTES)

    def may(self, share: float) -> bool:
        return self.chance.random() < share

    def write(self, text: str, x: float, y: float, zoom: float = 1, side: float = 0, ink: str = "", **truth) -> float:
        """`side` is 0 for text that starts at `x`, and 1 for text that ends there. It returns where the text ends."""
        font = _font(self.family, size := round(zoom * self.size))
        length = font.getlength(text)
        self.pen.text((left := x - side * length, y), text, ink or self.ink, font, "lm")
        truth = {"role": Role.OTHER, "panel": SHARED} | truth
        self.lines.append(Line(text, left + length / 2, y, length, size, 0, **truth))
        return left + length

    def paragraph(self, text: str, box: Box, zoom: float = 1, side: float = 0, **truth) -> int:
        """It returns where the paragraph ends."""
        rows, pitch = textwrap.wrap(text, max(8, int(box.width / (0.56 * zoom * self.size)))), 1.3 * zoom * self.size
        for at, row in enumerate(rows := rows[: max(1, int(box.height / pitch))]):
            self.write(row, box.x1 + side * box.width, box.y1 + (at + 0.5) * pitch, zoom, side, wraps=at > 0, **truth)
        return round(box.y1 + len(rows) * pitch)

    def number(self, form: int) -> str:
        value = self.chance.lognormvariate(3, 1.5)
        forms = ("{:.0f}", "{:.1f}%", "${:,.2f}", "{:.2f}K", "{:.0f} ms", "{:,.0f}0", "2024-03-{:02.0f}", "+{:.1f}")
        return forms[form % len(forms)].format(value)

    def chart(self, drawing: Drawing, x: int, y: int, *, is_alone: bool = False) -> Box:
        """With the title, the legend and the notes that a page may add to what the program drew."""
        chance, plan, image, panel = self.chance, drawing.plans[0], drawing.image, len(self.plans)
        if self.may(0.6):  # as tight as it can be cut
            left, top, *_ = inked = ImageChops.difference(image, Image.new("RGB", image.size, self.paper)).getbbox()
            image, shifted = (
                image.crop(inked),
                (replace(text, x=text.x - left, y=text.y - top) for text in drawing.lines),
            )
            drawing = replace(drawing, lines=tuple(shifted))
        is_single, box = len(drawing.plans) == 1, Box(x + 6, y + 4, x + image.width - 6, y + 90)
        top, side = y, chance.choice([0, 0, 0.5])
        if is_single and not plan.title and self.may(0.8):
            title = {"role": Role.TITLE, "panel": panel, "side": side}
            top = self.paragraph(phrase(chance, 1, 14 if is_alone else 4), box, chance.uniform(1, 1.7), **title)
            if self.may(0.4 if is_alone else 0.15):
                subtitle = phrase(chance, 3, 30 if is_alone else 6)
                top = self.paragraph(subtitle, box._replace(y1=top + 4, y2=top + 60), chance.uniform(0.85, 1), **title)
            top += chance.choice([0, 4, 12, 30])
        self.image.paste(image, (x, top))
        self.plans += drawing.plans
        for line in drawing.lines:
            number = SHARED if line.panel == SHARED else panel + line.panel
            self.lines.append(replace(line, x=line.x + x, y=line.y + top, panel=number))
        box = Box(x, y, x + image.width, top + image.height)
        if is_single and not plan.legend and plan.kind in ("bars", "lines", "curves", "areas") and self.may(0.3):
            box = self.legend(plan, box, panel, is_beside=self.may(0.4))
        for _ in range(chance.choice([0, 0, 1, 2] if is_alone else [0] * 9 + [1])):
            note = chance.choice(["Source: ", "Note: ", "© ", "Figure 3: ", ""]) + phrase(chance, 1, 24)
            under = Box(x + 6, box.y2 + chance.randint(2, 25), box.x2 - 6, box.y2 + 70)
            box = box._replace(y2=self.paragraph(note, under, chance.uniform(0.8, 1.1), chance.choice([0, 0, 1])))
        return box

    def legend(self, plan: Plan, box: Box, panel: int, *, is_beside: bool) -> Box:
        """Under the chart or beside it: a row of keys, or a table with a key on each row."""
        columns = self.chance.choice([0, 0, 1, 3, 4])
        left, y = (box.x2 + 4, box.y1 + self.chance.randint(10, 50)) if is_beside else (box.x1 + 20, box.y2 + self.size)
        first, pitch, x = left + self.chance.uniform(11, 16) * self.size, self.chance.uniform(4, 5.5) * self.size, left
        for at, head in enumerate(["Min", "Max", "Mean", "Last"][:columns]):
            self.write(head, first + at * pitch, y, side=1, ink="#3090d0")
        y, depth = y + 1.6 * self.size * bool(columns), self.chance.choice([2, 5])
        for name, colour in zip(plan.series, cycle(plan.colours)):
            self.pen.rounded_rectangle((x, y - depth, x + 11, y + depth), self.chance.choice([0, 5]), colour)
            end = self.write(name[:12], x + 17, y, role=Role.LEGEND, panel=panel)
            for at in range(columns):
                self.write(self.number(panel), first + at * pitch, y, side=1)
            x, y = (left, y + 1.6 * self.size) if columns or is_beside or end > box.x2 - 80 else (end + 14, y)
        right = first + pitch * (columns - 1) if columns or is_beside else box.x2
        return Box.around([box, Box.rounded(left, box.y1, right + 8, y + self.size)])

    def table(self, box: Box) -> None:
        """Its rows or columns may be dates, and its cells may have icons, colours and bars."""
        chance, count = self.chance, max(2, box.width // self.chance.randint(7 * self.size, 14 * self.size))
        usual = chance.randrange(8)
        forms = [-1, *(usual if self.may(0.5) else chance.randint(-2, 7) for _ in range(count - 1))]
        pitch, width, style = chance.uniform(1.3, 2.8) * self.size, box.width / count, chance.randrange(5)
        top, side = self.paragraph(phrase(chance, 1, 3) * self.may(0.6), box, 1.2) + 6, chance.choice([0, 0.5, 1, 1])
        rows, has_icons = min(int((box.y2 - top) / pitch), 14, 90 // count), self.may(0.3)
        heads = categories_of(chance, count, are_ordered=self.may(0.3))
        labels, inks = categories_of(chance, 15, are_ordered=False), [""] * 8 + ["#20a040", "#d03030"] * self.may(0.3)
        for row in range(rows):
            y = top + row * pitch
            if (style == 0 and row % 2) or (style == 1 and not row):
                stripe = chance.choice(["#e8e8e8", "#d8e4f0"]) if self.ink < "#8" else "#383c44"
                self.pen.rectangle((box.x1, y, box.x2, y + pitch), self.colours[0] if style else stripe)
            elif style < 4:
                self.pen.line((box.x1, y + pitch, box.x2, y + pitch), "#b0b0b0")
            if has_icons and row:
                self.icon(box.x1 + 2, y + pitch / 2)
            for at, form in enumerate(forms):
                text = self.number(form) if form >= 0 else labels[row] if not at else chance.choice(WORDS)
                shift = side * (form >= 0)
                x = box.x1 + at * width + 6 + shift * (width - 12) + 14 * (has_icons and not at)
                self.write((text if row else heads[at])[:14], x, y + pitch / 2, side=shift, ink=chance.choice(inks))

    def icon(self, x: float, y: float, ink: str = "") -> None:
        draw = self.chance.choice([self.pen.ellipse, self.pen.rectangle])
        draw((x, y - 5, x + 10, y + 5), self.chance.choice([None, ink or self.ink]), ink or self.ink)

    def furniture(self, box: Box) -> Box:
        """What a web page or a report puts round one chart: links, credits, a logo and a row of buttons."""
        chance, foot = self.chance, box.y2 + self.chance.randint(12, 70)
        for x, side in ((box.x1 + 22, 0), (box.x2 - 22, 1), (box.cx, 0.5)):
            ink = chance.choice(["", "", "#1880d8", "#909090"])
            for row in range(chance.choice([0, 1, 1, 2]) if side != 0.5 else self.may(0.2)):
                text = chance.choice([phrase(chance, 1, 3), f"© {chance.choice(WORDS)} 2021", "CC BY", "Page 12"])
                end = self.write(text, x, y := foot + 1.7 * self.size * row, chance.uniform(0.8, 1.2), side, ink)
                if self.may(0.5):
                    self.icon(end + 4 if side == 1 else end - self.lines[-1].length - 14, y, ink)
        if self.may(0.25):
            self.pen.rectangle((box.x2 + 4, box.y1 + 4, box.x2 + 66, box.y1 + 44), chance.choice(self.colours))
            for row in range(2):
                self.write(chance.choice(WORDS)[:8], box.x2 + 35, box.y1 + 15 + 16 * row, 0.9, 0.5, "#ffffff")
        for row in range(chance.choice([0, 0, 6])):
            self.write(chance.choice("★*a<0☆8"), box.x2 + 30, box.y1 + 60 + 38 * row, 1.2, 0.5, "#8090a0")
        return box._replace(x2=box.x2 + 70, y2=round(foot + 3 * self.size))

    def tiles(self, box: Box) -> None:
        chance, zoom, side = self.chance, self.chance.uniform(1.4, 3.4), self.chance.choice([0, 0.5])
        is_filled, is_under, has_change, has_sparkline = self.may(0.3), self.may(0.3), self.may(0.4), self.may(0.25)
        width = chance.randint(150, 280)
        for y in range(box.y1, box.y2 - 80, 105):
            for at, x in enumerate(range(box.x1, box.x2 - 140, width)):
                tile = x, y, min(x + width - 12, box.x2), y + 92
                self.pen.rectangle(tile, self.colours[at % 8] if is_filled else None, "#b0b0b0")
                x += 8 + side * (width - 28)
                self.write(phrase(chance, 1, 2), x, y + (62 if is_under else 14), side=side)
                self.write(self.number(chance.randrange(6)), x, y + (28 if is_under else 46), zoom, side)
                if has_sparkline:
                    points = [(place, y + chance.uniform(70, 90)) for place in range(tile[0], tile[2], 12)]
                    self.pen.line(points, self.colours[1], 2)
                elif has_change:
                    self.write(self.number(7) + "%", x, y + 80, 0.9, side, "#20a040")

    def menu(self, box: Box) -> None:
        is_row, has_icons, pitch = box.width > box.height, self.may(0.5), self.chance.uniform(1.8, 3.6) * self.size
        if self.may(0.5):
            self.pen.rectangle(box, self.chance.choice(self.colours))
        x, y = box.x1 + 8.0, box.y1 + 20.0
        for name in names(self.chance, self.chance.randint(2, 12)):
            if x < box.x2 - 100 and y < box.y2:
                if has_icons:
                    self.pen.ellipse((x, y - 6, x + 12, y + 6), self.chance.choice([None, self.ink]), self.ink, 2)
                end = self.write(name[:16], x + 20 * has_icons, y)
                x, y = (end + pitch, y) if is_row else (x, y + pitch)

    def prose(self, box: Box) -> None:
        y = self.paragraph(phrase(self.chance, 1, 4) * self.may(0.6), box, 1.4) + 8
        while y < box.y2 - 40 and self.may(0.8):
            y = self.paragraph(phrase(self.chance, 4, 40) + ".", box._replace(y1=y)) + 10

    def diagram(self, box: Box) -> None:
        """Boxes with names, and lines between them."""
        columns, rows = range(box.x1 + 60, box.x2 - 50, 140), range(box.y1 + 30, box.y2 - 30, 80)
        nodes = [(x, y) for x in columns for y in rows if self.may(0.7)]
        if len(nodes) > 1:
            self.pen.line(self.chance.sample(nodes, len(nodes)), self.ink)
        for x, y in nodes:
            self.pen.rounded_rectangle((x - 52, y - 20, x + 52, y + 20), 6, self.chance.choice(self.colours))
            self.write(self.chance.choice(WORDS), x, y, side=0.5)

    def pixels(self, box: Box) -> np.ndarray:
        shown = (line for line in self.lines if line.text and line.size >= MIN_SIZE)
        self.lines = [line for line in shown if line.x < min(box.x2, SIDE) and line.y < SIDE]
        return np.asarray(self.image.crop((0, 0, min(box.x2, SIDE), min(box.y2, SIDE))))
