"""Draw regions on their picture, to check them by eye."""

from collections.abc import Iterable

from PIL import Image, ImageDraw

from relook.geometry import Region

Colour = tuple[int, int, int]
BLUE, RED, GREEN, GREY = (0, 114, 230), (230, 0, 0), (0, 150, 70), (150, 150, 150)


def with_outlines(picture: Image.Image, regions: Iterable[tuple[Region, Colour]]) -> Image.Image:
    drawn = picture.convert("RGB")
    for region, colour in regions:
        draw_outline(drawn, region, colour, max(2, min(picture.size) // 600))
    return drawn


def draw_outline(picture: Image.Image, region: Region, colour: Colour, width: int) -> None:
    pen = ImageDraw.Draw(picture)
    if region.corners:
        pen.line([*region.corners, *region.corners[:2]], colour, width, joint="curve")
    elif region.box.area:
        pen.rectangle((region.outline[0], region.outline[2]), outline=colour, width=width)
