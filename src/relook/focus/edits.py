"""The three effects. Each takes the regions to focus on and all regions of their kind, and returns a new picture."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from relook.geometry import Box, Region
from relook.layout.ink import commonest_colour

Effect = Callable[[Image.Image, Sequence[Region], Sequence[Region]], Image.Image]

RED = (255, 0, 0)
HIGHLIGHT_OPACITY = 50  # of 255, as in the paper
# Backgrounds at least this light (of 255) are masked in white, as in the paper.
MIN_LIGHT_BACKGROUND = 160


def highlight(image: Image.Image, chosen: Sequence[Region], _: Sequence[Region]) -> Image.Image:
    tint = _stencil(image, [region.box for region in chosen], HIGHLIGHT_OPACITY)
    return Image.composite(Image.new("RGB", image.size, RED), image, tint)


def draw(image: Image.Image, chosen: Sequence[Region], _: Sequence[Region]) -> Image.Image:
    drawn = image.copy()
    pen = ImageDraw.Draw(drawn)
    for box in (region.box for region in chosen):
        # Thick enough to survive a provider's shrinking, and thin enough to leave a narrow row readable.
        width = max(2, min(round(max(image.size) / 400), min(box.width, box.height) // 8))
        pen.rectangle((box.x1, box.y1, box.x2 - 1, box.y2 - 1), outline=RED, width=width)
    return drawn


def mask(image: Image.Image, chosen: Sequence[Region], every: Sequence[Region]) -> Image.Image:
    if not chosen:
        return image.copy()
    others = [region for region in every if region not in chosen]
    cover = _stencil(image, _reach(others), 255)
    for box in _reach(chosen):
        cover.paste(0, box)
    return Image.composite(Image.new("RGB", image.size, _background(image, every)), image, cover)


def _reach(regions: Sequence[Region]) -> list[Box]:
    return list({box for region in regions for box in (region.box, *region.keep)})


def _stencil(image: Image.Image, boxes: Sequence[Box], level: int) -> Image.Image:
    stencil = Image.new("L", image.size)
    for box in boxes:
        stencil.paste(level, box)
    return stencil


def _background(image: Image.Image, regions: Sequence[Region]) -> tuple[int, int, int]:
    """White, unless the picture is dark. Bars can outnumber the background's pixels, so the rim has a vote too."""
    pixels = np.asarray(image)
    area = Box.around(region.box for region in regions)
    within, around = commonest_colour(pixels[area.slices]), pixels[area.grown(3, 3).slices]
    rim = commonest_colour(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]]))
    fills_it = (np.abs(pixels[area.slices][::3, ::3].astype(int) - rim).max(axis=2) <= 8).mean() > 0.1
    red, green, blue = (rim if fills_it else within).tolist()
    return (255, 255, 255) if 0.3 * red + 0.59 * green + 0.11 * blue >= MIN_LIGHT_BACKGROUND else (red, green, blue)
