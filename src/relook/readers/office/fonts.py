"""Measure, wrap and draw text in the font that OpenCV carries, so that boxes are the same on every machine."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from relook.geometry import Box

LINE_SPACING = 1.4
# That font has Latin and Cyrillic letters. A line in another script is drawn in one of the system's fonts.
_OTHER_SCRIPT = re.compile("[^\x00-\u017f\u0400-\u045f\u2010-\u2026€™−≈≤≥]")
_WIDE_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-zenhei.ttc", "msyh.ttc", "Arial Unicode.ttf")
_OTHER_FONTS = ("DejaVuSans.ttf", "seguisym.ttf", "Arial Unicode.ttf", "NotoSans-Regular.ttf")
_FACE = cv2.FontFace("sans")


class TypeStyle(NamedTuple):
    size: int
    weight: int = 400

    @property
    def line_height(self) -> int:
        return round(self.size * LINE_SPACING)


@lru_cache(1 << 16)
def width_of(text: str, style: TypeStyle) -> int:
    if not text:
        return 0
    wide = sum(map(_is_wide, text)) if not text.isascii() else 0
    return int(cv2.getTextSize((0, 0), text, (0, 0), _FACE, *style)[2]) + wide * style.size // 2


def wrapped(text: str, style: TypeStyle, width: int) -> list[tuple[int, str]]:
    """Return each line, with the place in the text at which it starts. A word too long for a line is cut."""
    lines, start, used, space = [], 0, 0, style.size // 3
    for found in _words(text, style, width):
        is_joined = bool(found.start()) and not text[found.start() - 1].isspace()
        word = 0 if found[0] == "\n" else width_of(found[0], style)
        if found[0] == "\n" or (used and used + space + word > width):
            lines.append((start, text[start : found.start()].rstrip()))
            start, used = found.end() if found[0] == "\n" else found.start(), 0
        used += word + (space if used and not is_joined else 0)
    return [*lines, (start, text[start:].rstrip())]


def _words(text: str, style: TypeStyle, width: int) -> Iterator[re.Match[str]]:
    piece = re.compile(rf".{{1,{max(width // style.size, 1)}}}")
    for found in re.finditer(r"\n|\S+", text):
        fits = found[0] == "\n" or (len(found[0]) < width and width_of(found[0], style) <= width)
        yield from [found] if fits else piece.finditer(text, *found.span())


def draw_line(pixels: np.ndarray, text: str, box: Box, style: TypeStyle) -> None:
    """Draw it from the box's top left corner."""
    view = pixels[box.grown(2, 0).slices]
    if not (text.strip() and view.size):
        return
    if _OTHER_SCRIPT.search(text) and (font := _system_font(any(map(_is_wide, text)), style.size)):
        ink = Image.new("L", (max(round(font.getlength(text)), view.shape[1]), view.shape[0]), 255)
        ImageDraw.Draw(ink).text((2, style.size), text, 0, font, anchor="ls")
        np.minimum(view, np.asarray(ink.resize(view.shape[1::-1]))[..., None], out=view)
    else:
        cv2.putText(pixels, text, (box.x1, box.y1 + style.size), (0, 0, 0), _FACE, *style)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@cache
def _system_font(is_wide: bool, size: int) -> ImageFont.FreeTypeFont | None:
    for name in _WIDE_FONTS if is_wide else _OTHER_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return None
