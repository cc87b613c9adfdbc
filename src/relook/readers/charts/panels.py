"""Join the plots of a picture into a figure of panels, if the picture is little else."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from relook.document.elements import Chart, Figure
from relook.geometry import Box, Region
from relook.readers.charts.check import MIN_CONFIDENCE
from relook.readers.charts.lettering import joined
from relook.readers.charts.plot import LABELS, TITLES, Plot, core_of, gap_between
from relook.readers.charts.roles import Lettering
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scene import ChartScene
from relook.readers.ink import Ink, page_colour, unlike

# A picture that is one figure has no more lines of text than this outside its panels: a title, a legend and a source.
MAX_LINES_ROUND_A_FIGURE = 14
# The panels of a figure cover at least this much of the area that they spread over.
MIN_COVERED_SHARE = 0.35
MAX_GAP_IN_LINE_HEIGHTS, MAX_INK_BETWEEN = 2.5, 0.25

_TAG = re.compile(r"\(?[a-z]\) ")
_Panel = tuple[Region, Chart | None]


def body_of(lettering: Lettering, bodies: Sequence[Box]) -> Box | None:
    """The drawing that a chart's text stands at. A title stands over its drawing, and labels under it or beside it."""
    labels = lettering.of(*LABELS, Role.VALUE, Role.NAME) or lettering.of(Role.TITLE)
    if not labels or not bodies:
        return None
    height = labels[0].lines[0].height

    def distance(body: Box) -> float:
        gaps = [
            gap_between(label.box, body) + height * (label.role in LABELS and label.box.cx > body.x2)
            for label in labels
        ]
        return float(np.mean(gaps)) + height * (labels[0].role == Role.TITLE and labels[0].box.cy > body.y2)

    body = min(bodies, key=distance)
    return body if gap_between(body, core_of(lettering)) < MAX_GAP_IN_LINE_HEIGHTS * height else None


def by_body(letterings: Sequence[Lettering], bodies: Sequence[Box]) -> list[Lettering]:
    """Where plots are drawn apart, their drawings settle what the text alone leaves open.

    The two axes of one drawing are one chart. A title between two drawings goes to the lower, if that has none.
    """
    found: list[tuple[Box | None, Lettering]] = []
    for lettering in sorted(letterings, key=lambda lettering: -len(lettering.labels)):
        body, roles = body_of(lettering, bodies), {label.role for label in lettering.of(*LABELS)}
        rest = next((at for at, (box, other) in enumerate(found) if box == body and not other.of(*roles)), None)
        if body and rest is not None:
            found[rest] = body, replace(found[rest][1], labels=found[rest][1].labels + lettering.labels)
        else:
            found.append((body, lettering))
    is_titled = any(lettering.of(Role.TITLE) for lettering in letterings)
    for at, (body, lettering) in enumerate(found if is_titled else ()):
        titles = (label for _, other in found for label in other.of(Role.TITLE, Role.X_TITLE))
        if body and not lettering.of(Role.TITLE) and (title := next((t for t in titles if _crowns(t.box, body)), None)):
            found = [(box, replace(x, labels=tuple(t for t in x.labels if t is not title))) for box, x in found]
            found[at] = body, replace(found[at][1], labels=(replace(title, role=Role.TITLE), *found[at][1].labels))
    return [lettering for _, lettering in found if lettering.labels]


def _crowns(text: Box, body: Box) -> bool:
    return abs(text.cx - body.cx) < text.height and abs(body.y1 - text.y2) < 0.5 * text.height


def as_figure(
    scene: ChartScene, bodies: Sequence[Box], plots: Sequence[Plot], charts: Mapping[Plot, Chart]
) -> Figure | None:
    """A panel is a chart that was read, a drawing that has an axis, or a picture."""
    panels: list[_Panel] = []
    for plot in sorted(plots, key=lambda plot: (plot not in charts, -len(plot.lettering.labels))):
        chart, texts = charts.get(plot), plot.lettering.of(*TITLES, *LABELS, Role.VALUE, Role.NAME)
        is_a_panel = chart or (plot.body and len(plot.lettering.of(*LABELS)) > 2)
        boxes = [*(label.box for label in texts), *(mark.box for mark in (chart.marks if chart else ()))]
        box = Box.around([*boxes, *filter(None, [plot.body])]).grown(2, 2) if is_a_panel else None
        if box and not any(box.overlaps(region.box, 0.5) for region, _ in panels):
            panels.append((Region(plot.lettering.said(Role.TITLE), box), chart))
    are_plots = bool(panels) and sum(plot.body is not None for plot in plots) >= len(panels)
    for body in bodies:
        if not any(body.overlaps(region.box, 0.3) for region, _ in panels) and _is_a_panel(body, are_plots, scene.ink):
            panels.append((_with_title(body, scene), None))
    panels = _with_captions(panels, plots)
    boxes = [region.box for region, _ in panels]
    if len(panels) < 2 or sum(box.area for box in boxes) < MIN_COVERED_SHARE * Box.around(boxes).area:
        return None
    if not any(chart for _, chart in panels) and not _are_set_apart(boxes, scene.ink):
        return None
    outside = sum(not any(box.holds_centre_of(text.box) for box in boxes) for text in scene.texts)
    if outside > MAX_LINES_ROUND_A_FIGURE + 2 * len(panels) and not all(
        _TAG.match(region.label) for region, _ in panels
    ):
        return None
    return _figure([panels[boxes.index(box)] for box in _in_reading_order(boxes)], scene.ink.text_height)


def _are_set_apart(boxes: Sequence[Box], ink: Ink) -> bool:
    """Bare page lies between the panels of a figure. Between the bright parts of one photograph lies more of it."""
    is_between = np.zeros(ink.pixels.shape[:2], bool)
    is_between[Box.around(boxes).slices] = True
    for box in boxes:
        is_between[box.slices] = False
    return bool(unlike(ink.pixels, page_colour(ink.pixels))[is_between].sum() <= MAX_INK_BETWEEN * is_between.sum())


def _with_captions(panels: list[_Panel], plots: Sequence[Plot]) -> list[_Panel]:
    """If every panel has a title such as "(a) Small models" under it, that names it, and not the panel below."""
    titles = [line for plot in plots for line in plot.lettering.lines(Role.TITLE)]
    tags, found = [line for line in titles if _TAG.match(f"{line.text} ")], []
    for region, chart in panels:
        marks = Box.around([mark.box for mark in chart.marks] if chart else [region.box])
        below = (tag for tag in tags if tag.box.cy > marks.cy and tag.box.x_overlap(region.box) > -tag.height)
        if not (tag := min(below, key=lambda tag: tag.box.y1, default=None)):
            return panels
        rest = [t for t in titles if tag.box.y1 < t.box.cy < tag.box.y2 and abs(t.box.x1 - tag.box.x2) < tag.height]
        top = max([region.box.y1, *(other.box.y2 for other in tags if region.box.y1 < other.box.y2 < marks.y1)])
        box = Box.around([region.box._replace(y1=top), *(line.box for line in (tag, *rest))])
        found.append((Region(joined(dict.fromkeys([tag, *rest])), box), chart))
    return found if len({region.label for region, _ in found}) == len(found) else panels


def _is_a_panel(body: Box, is_among_plots: bool, ink: Ink) -> bool:
    """A photograph or a map fills its box to the edges. Among plots, so may one that has no text of its own."""
    is_oblong = unlike(ink.pixels[body.slices], page_colour(ink.pixels))[[2, -3]].mean() > 0.9
    return bool(is_oblong and (is_among_plots or ink.is_paper[body.slices].mean() < 0.5))


def _with_title(body: Box, scene: ChartScene) -> Region:
    """The line just over it."""
    over = [
        text
        for text in scene.texts
        if body.x1 < text.box.cx < body.x2 and 0 < body.y1 - text.box.cy < MAX_GAP_IN_LINE_HEIGHTS * text.height
    ]
    title = max(over, key=lambda text: text.box.y2, default=None)
    return Region(title.text, Box.around([body, title.box])) if title else Region("", body.grown(2, 2))


def _in_reading_order(boxes: Sequence[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.y1):
        if rows and box.y1 < rows[-1][0].y1 + 0.5 * min(rows[-1][0].height, box.height):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row)]


def _figure(panels: Sequence[_Panel], text_height: float) -> Figure:
    """A panel with no title goes by the name of its value axis, if those differ."""
    names = [chart.axis_titles[1] if chart else "" for _, chart in panels]
    names = names if len(set(names)) == len(names) else [""] * len(names)
    regions = [replace(region, label=region.label or name) for (region, _), name in zip(panels, names, strict=True)]
    charts = [
        replace(chart, title=region.label) if chart and chart.confidence >= MIN_CONFIDENCE else None
        for region, (_, chart) in zip(regions, panels, strict=True)
    ]
    return Figure(
        box=Box.around(region.box for region in regions),
        confidence=0.7 + 0.3 * float(np.mean([bool(region.label) for region in regions])),
        panels=tuple(regions),
        charts=tuple(charts),
        text_height=text_height,
    )
