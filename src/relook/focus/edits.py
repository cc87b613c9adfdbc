"""The three effects. Each takes the regions to focus on and all regions of their kind, and returns a new picture."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from relook.document.drawing import draw_outline
from relook.geometry import Box, Region
from relook.readers.ink import commonest_colour

Effect = Callable[[Image.Image, Sequence[Region], Sequence[Region]], Image.Image]

RED = (255, 0, 0)
HIGHLIGHT_OPACITY = 50  # of 255, as in the paper
# Backgrounds at least this light (of 255) are masked in white, as in the paper.
MIN_LIGHT_BACKGROUND = 160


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
