"""A drawn picture, with the truth about its text."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from recipes.charts.plans import Plan, tag_of
from relook.readers.charts.roles.network import Role
from relook.readers.pictures.ink import Pixels

SHARED = 31
"""The panel of text that serves a whole figure."""


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    x: float
    y: float
    """Its middle."""
    length: float
    size: float
    angle: float
    """In degrees, counter-clockwise."""
    role: Role
    panel: int = 0
    wraps: bool = False
    """It goes on from the line before."""

    @classmethod
    def in_colour(
        cls, text: str, x: float, y: float, length: float, size: float, angle: float, colour: Sequence[int]
    ) -> "Line":
        return cls(text.strip(), x, y, length, size, angle, *tag_of(tuple(colour)))

    @property
    def half(self) -> tuple[float, float]:
        """From its middle to its end."""
        angle = math.radians(self.angle)
        return self.length / 2 * math.cos(angle), -self.length / 2 * math.sin(angle)


@dataclass(frozen=True, slots=True)
class Drawing:
    program: str
    png: bytes
    lines: tuple[Line, ...]
    plans: tuple[Plan, ...]
    """For each panel."""

    @classmethod
    def of(cls, program: str, image: Image.Image, lines: Sequence[Line], plans: Sequence[Plan]) -> "Drawing":
        image.convert("RGB").save(file := io.BytesIO(), "PNG", compress_level=1)
        shown = [line for line in lines if line.text and 0 < line.x < image.width and 0 < line.y < image.height]
        return cls(program, file.getvalue(), tuple(_with_wraps(shown, plans)), tuple(plans))

    @property
    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.png))

    @property
    def pixels(self) -> Pixels:
        return np.asarray(self.image)


def _with_wraps(lines: Sequence[Line], plans: Sequence[Plan]) -> list[Line]:
    """A line wraps from the one drawn before it if it lies just under it, and the two are part of one text."""
    texts = [text for plan in plans for text in (*plan.categories, *plan.series, plan.x_title, plan.y_title)]
    found = list(lines[:1])
    for line in lines[1:]:
        last = found[-1]
        is_under = 0.7 * line.size < line.y - last.y < 1.8 * line.size
        is_under &= abs(line.x - last.x) < (line.length + last.length) / 2
        is_one = line.role == last.role and any(f"{last.text} {line.text}" in text for text in texts)
        found.append(replace(line, wraps=line.wraps or (is_under and is_one)))
    return found
