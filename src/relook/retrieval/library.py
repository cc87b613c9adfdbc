"""The files that a question is asked of, and the ranking of their elements."""

import textwrap
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from relook.document.document import Document
from relook.document.elements import Chart, Element, Field, Table, Text, words_in
from relook.errors import InputError
from relook.retrieval import ranker
from relook.retrieval.pages import PageIndex, label_terms, terms_named
from relook.retrieval.query import Query, read_query
from relook.retrieval.shortlist import Shortlist
from relook.retrieval.subjects import meant, subject_of
from relook.runtime.lazy import lazy
from relook.text.periods import years_in
from relook.text.search import terms
from relook.text.words import counted

MAX_SCANNED_PAGES = 100
# So many pages are read for their words, and as many for their meaning.
PAGES_READ, MAX_FILES_READ = 3, 12
WINDOW_LENGTH, WINDOW_TOKENS = 300, 1800
# A page that the question names, or that has the caption which it names, outranks all others.
NAMED = 10.0


@dataclass(frozen=True, slots=True)
class Place:
    document: Document
    page: int

    @property
    def elements(self) -> list[Element]:
        """The page's elements, with a chart for each panel that was read."""
        return self.document.with_panels(self.document.elements_on(self.page))


@dataclass(frozen=True, slots=True)
class Hit:
    place: Place
    element: Element
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class Found:
    place: Place
    """The page that ranks first."""
    hits: list[Hit]
    """The best first."""


class Library:
    """Its pages' text is indexed once, however many questions are put. It may be shared between threads."""

    def __init__(self, documents: Sequence[Document], page: int | None = None, warnings: Sequence[str] = ()) -> None:
        """With `page`, only that page of each is looked at. `warnings` are about files that could not be opened."""
        self.documents, self.page, self._warnings = documents, page, list(warnings)
        for document in documents:
            if page is not None and page not in document.numbers:
                count = counted(document.page_count, "page")
                if page < 1:
                    raise InputError(f"Pages count from 1, so there is no page {page}.")
                if page > document.page_count:
                    raise InputError(f"{document.name} has {count}, and --page {page} is past the end.")
                raise InputError(f"Page {page} is not among those that were read of {document.name}.")
        self.places = [Place(d, number) for d in documents for number in ([page] if page else d.numbers)]
        self._lock = threading.Lock()
        self._index: PageIndex | None = None
        self._texts: list[str] = []
        self._subjects: dict[Document, frozenset[str]] = {}

    @property
    def warnings(self) -> list[str]:
        """The warnings about what was not read, or not searched."""
        return [*self._warnings, *(warning for document in self.documents for warning in document.warnings)]

    def texts(self) -> list[tuple[Place, str]]:
        """Return the text of each page. Only scans have to be read for this."""
        self._indexed()
        return list(zip(self.places, self._texts, strict=True))

    def subject_of(self, document: Document) -> frozenset[str]:
        if document not in self._subjects:
            document.load(document.numbers[:1])
            self._subjects[document] = subject_of(document)
        return self._subjects[document]

    def find(
        self, question: str, shown: int | None = None, *, pages: int = PAGES_READ, printed_in: Document | None = None
    ) -> Found:
        """`shown` is the page that the person is looking at, which wins a tie.

        With `printed_in`, the words are a label, which is looked for as it is, in that file alone.
        """
        query = read_query(question)
        ranked = self._best_pages(query, shown, pages, printed_in)
        for document in self.documents:
            document.load(place.page for place, _ in ranked if place.document is document)
        hits: dict[int, Hit] = {}
        for place, score in ranked:
            for element in place.elements:
                if not (isinstance(element, Text) and element.role == "running") and id(element) not in hits:
                    hits[id(element)] = self._hit(query, place, element, score / max(ranked[0][1], 1e-6))
        if not hits and (warning := ranked[0][0].document.page(ranked[0][0].page).warning):
            raise InputError(warning)
        ordered = sorted(hits.values(), key=lambda hit: (-round(hit.score, 2), -hit.element.box.area))
        return Found(ordered[0].place if ordered else ranked[0][0], ordered)

    def _best_pages(
        self, query: Query, shown: int | None, count: int, only: Document | None
    ) -> list[tuple[Place, float]]:
        if len(self.places) == 1:
            return [(self.places[0], 1.0)]
        scores = self._indexed().scores(query) + 0.01
        for at, place in enumerate(self.places):
            scores[at] += 0.05 * (place.page == shown) + NAMED * any(tag.search(self._texts[at]) for tag in query.tags)
        for place in self._named(query):
            scores[self.places.index(place)] += NAMED
        files = [only] if only else self._files_meant(query)
        order = [at for at in (-scores).argsort(kind="stable").tolist() if self.places[at].document in files]
        if not (best := [at for at in order[: 2 * count] if scores[at] >= NAMED]):
            best = order[:count]
            if not only:
                best += order if len(order) <= 2 * count else self._by_meaning(query, set(order))[:count]
            if len(years_in(query.text)) > 1:  # a series may take a number from each year's report
                tops = {self.places[at].document: at for at in reversed(order)}
                best += sorted(tops.values(), key=lambda at: -scores[at])[:MAX_FILES_READ]
        return [(self.places[at], float(scores[at])) for at in dict.fromkeys(best)]

    def _files_meant(self, query: Query) -> Sequence[Document]:
        if len(self.documents) == 1:
            return self.documents
        return [self.documents[at] for at in meant(query.text, list(map(self.subject_of, self.documents)))]

    def _by_meaning(self, query: Query, among: set[int]) -> list[int]:
        owners, windows = self._windows
        tokens = WINDOW_TOKENS * len(self.places) // len(among)
        chosen = [at for at in windows.best(query.text, tokens) if owners[at] in among]
        scored = zip(ranker.score(query.text, [windows.texts[at] for at in chosen]), chosen, strict=True)
        pages = (owners[at] for _, at in sorted(scored, key=lambda pair: -pair[0].relevance))
        return list(dict.fromkeys(pages))

    @lazy
    def _windows(self) -> tuple[list[int], Shortlist]:
        """The pages' text in short pieces, and the place that each is from."""
        found = [(at, window) for at, text in enumerate(self._texts) for window in textwrap.wrap(text, WINDOW_LENGTH)]
        return [at for at, _ in found], Shortlist(text for _, text in found)

    def _named(self, query: Query) -> list[Place]:
        """A question's "page 8" is the page that prints an 8, or else the eighth."""
        named = []
        for document in self.documents:
            numbers = [place.page for place in self.places if place.document is document]
            named += [Place(document, numbers[at]) for at in query.places if at < len(numbers)]
            for label in query.labels:
                printed = [n for n, text in zip(numbers, document.texts(numbers), strict=True) if text.label == label]
                named += [Place(document, n) for n in printed or [n for n in numbers if str(n) == label]]
        return named

    def _indexed(self) -> PageIndex:
        with self._lock:
            if self._index is None:
                self._texts = [text for document in self.documents for text in self._texts_of(document)]
                self._index = PageIndex(self._texts)
            return self._index

    def _texts_of(self, document: Document) -> list[str]:
        numbers = [place.page for place in self.places if place.document is document]
        scans = [number for number, text in zip(numbers, document.texts(numbers), strict=True) if text.is_scan]
        if len(scans) > MAX_SCANNED_PAGES and 2 * len(scans) > len(numbers):
            raise InputError(
                f"{document.name} has {len(scans)} scanned pages, and at most {MAX_SCANNED_PAGES} are searched. "
                "Name one with --page."
            )
        if unread := scans[MAX_SCANNED_PAGES:]:
            self._warnings.append(
                f"{len(unread)} scanned pages of {document.name}, from page {unread[0]} on, were not searched: "
                f"the limit is {MAX_SCANNED_PAGES}. Name one with --page."
            )
        document.load(scans[:MAX_SCANNED_PAGES])
        return [text.text for text in document.texts(numbers)]

    def _hit(self, query: Query, place: Place, element: Element, page_score: float) -> Hit:
        if isinstance(element, Table) and self.page:
            element = element.on_page(place.page)
        title = "" if isinstance(element, Text | Field) else element.title
        said = set(terms(f"{title}\n{words_in(element)}"))
        labels = [row[0] for row in element.data.rows] + list(element.data.columns) if hasattr(element, "data") else []
        labels += [element.label] if isinstance(element, Field) else []
        named = {term for label in set(labels) for term in terms_named(label_terms(label), query)}
        rarity = self._index.rarity if self._index else lambda _: 1.0
        whole = max(sum(map(rarity, set(query.terms))), 1e-6)
        coverage = sum(map(rarity, said & set(query.terms))) / whole
        is_tagged = any(tag.search(title) for tag in query.tags)
        score = page_score + 0.5 * coverage + 0.3 * min(1.0, sum(map(rarity, named)) / whole) + is_tagged
        if isinstance(element, Chart) and (words := set(terms(title))):  # panels' titles differ by a word or two
            score += 0.3 * len(words & set(query.terms)) / len(words)
        return Hit(place, element, score)
