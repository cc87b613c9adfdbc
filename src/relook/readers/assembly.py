"""Make elements of a page's blocks."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from relook.document.elements import Cell, Element, Field, Part, Table, Text, TextRole
from relook.document.layout import UNREADABLE
from relook.geometry import Box, Region
from relook.readers.bills import read_bill
from relook.readers.fields import find_fields
from relook.readers.printed import Word, lines_of
from relook.readers.structure.blocks import Blocks
from relook.readers.structure.grid import Grid
from relook.readers.structure.network import chance_of_whole

CERTAIN_READING, CERTAIN_CELL = 0.8, 0.95
# OCR is right more often than it says: of letters that it scores 0.6, about four in five are right.
WEAKEST_LETTER_POWER = 0.4
# A block with a longer line than this is prose, whatever colons it has.
MAX_FIELD_LENGTH = 60

_IDEOGRAPHS_APART = re.compile(r"(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")


def elements_of(blocks: Blocks, phrases: Sequence[Word]) -> list[Element]:
    """A block with no text, such as prose that was not read, is left out."""

    def own(places: Sequence[int]) -> list[Word]:
        return [phrases[at] for at in places]

    elements: list[Element] = [_table(grid, phrases) for grid in blocks.tables]
    prose = [(own(places), True) for places in blocks.headings] + [(own(places), False) for places in blocks.paragraphs]
    prose += [(own(label + value), False) for label, value in blocks.fields]
    loose = [word for words, _ in prose if all(len(word.text) < MAX_FIELD_LENGTH for word in words) for word in words]
    fields = find_fields(loose)
    taken = {word for _, words in fields for word in words}
    for label, value in (pair for pair in blocks.fields if taken.isdisjoint(own(pair[0] + pair[1]))):
        words, name = own(label + value), text_of(own(label)).rstrip(": ")
        fields.append(
            (Field(box=_box(words), confidence=_confidence(words), label=name, text=text_of(own(value))), words)
        )
        taken.update(words)
    bill = read_bill(phrases)
    elements += bill + [
        f for f, _ in fields if not any(f.text in own.text and f.box.overlaps(own.box, 0.5) for own in bill)
    ]
    for words, is_heading in prose:
        rest = [word for word in words if word not in taken]
        if any(letter.isalnum() or letter == UNREADABLE for word in rest for letter in word.text):  # or it is a speck
            elements.append(_text(rest, is_heading=is_heading))
    return [element for element in elements if getattr(element, "text", "a table")]


def text_of(words: Sequence[Word], *, mends_hyphens: bool = False) -> str:
    if len(words) == 1:
        return words[0].text
    text = "\n".join(" ".join(words[at].text for at in line) for line in lines_of(words))
    text = re.sub(r"(?<=[a-z]{2})-\n(?=[a-z]{2})", "", text) if mends_hyphens else text
    return _IDEOGRAPHS_APART.sub("", re.sub(f"{UNREADABLE}(?: {UNREADABLE})+", UNREADABLE, " ".join(text.split())))


def _box(words: Sequence[Word]) -> Box:
    return words[0].box if len(words) == 1 else Box.around(word.box for word in words)


def _confidence(words: Sequence[Word]) -> float:
    return min(word.confidence for word in words)


def _text(words: Sequence[Word], *, is_heading: bool) -> Text:
    text, box, confidence = text_of(words, mends_hyphens=True), _box(words), _confidence(words)
    lines, start = [], 0
    for line in ([words[at] for at in own] for own in lines_of(words)):
        lines.append((start, _box(line)))
        start += sum(len(word.text) + 1 for word in line) - 2 * line[-1].text.endswith("-")
    role: TextRole = "heading" if is_heading else "paragraph"
    return Text(box=box, confidence=confidence, text=text, role=role, lines=tuple(lines))


def _table(grid: Grid, phrases: Sequence[Word]) -> Table:
    xs, ys, cells = list(map(round, grid.xs)), list(map(round, grid.ys)), []
    for slot in grid.slots:
        (top, bottom), (left, right) = slot.reach
        words = [phrases[at] for at in slot.phrases]
        cell = Cell(
            row=top - grid.header_rows,
            column=left,
            box=_box(words),
            text=text_of(words),
            row_span=bottom - top + 1,
            column_span=right - left + 1,
            confidence=min(_confidence(words), min(word.weakest for word in words) ** WEAKEST_LETTER_POWER),
        )
        cells += [cell] * bool(cell.text)
    title, first_row = "", 0
    while cells and cells[0].column_span == len(xs) - 1 and first_row + cells[0].row_span < grid.header_rows:
        title, first_row = f"{title} {cells[0].text}".strip(), first_row + cells.pop(0).row_span
    merged = [cell for cell in cells if cell.row_span * cell.column_span > 1]

    def kept(at: int, way: str) -> tuple[Box, ...]:
        spanning = (c for c in merged if 0 <= at - getattr(c, way) < getattr(c, f"{way}_span"))
        return tuple(cell.box.grown(1, 1) for cell in spanning)

    box, body = Box(xs[0], ys[first_row], xs[-1], ys[-1]), ys[grid.header_rows :]
    columns = [Region("", box._replace(x1=a, x2=b), kept(at, "column")) for at, (a, b) in enumerate(pairwise(xs))]
    rows = [Region("", box._replace(y1=a, y2=b), kept(at, "row")) for at, (a, b) in enumerate(pairwise(body))]
    legible = fmean(_confidence([phrases[at] for at in slot.phrases]) > CERTAIN_READING for slot in grid.slots)
    sizes = sorted(phrases[slot.phrases[0]].size for slot in grid.slots)
    return Table(
        box=box,
        confidence=chance_of_whole(grid.doubts) * math.prod(c.confidence for c in cells if c.confidence < CERTAIN_CELL),
        score=grid.score * legible,
        title=title,
        cells=tuple(cells),
        parts=(Part(1, tuple(columns), tuple(rows)),),
        text_height=sizes[len(sizes) // 2],
    )
