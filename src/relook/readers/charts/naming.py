"""Give each series its name, from the legend, and the axis that it is measured on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from relook.geometry import Box
from relook.readers.charts.canvas import Canvas
from relook.readers.charts.legend import MIN_CONTRAST, Key, in_legend_order, ink_colour, match_keys
from relook.readers.charts.lettering import is_a_name
from relook.readers.charts.plot import gap_between
from relook.readers.charts.roles.network import Role
from relook.readers.charts.scale import Axis
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.values import Printed, agreeing, pairs_of
from relook.text.search import terms

MAX_NAME_GAP_IN_LINE_HEIGHTS = 2.5


def named(drawn: Sequence[Drawn], canvas: Canvas) -> list[Drawn]:
    """Bars stay in the order that they are drawn in, and the rest take the legend's.

    A name that has no colour goes to the mark that it stands by.
    """
    plot, nameless = canvas.plot, [series for series in drawn if not series.name]
    rules, series = ([one for one in nameless if (one.kind == "rule") == is_rule] for is_rule in (True, False))
    owners = {series[at]: key for at, key in plot.keys_for([one.paint for one in series], canvas.backdrop).items()}
    # A pale bar may pass for a translucent form of a rule's key, but the rule itself matches better.
    for at, key in match_keys([one.paint for one in (*rules, *owners)], plot.keys, canvas.backdrop).items():
        if at < len(rules):
            owners = {one: other for one, other in owners.items() if other is not key} | {rules[at]: key}
    keys = in_legend_order({*plot.keys, *owners.values()})
    # Where one series is named by its place, a note that stands likewise may name another.
    roles = (Role.NAME, Role.NOTE) if any(not key.has_sample for key in keys) else (Role.NAME,)
    written = [Key(label.text, None, label.box) for label in plot.lettering.of(*roles) if is_a_name(label.lines[0])]
    spare = [key for key in (*keys, *written) if not key.has_sample and key not in owners.values()]
    pairs = [(series, key) for series in nameless for key in spare if len(roles) > 1 or series.at]
    for plotted, key in sorted(pairs, key=lambda pair: (pair[1] in written, _distance(pair[0], pair[1], canvas))):
        is_near = _distance(plotted, key, canvas) < MAX_NAME_GAP_IN_LINE_HEIGHTS * canvas.plot.line_height
        if is_near and plotted not in owners and key not in owners.values():
            owners[plotted] = key
    unnamed = [series for series in nameless if series not in owners and series.kind != "rule"]
    unused = [key for key in keys if key.has_sample and key not in owners.values()]
    # Keys are in the order of the bars, so a pattern that has no one colour is still named.
    if len(unnamed) == len(unused) and (len(unnamed) == 1 or all(series.is_barred for series in unnamed)):
        owners |= zip(unnamed, unused, strict=True)
    order = [*keys, *written, None]
    ranked = sorted(drawn, key=lambda plotted: -1 if plotted.is_barred else order.index(owners.get(plotted)))
    return [replace(series, name=owners[series].name) if series in owners else series for series in ranked]


def _distance(drawn: Drawn, key: Key, canvas: Canvas) -> float:
    box = canvas.local(key.box)
    beside = [drawn.at(x) for x in (box.x1, box.cx, box.x2)] if drawn.at else []
    spots = [*filter(None, beside), *drawn.spots[-1:]] if drawn.at else drawn.spots
    return min(gap_between(spot.box, box) + 0.2 * abs(spot.box.cy - box.cy) for spot in spots)


def axes_of(spots: Mapping[Drawn, Sequence[Spot]], numbers: Sequence[Printed], canvas: Canvas) -> list[Axis | None]:
    """Choose each series' axis by its labels, its colour or its name. By custom, lines beside bars take the right."""
    frame, plot, drawn = canvas.frame, canvas.plot, list(spots)
    if not frame.second or not frame.axis:
        return [frame.axis] * len(drawn)
    sides = (frame.axis, Role.Y_TITLE, "left lhs"), (frame.second, Role.RIGHT_TITLE, "right rhs")
    pixels = plot.scene.ink.pixels
    inks = [ink_colour([*axis.ticks, *plot.lettering.lines(role)], pixels, plot.paper) for axis, role, _ in sides]
    keys = [Key("", ink if np.ptp(ink) > 1.5 * MIN_CONTRAST else None, Box(0, 0, 0, 0)) for ink in inks]
    by_colour = match_keys([series.paint for series in drawn], keys, plot.paper)

    def support(at: int, side: int) -> int:
        (axis, role, words), plotted = sides[side], drawn[at]
        said = len(set(terms(plotted.name)) & {*terms(plot.lettering.said(role)), *words.split()})
        printed = agreeing(pairs_of(spots[plotted], numbers, are_bars=plotted.is_barred), canvas.scale_of(axis))
        return said + len(printed) + 3 * (by_colour.get(at) is keys[side])

    leanings = [support(at, 1) - support(at, 0) for at in range(len(drawn))]
    is_mixed = len({series.kind == "line" for series in drawn}) > 1
    usual = [series.kind == "line" if is_mixed else at == len(drawn) - 1 > 0 for at, series in enumerate(drawn)]
    if len(drawn) == 2 and leanings.count(0) == 1:
        leanings = [leaning or -sum(leanings) for leaning in leanings]
    are_right = [leaning > 0 if leaning else is_right for leaning, is_right in zip(leanings, usual, strict=True)]
    return [frame.second if is_right else frame.axis for is_right in are_right]
