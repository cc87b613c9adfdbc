"""Matplotlib: single charts and figures of panels, in its own styles and in those of newspapers and slides."""

import logging
import math
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from PIL import Image

from recipes.charts.drawings import SHARED, Drawing, Line
from recipes.charts.plans import KINDS, Plan, phrase, random_plan, tagged
from relook.readers.charts.roles.network import Role

STYLES = ("default", "default", "default", "ggplot", "seaborn-v0_8", "bmh", "seaborn-v0_8-whitegrid")
DRAWN = tuple(kind for kind in KINDS if kind not in ("funnel", "treemap"))
IN_PANELS = tuple(kind for kind in DRAWN if kind != "radar")
DPI = 72


def draw_all(seeds: range) -> Iterator[Drawing]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    return map(draw, seeds)


def draw(seed: int) -> Drawing:
    chance = Random(seed)
    rows, columns = chance.choice([(1, 1)] * 26 + [(1, 2), (1, 2), (1, 3), (2, 1), (3, 1), (2, 2), (2, 3)])
    plans = _panels(chance, rows * columns) if rows * columns > 1 else [random_plan(chance, DRAWN)]
    first = plans[0]
    is_dark = int(first.paper[1:3], 16) < 128
    look = {"font.size": first.size, "font.family": first.font, "figure.facecolor": first.paper}
    look |= dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "axes.labelsize"), first.size)
    look |= {"text.color": first.inks["NOTE"], "axes.titlesize": first.size * chance.uniform(1, 1.5)}
    style = "dark_background" if is_dark else chance.choice(STYLES)
    look |= {"axes.facecolor": first.paper} if style in ("default", "dark_background") else {}
    with matplotlib.style.context([style, look]):
        figure = Figure((columns * first.width / DPI, rows * first.height / DPI), DPI, layout="constrained")
        is_alike = len({(plan.kind, *plan.categories) for plan in plans}) == 1 and first.kind not in ("pie", "heat")
        shares = {name: is_alike and chance.random() < 0.45 for name in ("sharex", "sharey")}
        polar = {"projection": "polar"} if first.kind == "radar" else {}
        grid = figure.subplots(rows, columns, squeeze=False, subplot_kw=polar, **shares)
        for number, (axes, plan) in enumerate(zip(grid.flat, plans, strict=True)):
            Panel(axes, plan, number, chance).draw()
        if len(plans) > 1:
            _draw_shared(figure, plans, chance, has_legend=is_alike and not any(plan.legend for plan in plans))
        return _rendered(figure, plans)


def _panels(chance: Random, count: int) -> list[Plan]:
    size = chance.randint(240, 420), chance.randint(170, 300)
    first, is_alike = random_plan(chance, IN_PANELS, size), chance.random() < 0.65
    has_titles, is_tagged, legends = chance.random() < 0.85, chance.random() < 0.35, chance.choice([0, 1, count])
    plans = []
    for at in range(count):
        factors = {name: chance.uniform(0.5, 1.2) for name in first.series}
        series = {name: [round(v * factors[name], 2) for v in values] for name, values in first.series.items()}
        printed = {name: [f"{value:g}" for value in series[name]] for name in first.printed}
        plan = replace(first, series=series, printed=printed) if is_alike else random_plan(chance, IN_PANELS, size)
        title = (f"({'abcdef'[at]}) " * is_tagged + phrase(chance, 1, 3)) * has_titles
        legend = "inside" if plan.legend and (at < legends or not is_alike) else ""
        plans.append(replace(plan, title=title, legend=legend, inks=first.inks, paper=first.paper, size=first.size))
    return plans


def _draw_shared(figure: Figure, plans: list[Plan], chance: Random, *, has_legend: bool) -> None:
    def ink(role: Role) -> str:
        return tagged(plans[0].inks[role.name], role, SHARED)

    if has_legend and (handles := figure.axes[0].get_legend_handles_labels()[0]):
        place = chance.choice(["outside lower center", "outside upper center", "outside right center"])
        figure.legend(handles=handles, loc=place, ncols=1 if "right" in place else 5, labelcolor=ink(Role.LEGEND))
    elif chance.random() < 0.3:
        figure.suptitle(phrase(chance, 2, 7), color=ink(Role.OTHER), size=1.4 * plans[0].size)


def _rendered(figure: Figure, plans: list[Plan]) -> Drawing:
    canvas, lines = FigureCanvasAgg(figure), {}
    figure.get_layout_engine().execute(figure)
    figure.set_layout_engine("none")
    renderer = canvas.get_renderer()
    draw_text = renderer.draw_text

    def record(context, x, y, text, font, angle, ismath=False, mtext=None):
        length, size = renderer.get_text_width_height_descent(text, font, ismath)[0], font.get_size_in_points()
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        middle = x + cos * length / 2 - sin * 0.33 * size, y - sin * length / 2 - cos * 0.33 * size
        shown = re.sub(r"\\mathdefault|\\times|[${}^]", "", text) if ismath else text
        colour = [round(255 * level) for level in context.get_rgb()[:3]]
        lines[middle] = Line.in_colour(shown, *middle, length, size, (angle + 180) % 360 - 180, colour)
        draw_text(context, x, y, text, font, angle, ismath, mtext)

    renderer.draw_text = record
    canvas.draw()
    return Drawing.of("matplotlib", Image.fromarray(np.asarray(canvas.buffer_rgba())), list(lines.values()), plans)


class Panel:
    def __init__(self, axes: Axes, plan: Plan, number: int, chance: Random) -> None:
        self.axes, self.plan, self.number, self.chance = axes, plan, number, chance
        self.places = np.array(plan.xs or range(len(plan.categories)))
        self.has_names_by_marks = False

    def may(self, share: float) -> bool:
        return self.chance.random() < share

    def ink(self, role: Role, colour: str = "") -> str:
        return tagged(colour or self.plan.inks[role.name], role, self.number)

    def label(self, text: str, at: tuple, role: Role, shift: tuple = (0, 0), colour: str = "", **look) -> Text:
        look = {"ha": "center", "va": "center", "textcoords": "offset points"} | look
        return self.axes.annotate(text, at, shift, color=self.ink(role, colour), annotation_clip=False, **look)

    def draw(self) -> None:
        plan, axes = self.plan, self.axes
        getattr(self, plan.kind)()
        if plan.kind not in ("pie", "radar"):
            self._draw_axes()
        if plan.legend and not self.has_names_by_marks:
            self._draw_legend()
        if plan.title.startswith("(") and plan.dice[0] < 0.5:
            depth = -(3.2 + 1.5 * bool(plan.x_title) + 3 * bool(plan.rotation)) * plan.size
            self.label(plan.title, (0.5, 0), Role.TITLE, (0, depth), xycoords="axes fraction")
        else:
            is_crowned = plan.legend in ("top", "direct") and plan.kind != "pie"
            look = {"loc": self.chance.choice(["center", "center", "left"]), "pad": 6 + 2.4 * plan.size * is_crowned}
            axes.set_title(plan.title, color=self.ink(Role.TITLE), weight="bold" if self.may(0.3) else None, **look)
        if self.may(0.12):
            at = self.chance.uniform(0.2, 0.8), self.chance.uniform(0.5, 0.95)
            self.label(phrase(self.chance, 1, 3), at, Role.NOTE, xycoords="axes fraction")

    def _draw_axes(self) -> None:
        plan, axes = self.plan, self.axes
        named, valued = (axes.yaxis, axes.xaxis) if plan.is_level else (axes.xaxis, axes.yaxis)
        if not plan.xs and named.get_visible():
            is_wrapped = self.may(0.4)
            labels = [textwrap.fill(c, 12, break_long_words=False) if is_wrapped else c for c in plan.categories]
            step = self.chance.choice([1, 1, 2, 3]) if len(labels) > 11 and labels[0].isdecimal() else 1
            side = "center" if plan.rotation in (0, 90) or self.may(0.3) else "right" if plan.rotation > 0 else "left"
            look = {} if plan.is_level else {"rotation": plan.rotation, "ha": side}
            named.set_ticks(self.places[::step], labels[::step], **look)
        if plan.kind != "heat":
            self._draw_scale(valued)
        if plan.is_level:
            axes.yaxis.set_inverted(True)
        is_right = not plan.is_level and plan.kind in ("lines", "curves", "bars") and self.may(0.05)
        if is_right:
            axes.yaxis.set_ticks_position("right")
        elif plan.has_axis or plan.is_level:
            axes.set_ylabel(plan.y_title, color=self.ink(Role.Y_TITLE))
        if (plan.is_level or plan.kind == "heat") and self.may(0.15):
            axes.xaxis.set_ticks_position("top")
        axes.set_xlabel(plan.x_title, color=self.ink(Role.X_TITLE))
        axes.tick_params("x", labelcolor=self.ink(Role.X_LABEL))
        axes.tick_params("y", labelcolor=self.ink(Role.RIGHT_LABEL if is_right else Role.Y_LABEL))
        for axis in (axes.xaxis, axes.yaxis):
            axis.get_offset_text().set_color(self.ink(Role.NOTE))
        if self.may(0.55) or not plan.has_axis:
            axes.spines[["top", "right", "left", "bottom"][: self.chance.randint(2, 4)]].set_visible(False)
            axes.tick_params(length=self.chance.choice([0, 3]), pad=self.chance.choice([3, 3, 6, 12]))

    def _draw_scale(self, valued) -> None:
        plan, axes = self.plan, self.axes
        values = np.array(list(plan.series.values()))
        axes.grid(False)
        if not plan.has_axis:
            valued.set_ticks([])
        elif values.min() > 0 and not plan.is_stacked and plan.kind != "combo" and self.may(0.05):
            (axes.set_xscale if plan.is_level else axes.set_yscale)("log")
            valued.set_minor_formatter("")
        else:
            valued.set_major_locator(MaxNLocator(self.chance.choice([2, 3, 4, 5, 6, 9]), steps=[1, 2, 2.5, 5, 10]))
            if plan.prefix or plan.suffix:
                valued.set_major_formatter(FuncFormatter(lambda v, _: f"{plan.prefix}{v:,.10g}{plan.suffix}"))
        if plan.has_grid and plan.has_axis:
            sides = self.chance.choice(["both", valued.axis_name])
            axes.grid(True, axis=sides, linestyle=self.chance.choice(["-", "-", "--", ":"]), alpha=0.6)
            axes.set_axisbelow(self.may(0.8))
        if plan.has_axis and not plan.is_level and self.may(0.08):
            level, name = self.chance.uniform(values.min(), values.max()), phrase(self.chance, 1, 2)
            axes.axhline(level, color=plan.colours[-1], linestyle="--", label=name if plan.legend else None)
            if not plan.legend:
                self.label(name, (0.8, level), Role.NAME, (0, 8), xycoords=("axes fraction", "data"))

    def _draw_legend(self) -> None:
        plan, axes = self.plan, self.axes
        handles = [
            h for sibling in axes.get_shared_x_axes().get_siblings(axes) for h in sibling.get_legend_handles_labels()[0]
        ]
        handles = handles if plan.has_second_axis else axes.get_legend_handles_labels()[0]
        drop = (2.2 + 1.5 * bool(plan.x_title) + 4 * bool(plan.rotation)) * plan.size / (0.7 * plan.height)
        columns = max(1, plan.width // 130)
        place = {
            "top": {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": columns},
            "bottom": {"loc": "upper center", "bbox_to_anchor": (0.5, -drop * (plan.kind != "pie")), "ncols": columns},
            "inside": {"loc": self.chance.choice(["upper left", "upper right", "lower right", "best"])},
        }.get(plan.legend, {"loc": self.chance.choice(["center left", "upper left"]), "bbox_to_anchor": (1.1, 0.8)})
        title, length = phrase(self.chance, 1, 1) * self.may(0.15), self.chance.choice([0.8, 2, 2])
        if handles:
            look = {"labelcolor": self.ink(Role.LEGEND), "frameon": self.may(0.5), "handlelength": length}
            axes.legend(handles=handles, title=title, **look, **place).get_title().set_color(self.ink(Role.NOTE))

    def bars(self, names: list[str] | None = None) -> None:
        plan, axes, chance = self.plan, self.axes, self.chance
        names = names or list(plan.series)
        thickness = chance.uniform(0.45, 0.9) / (1 if plan.is_stacked else len(names))
        is_diverging = plan.is_stacked and plan.is_level and not plan.has_axis and self.may(0.4)
        feet = -np.array(plan.series[names[0]]) * is_diverging
        outline, is_motley = chance.choice([None, None, None, "black", "white"]), len(names) == 1 and self.may(0.2)
        is_inside, has_errors = plan.is_stacked or self.may(0.2), not plan.printed and self.may(0.1)
        turn = 90 * (not plan.is_level and not is_inside and self.may(0.1))
        self.has_names_by_marks = plan.legend == "direct" and plan.is_stacked and plan.is_level
        for at, name in enumerate(names):
            values = np.array(plan.series[name])
            shift = 0 if plan.is_stacked else (at - (len(names) - 1) / 2) * thickness
            look = {"color": plan.colours if is_motley else plan.colours[at], "edgecolor": outline, "label": name}
            if has_errors and not plan.is_stacked:
                look |= {"xerr" if plan.is_level else "yerr": np.abs(values) / 9, "capsize": 3}
            bars = (axes.barh if plan.is_level else axes.bar)(self.places + shift, values, thickness, feet, **look)
            if self.has_names_by_marks:
                where = feet[0] + values[0] / 2, -thickness / 2
                self.label(name, where, Role.LEGEND, (0, plan.size), plan.colours[at] * self.may(0.5))
            feet = feet + values * plan.is_stacked
            if plan.printed:
                colour = self.ink(Role.VALUE, "#f8f8f8" * (is_inside and sum(bars[0].get_facecolor()[:3]) < 1.6))
                look = {"label_type": "center" if is_inside else "edge", "padding": 3 * (not is_inside)}
                axes.bar_label(bars, plan.printed[name], color=colour, rotation=turn, size=0.9 * plan.size, **look)
        if plan.is_stacked and plan.printed and not is_diverging and self.may(0.3):
            axes.bar_label(bars, [f"{total:,.6g}" for total in feet], color=self.ink(Role.VALUE), padding=3)
        axes.margins(**{"x" if plan.is_level else "y": 0.12})
        if plan.is_level and len(names) == 1 and thickness < 0.6 and self.may(0.5):
            axes.yaxis.set_visible(False)
            for place, name in zip(self.places, plan.categories, strict=True):
                self.label(name, (0, place - thickness / 2), Role.Y_LABEL, (0, 1), ha="left", va="bottom")

    def lines(self, names: list[str] | None = None, axes: Axes | None = None) -> None:
        plan, axes, chance = self.plan, axes or self.axes, self.chance
        marker, width = "" if plan.xs else chance.choice(["", "", "o", "s", "^"]), chance.uniform(1.2, 3)
        self.has_names_by_marks, has_bands = plan.legend == "direct" and not names, self.may(0.08)
        for name in names or plan.series:
            values, colour = np.array(plan.series[name]), plan.colours[list(plan.series).index(name)]
            dashes = chance.choice(["-"] * 7 + ["--"])
            axes.plot(self.places, values, dashes, marker=marker, color=colour, linewidth=width, label=name)
            if has_bands:
                axes.fill_between(self.places, 0.9 * values, 1.1 * values, color=colour, alpha=0.2, linewidth=0)
            ink = self.ink(Role.VALUE, colour * (plan.dice[1] < 0.3))
            for place, value, text in zip(self.places, values, plan.printed.get(name, ()), strict=False):
                axes.annotate(text, (place, value), (0, 7), textcoords="offset points", ha="center", color=ink)
            if self.has_names_by_marks:
                at = -1 if plan.dice[2] < 0.7 else chance.randrange(len(values) - 1)
                shift, tint = ((8, 0) if at == -1 else (0, -14)), colour * (plan.dice[2] > 0.15)
                self.label(name, (self.places[at], values[at]), Role.LEGEND, shift, tint, ha="left")

    curves = lines

    def areas(self) -> None:
        plan = self.plan
        self.axes.stackplot(self.places, *plan.series.values(), labels=list(plan.series), colors=plan.colours)
        plan.printed = {}
        plan.has_axis = True

    def combo(self) -> None:
        plan = self.plan
        *barred, lined = plan.series
        self.bars(barred)
        right = self.axes.twinx() if plan.has_second_axis else self.axes
        self.lines([lined], right)
        if plan.has_second_axis:
            right.grid(False)
            right.tick_params(labelcolor=self.ink(Role.RIGHT_LABEL, plan.colours[len(barred)] * self.may(0.3)))
            right.set_ylabel(plan.right_title, color=self.ink(Role.RIGHT_TITLE))
            right.axis("on" if plan.has_axis else "off")

    def histogram(self) -> None:
        ((name, values),) = self.plan.series.items()
        look = {"color": self.plan.colours[0], "edgecolor": self.chance.choice([None, "white", "black"])}
        self.axes.bar(self.places, values, self.places[1] - self.places[0], align="edge", label=name, **look)

    def scatter(self) -> None:
        plan, size = self.plan, self.chance.uniform(20, 90)
        for (name, values), colour in zip(plan.series.items(), plan.colours, strict=False):
            self.axes.scatter(self.places, values, size, colour, label=name)
        if len(plan.series) == 1 and len(self.places) < 25:
            shift, side = self.chance.choice([((7, 0), "left"), ((0, 11), "center")])
            for name, *point in zip(plan.categories, self.places, values, strict=True):
                self.label(name, tuple(point), Role.NAME, shift, ha=side)

    def dots(self) -> None:
        plan = self.plan
        plan.printed, plan.has_axis = {}, True
        for (name, values), colour in zip(plan.series.items(), plan.colours, strict=False):
            reach = np.abs(values) / 5 if len(plan.series) == 1 and self.may(0.6) else None
            points = (values, self.places, None, reach) if plan.is_level else (self.places, values, reach)
            self.axes.errorbar(*points, fmt="o", color=colour, label=name, markersize=8)

    def boxes(self) -> None:
        (values,), way = self.plan.series.values(), "horizontal" if self.plan.is_level else "vertical"
        samples = [[value * factor for factor in (0.5, 0.8, 1, 1.2, 1.6)] for value in values]
        self.axes.boxplot(samples, positions=self.places, orientation=way, patch_artist=self.may(0.5))

    def pie(self) -> None:
        plan = self.plan
        (values,), is_keyed = plan.series.values(), plan.legend not in ("", "direct")
        self.has_names_by_marks, is_outside = not is_keyed, self.may(0.4)
        shares = [f"{value / sum(values):.{self.number % 2}%}" for value in values]
        joint = self.chance.choice(["\n", ", ", ": ", " "])
        labels = [
            c + (joint + s) * bool(plan.printed and is_outside) for c, s in zip(plan.categories, shares, strict=True)
        ]
        wedges = {"width": self.chance.choice([1, 1, 0.5]), "edgecolor": self.chance.choice([None, plan.paper])}
        look = {"startangle": self.chance.choice([0, 90]), "counterclock": self.may(0.5), "wedgeprops": wedges}
        slices, texts, *inner = self.axes.pie(
            values,
            labels=None if is_keyed else labels,
            colors=plan.colours,
            autopct="%.1f%%" if plan.printed and (is_keyed or not is_outside) else None,
            pctdistance=1.2 if is_keyed and is_outside else 0.75,
            **look,
        )
        for piece, name in zip(slices, plan.categories, strict=True):
            piece.set_label(name)
        for group, role in zip((texts, *inner), (Role.NAME, Role.VALUE), strict=False):
            for text in group:
                text.set_color(self.ink(role))
        plan.legend = "right" if plan.legend == "inside" else plan.legend

    def heat(self) -> None:
        plan, axes = self.plan, self.axes
        colours = self.chance.choice(["viridis", "Blues", "coolwarm", "YlOrRd", "Greys"])
        picture = axes.imshow(list(plan.series.values()), colours, aspect="auto")
        axes.grid(False)
        axes.set_yticks(range(len(plan.series)), list(plan.series))
        for row, texts in enumerate(plan.printed.values()):
            for column, text in enumerate(texts):
                self.label(text, (column, row), Role.VALUE)
        if not plan.printed or self.may(0.5):
            bar = axes.figure.colorbar(picture, ax=axes, location="bottom" if self.may(0.2) else "right")
            bar.ax.tick_params(labelcolor=self.ink(Role.RIGHT_LABEL))

    def radar(self) -> None:
        plan, axes = self.plan, self.axes
        angles, is_filled = math.tau * self.places / len(self.places), self.may(0.6)
        axes.set(theta_offset=math.pi / 2 * self.may(0.7), theta_direction=self.chance.choice([1, -1]))
        for (name, values), colour in zip(plan.series.items(), plan.colours, strict=False):
            axes.plot([*angles, 0], [*values, values[0]], color=colour, label=name)
            axes.fill(angles, values, color=colour, alpha=0.2 * is_filled)
        axes.set_xticks(angles, plan.categories, color=self.ink(Role.NAME))
        axes.set_ylim(0)
        axes.tick_params("y", labelcolor=self.ink(Role.Y_LABEL))
        plan.legend = plan.legend and "right"
