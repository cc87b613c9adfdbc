"""Charts drawn straight onto a page, to fill any box. They have the tight layouts of dashboards and of infographics."""

import math
from dataclasses import replace
from itertools import cycle, pairwise

import numpy as np

from recipes.charts.drawings import Line
from recipes.charts.pages import Page
from recipes.charts.plans import Plan, categories_of, names, phrase
from relook.geometry import Box
from relook.readers.charts.roles.network import Role

KINDS = ("bars", "lines", "curves", "areas", "combo", "scatter", "pie", "heat", "treemap")


class Sketch:
    """Only the places of things are true. The marks are not drawn to their values."""

    def __init__(self, page: Page, plan: Plan) -> None:
        self.page, self.plan, self.pen, self.size = page, plan, page.pen, page.size
        self.panel, self.chance, self.may = len(page.plans), page.chance, page.may
        self.numbers = np.random.default_rng(page.chance.getrandbits(32))
        page.plans.append(plan)

    def write(self, text: str, x: float, y: float, role: Role, side: float = 0.5, zoom: float = 1, **more) -> float:
        return self.page.write(text, x, y, zoom, side, role=role, panel=self.panel, **more)

    def turned(self, text: str, x: float, y: float, role: Role, angle: float = 90) -> None:
        length = 0.55 * self.size * len(text)
        self.page.lines.append(Line(text, x, y, length, self.size, angle, role, self.panel))

    def value(self, x: float, y: float, side: float = 0.5, *, is_on_fill: bool = False) -> None:
        text = self.page.number(int(6 * self.plan.dice[0])) if self.may(0.97) else self.chance.choice(["N/A", "OOM"])
        self.write(text, x, y, Role.VALUE, side, 0.85 + 0.3 * self.plan.dice[1], ink="#ffffff" * is_on_fill)

    def draw(self, box: Box) -> None:
        plan, size, dice = self.plan, self.size, self.plan.dice
        side, zoom = (0 if dice[2] < 0.6 else 0.5), 1 + 0.5 * dice[3]
        is_beside_marks = dice[4] < 0.08 and plan.kind == "bars" and not plan.is_level
        title = {"role": Role.TITLE, "panel": self.panel}
        if is_beside_marks:
            corner = Box(box.x1 + 3 * size * plan.has_axis, box.y1 + size, round(box.cx), box.y1 + 6 * size)
            self.page.paragraph(phrase(self.chance, 2, 4), corner, zoom, **title)
        elif plan.title:
            top = self.page.paragraph(plan.title, box._replace(y2=box.y1 + 3 * size), zoom, side, **title)
            box = box._replace(y1=round(top + 1.2 * size * dice[5] ** 2))
        if dice[4] > 0.93 and box.height > 12 * size:
            box = box._replace(y2=box.y2 - 2 * size)
            self.write(f"({'abcd'[self.panel % 4]}) {phrase(self.chance, 2, 4)}", box.cx, box.y2 + size, Role.TITLE)
        box = self._legend(box)
        if box.width > 8 * size and box.height > 3.5 * size:
            (self._on_axes if plan.kind not in ("pie", "treemap") else getattr(self, f"_{plan.kind}"))(box)
        if box.height > 14 * size and self.may(0.12):
            x, y = self.chance.uniform(box.x1 + 60, box.x2 - 60), self.chance.uniform(box.y1 + 20, box.cy)
            look = {"zoom": self.chance.uniform(0.9, 1.6), "ink": self.chance.choice(["", "#d02020", "#208020"])}
            for row in range(self.chance.randint(1, 2)):
                self.write(phrase(self.chance, 1, 3), x, y + 1.6 * size * row, Role.NOTE, wraps=row > 0, **look)

    def _legend(self, box: Box) -> Box:
        plan, size = self.plan, self.size
        entries = plan.categories if plan.kind == "pie" else list(plan.series)
        if not plan.legend or plan.legend == "direct" or plan.kind == "treemap" or box.height < 7 * size:
            return box
        if plan.legend == "right" and box.width > 60 * size:
            rows = names(self.chance, min(int(box.height / (1.6 * size)) - 3, self.chance.randint(2, 9)))
            box = box._replace(x2=box.x2 - 30 * size)
            self.page.legend(replace(plan, series={name: [] for name in rows}), box, self.panel, is_beside=True)
            return box
        is_column, is_under = plan.legend in ("right", "inside"), plan.legend == "bottom"
        x = box.x2 - 9 * size if is_column else box.x1 + box.width * self.chance.choice([0, 0, 0.2, 0.3, 0.4])
        y = box.y1 + self.chance.uniform(1, 3) * size if is_column else box.y2 - size / 2 if is_under else box.y1 + size
        if not is_column and self.may(0.3):
            end = self.write(phrase(self.chance, 1, 1), x, y - 1.4 * size * (is_over := self.may(0.4)), Role.NOTE, 0)
            x = x if is_over else end + size
        for name, colour in zip(entries, cycle(plan.colours)):
            if x < box.x2 - 5 * size and y < box.y2:
                depth = 1 if plan.kind in ("lines", "curves") and plan.dice[6] > 0.4 else 4
                self.pen.rounded_rectangle((x, y - depth, x + 8, y + depth), depth * (plan.dice[6] < 0.6), colour)
                end = self.write(name[:13], x + 11 + 4 * plan.dice[7], y, Role.LEGEND, 0)
                x, y = (x, y + 1.5 * size) if is_column else (end + size * (0.4 + plan.dice[7]), y)
        cuts = {"right": {"x2": box.x2 - 10 * size}, "bottom": {"y2": box.y2 - 2 * size}, "inside": {}}
        return box._replace(**cuts.get(plan.legend, {"y1": box.y1 + 2 * size}))

    def _on_axes(self, box: Box) -> None:
        plan, size, dice = self.plan, self.size, self.plan.dice
        is_numbered = plan.kind == "scatter" or (plan.kind in ("curves", "heat") and dice[8] < 0.5)
        has_ticks = plan.has_axis or not plan.printed
        has_second, rows = plan.has_second_axis and has_ticks, 1 + (not plan.is_level and dice[9] < 0.15)
        left = min(9 * size, box.width // 3) if plan.is_level else round(3.6 * size) * has_ticks
        if plan.y_title and box.height > 9 * size and has_ticks:
            self.turned(plan.y_title[: box.height // size], box.x1 + size / 2, box.cy, Role.Y_TITLE)
            left += round(1.5 * size)
        if plan.x_title and box.height > 9 * size:
            self.write(plan.x_title, box.cx + left / 2, box.y2 - size / 2, Role.X_TITLE)
            box = box._replace(y2=box.y2 - round(1.5 * size))
        right = 4 * size * has_second + 8 * size * (plan.legend == "direct" and plan.kind in ("lines", "curves"))
        area = Box(box.x1 + left, box.y1 + size // 2, box.x2 - right, box.y2 - round((0.4 + 1.2 * rows) * size))
        if area.width < 4 * size or area.height < 2 * size:
            return
        length = area.height if plan.is_level else area.width
        count = max(2, min(len(plan.categories), int(length / (size * (1.6 if plan.is_level else 2.2)))))
        labels = [f"{at * 10}" for at in range(count)] if is_numbered else plan.categories[:count]
        labels = categories_of(self.chance, count, are_ordered=True) if plan.xs and not is_numbered else labels
        places = (area.y1 if plan.is_level else area.x1) + (np.arange(count) + 0.5) * length / count
        self._rule(area, has_ticks, has_second)
        getattr(self, f"_{plan.kind}", self._lines)(area, places)
        step = 1 if plan.is_level else math.ceil(0.62 * size * min(max(map(len, labels)), 9) * count / length)
        step *= 1 + (not plan.is_level and count > 7 and self.may(0.3))
        for label, at in list(zip(labels, places, strict=False))[::step]:
            if plan.is_level:
                self.write(label[: left // size + 3], area.x1 - 5, at, Role.Y_LABEL, 1)
            for row in range(rows * (not plan.is_level) * (dice[10] > 0.04)):
                text = label[:9] if not row else self.chance.choice(["2024", "(n=12)", "sector", ""])
                self.write(text, at, area.y2 + (1 + 1.2 * row) * size, Role.X_LABEL, wraps=row > 0)

    def _rule(self, area: Box, has_ticks: bool, has_second: bool) -> None:
        plan, size, chance = self.plan, self.size, self.chance
        length = area.width / 2.5 if plan.is_level else area.height
        count = max(2, min(int(length / (1.6 * size)), chance.randint(3, 8)))
        ends = (
            (area.x1, area.x2 - size) if plan.is_level else (area.y2, area.y1 + area.height * chance.choice([0, 0.1]))
        )
        forms = ["{:g}", "{:g}", "{:g}%", "{:g}K", "${:g}", "{:.1f}M", "{:g} ms", "{:g} GiB"]
        scales = [(chance.choice(forms), chance.choice([0.5, 1, 2, 5, 10, 20, 25, 50, 200])) for _ in range(2)]
        if plan.dice[11] < 0.15:
            self.pen.rectangle(area, "#e2ecf2" if self.page.ink < "#8" else "#24282e")
        elif plan.dice[11] < 0.4:
            self.pen.rectangle(area, outline=self.page.ink)
        for at, place in enumerate(np.linspace(*ends[:: -1 if plan.kind == "heat" else 1], count) if has_ticks else ()):
            text, second = (form.format(at * step) for form, step in scales)
            if plan.has_grid:
                line = (place, area.y1, place, area.y2) if plan.is_level else (area.x1, place, area.x2, place)
                self.pen.line(line, "#d8d8d8" if self.page.ink < "#8" else "#404040")
            if plan.is_level:
                self.write(text, place, area.y2 + size, Role.X_LABEL)
            else:
                self.write(text, area.x1 - 4, place, Role.Y_LABEL, 1)
            if has_second:
                self.write(second, area.x2 + 4, place, Role.RIGHT_LABEL, 0)

    def _bars(self, area: Box, places: np.ndarray) -> None:
        plan, size, pitch = self.plan, self.size, places[1] - places[0]
        many, is_inside = len(plan.series), plan.is_stacked or plan.dice[5] < 0.25
        thickness = pitch * (0.45 + 0.45 * plan.dice[6]) / (1 if plan.is_stacked else many)
        lengths = self.numbers.uniform(0.05, 0.85, (len(places), many)) / (many * 0.6 if plan.is_stacked else 1)
        lengths = np.sort(lengths, axis=0)[:: -1 if plan.is_level else 1] ** 2 if self.may(0.4) else lengths
        lengths *= (area.width if plan.is_level else area.height) / max(1, lengths.sum(axis=1).max() * plan.is_stacked)
        for row, (place, stack) in enumerate(zip(places, lengths, strict=True)):
            for at, (length, name) in enumerate(zip(stack, plan.series, strict=True)):
                middle = place + (0 if plan.is_stacked else (at - (many - 1) / 2) * thickness)
                foot, sides = stack[:at].sum() * plan.is_stacked, (middle - thickness / 2, middle + thickness / 2)
                if plan.is_level:
                    bar = Box.rounded(area.x1 + foot, sides[0], area.x1 + foot + length, sides[1])
                else:
                    bar = Box.rounded(sides[0], area.y2 - foot - length, sides[1], area.y2 - foot)
                self.pen.rectangle(bar, plan.colours[at])
                if plan.legend == "direct" and plan.is_level and plan.is_stacked and not row:
                    self.write(name[:8], bar.cx, bar.y1 - 0.7 * size, Role.LEGEND)
                if not plan.printed or thickness < size * (0.9 if plan.is_level else 1.8):
                    continue
                if is_inside and length > (2.5 if plan.is_level else 1.2) * size:
                    self.value(bar.cx, bar.cy, is_on_fill=plan.dice[7] < 0.7)
                elif not plan.is_stacked:
                    self.value(*((bar.x2 + 4, bar.cy, 0) if plan.is_level else (bar.cx, bar.y1 - 0.7 * size)))

    def _lines(self, area: Box, places: np.ndarray, count: int = 0) -> None:
        plan = self.plan
        xs = np.linspace(area.x1, area.x2, self.chance.choice([30, 150])) if plan.xs else places
        for name, colour in list(zip(plan.series, plan.colours[::-1] if count else plan.colours, strict=False))[
            -count:
        ]:
            walk = self.numbers.uniform(0.1, 0.9) + self.numbers.normal(0, 0.3 / len(xs) ** 0.5, len(xs)).cumsum()
            points = list(zip(xs.tolist(), (area.y2 - area.height * walk.clip(0, 1)).tolist(), strict=True))
            if plan.kind == "areas":
                self.pen.polygon([*points, (xs[-1], area.y2), (xs[0], area.y2)], colour)
            self.pen.line(points, colour, self.chance.randint(1, 3))
            for x, y in points if plan.printed and xs[1] - xs[0] > 2 * self.size else ():
                self.value(x, y - self.size)
            if plan.legend == "direct" and plan.kind in ("lines", "curves"):
                self.write(name, points[-1][0] + 6, points[-1][1], Role.LEGEND, 0, ink=colour * (plan.dice[7] < 0.85))

    def _combo(self, area: Box, places: np.ndarray) -> None:
        self._bars(area, places)
        self._lines(area, places, 1)

    def _scatter(self, area: Box, _: np.ndarray) -> None:
        is_named, side = len(self.plan.series) == 1 and self.may(0.6), self.chance.choice([0, 0, 0.5])
        for colour in self.plan.colours[: len(self.plan.series)]:
            for name in names(self.chance, self.chance.randint(5, 14) if is_named else 40):
                x, y = self.chance.uniform(area.x1, area.x2), self.chance.uniform(area.y1, area.y2)
                self.pen.ellipse((x - 3, y - 3, x + 3, y + 3), colour if self.plan.dice[7] < 0.7 else self.page.ink)
                if is_named:
                    self.write(
                        name, x + 5 * (not side), y - self.size * max(side * 2, self.plan.dice[6]), Role.NAME, side
                    )

    def _heat(self, area: Box, places: np.ndarray) -> None:
        edges, half = np.linspace(area.y1, area.y2, self.chance.randint(4, 9)), (places[1] - places[0]) / 2
        for top, bottom in pairwise(edges):
            for x in places:
                self.pen.rectangle((x - half, top, x + half, bottom), self.chance.choice(self.plan.colours))

    def _pie(self, box: Box) -> None:
        plan, size = self.plan, self.size
        radius = min(box.height / 2 - size * self.chance.uniform(0.5, 2.5), box.width / 3.2)
        if radius < size:
            return
        shares = self.numbers.dirichlet(np.full(self.chance.randint(2, 7), 2))
        is_keyed, x, y = plan.legend not in ("", "direct"), box.cx, box.cy
        for stop, share, name, colour in zip(shares.cumsum(), shares, cycle(plan.categories), cycle(plan.colours)):
            disc = x - radius, y - radius, x + radius, y + radius
            self.pen.pieslice(disc, 360 * (stop - share) - 90, 360 * stop - 90, colour)
            across, up = math.sin(angle := math.tau * (stop - share / 2)), math.cos(angle)
            number = f"{share:.0%}" if plan.dice[5] < 0.7 else f"{share * 70:.0f} ({share:.2%})"
            text, role = (number, Role.VALUE) if is_keyed else (f"{name} {number * bool(plan.printed)}", Role.NAME)
            reach = radius + size * (0.8 + 2.5 * plan.dice[6] ** 2)
            self.write(text.strip(), x + reach * across, y - reach * up, role, float(across < 0))
        if self.may(0.4):
            self.pen.ellipse((x - radius / 1.7, y - radius / 1.7, x + radius / 1.7, y + radius / 1.7), self.page.paper)
            self.write(self.page.number(3) * self.may(0.5), x, y, Role.NOTE, zoom=1.5)

    def _treemap(self, box: Box) -> None:
        plan, size = self.plan, self.size
        for name, colour in zip(plan.categories, cycle(plan.colours)):
            share = 1 if name == plan.categories[-1] else self.chance.uniform(0.3, 0.55)
            if box.width > box.height:
                tile = box._replace(x2=round(box.x1 + share * box.width))
                box = box._replace(x1=tile.x2)
            else:
                tile = box._replace(y2=round(box.y1 + share * box.height))
                box = box._replace(y1=tile.y2)
            self.pen.rectangle(tile, colour, self.page.paper)
            if tile.width > 4 * size and tile.height > 2 * size:
                self.write(name[: tile.width // size + 1], tile.x1 + 5, tile.y1 + size, Role.NAME, 0, ink="#ffffff")
                if plan.printed and tile.height > 4 * size:
                    self.value(
                        tile.x1 + 5, tile.y2 - size if plan.dice[5] < 0.5 else tile.y1 + 2.3 * size, 0, is_on_fill=True
                    )
