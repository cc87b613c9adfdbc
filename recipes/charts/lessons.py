"""A page as the network learns from it. Its true lines are spoiled as OCR spoils them, so that no OCR need run."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from recipes.charts.drawings import SHARED, Drawing, Line
from recipes.charts.layouts import alone, dashboard, small_multiples
from recipes.charts.pages import Page
from relook.geometry import Box
from relook.readers.charts.roles.features import Features, features_of
from relook.readers.charts.roles.network import Role
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Pixels

UNKNOWN = -1
MIN_LINES, MAX_LINES = 3, 230


@dataclass(frozen=True, slots=True)
class Lesson:
    features: Features
    roles: Pixels
    shapes: Pixels
    charts: Pixels
    labels: Pixels
    """For each line, the number of its chart, and of the label that it is a line of."""


def lessons_from(drawings: Sequence[Drawing], count: int, seed: int) -> Iterator[Lesson]:
    chance, alike = Random(seed), defaultdict(list)
    for drawing in (drawing for drawing in drawings if len(drawing.plans) == 1):
        alike[drawing.plans[0].paper, drawing.plans[0].size // 2].append(drawing)
    groups = list(alike.values())
    for at in range(count):
        group = chance.choices(groups, list(map(len, groups)))[0]
        if (share := chance.random()) < 0.55:
            page, pixels = alone(drawings[at % len(drawings)], chance)
        else:
            page, pixels = (dashboard if share < 0.88 else small_multiples)(group, chance)
        lines = _spoiled(page.lines, pixels, chance)
        if MIN_LINES <= len(lines) <= MAX_LINES:
            yield _lesson(page, lines, _degraded(pixels, chance), chance)


def _lesson(page: Page, lines: list[Line], pixels: Pixels, chance: Random) -> Lesson:
    looseness, jitter = chance.uniform(0.95, 1.6), chance.choice([0, 0.04, 0.08, 0.12])
    texts = [as_detected(line, looseness, jitter, chance) for line in lines]
    charts = [UNKNOWN if line.panel >= len(page.plans) or line.role == Role.OTHER else line.panel for line in lines]
    return Lesson(
        features_of(texts, pixels),
        np.array([line.role for line in lines]),
        np.array([UNKNOWN if chart == UNKNOWN else page.plans[chart].shape for chart in charts]),
        np.array(charts),
        np.cumsum([not line.wraps for line in lines]),
    )


def as_detected(line: Line, looseness: float, jitter: float, chance: Random) -> TextLine:
    def noise() -> float:
        return chance.gauss(0, jitter) * line.size

    # The detector's box hugs a short word more closely than a long one.
    height = line.size * (1 + (looseness - 1) * min(1, 0.4 + len(line.text) / 10)) + 1.3 * noise()
    dx, dy = replace(line, length=line.length + 0.6 * (height - 0.7 * line.size) + abs(noise())).half
    x, y, angle = line.x + 0.7 * noise(), line.y + 0.7 * noise(), math.radians(line.angle)
    wide, tall = abs(dx) + abs(math.sin(angle)) * height / 2, abs(dy) + abs(math.cos(angle)) * height / 2
    box = Box.rounded(x - wide, y - tall, x + wide, y + tall)
    if len(line.text) < 3 and abs(line.angle) < 60:  # too short for its slant to show
        return TextLine.level(line.text, 1, box)
    return TextLine(line.text, 1, box, (x - dx, y - dy), (x + dx, y + dy), height)


def _spoiled(lines: Sequence[Line], pixels: Pixels, chance: Random) -> list[Line]:
    """Lines are lost, misread, broken and run together. Keys and markers are taken for letters."""
    rate, takes_keys = chance.choice([0, 0.01, 0.03, 0.1]), chance.random() < 0.25
    joins = {Role.LEGEND: chance.choice([0.5, 0.5, 2.5, 4]), Role.X_LABEL: chance.choice([0.5, 0.5, 0.9])}
    found: list[Line] = []
    is_lost = False
    for line in lines:
        line, is_lost = replace(line, wraps=line.wraps and not is_lost), chance.random() < rate
        last = found[-1] if found else line
        gap = abs(line.x - last.x) - (line.length + last.length) / 2
        is_beside = found and last.role == line.role and not line.angle and abs(last.y - line.y) < 0.2 * line.size
        if is_lost:
            continue
        if is_beside and gap < (joins.get(line.role, 0.5) - chance.uniform(0, 0.7)) * line.size:
            left, right = sorted((last, line), key=lambda part: part.x)
            start, stop = left.x - left.length / 2, right.x + right.length / 2
            found[-1] = replace(last, text=f"{left.text} {right.text}", x=(start + stop) / 2, length=stop - start)
        elif line.role == Role.LEGEND and takes_keys and chance.random() < 0.6:
            more = chance.uniform(1, 2.2) * line.size
            found.append(replace(line, x=line.x - more / 2, length=line.length + more))
        elif " " in line.text and not line.angle and chance.random() < rate + 0.02:
            found += _in_two(line)
        elif chance.random() < rate / 2:
            at = chance.randrange(len(line.text))
            found.append(replace(line, text=line.text[:at] + chance.choice("Ol1.-S") + line.text[at + 1 :]))
        else:
            found.append(line)
    ys, xs = np.nonzero(np.ptp(pixels[::5, ::5], axis=2) > 60)
    for _ in range(chance.choice([0, 0, 0, 1, 2, 5, 12]) if found and len(xs) else 0):
        at, size = chance.randrange(len(xs)), chance.choice(found).size * chance.uniform(0.6, 1.6)
        text = "".join(chance.choices("01OoxiAC8yr.", k=chance.choice([1, 1, 1, 2, 4])))
        found.append(Line(text, 5.0 * xs[at], 5.0 * ys[at], 0.6 * size * len(text), size, 0, Role.OTHER, SHARED))
    return found


def _in_two(line: Line) -> list[Line]:
    head, _, tail = line.text.partition(" ")
    lengths = [line.length * len(part) / len(line.text) for part in (head, tail)]
    return [
        replace(line, text=head, x=line.x - (line.length - lengths[0]) / 2, length=lengths[0]),
        replace(line, text=tail, x=line.x + (line.length - lengths[1]) / 2, length=lengths[1], wraps=True),
    ]


def _degraded(pixels: Pixels, chance: Random) -> Pixels:
    if chance.random() < 0.08:
        pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if chance.random() < 0.3:
        pixels = cv2.GaussianBlur(pixels, (3, 3), chance.uniform(0.4, 0.9))
    if chance.random() < 0.2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, chance.randint(40, 90)]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    return pixels
