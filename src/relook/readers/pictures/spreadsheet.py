"""A spreadsheet's column letters and row numbers are its frame. Only what lies inside them is the user's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relook.geometry import Box
from relook.readers.pictures.phrases import ink_print
from relook.readers.pictures.proofreading import without_icons
from relook.readers.pictures.sheet import Sheet
from relook.readers.printed import Print, Word, lines_of

# Lone letters and digits are misread now and then, and a filter hides rows.
MIN_COUNTED_SHARE = 0.6
MIN_ROWS, MIN_LETTER_SCORE = 3, 0.9
MAX_ROWS_TRIED = 100


class SheetCells(NamedTuple):
    area: Box
    edges: list[float]
    """Between the columns, where the frame shows them."""

    def read(self, page: Print, sheet: Sheet) -> Print:
        """Keep the words within the frame, and draw the edges all the way down, since a coloured table hides them."""
        if self.edges:
            # A title stands alone on its row, and may run on over the edges.
            words = [word for word in page.phrases if self.area.holds_centre_of(word.box)]
            top = min((words[line[0]].box.y1 for line in lines_of(words) if len(line) > 1), default=self.area.y1)
            down = np.array([(x, top, self.area.y2) for x in self.edges], np.float32)
            # A filter's button fills the gap between two headers, so that they run together.
            is_crossed = any(w.box.x1 < x < w.box.x2 and w.box.cy > top for w in words for x in self.edges)
            page = without_icons(ink_print(sheet, down), sheet) if is_crossed else replace(page, down=down)
        return replace(page, phrases=[word for word in page.phrases if self.area.holds_centre_of(word.box)])


def find_cells(page: Print) -> SheetCells | None:
    """Return None if the page has no spreadsheet's frame. A data frame counts from 0, and has no grid."""
    letters = [w for w in page.phrases if re.fullmatch("[A-Za-z]", w.text) and w.confidence > MIN_LETTER_SCORE]
    numbers = [word for word in page.phrases if word.text.isdecimal()]
    levels = ([w for w in letters if abs(w.middle - lead.middle) < 0.6 * lead.size] for lead in letters)
    for level in sorted(levels, key=len, reverse=True)[:MAX_ROWS_TRIED] if len(numbers) >= MIN_ROWS else ():
        row = sorted(level, key=lambda word: word.box.x1)
        first = row[0].box
        parted = page.down[(page.down[:, 1] < first.y2 + row[0].size) & (first.y1 < page.down[:, 2]), 0]
        is_ruled = (parted > first.x2).sum() >= len(row) - 1 and (parted < first.x1).any()
        if not _counts_up([ord(word.text.upper()) for word in row]):
            continue
        below = [word for word in numbers if word.box.x2 < first.x1 and word.box.cy > first.y2]
        columns = ([w for w in below if w.box.x_overlap(first.box) > 0] for first in below)
        counted = (column for column in columns if _counts_up([int(word.text) for word in column]))
        column = max(counted, key=len, default=[])
        if len(column) >= MIN_ROWS and column[0].text != "0" and (is_ruled or _stands_apart(column, row, page.phrases)):
            left, pitch = max(w.box.x2 for w in column), min(b.middle - a.middle for a, b in pairwise(column))
            right = row[-1].box.cx + max(b.box.cx - a.box.cx for a, b in pairwise(row))
            return SheetCells(Box.rounded(left, first.y2, right, column[-1].box.y2 + 0.3 * pitch), _edges(row, page))
    return None


def _edges(letters: Sequence[Word], page: Print) -> list[float]:
    """Find the edges between the columns, but only if there is one between each two letters."""
    at, top, bottom = page.down.T
    xs = at[(top < letters[0].baseline) & (letters[0].middle < bottom)]
    between = [xs[(a.box.x2 < xs) & (xs < b.box.x1)] for a, b in pairwise(letters)]
    is_whole = all(len(found) and np.ptp(found) < letters[0].size for found in between)
    return [float(found.mean()) for found in between] if is_whole else []


def _counts_up(numbers: Sequence[int]) -> bool:
    steps = sum(0 < b - a <= 2 for a, b in pairwise(numbers))
    return len(numbers) > 1 and steps >= MIN_COUNTED_SHARE * (len(numbers) - 1)


def _stands_apart(column: Sequence[Word], letters: Sequence[Word], phrases: Sequence[Word]) -> bool:
    """Under the letters comes a row of headings. In a table of options A, B and C, the letters are the headings."""
    under = [word for word in phrases if letters[0].middle < word.middle < column[1].middle - word.size]
    return sum(sum(map(str.isalpha, word.text)) > 2 for word in under) > 1
