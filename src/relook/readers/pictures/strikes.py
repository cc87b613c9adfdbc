"""Find the words that a line strikes out, such as an old price, and read them apart from their neighbours."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Pixels, components, opened, runs
from relook.readers.pictures.sheet import Sheet
from relook.readers.pictures.transcribe import read_boxes
from relook.readers.pictures.words import tightened
from relook.readers.printed import Word
from relook.readers.struck import struck_through

# In heights of the word's capitals. No letter has so long a bar.
MIN_LENGTH, MAX_THICKNESS, MIN_SPACE = 1.3, 0.22, 0.2
# Letters stand over and under this share of a strike's length. Nothing does so round a dash or an underline.
MIN_CROSSED_SHARE = 0.3
MIN_SHARE_OF_CONTRAST = 0.8

_BARRED_LETTERS = re.compile("[-–—+=. 4eAHft]{2,}")


def with_strikes(phrase: Word, sheet: Sheet) -> Word:
    """If a line strikes out some of the phrase, read it again in pieces, with the line taken away."""
    if not phrase.text:
        return phrase
    reach = phrase.box.grown(round(phrase.size), 1).clip(sheet.ink.frame)
    mask, contrast = sheet.ink.mask[reach.slices], sheet.ink.contrast[reach.slices]
    lines = components(opened(mask, MIN_LENGTH * phrase.size, 1))
    strikes = sorted(line for line in lines if _is_a_strike(line, mask, phrase.size) and _is_even(line, contrast))
    if not strikes:
        return phrase
    # The bars of letters such as those of "44" may touch, and so make a line.
    boxes = [line.moved(reach.x1, 0)._replace(y1=phrase.box.y1, y2=phrase.box.y2) for line in strikes]
    crossed = dict(zip(strikes, read_boxes(sheet.ink, boxes, sheet.is_small_print), strict=True))
    if not (strikes := [line for line in strikes if not _BARRED_LETTERS.fullmatch(crossed[line].text)]):
        return phrase
    mask, contrast = mask.copy(), contrast.copy()
    for line in strikes:
        for plane in (mask, contrast):
            plane[line.slices] = np.minimum(plane[line.y1 - 1, line.x1 : line.x2], plane[line.y2, line.x1 : line.x2])
    whole = phrase.box.moved(-reach.x1, -reach.y1)
    cuts = [whole.x1, *(x for line in strikes for x in (line.x1, line.x2)), whole.x2]
    parts = (tightened(whole._replace(x1=left, x2=right), mask) for left, right in pairwise(cuts))
    pieces = {at: box for at, box in enumerate(parts) if box}
    ink = replace(sheet.ink, mask=mask, contrast=contrast)
    texts = []
    for at, reading in zip(pieces, read_boxes(ink, list(pieces.values()), sheet.is_small_print), strict=True):
        if at % 2 == 0:
            texts.append(reading.text)
        else:  # it lies under a strike, and a letter's own bar may have been taken away with that
            surest = max(reading, crossed[strikes[at // 2]], key=lambda each: each.weakest)
            texts.append(struck_through(surest.text).strip())
    return phrase._replace(text=" ".join(filter(None, texts)))


def _is_even(line: Box, contrast: Pixels) -> bool:
    """Blurred letters touch too, but only faintly."""
    along = contrast[line.grown(-1, 0).slices].max(axis=0)
    return bool(along.min() >= MIN_SHARE_OF_CONTRAST * np.median(along))


def _is_a_strike(line: Box, mask: Pixels, size: float) -> bool:
    """A strike is thin, and runs through letters and the gaps between them, from one space to another."""
    space, span = max(2, round(MIN_SPACE * size)), slice(line.x1, line.x2)
    if line.height > max(2, MAX_THICKNESS * size) or line.x1 < space or line.x2 > mask.shape[1] - space:
        return False
    over, under = np.any(mask[: max(line.y1 - 1, 0)], axis=0), np.any(mask[line.y2 + 1 :], axis=0)
    is_crossed = min(over[span].mean(), under[span].mean()) > MIN_CROSSED_SHARE
    inked = np.any(mask[1:-1], axis=0)
    is_whole = not inked[line.x1 - space : line.x1].any() and not inked[line.x2 : line.x2 + space].any()
    return bool(is_crossed and is_whole and len(runs((over | under)[span])) >= max(2, 0.4 * line.width / size))
