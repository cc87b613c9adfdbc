"""Find the charts that have no value axis: rows of bars, and discs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.bars.blocks import find_blocks, find_palette
from relook.readers.charts.bars.plot import Plot, are_stripes, find_plot
from relook.readers.charts.bodies import is_round
from relook.readers.charts.scene import ChartScene
from relook.readers.detection import TextLine
from relook.readers.ink import closed, components, opened

MAX_PLOTS = 12
# Bars further apart than this many times their usual gap and thickness are in different charts.
MAX_GAP_IN_PITCHES = 2.2


def find_areas(scene: ChartScene, taken: Sequence[Box]) -> list[Box]:
    """Each with its labels."""
    ink, height = scene.ink, scene.ink.text_height
    coloured = (np.ptp(ink.pixels[::2, ::2], axis=2) > 40).view(np.uint8)
    blobs = [Box(*(2 * edge for edge in box)) for box in components(closed(opened(coloured, 3, 3), 5, 5))]
    discs = [box for box in blobs if box.width > 7 * height and is_round(box.grown(2, 2).clip(ink.frame), ink)]
    areas = [
        _with_captions(disc, discs, scene.texts)
        for disc in discs
        if not any(box.holds_centre_of(disc) for box in taken)
    ]
    blocks = [
        b
        for b in find_blocks(find_palette(ink), height)
        if not any(box.holds_centre_of(b.box) for box in (*taken, *discs))
    ]
    words = [text.box for text in scene.texts]
    for _ in range(MAX_PLOTS):
        if not (plot := find_plot(blocks, height)):
            break
        blocks = [
            block for block in blocks if not any(plot.turned(bar.box).holds_centre_of(block.box) for bar in plot.bars)
        ]
        for own in _parted(plot):
            lengths = [bar.box.height for bar in own.bars]
            if len(own.bars) > 1 and np.ptp(lengths) > height and not are_stripes(own, words):
                areas.append(_with_labels(own, scene.texts, height))
    return [area.clip(ink.frame) for area in areas]


def _parted(plot: Plot) -> list[Plot]:
    steps = np.diff([bar.box.cx for bar in plot.bars])
    most = MAX_GAP_IN_PITCHES * max(float(np.percentile(steps, 75)), plot.thickness)
    cuts = [0, *(np.flatnonzero(steps > most) + 1).tolist(), len(plot.bars)]
    return [Plot(plot.horizontal, plot.bars[a:b], plot.baseline, plot.thickness) for a, b in pairwise(cuts)]


def _with_labels(plot: Plot, texts: Sequence[TextLine], height: float) -> Box:
    box = plot.turned(plot.box)
    reach = round(3.5 * height)
    near = box.grown(reach, 0) if plot.horizontal else box.grown(0, reach)
    own = [
        t.box
        for t in texts
        if t.box.clip(near).area and (box.y1 < t.box.cy < box.y2 if plot.horizontal else box.x1 < t.box.cx < box.x2)
    ]
    return Box.around([box, *own]).grown(round(height), round(height))


def _with_captions(disc: Box, discs: Sequence[Box], texts: Sequence[TextLine]) -> Box:
    """And its legend, which may stand well off to one side."""
    near = disc.grown(disc.width, disc.height // 4)
    own = [
        t.box
        for t in texts
        if near.holds_centre_of(t.box) and min(discs, key=lambda d: np.hypot(d.cx - t.box.cx, d.cy - t.box.cy)) == disc
    ]
    return Box.around([disc, *own]).grown(disc.width // 10, disc.height // 20)
