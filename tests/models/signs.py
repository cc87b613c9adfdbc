"""Pictures that even the smallest real model can read."""

from PIL import Image, ImageDraw, ImageFont

from relook.models import Message


def sign(text: str, size: tuple[int, int] = (300, 200)) -> Image.Image:
    picture = Image.new("RGB", size, "white")
    ImageDraw.Draw(picture).text((size[0] / 3, size[1] / 2), text, "black", ImageFont.load_default(110), anchor="mm")
    return picture


def reading_task(text: str, size: tuple[int, int] = (300, 200)) -> list[Message]:
    return [Message("system", ("Answer briefly.",)), Message("user", (sign(text, size), "What number is shown?"))]
