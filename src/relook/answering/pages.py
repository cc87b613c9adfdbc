"""Find the page of a long file that a question is about."""

import numpy as np
from PIL.Image import Image

from relook.document.layout import TRUSTED
from relook.errors import InputError
from relook.picture import File, Page, Source, load_page, read_file
from relook.readers.cache import layout_of
from relook.readers.detection import DETECTOR_TEXT_HEIGHT, find_text
from relook.readers.store import stored
from relook.text.search import Index, terms

MAX_PAGES, MAX_SCANNED_PAGES = 5000, 100
# A text layer shorter than this is a stamp or a page number on a scan.
MIN_LETTERS_OF_A_LAYER = 40
# Prose and a list of contents name a table's subject too, so this many of the best pages are read.
PAGES_READ = 4
MAX_TEXTS_KEPT = 2000


def page_for(source: Source, question: str, number: int | None) -> tuple[Page, int | None]:
    """The page that was asked for, or else the likeliest; and its number, if the file has several."""
    if isinstance(source, Page | Image):
        return load_page(source, number), None
    pages = Pages(read_file(source))
    if number is None:
        number = pages.find(question)
    return load_page(pages.file, number), number if pages.count > 1 else None


class Pages:
    """The text of a file's pages is read once, however many questions are put."""

    def __init__(self, file: File) -> None:
        self.file, self.count = file, file.count_pages()
        self._texts: list[str] = []

    def find(self, question: str) -> int | None:
        """None for a file of one page."""
        if self.count < 2:
            return None
        self._texts = self._texts or _texts_of(self.file, self.count)
        return _likeliest(self.file, self._texts, question)


def _texts_of(file: File, count: int) -> list[str]:
    if count > MAX_PAGES:
        raise InputError(f"{file.name} has {count} pages, and at most {MAX_PAGES} are searched. Name one with --page.")
    texts = file.text_layers()
    scanned = [place for place, text in enumerate(texts) if len(text.strip()) < MIN_LETTERS_OF_A_LAYER]
    if len(scanned) > MAX_SCANNED_PAGES and 2 * len(scanned) > count:
        raise InputError(
            f"{file.name} has {len(scanned)} scanned pages, and at most {MAX_SCANNED_PAGES} are searched. "
            "Name one with --page."
        )
    for place in scanned[:MAX_SCANNED_PAGES]:
        texts[place] += " " + _read(file.page(place + 1).image)
    return texts


def _likeliest(file: File, texts: list[str], question: str) -> int:
    wanted = set(terms(question))
    fits = Index(list(map(terms, texts))).scores(sorted(wanted)).tolist()

    def worth(place: int) -> float:
        layout = layout_of(file.page(place + 1))
        if layout.confidence < TRUSTED:
            return fits[place]
        cells = " ".join(" ".join(row) for row in (layout.data.columns, *layout.data.rows)) if layout.data else ""
        return (fits[place] + 0.1) * (2 + 2 * len(wanted & set(terms(cells))) / max(len(wanted), 1))

    return max(sorted(range(len(texts)), key=lambda place: -fits[place])[:PAGES_READ], key=worth) + 1


def _read(picture: Image) -> str:
    def read() -> bytes:
        # Body text is about a hundredth of a page's height.
        lines = find_text(np.asarray(picture), max(DETECTOR_TEXT_HEIGHT, max(picture.size) / 110))
        return " ".join(line.text for line in lines).encode()

    return stored("pages", repr(picture.size).encode() + picture.tobytes(), read, MAX_TEXTS_KEPT).decode()
