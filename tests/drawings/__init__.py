"""Pictures whose truth is known, drawn with fonts that ship in matplotlib."""

from dataclasses import dataclass, field

from PIL.Image import Image

from relook.geometry import Box


@dataclass
class Drawing:
    image: Image
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    boxes: dict[object, Box] = field(default_factory=dict)
    """Where each thing was drawn. Tables: (row, column), with -1 for the header. Charts and figures: by name."""
