"""Wipe the tick marks off a chart, since one next to its label reads as a dash or a dot."""

import numpy as np

from relook.layout.ink import FLAT_TOLERANCE, Ink, Pixels, commonest_colour, components, difference, runs
from relook.layout.rules import Rules

MAX_TICK_LENGTH_IN_TEXT_HEIGHTS = 1.3
# With its blurred sides.
MAX_TICK_WIDTH_IN_TEXT_HEIGHTS = 0.4


def without_tick_marks(ink: Ink, rules: Rules) -> Pixels:
    pixels = ink.pixels.copy()
    _wipe_under(pixels, rules.across, ink.text_height)
    _wipe_under(np.rot90(pixels), np.ascontiguousarray(np.rot90(rules.down)), ink.text_height)
    return pixels


def _wipe_under(pixels: Pixels, ruled: Pixels, text_height: float) -> None:
    """Ticks are the short, thin stubs that hang from a rule, two or more to the rule."""
    reach = round(MAX_TICK_LENGTH_IN_TEXT_HEIGHTS * text_height)
    for axis in components(ruled):
        strip = pixels[axis.y2 : axis.y2 + reach, max(0, axis.x1 - 3) : axis.x2 + 3]
        if len(strip) < reach:
            continue
        paper = commonest_colour(strip)
        inked = difference(np.ascontiguousarray(strip), paper) > FLAT_TOLERANCE
        depths = inked.argmin(axis=0)  # 0 too for a line that runs right through the strip
        stubs = [(a, b) for a, b in runs(depths > 0) if b - a <= max(3, MAX_TICK_WIDTH_IN_TEXT_HEIGHTS * text_height)]
        for left, right in stubs if len(stubs) >= 2 else []:
            strip[: depths[left:right].max() + 1, max(0, left - 1) : right + 1] = paper
