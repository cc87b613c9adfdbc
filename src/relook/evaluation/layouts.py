"""A suite's true layouts, for the ablations that give a model the boxes or the cells."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from relook.document.layout import Data, Layout
from relook.errors import InputError
from relook.files.records import json_records
from relook.geometry import Box, Region
from relook.shapes import Kind

# True boxes hug the text, and an outline drawn on them would touch it.
MARGIN = 3  # pixels
# The truth does not give it; this is that of a screenshot.
TEXT_HEIGHT = 10  # pixels

_Corners = tuple[float, float, float, float]


class _Part(BaseModel):
    label: str
    box: _Corners
    label_box: _Corners | None = None


class _Truth(BaseModel):
    image: str
    kind: Kind
    columns: list[_Part] = []
    rows: list[_Part] = []
    categories: list[_Part] = []
    panels: list[_Part] = []
    data: Data | None = None


def read_layouts(path: Path) -> dict[str, Layout]:
    """Read the layout of each picture, under its path as the suite spells it."""
    layouts = {}
    for record in json_records(path) if path.is_file() else ():
        try:
            truth = _Truth.model_validate(record.fields)
        except ValidationError:
            advice = "Write it as relook layout --json does."
            raise InputError(f"{path}, {record.place}, is not a layout. {advice}") from None
        parts = ("columns", "rows", "categories", "panels")
        regions: dict[str, Any] = {name: tuple(_region(p, truth.kind) for p in getattr(truth, name)) for name in parts}
        layout = Layout(kind=truth.kind, confidence=1, data=truth.data, text_height=TEXT_HEIGHT, **regions)
        layouts[truth.image] = layout
    return layouts


def _region(part: _Part, kind: Kind) -> Region:
    box = Box.rounded(*part.box)
    keep = (Box.rounded(*part.label_box),) if part.label_box else ()
    both = Box.around([box, *keep])
    # A category's band runs through its label, and does not widen for one that is slanted.
    band = box._replace(x1=both.x1, x2=both.x2) if kind == "hbar" else box._replace(y1=both.y1, y2=both.y2)
    x1, y1, x2, y2 = band.grown(MARGIN, MARGIN)
    return Region(part.label, Box(max(x1, 0), max(y1, 0), x2, y2), keep)
