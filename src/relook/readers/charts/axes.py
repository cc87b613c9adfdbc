"""Read a chart that has axes, in stages: its frame, its marks, their rows, their names and their values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from relook.document.layout import UNREADABLE, Mark, Series
from relook.geometry import Box, Region
from relook.readers.charts.canvas import JOINT, MAX_GROUND_CONTRAST, Canvas
from relook.readers.charts.check import Reading, chart_of
from relook.readers.charts.frames import AxisLabel, find_frame
from relook.readers.charts.legend import as_series
from relook.readers.charts.lettering import pieces
from relook.readers.charts.marks import read_marks
from relook.readers.charts.marks.bars import sliver_at
from relook.readers.charts.naming import axes_of, named
from relook.readers.charts.plot import Plot, gap_between
from relook.readers.charts.roles.network import Role
from relook.readers.charts.rows import rows_of
from relook.readers.charts.scale import Axis
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.values import Printed, Value, find_printed, pairs_of, read_values
from relook.readers.grouping import cheapest_first
from relook.readers.pictures.ink import Pixels, colour_distance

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
    drawn = _without_tracks(named(read_marks(canvas), canvas), canvas)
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
    if not reading:
        return None
    chart = replace(reading.chart, axis_titles=_titles(canvas), notes=reading.chart.notes + _references(rules, canvas))
    return replace(reading, chart=chart, rules=tuple(Box.around(spot.box for spot in rule.spots) for rule in rules))


def _without_tracks(drawn: list[Drawn], canvas: Canvas) -> list[Drawn]:
    """A pale, nameless fill that tops every bar up to one length is the track that they run in."""

    def is_a_track(series: Drawn) -> bool:
        is_pale = colour_distance(series.paint, canvas.backdrop) < 1.5 * MAX_GROUND_CONTRAST
        is_even = series.is_barred and np.ptp([spot.head for spot in series.spots]) <= 2
        return bool(is_pale and is_even and not series.name)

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
    numbers, bars = find_printed(canvas), [series for series in drawn if series.is_barred]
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
    marks = {}
    for (row, at), (place, column) in product(enumerate(shown), enumerate(kept.values(), 1)):
        if (spot := column.spots.get(at)) in values:
            marks[Mark(row, place, canvas.placed(spot.box), values[spot].printed is None)] = values[spot].text
    bar_kind = "hbar" if canvas.frame.is_level else "vbar"
    kinds = {bar_kind if column.drawn.kind == "bars" else column.drawn.kind for column in kept.values()}
    kind = "histogram" if are_bins else "combo" if len(kinds) > 1 else kinds.pop()
    used = [value.printed for value in values.values() if value.printed]
    boxes = [*(spot.box for spot in values), *(number.box for number in used)]
    bands = _bands([rows[at] for at in shown], boxes, canvas)
    chart = chart_of(kind, (_titles(canvas)[0], *names), bands, marks)
    painted = _painted(list(kept.values()), names, {at: rows[at].text for at in shown}, canvas)
    left_out = tuple(column.drawn.name or "a line" for at, column in enumerate(columns) if at not in kept)
    chart = replace(chart, series=painted, left_out=left_out, notes=notes)
    return Reading(chart, frozenset(number.line for number in used), canvas)


def _painted(columns: list[_Column], names: list[str], rows: dict[int, str], canvas: Canvas) -> tuple[Series, ...]:
    """Give the colour of each column, or that of each bar if the bars of the only column differ."""
    first, *others = columns
    if first.drawn.is_barred and not others:
        paints = {at: _paint_of(first.spots[at], first.drawn, canvas) for at in rows}
        if any(paint is not first.drawn.paint for paint in paints.values()):
            return tuple(as_series(rows[at], paint) for at, paint in paints.items())
    drawn = zip(names, (column.drawn for column in columns), strict=True)
    return tuple(as_series(name, series.paint) for name, series in drawn if series.kind not in ("box", "intervals"))


def _paint_of(bar: Spot, series: Drawn, canvas: Canvas) -> Pixels:
    """A sliver shows too little to tell, so it has the paint of its series."""
    if bar.box.height <= JOINT + 2:
        return series.paint
    return max(canvas.fills, key=lambda fill: fill.seen[bar.box.slices].sum()).paint


def _bar_columns(
    bars: list[Drawn], rows: list[AxisLabel], numbers: Sequence[Printed], canvas: Canvas, are_bins: bool
) -> tuple[list[_Column], list[AxisLabel]]:
    """Make a column for each colour, or each place in a group. Rows with no label are named by their colours."""
    if not bars:
        return [], rows
    places = np.array([row.at for row in rows])
    groups: list[list[tuple[Drawn, Spot]]] = [[] for _ in rows]
    every = [(series, spot) for series in bars for spot in series.spots]
    for plotted, spot in sorted(every, key=lambda pair: pair[1].x):
        groups[int(np.abs(places - spot.x).argmin())].append((plotted, spot))
    fullest = max(groups, key=len)
    if len(fullest) == 1 and not (are_bins and all(series.name for series in bars)):
        # Then colour, if it varies, only tells the bars apart.
        colours = [group[0][0].name if group else "" for group in groups]
        rows = [replace(row, text=row.text or colour) for row, colour in zip(rows, colours, strict=True)]
        one = replace(max(bars, key=lambda series: len(series.spots)), name=bars[0].name if len(bars) == 1 else "")
        columns = [_Column(one, {at: group[0][1] for at, group in enumerate(groups) if group})]
    elif len({spot.x for _, spot in fullest}) == len(fullest) > len({series for series, _ in fullest}):
        full = [(at, group) for at, group in enumerate(groups) if len(group) == len(fullest)]
        slots = named([replace(series, spots=(spot,), name="") for series, spot in fullest], canvas)
        order = [spot for _, spot in fullest]
        columns = [_Column(slot, {at: group[order.index(slot.spots[0])][1] for at, group in full}) for slot in slots]
    else:
        by_size = [dict(sorted(group, key=lambda pair: pair[1].box.area)) for group in groups]
        columns = [_Column(one, {at: group[one] for at, group in enumerate(by_size) if one in group}) for one in bars]
    return [_with_slivers(column, rows, numbers, canvas, len(columns) == 1) for column in columns], rows


def _colour_notes(bars: Sequence[Drawn], rows: Sequence[AxisLabel]) -> tuple[str, ...]:
    """If the legend sorts single bars into kinds, list the rows of each kind."""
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
        unused = [number for number in numbers if number not in used]
        values |= read_values(spots, unused, axis, canvas, are_bars=are_bars)
    return values


def _titles(canvas: Canvas) -> tuple[str, str, str]:
    """Return the titles of the categories, of the values, and of a second axis of values."""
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
    """Give each row a band. Bands meet halfway, and run from the labels to the furthest mark or printed value."""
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
    """Make a row for each point, named by the words beside it or else by its series."""
    along, axis, words = canvas.along, canvas.frame.axis, canvas.plot.lettering.of(Role.NAME)
    points = [(series, spot) for series in drawn for spot in series.spots]
    if not along or not axis or len(points) < 3:
        return None
    boxes, scale = [canvas.placed(spot.box) for _, spot in points], canvas.scale_of(axis)
    pairs = product(enumerate(boxes), words)
    gaps = ((gap_between(word.box, box) + 0.1 * abs(word.box.cy - box.cy), at, word) for (at, box), word in pairs)
    names = cheapest_first(offer for offer in gaps if offer[0] < 1.5 * canvas.plot.line_height)
    labels = [names[at].text.strip("•● ") if at in names else series.name for at, (series, _) in enumerate(points)]
    xs, ys = along.texts_at([spot.x for _, spot in points]), scale.texts_at([spot.head for _, spot in points])
    across, upright, _ = _titles(canvas)
    marks: dict[Mark, str] = {}
    for row, box in enumerate(boxes):
        marks |= {Mark(row, 1, box, True): xs[row], Mark(row, 2, box, True): ys[row]}
    chart = chart_of("scatter", ("Name", across or "x", upright or "y"), list(map(Region, labels, boxes)), marks)
    return Reading(chart, frozenset(), canvas)
