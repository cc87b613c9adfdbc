"""Whole pages: one chart, a dashboard, or a grid of like charts."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from recipes.charts.drawings import SHARED, Drawing
from recipes.charts.pages import Page
from recipes.charts.plans import phrase, random_plan
from recipes.charts.sketches import KINDS, Sketch
from relook.geometry import Box


def _sketch(page: Page, box: Box) -> Box:
    plan = random_plan(page.chance, KINDS, (box.width, box.height))
    Sketch(page, replace(plan, title=plan.title or phrase(page.chance, 1, 3) * page.may(0.7))).draw(box)
    return box


def alone(drawing: Drawing, chance: Random) -> tuple[Page, np.ndarray]:
    page, margin = Page(chance, drawing.plans[0].paper, drawing.plans[0].size), chance.choice([0, 4, 10, 40])
    if page.may(0.25):
        box = _sketch(page, Box(0, 0, chance.randint(300, 1100), chance.randint(200, 560)).moved(margin, margin))
    else:
        box = page.chart(drawing, margin, margin, is_alone=True)
    return page, page.pixels((page.furniture(box) if page.may(0.35) else box).grown(margin, margin))


def dashboard(drawings: Sequence[Drawing], chance: Random) -> tuple[Page, np.ndarray]:
    """`drawings` have one paper, and nearly one size of text."""
    first = drawings[0].plans[0]
    page, gap = Page(chance, first.paper, first.size), chance.choice([0, 4, 8, 12, 24])
    left, y, width = 170 * page.may(0.3), 44 * page.may(0.4), chance.randint(700, 1500)
    has_cards, has_header, boxes = page.may(0.4), y > 0, []
    charted, sketched = chance.choice([0, 0.4, 0.5, 0.6, 0.7, 0.8, 1, 1]), chance.choice([0, 0.7, 1, 1])
    if page.may(0.3):
        page.tiles(Box(left + gap, y + gap, left + width, y + gap + 100))
        y += 105
    for _ in range(chance.choice([1, 2, 2, 2, 3])):
        x, columns, height = left, chance.choice([1, 1, 2, 2, 3, 4]), chance.randint(110, 340)
        for _ in range(columns):
            box = Box(0, 0, round(width / columns * chance.uniform(0.85, 1.15)), height).moved(x + gap, y + gap)
            if not page.may(charted) or len(page.plans) > SHARED - 6:
                chance.choice([page.table] * 6 + [page.tiles, page.prose, page.diagram])(box.grown(-6, -6))
            elif page.may(sketched):
                _sketch(page, box.grown(-4, -3))
            else:
                box = page.chart(chance.choice(drawings), box.x1, box.y1)
            if has_cards:
                page.pen.rectangle(box, outline="#b8b8b8")
            boxes.append(box)
            x = box.x2
        y = max(box.y2 for box in boxes)
    whole = Box.around(boxes).grown(gap, gap)
    if left:
        page.menu(Box(0, 44, left - 10, max(whole.y2, 220)))
    if has_header:
        page.menu(Box(0, 0, whole.x2, 40))
    return page, page.pixels(whole)


def small_multiples(drawings: Sequence[Drawing], chance: Random) -> tuple[Page, np.ndarray]:
    """Panels of one size, which may differ in nothing but their titles and their marks."""
    page = Page(chance, drawings[0].plans[0].paper, drawings[0].plans[0].size)
    rows, columns = chance.choice(
        [(1, 2), (1, 3), (1, 4), (2, 1), (3, 1), (4, 1), (2, 2), (2, 2), (2, 3), (2, 4), (3, 2)]
    )
    width = chance.randint(500, 1400) if columns == 1 else chance.randint(200, 440)
    height, gap = chance.randint(110, 300), chance.choice([2, 4, 8, 16, 50])
    first, is_alike, has_titles = random_plan(chance, KINDS, (width, height)), page.may(0.55), page.may(0.85)
    for at in range(rows * columns):
        plan = first if is_alike else replace(random_plan(chance, KINDS, (width, height)), dice=first.dice)
        box = Box(0, 0, width, height).moved(at % columns * (width + gap) + gap, at // columns * (height + gap) + gap)
        Sketch(page, replace(plan, title=phrase(chance, 1, 3) * has_titles)).draw(box)
    return page, page.pixels(box.grown(gap, gap))
