"""What each kind of mark on axes is read into: places on the canvas, before any scale gives them values."""

from collections.abc import Callable
from dataclasses import dataclass

from relook.geometry import Box
from relook.readers.pictures.ink import Pixels


@dataclass(frozen=True, slots=True, eq=False)
class Spot:
    """A bar, a point, or a slice through an area."""

    x: float
    head: float
    box: Box
    foot: float | None = None
    """Where it starts, if not on the axis: in a stack, or afloat."""

    @classmethod
    def around(cls, x: float, y: float, dx: float, dy: float) -> "Spot":
        return cls(x, y, Box.rounded(x - dx, y - dy, x + dx, y + dy))


@dataclass(frozen=True, slots=True, eq=False)
class Drawn:
    """One series."""

    kind: str
    paint: Pixels
    spots: tuple[Spot, ...] = ()
    """For a line or an area, its two ends and the bends between them."""
    at: Callable[[float], Spot | None] | None = None
    """For a line or an area, its spot at any x."""
    name: str = ""

    @property
    def is_barred(self) -> bool:
        return self.kind in ("bars", "waterfall")
