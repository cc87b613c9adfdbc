"""Tell a background of small shapes from print, so that it is neither read nor given as text."""

from dataclasses import replace
from statistics import median

from relook.readers.pictures.ink import page_colour
from relook.readers.pictures.sheet import Sheet
from relook.readers.pictures.transcribe import read_boxes

# Words in any script are mostly wider than this for their height. Lone digits are not, but they can be read.
MAX_SHAPE_RATIO = 1.6
MIN_SHAPES, SHAPES_SAMPLED, MAX_LEGIBLE_SHARE = 80, 20, 0.25

_SIGNS = frozenset("✓✗×•-–—")
_LIKE_SHAPES = frozenset("oODA口")


def without_pattern(sheet: Sheet) -> Sheet:
    """Paint the shapes out, if most of the sheet's marks are shapes that do not read as letters."""
    marks = sheet.marks.words
    shapes = [box for box in marks if box.width < MAX_SHAPE_RATIO * box.height]
    if len(shapes) < max(MIN_SHAPES, len(marks) / 2):
        return sheet
    sample = read_boxes(sheet.ink, shapes[:: len(shapes) // SHAPES_SAMPLED], sheet.is_small_print)
    sure = [read.text for read in sample if read.score > 0.9 and read.text not in _LIKE_SHAPES]
    if sum(text in _SIGNS or text.isalnum() for text in sure) > MAX_LEGIBLE_SHARE * len(sample):
        return sheet
    pixels, size, paper = sheet.pixels.copy(), median(box.height for box in shapes), page_colour(sheet.pixels)
    runs = [box for box in marks if box.width >= MAX_SHAPE_RATIO * box.height and box.height < 1.3 * size]
    readings = zip(runs, read_boxes(sheet.ink, runs, sheet.is_small_print), strict=True)
    runs = [box for box, read in readings if read.score < 0.9 or len(set(filter(str.isalnum, read.text))) < 2]
    for box in (box for box in (*shapes, *runs) if box.height < 1.3 * size):
        pixels[box.grown(2, 2).slices] = paper
    return replace(sheet, pixels=pixels)
