"""The legend: a patch of a series' colour, with its name to the right."""

from dataclasses import dataclass

import numpy as np

from relook.geometry import Box
from relook.layout.charts.bars.plot import Plot
from relook.layout.detection import Text
from relook.layout.ink import FLAT_TOLERANCE, Ink, commonest_colour, components, difference, opened
from relook.layout.words import read_boxes

MAX_PATCH_IN_TEXT_HEIGHTS = 5


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    box: Box


def read_legend(plot: Plot, texts: list[Text], ink: Ink) -> dict[int, Entry]:
    """By the colour of each series."""
    bars = [plot.turned(bar.box).grown(2, 2) for bar in plot.bars]
    largest = sorted((block for bar in plot.bars for block in bar.blocks), key=lambda block: block.box.area)
    patches = []
    for colour, block in {block.colour: block for block in largest}.items():
        paint = commonest_colour(ink.pixels[plot.turned(block.box).slices])
        solid = opened(
            (difference(ink.pixels, paint) <= FLAT_TOLERANCE).astype(np.uint8),
            0.4 * ink.text_height + 1,
            0.4 * ink.text_height + 1,
        )
        patches += [
            (colour, patch)
            for patch in components(solid)
            if 0.7 * patch.height <= patch.width <= MAX_PATCH_IN_TEXT_HEIGHTS * ink.text_height
            and 0.5 * ink.text_height <= patch.height <= 2.5 * ink.text_height
            and not any(bar.holds_centre_of(patch) for bar in bars)
        ]
    found = [(colour, patch, name) for colour, patch in patches if (name := _name_box(patch, patches, texts, ink))]
    # Links and logos may share a series' colour, but lie further from the plot than its legend.
    found.sort(
        key=lambda entry: (
            -sum(abs(entry[1].cy - other.cy) < 3 or abs(entry[1].x1 - other.x1) < 3 for _, other, _ in found)
        )
    )
    chosen = list({colour: (colour, patch, name) for colour, patch, name in reversed(found)}.values())
    readings = read_boxes(ink, [name for _, _, name in chosen])
    return {
        colour: Entry(reading.text, Box.around([patch, name]).grown(3, 3))
        for (colour, patch, name), reading in zip(chosen, readings, strict=True)
    }


def _name_box(patch: Box, patches: list[tuple[int, Box]], texts: list[Text], ink: Ink) -> Box | None:
    """The detector may take in the patch, or run on into the next entry, so the line is cut at both."""
    stop = min(
        (other.x1 for _, other in patches if other.x1 > patch.x2 and other.y_overlap(patch) > 0), default=ink.frame.x2
    )
    zone = Box(patch.x2 + 2, 0, stop - 2, ink.frame.y2)
    lines = [text.box.clip(zone) for text in texts if text.is_level and abs(text.box.cy - patch.cy) < 0.4 * text.height]
    line = min((box for box in lines if box.width > 0.5 * ink.text_height), default=None)
    return line.grown(0, -line.height // 8) if line and line.x1 - patch.x2 < 2 * ink.text_height else None
