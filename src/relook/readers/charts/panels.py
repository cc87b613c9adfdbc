"""Find the separate plots of a picture, and join them into a figure of panels if the picture is little else."""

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
from relook.readers.grouping import chains_of, merged
from relook.readers.pictures.ink import Ink, closed, components, mask_of, opened, page_colour, unlike

# A picture that is one figure has no more lines of text than this outside its panels: a title, a legend and a source.
MAX_LINES_ROUND_A_FIGURE = 14
# The panels of a figure cover at least this much of the area that they spread over.
MIN_COVERED_SHARE = 0.35
MAX_GAP_IN_LINE_HEIGHTS, MAX_INK_BETWEEN = 2.5, 0.25

_TAG = re.compile(r"\(?[a-z]\) ")
_Panel = tuple[Region, Chart | None]
MIN_BODY_IN_TEXT_HEIGHTS = 4.5
# Stripes and colour bars are longer than this; legends and logos are smaller than this share of the largest plot.
MAX_BODY_ASPECT = 6
MIN_SHARE_OF_LARGEST = 0.2


def body_of(lettering: Lettering, bodies: Sequence[Box]) -> Box | None:
    """The drawing that a chart's text stands at. A title stands over its drawing, and labels under it or beside it."""
    labels = lettering.of(*LABELS, Role.VALUE, Role.NAME) or lettering.of(Role.TITLE)
    if not labels or not bodies:
        return None
    height = labels[0].lines[0].height

    def distance(body: Box) -> float:
        gaps = [gap_between(one.box, body) + height * (one.role in LABELS and one.box.cx > body.x2) for one in labels]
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
    for body in bodies:
        if not any(body.overlaps(region.box, 0.3) for region, _ in panels) and _is_a_panel(body, scene.ink):
            panels.append((_with_title(body, scene), None))
    panels = _with_captions(panels, plots)
    boxes = [region.box for region, _ in panels]
    is_read = any(chart and chart.confidence >= MIN_CONFIDENCE for _, chart in panels)
    # Unless a chart was read, only drawings count, since the text round a logo and a bar code can pass for axes.
    covered = sum(box.area for box in (boxes if is_read else bodies))
    if len(panels) < 2 or covered < MIN_COVERED_SHARE * Box.around(boxes).area:
        return None
    if not is_read and not _are_set_apart(boxes, scene.ink):
        return None
    outside = sum(not any(box.holds_centre_of(text.box) for box in boxes) for text in scene.texts)
    are_tagged = all(_TAG.match(region.label) for region, _ in panels)
    if outside > MAX_LINES_ROUND_A_FIGURE + 2 * len(panels) and not are_tagged:
        return None
    return _figure([panels[boxes.index(box)] for box in _in_reading_order(boxes)], scene.ink.text_height)


def _are_set_apart(boxes: Sequence[Box], ink: Ink) -> bool:
    """Bare page lies between the panels of a figure. Between the bright parts of one photograph lies more of it."""
    is_between = mask_of([Box.around(boxes)], ink.pixels) > mask_of(boxes, ink.pixels)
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


def _is_a_panel(body: Box, ink: Ink) -> bool:
    """A photograph or a map fills its box to the edges. So does a shaded table, but that is mostly even fills."""
    is_oblong = unlike(ink.pixels[body.slices], page_colour(ink.pixels))[[2, -3]].mean() > 0.9
    return bool(is_oblong and ink.is_paper[body.slices].mean() < 0.5)


def _with_title(body: Box, scene: ChartScene) -> Region:
    """The line just over it."""
    near = (text for text in scene.texts if 0 < body.y1 - text.box.cy < MAX_GAP_IN_LINE_HEIGHTS * text.height)
    title = max((text for text in near if body.x1 < text.box.cx < body.x2), key=lambda text: text.box.y2, default=None)
    return Region(title.text, Box.around([body, title.box])) if title else Region("", body.grown(2, 2))


def _in_reading_order(boxes: Sequence[Box]) -> list[Box]:
    top_down = sorted(boxes, key=lambda box: box.y1)
    rows = chains_of(top_down, lambda row, box: box.y1 < row[0].y1 + 0.5 * min(row[0].height, box.height))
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


def find_bodies(ink: Ink) -> list[Box]:
    """A body is one connected drawing: a frame, a pair of axes, a grid or a fill. One alone makes no figure."""
    marked = unlike(ink.pixels, page_colour(ink.pixels))
    marked |= closed(opened(marked, 5, 5), 5, 5)  # gridlines of the page's colour cut a filled plot into tiles
    parts = [box for box in components(marked) if box.area < 0.9 * ink.frame.area]
    parts = [box for box in parts if min(box.width, box.height) >= MIN_BODY_IN_TEXT_HEIGHTS * ink.text_height]
    parts.sort(key=lambda box: -box.area)
    bodies = merged(((b, max(b.width, b.height) <= MAX_BODY_ASPECT * min(b.width, b.height)) for b in parts), 0.3)
    bodies = [body for body in bodies if body.area >= MIN_SHARE_OF_LARGEST * bodies[0].area]
    return bodies if len(bodies) > 1 else []
