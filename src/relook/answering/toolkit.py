"""What the seek loop has to work with: the sources that the user chose, the tools, the graph and the examples."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from relook.answering.options import Options
from relook.errors import InputError
from relook.knowledge.results import Described, PictureSearch, TextSearch
from relook.models import Model
from relook.seek.examples import DecisionExample, load_examples
from relook.seek.graph import TransitionGraph
from relook.seek.tools import asking, objects, reading, searching
from relook.seek.tools.custom import from_function, installed_tools
from relook.seek.tools.tool import STANDARD_TOOLS, Tool, nothing_to_prepare


@dataclass(frozen=True, slots=True)
class Toolkit:
    texts: tuple[TextSearch, ...]
    pictures: tuple[PictureSearch, ...]
    custom: tuple[Tool, ...]
    graph: TransitionGraph
    examples: tuple[DecisionExample, ...]
    prepare_search: Callable[[], object]

    @classmethod
    def open(cls, options: Options) -> "Toolkit":
        """Whatever is wrong with the set-up is refused now. No request is made, and no model is loaded."""
        texts: tuple[TextSearch, ...] = ()
        pictures: tuple[PictureSearch, ...] = ()
        prepare: Callable[[], object] = nothing_to_prepare
        if options.web_services:
            from relook.knowledge.web import open_web

            web = open_web(options.web_services)
            texts, pictures = web.texts, web.pictures
        if options.kb is not None:
            from relook.knowledge.base import open_base

            base = open_base(options.kb)
            texts, pictures, prepare = (base, *texts), (base, *pictures), base.prepare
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
        return cls(texts, pictures, tuple(custom.values()), graph, examples, prepare)

    def contents(self) -> str:
        return " ".join(source.contents() for source in self.texts if isinstance(source, Described))

    def tools(
        self, model: Model, prepare: Callable[[], object], split: asking.Splitter, focus: reading.FocusLoop | None
    ) -> dict[str, Tool]:
        """Those with something behind them. A user's tool takes the place of a standard one of its name."""
        tools = [
            asking.caption(model, prepare),
            asking.vqa(model, prepare),
            asking.ask_model(model, prepare),
            asking.decompose(split),
            objects.detect_objects(),
            objects.select_object(),
            reading.ocr(),
            *([reading.focus(focus)] if focus else []),
            *([searching.image_search(self.pictures, self.prepare_search)] if self.pictures else []),
            *([searching.text_search(self.texts, self.prepare_search)] if self.texts else []),
            *self.custom,
        ]
        return {tool.name: tool for tool in tools}
