"""A spreadsheet's column letters and row numbers are its frame, and not a part of the table in it."""

from itertools import pairwise

from relook.geometry import Box
from relook.readers.rules import Rules
from relook.readers.tables.cells import Cell
from relook.readers.text_layer import LineReader

MAX_LETTER_IN_TEXT_HEIGHTS = 1.6
# Lone letters and digits are misread now and then.
MIN_COUNTED_SHARE = 0.6


def without_frame(cells: list[list[Cell]], rules: Rules, read: LineReader, text_height: float) -> list[Box] | None:
    """The words inside the frame, or None if these cells have none. A data frame counts from 0, and has no grid."""
    letters = [Box.around(cell.words) for cell in cells[0][1:] if cell.words]
    numbers = [Box.around(row[0].words) for row in cells[1:] if row[0].words]
    if min(len(letters), len(numbers)) < 2 or len(numbers) < len(cells) - 2:
        return None
    if max(letter.width for letter in letters) > MAX_LETTER_IN_TEXT_HEIGHTS * text_height:
        return None
    if rules.down[Box.around(letters).slices].all(axis=0).sum() < len(letters) - 1:
        return None
    top, side = ([reading.text for reading in read(boxes)] for boxes in (letters, numbers))
    is_lettered = _counts_up([ord(text.upper()[0]) if len(text) == 1 and text.isalpha() else 0 for text in top])
    if not is_lettered or side[0] == "0" or not _counts_up([int(text) if text.isdecimal() else 0 for text in side]):
        return None
    inside = dict.fromkeys(cell for row in cells[1:] for cell in row[1:])
    return [word for cell in inside for word in cell.words if word.cy > letters[0].y2 and word.cx > numbers[0].x2]


def _counts_up(numbers: list[int]) -> bool:
    return sum(b == a + 1 for a, b in pairwise(numbers)) >= MIN_COUNTED_SHARE * (len(numbers) - 1)
