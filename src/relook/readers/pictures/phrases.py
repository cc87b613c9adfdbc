"""A picture's ink as words and rules. Long lines are read only when they are wanted, since OCR is the slow part."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Pixels, components, runs
from relook.readers.pictures.sheet import Sheet
from relook.readers.pictures.transcribe import read_boxes
from relook.readers.pictures.words import tightened
from relook.readers.printed import Print, Segments, Word, as_phrase, joined_rules, lines_of, phrase_runs
from relook.readers.structure.features import LONG_IN_TEXT_HEIGHTS

# Lower than this is a dot, an accent or a dash; taller may be two lines that touch.
MIN_LETTER_IN_TEXT_HEIGHTS, MAX_LINE_IN_TEXT_HEIGHTS = 0.55, 1.9
MAX_FILL_EDGE = 9  # pixels
MIN_BOLD_RATIO = 1.2
UNREAD = -1.0
"""The confidence of a phrase that OCR has not been shown."""

_HANGS = re.compile(r"[gjpqy,;()\[\]/$Q|@_]")
_RISES = re.compile(r"[^acegmnopqrsuvwxyz.,:;~+=<>×*•·_ −–—-]")


def ink_print(sheet: Sheet, known_down: Segments | None = None) -> Print:
    """`known_down` takes the place of the upright rules that are seen."""
    height, mask = sheet.text_height, sheet.marks.mask
    across, down = _segments(sheet.rules.across), _segments(np.ascontiguousarray(sheet.rules.down.T))
    marks = sheet.marks.words
    if known_down is not None:
        down, marks = known_down, [part for box in marks for part in _cut_at(known_down, box, mask)]
    boxes = _with_their_marks([line for box in marks for line in _unstacked(box, mask, height)], height)
    words = [_measured(box, mask, height) for box in boxes]
    words = [words[at] for line in lines_of(words) for at in line]
    groups = [[words[at] for at in run] for run in phrase_runs(words, down)]
    phrases = [as_phrase(group)._replace(text="") for group in groups]
    short = [at for at, phrase in enumerate(phrases) if phrase.box.width < 1.2 * LONG_IN_TEXT_HEIGHTS * height]
    parted = []
    for phrase, group in zip(read_phrases(sheet, phrases, short), groups, strict=True):
        texts = phrase.text.split()
        if len(group) == len(texts) > 1:  # numbers that stand close are told apart only once they are read
            read = (w._replace(confidence=phrase.confidence, weakest=phrase.weakest) for w in group)
            parted += [_refined(word._replace(text=text), height) for word, text in zip(read, texts, strict=True)]
        elif texts or phrase.confidence == UNREAD or phrase.box.width > 1.5 * height:
            parted.append(_refined(phrase, height))
    return Print.of(parted, across, down)


def read_phrases(sheet: Sheet, phrases: Sequence[Word], wanted: Collection[int]) -> list[Word]:
    """Return all the phrases, after reading those that are wanted."""
    places, read = [at for at in wanted if phrases[at].confidence == UNREAD], list(phrases)
    readings = read_boxes(sheet.ink, [phrases[at].box for at in places], sheet.is_small_print)
    for at, reading in zip(places, readings, strict=True):
        read[at] = phrases[at]._replace(text=reading.text, confidence=reading.score, weakest=reading.weakest)
    return read


def with_weights(phrases: Sequence[Word], sheet: Sheet) -> list[Word]:
    """Mark as bold the phrases whose strokes are clearly thicker, for their size, than those of most of the text."""

    def thickness(word: Word) -> float:
        strokes = sheet.ink.contrast[word.box.grown(1, 1).slices].astype(np.float32)
        outline = np.abs(np.diff(strokes, axis=0)).sum() + np.abs(np.diff(strokes, axis=1)).sum()
        return float(strokes.sum() / max(outline, 1) / max(word.size / sheet.text_height, 1) ** 0.5)

    weights = [thickness(word) for word in phrases]
    usual = np.median(np.repeat(weights, [len(word.text) + 1 for word in phrases])) if phrases else 0
    are_bold = (bool(weight > MIN_BOLD_RATIO * usual) for weight in weights)
    return [word._replace(is_bold=is_bold) for word, is_bold in zip(phrases, are_bold, strict=True)]


def _segments(mask: Pixels) -> Segments:
    pieces = []
    for box in components(mask):
        if box.height <= MAX_FILL_EDGE:
            pieces.append((box.cy, box.x1, box.x2))
            continue
        for top, bottom in runs(mask[box.slices].mean(axis=1) > 0.3):
            along = runs(mask[box.y1 + top : box.y1 + bottom, box.x1 : box.x2].any(axis=0))
            pieces += [(box.y1 + (top + bottom) / 2, box.x1 + start, box.x1 + stop) for start, stop in along]
    return joined_rules(pieces)


def _cut_at(down: Segments, box: Box, mask: Pixels) -> list[Box]:
    """Cut the box wherever a rule runs through a blank in it."""
    cuts = [round(x) for x, top, bottom in down.tolist() if box.x1 + 1 < x < box.x2 - 1 and top < box.cy < bottom]
    cuts = [x for x in cuts if not mask[box.y1 : box.y2, x - 1 : x + 2].any(axis=0).all()]
    parts = (tightened(box._replace(x1=left, x2=right), mask) for left, right in pairwise([box.x1, *cuts, box.x2]))
    return list(filter(None, parts))


def _unstacked(box: Box, mask: Pixels, height: float) -> Iterator[Box]:
    """A tail that touches the line below makes one mark of two lines."""
    if box.height > MAX_LINE_IN_TEXT_HEIGHTS * height:
        inked, least = mask[box.slices].sum(axis=1), round(0.75 * height)
        waist = least + int(inked[least:-least].argmin())
        if inked[waist] < 0.15 * min(inked[:waist].max(), inked[waist:].max()):
            halves = box._replace(y2=box.y1 + waist), box._replace(y1=box.y1 + waist)
            for half in filter(None, (tightened(half, mask) for half in halves)):
                yield from _unstacked(half, mask, height)
            return
    yield box


def _with_their_marks(boxes: Sequence[Box], height: float) -> list[Box]:
    """A dot or an accent joins the word that it lies on or by. A dash stands alone."""
    words = [box for box in boxes if box.height >= MIN_LETTER_IN_TEXT_HEIGHTS * height]
    edges, alone = np.array(words).reshape(-1, 4).T, []
    for mark in (box for box in boxes if box.height < MIN_LETTER_IN_TEXT_HEIGHTS * height):
        dx = np.maximum(edges[0] - mark.x2, mark.x1 - edges[2]).clip(0)
        dy = np.maximum(edges[1] - mark.y2, 2 * (mark.y1 - edges[3])).clip(0)
        distances = np.where((dx < 0.75 * height) & (dy < 0.4 * height), dx + 2 * dy, np.inf)
        is_dash = mark.width >= 1.4 * mark.height
        is_dash &= not np.isfinite(distances).any() or mark.cy < edges[3, distances.argmin()] - 0.1 * height
        if np.isfinite(distances).any() and not (is_dash and dx[distances.argmin()] > 0):
            at = int(distances.argmin())
            words[at] = Box.around([words[at], mark])
        elif is_dash or min(mark.width, mark.height) > 0.25 * height:
            alone.append(mark)
    return words + alone


def _measured(box: Box, mask: Pixels, height: float) -> Word:
    """Before it is read, its baseline is where most of its ink stops."""
    if box.height < MIN_LETTER_IN_TEXT_HEIGHTS * height:
        return Word("", box, box.cy + 0.45 * height, height, confidence=UNREAD)
    inked = mask[box.slices].sum(axis=1)
    size = max(int(np.flatnonzero(inked >= 0.4 * inked.max())[-1]) + 1, 0.72 * box.height)
    size = box.height if box.height < 1.1 * height and size > 0.85 * box.height else size
    return Word("", box, box.y1 + size, size if size > 0.85 * height else height, confidence=UNREAD)


def _refined(word: Word, height: float) -> Word:
    """Measure it again, since its text shows how much of its height lies above the baseline."""
    if not word.text or word.box.height < MIN_LETTER_IN_TEXT_HEIGHTS * height:
        return word
    baseline = word.baseline if _HANGS.search(word.text) else word.box.y2
    size = (baseline - word.box.y1) * (1 if _RISES.search(word.text) else 1.35)
    return word._replace(baseline=baseline, size=max(size, 0.6 * height))
