"""A pie or a doughnut: its disc, its slices, and the captions that name them."""

import math

from relook.readers.charts.check import Reading
from relook.readers.charts.lettering import joined, stands_alone
from relook.readers.charts.marks.captions import captions_around, captions_on
from relook.readers.charts.marks.disc import Disc, find_discs, find_slices
from relook.readers.charts.parts import PERCENTAGE, Part, keys_of, number_in, read_parts
from relook.readers.charts.plot import Plot
from relook.readers.charts.roles.network import Role

# More than this is a shaded ball or a colour wheel.
MAX_SLICES = 40
# From a pie's middle to the middle of its labels or its legend.
MAX_DISTANCE_IN_RADII = 5


def read_pie(plot: Plot) -> Reading | None:
    ink, core = plot.scene.ink, plot.core

    def distance(disc: Disc) -> float:
        return math.hypot(disc.x - core.cx, disc.y - core.cy)

    unkeyed = ink.pixels.copy()
    for key in (key for key in plot.keys if key.has_sample):
        unkeyed[key.box.slices] = plot.paper
    discs = list(find_discs(unkeyed, plot.paper, plot.text_height))
    within = [disc for disc in discs if plot.room.x1 < disc.x < plot.room.x2 and plot.room.y1 < disc.y < plot.room.y2]
    disc = min(within or discs, key=distance, default=None)
    slices = find_slices(disc, ink.pixels, plot.paper) if disc else []
    if disc is None or not 2 <= len(slices) <= MAX_SLICES or distance(disc) > MAX_DISTANCE_IN_RADII * disc.radius:
        return None
    keys = keys_of([piece.paint for piece in slices], plot)
    taken = [key.box for key in keys.values()]
    legible = (text for text in plot.scene.texts if len(text.text) > 1 or stands_alone(text.box, ink))
    texts = [text for text in legible if not any(text.box.overlaps(box, 0.3) for box in taken)]
    captions = set(plot.lettering.lines()) - set(plot.lettering.lines(Role.NOTE, Role.TITLE))
    captions |= {text for text in texts if PERCENTAGE.search(text.text) and text.box.width < disc.radius * 2}
    beside = captions_around(disc, slices, [text for text in texts if text in captions])
    parts = []
    for at, (piece, around, on) in enumerate(zip(slices, beside, captions_on(disc, slices, texts), strict=True)):
        # A slice that has its name may still have its value beside it.
        is_named = at in keys or sum(map(str.isalpha, joined(on))) > 1
        lines = on if is_named and (number_in(joined(on)) or not number_in(joined(around))) else around + on
        parts.append(Part(piece.box(disc), piece.paint, piece.share, lines))
    return read_parts("pie", parts, plot)
