"""Cut a picture down to its focus, so that the part that matters reaches a model large enough to read."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image

from relook.focus.targets import Target
from relook.geometry import Box, Region

Focus = Mapping[Target, Sequence[Region]]

# Under this height in pixels, capitals lose the strokes that tell 3 from 8.
MIN_READABLE_TEXT_HEIGHT = 6.5
ZOOMED_SIDE, MAX_ZOOM = 1024, 4
MAX_TILES = 4
CUT_REACH = 25  # a cut may move by one part in so many of a piece


def crop_to_focus(image: Image.Image, focus: Focus, every: Focus) -> Image.Image:
    """Close up the rows, columns or bars that are not in focus. Headers, axes and legends stay."""
    if "subplots" in focus:
        return image.crop(Box.around(region.box for region in focus["subplots"]))
    xs, ys = np.ones(image.width, bool), np.ones(image.height, bool)
    if "columns" in every:
        table = Box.around(region.box for region in every["columns"])
        xs[: table.x1] = xs[table.x2 :] = ys[: table.y1] = ys[table.y2 :] = False
    for target, chosen in focus.items():
        # By where they lie, since the rows of a turned page stand side by side.
        first, last = every[target][0].box, every[target][-1].box
        kept, axis = (xs, 1) if abs(last.cx - first.cx) > abs(last.cy - first.cy) else (ys, 0)
        for region in every[target]:
            kept[region.box.slices[axis]] = False
        for region in (*chosen, *every[target][: target == "columns"]):  # the first column names the rows
            # An axis line runs past every bar, and would bring them all back.
            for box in (region.box, *(b for b in region.keep if (b.height, b.width)[axis] < len(kept) / 2)):
                kept[box.slices[axis]] = True
    return Image.fromarray(np.asarray(image)[ys][:, xs])


def enlarged(image: Image.Image) -> Image.Image:
    factor = min(MAX_ZOOM, ZOOMED_SIDE / max(image.size))
    size = (round(image.width * factor), round(image.height * factor))
    return image.resize(size, Image.Resampling.LANCZOS) if factor > 1 else image


def is_readable(size: tuple[int, int], text_height: float, shrink_factor: Callable[[int, int], float]) -> bool:
    factor = shrink_factor(*size)
    return factor >= 1 or factor * text_height >= MIN_READABLE_TEXT_HEIGHT


def readable_tiles(image: Image.Image, text_height: float, shrink: Callable[[int, int], float]) -> list[Image.Image]:
    """The picture, or, where it is still too tall to read, a few pieces of it from the top down."""
    count = 1
    while count < MAX_TILES and image.height / count > image.width:
        if is_readable((image.width, image.height // count), text_height, shrink):
            break
        count += 1
    # Each cut moves to the plainest row of pixels near it, so that it goes between two lines of text.
    busyness, step = (
        np.abs(np.diff(np.asarray(image.convert("L"), np.int16), axis=1)).sum(axis=1),
        image.height // count,
    )
    reach = step // CUT_REACH
    cuts = [at - reach + int(busyness[at - reach : at + reach + 1].argmin()) for at in range(step, count * step, step)]
    return [image.crop((0, top, image.width, bottom)) for top, bottom in pairwise([0, *cuts, image.height])]
