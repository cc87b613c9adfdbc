"""The table of a chart whose marks are parts of a whole: each has a share, a colour, and perhaps a caption."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from relook.document.layout import Mark
from relook.geometry import Box, Region
from relook.readers.charts.check import Reading, chart_of
from relook.readers.charts.legend import Key, as_series
from relook.readers.charts.lettering import joined
from relook.readers.charts.numerals import rounding_of, value_of
from relook.readers.charts.plot import Plot
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Pixels
from relook.text.numbers import format_number

# A share that is measured is this close, in percentage points.
SLACK_IN_POINTS = 1.2
PERCENTAGE = re.compile(r"\d+(?:[.,]\d+)? ?%")

_NUMBER = r"[$€£¥]?(?:\d{1,3}(?:[, ]\d{3})+(?![\d])|\d+)(?:[.,]\d+)?(?: ?%|[kKMB]\b|bn\b)?"
_AT_AN_END = re.compile(rf"(?<![^\s(:;,]){_NUMBER}(?=[\s)]*$)|^{_NUMBER}(?![^\s:;,])")
_TRIMMINGS = " •·.,:;-–—_●■"


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    box: Box
    paint: Pixels
    share: float
    lines: Sequence[TextLine] = ()


def keys_of(paints: Sequence[Pixels], plot: Plot) -> dict[int, Key]:
    """Map each part's index to its key. A legend counts only if it names many of the parts."""
    keys = plot.keys_for(paints, plot.paper)
    return keys if len(keys) >= max(2, len(paints) / 2) else {}


def read_parts(kind: str, parts: Sequence[Part], plot: Plot, slack: float = SLACK_IN_POINTS) -> Reading | None:
    """`slack` is how far, in percentage points, a printed value may be from its part's share."""
    keys = keys_of([part.paint for part in parts], plot)
    keyed = [keys[at].name if at in keys else "" for at in range(len(parts))]
    captions = [f"{name} {joined(part.lines)}".strip() for name, part in zip(keyed, parts, strict=True)]
    printed, total = _printed_values(parts, captions, slack)
    names = [_without(name or caption, value) for name, caption, value in zip(keyed, captions, printed, strict=True)]
    if not any(names) and not any(printed):
        return None
    regions, marks = [], {}
    for at, (part, name, value) in enumerate(zip(parts, names, printed, strict=True)):
        box = Box.around([part.box, *(line.box for line in part.lines)])
        regions.append(Region(name, box, (keys[at].box,) if at in keys else ()))
        marks[Mark(at, 1, part.box, not value)] = value or _measured(part.share, total)
    series = tuple(as_series(name, part.paint) for name, part in zip(names, parts, strict=True))
    lines = (line for part, value in zip(parts, printed, strict=True) if value for line in part.lines)
    return Reading(replace(chart_of(kind, ("", "Value"), regions, marks), series=series), frozenset(lines))


def number_in(text: str) -> str | None:
    """Find what may be a part's value: a percentage, or else a number at either end."""
    return next(reversed(PERCENTAGE.findall(text) or _AT_AN_END.findall(text.strip(_TRIMMINGS))), None)


def _without(text: str, value: str | None) -> str:
    before, _, after = text.rpartition(value) if value and value in text else ("", "", text)
    return " ".join(re.sub(r"\(\s*\)", "", f"{before} {after}").split()).strip(_TRIMMINGS)


def _printed_values(parts: Sequence[Part], captions: list[str], slack: float) -> tuple[list[str | None], float | None]:
    """Pick the numbers that are values, and not part of a name. Give their total too, unless they are percentages."""
    numbers = list(zip(parts, map(number_in, captions), strict=True))
    if any(number and "%" in number for _, number in numbers):
        return [_percentage(part.share, n) if n and "%" in n else None for part, n in numbers], None
    total = float(np.median([(value_of(number) or 0) / part.share for part, number in numbers if number] or [0]))

    def agrees(part: Part, number: str) -> bool:
        return abs((value_of(number) or 0) - total * part.share) <= rounding_of(number) + slack / 100 * total

    values = [number if number and agrees(part, number) else None for part, number in numbers]
    return (values, total) if sum(map(bool, values)) >= max(2, 0.6 * len(parts)) else ([None] * len(parts), None)


def _percentage(share: float, number: str) -> str:
    """Drop any digits of the name that ran into the number, as when `18-24 7%` is read as `18-247%`."""
    tails = (number[start:] for start in range(len(number) - 1) if (value_of(number) or 0) > 100)
    return next((tail for tail in tails if abs((value_of(tail) or 0) - 100 * share) <= 2 * SLACK_IN_POINTS), number)


def _measured(share: float, total: float | None) -> str:
    return f"{100 * share:.1f}%" if total is None else format_number(float(f"{total * share:.3g}"))
