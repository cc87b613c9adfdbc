"""The places along a plot that become the rows of its data, each with its name."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from relook.readers.charts.frames import AxisLabel
from relook.readers.charts.numerals import rounded, value_of
from relook.readers.charts.plots.canvas import Canvas
from relook.readers.charts.plots.series import Drawn, Spot
from relook.text.numbers import format_number
from relook.text.words import MONTHS

MAX_SAMPLES = 45

_DATE = re.compile(rf"(?:({'|'.join(m[:3] for m in MONTHS)})[a-z]*\.?[ '-]*)?((?:19|20)\d\d)?(?:[-/](\d\d?))?", re.I)


def rows_of(drawn: Sequence[Drawn], canvas: Canvas) -> tuple[list[AxisLabel], bool]:
    """With their places on the canvas; and whether they are the bins of a histogram."""
    labels = [AxisLabel(label.text, label.at - canvas.origin.x1, label.lines) for label in canvas.frame.labels]
    bars = [own.spots for own in drawn if own.kind in ("bars", "floating")]
    if bars:
        owners = [[int(np.argmin([abs(label.at - spot.x) for label in labels])) for spot in own] for own in bars]
        crowded = sum(len(own) - len(set(own)) for own in owners) / sum(map(len, owners))
        if crowded < 0.25 and not _are_bins(bars, labels, canvas):
            return labels, False
        return _of_bars(sorted((spot for own in bars for spot in own), key=lambda spot: spot.x), labels, canvas)
    if canvas.frame.along and any(own.at for own in drawn):
        return _samples(drawn, labels, canvas), False
    return labels, False


def _are_bins(bars: Sequence[Sequence[Spot]], labels: Sequence[AxisLabel], canvas: Canvas) -> bool:
    """Its numbers stand between the bars, not under them."""
    spots = [spot for own in bars for spot in own]
    is_under = [any(abs(spot.x - label.at) < 0.25 * spot.box.width for spot in spots) for label in labels]
    spots.sort(key=lambda spot: spot.x)
    do_touch = all(after.box.x1 - before.box.x2 < 0.25 * before.box.width for before, after in pairwise(spots))
    return (
        bool(canvas.frame.along)
        and do_touch
        and (len(bars) == 1 or len(spots) > len(bars) * len(labels))
        and sum(is_under) < 0.3 * len(labels)
    )


def _of_bars(spots: Sequence[Spot], labels: Sequence[AxisLabel], canvas: Canvas) -> tuple[list[AxisLabel], bool]:
    """Where there are more bars than labels."""
    width, places = float(np.median([spot.box.width for spot in spots])), [spots[0].x]
    places += [after.x for before, after in pairwise(spots) if after.x - before.x > 0.5 * width]
    pitch = float(np.median(np.diff(places))) if len(places) > 1 else width
    named = {at: label for at, x in enumerate(places) for label in labels if abs(label.at - x) < 0.5 * pitch}
    if dates := _dates(named, places, pitch):
        return [
            AxisLabel(name, x, named[at].lines if at in named else ())
            for at, (x, name) in enumerate(zip(places, dates, strict=True))
        ], False
    if not (scale := canvas.frame.along):
        return [
            AxisLabel(named[at].text, x, named[at].lines) if at in named else AxisLabel("", x)
            for at, x in enumerate(places)
        ], False

    if all(_DATE.fullmatch(label.text) for label in labels) and pitch < 0.9 / abs(scale.slope):  # parts of a year
        return [AxisLabel(str(math.floor(scale.value(x + canvas.origin.x1 + pitch / 2))), x) for x in places], False

    def names(shift: float) -> list[str]:
        xs = [x + shift + canvas.origin.x1 for x in places]
        return rounded([(scale.value(x), 1.5 * scale.per_pixel(x)) for x in xs])

    is_centred = sum(abs(label.at - places[at]) < 0.2 * pitch for at, label in named.items()) > 0.7 * max(len(named), 1)
    if is_centred or width < 0.75 * pitch:
        return list(map(AxisLabel, names(0), places)), False
    return [
        AxisLabel(f"{low}–{high}", x) for low, high, x in zip(names(-pitch / 2), names(pitch / 2), places, strict=True)
    ], True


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


def _samples(drawn: Sequence[Drawn], labels: Sequence[AxisLabel], canvas: Canvas) -> list[AxisLabel]:
    """A curve over a numbered axis is read at round numbers, at its ends, and at its highest and lowest."""
    scale, left = canvas.frame.along, canvas.origin.x1
    assert scale
    ends = [spot.x for own in drawn if own.at for spot in own.spots]
    low, high = (scale.value(x + left) for x in (min(ends), max(ends)))
    printed = [value for label in labels if (value := value_of(label.text)) is not None]
    tick = min((abs(b - a) for a, b in pairwise(printed)), default=0)
    rows, slack = list(labels), 0.7 * canvas.text_height
    if not scale.logarithmic and tick > 0:
        is_whole = tick >= 1 and (1800 < low < high < 2200 or high - low < 30)
        steps = [tick / parts for parts in (10, 5, 4, 2, 1) if (high - low) * parts / tick <= MAX_SAMPLES]
        step = next(
            (s for s in steps if re.fullmatch(r"(1.0|2.[05]|5.0)0e.*", f"{s:.2e}") and (s >= 1 or not is_whole)), tick
        )
        start = float(f"{scale.value(labels[0].at + left) / step:.0f}") * step
        for value in (
            start + step * k for k in range(math.floor((low - start) / step), math.ceil((high - start) / step) + 1)
        ):
            x = (value - scale.offset) / scale.slope - left
            if all(abs(label.at - x) > 0.4 * step / abs(scale.slope) for label in labels):
                rows.append(AxisLabel(format_number(round(value, 10)), x))
    # A marker may hide a curve's end, but not the whole way to the next row.
    overhang = min(slack, 0.5 * float(np.median(np.diff(sorted(row.at for row in rows)))))
    rows = [row for row in rows if min(ends) - overhang <= row.at <= max(ends) + overhang]
    is_dated = 1800 < low < high < 2200
    for x in (min(ends), max(ends), *(() if is_dated else _turns(drawn, rows, slack))):
        if all(abs(row.at - x) > (slack if x in ends else 2) for row in rows):
            rows.append(AxisLabel(rounded([(scale.value(x + left), 2 * scale.per_pixel(x + left))])[0], x))
    return sorted(rows, key=lambda row: row.at)


def _turns(drawn: Sequence[Drawn], rows: Sequence[AxisLabel], slack: float) -> Iterator[float]:
    """Where a line goes clearly further up or down than it does at any of the rows."""
    for own in (own for own in drawn if own.kind == "line" and own.at and own.spots):
        assert own.at
        every = list(filter(None, map(own.at, np.arange(own.spots[0].x, own.spots[-1].x, 2).tolist())))
        sampled = [spot.head for row in rows if (spot := own.at(row.at))]
        for way in (1, -1) if every and sampled else ():
            furthest = max(every, key=lambda spot: way * spot.head)
            if way * furthest.head > max(way * head for head in sampled) + slack:
                yield furthest.x
