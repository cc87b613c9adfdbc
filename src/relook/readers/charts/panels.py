"""Read a figure of several plots: find each plot's body, then give it the ticks and the title around it."""

import cv2
import numpy as np

from relook.document.layout import Layout
from relook.geometry import Box, Region
from relook.readers.charts.bodies import find_bodies, is_round
from relook.readers.ink import FLAT_TOLERANCE, Ink, Pixels, difference, opened, page_colour
from relook.readers.transcribe import read_boxes
from relook.readers.words import Marks, group_lines

# The plots of a figure cover at least this much of the area that they spread over.
MIN_COVERED_SHARE = 0.35
MIN_STRAIGHT_SHARE = 0.55
CAPTION_REACH = 0.11  # of a pie's diameter
TICK_REACH_IN_TEXT_HEIGHTS = 2
LABEL_REACH_IN_TEXT_HEIGHTS = 2.2
# With no frame, points may lie this far over the top gridline.
MAX_POINTS_REACH_IN_TEXT_HEIGHTS = 5


def read_panels(ink: Ink, marks: Marks) -> Layout | None:
    bodies, others = find_bodies(ink)
    outside = [box for box in others if not any(body.holds_centre_of(box) for body in bodies)]
    pies = [body for body in bodies if is_round(body, ink)]
    if len(bodies) < 2 or not (len(pies) >= len(bodies) / 2 or _are_plots(bodies, outside, marks, ink)):
        return None
    bodies = in_reading_order([_with_captions(body, outside) if body in pies else body for body in bodies])
    outside = [box for box in outside if not any(body.holds_centre_of(box) for body in bodies)]
    titles = [_title_lines(body, bodies, outside, ink) for body in bodies]
    top_row = [title for body, title in zip(bodies, titles, strict=True) if body.y1 < bodies[0].cy]
    if not any(top_row):  # then text between two plots is the upper one's axis name
        titles = [[] for _ in bodies]
    boxes = _with_their_text(bodies, titles, outside, ink.text_height)
    readings = iter(read_boxes(ink, [line for title in titles for line in title]))
    labels = [" ".join(next(readings).text for _ in title).strip() for title in titles]
    panels = tuple(Region(label, box.grown(2, 2)) for label, box in zip(labels, boxes, strict=True))
    return Layout(kind="subplots", confidence=0.7 + 0.3 * float(np.mean([bool(x) for x in labels])), panels=panels)


def _with_captions(pie: Box, words: list[Box]) -> Box:
    """They stand close round the rim, where a title would not."""
    near = pie.grown(round(CAPTION_REACH * pie.width), round(CAPTION_REACH * pie.height))
    return Box.around([near, *(word for word in words if word.x_overlap(near) > 0 and near.y1 < word.cy < near.y2)])


def _are_plots(bodies: list[Box], outside: list[Box], marks: Marks, ink: Ink) -> bool:
    """Bars with no axis, and a table's stripes, are separate drawings too; but they hold one fill, or just text."""
    if sum(body.area for body in bodies) < MIN_COVERED_SHARE * Box.around(bodies).area:
        return False

    def is_plain(body: Box) -> bool:
        inside = body.grown(-3, -3).slices
        paper = ink.pixels[inside][ink.is_paper[inside]]
        edges = cv2.countNonZero(ink.mask[inside])
        text = sum(cv2.countNonZero(marks.mask[word.slices]) for word in marks.words if body.holds_centre_of(word))
        one_fill = len(paper) > 0.5 * body.area and np.ptp(paper[::7], axis=0).max() <= FLAT_TOLERANCE
        return bool(one_fill and text >= 0.8 * edges - body.width - body.height)

    def has_ticks(body: Box) -> bool:
        reach = round(TICK_REACH_IN_TEXT_HEIGHTS * ink.text_height)
        left, below = Box(body.x1 - reach, body.y1, body.x1, body.y2), Box(body.x1, body.y2, body.x2, body.y2 + reach)
        return all(sum(bool(word.clip(side).area) for word in outside) >= 2 for side in (left, below))

    def is_picture(body: Box) -> bool:
        is_oblong = (difference(ink.pixels[body.slices], page) > FLAT_TOLERANCE)[[2, -3]].mean() > 0.9
        return bool(is_oblong and ink.is_paper[body.slices].mean() < 0.5)

    page = page_colour(ink.pixels)
    ticked = sum(has_ticks(body) and _has_straight_side(body, ink, page) for body in bodies)
    pictorial = sum(map(is_picture, bodies))
    return (ticked > 0 or pictorial == len(bodies)) and (ticked > len(bodies) / 2 or not all(map(is_plain, bodies)))


def _has_straight_side(body: Box, ink: Ink, page: Pixels) -> bool:
    """An axis, a gridline or the edge of a fill runs along its foot, as nothing in a photograph does."""
    foot = Box(body.x1, body.y2 - round(TICK_REACH_IN_TEXT_HEIGHTS * ink.text_height), body.x2, body.y2 + 2)
    marked = difference(ink.pixels[foot.slices], page) > FLAT_TOLERANCE
    return bool((marked[:-2] & ~marked[2:]).mean(axis=1).max(initial=0) > MIN_STRAIGHT_SHARE)


def in_reading_order(bodies: list[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for body in sorted(bodies, key=lambda box: box.y1):
        if rows and body.y1 < rows[-1][0].y1 + 0.5 * min(rows[-1][0].height, body.height):
            rows[-1].append(body)
        else:
            rows.append([body])
    return [body for row in rows for body in sorted(row)]


def _title_lines(body: Box, bodies: list[Box], words: list[Box], ink: Ink) -> list[Box]:
    """The line just over a body, unless it hangs from the body above; and any line of its own size over that."""
    text_height = ink.text_height
    ceiling = max((other.y2 for other in bodies if other.y2 <= body.y1 and other.x_overlap(body) > 0), default=None)
    zone = Box(body.x1, ceiling or 0, body.x2, body.y1)
    title: list[Box] = []
    lines = group_lines((word for word in words if zone.holds_centre_of(word)), text_height)
    # Lone marks are points or the top tick, if there is a line of text too.
    worded = [line for line in lines if any(_is_a_word(box, ink) for box in line)]
    top = body.y1
    if worded and body.y1 - (last := Box.around(worded[-1])).y2 < MAX_POINTS_REACH_IN_TEXT_HEIGHTS * text_height:
        hangs = ceiling is not None and last.y1 - ceiling < body.y1 - last.y2
        while lines[-1] not in worded and not hangs:
            top = Box.around(lines.pop()).y1
    for line in reversed(lines):
        span = Box.around(line)
        gap = (title[0].y1 if title else top) - span.y2
        if span.height < 0.5 * text_height:
            continue
        # The axis name of the plot above is nearer to that plot's ticks than to this one.
        over = min(
            (span.y1 - word.y2 for word in words if word.y2 <= span.y1 and word.x_overlap(body) > 0), default=np.inf
        )
        if ceiling and over < (2 * gap if title else 0.7 * gap):
            break
        if title and (gap > 0.5 * span.height or abs(span.cx - title[0].cx) > text_height):
            break
        if gap > LABEL_REACH_IN_TEXT_HEIGHTS * span.height or (ceiling and span.y1 - ceiling < gap):
            break
        title.insert(0, span)
    return title


def _is_a_word(box: Box, ink: Ink) -> bool:
    """Letters are strokes, where points are solid."""
    inked, side = ink.mask[box.slices], 0.45 * ink.text_height
    return box.width > 1.6 * ink.text_height and bool(opened(inked, side, side).sum() < 0.5 * inked.sum())


def _with_their_text(bodies: list[Box], titles: list[list[Box]], words: list[Box], text_height: float) -> list[Box]:
    """Grow each body over the marks that lie near it, then over those near these: ticks first, then axis names."""
    boxes = [Box.around([body, *title]) for body, title in zip(bodies, titles, strict=True)]
    waiting = [word for word in words if not any(line.holds_centre_of(word) for title in titles for line in title)]
    for _ in range(3):
        grown = list(boxes)
        for word in list(waiting):
            gaps = [_gap(word, box, body, text_height) for box, body in zip(boxes, bodies, strict=True)]
            nearest = int(np.argmin(gaps))
            wider = Box.around([grown[nearest], word])
            clashes = any(wider.clip(body).area > 0.02 * body.area for body in bodies if body != bodies[nearest])
            if gaps[nearest] <= LABEL_REACH_IN_TEXT_HEIGHTS * text_height and not clashes:
                grown[nearest] = wider
                waiting.remove(word)
        boxes = grown
    return boxes


def _gap(word: Box, box: Box, body: Box, text_height: float) -> float:
    """Ticks and axis names stand to the left of a plot and under it, so a mark on another side counts as further."""
    gap = max(-word.x_overlap(box), -word.y_overlap(box), 0)
    if word.y2 < body.y1:
        return np.inf
    return 3 * gap + text_height if word.x1 > body.x2 else gap
