"""Read a pie or a donut: its disc, the slices, the legend or captions that name them, and their values."""

import cv2
import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.legend import LegendEntry, as_series, read_patch_legend
from relook.readers.charts.lettering import joined, stands_alone
from relook.readers.charts.numerals import rounding_of, value_of
from relook.readers.charts.pies.captions import (
    SLACK_IN_POINTS,
    captions_around,
    captions_on,
    name_in,
    number_in,
    percentage_of,
)
from relook.readers.charts.pies.disc import Disc, find_disc
from relook.readers.charts.pies.slices import Slice, find_slices
from relook.readers.charts.scene import ChartScene
from relook.readers.detection import TextLine
from relook.text.numbers import format_number

# More than this is a shaded ball or a colour wheel.
MAX_SLICES = 40


def read_pie(scene: ChartScene) -> Chart | None:
    disc = find_disc(scene.ink)
    slices = find_slices(disc, scene.ink) if disc else []
    if disc is None or not 2 <= len(slices) <= MAX_SLICES or not scene.marks.words:
        return None
    legend = _read_legend(disc, slices, scene)
    lines = _lines_by_slice(
        disc, slices, legend, [t for t in scene.texts if len(t.text) > 1 or stands_alone(t.box, scene.ink)]
    )
    keys = [legend[index].name if index in legend else "" for index in range(len(slices))]
    captions = [f"{key} {joined(own)}".strip() for key, own in zip(keys, lines, strict=True)]
    printed, total = _printed_values(slices, [number_in(caption) for caption in captions])
    names = [
        name_in(key or caption, value if value and value in (key or caption) else None)
        for key, caption, value in zip(keys, captions, printed, strict=True)
    ]
    if not any(names) and not any(printed):
        return None
    values = [value or _measured(piece, total) for piece, value in zip(slices, printed, strict=True)]
    boxes = [
        Box.around([piece.box(disc), *(line.box for line in own)]) for piece, own in zip(slices, lines, strict=True)
    ]
    keeps = [(legend[index].box,) if index in legend else () for index in range(len(slices))]
    regions = tuple(map(Region, names, boxes, keeps))
    return Chart(
        box=Box.around(box for region in regions for box in (region.box, *region.keep)),
        chart="pie",
        text_height=scene.ink.text_height,
        confidence=0.55 + 0.4 * float(np.mean([bool(name) for name in names])),
        categories=regions,
        data=Data(("", "Value"), tuple(zip(names, values, strict=True))),
        marks=tuple(Mark(row, 1, piece.box(disc), not printed[row]) for row, piece in enumerate(slices)),
        series=tuple(as_series(name, piece.paint) for name, piece in zip(names, slices, strict=True)),
    )


def _read_legend(disc: Disc, slices: list[Slice], scene: ChartScene) -> dict[int, LegendEntry]:
    plotted = np.zeros(scene.ink.mask.shape, np.uint8)
    cv2.circle(plotted, (round(disc.x), round(disc.y)), round(1.05 * disc.radius), 1, cv2.FILLED)
    paints = {index: piece.paint for index, piece in enumerate(slices)}
    legend = read_patch_legend(paints, plotted > 0, scene.texts, scene.ink)
    return legend if len(legend) >= max(2, len(slices) / 2) else {}


def _lines_by_slice(
    disc: Disc, slices: list[Slice], legend: dict[int, LegendEntry], texts: list[TextLine]
) -> list[list[TextLine]]:
    keyed = [entry.box for entry in legend.values()]
    texts = [text for text in texts if not any(text.box.overlaps(box, 0.3) for box in keyed)]
    inside = captions_on(disc, slices, texts)
    lines = []
    for index, (around, on) in enumerate(zip(captions_around(disc, slices, texts), inside, strict=True)):
        # A slice that has its name may still have its value beside it; any other text there is a title or a note.
        is_named = index in legend or sum(map(str.isalpha, joined(on))) > 1
        lines.append(on if is_named and (number_in(joined(on)) or not number_in(joined(around))) else around + on)
    return lines


def _printed_values(slices: list[Slice], numbers: list[str | None]) -> tuple[list[str | None], float | None]:
    """The numbers that are values, and not part of a name; and the pie's total, if they are not percentages."""
    if any(number and "%" in number for number in numbers):
        return [percentage_of(s, n) if n and "%" in n else None for s, n in zip(slices, numbers, strict=True)], None
    totals = [(value_of(number) or 0) / piece.share for piece, number in zip(slices, numbers, strict=True) if number]
    total = float(np.median(totals or [0]))

    def agrees(piece: Slice, number: str) -> bool:
        return abs((value_of(number) or 0) - total * piece.share) <= rounding_of(number) + SLACK_IN_POINTS / 100 * total

    values = [n if n and agrees(piece, n) else None for piece, n in zip(slices, numbers, strict=True)]
    return (values, total) if sum(map(bool, values)) >= max(2, 0.6 * len(slices)) else ([None] * len(slices), None)


def _measured(piece: Slice, total: float | None) -> str:
    return f"{100 * piece.share:.1f}%" if total is None else format_number(float(f"{total * piece.share:.3g}"))
