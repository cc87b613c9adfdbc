"""Boxes, in pixels of the picture as a viewer shows it, origin top left."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[int, int]


class Box(NamedTuple):
    """A rectangle that includes `x1` and `y1`, and stops short of `x2` and `y2`."""

    x1: int
    y1: int
    x2: int
    y2: int

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        x1s, y1s, x2s, y2s = zip(*boxes, strict=True)
        return cls(min(x1s), min(y1s), max(x2s), max(y2s))

    @classmethod
    def rounded(cls, x1: float, y1: float, x2: float, y2: float) -> "Box":
        return cls(round(x1), round(y1), round(x2), round(y2))

    @property
    def width(self) -> int:
        return self.x2 - self.x1

    @property
    def height(self) -> int:
        return self.y2 - self.y1

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def cx(self) -> float:
        return (self.x1 + self.x2) / 2

    @property
    def cy(self) -> float:
        return (self.y1 + self.y2) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of this box in an array of pixels."""
        return slice(max(self.y1, 0), max(self.y2, 0)), slice(max(self.x1, 0), max(self.x2, 0))

    def clip(self, to: "Box") -> "Box":
        """The part inside `to`; of no area when the two do not meet."""
        x1, y1 = max(self.x1, to.x1), max(self.y1, to.y1)
        return Box(x1, y1, max(x1, min(self.x2, to.x2)), max(y1, min(self.y2, to.y2)))

    def grown(self, dx: int, dy: int) -> "Box":
        return Box(self.x1 - dx, self.y1 - dy, self.x2 + dx, self.y2 + dy)

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x1 + dx, self.y1 + dy, self.x2 + dx, self.y2 + dy)

    def transposed(self) -> "Box":
        return Box(self.y1, self.x1, self.y2, self.x2)

    def holds_centre_of(self, other: "Box") -> bool:
        return self.x1 <= other.cx < self.x2 and self.y1 <= other.cy < self.y2

    def overlaps(self, other: "Box", share: float) -> bool:
        """They have more than this share of the smaller one in common."""
        return self.clip(other).area > share * min(self.area, other.area)

    def x_overlap(self, other: "Box") -> int:
        """The width that both share; negative, it is the gap between them."""
        return min(self.x2, other.x2) - max(self.x1, other.x1)

    def y_overlap(self, other: "Box") -> int:
        """The height that both share; negative, it is the gap between them."""
        return min(self.y2, other.y2) - max(self.y1, other.y1)


@dataclass(frozen=True, slots=True)
class Region:
    """A named part of the picture that an edit can target."""

    label: str
    box: Box
    keep: tuple[Box, ...] = ()
    """What else is needed to read it, and so outlives a mask: a legend, an axis, a merged cell, a slanted label."""
    corners: tuple[Point, ...] = ()
    """Its outline on a skewed picture, where `box` takes in parts of its neighbours."""
    page: int | None = None
    """In a table that runs over pages, the page that it is on, if that is not the one shown."""

    @property
    def outline(self) -> tuple[Point, ...]:
        """The corner pixels, clockwise."""
        x1, y1, x2, y2 = self.box
        return self.corners or ((x1, y1), (x2 - 1, y1), (x2 - 1, y2 - 1), (x1, y2 - 1))
