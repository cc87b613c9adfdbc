"""Draw labelled boxes on a photo."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from relook.document.drawing import draw_outline
from relook.errors import InputError
from relook.files.loading import load_picture
from relook.focus.edits import RED
from relook.geometry import Box, Region
from relook.knowledge.results import Passage

MAX_LABEL_LENGTH = 60


def marked(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    drawn, line = picture.copy(), max(2, round(max(picture.size) / 250))
    pen, font = ImageDraw.Draw(drawn), ImageFont.load_default(max(12, round(max(picture.size) / 45)))
    for region in regions:
        draw_outline(drawn, region, RED, line)
    for region in (region for region in regions if region.label):
        label = " ".join(region.label.split())[:MAX_LABEL_LENGTH]
        _, _, width, height = font.getbbox(label)
        x = max(0, min(region.box.x1, picture.width - width - 2 * line))
        y = region.box.y1 - height - 2 * line  # above the box, or inside it where there is no room
        y = y if y >= 0 else region.box.y1
        pen.rectangle((x, y, x + width + 2 * line, y + height + 2 * line), RED)
        pen.text((x + line, y + line), label, "white", font)
    return drawn


def beside(picture: Image.Image, entry: Passage | None) -> Image.Image:
    """Add the entry's picture, if it has one. That goes on the right, so that boxes keep their places."""
    if not (entry and entry.picture):
        return picture
    try:
        other = ImageOps.contain(load_picture(entry.picture), picture.size)
    except InputError:  # the entry is being replaced
        return picture
    gap = max(4, picture.width // 50)
    both = Image.new("RGB", (picture.width + gap + other.width, picture.height), "white")
    both.paste(picture)
    both.paste(marked(other, [Region(entry.title, Box(0, 0, *other.size))]), (picture.width + gap, 0))
    return both
