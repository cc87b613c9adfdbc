"""All that an attempt at one question draws on: the files, the options, and the sources and tools for seeking."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from PIL.Image import Image

from relook.answering.options import Options
from relook.document.elements import Field, Picture, Structured, words_in
from relook.document.layout import TRUSTED, Layout
from relook.errors import InputError
from relook.knowledge.base import KnowledgeBase, open_base
from relook.knowledge.results import PictureSearch, TextSearch
from relook.models import Model
from relook.retrieval.library import Found, Library, Place
from relook.runtime.lazy import lazy
from relook.seek.budget import Budget
from relook.seek.examples import DecisionExample, load_examples
from relook.seek.graph import TransitionGraph
from relook.seek.tools import asking, objects, reading, searching
from relook.seek.tools.custom import from_function, installed_tools
from relook.seek.tools.tool import STANDARD_TOOLS, Tool, nothing_to_prepare
from relook.trace.answer import Step

MAX_LETTERS_IN_A_PHOTO = 200

RecordStep = Callable[[Step], None]


@dataclass(frozen=True, slots=True)
class Toolkit:
    """What the seek loop has to work with. It is the same for every question."""

    texts: tuple[TextSearch, ...]
    pictures: tuple[PictureSearch, ...]
    custom: tuple[Tool, ...]
    graph: TransitionGraph
    examples: tuple[DecisionExample, ...]
    base: KnowledgeBase | None
    """It is among the sources of texts and of pictures."""

    @classmethod
    def open(cls, options: Options) -> "Toolkit":
        """Whatever is wrong with the set-up is refused now. No request is made, and no model is loaded."""
        texts: tuple[TextSearch, ...] = ()
        pictures: tuple[PictureSearch, ...] = ()
        if options.web_services:
            from relook.knowledge.web import open_web

            texts, pictures = open_web(options.web_services)
        if base := None if options.kb is None else open_base(options.kb):
            texts, pictures = (base, *texts), (base, *pictures)
        custom = {tool.name: tool for tool in (*installed_tools(), *map(from_function, options.tools))}
        graph = TransitionGraph.load(Path(options.graph) if options.graph else None)
        known = tuple(dict.fromkeys([*STANDARD_TOOLS, *custom]))
        choices = f"which is not a tool. The tools are {', '.join(known)}."
        if unknown := sorted(graph.actions - {*known}):
            raise InputError(f"{options.graph} allows '{unknown[0]}', {choices}")
        if unknown := sorted({*options.ablation.without_tools} - {*known}):
            raise InputError(f"--ablate leaves out '{unknown[0]}', {choices}")
        examples = load_examples(Path(options.examples) if options.examples else None)
        graph = graph.including(custom) if options.ablation.has_graph else TransitionGraph.complete(known)
        examples = examples if options.ablation.has_examples else ()
        return cls(texts, pictures, tuple(custom.values()), graph, examples, base)

    def tools(
        self, model: Model, prepare: Callable[[], object], split: asking.Splitter, focus: reading.FocusLoop | None
    ) -> dict[str, Tool]:
        """Return the tools that have something to work with. A user's tool replaces a standard one of its name."""
        prepare_search = self.base.prepare if self.base else nothing_to_prepare
        tools = [
            asking.caption(model, prepare),
            asking.vqa(model, prepare),
            asking.ask_model(model, prepare),
            asking.decompose(split),
            objects.DETECT_OBJECTS,
            objects.SELECT_OBJECT,
            reading.OCR,
            reading.focus(focus) if focus else None,
            searching.image_search(self.pictures, prepare_search) if self.pictures else None,
            searching.text_search(self.texts, prepare_search) if self.texts else None,
            *self.custom,
        ]
        return {tool.name: tool for tool in tools if tool}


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
