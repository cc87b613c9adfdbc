"""Read a chart, or a figure of several. Each reader turns a picture down by its geometry, before any text is read."""

from dataclasses import replace

from relook.document.layout import Layout
from relook.readers.charts.bars import read_bars
from relook.readers.charts.glance import has_graphics, is_plain
from relook.readers.charts.lines import read_lines
from relook.readers.charts.panels import read_panels
from relook.readers.charts.pies import read_pie
from relook.readers.charts.scene import Scene
from relook.readers.ink import Ink
from relook.readers.rules import Rules
from relook.readers.words import Marks


def read_chart(ink: Ink, rules: Rules, marks: Marks) -> Layout | None:
    if not has_graphics(ink, marks):
        return None
    if not is_plain(ink):
        return read_panels(ink, marks)
    scene = Scene.of(ink, rules, marks)
    as_drawn = replace(scene.ink, pixels=ink.pixels)
    return read_panels(as_drawn, scene.marks) or read_pie(scene) or read_bars(scene) or read_lines(scene)
