"""Carry elements from a working copy of a page, or from a part of it, back to the page itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from relook.document.elements import Chart, Element, Field, Figure, Part, Table, Text
from relook.geometry import Box, Point, Region

E = TypeVar("E", bound=Element)


@dataclass(frozen=True)
class Warp:
    """A homography, and the frame that its results are kept inside."""

    matrix: np.ndarray
    frame: Box

    @cached_property
    def _is_still(self) -> bool:
        return np.array_equal(self.matrix, np.eye(3))

    def corners(self, box: Box) -> tuple[Point, ...]:
        return self.points([(box.x1, box.y1), (box.x2, box.y1), (box.x2, box.y2), (box.x1, box.y2)])

    def points(self, points: Iterable[Point]) -> tuple[Point, ...]:
        (a, b, c), (d, e, f), (g, h, i) = self.matrix.tolist()
        projected = ((a * x + b * y + c, d * x + e * y + f, g * x + h * y + i) for x, y in points)
        return tuple((round(x / depth), round(y / depth)) for x, y, depth in projected)

    def box(self, box: Box) -> Box:
        if self._is_still:
            return box.clip(self.frame)
        xs, ys = zip(*self.corners(box), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys)).clip(self.frame)

    def regions(self, regions: tuple[Region, ...]) -> tuple[Region, ...]:
        def moved(region: Region) -> Region:
            corners = self.points(region.corners) or self.corners(region.box)
            is_square = len({x for x, _ in corners}) <= 2 and len({y for _, y in corners}) <= 2
            keep = tuple(map(self.box, region.keep))
            return Region(region.label, self.box(region.box), keep, () if is_square else corners)

        return tuple(map(moved, regions))

    def element(self, element: E, page: int = 1) -> E:
        changes: dict[str, Any] = {"page": page, "box": self.box(element.box)}
        if isinstance(element, Text):
            changes["lines"] = tuple((start, self.box(box)) for start, box in element.lines)
        elif not isinstance(element, Field):
            zoom = abs(np.linalg.det(self.matrix[:2, :2] / self.matrix[2, 2])) ** 0.5
            changes["text_height"] = element.text_height * float(zoom)
        if isinstance(element, Table):
            cells = ((cell, self.box(cell.box)) for cell in element.cells)
            changes["cells"] = tuple(
                cell if (cell.page, cell.box) == (page, box) else replace(cell, page=page, box=box)
                for cell, box in cells
            )
            changes["parts"] = tuple(Part(page, self.regions(p.columns), self.regions(p.rows)) for p in element.parts)
        elif isinstance(element, Chart):
            changes["categories"] = self.regions(element.categories)
            changes["marks"] = tuple(replace(mark, box=self.box(mark.box)) for mark in element.marks)
        elif isinstance(element, Figure):
            changes["panels"] = self.regions(element.panels)
            changes["charts"] = tuple(chart and self.element(chart, page) for chart in element.charts)
        return replace(element, **changes)
