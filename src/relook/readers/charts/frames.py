"""A plot's frame: the area that its marks lie in, the labels along it, and its scales."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relook.geometry import Box
from relook.readers.charts.exact import on_paths
from relook.readers.charts.lettering import parts_of
from relook.readers.charts.plot import Plot, gap_between
from relook.readers.charts.roles import Label, Lettering
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import Axis, Scale, anchor_of, best_scale, fit_axis, on_gridlines, tick_value
from relook.readers.charts.slants import reread_slanted
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Ink

MIN_SIDE = 12  # pixels
# The detector makes no more lines than this of slanted labels that it has run together.
MAX_SCRAPS = 3


@dataclass(frozen=True, slots=True)
class AxisLabel:
    text: str
    at: float
    lines: tuple[TextLine, ...] = ()


@dataclass(frozen=True, slots=True)
class Frame:
    """If it is level, values run along x and labels down y."""

    area: Box
    is_level: bool
    labels: tuple[AxisLabel, ...]
    axis: Axis | None
    second: Axis | None
    along: Scale | None
    """Where the labels are numbers on a scale."""
    is_exact: bool
    """Its axis was measured from a PDF's paths."""

    @property
    def ticks(self) -> list[TextLine]:
        return [tick for axis in (self.axis, self.second) if axis for tick in axis.ticks]


def find_frame(plot: Plot, *, is_level: bool) -> Frame | None:
    scene, lettering = plot.scene, plot.lettering
    named, valued = (Role.X_LABEL, Role.Y_LABEL)[:: -1 if is_level else 1]
    ticks = _apart(labels_of(plot, valued), scene.ink)
    axis = fit_axis([label.lines[0] for label in ticks], scene.texts, scene.ink, is_level=is_level)
    second = None if is_level else fit_axis(lettering.lines(Role.RIGHT_LABEL), scene.texts, scene.ink, is_level=False)
    axis, second = (axis, second) if axis else (second, None)
    labels = axis_labels(plot, named)
    if axis and not is_level:  # the lowest tick may have been taken for a label
        column = Box.around(tick.box for tick in axis.ticks).grown(0, round(plot.text_height))
        labels = [label for label in labels if not column.holds_centre_of(label.lines[0].box)]
    if not (axis or labels or lettering.of(Role.VALUE)):
        return None
    is_shared = any(len(lettering.of(role)) < len(labels_of(plot, role)) for role in (named, valued))
    area = plot.body.clip(scene.ink.frame) if plot.body and is_shared else _area(plot, labels, axis, second, is_level)
    if min(area.width, area.height) < MIN_SIDE:
        return None
    exact = axis and scene.corners is not None and on_paths(axis, scene.corners, scene.ink, is_level=is_level)
    if exact and scene.corners is not None:
        axis, second = exact, second and (on_paths(second, scene.corners, scene.ink, is_level=False) or second)
    elif axis:
        turned, rules = area.transposed() if is_level else area, scene.sheet.rules
        axis, second = (side and on_gridlines(side, turned, rules, is_level=is_level) for side in (axis, second))
    return Frame(area, is_level, tuple(labels), axis, second, _scale_along(labels, scene.ink), bool(exact))


def labels_of(plot: Plot, role: Role) -> list[Label]:
    """Return the labels of one axis. A panel with none shares those of the nearest panel in its row or column."""
    body, found = plot.body, plot.lettering.of(role)
    if len(found) > 1 or body is None:
        return found

    def in_line(lettering: Lettering) -> list[Label]:
        """Labels of x lie under the panel, and labels of y on its left."""
        reach = body.grown(round(plot.line_height), round(plot.line_height))
        labels = lettering.of(role)
        if role == Role.X_LABEL:
            return [label for label in labels if reach.x1 < label.box.cx < reach.x2 and label.box.cy > body.cy]
        return [label for label in labels if reach.y1 < label.box.cy < reach.y2 and label.box.cx < body.cx]

    shared = (labels for labels in map(in_line, plot.neighbours) if len(labels) > 1)
    return min(shared, key=lambda labels: gap_between(labels[0].box, body), default=found)


def _apart(labels: Sequence[Label], ink: Ink) -> list[Label]:
    """Labels that nearly touch are detected as one line."""
    found = []
    for label in labels:
        first, *rest = label.lines
        parts = parts_of(first, ink) if label.role == Role.X_LABEL and first.is_level else []
        split = [Label(label.role, (p, *(t for t in rest if p.box.x1 < t.box.cx < p.box.x2))) for p in parts]
        found += split if len(split) > 1 else [label]
    return found


def axis_labels(plot: Plot, role: Role) -> list[AxisLabel]:
    """Return an axis's labels in order. The lines that stand for one place are one label."""
    labels, ink = labels_of(plot, role), plot.scene.ink
    labels = labels if len(labels) > 1 else _unclaimed(plot, role) or labels
    if role == Role.Y_LABEL:
        return _joined([AxisLabel(label.text, label.box.cy, label.lines) for label in labels], 0.4 * plot.line_height)
    lines, span = [line for label in labels for line in label.lines], _under_ticks(plot)
    if len(labels) > MAX_SCRAPS or (labels and not span):
        boxes = [label.box for label in labels]
        span = Box.around(boxes)._replace(y1=round(np.median([box.y1 for box in boxes])))
    if span and (slanted := reread_slanted(lines, span, plot.scene.texts, ink)):
        labels = [Label(role, (line,)) for line in slanted]
    if not (labels := _apart(labels, ink)):
        return []
    # Of two rows, such as months over years, the fuller one names the marks.
    tops = np.array([label.box.y1 for label in labels])
    in_row = np.abs(tops[:, None] - tops) < 0.7 * plot.line_height
    is_flat = all(label.lines[0].is_level for label in labels)
    row = in_row[in_row.sum(axis=1).argmax()]
    if is_flat and row.sum() > 0.6 * len(labels):
        labels = [label for label, is_in_row in zip(labels, row, strict=True) if is_in_row]
    # Some programs hang a slanted label by its upper end, and others by its middle: whichever are evenly spaced.
    ends = [float(np.mean(list(map(anchor_of, label.lines)))) for label in labels]
    middles = [label.box.cx for label in labels]
    is_centred = len(labels) > 2 and _unevenness(middles) < 0.5 * _unevenness(ends) - 1
    anchors = middles if is_centred else ends
    found = [AxisLabel(label.text, at, label.lines) for label, at in zip(labels, anchors, strict=True)]
    return _joined(found, 0.4 * plot.line_height)


def _unclaimed(plot: Plot, role: Role) -> list[Label]:
    """If an axis was given no labels, take the loose text that stands where they would."""
    core, reach = plot.core, round(2 * plot.line_height)
    if role == Role.X_LABEL:
        zone = Box(core.x1, core.y2 - reach // 4, core.x2 + reach, core.y2 + reach // 2)
    else:
        zone = Box(core.x1 - 6 * reach, core.y1 - reach // 2, core.x1, core.y2 + reach // 2)
    return [Label(role, (text,)) for text in plot.loose_texts if zone.holds_centre_of(text.box)]


def _under_ticks(plot: Plot) -> Box | None:
    """Guess where the labels of x start, for when the detector has made nothing of them."""
    ticks = Box.around(boxes) if (boxes := [label.box for label in plot.lettering.of(Role.Y_LABEL)]) else None
    return ticks and plot.room._replace(x1=ticks.x2, y1=ticks.y2 + round(plot.text_height / 2))


def _unevenness(places: Sequence[float]) -> float:
    return float(np.diff(sorted(places)).std())


def _joined(labels: Sequence[AxisLabel], reach: float) -> list[AxisLabel]:
    found: list[AxisLabel] = []
    for label in sorted(labels, key=lambda label: label.at):
        if found and label.at - found[-1].at < reach:
            lines = sorted((*found[-1].lines, *label.lines), key=lambda line: (line.box.y1 // reach, line.box.x1))
            found[-1] = AxisLabel(" ".join(line.text for line in lines), found[-1].at, tuple(lines))
        else:
            found.append(label)
    return found


def _scale_along(labels: Sequence[AxisLabel], ink: Ink) -> Scale | None:
    numeric = [label for label in labels if sum(map(str.isalpha, label.text)) < 3]  # "1 Jun" is no number
    pairs = [(label.at, value) for label in numeric if (value := tick_value(label.lines[0], ink)) is not None]
    scale, fits = best_scale(pairs, max(2.5, 0.3 * labels[0].lines[0].height)) if pairs else (None, [])
    return scale if len(fits) >= max(0.7 * len(labels), 2) else None


def _area(plot: Plot, labels: Sequence[AxisLabel], axis: Axis | None, second: Axis | None, is_level: bool) -> Box:
    """Find the plot area, with the labels along x. It reaches a step past the last label and the last tick."""

    def turned(box: Box) -> Box:
        return box.transposed() if is_level else box

    room, height = turned(plot.room), plot.line_height
    left, top, right, bottom = map(float, room)
    if len(labels) > 1:
        pitch = 0.98 * float(np.median(np.diff([label.at for label in labels])))
        values = [turned(label.box) for label in plot.lettering.of(Role.VALUE)]
        left = min([labels[0].at - pitch, *(box.cx - pitch / 2 for box in values)])
        right = max([labels[-1].at + pitch, *(box.cx + pitch / 2 for box in values)])
    middle = (labels[0].at + labels[-1].at) / 2 if labels else turned(plot.core).cx + 1
    for side in filter(None, (axis, second)):
        low, _, high, _ = np.median([turned(tick.box) for tick in side.ticks], axis=0).tolist()
        left, right = (high, right) if high < middle else (left, low)
    places = sorted(turned(tick.box).cy for tick in axis.ticks) if axis else []
    if places:
        # An outermost tick may have been missed.
        step = 1.05 * float(np.median(np.diff(places)))
        every = [*places, *(turned(label.box).cy for label in plot.lettering.of(Role.VALUE))]
        top, bottom = min(places[0] - step, *every), max(places[-1] + step, *every)
    if labels and is_level:
        edge = np.median([max(line.box.x2 for line in label.lines) for label in labels])
        is_clear = places and edge < places[0] + 0.3 * height
        top = float(edge) if is_clear else min(line.box.x1 for label in labels for line in label.lines) - 4
    elif labels:
        edge = np.median([min(line.box.y1 for line in label.lines) for label in labels])
        lowest = max([*places, *(label.box.cy for label in plot.lettering.of(Role.VALUE))], default=0)
        bottom = float(edge) + 2 if edge > lowest - 0.3 * height else bottom
    return turned(Box.rounded(left, top, right, bottom).clip(room))
