"""What is done to a picture: the three effects, and cutting it down so that its focus reaches a model readably."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from relook.document.drawing import draw_outline
from relook.focus.targets import Target
from relook.geometry import Box, Region
from relook.readers.pictures.ink import commonest_colour

Effect = Callable[[Image.Image, Sequence[Region], Sequence[Region]], Image.Image]
"""It takes the regions to focus on and all regions of their kind, and returns a new picture."""

RED = (255, 0, 0)
HIGHLIGHT_OPACITY = 50  # of 255, as in the paper
# Backgrounds at least this light (of 255) are masked in white, as in the paper.
MIN_LIGHT_BACKGROUND = 160

Focus = Mapping[Target, Sequence[Region]]

# Under this height in pixels, capitals lose the strokes that tell 3 from 8.
MIN_READABLE_TEXT_HEIGHT = 6.5
ZOOMED_SIDE, MAX_ZOOM = 1024, 4
MAX_TILES = 4
CUT_REACH = 25  # a cut may move by one part in so many of a piece


def highlight(image: Image.Image, chosen: Sequence[Region], _: Sequence[Region]) -> Image.Image:
    tint = Image.new("L", image.size)
    for region in chosen:
        ImageDraw.Draw(tint).polygon(region.outline, HIGHLIGHT_OPACITY)
    return Image.composite(Image.new("RGB", image.size, RED), image, tint)


def draw(image: Image.Image, chosen: Sequence[Region], _: Sequence[Region]) -> Image.Image:
    drawn = image.copy()
    for region in chosen:
        # Thick enough to survive a provider's shrinking, and thin enough to leave a narrow row readable.
        width = max(2, min(round(max(image.size) / 400), min(region.box.width, region.box.height) // 8))
        draw_outline(drawn, region, RED, width)
    return drawn


def mask(image: Image.Image, chosen: Sequence[Region], every: Sequence[Region]) -> Image.Image:
    if not chosen:
        return image.copy()
    cover = Image.new("L", image.size)
    for regions, level in ((every, 255), (chosen, 0)):
        for region in regions:
            ImageDraw.Draw(cover).polygon(region.outline, level)
        for box in {box for region in regions for box in region.keep}:
            cover.paste(level, box)
    return Image.composite(Image.new("RGB", image.size, _background(image, every)), image, cover)


def _background(image: Image.Image, regions: Sequence[Region]) -> tuple[int, int, int]:
    """White, unless the picture is dark. Bars can outnumber the background's pixels, so the rim has a vote too."""
    pixels = np.asarray(image)
    area = Box.around(region.box for region in regions)
    within, around = commonest_colour(pixels[area.slices]), pixels[area.grown(3, 3).slices]
    rim = commonest_colour(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]]))
    fills_it = (np.abs(pixels[area.slices][::3, ::3].astype(int) - rim).max(axis=2) <= 8).mean() > 0.1
    red, green, blue = (rim if fills_it else within).tolist()
    return (255, 255, 255) if 0.3 * red + 0.59 * green + 0.11 * blue >= MIN_LIGHT_BACKGROUND else (red, green, blue)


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
        row_names = every[target][:1] if target == "columns" else ()
        for region in (*chosen, *row_names):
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
    busyness = np.abs(np.diff(np.asarray(image.convert("L"), np.int16), axis=1)).sum(axis=1)
    step = image.height // count
    reach = step // CUT_REACH
    cuts = [at - reach + int(busyness[at - reach : at + reach + 1].argmin()) for at in range(step, count * step, step)]
    return [image.crop((0, top, image.width, bottom)) for top, bottom in pairwise([0, *cuts, image.height])]
