"""Read a PDF, Word or PowerPoint file: a page is an entry, and so is each row of a catalogue in it."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from relook.document.document import Document
from relook.document.elements import Chart, Element, Field, Picture, Table, Text, words_in
from relook.files.cache import keeping_nothing
from relook.files.records import distinct_names
from relook.geometry import Box
from relook.knowledge.markup import fact_line
from relook.knowledge.sources.documents import file_title
from relook.knowledge.sources.entry import KnowledgeEntry, Skipped
from relook.knowledge.sources.listings import ListingRow, csv_columns, entries_of, is_a_catalogue
from relook.readers.source import open_document

# A cell whose pixels vary less than this is empty.
MIN_CONTRAST = 40
CELL_MARGIN = 4  # pixels, to leave the rules out


def read_paged(path: Path) -> Iterator[KnowledgeEntry | Skipped]:
    """Nothing is cached, so that text which is removed from the base is gone."""
    with keeping_nothing():
        document = open_document(path)
        pages = [(page, document.elements_on(page.number)) for page in document.pages]
        rows = [row for page, elements in pages for row in _catalogue_rows(document, page.number, elements, path)]
    texts = ["\n".join(filter(None, (_text(each, page.number) for each in elements))) for page, elements in pages]
    if not (rows or any(texts)):
        yield Skipped(str(path), next((page.warning for page, _ in pages if page.warning), "It holds no text."))
        return
    yield from entries_of(rows, path)
    for (page, elements), text in zip(pages, texts, strict=True):
        if text:
            anchor, title = f"#page={page.number}", f"{file_title(path)}, page {page.number}"
            headings = tuple(each.text for each in elements if isinstance(each, Text) and each.role == "heading")
            id, url = f"{path}{anchor}", f"{path.as_uri()}{anchor}"
            yield KnowledgeEntry(id, title, text, url, "document", origin=str(path), headings=headings)
        elif not any(map(_lists_things, elements)):
            yield Skipped(f"{path}, page {page.number}", page.warning or "It holds no text.")


def _lists_things(element: Element) -> bool:
    return isinstance(element, Table) and is_a_catalogue(distinct_names(element.data.columns))


def _text(element: Element, page: int) -> str:
    """A row stands alone, with its columns' names, since a passage may hold only a few rows."""
    if _lists_things(element) or (isinstance(element, Text) and element.role == "running"):
        return ""
    if isinstance(element, Field):
        return fact_line(element.label, element.text)
    if not isinstance(element, Table | Chart):
        return words_in(element).strip()
    data = (element.on_page(page) if isinstance(element, Table) else element).data
    pairs = ([(name, cell) for name, cell in zip(data.columns, row, strict=True) if cell] for row in data.rows)
    lines = ["; ".join(f"{name}: {cell}" if name else cell for name, cell in row) for row in pairs if row]
    sentences = (fact_line("", line) for line in lines)
    return "\n".join(filter(None, [element.title, element.unit, *sentences, *element.notes]))


def _catalogue_rows(document: Document, page: int, elements: list[Element], path: Path) -> Iterator[ListingRow]:
    pictures = [element.box for element in elements if isinstance(element, Picture)]
    for table in (each.on_page(page) for each in elements if isinstance(each, Table) and _lists_things(each)):
        names, (part,) = distinct_names(table.data.columns), table.parts
        columns = csv_columns(names)
        for cells, role, band in zip(table.data.rows, table.row_roles, part.rows, strict=True):
            if role == "section":
                continue
            boxes = [box for box in pictures if band.box.y1 <= box.cy < band.box.y2] or [
                band.box.clip(column.box).grown(-CELL_MARGIN, -CELL_MARGIN)
                for name, column in zip(names, part.columns, strict=True)
                if name in columns.pictures
            ]
            fields = {name: cell for name, cell in zip(names, cells, strict=True) if name not in columns.pictures}
            crops = [crop for box in boxes if (crop := _cropped(document, page, box))]
            yield ListingRow(f"{path}, page {page}", fields, columns, crops, f"{path.as_uri()}#page={page}")


def _cropped(document: Document, page: int, box: Box) -> bytes | None:
    if box.width <= 0 or box.height <= 0:
        return None
    crop = document.picture(page).crop(box)
    crop.save(file := io.BytesIO(), "PNG")
    return file.getvalue() if np.ptp(np.asarray(crop.convert("L"))) >= MIN_CONTRAST else None
