"""LibreOffice, drawing the charts of a PowerPoint file."""

import ctypes
import math
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import pypdfium2
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION
from pptx.util import Pt

from recipes.charts.drawings import Drawing, Line
from recipes.charts.plans import Plan, random_plan

KINDS = ("bars", "lines", "areas", "pie", "radar")
SLIDE = 920, 580  # points


def draw_all(seeds: range) -> Iterator[Drawing]:
    plans, deck = [random_plan(Random(seed), KINDS) for seed in seeds], Presentation()
    deck.slide_width, deck.slide_height = map(Pt, SLIDE)
    for plan in plans:
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = _rgb(plan.paper)
        _add_chart(slide, plan)
    with tempfile.TemporaryDirectory() as folder:
        deck.save(f"{folder}/charts.pptx")
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "charts.pptx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        pages = pypdfium2.PdfDocument(Path(folder, "charts.pdf").read_bytes())
    for page, plan in zip(pages, plans, strict=True):
        image = page.render(1).to_pil().crop((0, 0, plan.width, plan.height))
        yield Drawing.of("libreoffice", image, list(_lines(page)), [plan])


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour[1:])


def _add_chart(slide, plan: Plan) -> None:
    def style(font, role: str, zoom: float = 1) -> None:
        font.size, font.name, font.color.rgb = Pt(zoom * plan.size), plan.font, _rgb(plan.inks[role])

    def entitle(frame, text: str, role: str, zoom: float = 1) -> None:
        frame.text = text
        style(frame.paragraphs[0].runs[0].font, role, zoom)

    data = CategoryChartData()
    data.categories = plan.categories
    for name, values in plan.series.items():
        data.add_series(name, values)
    kind = {
        "bars": ("BAR" if plan.is_level else "COLUMN") + ("_STACKED" if plan.is_stacked else "_CLUSTERED"),
        "lines": "LINE_MARKERS" if plan.dice[0] < 0.5 else "LINE",
        "areas": "AREA_STACKED",
        "pie": "PIE" if plan.dice[0] < 0.6 else "DOUGHNUT",
        "radar": "RADAR",
    }[plan.kind]
    chart = slide.shapes.add_chart(XL_CHART_TYPE[kind], 0, 0, Pt(plan.width), Pt(plan.height), data).chart
    style(chart.font, "NOTE")
    chart.has_title, chart.has_legend = bool(plan.title), bool(plan.legend) or plan.kind == "pie"
    if plan.title:
        entitle(chart.chart_title.text_frame, plan.title, "TITLE", 1.4)
    if chart.has_legend:
        chart.legend.position = XL_LEGEND_POSITION[plan.legend.upper() if plan.legend in ("top", "bottom") else "RIGHT"]
        chart.legend.include_in_layout = False
        style(chart.legend.font, "LEGEND")
    for series, colour in zip(chart.plots[0].series, plan.colours, strict=False):
        parts = zip(series.points, plan.colours, strict=False) if plan.kind == "pie" else [(series, colour)]
        for part, paint in parts:
            fill = part.format.line.fill if plan.kind in ("lines", "radar") else part.format.fill
            fill.solid()
            fill.fore_color.rgb = _rgb(paint)
        if plan.printed:
            series.data_labels.show_value = True
            style(series.data_labels.font, "VALUE")
    if plan.kind == "pie":
        return
    chart.value_axis.visible, chart.value_axis.has_major_gridlines = plan.has_axis, plan.has_grid and plan.has_axis
    sides = (chart.category_axis, chart.value_axis)[:: -1 if plan.is_level else 1]
    for axis, side, title in zip(sides, "XY", (plan.x_title, plan.y_title), strict=True):
        style(axis.tick_labels.font, "NAME" if (plan.kind, side) == ("radar", "X") else f"{side}_LABEL")
        # Slanted text would be drawn as paths, and so have no label.
        axis._element.txPr.bodyPr.set("rot", "-5400000" if side == "X" and plan.rotation else "0")
        if title and plan.kind != "radar":
            entitle(axis.axis_title.text_frame, title, f"{side}_TITLE")


def _lines(page: pypdfium2.PdfPage) -> Iterator[Line]:
    """Letters that follow each other closely, in one colour, are a line."""
    text, raw, runs = page.get_textpage(), pypdfium2.raw, []
    for at in range(text.count_chars()):
        if not (letter := chr(raw.FPDFText_GetUnicode(text, at))).strip():
            continue
        levels = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetFillColor(text, at, *levels)
        left, bottom, right, top = text.get_charbox(at, loose=True)
        middle, size = np.array([left + right, 2 * SLIDE[1] - top - bottom]) / 2, raw.FPDFText_GetFontSize(text, at)
        look = tuple(level.value for level in levels[:3]), size, -math.degrees(raw.FPDFText_GetCharAngle(text, at))
        way = np.array([math.cos(math.radians(look[2])), -math.sin(math.radians(look[2]))])
        step = middle - runs[-1][3] if runs else middle
        if runs and runs[-1][0] == look and 0 < step @ way < 1.2 * size and np.hypot(*(step - step @ way * way)) < 3:
            runs[-1][1] += " " * (raw.FPDFText_GetUnicode(text, at - 1) == ord(" ")) + letter
            runs[-1][3] = middle
        else:
            runs.append([look, letter, middle, middle])
    for (colour, size, angle), letters, start, end in runs:
        length = float(np.hypot(*(end - start))) + 0.55 * size
        yield Line.in_colour(letters, *((start + end) / 2).tolist(), length, size, (angle + 180) % 360 - 180, colour)
