"""A model's ways round the files: an outline, a search, and any page or element by name. Each reply is bounded."""

import re
from collections.abc import Iterable

from relook.document.elements import DOUBTFUL, Chart, Element, Field, Figure, Picture, Table, Text, words_in
from relook.errors import InputError
from relook.retrieval.library import Library, Place

MAX_OUTLINE_LINES, MAX_LINE_LENGTH = 40, 90
HITS_LISTED, HIT_LENGTH, PAGE_LENGTH = 6, 900, 5500

_NAME = re.compile(r"(?:f(\d{1,5}))?p?(\d{1,5})(?:e(\d{1,5}))?")
_CAPTION = re.compile(
    r"^\s*(?:Table|Figure|Fig\.|Exhibit|Item|Note|Chapter|Part) [\dIVX]+[\w.-]*[.:]? +[A-Z].*", re.M | re.I
)


class Browser:
    """A page is named like `p3`, and its second element `p3e2`. Among several files, the second's is `f2p3`."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.seen: dict[int, tuple[str, Element]] = {}
        """What the model has been shown, each with its file's name."""

    def name_of(self, place: Place, element: Element | None = None) -> str:
        documents = self.library.documents
        file = f"f{documents.index(place.document) + 1}" if len(documents) > 1 else ""
        found = (at for at, own in enumerate(self._elements(place), 1) if element and _is_same(own, element))
        return f"{file}p{place.page}" + "".join(f"e{at}" for at in list(found)[:1])

    def resolve(self, name: object) -> tuple[Place, Element | None]:
        found, documents = _NAME.fullmatch(str(name).strip().lower()), self.library.documents
        if not found or not 0 < (file := int(found[1] or 1)) <= len(documents):
            raise InputError(
                f"Nothing is named {str(name)[:40]!r}. Give a name like {self.name_of(self.library.places[0])!r}."
            )
        if (place := Place(documents[file - 1], int(found[2]))) not in self.library.places:
            numbers = [own.page for own in self.library.places if own.document is place.document]
            raise InputError(f"There is no page {place.page}. The pages run from {numbers[0]} to {numbers[-1]}.")
        elements = self._elements(place)
        if found[3] and not 0 < int(found[3]) <= len(elements):
            raise InputError(f"Page {place.page} has {len(elements)} elements, so there is no {found[0]}.")
        self.note(place, elements)
        return place, elements[int(found[3]) - 1] if found[3] else None

    def note(self, place: Place, elements: Iterable[Element]) -> None:
        self.seen |= {id(element): (place.document.name, element) for element in elements}

    def outline(self) -> str:
        """From the text layers alone: each page's first caption, or else its first line of its own."""
        lines = []
        for document in self.library.documents[:MAX_OUTLINE_LINES]:
            places = [place for place in self.library.places if place.document is document]
            texts, own = document.texts([place.page for place in places]), []
            for place, printed in zip(places, texts, strict=True):
                caption = _CAPTION.search(printed.text)
                body = (line for line in printed.text.splitlines() if len(line) > 8 and line not in printed.margins)
                label = f" (printed {printed.label})" if printed.label not in ("", str(place.page)) else ""
                name = self.name_of(place)
                own.append(
                    (
                        not caption,
                        f"{name}{label}: {_cut((caption[0] if caption else next(body, '')).strip(), MAX_LINE_LENGTH)}",
                    )
                )
            room = max(MAX_OUTLINE_LINES // len(self.library.documents) - 1, 0)
            kept = own if len(own) <= room else [line for line in own if not line[0]] or own
            count = f"{len(places)} page{'s' * (len(places) != 1)}"
            lines.append(
                f"{_cut(document.name.rpartition('/')[2], MAX_LINE_LENGTH)}, {count}, from {self.name_of(places[0])}:"
            )
            lines += [line for _, line in kept[:: len(kept) // max(room, 1) + 1 if len(kept) > room else 1][:room]]
        return "\n".join(lines)

    def search(self, words: str) -> str:
        hits = [hit for hit in self.library.find(words).hits if hit.coverage or not isinstance(hit.element, Text)]
        told = [self.describe(hit.place, hit.element, HIT_LENGTH) for hit in hits[:HITS_LISTED]]
        return "\n\n".join(told) or "Nothing was found. Try other words."

    def read(self, name: object) -> str:
        place, element = self.resolve(name)
        if element:
            return self.describe(place, element, PAGE_LENGTH)
        elements = [e for e in self._elements(place) if not (isinstance(e, Text) and e.role == "running")]
        share = max(2 * PAGE_LENGTH // max(len(elements), 1), HIT_LENGTH)
        told = [place.document.page(place.page).warning, *(self.describe(place, e, share) for e in elements)]
        return _cut("\n".join(filter(None, told)), PAGE_LENGTH) or "No text was read on this page. Look at it."

    def describe(self, place: Place, element: Element, length: int) -> str:
        self.note(place, [element])
        about = [element.chart + " chart" if isinstance(element, Chart) else element.kind]
        if not isinstance(element, Text | Field):
            about += [_cut(element.title, 200), element.unit and f"in {element.unit}"]
        lines = [f"[{self.name_of(place, element)}] {', '.join(filter(None, about))}", _cut(words_in(element), length)]
        return "\n".join(filter(None, [*lines, *doubts_about(element)]))

    def _elements(self, place: Place) -> list[Element]:
        return place.document.with_panels(place.document.elements_on(place.page))


def doubts_about(element: Element) -> list[str]:
    """What was read doubtfully, estimated or left out, so that a model does not rely on it."""
    match element:
        case Table():
            cells = [repr(cell.text[:30]) for cell in element.cells if cell.confidence < DOUBTFUL]
            pages = ", ".join(str(part.page) for part in element.parts[:20])
            doubts = [
                f"It runs over pages {pages}." * (len(element.parts) > 1),
                f"These cells may be misread: {', '.join(cells[:12])}." * bool(cells),
                "Its rows or columns may have been split wrongly: check it against the picture."
                * (element.confidence < 0.5),
            ]
        case Chart():
            gaps = sum(not cell for row in element.data.rows for cell in row)
            doubts = [
                f"{len(element.estimates)} of its values were measured, not printed, so they are estimates."
                * bool(element.estimates),
                f"{gaps} of its values or labels could not be read, and are empty." * bool(gaps),
                f"Left out: {', '.join(element.left_out)}." * bool(element.left_out),
                "The chart was only partly understood: check it against the picture." * (element.confidence < 0.85),
            ]
        case _:
            doubts = ["Its values were not read: look at it." * isinstance(element, Picture | Figure)]
    return list(filter(None, doubts))


def _is_same(one: Element, other: Element) -> bool:
    return one is other or (one.kind == other.kind and one.page == other.page and one.box == other.box)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… [cut: {len(text) - length} more characters]"
