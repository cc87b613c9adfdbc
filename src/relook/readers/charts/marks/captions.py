"""The text on and around a pie, and the slice that each piece of it belongs to."""

from itertools import combinations

import numpy as np

from relook.readers.charts.lettering import in_reading_order, wraps_to
from relook.readers.charts.marks.disc import Disc, Slice
from relook.readers.charts.numerals import rounding_of, value_of
from relook.readers.charts.parts import PERCENTAGE, SLACK_IN_POINTS
from relook.readers.charts.roles import Label
from relook.readers.charts.roles.network import Role
from relook.readers.grouping import cheapest_first
from relook.readers.pictures.detection import TextLine

# A leader line may carry a caption this far out, and this far round from its slice.
MAX_GAP_IN_RADII, MAX_TURN_ASIDE = 1.1, 0.14
# What it costs to leave a slice with no caption, in radii of distance.
UNCAPTIONED_COST = 2.5


def captions_on(disc: Disc, slices: list[Slice], texts: list[TextLine]) -> list[list[TextLine]]:
    """Find the lines that are written on each slice."""
    places = [(text, *disc.turn_and_radius(text.box.cx, text.box.cy)) for text in texts]
    on_disc = [(text, turn) for text, turn, radius in places if disc.hole <= radius <= disc.radius]
    return [in_reading_order(text for text, turn in on_disc if piece.holds(turn)) for piece in slices]


def captions_around(disc: Disc, slices: list[Slice], texts: list[TextLine]) -> list[list[TextLine]]:
    """Find the lines beside each slice, by the pairing that has the least cost in all."""
    outside = [text for text in texts if disc.turn_and_radius(text.box.cx, text.box.cy)[1] > disc.radius]
    captions = _paragraphs([text for text in outside if any(map(str.isalnum, text.text))])
    # A further column for each slice stands for its having none.
    costs = np.full((len(slices), len(captions) + len(slices)), UNCAPTIONED_COST)
    for row, piece in enumerate(slices):
        costs[row, : len(captions)] = [_cost(caption, piece, disc) for caption in captions]
    owners = cheapest_first((cost, row, column) for (row, column), cost in np.ndenumerate(costs))
    for a, b in list(combinations(range(len(slices)), 2)) * len(slices):
        if costs[a, owners[b]] + costs[b, owners[a]] < costs[a, owners[a]] + costs[b, owners[b]]:
            owners[a], owners[b] = owners[b], owners[a]
    return [list(captions[owners[row]].lines) if owners[row] < len(captions) else [] for row in range(len(slices))]


def _paragraphs(texts: list[TextLine]) -> list[Label]:
    """Lines that run on or wrap are one caption, which has no more than one percentage."""
    captions: list[Label] = []
    for text in sorted(texts, key=lambda text: text.box.cy):
        for index, caption in enumerate(captions):
            last = caption.lines[-1]
            is_level = abs(last.box.cy - text.box.cy) < 0.4 * text.height
            follows = (is_level and last.box.x_overlap(text.box) > -0.6 * text.height) or wraps_to(last, text)
            if follows and not (PERCENTAGE.search(caption.text) and PERCENTAGE.search(text.text)):
                captions[index] = Label(Role.NAME, tuple(in_reading_order([*caption.lines, text])))
                break
        else:
            captions.append(Label(Role.NAME, (text,)))
    return captions


def _cost(caption: Label, piece: Slice, disc: Disc) -> float:
    """The cost grows with the square of the distance from the slice's rim, so that neighbours keep their order."""
    box, (x, y) = caption.box, disc.point(piece.middle, disc.radius)
    near_x, near_y = float(np.clip(x, box.x1, box.x2)), float(np.clip(y, box.y1, box.y2))
    turn, radius = disc.turn_and_radius(near_x, near_y)
    aside = abs((turn - piece.middle + 0.5) % 1 - 0.5) - piece.share / 2
    if radius > (1 + MAX_GAP_IN_RADII) * disc.radius or aside > MAX_TURN_ASIDE:
        return np.inf
    distance = float(np.hypot(near_x - x, (near_y + box.cy) / 2 - y)) / disc.radius
    if not (shares := PERCENTAGE.findall(caption.text)):
        return 1 + 3 * distance**2
    off = abs((value_of(shares[-1]) or 0) - 100 * piece.share) - rounding_of(shares[-1])
    return distance**2 + min(max(off, 0) / SLACK_IN_POINTS, 1.2)
