"""Each spot's value: the number printed by it where that agrees with its place, or else the measure of its place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from relook.geometry import Box
from relook.readers.charts.canvas import Canvas
from relook.readers.charts.exact import PRECISION, at_corners
from relook.readers.charts.numerals import form_of, rounded, rounding_of, value_of, with_minus
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import Axis, Scale, fit_scale
from relook.readers.charts.series import Spot
from relook.readers.grouping import cheapest_first
from relook.readers.pictures.detection import TextLine

# Printed values are rounded, and edges are blurred: they may disagree by this much.
SLACK_IN_PIXELS, SLACK_SHARE = 3.0, 0.03
# A designer who leaves the axis out may not draw to scale. A misread number is mostly further off than this.
SLACK_SHARE_WITH_NO_AXIS = 0.3
MAX_GAP_IN_LINE_HEIGHTS = 1.6


@dataclass(frozen=True, slots=True, eq=False)
class Printed:
    """A number on the canvas."""

    text: str
    value: float
    box: Box
    line: TextLine
    is_label: bool
    """It has the role of a value. Any other number counts only if it agrees with a mark."""


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    printed: Printed | None = None
    """None for an estimate."""


Pairs = list[tuple[float, Spot, Printed]]
"""Each spot and number come after their distance. The nearest pair is first."""


def find_printed(canvas: Canvas) -> list[Printed]:
    labels = canvas.plot.lettering.lines(Role.VALUE)
    on_axes = {*canvas.frame.ticks, *(line for label in canvas.labels for line in label.lines)}
    found = []
    for line in dict.fromkeys([*labels, *(text for text in canvas.texts if text not in on_axes)]):
        is_label, is_below = line in labels, canvas.local(line.box).cy < canvas.baseline
        for text, box in _numbers_in(line, is_label=is_label, is_below=is_below):
            if (value := value_of(text)) is not None:
                found.append(Printed(text, value, canvas.local(box), line, is_label))
    return found


def _numbers_in(line: TextLine, *, is_label: bool, is_below: bool) -> Iterator[tuple[str, Box]]:
    """A label may hold more than its number, or have run into the next one."""
    text = with_minus(line.text) if is_below else line.text
    if value_of(text) is not None or not is_label:
        yield text, line.box
        return
    for word in re.finditer(r"[^\s()/;|]+", text):
        left, right = (line.box.x1 + line.box.width * at // len(text) for at in word.span())
        is_apart = line.is_level and len(re.findall(r"\d\S*", text)) > 1 and "(" not in text
        yield word[0].rstrip(".,:"), line.box._replace(x1=left, x2=right) if is_apart else line.box


def pairs_of(spots: Sequence[Spot], numbers: Sequence[Printed], *, are_bars: bool) -> Pairs:
    """A point's number stands on any side of it. A bar's stands within it, or in line with it beyond its head."""
    pairs = []
    for spot in spots:
        for number in numbers:
            box, height = number.box, number.line.height
            aside, gap = abs(box.cx - spot.x), max(-box.y_overlap(spot.box), 0) / height
            if are_bars:
                is_inside = spot.box.y1 <= box.cy <= spot.box.y2
                is_near = aside <= max(0.5 * spot.box.width, 0.4 * height)
                is_near &= gap < MAX_GAP_IN_LINE_HEIGHTS or (number.is_label and box.y1 > spot.box.y2)
                distance = 0 if is_inside else 0.5 + gap + 0.5 * ((box.cy > spot.box.cy) != (spot.head > spot.box.cy))
            else:
                is_near = box.x_overlap(spot.box) > -0.7 * height and gap < MAX_GAP_IN_LINE_HEIGHTS
                distance = abs(box.cy - spot.head) / height / 2
            if is_near:
                pairs.append((distance + aside / height, spot, number))
    return sorted(pairs, key=lambda pair: pair[0])


def _measure(spot: Spot, scale: Scale) -> float:
    return scale.value(spot.head) - (0 if spot.foot is None else scale.value(spot.foot))


def _miss(spot: Spot, number: Printed, scale: Scale, share: float = SLACK_SHARE) -> float:
    """Measure how far they disagree, where 1 is the limit. A minus is easily lost, so signs are not compared."""
    measured = abs(_measure(spot, scale))
    slack = SLACK_IN_PIXELS * scale.per_pixel(spot.head) + share * measured
    return max(abs(abs(number.value) - measured) - rounding_of(number.text), 0) / max(slack, 1e-300)


def agreeing(pairs: Pairs, scale: Scale, share: float = SLACK_SHARE) -> dict[Spot, Printed]:
    forms = Counter(form_of(number.text) for _, spot, number in pairs if _miss(spot, number, scale, share) <= 1)
    usual = max(forms, key=forms.__getitem__, default="")
    misses = ((_miss(spot, number, scale, share), distance, spot, number) for distance, spot, number in pairs)
    return cheapest_first([(m + d + (form_of(n.text) != usual), spot, n) for m, d, spot, n in misses if m <= 1])


def scale_from_printed(pairs: Pairs, baseline: float | None) -> Scale | None:
    """The scale that most of the printed values agree on. Bars stand on a `baseline`, which is most likely zero."""
    labelled = [pair for pair in pairs if pair[2].is_label]
    choices: list[Scale | None] = []
    for form in dict.fromkeys(form_of(number.text) for *_, number in labelled):
        nearest = cheapest_first([pair for pair in labelled if form_of(pair[2].text) == form])
        if baseline is not None:
            sizes = sorted((abs(s.head - (s.foot or baseline)), abs(n.value)) for s, n in nearest.items())
            slopes = [value / length for length, value in sizes[len(sizes) // 2 :] if length and value]
            choices += [Scale(slope, -slope * baseline) for slope in sorted(slopes)[len(slopes) // 2 :][:1]]
        scale, fits = fit_scale([(s.head, n.value) for s, n in nearest.items() if s.foot is None], 2.0)
        choices.append(scale if scale and scale.slope > 0 and len(fits) > 2 else None)

    def merit(scale: Scale) -> float:
        return sum(1 - _miss(spot, number, scale) / 2 for spot, number in agreeing(labelled, scale).items())

    best = max(filter(None, choices), key=merit, default=None)
    return best if best and len(agreeing(labelled, best)) >= max(2, 0.5 * len(cheapest_first(labelled))) else None


def read_values(
    spots: Sequence[Spot], numbers: Sequence[Printed], axis: Axis | None, canvas: Canvas, *, are_bars: bool
) -> dict[Spot, Value]:
    """Read spots that share a scale. It is the axis's, unless their numbers agree with each other and not with it."""
    pairs, scale = pairs_of(spots, numbers, are_bars=are_bars), canvas.scale_of(axis) if axis else None
    printed = agreeing(pairs, scale) if scale else {}
    baseline = canvas.baseline if are_bars else None
    fitted = scale_from_printed(pairs, baseline) if len(printed) < 0.3 * len(spots) else None
    if fitted and (not scale or len(agreeing(pairs, fitted)) > max(2, 3 * len(printed))):
        axis, scale, printed = None, fitted, agreeing(pairs, fitted)
    if not axis:
        # The scale is only a guess from the labels. It may overrule OCR, but not a PDF's own text.
        is_sure = scale is None or (canvas.plot.scene.is_text_exact and all(spot.foot is None for spot in spots))
        usual = Counter(form_of(n.text) for n in (printed or cheapest_first(pairs)).values()).most_common(1)
        fair = [pair for pair in pairs if pair[2].is_label and form_of(pair[2].text) in dict(usual)]
        fair = [(d, s, n) for d, s, n in fair if is_sure or s.head == canvas.baseline or _is_close(s, n, scale)]
        printed = cheapest_first([*((-1.0, spot, number) for spot, number in printed.items()), *fair])
    if not scale:
        return {spot: Value(number.text, number) for spot, number in printed.items()}
    # Bars on both sides of the baseline may be two shares, and not signed: only an axis, or a minus, says so.
    is_signed = bool(axis) or any(number.value < 0 for number in printed.values())
    # Among printed values, an estimate has no more decimals than they have.
    steps = [2 * rounding_of(number.text) for number in printed.values() if len(printed) > len(spots) / 2]
    found = _estimates(spots, scale, axis, canvas, is_signed, min([1, *steps]) if steps else 0)
    for spot, number in printed.items():
        is_negative = is_signed and found[spot].text.startswith("-") and number.value > 0
        found[spot] = Value(f"-{number.text}" if is_negative else number.text, number)
    return found


def _is_close(spot: Spot, number: Printed, scale: Scale | None) -> bool:
    return scale is None or _miss(spot, number, scale, SLACK_SHARE_WITH_NO_AXIS) <= 1


def _estimates(
    spots: Sequence[Spot], scale: Scale, axis: Axis | None, canvas: Canvas, is_signed: bool, step: float
) -> dict[Spot, Value]:
    sign = "%" if axis and all(tick.text.endswith("%") for tick in axis.ticks) else ""
    measures = []
    for spot in spots:
        exact = at_corners(spot, canvas.corners) if axis and canvas.corners is not None else None
        value = 0 if spot.head == canvas.baseline and not axis else _measure(exact or spot, scale)
        value = round(value / step) * step if step else value
        measures.append((value if is_signed else abs(value), scale.per_pixel(spot.head) * (PRECISION if exact else 1)))
    return {spot: Value(text + sign) for spot, text in zip(spots, rounded(measures), strict=True)}
