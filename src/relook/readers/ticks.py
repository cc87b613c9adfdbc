"""Check boxes and radio buttons: their state from their ink, and the label that each belongs to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from relook.geometry import Box
from relook.readers.printed import TICKED, UNTICKED, Print, Word, as_phrase, lines_of

# In heights of the label's capitals.
MIN_SIDE, MAX_SIDE, MAX_LABEL_GAP = 0.7, 3.5, 4
MIN_PIXELS, MAX_LETTER = 10, 18  # pixels
MIN_OUTLINE_SHARE, MIN_TICK_SHARE = 0.85, 0.07

_GLYPHS = {"☐": UNTICKED, "☑": TICKED, "☒": TICKED, "◉": TICKED, "⦿": TICKED}
# These are bullets too, unless the page has their counterpart.
_EMPTY, _FULL = frozenset("□○◯❑"), frozenset("■●")


class Tick(NamedTuple):
    box: Box
    is_ticked: bool


def state_of_square(ink: np.ndarray) -> bool | None:
    """Say whether the hollow square in this mask, which is cut close, is marked. Any other shape gives None."""
    height, width = ink.shape
    if min(height, width) < MIN_PIXELS or not 0.5 < width / height < 1.6 or ink.mean() > 0.8:
        return None
    if min(height, width) <= MAX_LETTER:  # each side must be one straight line, or it may be an O or a D
        sides = [edge[:2].mean(axis=1).max() for edge in (ink, ink[::-1], ink.T, ink.T[::-1])]
    else:
        sides = [edge[: round(0.14 * len(edge))].any(axis=0).mean() for edge in (ink, ink[::-1], ink.T, ink.T[::-1])]
    inside = ink[round(0.25 * height) : round(0.75 * height), round(0.25 * width) : round(0.75 * width)]
    return bool(inside.mean() > MIN_TICK_SHARE) if min(sides) > MIN_OUTLINE_SHARE else None


def state_of_ring(ink: np.ndarray) -> bool | None:
    """Say whether the circle in this mask is marked. Any other shape gives None."""
    height, width = ink.shape
    if min(height, width) < MIN_PIXELS or not 0.88 < width / height < 1.14 or ink.mean() > 0.8:
        return None
    ys, xs = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    radii = np.hypot(xs, ys)
    sectors = (np.arctan2(ys, xs)[ink & (radii > 0.8) & (radii < 1.15)] * 8 / np.pi).round() % 16
    is_ring = len(np.unique(sectors)) == 16 and not ink[radii > 1.25].any()
    return bool(ink[radii < 0.45].mean() > MIN_TICK_SHARE) if is_ring else None


def with_ticks(words: Sequence[Word], ticks: Sequence[Tick]) -> list[Word]:
    """Give each check box one of two glyphs, in place of whatever was printed in it."""
    glyphs = _GLYPHS
    marks = [word for word in words if word.text in _EMPTY or word.text in _FULL or word.text in _GLYPHS]
    if any(_GLYPHS.get(mark.text) == TICKED for mark in marks):
        glyphs = glyphs | dict.fromkeys(_EMPTY, UNTICKED)
    for line in lines_of(marks):
        if (texts := {marks[at].text for at in line}) & _EMPTY and texts & _FULL:
            glyphs = glyphs | dict.fromkeys(_EMPTY, UNTICKED) | dict.fromkeys(_FULL, TICKED)
    if not marks and not ticks:
        return list(words)
    boxed = [word for word in words if word.text in glyphs]
    words = [w for w in words if w.text not in glyphs and not (len(w.text) < 3 and _is_in(w.box, ticks))]
    typed = [Tick(w.box, glyphs[w.text] == TICKED) for w in boxed if not _is_in(w.box, ticks)]
    return [*words, *(_as_word(tick, words) for tick in (*ticks, *typed))]


def is_beside_a_label(box: Box, words: Sequence[Word]) -> bool:
    """A word of a fitting size stands level with it, close by."""
    level = (w for w in words if w.box.y_overlap(box) > w.size / 2 and MIN_SIDE < box.height / w.size < MAX_SIDE)
    return any(-1 <= -word.box.x_overlap(box) < MAX_LABEL_GAP * word.size for word in level)


def with_labels(page: Print) -> Print:
    """Make one phrase of each check box and its label, with the box first. One with no label stays alone."""
    if not any(phrase.text in (TICKED, UNTICKED) for phrase in page.phrases):
        return page
    phrases = []
    for places in lines_of(page.phrases):
        line = [page.phrases[at] for at in places]
        options = [{at: at + step for at in range(len(line)) if _is_label(line, at, step)} for step in (1, -1)]
        # In "Yes ☐ No ☐" each box has a word before it, and in "☐ Yes ☐ No" each has one after it.
        labels = max(options, key=len)
        for at, phrase in enumerate(line):
            if at in labels:
                label = line[labels[at]]
                phrases.append(as_phrase([label, phrase])._replace(text=f"{phrase.text} {label.text}", has_lead=False))
            elif at not in labels.values():
                phrases.append(phrase)
    return replace(page, phrases=sorted(phrases, key=lambda phrase: phrase.middle))


def is_option(text: str) -> bool:
    """It is a check box with its label."""
    return text.startswith((f"{TICKED} ", f"{UNTICKED} "))


def _is_label(line: Sequence[Word], at: int, step: int) -> bool:
    if line[at].text not in (TICKED, UNTICKED) or not 0 <= at + step < len(line):
        return False
    label = line[at + step]
    is_near = -label.box.x_overlap(line[at].box) < MAX_LABEL_GAP * label.size
    return is_near and any(map(str.isalnum, label.text)) and not (step < 0 and label.text.endswith((":", "?")))


def _is_in(box: Box, ticks: Sequence[Tick]) -> bool:
    return any(tick.box.holds_centre_of(box) for tick in ticks)


def _as_word(tick: Tick, words: Sequence[Word]) -> Word:
    """It takes the line and the size of the nearest word that is level with it."""
    box, text = tick.box, TICKED if tick.is_ticked else UNTICKED
    level = (word for word in words if word.box.y_overlap(box) > min(word.size, box.height) / 2)
    near = max(level, key=lambda word: word.box.x_overlap(box) - abs(word.middle - box.cy), default=None)
    if near is None:
        return Word(text, box, box.y2, box.height)
    return near._replace(text=text, box=box, confidence=1.0, weakest=1.0)
