"""Read a chart that has axes, in stages: its frame, its marks, their rows, their names and their values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from relook.document.elements import Chart
from relook.document.layout import UNREADABLE, Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.canvas import MAX_GROUND_CONTRAST, Canvas
from relook.readers.charts.check import Reading
from relook.readers.charts.frames import AxisLabel, find_frame
from relook.readers.charts.legend import as_series
from relook.readers.charts.lettering import pieces
from relook.readers.charts.marks import read_marks
from relook.readers.charts.marks.bars import sliver_at
from relook.readers.charts.naming import axes_of, named
from relook.readers.charts.numerals import rounded
from relook.readers.charts.plot import Plot, gap_between
from relook.readers.charts.roles.network import Role
from relook.readers.charts.rows import places_of_bars, rows_of
from relook.readers.charts.scale import Axis
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.values import Printed, Value, find_printed, pairs_of, read_values

MAX_SERIES = 16
MAX_BENDS_OF_A_FIT = 25


@dataclass(frozen=True, slots=True)
class _Column:
    drawn: Drawn
    spots: dict[int, Spot]
    """By row."""


def read_on_axes(plot: Plot, *, is_level: bool) -> Reading | None:
    if not (frame := find_frame(plot, is_level=is_level)):
        return None
    canvas = Canvas(plot, frame)
    drawn = read_marks(canvas)
    places = [canvas.start + x for x in places_of_bars(drawn)]
    if len(places) > len(frame.labels) and not is_level:
        parted = find_frame(plot, is_level=False, places=places)
        if parted and len(parted.labels) > len(frame.labels):
            drawn = read_marks(canvas := Canvas(plot, frame := parted))
    drawn = _without_tracks(named(drawn, canvas), canvas)
    if all(series.kind == "rule" for series in drawn):  # then there is nothing to compare with them
        drawn = [replace(series, kind="line") for series in drawn if series.name]
    rules = [series for series in drawn if series.kind == "rule" and series.name and _is_aloft(series, canvas)]
    drawn = [series for series in drawn if series.kind != "rule"]
    if len(plot.keys) > 1 and {key.name for key in plot.keys} <= {rule.name for rule in (*drawn, *rules)}:
        drawn = _without_nameless(drawn)  # the legend is accounted for
    if not 0 < len(drawn) <= MAX_SERIES + sum(series.is_barred for series in drawn):
        return None
    dots = [series for series in drawn if series.kind == "dots"]
    # A smooth line through a cloud is a fit. Beside one that wanders or has values, the dots are scraps of it.
    is_labelled = len(plot.lettering.of(Role.VALUE)) > len(frame.labels) / 2
    if any(series.kind == "line" and (is_labelled or len(series.spots) > MAX_BENDS_OF_A_FIT) for series in drawn):
        drawn, dots = [series for series in drawn if series not in dots], []
    is_cloud = sum(len(series.spots) for series in dots) > max(len(frame.labels), 7)
    reading = _scatter(dots, canvas) if frame.along and (is_cloud or dots == drawn) else _tabulated(drawn, canvas)
    boxes = tuple(Box.around(spot.box for spot in rule.spots) for rule in rules)
    return reading and replace(
        reading, chart=replace(reading.chart, notes=reading.chart.notes + _references(rules, canvas)), rules=boxes
    )


def _without_tracks(drawn: list[Drawn], canvas: Canvas) -> list[Drawn]:
    """A pale, nameless fill that tops every bar up to one length is the track that they run in."""

    def is_a_track(series: Drawn) -> bool:
        is_pale = np.abs(series.paint.astype(int) - canvas.backdrop).max() < 1.5 * MAX_GROUND_CONTRAST
        return bool(
            series.is_barred and is_pale and not series.name and np.ptp([spot.head for spot in series.spots]) <= 2
        )

    return [series for series in drawn if not is_a_track(series) or len(series.spots) < 2] or drawn


def _without_nameless(drawn: list[Drawn]) -> list[Drawn]:
    """Where translucent bars overlap, their blend is a nameless block under the taller, which starts on the axis."""
    blends = [spot for series in drawn if series.is_barred and not series.name for spot in series.spots]
    tops = {(spot.x, spot.head) for spot in blends}
    if sum((spot.x, spot.foot) in tops for series in drawn if series.name for spot in series.spots) < len(blends) / 2:
        return [series for series in drawn if series.name or series.is_barred]
    return [
        replace(series, spots=tuple(replace(s, foot=None) if (s.x, s.foot) in tops else s for s in series.spots))
        for series in drawn
        if series.name
    ]


def _is_aloft(rule: Drawn, canvas: Canvas) -> bool:
    return abs(rule.spots[0].head - (canvas.zero or 0)) > canvas.text_height


def _references(rules: Sequence[Drawn], canvas: Canvas) -> tuple[str, ...]:
    if not canvas.frame.axis:
        return ()
    values = read_values([rule.spots[0] for rule in rules], [], canvas.frame.axis, canvas, are_bars=False)
    return tuple(f"Reference line, {rule.name}: ≈{values[rule.spots[0]].text}" for rule in rules)


def _tabulated(drawn: list[Drawn], canvas: Canvas) -> Reading | None:
    rows, are_bins = rows_of(drawn, canvas)
    if not rows:
        return None
    numbers, frame = find_printed(canvas), canvas.frame
    bars = [series for series in drawn if series.is_barred]
    columns, rows = _bar_columns(bars, rows, numbers, canvas, are_bins)
    notes = _colour_notes(bars, rows) if len(columns) < len(bars) else ()
    columns += [_Column(series, _by_row(series, rows, canvas)) for series in drawn if not series.is_barred]
    axes = axes_of({column.drawn: list(column.spots.values()) for column in columns}, numbers, canvas)
    values = _values(columns, axes, numbers, canvas)
    kept = {at: column for at, column in enumerate(columns) if any(spot in values for spot in column.spots.values())}
    shown = [at for at in range(len(rows)) if any(column.spots.get(at) in values for column in kept.values())]
    if len(shown) < 2 and len(kept) < 2:
        return None
    names = _column_names([column.drawn for column in kept.values()], [axes[at] for at in kept], canvas)
    cells, marks = [[rows[at].text] + [""] * len(kept) for at in shown], []
    for row, at in enumerate(shown):
        for place, column in enumerate(kept.values(), 1):
            if (spot := column.spots.get(at)) in values:
                cells[row][place] = values[spot].text
                marks.append(Mark(row, place, canvas.placed(spot.box), values[spot].printed is None))
    kinds = {column.drawn.kind for column in kept.values()}
    kind = "histogram" if are_bins else "combo" if len(kinds) > 1 else kinds.pop()
    used = [value.printed for value in values.values() if value.printed]
    bands = _bands(
        [rows[at] for at in shown], [*(spot.box for spot in values), *(number.box for number in used)], canvas
    )
    chart = Chart(
        box=Box.around(band.box for band in bands),
        chart={"bars": "hbar" if frame.is_level else "vbar"}.get(kind, kind),
        data=Data((_titles(canvas)[0], *names), tuple(map(tuple, cells))),
        categories=bands,
        series=tuple(
            as_series(name, column.drawn.paint)
            for name, column in zip(names, kept.values(), strict=True)
            if column.drawn.kind not in ("box", "intervals")
        ),
        marks=tuple(marks),
        left_out=tuple(column.drawn.name or "a line" for at, column in enumerate(columns) if at not in kept),
        axis_titles=_titles(canvas),
        notes=notes,
    )
    return Reading(chart, frozenset(number.line for number in used), canvas)


def _bar_columns(
    bars: list[Drawn], rows: list[AxisLabel], numbers: Sequence[Printed], canvas: Canvas, are_bins: bool
) -> tuple[list[_Column], list[AxisLabel]]:
    """A column for each colour, or for each place in a group. Rows with no label are named by their colours."""
    if not bars:
        return [], rows
    places = np.array([row.at for row in rows])
    groups: list[list[tuple[Drawn, Spot]]] = [[] for _ in rows]
    every = [(series, spot) for series in bars for spot in series.spots]
    for plotted, spot in sorted(every, key=lambda pair: pair[1].x):
        groups[int(np.abs(places - spot.x).argmin())].append((plotted, spot))
    fullest = max(groups, key=len)
    if len(fullest) == 1 and not (
        are_bins and all(series.name for series in bars)
    ):  # then colour, if it varies, only tells the bars apart
        rows = [
            replace(row, text=row.text or group[0][0].name) if group else row
            for row, group in zip(rows, groups, strict=True)
        ]
        one = replace(max(bars, key=lambda series: len(series.spots)), name=bars[0].name * (len(bars) == 1))
        columns = [_Column(one, {at: group[0][1] for at, group in enumerate(groups) if group})]
    elif len({spot.x for _, spot in fullest}) == len(fullest) > len({series for series, _ in fullest}):
        full = [(at, group) for at, group in enumerate(groups) if len(group) == len(fullest)]
        slots = named([replace(series, spots=(spot,), name="") for series, spot in fullest], canvas)
        order = [spot for _, spot in fullest]
        columns = [_Column(slot, {at: group[order.index(slot.spots[0])][1] for at, group in full}) for slot in slots]
    else:
        by_size = [sorted(group, key=lambda pair: pair[1].box.area) for group in groups]
        columns = [
            _Column(series, {at: s for at, g in enumerate(by_size) for o, s in g if o is series}) for series in bars
        ]
    return [_with_slivers(column, rows, numbers, canvas, len(columns) == 1) for column in columns], rows


def _colour_notes(bars: Sequence[Drawn], rows: Sequence[AxisLabel]) -> tuple[str, ...]:
    """Where the legend sorts single bars into kinds, the rows of each kind."""
    notes = []
    for series in bars:
        names = [min(rows, key=lambda row: abs(row.at - spot.x)).text for spot in series.spots]
        if series.name and series.name not in names:
            notes.append(f"{series.name}: {', '.join(names)}")
    return tuple(notes)


def _with_slivers(
    column: _Column, rows: Sequence[AxisLabel], numbers: Sequence[Printed], canvas: Canvas, is_alone: bool
) -> _Column:
    """A bar that is too short to find counts if a trace of it shows, it has a value, or it is its row's only one."""
    spots = dict(column.spots)
    if not spots or any(spot.foot is not None for spot in spots.values()):
        return column
    shift, width = np.median([(spot.x - rows[at].at, spot.box.width) for at, spot in spots.items()], axis=0).tolist()
    for at in (at for at in range(len(rows)) if at not in spots):
        sliver = sliver_at(rows[at].at + shift, width, column.drawn.paint, canvas)
        is_labelled = any(number.is_label for *_, number in pairs_of([sliver], numbers, are_bars=True))
        is_inside = min(column.spots) < at < max(column.spots) or rows[at].lines
        is_shown = sliver.head != canvas.baseline and not canvas.lettered[sliver.box.grown(0, 3).slices].any()
        if is_inside and (is_alone or is_labelled or is_shown):
            spots[at] = sliver
    return _Column(column.drawn, spots)


def _by_row(drawn: Drawn, rows: Sequence[AxisLabel], canvas: Canvas) -> dict[int, Spot]:
    if drawn.at:
        return {at: spot for at, row in enumerate(rows) if (spot := drawn.at(row.at))}
    places = np.array([row.at for row in rows])
    nearest = sorted(drawn.spots, key=lambda spot: (spot.box.width // 3, -np.abs(places - spot.x).min()))
    return {int(gaps.argmin()): s for s in nearest if (gaps := np.abs(places - s.x)).min() <= 0.55 * canvas.pitch}


def _values(
    columns: Sequence[_Column], axes: Sequence[Axis | None], numbers: Sequence[Printed], canvas: Canvas
) -> dict[Spot, Value]:
    """The marks of one kind on one axis share a scale. A number goes to the first mark that it fits."""
    groups: dict[tuple[bool, Axis | None], list[Spot]] = {}
    for column, axis in zip(columns, axes, strict=True):
        groups.setdefault((column.drawn.is_barred, axis), []).extend(column.spots.values())
    values: dict[Spot, Value] = {}
    for (are_bars, axis), spots in groups.items():
        used = {value.printed for value in values.values()}
        values |= read_values(
            spots, [number for number in numbers if number not in used], axis, canvas, are_bars=are_bars
        )
    return values


def _titles(canvas: Canvas) -> tuple[str, str, str]:
    """Of the categories, of the values, and of a second axis of values."""
    across, upright, right = map(canvas.plot.lettering.said, (Role.X_TITLE, Role.Y_TITLE, Role.RIGHT_TITLE))
    return (upright, across, right) if canvas.frame.is_level else (across, upright, right)


def _column_names(drawn: Sequence[Drawn], axes: Sequence[Axis | None], canvas: Canvas) -> list[str]:
    """A series with no name goes by the title of an axis that it has to itself."""
    _, left, right = _titles(canvas)
    names = []
    for at, (series, axis) in enumerate(zip(drawn, axes, strict=True), 1):
        title = left
        if axis and axis is canvas.frame.second:
            title = right or ("Percentage (right axis)" if axis.ticks[0].text.endswith("%") else "Right axis")
        title = title if axes.count(axis) == 1 and UNREADABLE not in title else ""
        names.append(series.name or title or (f"Series {at}" if len(drawn) > 1 else "Value"))
    return names


def _bands(rows: Sequence[AxisLabel], boxes: Sequence[Box], canvas: Canvas) -> tuple[Region, ...]:
    """They meet halfway between rows, and run from the labels to the furthest mark or printed value."""
    plot, xs = canvas.plot, [row.at for row in rows]
    reach = plot.room.grown(round(plot.line_height), round(plot.line_height))
    labels = [canvas.local(line.box) for row in rows for line in row.lines if reach.holds_centre_of(line.box)]
    span = Box.around([*boxes, *labels])
    outer = (2 * xs[0] - xs[1], 2 * xs[-1] - xs[-2]) if len(xs) > 1 else (2 * span.x1 - xs[0], 2 * span.x2 - xs[0])
    edges = [(a + b) / 2 for a, b in pairwise([outer[0], *xs, outer[1]])]
    shared = (*(tick.box for tick in canvas.frame.ticks), *(key.box for key in plot.keys))
    return tuple(
        Region(row.text, canvas.placed(Box.rounded(left, span.y1 - 2, right, span.y2 + 2)), shared + pieces(row.lines))
        for row, (left, right) in zip(rows, pairwise(edges), strict=True)
    )


def _scatter(drawn: list[Drawn], canvas: Canvas) -> Reading | None:
    """A row for each point, named by the words beside it or else by its series."""
    along, axis, words = canvas.along, canvas.frame.axis, canvas.plot.lettering.of(Role.NAME)
    points = [(series, spot) for series in drawn for spot in series.spots]
    if not along or not axis or len(points) < 3:
        return None
    boxes, scale = [canvas.placed(spot.box) for _, spot in points], canvas.scale_of(axis)
    names: dict[int, int] = {}
    for gap, at, place in sorted(
        (gap_between(word.box, box) + 0.1 * abs(word.box.cy - box.cy), at, place)
        for place, word in enumerate(words)
        for at, box in enumerate(boxes)
    ):
        if gap < 1.5 * canvas.plot.line_height and at not in names and place not in names.values():
            names[at] = place
    labels = [
        words[names[at]].text.strip("•● ") if at in names else series.name for at, (series, _) in enumerate(points)
    ]
    xs = rounded([(along.value(spot.x), along.per_pixel(spot.x)) for _, spot in points])
    ys = rounded([(scale.value(spot.head), scale.per_pixel(spot.head)) for _, spot in points])
    across, upright, _ = titles = _titles(canvas)
    chart = Chart(
        box=Box.around(boxes),
        chart="scatter",
        data=Data(("Name", across or "x", upright or "y"), tuple(zip(labels, xs, ys, strict=True))),
        categories=tuple(map(Region, labels, boxes)),
        marks=tuple(Mark(row, column, box, True) for row, box in enumerate(boxes) for column in (1, 2)),
        axis_titles=titles,
    )
    return Reading(chart, frozenset(), canvas)
