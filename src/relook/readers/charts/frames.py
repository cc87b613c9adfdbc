"""Find plots by their axes: a run of evenly spaced numbers, with a run of labels at right angles to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.lettering import parts_of, wraps_to
from relook.readers.charts.numerals import value_of
from relook.readers.charts.scale import Axis, Scale, fit_scale, tick_value, with_factor
from relook.readers.detection import TextLine
from relook.readers.ink import MIN_INK_CONTRAST, Ink, commonest_colour
from relook.text.dates import is_year

MIN_TICKS = 3
# From an axis's lowest number to the labels under the plot, and from the plot to a second axis.
MAX_LABEL_GAP_IN_LINE_HEIGHTS = 2.5
# A gap this many times the usual one ends a run of labels.
MAX_GAP_IN_PITCHES = 2.2


@dataclass(frozen=True, slots=True)
class AxisLabel:
    text: str
    at: float
    lines: tuple[TextLine, ...] = ()


@dataclass(frozen=True, slots=True)
class Frame:
    """If it is horizontal, values run along x and labels down y."""

    area: Box
    axis: Axis
    labels: tuple[AxisLabel, ...]
    is_horizontal: bool = False
    along: Scale | None = None
    """Where the labels are numbers on a scale."""
    second: Axis | None = None

    @property
    def texts(self) -> list[TextLine]:
        return [
            *self.axis.ticks,
            *(self.second.ticks if self.second else ()),
            *(t for own in self.labels for t in own.lines),
        ]

    @property
    def box(self) -> Box:
        return Box.around([self.area, *(text.box for text in self.texts if self._is_beside(text))])

    @property
    def line_height(self) -> float:
        return float(np.median([tick.height for tick in self.axis.ticks]))

    def _is_beside(self, text: TextLine) -> bool:
        """An axis that panels share may lie beyond other plots."""
        return min(text.box.y_overlap(self.area), text.box.x_overlap(self.area)) > -3 * self.line_height


def find_frames(texts: Sequence[TextLine], ink: Ink) -> list[Frame]:
    upright, level = (find_axes(texts, ink, is_level=is_level) for is_level in (False, True))
    frames: list[Frame] = []
    for axis in sorted(upright, key=lambda axis: axis.ticks[0].box.x1):
        if not any(frame.second is axis for frame in frames):
            frames += _beside(axis, upright, level, texts, ink)
    for axis in level:
        if not any(tick in frame.texts for frame in frames for tick in axis.ticks) and (found := _over(axis, texts)):
            frames.append(found)
    frames = [frame for frame in frames if not _is_turned_by_mistake(frame, upright)]
    kept: list[Frame] = []
    for frame in sorted(frames, key=lambda frame: -len(frame.axis.ticks)):
        if not any(frame.area.overlaps(other.area, 0.3) for other in kept):
            kept.append(frame)
    return kept


def _is_turned_by_mistake(frame: Frame, upright: Sequence[Axis]) -> bool:
    """Its labels are the numbers of an axis, and are not years."""
    ticks = {tick for axis in upright for tick in axis.ticks if not is_year(value_of(tick.text) or 0)}
    return frame.is_horizontal and all(label.lines[0] in ticks for label in frame.labels)


def find_axes(texts: Sequence[TextLine], ink: Ink, *, is_level: bool) -> list[Axis]:
    def turned(text: TextLine) -> Box:
        return text.box.transposed() if is_level else text.box

    numbers = {
        text: value for text in map(_number_of, texts) if text.is_level and (value := tick_value(text, ink)) is not None
    }
    for text in numbers:  # on a right axis, each tick mark reads as a minus
        column = [t for t in numbers if abs(t.box.x1 - text.box.x1) < text.height and t.text[0] in "-−–"]
        top, *_, low = sorted(column, key=lambda t: t.box.cy) if len(column) > 2 else (text, text)
        numbers[text] = (
            abs(numbers[text])
            if abs(numbers[top]) > abs(numbers[low]) and not is_level and text in column
            else numbers[text]
        )
    axes, free = list[Axis](), dict(numbers)
    for lead in sorted(numbers, key=lambda text: -turned(text).width):
        if lead not in free:
            continue
        own = turned(lead)
        rank = [t for t in free if turned(t).x_overlap(own) > 0.55 * min(turned(t).width, own.width)]
        rank = sorted((t for t in rank if 0.6 < t.height / lead.height < 1.7), key=lambda t: turned(t).cy)
        for run in _runs(rank, [turned(text).cy for text in rank], [numbers[text] for text in rank], is_level):
            pairs, slack = [(turned(text).cy, numbers[text]) for text in run], max(2.5, 0.25 * lead.height)
            fitted = [fit_scale(pairs, slack, 1 if is_level else -1, is_log) for is_log in (False, True)]
            scale, fits = max(fitted, key=lambda fit: len(fit[1]))
            ticks = tuple(run[at] for at in fits)
            steps = np.diff([turned(tick).cy for tick in ticks]).clip(1) if len(ticks) > 1 else np.ones(1)
            is_even = np.abs(steps / steps.min() - (steps / steps.min()).round()).max() < 0.15
            if scale and scale.logarithmic:
                is_even = _are_log_ticks([numbers[tick] for tick in ticks])
            # Three of the values that are printed on bars may line up by chance, but they are not round.
            is_round = len(ticks) > MIN_TICKS or _are_round([numbers[tick] for tick in ticks])
            if scale and is_even and is_round and len(ticks) >= max(MIN_TICKS, 0.6 * len(run)):
                axes.append(Axis(with_factor(scale, texts, ticks), ticks))
                free = {text: value for text, value in free.items() if text not in ticks}
    return axes


def _are_round(values: Sequence[float]) -> bool:
    steps = np.abs(np.diff(values))
    is_stepped = len(steps) > 0 and np.allclose(steps, float(f"{steps[0]:.2g}")) and values[0] % (steps[0] or 1) == 0
    return is_stepped or all(float(f"{value:.2g}") == value for value in values)


def _are_log_ticks(values: Sequence[float]) -> bool:
    """They are round, or each is the same multiple of the last. Any large number and two small ones fit a log scale."""
    ratios = np.divide(values[:-1], values[1:])
    is_round = [any(float(f"{times * value:.1g}") == times * value for times in (1, 2)) for value in values]
    return all(is_round) or bool(np.allclose(ratios, ratios[0], rtol=0.05))


def _number_of(text: TextLine) -> TextLine:
    """The top tick may be followed by the axis's name."""
    number, _, name = text.text.partition(" ")
    if not text.is_level or sum(map(str.isalpha, name)) < 4 or value_of(number) is None or number.isdecimal():
        return text
    return TextLine.level(
        number, text.score, text.box._replace(x2=text.box.x1 + text.box.width * len(number) // len(text.text))
    )


def _runs(rank: list[TextLine], places: list[float], values: list[float], is_rising: bool) -> Iterator[list[TextLine]]:
    """Plots in one column or row have their numbers in line, so it is cut where they start again or leave a gap."""
    start, way = 0, 1 if is_rising else -1
    for at in range(1, len(rank)):
        pitch = np.median(np.diff(places[start:at])) if at - start > 1 else np.inf
        # One misread number goes against the run, and the next goes on with it.
        restarts = all((value - values[at - 1]) * way <= 0 for value in values[at : at + 2])
        restarts &= at - start < 2 or (values[at] - values[at - 2]) * way <= 0
        if restarts or places[at] - places[at - 1] > 2.6 * pitch:
            yield rank[start:at]
            start = at
    yield rank[start:]


def _beside(axis: Axis, upright: list[Axis], level: list[Axis], texts: Sequence[TextLine], ink: Ink) -> list[Frame]:
    """The plot to the right of an axis, and any further ones that share it."""
    span, height = Box.around(tick.box for tick in axis.ticks), float(np.median([t.height for t in axis.ticks]))
    top, bottom = axis.ticks[0].box.cy, axis.ticks[-1].box.cy
    step = (bottom - top) / (len(axis.ticks) - 1)
    after = [
        a for a in upright if (box := _box(a)).x1 > span.x2 + 4 * height and box.y_overlap(span) > 0.5 * span.height
    ]
    wall = min(after, key=lambda other: _box(other).x1, default=None)
    ticks = {tick for other in upright for tick in other.ticks}
    stop = _box(wall).cx if wall else ink.frame.x2
    under = [t for t in texts if t not in ticks and span.cx < _anchor(t) < stop and t.box.y1 > bottom - 0.15 * height]
    # Its own zero may have been left out of the axis.
    under = [
        t
        for t in under
        if t.box.x2 > span.x2 + 0.3 * height
        or t.box.x1 < span.x1 - height
        or t.box.cy > bottom + 1.1 * step
        or not t.text.isdecimal()
    ]
    lowest = bottom + 1.1 * step + MAX_LABEL_GAP_IN_LINE_HEIGHTS * height
    labels = _first_row([text for text in under if text.box.y1 < lowest], under, span, height, ink)
    is_shared = not labels
    if is_shared:  # the labels of a plot further down
        below = [_box(a) for a in upright if _box(a).x_overlap(span) > 0 and _box(a).y1 > span.y2]
        floor = max((box.y2 for box in below), default=ink.frame.y2) - height
        labels = _first_row(
            [t for t in under if floor < t.box.y1 < floor + step + 3 * height], under, span, height, ink
        )
    frames: list[Frame] = []
    for own in _sets(labels):
        along = _scale_along(own, level)
        # What follows the numbers on their line belongs to something else.
        own = own[: next((at for at in range(MIN_TICKS + 1, len(own)) if along and _is_off(own[at:], along)), None)]
        pitch = float(np.median(np.diff([label.at for label in own])))
        left = span.x2 if not frames else max(frames[-1].area.x2, round(own[0].at - pitch / 2))
        right = min(own[-1].at + pitch * (0.98 if along else 0.6), _box(wall).x1 if wall else ink.frame.x2)
        foot = bottom + 0.3 * height if is_shared else min(label.lines[0].box.y1 for label in own)
        area = Box.rounded(left, max(top - 1.02 * step, 0), right, max(foot, bottom + 2))
        frames.append(Frame(area, axis, tuple(own), along=along))
    if frames and wall and _is_second(wall, frames[-1], texts):
        frames[-1] = replace(frames[-1], second=wall, area=frames[-1].area._replace(x2=_box(wall).x1))
    return frames


def _scale_along(labels: Sequence[AxisLabel], level: Sequence[Axis]) -> Scale | None:
    """Slanted numbers are no axis of values, but they may still be a scale for the places."""
    if axis := next((a for a in level if sum(label.lines[0] in a.ticks for label in labels) >= MIN_TICKS), None):
        return axis.scale
    slanted = [(own.at, v) for own in labels if not own.lines[0].is_level and (v := value_of(own.text)) is not None]
    scale, fits = fit_scale(slanted, 0.3 * labels[0].lines[0].height, 1)
    return scale if len(fits) > max(MIN_TICKS, 0.8 * len(labels)) else None


def _is_off(labels: Sequence[AxisLabel], scale: Scale) -> bool:
    """They start with words, and none of them is a number that fits the scale."""

    def fits(label: AxisLabel) -> bool:
        value = value_of(label.text)
        return value is not None and abs(value - scale.value(label.at)) < label.lines[0].height * scale.per_pixel(
            label.at
        )

    return len(labels) > 1 and value_of(labels[0].text) is None and not any(map(fits, labels))


def _is_second(axis: Axis, frame: Frame, texts: Sequence[TextLine]) -> bool:
    """An axis close on a plot's right is its own, unless another plot's labels follow."""
    box, row = _box(axis), frame.labels[-1].lines[0].box
    following = [
        t for t in texts if abs(t.box.cy - row.cy) < 0.5 * row.height and t.box.cx > box.cx and t not in axis.ticks
    ]
    is_near = box.x1 - frame.area.x2 < MAX_LABEL_GAP_IN_LINE_HEIGHTS * frame.line_height + 0.05 * frame.area.width
    return is_near and sum(text.box.x1 < box.x2 + 0.6 * frame.area.width for text in following) < 2


def _box(axis: Axis) -> Box:
    return Box.around(tick.box for tick in axis.ticks)


def _anchor(text: TextLine) -> float:
    """A slanted label hangs by its upper end."""
    return text.box.cx if text.is_level else min(text.start, text.end, key=lambda point: point[1])[0]


def _first_row(near: list[TextLine], under: list[TextLine], axis: Box, height: float, ink: Ink) -> list[AxisLabel]:
    """Values printed at the foot of a plot make a row too, but the labels are the row with no drawing below."""
    rows: list[list[TextLine]] = []
    for lead in sorted(near, key=lambda text: text.box.y1):
        row = [t for t in near if abs(t.box.y1 - lead.box.y1) < 0.5 * height and t.is_level == lead.is_level]
        row = sorted(
            (part for t in row for part in (parts_of(t, ink) if t.is_level and " " in t.text else [t])), key=_anchor
        )
        if 2 * sum(_stands_on_a_fill(text, ink) for text in row) > len(row):
            continue
        gaps = np.diff([axis.x2, *map(_anchor, row)])
        if len(row) > 1 and gaps[0] < 1.5 * gaps[1:].max() + 3 * height and (not rows or len(row) > 1.5 * len(rows[0])):
            rows.insert(0, row)
    if not rows:
        return []
    row, pitch = rows[0], float(np.median(np.diff(list(map(_anchor, rows[0])))))
    labels = []
    for text in row:
        more = [t for t in under if t.is_level and text.is_level and wraps_to(text, t) and t.box.width < 1.1 * pitch]
        more = [t for t in more if t.box.y1 - text.box.y2 < 0.05 * height and t.height < 1.15 * text.height][:1]
        more = [t for t in more if not text.text.isdecimal() and abs(t.box.cx - text.box.cx) < 0.25 * height]
        labels.append(AxisLabel(" ".join(t.text for t in (text, *more)), _anchor(text), (text, *more)))
    return labels


def _stands_on_a_fill(text: TextLine, ink: Ink) -> bool:
    x, y, reach = text.box.cx, text.box.y2, text.height / 4 + 1
    under = ink.pixels[Box.rounded(x - reach, y, x + reach, y + 2 * reach).slices]
    if not text.is_level or not under.size or not ink.pixels[text.box.slices].size or value_of(text.text) is None:
        return False
    fill, paper = commonest_colour(under), commonest_colour(ink.pixels[text.box.slices])
    return bool(min(np.ptp(fill), np.abs(fill.astype(int) - paper).max()) > MIN_INK_CONTRAST)


def _sets(labels: list[AxisLabel]) -> list[list[AxisLabel]]:
    """Those of the plot by the axis; and, where the same labels come again, those of each panel that shares it."""
    if len(labels) < 2:
        return []
    again = [
        at
        for at, label in enumerate(labels[:-1])
        if (label.text, labels[at + 1].text) == (labels[0].text, labels[1].text)
    ]
    sets = [labels[start:stop] for start, stop in pairwise([*again, len(labels)])]
    sets = sets if all(len(own) > 1 for own in sets) else [labels]
    for own in sets:
        gaps = np.diff([label.at for label in own])
        ends = [at for at in range(2, len(gaps)) if gaps[at] > MAX_GAP_IN_PITCHES * gaps[:at].max()]
        del own[ends[0] + 1 if ends else len(own) :]
    return sets


def _over(axis: Axis, texts: Sequence[TextLine]) -> Frame | None:
    """A plot over a level axis, with its labels in a column on the left."""
    span, height = _box(axis), float(np.median([tick.height for tick in axis.ticks]))
    first, last = axis.ticks[0].box.cx, axis.ticks[-1].box.cx
    step = (last - first) / (len(axis.ticks) - 1)
    left = [
        t
        for t in texts
        if t.is_level and t.box.cy < span.y1 and first - 1.2 * step - height < t.box.x2 < first + height
    ]
    columns = ([t for t in left if abs(t.box.x2 - lead.box.x2) < 0.6 * height] for lead in left)
    longest: list[TextLine] = max(columns, key=len, default=[])
    column = sorted(longest, key=lambda text: -text.box.cy)
    gaps = -np.diff([text.box.cy for text in column])
    if (
        2 * len({text.text for text in column}) <= max(len(column), 2)
        or span.y1 - column[0].box.cy > 1.6 * gaps[0] + 2 * height
    ):
        return None
    column = column[: next((at + 1 for at in range(1, len(gaps)) if gaps[at] > 1.7 * gaps[:at].max()), len(column))][
        ::-1
    ]
    top, edge = column[0].box.cy - 0.6 * float(np.median(gaps)), max(text.box.x2 for text in column)
    labels = tuple(AxisLabel(text.text, text.box.cy, (text,)) for text in column)
    return Frame(Box.rounded(edge, max(top, 0), last + 0.98 * step, span.y1), axis, labels, is_horizontal=True)
