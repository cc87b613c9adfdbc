"""Find the check boxes and radio buttons in a picture, from their outlines."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Pixels, components, opened
from relook.readers.pictures.sheet import Sheet
from relook.readers.ticks import MAX_LABEL_GAP, MAX_SIDE, Tick, state_of_ring, state_of_square

# In text heights. A letter is no larger than the second, and has others closer beside it than the third.
MIN_SIDE, MAX_LETTER, MIN_GAP = 0.55, 1.05, 0.25
MAX_STRAY_SHARE = 0.6  # of the rows beside a ticked box
MAX_STROKES = 6000


def find_ticks(sheet: Sheet) -> list[Tick]:
    mask, height = sheet.ink.mask, sheet.text_height
    rings = (box for box in components(mask) if MAX_LETTER * height < box.height < MAX_SIDE * height)
    rings = (box for box in rings if 0.8 < box.width / box.height < 1.2 and _is_centred_on_its_line(box, sheet))
    found: list[Tick] = []
    for boxes, state_of in ((_squares(mask, height), state_of_square), (rings, state_of_ring)):
        for box in boxes:
            state = state_of(mask[box.slices] > 0)
            if state is not None and not any(box.overlaps(tick.box, 0.5) for tick in found):
                found.append(Tick(box, state))
    found = [tick for tick in found if _inked_beside(tick.box, mask, MAX_LABEL_GAP * height) > 0.3]
    crowding = {box: _inked_beside(box, mask, MIN_GAP * height + 1) for box, _ in found}
    # Letters and icons are square or round too. But options come in lines, and one of them is empty and stands clear.
    empty = [box for box, is_ticked in found if not is_ticked and not crowding[box]]
    clear = (t for t in found if not crowding[t.box] or (t.is_ticked and crowding[t.box] < MAX_STRAY_SHARE))
    ticks = [tick for tick in clear if any(_are_of_a_set(tick.box, box) for box in empty)]
    return ticks if len(ticks) > 1 else []


def _are_of_a_set(one: Box, other: Box) -> bool:
    is_in_line = min(abs(one.cx - other.cx), abs(one.cy - other.cy)) < 0.3 * one.height
    return is_in_line and abs(one.height - other.height) < 0.2 * one.height


def _squares(mask: Pixels, height: float) -> list[Box]:
    """Find a square between each two upright strokes that end level. A stray tick leaves a box's sides whole."""
    strokes = [box for box in components(opened(mask, 1, MIN_SIDE * height)) if box.height < MAX_SIDE * height]
    strokes = sorted(strokes, key=lambda box: box.y2)[:MAX_STROKES]
    feet, squares = [box.y2 for box in strokes], []
    for left in strokes:
        for right in strokes[bisect_left(feet, left.y2 - 2) : bisect_left(feet, left.y2 + 3)]:
            if 0.7 < (right.x2 - left.x1) / left.height < 1.4 and right.y1 <= left.y1 + 2 and right is not left:
                squares.append(left._replace(x2=right.x2))
    return squares


def _inked_beside(box: Box, mask: Pixels, reach: float) -> float:
    """The share of its rows that have ink within reach, on the side that has more."""
    strips = (box.x1 - round(reach), box.x1 - 1), (box.x2 + 1, box.x2 + round(reach))
    return max(float(mask[box._replace(x1=start, x2=stop).slices].any(axis=1).mean()) for start, stop in strips)


def _is_centred_on_its_line(box: Box, sheet: Sheet) -> bool:
    """The box is centred on the nearest word, as the rings of a % or a ° are not."""
    reach = box.grown(round(MAX_LABEL_GAP * sheet.text_height), 0)
    near = (word for word in sheet.marks.words if word.overlaps(reach, 0) and word.clip(box.grown(2, 2)) != word)
    label = max(near, key=box.x_overlap, default=None)
    return bool(label and abs(label.cy - box.cy) < 0.3 * box.height and 0.3 < label.height / box.height < 1.3)


def without_ticks(sheet: Sheet, ticks: Sequence[Tick]) -> Sheet:
    """Paint the check boxes out, so that OCR does not take them for letters."""
    if not ticks:
        return sheet
    pixels = sheet.pixels.copy()
    for tick in ticks:
        area = tick.box.grown(2, 2).slices
        pixels[area] = np.quantile(pixels[area], 0.8, axis=(0, 1))
    return replace(sheet, pixels=pixels)
