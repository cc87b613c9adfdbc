"""The x positions of a line chart: one for each label under it, and for each year between labels that has a point."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.lettering import joined, parts_of, without_axis_name, wraps_to
from relook.readers.charts.numerals import value_of
from relook.readers.detection import TextLine
from relook.readers.ink import Ink

# The labels spread over at least this much of the lines' width.
MIN_SPANNED_SHARE = 0.5
MIN_PITCH_IN_TEXT_HEIGHTS = 0.7
# Of the bends and printed values, the share that must fall on a position for the labels to be the only ones.
MIN_EXPLAINED_SHARE = 0.8


@dataclass(frozen=True, slots=True)
class LinePosition:
    label: str
    x: float
    lines: tuple[TextLine, ...] = ()


def find_labels(texts: list[TextLine], curves: Box, floor: float, ink: Ink) -> list[LinePosition]:
    """The first rank of text under `floor` that runs along the lines, as an axis does."""
    margin = 0.15 * curves.width + 3 * ink.text_height
    below = [t for t in texts if t.box.cy > floor and t.box.x2 > curves.x1 - margin and t.box.x1 < curves.x2 + margin]
    ranks = []
    for lead in sorted(below, key=lambda text: text.box.y1):
        rank = [t for t in below if t.is_level == lead.is_level and abs(t.box.y1 - lead.box.y1) < 0.55 * lead.height]
        if Box.around(text.box for text in rank).x_overlap(curves) >= MIN_SPANNED_SHARE * curves.width:
            ranks.append(sorted(rank, key=lambda text: text.box.cx))
    ranks = [rank for rank in ranks if len(rank) > 1 or len(parts_of(rank[0], ink, is_axis=True)) > 3] or ranks
    if not ranks:
        return []
    first = min(ranks, key=lambda rank: (_are_values(rank, curves), min(text.box.y1 for text in rank)))
    rank = max((rank for rank in ranks if first[len(first) // 2] in rank), key=len)
    middle = np.median([text.box.y1 for text in rank])
    rank = [text for text in rank if abs(text.box.y1 - middle) < 0.4 * text.height or not text.is_level] or rank
    if not rank[0].is_level:
        return [LinePosition(text.text, x, (text,)) for text, x in zip(rank, _anchors(rank), strict=True)]
    parts = [part for text in rank for part in parts_of(text, ink, is_axis=True)]
    pitch = min((b.box.cx - a.box.cx for a, b in pairwise(parts)), default=0)
    wrapped = without_axis_name([_with_next_lines(part, below, pitch) for part in parts], ink.text_height)
    return [LinePosition(joined(lines), lines[0].box.cx, tuple(lines)) for lines in wrapped]


def _are_values(rank: list[TextLine], curves: Box) -> bool:
    """Numbers printed under the lowest line form a rank too, but not one that counts up."""
    values = [value_of(text.text) for text in rank]
    numbers = [value for value in values if value is not None]
    counts_up = len(numbers) > 0.8 * len(values) and sum(a < b for a, b in pairwise(numbers)) >= 0.8 * (
        len(numbers) - 1
    )
    return len(numbers) >= len(values) / 2 and not counts_up and min(t.box.y1 - t.height for t in rank) < curves.y2


def _anchors(rank: list[TextLine]) -> list[float]:
    """Some programs hang a slanted label by its upper end, and others by its middle: whichever are evenly spaced."""
    ends = [min(text.start, text.end, key=lambda point: point[1])[0] for text in rank]
    middles = [text.box.cx for text in rank]
    return middles if len(rank) > 2 and np.diff(middles).std() < 0.5 * np.diff(ends).std() - 1 else ends


def _with_next_lines(first: TextLine, below: list[TextLine], pitch: float) -> list[TextLine]:
    lines = [first]
    for text in sorted(below, key=lambda text: text.box.y1):
        is_close = text.box.y1 - lines[-1].box.y2 < 0.1 * text.height
        if text.is_level and is_close and wraps_to(lines[-1], text) and text.box.width < 1.15 * pitch:
            lines.append(text)
    return lines


def aligned(labels: list[LinePosition], bends: list[float], text_height: float) -> list[LinePosition]:
    """A label is set only roughly under its point, a slanted one least of all: move them onto the lines' bends."""
    xs = np.array([label.x for label in labels])
    steps = np.round((xs - xs[0]) / max(float(np.median(np.diff(xs))), 1))
    if len(xs) > 2 and np.ptp(steps):
        even = np.polyval(np.polyfit(steps, xs, 1), steps)
        xs = even if np.abs(even - xs).max() < 0.5 * text_height else xs
    if not labels[0].lines[0].is_level:
        offsets = np.array([bend - xs[np.abs(xs - bend).argmin()] for bend in bends])
        near = offsets[np.abs(offsets) < min(1.2 * text_height, 0.35 * np.median(np.diff(xs)))]
        xs = xs + (np.median(near) if len(near) else 0)
    return [replace(label, x=x) for label, x in zip(labels, xs.tolist(), strict=True)]


def with_years_between(
    labels: list[LinePosition], points: list[float], span: Box, text_height: float
) -> list[LinePosition]:
    """An axis of years may name only some. `points` are the x of bends and printed values, which tell the real step."""
    years = {
        label: float(found[1])
        for label in labels
        if (found := re.fullmatch(r"((?:1[89]|2[01])\d\d(?:\.\d)?)\W*", label.label))
    }
    if len(years) < max(2, 0.8 * len(labels)) or len(set(years.values())) < len(years):
        return labels
    numbers, xs = np.array(list(years.values())), np.array([label.x for label in years])
    pitch = float(np.median(np.diff(xs) / np.diff(numbers)))
    origin = float(np.median(xs - pitch * numbers))
    if pitch <= 0 or np.percentile(np.abs(origin + pitch * numbers - xs), 70) > max(0.3 * text_height, 0.1 * pitch):
        return labels

    def explained(places: list[LinePosition]) -> float:
        slack = min(0.6 * text_height, 0.3 * min((b.x - a.x for a, b in pairwise(places)), default=pitch))
        misses = np.abs(np.subtract.outer(points, [place.x for place in places])).min(axis=1)
        return float(np.mean(misses <= max(slack, 2)))

    if explained(labels) >= MIN_EXPLAINED_SHARE:
        return labels
    best = labels
    named = {year: label for label, year in years.items()}
    first, last = round((span.x1 - origin) / pitch), round((span.x2 - origin) / pitch)
    for step in (step for step in (10, 5, 2, 1) if step * pitch >= MIN_PITCH_IN_TEXT_HEIGHTS * text_height):
        every = [year for year in range(first, last + 1) if (year - int(numbers[0])) % step == 0 or year in named]
        places = [
            LinePosition(
                re.sub(r"\.0$", "", named[year].label) if year in named else str(year),
                origin + pitch * year,
                named[year].lines if year in named else (),
            )
            for year in every
        ]
        if len(places) > 1 and explained(places) >= MIN_EXPLAINED_SHARE:
            return places
        # Dashes and markers add bends of their own.
        if len(places) > 1 and explained(places) > 1.5 * explained(best) + 0.1:
            best = places
    return best
