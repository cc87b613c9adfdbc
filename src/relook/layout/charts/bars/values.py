"""Each block's value: the number printed on it where that agrees with its length, or else its length."""

import math
from dataclasses import dataclass

import numpy as np

from relook.geometry import Box
from relook.layout.charts.bars.blocks import Block
from relook.layout.charts.bars.categories import Category
from relook.layout.charts.bars.plot import JOINT_SLACK, Bar, Plot
from relook.layout.charts.numerals import rounded, rounding_of, value_of
from relook.layout.charts.scale import Scale
from relook.layout.detection import Text

MAX_VALUE_GAP_IN_LINE_HEIGHTS = 1.3
# Printed values are rounded, and edges are blurred: they may disagree by this much.
SLACK_IN_PIXELS, SLACK_SHARE = 3.0, 0.04


@dataclass(frozen=True, slots=True)
class Segment:
    """A block as a stretch of the value axis, with the numbers printed in or at it."""

    colour: int
    foot: float
    head: float
    printed: tuple[str, ...]


def segments_of(category: Category, plot: Plot, texts: list[Text]) -> list[Segment]:
    numbers = [(plot.turned(text.box), text) for text in texts if value_of(text.text) is not None]
    bars = category.group.bars
    return [_segment(block, bar, plot, numbers) for bar in bars for block in bar.blocks[:: plot.up]]


def _segment(block: Block, bar: Bar, plot: Plot, numbers: list[tuple[Box, Text]]) -> Segment:
    box = block.box
    foot, head = sorted((box.y1, box.y2), key=lambda y: abs(y - plot.baseline))
    is_last = head in (bar.box.y1, bar.box.y2)

    def distance(text_box: Box, text: Text) -> float:
        if abs(text_box.cx - box.cx) > max(0.45 * box.width, 0.3 * text.height):
            return math.inf
        if box.y1 <= text_box.cy <= box.y2:
            return 0
        beyond = (text_box.cy - head) * (head - foot) > 0
        return -text_box.y_overlap(box) / text.height if is_last and beyond else math.inf

    near = sorted((distance(text_box, text), text.text) for text_box, text in numbers)
    printed = tuple(text for gap, text in near if gap <= MAX_VALUE_GAP_IN_LINE_HEIGHTS)
    return Segment(block.colour, plot.baseline if abs(foot - plot.baseline) <= JOINT_SLACK else foot, head, printed)


def scale_from_printed(segments: list[Segment], plot: Plot) -> Scale | None:
    """With no axis, the printed values give the scale, if most are in proportion to their bars."""
    pairs = [(abs(s.head - s.foot), abs(value_of(s.printed[0]) or 0)) for s in segments if s.printed]
    ratios = [value / length for length, value in sorted(pairs)[len(pairs) // 2 :] if length and value]
    if len(pairs) < 2 or not ratios:
        return None
    slope = plot.up * float(np.median(ratios))
    scale = Scale(slope, -slope * plot.baseline)
    return scale if sum(_printed_value(s, scale, plot) is not None for s in segments) > 0.6 * len(pairs) else None


def _measure(segment: Segment, scale: Scale, plot: Plot) -> float:
    # The first block runs from the axis, which need not be at zero.
    return scale.value(segment.head) - (0 if segment.foot == plot.baseline else scale.value(segment.foot))


def _printed_value(segment: Segment, scale: Scale, plot: Plot) -> str | None:
    measured = _measure(segment, scale, plot)
    for text in segment.printed:
        slack = SLACK_IN_PIXELS * scale.per_pixel(segment.head) + SLACK_SHARE * abs(measured) + rounding_of(text)
        if abs(abs(value_of(text) or 0) - abs(measured)) <= slack:
            return text
    return None


def read_values(segments: list[Segment], scale: Scale | None, plot: Plot) -> dict[Segment, str]:
    if scale is None:
        return {segment: segment.printed[0] if segment.printed else "" for segment in segments}
    measured = rounded([(_measure(s, scale, plot), scale.per_pixel(s.head)) for s in segments])
    return {s: _printed_value(s, scale, plot) or value for s, value in zip(segments, measured, strict=True)}
