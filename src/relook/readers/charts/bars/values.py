"""Each block's value: the number printed on it where that agrees with its length, or else its length."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from relook.geometry import Box
from relook.readers.charts.bars.blocks import Block
from relook.readers.charts.bars.categories import Category
from relook.readers.charts.bars.plot import JOINT_SLACK, Bar, Plot
from relook.readers.charts.numerals import form_of, rounded, rounding_of, value_of
from relook.readers.charts.scale import Scale
from relook.readers.detection import TextLine

MAX_VALUE_GAP_IN_LINE_HEIGHTS = 1.3
# Printed values are rounded, and edges are blurred: they may disagree by this much.
SLACK_IN_PIXELS, SLACK_SHARE = 3.0, 0.04
# A designer who leaves the axis out may not draw to scale. A misread number is mostly further off than this.
SLACK_SHARE_WITH_NO_AXIS = 0.3
NO_COLOUR = -1


@dataclass(frozen=True, slots=True)
class Segment:
    """A block as a stretch of the value axis, with the numbers printed in or at it."""

    colour: int
    foot: float
    head: float
    printed: tuple[str, ...]
    box: Box


def segments_of(category: Category, plot: Plot, texts: list[TextLine]) -> list[Segment]:
    numbers = [(plot.turned(text.box), text) for text in texts if value_of(text.text) is not None]
    bars = category.group.bars
    if not bars:  # it is too short to see, but may have its value printed
        centre, reach = category.group.centre, plot.thickness / 2
        edges = sorted((plot.baseline, plot.baseline + 0.5 * plot.up))
        sliver = Block(
            Box.rounded(centre - reach, math.floor(edges[0]), centre + reach, math.ceil(edges[1])), NO_COLOUR
        )
        segment = _segment(sliver, Bar((sliver,)), plot, numbers)
        in_band = [(box, text) for box, text in numbers if abs(box.cx - centre) < reach]
        if not segment.printed and len(in_band) == 1:  # or it has the page's colour, and only its value shows
            box, text = in_band[0]
            head = min(box.y1, box.y2, key=lambda y: abs(y - plot.baseline))
            return [replace(segment, head=head, printed=(text.text,))]
        return [replace(segment, head=plot.baseline)]
    return [_segment(block, bar, plot, numbers) for bar in bars for block in bar.blocks[:: plot.up]]


def _segment(block: Block, bar: Bar, plot: Plot, numbers: list[tuple[Box, TextLine]]) -> Segment:
    box = block.box
    foot, head = sorted((box.y1, box.y2), key=lambda y: abs(y - plot.baseline))
    is_last = head in (bar.box.y1, bar.box.y2)

    def distance(text_box: Box, text: TextLine) -> float:
        if abs(text_box.cx - box.cx) > max(0.45 * box.width, 0.3 * text.height):
            return math.inf
        if box.y1 <= text_box.cy <= box.y2:
            return 0
        beyond = (text_box.cy - head) * (head - foot) > 0
        return -text_box.y_overlap(box) / text.height if is_last and beyond else math.inf

    near = sorted((distance(text_box, text), text.text) for text_box, text in numbers)
    printed = tuple(text for gap, text in near if gap <= MAX_VALUE_GAP_IN_LINE_HEIGHTS)
    return Segment(
        block.colour, plot.baseline if abs(foot - plot.baseline) <= JOINT_SLACK else foot, head, printed, box
    )


def best_scale(of_axis: Scale | None, segments: list[Segment], plot: Plot) -> Scale | None:
    """The axis's, unless the printed values agree with each other and hardly at all with it."""
    printed = _scale_from_printed(segments, plot)
    if of_axis is None or printed is None:
        return of_axis or printed
    by_axis, by_print = (sum(bool(_printed_value(s, scale, plot)) for s in segments) for scale in (of_axis, printed))
    return printed if by_print > max(2, 3 * by_axis) else of_axis


def _scale_from_printed(segments: list[Segment], plot: Plot) -> Scale | None:
    """The printed values give the scale, if most are in proportion to their bars."""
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


def _printed_value(segment: Segment, scale: Scale, plot: Plot, share: float = SLACK_SHARE) -> str | None:
    measured = _measure(segment, scale, plot)
    for text in segment.printed:
        slack = SLACK_IN_PIXELS * scale.per_pixel(segment.head) + share * abs(measured) + rounding_of(text)
        if abs(abs(value_of(text) or 0) - abs(measured)) <= slack:
            return text
    return None


def read_values(
    segments: list[Segment], scale: Scale | None, plot: Plot, *, has_axis: bool, is_text_exact: bool
) -> dict[Segment, str]:
    """Bars on both sides of the baseline may be two shares, and not signed: only an axis, or a minus, says so."""
    forms = Counter(form_of(text) for segment in segments for text in segment.printed)
    labels = {s: max(s.printed, key=lambda text: forms[form_of(text)]) for s in segments if s.printed}
    if scale is None:
        return {segment: labels.get(segment, "") for segment in segments}
    measured = rounded(
        [(_measure(s, scale, plot) * (s.colour != NO_COLOUR), scale.per_pixel(s.head)) for s in segments]
    )
    # With no axis, the scale is only a guess from the labels. It may overrule OCR, but not a PDF's own text.
    # A stack's total stands where its top block's label would, so there the scale must still choose.
    is_exact = is_text_exact and all(len(bar.blocks) == 1 for bar in plot.bars)
    printed = {
        segment: text
        for segment, text in labels.items()
        if not has_axis and (is_exact or segment.colour == NO_COLOUR) and forms[form_of(text)] == max(forms.values())
    }
    for share in [SLACK_SHARE] if has_axis else [SLACK_SHARE_WITH_NO_AXIS, SLACK_SHARE]:
        printed |= {s: text for s in segments if (text := _printed_value(s, scale, plot, share))}
    is_signed = has_axis or any((value_of(text) or 0) < 0 for text in printed.values())
    for segment, text in printed.items():
        if is_signed and _measure(segment, scale, plot) < 0 < (value_of(text) or 0) and segment.colour != NO_COLOUR:
            printed[segment] = f"-{text}"  # a minus is easily lost
    unsigned = [value if is_signed or not printed else value.lstrip("-") for value in measured]
    return dict(zip(segments, unsigned, strict=True)) | printed
