"""A chart's own words: its title, and the names of its axes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from relook.geometry import Box
from relook.readers.charts.numerals import value_of
from relook.readers.detection import TextLine

MAX_GAP_IN_LINE_HEIGHTS = 3

_TAG = re.compile(r"\(?[a-z]\) ")


@dataclass(frozen=True, slots=True)
class Titles:
    title: tuple[TextLine, ...] = ()
    """With its subtitle."""
    left: tuple[TextLine, ...] = ()
    under: tuple[TextLine, ...] = ()
    right: tuple[TextLine, ...] = ()

    @property
    def texts(self) -> tuple[TextLine, ...]:
        return (*self.title, *self.left, *self.under, *self.right)


def said(lines: Sequence[TextLine]) -> str:
    return " ".join(line.text for line in lines)


def find_titles(box: Box, texts: Sequence[TextLine], others: Sequence[Box] = ()) -> Titles:
    """`box` holds the plot with its ticks and labels, `texts` have no part yet, and `others` are other plots."""
    words = [t for t in texts if sum(map(str.isalpha, t.text)) > 1 and value_of(t.text) is None]
    words = [text for text in words if not any(other.holds_centre_of(text.box) for other in others)]

    def is_near(gap: float, text: TextLine) -> bool:
        return gap < MAX_GAP_IN_LINE_HEIGHTS * text.height

    turned = [t for t in words if abs(t.angle) > 75 and box.y1 < t.box.cy < box.y2]
    left = [t for t in turned if t.box.cx < box.x1 + t.height and is_near(box.x1 - t.box.x2, t)]
    right = [t for t in turned if t.box.cx > box.x2 - t.height and t.box.x1 - box.x2 < 2 * t.height]
    level = [t for t in words if t.is_level and t.box.x_overlap(box) > 0.6 * min(t.box.width, box.width)]
    below = sorted((t for t in level if t.box.cy > box.y2 - 0.5 * t.height), key=lambda text: text.box.y1)
    under = [t for t in below[:1] if t.box.y1 - box.y2 < 1.5 * t.height and abs(t.box.cx - box.cx) < 0.12 * box.width]
    tags = [
        t
        for t in below[:3]
        if _TAG.match(t.text) and t.box.y1 - box.y2 < 4 * t.height and abs(t.box.cx - box.cx) < 0.2 * box.width
    ]
    # Over the top tick, the plot's box has room to spare, in which the title may lie.
    above = sorted((t for t in level if t.box.cy < box.y1 + 0.2 * box.height), key=lambda text: -text.box.y2)
    above = [text for text in above if not any(_hangs_from(other, text) for other in others)]
    title: list[TextLine] = []
    for text in above:
        edge = title[0].box.y1 if title else box.y1
        is_placed = abs(text.box.cx - box.cx) < 0.15 * box.width or text.box.x1 < box.x1 + 0.15 * box.width
        if len(title) == 3 or edge - text.box.y2 > (1.0 if title else MAX_GAP_IN_LINE_HEIGHTS + 1) * text.height:
            break
        if is_placed and not (tags and _TAG.match(text.text)):
            title.insert(0, text)
    return Titles(
        (*tags[:1], *title),
        tuple(sorted(left, key=lambda t: t.box.x1)[-2:]),
        tuple(t for t in under if t not in tags),
        tuple(right[:1]),
    )


def _hangs_from(plot: Box, text: TextLine) -> bool:
    """As the name of its axis does."""
    return plot.x_overlap(text.box) > 0 and -0.5 * text.height < text.box.y1 - plot.y2 < 0.6 * text.height


def captions_under(boxes: Sequence[Box], texts: Sequence[TextLine]) -> list[str]:
    """For each plot, the line such as "(a) Small models" that stands under it. Empty unless they all stand so."""
    tags = [text for text in texts if text.is_level and _TAG.match(f"{text.text} ")]
    found = []
    for box in boxes:
        below = (
            t for t in tags if box.x1 - t.height < t.box.x1 < box.x2 and -0.3 < (t.box.cy - box.y2) / box.height < 0.6
        )
        if not (tag := min(below, key=lambda text: abs(text.box.cy - box.y2), default=None)):
            return []
        rest = (
            t
            for t in texts
            if t.box.y_overlap(tag.box) > tag.height / 2 and tag.box.cx < t.box.x1 < tag.box.x2 + tag.height
        )
        found.append(said([tag, *rest]))
    return found if len(set(found)) == len(boxes) > 1 else []


def title_within(box: Box, texts: Sequence[TextLine]) -> str:
    """Beside a tall bar, a title may stand lower than the top of the plot."""
    top = box._replace(y2=box.y1 + box.height // 4)
    words = [t for t in texts if t.is_level and top.holds_centre_of(t.box) and sum(map(str.isalpha, t.text)) > 3]
    return max(words, key=lambda text: text.height).text if words else ""
