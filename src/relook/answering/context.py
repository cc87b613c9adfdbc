"""One question, with all that an attempt at it draws on."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PIL.Image import Image

from relook.answering.options import Options
from relook.answering.toolkit import Toolkit
from relook.document.elements import Field, Picture, Structured, words_in
from relook.document.layout import TRUSTED, Layout
from relook.retrieval.library import Found, Library, Place
from relook.runtime.lazy import lazy
from relook.seek.budget import Budget
from relook.trace.answer import Step

MAX_LETTERS_IN_A_PHOTO = 200

RecordStep = Callable[[Step], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Given:
    """What comes with one question, besides its picture."""

    shown_page: int | None = None
    """The one that the person is looking at."""
    layout: Layout | None = None
    """In place of the one that is read."""
    table: str | None = None
    """The cells as text, for a chat model's one look."""
    hides_picture: bool = False
    hint: str | None = None
    """The right answer, for a teacher's second try."""


@dataclass
class RunContext:
    """Nothing is read until it is asked for, so one look at one picture costs no OCR."""

    library: Library
    question: str
    options: Options
    toolkit: Toolkit
    given: Given = field(default_factory=Given)
    budget: Budget = field(init=False)

    def __post_init__(self) -> None:
        self.budget = Budget(self.options.max_steps, self.options.max_seconds, self.options.max_tokens)

    @lazy
    def found(self) -> Found:
        with self.budget.paused():
            return self.library.find(self.question, self.given.shown_page)

    @property
    def is_a_photo(self) -> bool:
        """A page of a document is not, whatever is on it."""
        if self.layout.kind != "other" or len(self.library.places) > 1:
            return False
        elements = [hit.element for hit in self.found.hits]
        has_picture = any(isinstance(element, Picture) for element in self.place.document.elements_on(self.place.page))
        if not has_picture and self.place.document.has_text_layer(self.place.page):
            return False
        letters = sum(len(words_in(element)) for element in elements)
        return letters <= MAX_LETTERS_IN_A_PHOTO and not any(isinstance(element, Field) for element in elements)

    @lazy
    def place(self) -> Place:
        """The page that ranks first."""
        return self.library.places[0] if len(self.library.places) == 1 else self.found.place

    @lazy
    def picture(self) -> Image:
        return self.place.document.picture(self.place.page)

    @lazy
    def element(self) -> Structured | None:
        """That page's likeliest table, chart or figure, among those that are read well enough to edit."""
        on_page = (hit.element for hit in self.found.hits if hit.place == self.place)
        return next((e for e in on_page if isinstance(e, Structured) and e.layout().confidence >= TRUSTED), None)

    @lazy
    def layout(self) -> Layout:
        return self.given.layout or (self.element.layout(self.place.page) if self.element else Layout(kind="other"))
