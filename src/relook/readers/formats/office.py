"""Word, Excel and PowerPoint files."""

import zipfile
import zlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from lxml import etree

from relook.document.elements import Chart, Element, Picture, Table, Text, words_in
from relook.document.page import Page, PageText
from relook.errors import InputError
from relook.files.archives import open_archive
from relook.files.loading import File, read_file
from relook.files.workbooks import open_workbook
from relook.geometry import Box
from relook.readers.formats import OpenFile
from relook.readers.formats.raster import OpenRaster
from relook.readers.office.blocks import SourceBlock, SourcePicture
from relook.readers.office.excel import read_excel
from relook.readers.office.package import PackagePart
from relook.readers.office.painting import paint, shown_picture
from relook.readers.office.slides import read_slides
from relook.readers.office.typesetting import MARGIN, PAGE_HEIGHT, TEXT_WIDTH, TypesetPage, typeset
from relook.readers.office.word import read_word
from relook.readers.warping import Warp

# A picture that is shown narrower than this, or on more pages than this, is a logo, and is not read.
MIN_PICTURE_WIDTH, MAX_PICTURE_USES = TEXT_WIDTH // 3, 2
# A page with a picture, and fewer letters than this, is searched by what the picture says.
MAX_LETTERS_BESIDE_A_SCAN = 100
MIN_PAGE_HEIGHT = 670


class OpenTypeset(OpenFile):
    """A file with no pages of its own. Its blocks are laid out on pages that relook makes."""

    page_height = PAGE_HEIGHT

    def __init__(self, file: File) -> None:
        self._name, self._pages = file.name, typeset(self.blocks(file), self.page_height)
        self._uses = Counter(picture for page in self._pages for picture in {p.data for p in page.pictures.values()})

    @abstractmethod
    def blocks(self, file: File) -> Iterable[SourceBlock]: ...

    def count(self) -> int:
        return len(self._pages)

    def texts(self, numbers: Sequence[int]) -> list[PageText]:
        def text(page: TypesetPage) -> PageText:
            printed = _printed(page, page.elements)
            has_pictures = any(self._is_content(box, picture) for box, picture in page.pictures.items())
            return replace(printed, is_scan=has_pictures and len(printed.text) < MAX_LETTERS_BESIDE_A_SCAN)

        return [text(self._pages[number - 1]) for number in numbers]

    def page(self, number: int, only_tables: bool) -> Page:
        page = self._pages[number - 1]
        elements = [found for element in page.elements for found in self._read(element, page, only_tables)]
        omitted = "; ".join(dict.fromkeys(page.omissions))
        return Page(
            number=number,
            width=page.width,
            height=_height(page),
            elements=tuple(elements),
            printed=_printed(page, elements),
            warning=f"Page {number} of {self._name} could not be read whole. It lacks {omitted}." if omitted else "",
            is_cut_short=bool(omitted),
            is_typeset=True,
        )

    def pixels(self, number: int) -> np.ndarray:
        return paint(self._pages[number - 1], _height(self._pages[number - 1]))

    def _is_content(self, box: Box, picture: SourcePicture) -> bool:
        return box.width >= MIN_PICTURE_WIDTH and self._uses[picture.data] <= MAX_PICTURE_USES

    def _read(self, element: Element, page: TypesetPage, only_tables: bool) -> list[Element]:
        """A picture is read as any other is, since it may be a pasted table, chart or scan."""
        box, source = element.box, page.pictures.get(element.box) if isinstance(element, Picture) else None
        if not (source and self._is_content(box, source) and (image := shown_picture(source))):
            return [element]
        scaling = np.array([[box.width / image.width, 0, box.x1], [0, box.height / image.height, box.y1], [0, 0, 1]])
        found = [
            replace(each, role="paragraph", level=0) if isinstance(each, Text) and each.role == "heading" else each
            for each in OpenRaster(read_file(image)).page(1, only_tables).elements
        ]
        return [Warp(scaling, box).element(each, page.number) for each in found] or [element]


class OpenWord(OpenTypeset):
    # Taller than paper, so that a page usually ends where Word ended it.
    page_height = 3 * PAGE_HEIGHT // 2

    def blocks(self, file: File) -> Iterable[SourceBlock]:
        return _unpacked(file, read_word)


class OpenExcel(OpenTypeset):
    def blocks(self, file: File) -> Iterable[SourceBlock]:
        return _unpacked(file, lambda main: read_excel(main, open_workbook(file.data, file.name)))


class OpenSlides(OpenTypeset):
    # A slide stays one page, however much it holds.
    page_height = 5 * PAGE_HEIGHT

    def blocks(self, file: File) -> Iterable[SourceBlock]:
        return _unpacked(file, read_slides)


def _unpacked(file: File, read: Callable[[PackagePart], Iterable[SourceBlock]]) -> Iterator[SourceBlock]:
    archive = open_archive(file.data, file.name)
    try:
        if not (main := PackagePart(archive).of_kind("officeDocument")):
            raise KeyError
        yield from read(main)
    except (etree.LxmlError, zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError):
        raise InputError(f"{file.name} is damaged. Open it in Office, and save it again.") from None


def refuse_old_or_locked(file: File) -> None:
    advice = "Save it as .docx, .xlsx or .pptx without one."
    raise InputError(f"{file.name} has a password, or is in an old Office format. {advice}")


def _height(page: TypesetPage) -> int:
    return max(page.bottom + MARGIN, MIN_PAGE_HEIGHT)


def _printed(page: TypesetPage, elements: Iterable[Element]) -> PageText:
    lines = (f"{e.title}\n{words_in(e)}" if isinstance(e, Table | Chart) else words_in(e) for e in elements)
    return PageText(text="\n".join(filter(None, lines)), label=page.label)
