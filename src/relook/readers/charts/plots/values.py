"""Give each series its axis, and each spot its value: the number printed by it if that agrees, or else its measure."""

from collections.abc import Sequence

import numpy as np

from relook.readers.charts.numerals import rounded, rounding_of, value_of
from relook.readers.charts.plots.canvas import Canvas
from relook.readers.charts.plots.exact import PRECISION, at_corners
from relook.readers.charts.plots.series import Drawn, Spot
from relook.readers.charts.scale import Axis
from relook.readers.charts.swatches import Swatch, name_paints
from relook.readers.charts.titles import Titles, said
from relook.readers.detection import TextLine
from relook.readers.ink import Pixels, difference
from relook.text.search import terms

SLACK_IN_PIXELS, SLACK_SHARE = 3.0, 0.02
MAX_GAP_IN_LINE_HEIGHTS = 1.6


def axes_of(drawn: Sequence[Drawn], names: Sequence[str], titles: Titles, canvas: Canvas) -> tuple[list[Axis], bool]:
    """For each series; and whether anything but custom says so. By custom, lines take the right axis from bars."""
    frame = canvas.frame
    if not frame.second:
        return [frame.axis] * len(drawn), True
    sides = (frame.axis, titles.left), (frame.second, titles.right)
    keys = [
        Swatch(str(side), _ink_of([*axis.ticks, *title], canvas), frame.area)
        for side, (axis, title) in enumerate(sides)
    ]
    by_colour = name_paints([own.paint for own in drawn], [key for key in keys if np.ptp(key.paint) > 40], canvas.paper)

    def leaning(at: int) -> float:
        """Above 0 for the right axis."""
        words = set(terms(names[at]))
        by_words = len(words & {*terms(said(titles.right)), "right", "rhs"}) - len(
            words & {*terms(said(titles.left)), "left", "lhs"}
        )
        sample, places = drawn[at].at, [label.at - canvas.origin.x1 for label in frame.labels]
        spots = list(filter(None, map(sample, places))) if sample else drawn[at].spots
        left, right = (sum(bool(_printed(spot, axis, canvas)) for spot in spots) for axis, _ in sides)
        return by_words + (right - left) + (3 * (2 * int(by_colour[at].name) - 1) if at in by_colour else 0)

    leanings = list(map(leaning, range(len(drawn))))
    has_fills = any(own.kind != "line" for own in drawn) and any(own.kind == "line" for own in drawn)
    usual = [own.kind == "line" if has_fills else at == len(drawn) - 1 > 0 for at, own in enumerate(drawn)]
    if len(drawn) == 2 and leanings.count(0) == 1:
        leanings = [own or -sum(leanings) for own in leanings]
    axes = [
        frame.second if (own > 0 if own else is_right) else frame.axis
        for own, is_right in zip(leanings, usual, strict=True)
    ]
    return axes, has_fills or all(leanings)


def _ink_of(texts: Sequence[TextLine], canvas: Canvas) -> Pixels:
    """The most coloured of these texts."""
    inks = []
    for part in (canvas.whole[text.box.slices] for text in texts if canvas.whole[text.box.slices].size):
        strength = difference(part, canvas.paper)
        inks.append(np.median(part[strength >= 0.85 * strength.max()], axis=0).astype(np.uint8))
    return max(inks, key=np.ptp)


def _measure(spot: Spot, axis: Axis, canvas: Canvas) -> tuple[float, float]:
    """With what a pixel is worth there."""
    head, foot = spot.head + canvas.origin.y1, None if spot.foot is None else spot.foot + canvas.origin.y1
    return axis.scale.value(head) - (0 if foot is None else axis.scale.value(foot)), axis.scale.per_pixel(head)


def _printed(spot: Spot, axis: Axis, canvas: Canvas) -> str | None:
    value, pixel = _measure(spot, axis, canvas)
    near = []
    for text in canvas.texts:
        box, reach = canvas.local(text.box), MAX_GAP_IN_LINE_HEIGHTS * text.height
        if (
            box.x_overlap(spot.box) > -0.3 * text.height
            and box.y_overlap(spot.box) > -reach
            and (own := value_of(text.text)) is not None
        ):
            miss = abs(abs(own) - abs(value)) - rounding_of(text.text)
            if miss <= SLACK_IN_PIXELS * pixel + SLACK_SHARE * abs(value):
                near.append((abs(box.cx - spot.x) + max(miss, 0) / pixel, "-" * (value < 0 < own) + text.text))
    return min(near)[1] if near else None


def values_of(spots: Sequence[Spot], axis: Axis, canvas: Canvas) -> list[tuple[str, bool]]:
    """Each with whether it is an estimate."""
    sign = "%" * all(tick.text.endswith("%") for tick in axis.ticks)
    exact = [None if canvas.corners is None else at_corners(spot, canvas.corners) for spot in spots]
    measures = [_measure(own or spot, axis, canvas) for own, spot in zip(exact, spots, strict=True)]
    measured = rounded(
        [(value, pixel * (PRECISION if own else 1)) for own, (value, pixel) in zip(exact, measures, strict=True)]
    )
    printed = [_printed(spot, axis, canvas) for spot in spots]
    return [(text or estimate + sign, not text) for text, estimate in zip(printed, measured, strict=True)]
