"""A model's ways round the files: an outline, a search, and any page or element by name. Each reply is bounded."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from PIL import Image, ImageDraw, ImageOps
from rapidfuzz import fuzz

from relook.document.elements import DOUBTFUL, Chart, Element, Field, Figure, Picture, Structured, Table, Text, words_in
from relook.document.layout import TRUSTED, Layout
from relook.engine import search
from relook.errors import InputError
from relook.focus.scenes import NO_PAGE, Scene
from relook.geometry import Region
from relook.retrieval.library import Hit, Library, Place
from relook.retrieval.shortlist import Shortlist, words_asked
from relook.text.search import terms
from relook.text.words import counted

MAX_OUTLINE_LINES, MAX_LINE_LENGTH = 40, 110
# The outline of more pages than this, and of scans, is made from the text alone.
MAX_PAGES_OUTLINED = 40
HITS_LISTED, HITS_A_PAGE, HIT_LENGTH, PAGE_LENGTH, MAX_FOUND = 6, 2, 900, 5500, 30

_NAME = re.compile(r"(?:f(\d{1,5}))?p?(\d{1,5})(?:e(\d{1,5}))?")
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Exhibit|Item|Note|Chapter|Part) [\dIVX]+[\w.-]*[.:]? +[A-Z]", re.I)

MIN_LIKENESS = 80  # of 100
THUMBNAILS, ACROSS, THUMBNAIL_SIDE, CAPTION_HEIGHT = 12, 4, 360, 30


class Browser:
    """A page is named like `p3`, and its second element `p3e2`. Among several files, the second's is `f2p3`."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.seen: dict[int, Hit] = {}
        """What the model has been shown."""

    def name_of(self, place: Place, element: Element | None = None) -> str:
        documents = self.library.documents
        file = f"f{documents.index(place.document) + 1}" if len(documents) > 1 else ""
        parts = (f"e{at}" for at, other in enumerate(place.elements, 1) if element and _is_same(other, element))
        return f"{file}p{place.page}{next(parts, '')}"

    def resolve(self, name: object) -> tuple[Place, Element | None]:
        found, documents = _NAME.fullmatch(str(name).strip().lower()), self.library.documents
        if not found or not 0 < (file := int(found[1] or 1)) <= len(documents):
            example = self.name_of(self.library.places[0])
            raise InputError(f"Nothing is named {str(name)[:40]!r}. Give a name like {example!r}.")
        if (place := Place(documents[file - 1], int(found[2]))) not in self.library.places:
            numbers = [other.page for other in self.library.places if other.document is place.document]
            raise InputError(f"There is no page {place.page}. The pages run from {numbers[0]} to {numbers[-1]}.")
        elements = place.elements
        if found[3] and not 0 < int(found[3]) <= len(elements):
            raise InputError(f"Page {place.page} has {len(elements)} elements, so there is no {found[0]}.")
        self.note(place, elements)
        return place, elements[int(found[3]) - 1] if found[3] else None

    def note(self, place: Place, elements: Iterable[Element]) -> None:
        self.seen |= {id(element): Hit(place, element) for element in elements}

    def outline(self) -> str:
        """List each page's headings, tables and figures. What several pages repeat is said once."""
        lines, documents = [], self.library.documents
        room = max(MAX_OUTLINE_LINES // len(documents) - 1, 0)
        for document in documents[:MAX_OUTLINE_LINES]:
            places, said, entries = [place for place in self.library.places if place.document is document], set(), []
            for place, printed in zip(places, document.texts([place.page for place in places]), strict=True):
                text = printed.text.splitlines()
                if len(self.library.places) <= MAX_PAGES_OUTLINED and not printed.is_scan:
                    parts = list(filter(None, map(_as_entry, place.elements)))
                else:
                    parts = [line.strip() for line in text if _CAPTION.match(line.strip())]
                body = [line.strip() for line in text if len(line) > 8 and line not in printed.margins]
                new = [part for part in parts or body if part not in said][: 4 if parts else 1]
                said.update(new)
                label = f" (printed {printed.label})" if printed.label not in ("", str(place.page)) else ""
                if new:
                    entries.append((bool(parts), f"{self.name_of(place)}{label}: {'; '.join(map(_short, new))}"))
            kept = entries if len(entries) <= room else [line for line in entries if line[0]] or entries
            count = counted(len(places), "page")
            lines.append(f"{_short(document.name.rpartition('/')[2])}, {count}, from {self.name_of(places[0])}:")
            stride = len(kept) // max(room, 1) + 1 if len(kept) > room else 1
            lines += [line for _, line in kept[::stride][:room]]
        return "\n".join(lines)

    def search(self, words: str) -> str:
        """No page has more than a few of the hits, while other pages have any."""
        hits = {id(hit.element): hit for hit, _ in search.ranked(self.library, words)}.values()
        counts, spread, rest = Counter[Place](), list[Hit](), list[Hit]()
        for hit in hits:
            counts[hit.place] += 1
            (spread if counts[hit.place] <= HITS_A_PAGE else rest).append(hit)
        told = [self.describe(hit.place, hit.element, HIT_LENGTH, words) for hit in (spread + rest)[:HITS_LISTED]]
        printed = {term for _, text in self.library.texts() for term in terms(text)}
        if absent := [word for word in words_asked(words) if not printed.issuperset(terms(word))]:
            told.insert(0, f"These words occur nowhere: {', '.join(absent)}.")
        return "\n\n".join(told) or "Nothing was found."

    def find(self, words: str) -> str:
        found = list(islice(search.printing(self.library, words), MAX_FOUND + 1))
        for hit, _ in found:
            self.note(hit.place, [hit.element])
        lines = [f"[{self.name_of(hit.place, hit.element)}] {passage.body[:200]}" for hit, passage in found[:MAX_FOUND]]
        if len(found) > MAX_FOUND:
            lines.append("There are more.")
        return "\n".join(lines) or f"{words[:80]!r} occurs nowhere."

    def read(self, name: object, start: int = 0) -> str:
        """Return the text of a page or an element, from that character on."""
        place, element = self.resolve(name)
        elements = [element] if element else [e for e in place.elements if getattr(e, "role", "") != "running"]
        told = [place.document.page(place.page).warning, *(self.describe(place, element) for element in elements)]
        text, start = "\n".join(filter(None, told)), max(start, 0)
        if len(text) <= start + PAGE_LENGTH:
            return text[start:] or ("There is no more." if text else "No text was read on this page. Look at it.")
        stop = text.rfind("\n", start + PAGE_LENGTH // 2, start + PAGE_LENGTH) + 1 or start + PAGE_LENGTH
        return f"{text[start:stop]}[{len(text) - stop} more characters. Read on with start={stop}.]"

    def describe(self, place: Place, element: Element, length: int | None = None, words: str = "") -> str:
        """Where it is longer than `length`, the rows that are most like the `words` are kept."""
        self.note(place, [element])
        about = [element.chart + " chart" if isinstance(element, Chart) else element.kind]
        if not isinstance(element, Text | Field):
            about += [element.title[:200], element.unit and f"in {element.unit}"]
        text = words_in(element)
        if length and len(text) > length:
            rows = text.splitlines() if hasattr(element, "data") else ["", *textwrap.wrap(text, 200)]
            text = _fitting(rows, length, words)
        lines = [f"[{self.name_of(place, element)}] {', '.join(filter(None, about))}", text]
        return "\n".join(filter(None, [*lines, *doubts_about(element)]))

    def scene(self, name: object) -> Scene:
        place, _, layout = self._structure(name)
        return self.scene_of(place, layout)

    def scene_of(self, place: Place, layout: Layout) -> Scene:
        return Scene(place.document.picture(place.page), layout, place.document.name, place.page)

    def thumbnails(self, name: object) -> Scene:
        """Draw that page and those that follow it, small, on one sheet."""
        first = self.library.places.index(self.resolve(name)[0])
        places, height = self.library.places[first : first + THUMBNAILS], THUMBNAIL_SIDE + CAPTION_HEIGHT
        sheet = Image.new("RGB", (ACROSS * THUMBNAIL_SIDE, -(-len(places) // ACROSS) * height), "lightgrey")
        for at, place in enumerate(places):
            x, y = at % ACROSS * THUMBNAIL_SIDE, at // ACROSS * height
            ImageDraw.Draw(sheet).text((x + 4, y + 2), self.name_of(place), "black", font_size=CAPTION_HEIGHT - 8)
            small = ImageOps.contain(place.document.picture(place.page), (THUMBNAIL_SIDE - 8, THUMBNAIL_SIDE - 8))
            sheet.paste(small, (x + 4, y + CAPTION_HEIGHT))
        return Scene(sheet, Layout(kind="other"), places[0].document.name, NO_PAGE)

    def layout(self, name: object) -> tuple[Layout, list[str]]:
        _, element, layout = self._structure(name)
        if not (element and layout.data):
            raise InputError(f"{name} is not a table or a chart whose values were read. Use read or look_at.")
        return layout, doubts_about(element)

    def locate(self, scene: Scene, words: str) -> Region:
        if scene.page == NO_PAGE:
            raise InputError("Thumbnails cannot be marked. Use look_at for the page.")
        place = next(p for p in self.library.places if (p.document.name, p.page) == (scene.file, scene.page))
        self.note(place, elements := place.document.elements_on(place.page))

        def likeness(element: Element) -> float:
            if self.name_of(place, element) == words.strip().lower():
                return 101
            text = words_in(element).casefold()
            return (fuzz.partial_ratio if len(text) > len(words) else fuzz.ratio)(words.casefold(), text)

        best = max(elements, key=likeness, default=None)
        if best is None or likeness(best) < MIN_LIKENESS:
            raise InputError(f"Page {place.page} has no such words. Copy them as they are printed.")
        return Region(words[:80], best.box_of(words).grown(3, 3) if best.kind == "text" else best.box)

    def _structure(self, name: object) -> tuple[Place, Element | None, Layout]:
        """A page stands for its first table, chart or figure."""
        place, element = self.resolve(name)
        element = element or next(iter(place.document.structured_on(place.page)), None)
        layout = element.layout(place.page) if isinstance(element, Structured) else None
        return place, element, layout if layout and layout.confidence >= TRUSTED else Layout(kind="other")


def doubts_about(element: Element) -> list[str]:
    """Say what was read doubtfully, estimated or left out, so that a model does not rely on it."""
    doubts = []
    if isinstance(element, Table):
        if len(element.pages) > 1:
            doubts.append(f"It runs over pages {', '.join(map(str, element.pages[:20]))}.")
        if cells := [repr(cell.text[:30]) for cell in element.cells if cell.confidence < DOUBTFUL]:
            doubts.append(f"These cells may be misread: {', '.join(cells[:12])}.")
        if element.confidence < 0.5:
            doubts.append("Its rows or columns may have been split wrongly: check it against the picture.")
    elif isinstance(element, Chart):
        if element.estimates:
            doubts.append(f"{len(element.estimates)} of its values were measured, not printed, so they are estimates.")
        if gaps := sum(not cell for row in element.data.rows for cell in row):
            doubts.append(f"{gaps} of its values or labels could not be read, and are empty.")
        if element.left_out:
            doubts.append(f"Left out: {', '.join(element.left_out)}.")
        if element.confidence < 0.85:
            doubts.append("The chart was only partly understood: check it against the picture.")
    elif isinstance(element, Picture | Figure):
        doubts.append("Its values were not read: look at it.")
    return doubts


def _is_same(one: Element, other: Element) -> bool:
    return (one.kind, one.page, one.box) == (other.kind, other.page, other.box)


def _as_entry(element: Element) -> str:
    if isinstance(element, Text):
        return element.text if element.role == "heading" else ""
    return "" if isinstance(element, Field) else f"[{element.kind}] {element.title}".strip()


def _fitting(lines: Sequence[str], length: int, words: str) -> str:
    header, *rows = (line[:length] for line in lines)
    kept, room = list[int](), length - len(header)
    for at in Shortlist(rows).best(words, 10**9):
        if (room := room - len(rows[at]) - 1) < 0 and kept:
            break
        kept.append(at)
    notice = f"[{len(rows) - len(kept)} more lines: read it for those.]"
    return "\n".join([header, *(rows[at] for at in sorted(kept)), notice]).strip()


def _short(text: str) -> str:
    return text if len(text) <= MAX_LINE_LENGTH else f"{text[:MAX_LINE_LENGTH]}…"
