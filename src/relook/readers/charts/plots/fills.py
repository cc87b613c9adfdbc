"""Bars, bins and areas: fills that stand on the axis or on each other, or float as in a waterfall."""

from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.plots.canvas import Canvas, Fill
from relook.readers.charts.plots.series import Drawn, Spot
from relook.readers.ink import Pixels, closed, components, runs

# An area's edge slopes along at least this much of its length. A bar's is level.
MIN_SLOPING_SHARE = 0.3
MAX_MARKER_IN_TEXT_HEIGHTS = 2.2


def is_markers(fill: Fill, canvas: Canvas) -> bool:
    """Its parts are small and round, or so many that they run together, and they do not stand on the axis."""
    parts, largest = components(fill.mask), MAX_MARKER_IN_TEXT_HEIGHTS * canvas.text_height
    small = [box for box in parts if max(box.width, box.height) <= min(largest, 1.6 * min(box.width, box.height))]
    standing = [box for box in parts if min(abs(box.y1 - canvas.baseline), abs(box.y2 - canvas.baseline)) <= 3]
    return len(small) >= 0.5 * len(parts) and len(standing) < 0.5 * len(parts)


def read_fills(fills: list[Fill], canvas: Canvas) -> list[Drawn]:
    covered = np.maximum.reduce([fill.mask for fill in fills]) if fills else None
    found = [_read(fill, covered, canvas) for fill in fills if covered is not None]
    kept = [own for own in found if own]
    # Where no fill stands, they may be bands round a line; and where bars stand, floating ones are a waterfall's.
    return kept if any(own.kind in ("bars", "area") for own in kept) else []


def _read(fill: Fill, covered: Pixels, canvas: Canvas) -> Drawn | None:
    heads, feet = _profile(fill.mask, canvas)
    shown, slack = np.flatnonzero(~np.isnan(heads)), max(4, 0.5 * canvas.text_height)
    if len(shown) < 3:
        return None

    def spot(x1: int, x2: int) -> Spot:
        head, foot = float(np.nanmedian(heads[x1:x2])), float(np.nanmedian(feet[x1:x2]))
        box = Box.rounded(x1, min(head, foot), x2, max(head, foot))
        return Spot((x1 + x2) / 2, head, box, None if abs(foot - canvas.baseline) <= slack else foot)

    def stands(x: int) -> bool:
        start, stop = sorted((max(round(feet[x]), 0), max(round(canvas.baseline), 0)))
        return stop - start <= slack or bool(
            covered[start:stop, x].mean() > 0.75 if covered[start:stop].size else False
        )

    is_standing = np.mean([stands(x) for x in shown[:: len(shown) // 60 + 1]]) > 0.7
    steps = np.abs(heads[shown][6:] - heads[shown][:-6])
    is_long = max(stop - start for start, stop in runs(~np.isnan(heads))) > 0.4 * len(heads)
    jumps = np.abs(np.diff(heads[shown]))
    if is_long and (steps > 0).mean() > MIN_SLOPING_SHARE and jumps[jumps <= 2].sum() > 0.3 * jumps.sum():

        def at(x: float) -> Spot | None:
            near = int(shown[np.abs(shown - x).argmin()])
            return spot(near, near + 1) if abs(near - x) <= 2 * slack and not np.isnan(heads[near]) else None

        ends = tuple(filter(None, map(at, (shown[0], shown[-1]))))
        return Drawn("area", fill.paint, ends, at) if is_standing else None
    pitch = float(np.median(np.diff([label.at for label in canvas.frame.labels])))
    pieces = [
        (start, stop) for start, stop in runs(closed(~np.isnan(heads)[None] * np.uint8(1), 5, 1)[0]) if stop - start > 2
    ]
    widths = [float(stop - start) for start, stop in pieces] or [pitch]
    if max(widths) > min(pitch, 1.3 * float(np.median(widths))) or len(pieces) > len(canvas.frame.labels):
        pieces = _level_pieces(heads)
    pieces = [(start, stop) for start, stop in pieces if not np.isnan(heads[start:stop]).all()]
    if sum(stop - start for start, stop in pieces) < 0.75 * len(shown):
        return None
    return Drawn("bars" if is_standing else "floating", fill.paint, tuple(spot(*piece) for piece in pieces))


def _profile(mask: Pixels, canvas: Canvas) -> tuple[Pixels, Pixels]:
    """For each column, the far and the near end of its longest stretch."""
    columns, edges = np.nonzero(np.diff(np.pad(mask.T.astype(np.int8), ((0, 0), (1, 1))), axis=1))
    order = np.argsort(edges[1::2] - edges[::2], kind="stable")
    tops, bottoms = np.full(mask.shape[1], np.nan), np.full(mask.shape[1], np.nan)
    tops[columns[::2][order]], bottoms[columns[::2][order]] = edges[::2][order], edges[1::2][order]
    is_top_far = np.abs(tops - canvas.baseline) > np.abs(bottoms - canvas.baseline)
    heads: Pixels = np.where(is_top_far, tops, bottoms)
    return heads, tops + bottoms - heads


def _level_pieces(heads: Pixels) -> list[tuple[int, int]]:
    """An error bar or a printed value cuts a bar in two, and bins of one height run together."""
    pieces: list[tuple[int, int]] = []
    for start, stop in runs(~np.isnan(heads)):
        cuts = [start, *(start + 1 + np.flatnonzero(np.abs(np.diff(heads[start:stop])) > 1.5)).tolist(), stop]
        pieces += [(a, b) for a, b in pairwise(cuts) if b - a >= 3]
    if not pieces:
        return []
    whole = [pieces[0]]
    widest = float(np.percentile([b - a for a, b in pieces], 75))
    for start, stop in pieces[1:]:
        last = whole[-1]
        if (
            start - last[1] <= max(4, 0.25 * widest)
            and abs(heads[start + 1] - heads[last[0] + 1]) <= 1.5
            and _are_halves(pieces)
        ):
            whole[-1] = last[0], stop
        else:
            whole.append((start, stop))
    usual = float(np.median([b - a for a, b in whole]))
    counts = [(a, b, max(round((b - a) / usual), 1)) for a, b in whole if b - a > 0.4 * usual]
    return [(a + (b - a) * k // n, a + (b - a) * (k + 1) // n) for a, b, n in counts for k in range(n)]


def _are_halves(pieces: list[tuple[int, int]]) -> bool:
    gaps = [after[0] - before[1] for before, after in pairwise(pieces)]
    return len(gaps) == 1 or max(gaps) > 2 * min(gaps) + 2
