"""The body of each plot in a figure: all of it but its text."""

from collections import defaultdict

from relook.geometry import Box
from relook.readers.ink import Ink, Pixels, closed, components, opened, page_colour, unlike

MIN_BODY_IN_TEXT_HEIGHTS = 4.5
# Stripes and colour bars are longer than this; legends and logos are smaller than this share of the largest plot.
MAX_BODY_ASPECT = 6
MIN_SHARE_OF_LARGEST = 0.2
MAX_GRIDLINE_WIDTH = 3  # pixels


def find_bodies(ink: Ink) -> list[Box]:
    """A body is one connected drawing: a frame, a pair of axes, a grid or a fill. One alone makes no figure."""
    height = ink.text_height
    marked = unlike(ink.pixels, page_colour(ink.pixels))
    marked |= closed(opened(marked, 5, 5), 5, 5)  # gridlines of the page's colour cut a filled plot into tiles
    _tie_gridlines(marked, height)
    parts = [box for box in components(marked) if box.area < 0.9 * ink.frame.area]
    bodies: list[Box] = []
    for box in sorted(parts, key=lambda box: -box.area):
        if min(box.width, box.height) < MIN_BODY_IN_TEXT_HEIGHTS * height:
            continue
        host = next((body for body in bodies if box.clip(body).area > 0.3 * box.area), None)
        if host:
            bodies[bodies.index(host)] = Box.around([host, box])
        elif max(box.width, box.height) <= MAX_BODY_ASPECT * min(box.width, box.height):
            bodies.append(box)
    bodies = [body for body in bodies if body.area >= MIN_SHARE_OF_LARGEST * bodies[0].area]
    return bodies if len(bodies) > 1 else []


def _tie_gridlines(marked: Pixels, text_height: float) -> None:
    """A plot with no frame has level gridlines, of one length and evenly spaced. Draw in its missing side."""
    long = opened(marked, 2 * MIN_BODY_IN_TEXT_HEIGHTS * text_height, 1)
    by_ends, sides = defaultdict(list), []
    for line in components(long & (1 - opened(long, 1, MAX_GRIDLINE_WIDTH + 2))):
        by_ends[line.x1, line.x2].append(line.y1)
    for (left, _), ys in by_ends.items():
        for top, middle, bottom in zip(ys, ys[1:], ys[2:], strict=False):
            has_side = marked[top:bottom, max(0, left - 1) : left + 2].any(axis=1).mean() > 0.4
            if abs(top + bottom - 2 * middle) <= 1 and not has_side:
                sides.append(Box(left, top, left + 1, bottom))
    for side in sides:
        marked[side.slices] = 1
