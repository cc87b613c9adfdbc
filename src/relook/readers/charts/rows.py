"""The places along a plot that become the rows of its data, each with its name."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.readers.charts.canvas import Canvas
from relook.readers.charts.frames import AxisLabel
from relook.readers.charts.lettering import joined
from relook.readers.charts.numerals import value_of
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import Scale
from relook.readers.charts.series import Drawn, Spot
from relook.readers.pictures.ink import Pixels
from relook.text.dates import is_year
from relook.text.numbers import format_number
from relook.text.words import MONTHS

MAX_SAMPLES, MAX_YEARS = 45, 80
# In pixels: gaps that are drawn alike differ by no more than the first, and a bar's place is known to the second.
GAP_SLACK, BAR_SLACK = 3, 1.5
# Of a line's bends and printed values, the share that must fall on the rows for those to be all of its points.
MIN_EXPLAINED_SHARE = 0.8

_DATE = re.compile(rf"(?:({'|'.join(m[:3] for m in MONTHS)})[a-z]*\.?[ '-]*)?((?:19|20)\d\d)?(?:[-/](\d\d?))?", re.I)


def rows_of(drawn: Sequence[Drawn], canvas: Canvas) -> tuple[list[AxisLabel], bool]:
    """Return the rows, with their places on the canvas, and whether they are the bins of a histogram."""
    if bars := [series for series in drawn if series.is_barred]:
        return _of_bars(bars, canvas)
    labels = canvas.labels
    if len(labels) < 2 or not (curves := [series for series in drawn if series.at]):
        return labels, False
    bends = [spot.x for curve in curves for spot in curve.spots]
    labels = _on_bends(labels, bends, canvas)
    return _samples(curves, labels, canvas.along, canvas) if canvas.along else labels, False


def _of_bars(bars: Sequence[Drawn], canvas: Canvas) -> tuple[list[AxisLabel], bool]:
    labels, spots = canvas.labels, [spot for series in bars for spot in series.spots]
    width, places = float(np.median([spot.box.width for spot in spots])), np.array(_places_of(bars))
    pitch = float(np.median(np.diff(places))) if len(places) > 1 else canvas.pitch
    misses = np.array([np.abs(places - label.at).min() for label in labels])
    do_touch = width > 0.8 * pitch
    if canvas.along and do_touch and len(places) > 2 and np.mean(misses < 0.2 * pitch) < 0.7:
        return _bins(places, pitch, canvas.along), True
    if canvas.frame.is_level:
        labels = _unwrapped(labels, places, width / 2 + 0.8 * canvas.plot.line_height, canvas)
    if len(places) == len(labels) > 0 and np.ptp(places - [label.at for label in labels]) < 0.6 * pitch:
        return [replace(label, at=x) for label, x in zip(labels, places.tolist(), strict=True)], False
    slots = _every_slot(labels, spots, canvas)
    owners = np.abs(np.subtract.outer([spot.x for spot in spots], [slot.at for slot in slots] or [0])).argmin(axis=1)
    if slots and (pitch > 0.75 * canvas.pitch or _are_set_apart(spots, owners)):
        return [slot for at, slot in enumerate(slots) if slot.text or at in owners], False
    return _between_labels(places.tolist(), pitch, canvas), False


def _places_of(drawn: Sequence[Drawn]) -> list[float]:
    """Find the middle of each group of bars. A group ends where a colour comes again, or at a wider gap."""
    bars = [(spot, series) for series in drawn for spot in series.spots]
    # A stack goes by the block that it stands on.
    feet = {spot.x: (spot, series) for spot, series in sorted(bars, key=lambda pair: pair[0].foot is None)}
    found = [feet[x] for x in sorted(feet)]
    gaps = [after.box.x1 - before.box.x2 for (before, _), (after, _) in pairwise(found)]
    is_grouped = 1 < len({series for _, series in found}) <= len(found) / 2 + 1 and max(gaps) > min(gaps) + GAP_SLACK
    groups: list[dict[Drawn, float]] = []
    for gap, (spot, plotted) in zip([np.inf, *gaps], found, strict=False):
        if is_grouped and gap <= min(gaps) + GAP_SLACK and plotted not in groups[-1]:
            groups[-1][plotted] = spot.x
        else:
            groups.append({plotted: spot.x})
    if 2 * sum(len(group) > 1 for group in groups) < len(groups):  # the colour changes only now and then
        return sorted(feet)
    return [(min(group.values()) + max(group.values())) / 2 for group in groups]


def _unwrapped(labels: list[AxisLabel], places: Pixels, reach: float, canvas: Canvas) -> list[AxisLabel]:
    """Lines that stand close together beside one bar are its one label. Text that is beside no bar is none."""
    beside = [[label for label in labels if abs(label.at - x) < reach] for x in places.tolist()]
    are_close = all(b.at - a.at < 1.3 * canvas.plot.line_height for group in beside for a, b in pairwise(group))
    if not are_close or not all(beside) or not len(places) < sum(map(len, beside)) <= len(labels):
        return labels
    lines = [tuple(line for label in group for line in label.lines) for group in beside]
    return [AxisLabel(joined(group), x, group) for group, x in zip(lines, places.tolist(), strict=True)]


def _every_slot(labels: Sequence[AxisLabel], spots: Sequence[Spot], canvas: Canvas) -> list[AxisLabel]:
    """Move the labels onto the bars, and add one wherever their spacing leaves a place."""
    if len(labels) < 2:
        return list(labels)
    pitch, slots = canvas.pitch, [AxisLabel("", labels[0].at - canvas.pitch)]
    for label, after in pairwise([*labels, AxisLabel("", labels[-1].at + 2 * pitch)]):
        steps = max(1, round((after.at - label.at) / pitch))
        slots += [label, *(AxisLabel("", label.at + (after.at - label.at) * k / steps) for k in range(1, steps))]
    shifts = [min((spot.x - slot.at for slot in slots), key=abs) for spot in spots]
    shift = (np.percentile(shifts, 10) + np.percentile(shifts, 90)) / 2
    if (scale := canvas.along) and not scale.logarithmic:
        slots = [replace(slot, text=slot.text or scale.texts_at([slot.at], BAR_SLACK)[0]) for slot in slots[1:-1]]
    return [replace(slot, at=slot.at + float(shift)) for slot in slots]


def _are_set_apart(spots: Sequence[Spot], owners: Pixels) -> bool:
    """The gaps between the labels' groups of bars are wider than those within them."""
    xs, firsts = np.unique([spot.x for spot in spots], return_index=True)
    gaps, is_between = np.diff(xs), np.diff(owners[firsts]) > 0
    if is_between.all() or not is_between.any():
        return bool(is_between.all())
    return bool(gaps[is_between].min() > np.percentile(gaps[~is_between], 80) + GAP_SLACK)


def _bins(places: Pixels, pitch: float, scale: Scale) -> list[AxisLabel]:
    lows, highs = (scale.texts_at((places + way * pitch / 2).tolist(), BAR_SLACK) for way in (-1, 1))
    return [AxisLabel(f"{low}–{high}", x) for low, high, x in zip(lows, highs, places.tolist(), strict=True)]


def _between_labels(places: list[float], pitch: float, canvas: Canvas) -> list[AxisLabel]:
    """Name the rows where there are more bars than labels."""
    named = {at: label for at, x in enumerate(places) for label in canvas.labels if abs(label.at - x) < 0.5 * pitch}
    names = _dates(named, places, pitch)
    if not names and (scale := canvas.along):
        is_in_years = all(_DATE.fullmatch(label.text) for label in canvas.labels) and pitch * abs(scale.slope) < 0.9
        years = [str(math.floor(scale.value(x + pitch / 2))) for x in places]
        names = years if is_in_years else scale.texts_at(places, BAR_SLACK)
    rows = [replace(named[at], at=x) if at in named else AxisLabel("", x) for at, x in enumerate(places)]
    return [replace(row, text=name) for row, name in zip(rows, names, strict=True)] if names else rows


def _dates(named: dict[int, AxisLabel], places: Sequence[float], pitch: float) -> list[str]:
    """An axis of time may name only some of its years, quarters or months."""
    known = {}
    for at, label in named.items():
        if (found := _DATE.fullmatch(label.text)) and found[2]:
            month = [m[:3] for m in MONTHS].index(found[1].lower()) if found[1] else int(found[3] or 1) - 1
            known[round((places[at] - places[0]) / pitch)] = 12 * int(found[2]) + month
    steps = {(b - a) / (j - i) for (i, a), (j, b) in pairwise(sorted(known.items()))}
    if len(steps) != 1 or (step := steps.pop()) not in (1, 3, 6, 12, 24, 60, 120):
        return []
    first = min(known)
    months = [known[first] + int(step) * (round((x - places[0]) / pitch) - first) for x in places]
    form = "{year}" if step >= 12 else "Q{quarter} {year}" if step == 3 else "{month} {year}"
    return [form.format(year=n // 12, quarter=n % 12 // 3 + 1, month=MONTHS[n % 12][:3].title()) for n in months]


def _on_bends(labels: Sequence[AxisLabel], bends: Sequence[float], canvas: Canvas) -> list[AxisLabel]:
    """A label is set only roughly under its point, and a slanted one least of all."""
    xs, height = np.array([label.at for label in labels]), canvas.text_height
    steps = np.round((xs - xs[0]) / canvas.pitch)
    even = np.polyval(np.polyfit(steps, xs, 1), steps)
    xs = even if np.abs(even - xs).max() < 0.5 * height else xs
    if sum(not label.lines[0].is_level for label in labels) > len(labels) / 2:
        offsets = np.array([bend - xs[np.abs(xs - bend).argmin()] for bend in bends])
        near = offsets[np.abs(offsets) < min(1.2 * height, 0.35 * canvas.pitch)]
        xs = xs + (np.median(near) if len(near) else 0)
    return [replace(label, at=x) for label, x in zip(labels, xs.tolist(), strict=True)]


def _samples(curves: Sequence[Drawn], labels: list[AxisLabel], scale: Scale, canvas: Canvas) -> list[AxisLabel]:
    """Over a numbered axis, a line is read at the round numbers that its bends fall on.

    A curve that bends anywhere is read at many round numbers, at its ends, and at its highest and lowest.
    """
    scale = scale.moved(-float(np.median([a.at - b.at for a, b in zip(labels, canvas.labels, strict=True)])))
    points = [spot.x for curve in curves for spot in curve.spots]
    ends, slack = (min(points), max(points)), 0.7 * canvas.text_height
    points += [canvas.local(label.box).cx for label in canvas.plot.lettering.of(Role.VALUE)]
    is_dated = all(is_year(round(scale.value(x))) for x in ends)
    rows: list[AxisLabel] = []
    for rows in (labels, *_finer(labels, ends, scale, is_dated)):
        # A marker may hide a curve's end, but not the whole way to the next row.
        pitch = float(np.median(np.diff([row.at for row in rows])))
        misses = np.abs(np.subtract.outer(points, [row.at for row in rows])).min(axis=1)
        rows[:] = [row for row in rows if ends[0] - min(slack, pitch / 2) <= row.at <= ends[1] + min(slack, pitch / 2)]
        is_short = len(rows) < 2 or max(rows[0].at - ends[0], ends[1] - rows[-1].at) > slack
        is_explained = np.mean(misses <= max(min(slack, 0.2 * pitch), 2)) >= MIN_EXPLAINED_SHARE
        if is_explained and not is_short and (is_dated or len(points) > 0.6 * len(rows) * len(curves)):
            return rows
    for x in (*ends, *(() if is_dated else _turns(curves, rows, slack))):
        if all(abs(row.at - x) > (slack if x in ends else 2) for row in rows):
            rows.append(AxisLabel(scale.texts_at([x], 2)[0], x))
    return sorted(rows, key=lambda row: row.at)


def _finer(labels: list[AxisLabel], ends: tuple[float, float], scale: Scale, is_dated: bool) -> list[list[AxisLabel]]:
    """Add the round numbers between the labels, in ever smaller steps."""
    printed = [value for label in labels if (value := value_of(label.text)) is not None]
    tick = float(np.median(np.abs(np.diff(printed)))) if len(printed) > 1 else 0
    low, high = sorted(map(scale.value, ends))
    is_whole, found = tick >= 1 and (is_dated or high - low < 30), []
    for step in () if scale.logarithmic or not tick else (tick / parts for parts in (1, 2, 3, 4, 5, 10, 20)):
        is_round = re.fullmatch(r"(1.0|2.[05]|5.0)0e.*", f"{step:.2e}") and (step.is_integer() or not is_whole)
        if (is_round or step == tick) and (high - low) / step <= (MAX_YEARS if is_dated else MAX_SAMPLES):
            counts = range(math.floor((low - printed[0]) / step), math.ceil((high - printed[0]) / step) + 1)
            values = [round(printed[0] + step * count, 10) for count in counts]
            more = [AxisLabel(format_number(value), (value - scale.offset) / scale.slope) for value in values]
            more = [row for row in more if all(abs((row.at - label.at) * scale.slope) > 0.4 * step for label in labels)]
            found.append(sorted([*labels, *more], key=lambda row: row.at))
    return found


def _turns(curves: Sequence[Drawn], rows: Sequence[AxisLabel], slack: float) -> Iterator[float]:
    """Yield each x at which a line goes clearly further up or down than it does at any of the rows."""
    for line in (curve for curve in curves if curve.kind == "line"):
        assert line.at
        sampled = [spot.head for row in rows if (spot := line.at(row.at))]
        for way in (1, -1) if sampled else ():
            furthest = max(line.spots, key=lambda spot: way * spot.head)
            if way * furthest.head > max(way * head for head in sampled) + slack:
                yield furthest.x
