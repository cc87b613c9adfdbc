"""Draw a layout on its picture, to check it by eye."""

from PIL import Image, ImageDraw

from relook.layout.result import Layout


def draw_layout(picture: Image.Image, layout: Layout) -> Image.Image:
    drawn = picture.convert("RGB")
    pen = ImageDraw.Draw(drawn)
    width = max(2, max(picture.size) // 700)
    parts = [(layout.rows, "#0072e6"), (layout.columns, "#e60000"), (layout.categories + layout.panels, "#e60000")]
    for regions, colour in parts:
        for box in (region.box for region in regions if region.box.area):
            pen.rectangle((box.x1, box.y1, box.x2 - 1, box.y2 - 1), outline=colour, width=width)
    return drawn
