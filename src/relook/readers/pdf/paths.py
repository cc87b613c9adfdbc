"""What a PDF page draws besides text: rules, fills, other strokes and pictures."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw

from relook.readers.pdf import calls
from relook.readers.pdf.textobjects import TextObjects
from relook.readers.printed import Segments, joined_rules

# Past these it is a map or a plot, and the rest is taken as one drawing.
MAX_OBJECTS, MAX_SEGMENTS = 30_000, 2000
# In pixels: a fill this thin is a line, a stroke that slants less than this is level, and a rule is at least so long.
MAX_THICKNESS, MAX_SLANT, MIN_RULE = 5, 1, 12
MAX_SEGMENTS_OF_A_DISC = 18  # a filled path with more may be hollow
MIN_TOKEN, MAX_TOKEN = 3, 50  # pixels
MIN_CONTRAST, MAX_INK_LEVEL = 4, 200  # levels of 255
WHITE = (255, 255, 255)

Corners = tuple[float, float, float, float]
Colour = tuple[int, ...]
Affine = tuple[float, float, float, float, float, float]


class PdfFill(NamedTuple):
    box: Corners
    colour: Colour | None
    """None for a picture, a shading or a thick stroke."""
    order: int


@dataclass(slots=True)
class Artwork:
    across: list[tuple[float, float, float]] = field(default_factory=list)
    down: list[tuple[float, float, float]] = field(default_factory=list)
    fills: list[PdfFill] = field(default_factory=list)
    """All that may lie under text or over it."""
    panels: list[PdfFill] = field(default_factory=list)
    """The fills that are upright rectangles."""
    shapes: list[Corners] = field(default_factory=list)
    """Curves and slanted lines."""
    pictures: list[Corners] = field(default_factory=list)
    corners: list[tuple[float, float]] = field(default_factory=list)
    """The corners of the straight paths that are not rules."""
    tokens: list[tuple[Corners, bool]] = field(default_factory=list)
    """Small paths and pictures as wide as they are tall, such as bullets and check boxes, and if each is solid."""
    texts: list[int] = field(default_factory=list)
    """The address of each text object."""
    plain_texts: dict[int, int] = field(default_factory=dict)
    """When each is painted, for those that are painted in the ordinary way. Empty if some paths were passed over."""

    def every_corner(self) -> np.ndarray:
        ends = [(x, y) for y, *xs in self.across for x in xs] + [(x, y) for x, *ys in self.down for y in ys]
        return np.array(self.corners + ends).reshape(-1, 2)

    def rules(self) -> tuple[Segments, Segments]:
        edges = _visible_edges(self.panels)
        across, down = (joined_rules(drawn + more) for drawn, more in zip((self.across, self.down), edges, strict=True))
        return across[across[:, 2] - across[:, 1] >= MIN_RULE], down[down[:, 2] - down[:, 1] >= MIN_RULE]


def read_artwork(page: Any, to_pixels: np.ndarray) -> Artwork:
    reader, handle = _Reader(), calls.address(page.raw)
    (a, c, e), (b, d, f) = to_pixels[:2].tolist()
    count = raw.FPDFPage_CountObjects(page)
    reader.read((calls.page_object(handle, at) for at in range(count)), (a, b, c, d, e, f), 0)
    if reader.is_overrun:
        reader.found.plain_texts.clear()
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found, self.is_overrun, self._order, self._texts = Artwork(), False, 0, TextObjects()
        self._floats, self._modes, self._colour = calls.Slots(c_float, 6), calls.Slots(c_int, 2), calls.Slots(c_uint, 4)

    def read(self, objects: Iterator[int], outer: Affine, depth: int) -> None:
        for thing in objects:
            self._order += 1
            kind = calls.object_kind(thing)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.found.texts.append(thing)
                # PDFium does not say whether a form is in a layer that is off.
                if self._texts.prepare(thing) and not depth:
                    self.found.plain_texts[thing] = self._order
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inner = (calls.form_object(thing, at) for at in range(calls.form_objects(thing)))
                self.read(inner, self._matrix(thing, outer), depth + 1)
            elif self._order - len(self.found.texts) > MAX_OBJECTS:
                self.is_overrun = True
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(thing, outer)
            else:
                box = self._bounds(thing, outer)
                self.found.fills.append(PdfFill(box, None, self._order))
                if kind == raw.FPDF_PAGEOBJ_IMAGE and not self._as_rule(box):
                    self.found.pictures.append(box)
                    self._as_token(box, False)

    def _matrix(self, thing: int, outer: Affine) -> Affine:
        calls.object_matrix(thing, self._floats.at[0])
        (a, b, c, d, e, f), (g, h, i, j, k, m) = self._floats.values, outer
        return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m

    def _bounds(self, thing: int, outer: Affine) -> Corners:
        calls.object_bounds(thing, *self._floats.at[:4])
        (left, bottom, right, top), (a, b, c, d, e, f) = self._floats.values[:4], outer
        x1, x2 = a * left + c * bottom + e, a * right + c * top + e
        y1, y2 = b * left + d * bottom + f, b * right + d * top + f
        return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)

    def _as_token(self, box: Corners, is_solid: bool) -> None:
        width, height = box[2] - box[0], box[3] - box[1]
        if MIN_TOKEN < height < MAX_TOKEN and 0.55 < width / height < 1.6:
            self.found.tokens.append((box, is_solid))

    def _as_rule(self, box: Corners) -> bool:
        x1, y1, x2, y2 = box
        if y2 - y1 <= MAX_THICKNESS:
            self.found.across.append(((y1 + y2) / 2, x1, x2))
        if x2 - x1 <= MAX_THICKNESS:
            self.found.down.append(((x1 + x2) / 2, y1, y2))
        return min(y2 - y1, x2 - x1) <= MAX_THICKNESS

    def _path(self, thing: int, outer: Affine) -> None:
        calls.path_mode(thing, *self._modes.at)
        is_filled, is_stroked = self._modes.values
        calls.fill_colour(thing, *self._colour.at)
        *colour, opacity = self._colour.values
        if not is_stroked and not (is_filled and opacity):
            return
        box, length = self._bounds(thing, outer), calls.path_length(thing)
        is_solid = bool(is_filled) and min(colour) < MAX_INK_LEVEL
        if length >= 4 and (is_stroked or is_solid):
            self._as_token(box, is_solid and not is_stroked and length <= MAX_SEGMENTS_OF_A_DISC)
        if length <= 5 and self._as_rule(box):
            return
        is_plain, matrix = length <= MAX_SEGMENTS, self._matrix(thing, outer)
        if is_stroked:
            calls.stroke_width(thing, self._floats.at[0])
            if self._floats.values[0] * max(map(abs, matrix[:4])) > MAX_THICKNESS:
                self.found.fills.append(PdfFill(box, None, self._order))
        for points, is_curved in self._outlines(thing, length, matrix) if is_plain else ():
            self.found.corners += () if is_curved else points
            xs, ys = [x for x, _ in points], [y for _, y in points]
            extent, is_square = (min(xs), min(ys), max(xs), max(ys)), not is_curved
            for (x1, y1), (x2, y2) in pairwise(points):
                is_level, is_upright = abs(y2 - y1) <= MAX_SLANT, abs(x2 - x1) <= MAX_SLANT
                is_square &= is_level or is_upright
                if is_stroked and is_level != is_upright:
                    rules = self.found.across if is_level else self.found.down
                    rules.append((y1, min(x1, x2), max(x1, x2)) if is_level else (x1, min(y1, y2), max(y1, y2)))
            if is_filled and not self._as_rule(extent) and is_square:
                self.found.panels.append(PdfFill(extent, tuple(colour), self._order))
            is_plain &= is_square or min(extent[2] - extent[0], extent[3] - extent[1]) <= MAX_THICKNESS
        if is_filled:
            self.found.fills.append(PdfFill(box, tuple(colour), self._order))
        if not is_plain:
            self.found.shapes.append(box)

    def _outlines(self, thing: int, length: int, matrix: Affine) -> Iterator[tuple[list[tuple[float, float]], bool]]:
        """Yield each run of joined points, and whether it has a curve."""
        a, b, c, d, e, f = matrix
        points, is_curved, values, at = list[tuple[float, float]](), False, self._floats.values, self._floats.at
        for place in range(length):
            segment = calls.path_segment(thing, place)
            kind = calls.segment_kind(segment)
            if kind == raw.FPDF_SEGMENT_MOVETO and points:
                yield points, is_curved
                points, is_curved = [], False
            calls.segment_point(segment, at[0], at[1])
            x, y = values[0], values[1]
            points.append((a * x + c * y + e, b * x + d * y + f))
            is_curved |= kind == raw.FPDF_SEGMENT_BEZIERTO
            if calls.segment_closes(segment):
                points.append(points[0])
        if points:
            yield points, is_curved


def _visible_edges(panels: list[PdfFill]) -> list[list[tuple[float, float, float]]]:
    """The sides of fills at which the colour changes. Word processors fill each line of a shaded cell again."""
    if not panels:
        return [[], []]
    boxes = np.array([panel.box for panel in panels], np.float32)
    colours = np.array([*(panel.colour for panel in panels), WHITE])

    def colour_at(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        tops = []
        for start in range(0, len(xs), 512):
            x, y = xs[start : start + 512, None], ys[start : start + 512, None]
            holds = (boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (boxes[:, 1] <= y) & (y <= boxes[:, 3])
            tops.append(np.where(holds.any(axis=1), len(boxes) - 1 - holds[:, ::-1].argmax(axis=1), -1))
        found: np.ndarray = colours[np.concatenate(tops)]
        return found

    edges = []
    for way in (1, 0):
        at, extents = np.concatenate([boxes[:, way], boxes[:, way + 2]]), np.tile(boxes[:, [1 - way, 3 - way]], (2, 1))
        along = extents.mean(axis=1)
        one, other = (colour_at(*((along, at + step) if way else (at + step, along))) for step in (-1.5, 1.5))
        shows = np.abs(one - other).max(axis=1) >= MIN_CONTRAST
        edges.append([(a, b, c) for a, b, c in np.column_stack([at, extents])[shows].tolist()])
    return edges
