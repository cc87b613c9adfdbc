"""Follow each bar out from the baseline along its two sides, where printed values hide least of it."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from relook.geometry import Box
from relook.readers.charts.bars.blocks import Block, Palette
from relook.readers.charts.bars.plot import JOINT_SLACK, Bar, Plot
from relook.readers.ink import Ink, Pixels

# A printed value that is wider than its bar hides this much of it.
MAX_HIDDEN_IN_TEXT_HEIGHTS = 2.2
# A row is a block's for certain if this much of it has the block's colour.
MIN_FULL_SHARE = 0.9
# Letters may have a block's colour too, but not at both of the bar's sides for this many rows.
MIN_SIDED_ROWS = 3
MAX_BLUR = 5  # pixels
_BLANK, _HIDDEN = -1, -2


@dataclass(slots=True)
class _Stretch:
    colour: int
    start: int
    stop: int


def restacked(plot: Plot, palette: Palette, ink: Ink) -> Plot:
    """With the blocks that text had cut up, or parted from those under them."""
    owners = palette.owners.T if plot.horizontal else palette.owners
    bars = [_followed(bar, round(plot.baseline), owners, ink.text_height) for bar in plot.bars]
    if ink.is_rough:
        pixels = ink.pixels.transpose(1, 0, 2) if plot.horizontal else ink.pixels
        bars = [_with_blurred_end(bar, plot.baseline, pixels) for bar in bars]
    return replace(plot, bars=tuple(bars))


def _with_blurred_end(bar: Bar, baseline: float, pixels: Pixels) -> Bar:
    """JPEG stains a bar's last rows. It really ends halfway between its own lightness and that beyond it."""
    way = 1 if bar.box.cy > baseline else -1
    last = bar.blocks[::way][-1]
    rows = (last.box.y2 - 1 if way == 1 else last.box.y1) + way * np.arange(MAX_BLUR + 2)
    shades = np.median(pixels[rows.clip(0, len(pixels) - 1), last.box.x1 : last.box.x2].mean(axis=2), axis=1)
    lost = max(0, int((np.abs(shades - shades[0]) < np.abs(shades - shades[-1])).argmin()) - 1)
    box = last.box._replace(y2=last.box.y2 + lost) if way == 1 else last.box._replace(y1=last.box.y1 - lost)
    return Bar(tuple(Block(box, last.colour) if block is last else block for block in bar.blocks))


def _followed(bar: Bar, baseline: int, owners: Pixels, text_height: float) -> Bar:
    left, right = int(np.median([b.box.x1 for b in bar.blocks])), int(np.median([b.box.x2 for b in bar.blocks]))
    blocks = []
    for way, reach in ((-1, baseline - bar.box.y1), (1, bar.box.y2 - baseline)):
        if reach > JOINT_SLACK:
            rows = slice(baseline, None) if way == 1 else slice(baseline - 1, None, -1)
            found = _stretches(owners[rows, left:right], text_height)
            if not found or found[-1].stop < reach - JOINT_SLACK:
                return bar
            edges = [sorted((baseline + way * s.start, baseline + way * s.stop)) for s in found]
            blocks += [Block(Box(left, a, right, b), s.colour) for s, (a, b) in zip(found, edges, strict=True)]
    return Bar(tuple(sorted(blocks, key=lambda block: block.box.y1))) if blocks else bar


def _stretches(strip: Pixels, text_height: float) -> list[_Stretch]:
    """`strip` has the palette's number for each pixel of a bar and of all that lies beyond it, foot first."""
    near, far = strip[:, min(1, strip.shape[1] - 1)], strip[:, max(-2, -strip.shape[1])]
    is_blank = (strip == Palette.BEHIND).mean(axis=1) > MIN_FULL_SHARE
    colours = np.where((near == far) & (near >= 0), near, np.where(is_blank, _BLANK, _HIDDEN))
    is_full = (strip == colours[:, None]).mean(axis=1) >= MIN_FULL_SHARE
    found: list[_Stretch] = []
    stop = 0
    for colour, rows in groupby(colours.tolist()):
        start, stop = stop, stop + len(list(rows))
        last = found[-1] if found else _Stretch(_BLANK, 0, 0)
        is_resumed = colour == last.colour
        if (
            colour == _BLANK and stop - start >= JOINT_SLACK
        ) or start - last.stop > MAX_HIDDEN_IN_TEXT_HEIGHTS * text_height:
            break
        if colour < 0 or not (is_resumed or is_full[start:stop].sum() >= 2 or stop - start >= MIN_SIDED_ROWS):
            continue
        if is_resumed:
            last.stop = stop
        elif len(found) > 1 and found[-2].colour == colour and last.stop - last.start < 1.5 * text_height:
            found[-2:] = [_Stretch(colour, found[-2].start, stop)]  # what lay between was lettering
        else:
            last.stop = (last.stop + start) // 2
            found.append(_Stretch(colour, last.stop if found else 0, stop))
    return found
