"""A file as pages of elements. A page is read when it is first needed, and once."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PIL.Image import Image

from relook.document import stitching
from relook.document.corrections import Correction, Position, corrected, position_of
from relook.document.elements import Chart, Element, Field, Figure, Structured, Table
from relook.document.export import save
from relook.document.export.chunks import Chunk, chunks_of
from relook.document.export.markup import as_markdown
from relook.document.furniture import with_furniture
from relook.document.layout import Layout
from relook.document.page import Page, PageSource, PageText
from relook.document.prose import with_levels
from relook.document.regions import with_drawn_table
from relook.errors import InputError
from relook.geometry import Box, Region
from relook.runtime.lazy import lazy
from relook.text.conventions import Convention, convention_of
from relook.text.search import has_words
from relook.text.words import counted

DEFAULT_CHUNK_LENGTH = 1500
# Headers alternate between left and right pages, so two on each side are compared.
NEIGHBOURS = (-2, -1, 1, 2)
PAGES_SAMPLED_FOR_CONVENTION = 12


class Document:
    """A file's pages and their elements. It may be shared between threads."""

    def __init__(
        self,
        name: str,
        source: PageSource,
        numbers: Sequence[int] | None = None,
        corrections: Mapping[int, Sequence[Correction]] | None = None,
        regions: Mapping[int, Sequence[Box]] | None = None,
        titles: Sequence[str] = (),
    ) -> None:
        self.name, self.page_count = name, source.count
        self.numbers = list(numbers or range(1, source.count + 1))
        """The numbers of the pages that were chosen."""
        self.corrections, self.regions = corrections or {}, regions or {}
        """By page: what a person says that cells hold, and the boxes that they drew round tables."""
        self.titles = titles
        """If there are any, its only elements are the tables whose titles have all the words of one of them."""
        self._source, self._lock = source, threading.RLock()
        self._read: dict[int, Page] = {}
        self._pages: dict[int, Page] = {}
        self._layers: dict[int, PageText] = {}
        self._elements: dict[int, list[Element]] = {}
        self._tables: dict[int, Table] = {}
        self._latest_picture: tuple[int, Image] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """The pages that were read travel with it. What is worked out from them is worked out again."""
        given = (self.name, self._source, self.numbers, self.corrections, self.regions, self.titles)
        return {"given": given, "read": dict(self._read)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Document.__init__(self, *state["given"])
        self._read = state["read"]

    def __repr__(self) -> str:
        return f"<Document {self.name!r}, {counted(len(self.numbers), 'page')}>"

    @property
    def pages(self) -> list[Page]:
        self.load(self._wanted)
        return list(map(self.page, self._wanted))

    @lazy
    def elements(self) -> list[Element]:
        """All the elements, in reading order. A table that runs over pages stands once, where it starts."""
        self.load(self._wanted)
        found = self.with_panels(e for number in self._wanted for e in self.elements_on(number) if e.page == number)
        if self.titles:
            return [e for e in found if isinstance(e, Table) and any(has_words(e.title, t) for t in self.titles)]
        return [e for e in found if isinstance(e, Table)] if self._source.only_tables else with_levels(found)

    @property
    def tables(self) -> list[Table]:
        return [element for element in self.elements if isinstance(element, Table)]

    @property
    def charts(self) -> list[Chart]:
        return [element for element in self.elements if isinstance(element, Chart)]

    @property
    def fields(self) -> list[Field]:
        return [element for element in self.elements if isinstance(element, Field)]

    @property
    def warnings(self) -> list[str]:
        """These say what could not be read, on the pages that have been tried."""
        return [page.warning for _, page in sorted(self._read.items()) if page.warning]

    @property
    def unread_pages(self) -> list[int]:
        """The pages that have been tried, and gave nothing but a warning."""
        return [number for number, page in sorted(self._read.items()) if page.warning and not page.elements]

    def to_markdown(self) -> str:
        return as_markdown([self])

    def chunks(self, max_characters: int = DEFAULT_CHUNK_LENGTH) -> list[Chunk]:
        """Cut it into Markdown for a retrieval pipeline. A long table is cut between rows, and keeps its header."""
        return chunks_of(self.elements, self.name, max_characters)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the name ends in: `.xlsx`, `.md`, `.html`, `.json` or `.csv`."""
        save([self], path)

    def to_dict(self) -> dict[str, Any]:
        """The object that `relook read --json` prints."""
        from relook.shapes import documents

        return documents.Document.of(self, file=self.name, pages=self.pages, elements=self.elements)

    def load(self, numbers: Iterable[int]) -> None:
        """Read these pages now, several at a time."""
        with self._lock:
            missing = [number for number in dict.fromkeys(numbers) if number not in self._read]
            self._read.update((page.number, page.with_warning()) for page in self._source.pages(missing))

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        """Return the pages' text without reading their structure. A scan has text only once it has been loaded."""
        with self._lock:
            missing = [number for number in numbers if number not in self._read and number not in self._layers]
            self._layers.update(zip(missing, self._source.texts(missing), strict=True))
            return [self._read[n].printed if n in self._read else self._layers[n] for n in numbers]

    def has_text_layer(self, number: int) -> bool:
        return not self._source.texts([number])[0].is_scan

    def page(self, number: int) -> Page:
        with self._lock:
            if number not in self._pages:
                self.load([number])
                if not (page := self._read[number]).is_typeset:
                    steps = [step for step in NEIGHBOURS if 0 < number + step <= self.page_count]
                    near = dict(zip(steps, self.texts([number + step for step in steps]), strict=True))
                    page = with_furniture(page, near)
                self._pages[number] = self._with_regions(page)
            return self._pages[number]

    def elements_on(self, number: int) -> list[Element]:
        """Return a page's elements. A table that is on other pages too comes whole."""
        with self._lock:
            if number not in self._elements:
                self._elements[number] = [self._finished(element) for element in self.page(number).elements]
            return self._elements[number]

    @staticmethod
    def with_panels(elements: Iterable[Element]) -> list[Element]:
        """After each figure comes a chart for each of its panels that could be read."""
        return [part for e in elements for part in (e, *(e.charts if isinstance(e, Figure) else ())) if part]

    def picture(self, number: int) -> Image:
        """The page as it is drawn. Every box is in its pixels."""
        with self._lock:
            if not self._latest_picture or self._latest_picture[0] != number:
                self._latest_picture = number, self._source.picture(number)
            return self._latest_picture[1]

    def panel(self, number: int, panel: Region) -> Chart | None:
        figures = (element for element in self.elements_on(number) if isinstance(element, Figure))
        panels = (pair for figure in figures for pair in zip(figure.panels, figure.charts, strict=True))
        return next((chart for region, chart in panels if region.box == panel.box), None)

    def table_within(self, number: int, box: Box) -> Table | None:
        """Read all the words in the box as one table."""
        return self._source.table_within(number, box)

    def attachments(self) -> list[bytes]:
        """The XML files that a PDF carries."""
        return self._source.attachments()

    def is_corrected(self, number: int, box: Box) -> bool:
        """Whether the cell, the mark or the field that has this box was corrected by a person."""

        def corrected_boxes(element: Element) -> list[Box]:
            if isinstance(element, Table):
                return [cell.box for cell in element.cells if cell.is_corrected and cell.page == number]
            if isinstance(element, Chart):
                return [element.box_of(*at) for at in element.corrected]
            return [element.box] if isinstance(element, Field) and element.is_corrected else []

        elements = self.with_panels(self.elements_on(number)) if self.corrections.get(number) else ()
        return any(box in corrected_boxes(element) for element in elements)

    def position_of(self, number: int, correction: Correction) -> Position | None:
        """The cell or the field that a correction on this page has changed. None if it fits nothing that was read."""
        for element in self.with_panels(self.elements_on(number)):
            part = element.on_page(number) if isinstance(element, Table) else element
            if not isinstance(part, Table | Chart | Field):
                continue
            if (at := position_of(correction, part, number)) and (correction.place or self._is_for(correction, part)):
                return at
        return None

    def structured_on(self, number: int) -> list[Structured]:
        """The page's tables, charts and figures, the largest first."""
        found = zip(self.page(number).elements, self.elements_on(number), strict=True)
        ordered = sorted(found, key=lambda pair: -_size(pair[0]))
        return [whole for _, whole in ordered if isinstance(whole, Structured)]

    def main_elements(self, page: int | None = None) -> tuple[int, list[Structured]]:
        """Return a page's number, and its tables, charts and figures.

        With no `page`, it is the first page that has any, and a table that runs over pages comes whole.
        """
        number = page or next((n for n in self._in_turn() if self.structured_on(n)), self.numbers[0])
        if not (found := self.structured_on(number)) and (warning := self.page(number).warning):
            raise InputError(warning)
        return number, [each.on_page(page) if page and isinstance(each, Table) else each for each in found]

    def layout(self, page: int | None = None) -> Layout:
        """Return the layout of the largest of the main elements. It lists the others."""
        number, found = self.main_elements(page)
        others = [each.layout(number) for each in sorted(found[1:], key=lambda each: each.box.y1)]
        return self.as_shown(replace(found[0].layout(number), others=tuple(others)) if found else None, number)

    def as_shown(self, layout: Layout | None, number: int) -> Layout:
        page = number if self.page_count > 1 else None
        return replace(layout or Layout(kind="other"), page=page, draw_page=lambda: self.picture(number))

    def _in_turn(self) -> Iterator[int]:
        """Yield the page numbers. The further it goes, the more pages it reads ahead."""
        for place, number in enumerate(self.numbers):
            if number not in self._read:
                self.load(self.numbers[place : place + min(place + 1, 16)])
            yield number

    def _finished(self, element: Element) -> Element:
        if isinstance(element, Chart):
            return self._corrected(element)
        if isinstance(element, Figure):
            return replace(element, charts=tuple(chart and self._corrected(chart) for chart in element.charts))
        if isinstance(element, Field):
            return corrected(element, element.page, self._corrections_of(element))
        if not isinstance(element, Table):
            return element
        if id(element) not in self._tables:
            pieces, gaps = stitching.pieces_of(element, self.page, self.numbers)
            table = stitching.joined(pieces, gaps, self.page(pieces[0].page))
            for piece in pieces:
                table = corrected(table, piece.page, self._corrections_of(piece))
            convention = convention_of([self.page(table.page).printed.text], self._convention)
            self._tables |= dict.fromkeys(map(id, pieces), replace(table, convention=convention).with_values())
        return self._tables[id(element)]

    def _corrected(self, chart: Chart) -> Chart:
        convention = convention_of([self.page(chart.page).printed.text], self._convention)
        chart = replace(chart, data=replace(chart.data, convention=convention))
        return corrected(chart, chart.page, self._corrections_of(chart))

    def _corrections_of(self, element: Table | Chart | Field) -> list[Correction]:
        return [each for each in self.corrections.get(element.page, ()) if each.place or self._is_for(each, element)]

    def _is_for(self, correction: Correction, element: Element) -> bool:
        """Whether a correction that gives only a row and a column is meant for this table or chart."""
        box = correction.box or max(self.page(element.page).elements, key=_size).box
        return not isinstance(element, Field) and box.holds_centre_of(element.box) and element.box.holds_centre_of(box)

    def _with_regions(self, page: Page) -> Page:
        for box in self.regions.get(page.number, ()):
            if table := self.table_within(page.number, box):
                page = with_drawn_table(page, table, box)
        return page

    @lazy
    def _wanted(self) -> list[int]:
        """The chosen pages, less those whose text shows that they have none of the titles."""
        if not self.titles:
            return self.numbers
        texts = zip(self.numbers, self.texts(self.numbers), strict=True)
        return [n for n, page in texts if page.is_scan or any(has_words(page.text, title) for title in self.titles)]

    @lazy
    def _convention(self) -> Convention:
        sample = self.numbers[:: len(self.numbers) // PAGES_SAMPLED_FOR_CONVENTION + 1]
        return convention_of(page.text for page in self.texts(sample))


def _size(element: Element) -> float:
    return element.box.area * getattr(element, "score", element.confidence) if isinstance(element, Structured) else 0
