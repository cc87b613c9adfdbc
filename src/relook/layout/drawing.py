"""Draw a layout on its picture, to check it by eye."""

from PIL import Image, ImageDraw

from relook.geometry import Region
from relook.layout.result import Layout

_BLUE, _RED = (0, 114, 230), (230, 0, 0)


def draw_layout(picture: Image.Image, layout: Layout) -> Image.Image:
    drawn = picture.convert("RGB")
    for found in (layout, *layout.others):
        for regions, colour in ((found.rows, _BLUE), (found.columns + found.categories + found.panels, _RED)):
            for region in regions:
                draw_outline(drawn, region, colour, max(2, min(picture.size) // 600))
    return drawn


def draw_outline(picture: Image.Image, region: Region, colour: tuple[int, int, int], width: int) -> None:
    pen = ImageDraw.Draw(picture)
    if region.corners:
        pen.line([*region.corners, *region.corners[:2]], colour, width, joint="curve")
    elif region.box.area:
        pen.rectangle((region.outline[0], region.outline[2]), outline=colour, width=width)
