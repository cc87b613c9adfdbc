"""A radar chart: a spoke for each name, ticks along one of them, and a ring of corners for each series."""

import math
from dataclasses import replace

import cv2
import numpy as np

from relook.document.layout import Mark
from relook.geometry import Box, Region
from relook.readers.charts.check import Reading, chart_of
from relook.readers.charts.legend import as_series
from relook.readers.charts.numerals import value_of
from relook.readers.charts.plot import LABELS, Plot
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import Scale, fit_scale
from relook.readers.charts.strokes import MAX_GREY_SPREAD, MIN_STROKE_CONTRAST, Strokes, spread
from relook.readers.pictures.ink import FLAT_TOLERANCE, Pixels, difference, dilate, opened

MIN_SPOKES = 3
# On average, the names stand no further than this from their spokes, in radians.
MAX_NAME_TURN = 0.1


def read_radar(plot: Plot) -> Reading | None:
    names, area = plot.lettering.of(Role.NAME), plot.core.grown(*[round(4 * plot.line_height)] * 2).clip(plot.room)
    if len(names) < MIN_SPOKES or not (web := _web(area, plot)):
        return None
    (centre, radius), height = web, plot.text_height
    if not (scale := _scale(centre, plot)):
        return None
    # The spokes are evenly spaced, and each passes through the nearest part of its name.
    boxes = [label.box for label in names]
    ends = [np.clip(centre, box[:2], box[2:]) + np.array([box.cx, box.cy]) - 2 * centre for box in boxes]
    angles = np.array([math.atan2(x, -y) for x, y in ends])
    phase, step = float(np.angle(np.exp(1j * len(names) * angles).sum())) / len(names), math.tau / len(names)
    # Nearly always, one spoke points straight up or straight to the right.
    usual = (quarter + round((phase - quarter) / step) * step for quarter in (0, math.pi / 2))
    phase = next((angle for angle in usual if abs(angle - phase) < MAX_NAME_TURN), phase)
    spokes = sorted(zip(np.round((angles - phase) / step) % len(names), names, strict=True), key=lambda pair: pair[0])
    rings, marks = _rings(area, plot), {}
    for column, (_, _, mask) in enumerate(rings, 1):
        ys, xs = np.nonzero(mask)
        points = np.column_stack([xs + area.x1, ys + area.y1]) + 0.5 - centre
        for row, (place, _) in enumerate(spokes):
            way = np.array([math.sin(angle := phase + place * step), -math.cos(angle)])
            along = (points @ way)[np.abs(points @ [way[1], -way[0]]) <= 1.5]
            if len(along := along[(along > 0) & (along < 1.05 * radius)]):
                reach = float(along.max()) - 1
                box = Box.rounded(*(centre + reach * way - height / 2), *(centre + reach * way + height / 2))
                marks[Mark(row, column, box, True)] = scale.texts_at([reach])[0]
    categories = [
        Region(name.text.rstrip(".,"), Box.around([name.box, *(mark.box for mark in marks if mark.row == row)]))
        for row, (_, name) in enumerate(spokes)
    ]
    chart = chart_of("radar", ("", *(name for name, *_ in rings)), categories, marks)
    series = tuple(as_series(name, paint) for name, paint, _ in rings)
    return Reading(replace(chart, box=plot.core, series=series), frozenset()) if marks else None


def _web(area: Box, plot: Plot) -> tuple[Pixels, float] | None:
    """The middle and the radius of the largest drawing, which is a circle or a regular polygon."""
    drawn = (difference(plot.scene.ink.pixels[area.slices], plot.paper) > FLAT_TOLERANCE // 2).view(np.uint8)
    for line in plot.lettering.lines(Role.NAME, Role.LEGEND, Role.TITLE):
        drawn[line.box.moved(-area.x1, -area.y1).slices] = 0
    outlines = cv2.findContours(dilate(drawn, 3, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hulls = (cv2.moments(cv2.convexHull(outline)) for outline in outlines)
    moments = max(hulls, key=lambda found: found["m00"], default=None)
    if not moments or moments["m00"] < (4 * plot.line_height) ** 2:
        return None
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + area[:2] + 0.5
    # A triangle is the polygon with the furthest corners for its area.
    return centre, math.sqrt(moments["m00"] / 1.3)


def _scale(centre: Pixels, plot: Plot) -> Scale | None:
    """Fit a scale to the distance from the centre. The ticks stand in a line, a little off their rings."""
    lines = plot.lettering.lines(*LABELS, Role.VALUE)
    ticks = [(line.box, value) for line in lines if (value := value_of(line.text)) is not None]
    if len(ticks) < 2:
        return None
    places = np.array([(box.cx, box.cy) for box, _ in ticks]) - centre
    way = np.linalg.svd(places - places.mean(axis=0))[2][0]
    distances = np.abs(places @ way).tolist()
    scale, _ = fit_scale([(at, value) for at, (_, value) in zip(distances, ticks, strict=True)], plot.text_height / 2)
    if not scale or scale.slope < 0:
        return None
    return Scale(scale.slope, 0) if abs(scale.offset / scale.slope) < plot.line_height else scale


def _rings(area: Box, plot: Plot) -> list[tuple[str, Pixels, Pixels]]:
    """The name, the paint and the mask of each series' outline."""
    pixels, side = plot.scene.ink.pixels[area.slices], 1.5 * plot.text_height
    strength = difference(pixels, plot.paper)
    # An outline stands out from the translucent fill within it.
    mask = (cv2.subtract(strength, opened(strength, side, side)) >= MIN_STROKE_CONTRAST).view(np.uint8)
    for box in (*(key.box for key in plot.keys), *(line.box for line in plot.lettering.lines())):
        part = box.moved(-area.x1, -area.y1).slices
        mask[part] &= spread(pixels)[part] > MAX_GREY_SPREAD
    strokes = Strokes(pixels, plot.paper, strength, mask, plot.text_height, plot.scene.ink.is_rough)
    series = [(key.name, key.paint) for key in plot.keys if key.paint is not None]
    series = series or [("Value", paint) for paint in strokes.find_paints() if np.ptp(paint) > MAX_GREY_SPREAD][:1]
    masks = strokes.masks_by_paint([paint for _, paint in series])
    return [(name, paint, mask) for (name, paint), mask in zip(series, masks, strict=True)]
