"""Make elements of a page's blocks."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from relook.document.elements import Cell, Element, Field, Part, Table, Text, TextRole
from relook.document.layout import UNREADABLE
from relook.geometry import Box, Region
from relook.readers.assembly.bills import with_bill
from relook.readers.assembly.fields import entries_in, option
from relook.readers.printed import BULLETS, Word, in_writing_order, lines_of
from relook.readers.struck import without_struck
from relook.readers.structure.blocks import Blocks
from relook.readers.structure.grid import Grid
from relook.readers.structure.network import Role, chance_of_whole
from relook.readers.ticks import is_option

CERTAIN_READING, CERTAIN_CELL = 0.8, 0.95
# OCR is right more often than it says: of letters that it scores 0.6, about four in five are right.
WEAKEST_LETTER_POWER = 0.4
# A heading in capitals, or in bold, ranks as if it were this much larger. One in italics ranks as smaller.
CAPITALS_WORTH, BOLD_WORTH = 1.06, 1.03

_TEXT_ROLES: dict[Role, TextRole] = {Role.HEADING: "heading", Role.ITEM: "item", Role.FORMULA: "formula"}
_IDEOGRAPHS_APART = re.compile(r"(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")
_BROKEN_WORD = re.compile(r"([^\W\d]*[^\W\d])-\n([^\W\d]+)")
_ITEM_MARKER = re.compile(r"[^\w\s(\[\"“‘$]|o |[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]+)[.)\]]")


def elements_of(blocks: Blocks, phrases: Sequence[Word]) -> list[Element]:
    """A block with no text, such as prose that was not read, is left out."""

    def words_at(places: Sequence[int]) -> list[Word]:
        return [phrases[at] for at in places]

    elements: list[Element] = [element for grid in blocks.tables for element in _table(grid, phrases)]
    for label, value, change in blocks.fields:
        words, name = words_at(label + value + change), text_of(words_at(label)).rstrip(": ")
        text, struck = without_struck(text_of(words_at(value)).lstrip(": "))
        field = Field(box=_box(words), confidence=_confidence(words), label=name, text=text, struck=struck)
        elements += [replace(field, change=text_of(words_at(change)))] if name and text else _prose(words, Role.TEXT)
    printed = " ".join(phrase.text for phrase in phrases).lower()
    elements += [element for role, places in blocks.texts for element in _prose(words_at(places), role, printed)]
    return with_bill(elements, phrases)


def text_of(words: Sequence[Word], printed: str = "") -> str:
    """Given all that is `printed` on the page, words that a line's end breaks are mended."""
    if len(words) == 1:
        return words[0].text
    text = "\n".join(" ".join(in_writing_order([words[at].text for at in line])) for line in lines_of(words))
    if printed and "-\n" in text:
        text = _BROKEN_WORD.sub(lambda found: _mended(found[1], found[2], printed), text)
    return _IDEOGRAPHS_APART.sub("", re.sub(f"{UNREADABLE}(?: {UNREADABLE})+", UNREADABLE, " ".join(text.split())))


def _mended(start: str, end: str, printed: str) -> str:
    """The hyphen stays in a name, and where the page shows that the halves are words of their own."""
    if (start + end).lower() in printed and f"{start}-{end}".lower() not in printed:
        return start + end
    is_compound = f"{start}-{end}".lower() in printed or (len(end) > 4 and printed.count(f" {end} ") > 1)
    return f"{start}-{end}" if is_compound or not (start[-1].islower() and end[0].islower()) else start + end


def _prose(words: Sequence[Word], role: Role, printed: str = "") -> list[Element]:
    text, box, confidence = text_of(words, printed or " "), _box(words), _confidence(words)
    if not any(letter.isalnum() or letter == UNREADABLE for letter in text) and not words[0].look:
        return []  # it is a speck in a picture
    if is_option(text):
        return [option(text, box, confidence)]
    if role == Role.ENTRY and (entries := entries_in(text)):
        parted = ((label, *without_struck(value)) for label, value in entries)
        return [Field(box=box, confidence=confidence, label=a, text=b, struck=c) for a, b, c in parted]
    rows = [[words[at] for at in line] for line in lines_of(words)]
    lines, start = [], 0
    for row in rows:
        lines.append((start, _box(row)))
        start += sum(len(word.text) + 1 for word in row) - 2 * row[-1].text.endswith("-")
    text, struck = without_struck(text)
    name = "item" if text[:1] in BULLETS else _TEXT_ROLES.get(role, "paragraph")
    # The first is the rest of an item that began in another column, and the second is a remark on a heading.
    if (name == "item" and not _ITEM_MARKER.match(text)) or (name == "heading" and re.fullmatch(r"\([^()]*\)", text)):
        name = "paragraph"
    element = Text(box=box, confidence=confidence, text=text, role=name, struck=struck, lines=tuple(lines))
    if role == Role.CODE:
        return [replace(element, role="code", text="\n".join(_as_typed(rows)), lines=())]
    if name == "heading":
        element = replace(element, prominence=_prominence(words, text))
    return [element] if text or struck else []


def _as_typed(rows: Sequence[Sequence[Word]]) -> Iterator[str]:
    """Yield each line of code with its indent and its spaces."""
    words = [word for row in rows for word in row]
    left, widest = min(word.box.x1 for word in words), max(words, key=lambda word: len(word.text))
    step = max(widest.box.width / max(len(widest.text) - 0.25, 0.75), 1)
    for row in rows:
        gaps = (max(1, round((after.box.x1 - before.box.x2) / step - 0.4)) for before, after in pairwise(row))
        spaces = round((row[0].box.x1 - left) / step), *gaps
        yield "".join(" " * count + word.text for count, word in zip(spaces, row, strict=True))


def _prominence(words: Sequence[Word], text: str) -> float:
    main = max(words, key=lambda word: word.box.width)
    return main.size * (CAPITALS_WORTH if text.isupper() else 1) * BOLD_WORTH ** (main.is_bold - main.is_italic)


def _box(words: Sequence[Word]) -> Box:
    return words[0].box if len(words) == 1 else Box.around(word.box for word in words)


def _confidence(words: Sequence[Word]) -> float:
    return min(word.confidence for word in words)


def _table(grid: Grid, phrases: Sequence[Word]) -> list[Element]:
    """Make the table. Any rows at its top that are really its caption come before it, as text."""
    xs, ys, cells = list(map(round, grid.xs)), list(map(round, grid.ys)), []
    for slot in grid.slots:
        (top, bottom), (left, right) = slot.reach
        words = [phrases[at] for at in slot.phrases]
        text, struck = without_struck(text_of(words))
        confidence = min(_confidence(words), min(word.weakest for word in words) ** WEAKEST_LETTER_POWER)
        row, down, across = top - grid.header_rows, bottom - top + 1, right - left + 1
        if text or struck:
            cells.append(Cell(row, left, text, down, across, box=_box(words), struck=struck, confidence=confidence))
    captions: list[Element] = []
    first_row = 0
    while cells and cells[0].column_span == len(xs) - 1 and first_row + cells[0].row_span < grid.header_rows:
        cell = cells.pop(0)
        captions.append(Text(box=cell.box, confidence=cell.confidence, text=cell.text))
        first_row += cell.row_span
    merged = [cell for cell in cells if cell.row_span * cell.column_span > 1]

    def kept(at: int, way: str) -> tuple[Box, ...]:
        spanning = (c for c in merged if 0 <= at - getattr(c, way) < getattr(c, f"{way}_span"))
        return tuple(cell.box.grown(1, 1) for cell in spanning)

    box, body = Box(xs[0], ys[first_row], xs[-1], ys[-1]), ys[grid.header_rows :]
    columns = [Region("", box._replace(x1=a, x2=b), kept(at, "column")) for at, (a, b) in enumerate(pairwise(xs))]
    rows = [Region("", box._replace(y1=a, y2=b), kept(at, "row")) for at, (a, b) in enumerate(pairwise(body))]
    legible = fmean(_confidence([phrases[at] for at in slot.phrases]) > CERTAIN_READING for slot in grid.slots)
    sizes = sorted(phrases[slot.phrases[0]].size for slot in grid.slots)
    table = Table(
        box=box,
        confidence=chance_of_whole(grid.doubts) * math.prod(c.confidence for c in cells if c.confidence < CERTAIN_CELL),
        score=grid.score * legible,
        cells=tuple(cells),
        parts=(Part(1, tuple(columns), tuple(rows)),),
        text_height=sizes[len(sizes) // 2],
    )
    return [*captions, table]
