"""A spreadsheet's column letters and row numbers are its frame. Only what lies inside them is the user's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from relook.readers.printed import Print, Word, lines_of

# Lone letters and digits are misread now and then.
MIN_COUNTED_SHARE = 0.6


def inside_frame(page: Print) -> Print:
    """The page as it is, if it has no such frame. A data frame counts from 0, and has no grid."""
    for line in lines_of(page.phrases):
        letters = [page.phrases[at] for at in line]
        if not _counts_up([ord(w.text.upper()) if len(w.text) == 1 and w.text.isascii() else 0 for w in letters], 65):
            continue
        first, y = letters[0].box, letters[0].middle
        parted = page.down[(page.down[:, 1] < y) & (y < page.down[:, 2]), 0]
        edges = parted[parted < first.x1]
        if not len(edges) or (parted > first.x2).sum() < len(letters) - 1:
            continue
        numbers = [word for word in page.phrases if word.box.cx < edges.max() and word.box.cy > first.y2]
        numbers = [word for word in numbers if word.text.isdecimal()]
        if _counts_up([int(word.text) for word in numbers], 1) and numbers[0].text != "0":
            return replace(page, phrases=_within(page.phrases, edges.max(), first.y2, numbers[-1]))
    return page


def _counts_up(numbers: Sequence[int], least: int) -> bool:
    steps = sum(b == a + 1 and a >= least for a, b in pairwise(numbers))
    return len(numbers) > 1 and steps >= MIN_COUNTED_SHARE * (len(numbers) - 1)


def _within(phrases: Sequence[Word], left: float, top: float, last_number: Word) -> list[Word]:
    bottom = last_number.box.y2 + 2 * last_number.size
    return [word for word in phrases if word.box.cx > left and top < word.box.cy < bottom]
