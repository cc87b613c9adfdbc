"""A document in pieces for a retrieval pipeline, each with its headings and its place."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any

from relook.document.elements import Chart, Element, Picture, Table, Text
from relook.document.export.markup import is_left_out, markdown_of
from relook.errors import InputError
from relook.geometry import Box
from relook.text.charsets import without_controls
from relook.text.sentences import sentences_of

MIN_CHARACTERS = 50

_Piece = tuple[str, int, Box]
"""Some Markdown, with its page and its box."""


@dataclass(frozen=True, slots=True)
class Chunk:
    text: str
    """As Markdown."""
    headings: tuple[str, ...]
    """Those that it stands under, the outermost first."""
    file: str
    page: int
    boxes: tuple[Box, ...]

    def to_dict(self) -> dict[str, Any]:
        from relook.shapes import documents

        return documents.Chunk.of(self)


def chunks_of(elements: Sequence[Element], file: str, max_characters: int) -> list[Chunk]:
    """A chunk stays on one page and under one heading. Only a table's row, with its header, can be over the limit."""
    if max_characters < MIN_CHARACTERS:
        raise InputError(f"A chunk needs room for at least {MIN_CHARACTERS} characters, not {max_characters}.")
    chunks: list[Chunk] = []
    headings: dict[int, str] = {}
    is_after_heading = False
    for element in filterfalse(is_left_out, elements):
        is_heading = isinstance(element, Text) and element.role == "heading"
        if isinstance(element, Text) and is_heading:
            level = element.level or 2
            headings = {at: text for at, text in headings.items() if at < level} | {level: element.text}
        for text, page, box in _pieces(element, max_characters):
            chunk = Chunk(without_controls(text), tuple(headings.values()), file, page, (box,))
            joined = f"{chunks[-1].text}\n\n{chunk.text}" if chunks and chunks[-1].page == chunk.page else ""
            if 0 < len(joined) <= max_characters and (is_after_heading or not is_heading):
                chunk = replace(chunk, text=joined, boxes=(*chunks.pop().boxes, box))
            chunks.append(chunk)
            is_after_heading = is_heading
    return sorted(chunks, key=lambda chunk: chunk.page)


def _pieces(element: Element, limit: int) -> Iterator[_Piece]:
    if isinstance(element, Table):
        title = markdown_of(Text(box=element.box, text=element.title))
        for part in element.parts:
            lines = markdown_of(element.on_page(part.page)).splitlines()
            yield from _rows([title, ""] if title else [], lines, [row.box for row in part.rows], part.page, limit)
    elif isinstance(element, Chart):
        about, blank, *lines = markdown_of(element).splitlines()
        yield from _rows([about, blank], lines, [element.box] * len(element.data.rows), element.page, limit)
    elif isinstance(element, Picture) and not element.text:
        return
    elif len(whole := markdown_of(element)) <= limit:
        yield whole, element.page, element.box
    else:
        yield from _cut(element, whole, limit)


def _rows(title: list[str], lines: list[str], boxes: Sequence[Box], page: int, limit: int) -> Iterator[_Piece]:
    """Cut a table between its rows. Each piece has the title and the header."""
    head, rows, start = "\n".join([*title, *lines[:2]]), lines[2:], 0
    while start < len(rows):
        stop, length = start + 1, len(head) + len(rows[start]) + 1
        while stop < len(rows) and (length := length + len(rows[stop]) + 1) <= limit:
            stop += 1
        yield "\n".join([head, *rows[start:stop]]), page, Box.around(boxes[start:stop])
        start = stop


def _cut(element: Element, markdown: str, limit: int) -> Iterator[_Piece]:
    """Cut a long text between sentences or lines of code, or else between words."""
    is_code = isinstance(element, Text) and element.role == "code"
    units = markdown.splitlines() if is_code else sentences_of(markdown)
    texts = [""]
    for unit in (part for each in units for part in (textwrap.wrap(each, limit) if len(each) > limit else [each])):
        if len(joined := ("\n" if is_code else " ").join(filter(None, (texts[-1], unit)))) <= limit:
            texts[-1] = joined
        else:
            texts.append(unit)
    for text in texts:
        yield text, element.page, element.box_of(text) if isinstance(element, Text) else element.box
