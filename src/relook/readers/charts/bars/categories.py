"""Give each group of bars its label, and find the categories whose bar is too short to see."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.bars.plot import Group, Plot
from relook.readers.charts.lettering import cut_short, in_reading_order, joined, without_axis_name
from relook.readers.detection import TextLine
from relook.readers.ink import Ink, runs
from relook.readers.transcribe import read_boxes

# From the foot of the bars to their labels, over any tick marks or padding.
MAX_LABEL_GAP_IN_TEXT_HEIGHTS = 3.5
MAX_LINE_GAP_IN_TEXT_HEIGHTS = 0.45


@dataclass(frozen=True, slots=True)
class Category:
    group: Group
    lines: tuple[TextLine, ...]

    @property
    def label(self) -> str:
        return joined(self.lines)


def spacing(groups: list[Group]) -> float:
    """The distance from one category to the next."""
    steps = np.diff([group.centre for group in groups])
    return float(np.mean(steps[steps < 1.4 * steps.min()]))


def label_groups(
    plot: Plot, groups: list[Group], texts: list[TextLine], ticks: list[TextLine], ink: Ink
) -> list[Category]:
    pitch = spacing(groups)
    slots = _every_slot(groups, pitch, plot.turned(ink.frame).width)
    if plot.horizontal:
        lines = _beside(plot, slots, pitch, texts, ink.text_height)
        lines = [[cut_short(line, plot.baseline, ink) for line in own] for own in lines]
    else:
        lines = _under(plot, slots, pitch, texts, max((tick.box.cy for tick in ticks), default=0), ink)
    categories = [Category(slot, tuple(own)) for slot, own in zip(slots, lines, strict=True)]
    barred = [index for index, slot in enumerate(slots) if slot.bars]
    first, last = barred[0], barred[-1]
    labelled = [line for category in categories[first : last + 1] for line in category.lines]
    while first > 0 and _carries_on(categories[first - 1], labelled, plot, pitch):
        first -= 1
    while last + 1 < len(slots) and _carries_on(categories[last + 1], labelled, plot, pitch):
        last += 1
    return [category for category in categories[first : last + 1] if category.group.bars or category.lines]


def _every_slot(groups: list[Group], pitch: float, extent: int) -> list[Group]:
    """The groups, with an empty one at each other place where the spacing would put a category."""
    slots = [Group(groups[0].centre - step * pitch, ()) for step in range(int(groups[0].centre / pitch), 0, -1)]
    for left, right in pairwise(groups):
        steps = max(1, round((right.centre - left.centre) / pitch))
        slots += [left, *(Group(left.centre + (right.centre - left.centre) * k / steps, ()) for k in range(1, steps))]
    after = range(1, int((extent - groups[-1].centre) / pitch) + 1)
    return [*slots, groups[-1], *(Group(groups[-1].centre + step * pitch, ()) for step in after)]


def _carries_on(category: Category, labelled: list[TextLine], plot: Plot, pitch: float) -> bool:
    """Past the last bar, text is a label only if it sits as the others do: not a title, nor the axis's own zero."""
    if not category.lines or not labelled:
        return False
    box, slack = Box.around(line.box for line in category.lines), 0.6 * category.lines[0].height
    if plot.horizontal:
        flush = any(abs(box.x2 - line.box.x2) < slack or abs(box.x1 - line.box.x1) < 3 for line in labelled)
        return flush and abs(box.cy - category.group.centre) < min(0.2 * pitch, slack)
    flush = any(abs(box.y1 - line.box.y1) < slack / 2 for line in labelled)
    return flush and (not category.lines[0].is_level or abs(box.cx - category.group.centre) < min(0.2 * pitch, slack))


def _nearest(slots: list[Group], place: float) -> int:
    return min(range(len(slots)), key=lambda index: abs(slots[index].centre - place))


def _beside(
    plot: Plot, slots: list[Group], pitch: float, texts: list[TextLine], text_height: float
) -> list[list[TextLine]]:
    """Labels of horizontal bars: in each band, the text nearest to the left of the bars."""
    lines: list[list[TextLine]] = [[] for _ in slots]
    area = plot.turned(plot.box)
    diverging = area.x1 < plot.baseline - text_height
    for text in (text for text in texts if text.is_level):
        index = _nearest(slots, text.box.cy)
        foot = min((plot.turned(bar.box).x1 for bar in slots[index].bars), default=plot.baseline)
        is_left = text.box.cx < (foot if diverging else plot.baseline) and text.box.x2 < plot.baseline + text_height
        if is_left and abs(text.box.cy - slots[index].centre) <= 0.5 * pitch:
            lines[index].append(text)
    if diverging:  # the value of a negative bar stands between the bar and its label
        lines = [_leftmost(own) for own in lines]
    return [_around_centre(own, slot.centre) for own, slot in zip(lines, slots, strict=True)]


def _leftmost(lines: list[TextLine]) -> list[TextLine]:
    first = min(lines, key=lambda line: line.box.x1, default=None)
    return [line for line in lines if first and line.box.x_overlap(first.box) > 0]


def _around_centre(lines: list[TextLine], centre: float) -> list[TextLine]:
    """The line at the bar's middle and those that adjoin it, in reading order."""
    if not lines:
        return []
    own = [min(lines, key=lambda line: (round(abs(line.box.cy - centre) / line.height), -line.box.x2))]
    for line in sorted(lines, key=lambda line: (abs(line.box.cy - centre), -line.box.x2)):
        span = Box.around(member.box for member in own)
        if (
            line not in own
            and span.y_overlap(line.box) > -0.4 * line.height
            and span.x_overlap(line.box) > -line.height
        ):
            own.append(line)
    return in_reading_order(own)


def _under(
    plot: Plot, slots: list[Group], pitch: float, texts: list[TextLine], axis_end: float, ink: Ink
) -> list[list[TextLine]]:
    """Labels of vertical bars: the first rank of text under them that serves many, and what wraps from it."""
    floor, reach = plot.box.y2, MAX_LABEL_GAP_IN_TEXT_HEIGHTS * ink.text_height
    below = [text for text in texts if text.box.cy > floor and text.box.x2 > plot.box.x1 - 3 * pitch]
    # The value of a very short bar may lie on the axis.
    below = [text for text in below if text.box.y1 > floor - 0.2 * text.height or not text.is_level]
    if floor > plot.baseline + ink.text_height:  # negative bars leave room for their values, or labels at the line
        reach = max(2 * reach, 0.5 * plot.box.height)
    reach = max(reach, axis_end - floor + MAX_LABEL_GAP_IN_TEXT_HEIGHTS * ink.text_height)
    near = [text for text in below if text.box.y1 - floor <= reach]
    lines: list[list[TextLine]] = [[] for _ in slots]
    near = near or [text for text in below if not text.is_level and text.box.y1 - floor <= 2 * reach]
    turned = [text for text in near if not text.is_level]
    if len(turned) > len(near) / 2:
        for text, place in zip(turned, _anchors(turned, slots, pitch), strict=True):
            lines[_nearest(slots, place)].append(text)
        return [sorted(own, key=lambda line: line.box.cx) for own in lines]
    below = [
        part for text in below if text.is_level for part in _split_between(text, slots, pitch, ink, floor + 3 * reach)
    ]
    near = [text for text in below if text.box.y1 - floor <= reach]
    if not near:
        return lines
    top = max(near, key=lambda a: (sum(abs(b.box.y1 - a.box.y1) < 0.5 * a.height for b in near) > 1, -a.box.y1)).box.y1
    if floor > plot.baseline + ink.text_height:
        top = max(near, key=lambda a: sum(abs(b.box.y1 - a.box.y1) < 0.5 * a.height for b in near)).box.y1
    for text in sorted(below, key=lambda text: text.box.y1):
        index = _nearest(slots, text.box.cx)
        own = lines[index]
        wraps = own and text.box.y1 - own[-1].box.y2 < MAX_LINE_GAP_IN_TEXT_HEIGHTS * ink.text_height
        fits = text.box.width < 1.15 * pitch and abs(text.box.cx - slots[index].centre) < 0.4 * text.height + 2
        if abs(text.box.y1 - top) < 0.5 * text.height or (wraps and fits and text.height < 1.5 * own[0].height):
            own.append(text)
    return without_axis_name([in_reading_order(own) for own in lines], ink.text_height)


def _anchors(texts: list[TextLine], slots: list[Group], pitch: float) -> list[float]:
    """Where each slanted label points. Some programs hang it by its upper end, and others by its middle."""
    ends = [min(text.start, text.end, key=lambda point: point[1])[0] for text in texts]
    middles = [text.box.cx for text in texts]

    def misfit(places: list[float]) -> float:
        owners = [slots[_nearest(slots, place)] for place in places]
        offsets = np.array([place - owner.centre for place, owner in zip(places, owners, strict=True)])
        return float(offsets.std() + 0.3 * abs(offsets.mean()) + 0.3 * pitch * np.mean([not o.bars for o in owners]))

    return min(ends, middles, key=misfit)


def _split_between(text: TextLine, slots: list[Group], pitch: float, ink: Ink, lowest: float) -> list[TextLine]:
    """Labels that nearly touch are detected as one line: cut it at the widest blank between each two bars."""
    box = text.box.clip(ink.frame)
    centres = [slot.centre for slot in slots if box.x1 < slot.centre < box.x2]
    if len(centres) < 2 or box.y1 > lowest or not box.area:
        return [text]
    inked = ink.mask[box.grown(0, -box.height // 6).slices].any(axis=0)
    blanks = [(stop - start, box.x1 + (start + stop) // 2) for start, stop in runs(~inked)]
    cuts = [box.x1]
    for left, right in pairwise(centres):
        width, at = max(((width, at) for width, at in blanks if left < at < right), default=(0, 0))
        if width < 0.2 * ink.text_height:
            return [text]
        cuts.append(at)
    parts = [Box(left, box.y1, right, box.y2) for left, right in pairwise([*cuts, box.x2])]
    if np.median([abs(part.cx - centre) for part, centre in zip(parts, centres, strict=True)]) > 0.15 * pitch:
        return [text]
    readings = read_boxes(ink, [part.grown(0, -box.height // 8) for part in parts])
    return [replace(text, text=read.text, box=part) for part, read in zip(parts, readings, strict=True) if read.text]
