"""The five kinds of region that an edit can target, and the boxes and labels by which callers name them."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Literal

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from relook.document.layout import Layout, unique_labels
from relook.errors import InputError
from relook.geometry import Box, Region
from relook.text.charsets import without_accents
from relook.text.numbers import format_number, parse_number

Target = Literal["columns", "rows", "x_values", "y_values", "subplots"]
Label = str | int | float
Labels = Label | Iterable[Label]
BoundingBoxes = Mapping[Any, Mapping[str, Any] | Sequence[float]]

CORNERS = ("x1", "y1", "x2", "y2")

MAX_LABEL_LENGTH = 2000
SUGGESTIONS = 5

_DASHES = str.maketrans("−–—‐", "----")
_LOOK_ALIKES = str.maketrans("o|i1", "0lll")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def targets_in(layout: Layout) -> dict[Target, list[Region]]:
    """The kinds that this layout has on its own page, each region under a label of its own."""
    found: dict[Target, tuple[Region, ...]] = {
        "columns": layout.columns,
        "rows": layout.rows,
        "y_values" if layout.kind == "hbar" else "x_values": layout.categories,
        "subplots": layout.panels,
    }
    targets = {}
    for target, regions in found.items():
        named = zip(unique_labels(region.label for region in regions), regions, strict=True)
        if on_its_page := [replace(region, label=name) for name, region in named if not region.page]:
            targets[target] = on_its_page
    return targets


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


class UnknownLabelError(InputError, LookupError):
    """No region has this label. The message lists the nearest ones."""


def match_label(wanted: object, labels: Sequence[str]) -> str:
    """The one of `labels` that `wanted` means. Each way of comparing is looser, but none takes a different thing."""
    text = (format_number(wanted) if isinstance(wanted, float) else str(wanted))[:MAX_LABEL_LENGTH]
    if text in labels:
        return text
    forms: list[Callable[[str], object]] = [_folded, _bare, _number, _as_it_looks, _unbracketed]
    alike = ([label for label in labels if form(label) == form(text) is not None] for form in forms)
    for found in chain(alike, (search(text, labels) for search in (_by_marker, _misspelt))):
        if len(found) == 1:
            return found[0]
        if found:
            raise UnknownLabelError(f"{text!r} could mean any of {found[:SUGGESTIONS]}. Use one of these exactly.")
    nearest = process.extract(text, labels, scorer=fuzz.WRatio, processor=_folded, limit=SUGGESTIONS)
    raise UnknownLabelError(f"There is no label {text!r}. The nearest are {[label for label, _, _ in nearest]}.")


def _plain(text: str) -> str:
    return without_accents(text).casefold().translate(_DASHES)


def _folded(text: str) -> str:
    return "".join(_plain(text).split())


def _bare(text: str) -> str | None:
    """Drop punctuation, except what changes a number or a name: `-1.5`, `1-2`, `<5`, `C#`, `A+`."""
    return re.sub(r"[^\w#+<>%.,:/-]|(?<!\d)[.,:/]|[.,:/](?!\d)|-(?=[a-z])", "", _folded(text)) or None


def _number(text: str) -> float | None:
    return None if re.match(r"\s*0\d", text) else parse_number(text)


def _as_it_looks(text: str) -> str | None:
    return (_bare(text) or "").translate(_LOOK_ALIKES).replace("rn", "m") or None


def _unbracketed(text: str) -> str | None:
    """`Sales[4]` and `(a) Loss` answer to `Sales` and `Loss`."""
    return _bare(re.sub(r"^\(\w\)|\[[^\[\]]*\]", "", text.strip()))


def _by_marker(text: str, labels: Sequence[str]) -> list[str]:
    """An empty label is named for its place; a panel answers to its letter, and `Area (km²)` to `Area`."""
    if not text.strip():
        return [label for label in labels if re.fullmatch(r"#\d+'*", label)]
    lettered = [label for label in labels if _folded(label).startswith(f"({_folded(text).strip('()')})")]
    return lettered or [label for label in labels if _bare(_BRACKETED.sub("", label)) == _bare(text) is not None]


def _misspelt(text: str, labels: Sequence[str]) -> list[str]:
    """A slip in a long word. Numbers and very short words tell things apart (`Group B`, `Q3`), so they must agree."""

    def marks(label: str) -> list[str]:
        return re.findall(r"-?\d+|\b[^\W\d]{1,2}\b|\b[ivx]+\b", _plain(label))

    wanted = _folded(text)
    allowed = 0 if len(wanted) < 5 else 1 if len(wanted) < 12 else 2
    distances = {x: OSA.distance(wanted, _folded(x), score_cutoff=allowed) for x in labels if marks(x) == marks(text)}
    return [label for label, distance in distances.items() if distance <= min(allowed, *distances.values())]
