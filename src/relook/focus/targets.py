"""The five kinds of region that an edit can target, and the forms in which callers give them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from relook.document.layout import Layout, unique_labels
from relook.errors import InputError
from relook.focus.labels import match_label
from relook.geometry import Box, Region

Target = Literal["columns", "rows", "x_values", "y_values", "subplots"]
Label = str | int | float
Labels = Label | Iterable[Label]
BoundingBoxes = Mapping[Any, Mapping[str, Any] | Sequence[float]]

CORNERS = ("x1", "y1", "x2", "y2")


def targets_in(layout: Layout) -> dict[Target, list[Region]]:
    """The kinds that this layout has on its own page, each region under a label of its own."""
    found: dict[Target, tuple[Region, ...]] = {
        "columns": layout.columns,
        "rows": layout.rows,
        "y_values" if layout.kind == "hbar" else "x_values": layout.categories,
        "subplots": layout.panels,
    }
    return {
        target: [
            replace(r, label=name)
            for name, r in zip(unique_labels(r.label for r in regions), regions, strict=True)
            if not r.page
        ]
        for target, regions in found.items()
        if any(not region.page for region in regions)
    }


def bounding_boxes(layout: Layout, target: Target) -> dict[str, dict[str, Any]]:
    """The last argument of an edit function, from a layout. `keep` lists what a mask must leave readable."""
    targets = targets_in(layout)
    if target not in targets:
        raise InputError(f"This picture was read as '{layout.kind}', which has no {target}. It has {list(targets)}.")
    return {r.label: {**r.box._asdict(), "keep": r.keep, "corners": r.corners} for r in targets[target]}


def as_regions(boxes: BoundingBoxes, size: tuple[int, int]) -> list[Region]:
    if not isinstance(boxes, Mapping) or not boxes:
        raise InputError('The boxes must map each label to {"x1": ..., "y1": ..., "x2": ..., "y2": ...}.')
    regions = []
    for label, box in boxes.items():
        extras = box if isinstance(box, Mapping) else {}
        keep = tuple(Box.rounded(*part) for part in extras.get("keep", ()))
        regions.append(Region(str(label), as_box(box, size), keep, tuple(map(tuple, extras.get("corners", ())))))
    return regions


def as_box(given: Any, size: tuple[int, int]) -> Box:
    """Read a mapping or four numbers. They are pixels, or shares of the picture if all are from 0 to 1."""
    try:
        x1, y1, x2, y2 = map(float, [given[name] for name in CORNERS] if isinstance(given, Mapping) else given)
        if not math.isfinite(x1 + y1 + x2 + y2):
            raise ValueError
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(f"{given!r:.80} is not a box. Give four numbers: x1, y1, x2 and y2.") from None
    width, height = size
    if max(x1, y1, x2, y2) <= 1:
        x1, y1, x2, y2 = x1 * width, y1 * height, x2 * width, y2 * height
    box = Box.rounded(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)).clip(Box(0, 0, width, height))
    if not box.area:
        raise InputError(f"The box {given!r:.80} covers none of the picture, which is {width} by {height} pixels.")
    return box


def choose(labels: Labels, regions: Sequence[Region]) -> list[Region]:
    """The regions that these labels name, in the picture's order."""
    known = [region.label for region in regions]
    wanted = list(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]
    names = {match_label(label, known) for label in wanted}
    return [region for region in regions if region.label in names]
