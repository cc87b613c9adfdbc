"""Answer any number of questions with one set of options."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Self

from relook.answering.chat import ChatAnswerer
from relook.answering.context import Given, RecordStep, RunContext, Toolkit
from relook.answering.keyless import KeylessAnswerer
from relook.answering.options import Options
from relook.answering.sources import Sources, checked_question, library_of
from relook.errors import InputError
from relook.models import Model, open_model
from relook.retrieval.library import Library, Place
from relook.seek.loop import seek
from relook.seek.memory import Memory
from relook.seek.pipeline import PIPELINE, FixedPlanner
from relook.seek.tools.tool import Tool
from relook.settings import BUILTIN, default_model
from relook.trace.answer import Answer, Conclusion, Ending, Step
from relook.trace.usage import Usage

Answerer = KeylessAnswerer | ChatAnswerer
"""Both have the same methods, so each strategy is written once."""


class Asker:
    """Making one checks the whole set-up. It may be shared between threads."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.toolkit = Toolkit.open(options)
        if options.strategy == "pipeline" and not self.toolkit.texts:
            raise InputError("The strategy 'pipeline' searches for text. Give it --kb DIR or --web.")
        models = (options.model, options.fallback) if options.fallback else (options.model,)
        self.answerers = list(map(answerer_for, models))
        """The first, and then its fallback."""

    @property
    def model_name(self) -> str:
        return self.answerers[0].name

    @property
    def settings(self) -> dict[str, object]:
        """Return what makes results comparable, as JSON. Apart from the first four, defaults are left out."""
        options, defaults = self.options, Options()
        settings = {name: getattr(options, name) for name in ("strategy", "faithful", "max_turns")}
        plain = ("min_confidence", "max_steps", "max_seconds", "max_tokens")
        settings |= {name: value for name in plain if (value := getattr(options, name)) != getattr(defaults, name)}
        files = {name: getattr(options, name) for name in ("kb", "graph", "examples")}
        settings |= {name: str(Path(path).resolve()) for name, path in files.items() if path}
        if options.web:
            settings["web"] = options.web if isinstance(options.web, bool | str) else ",".join(options.web)
        if self.toolkit.custom:
            settings["tools"] = [tool.name for tool in self.toolkit.custom]
        if options.fallback:
            settings["fallback"] = self.answerers[1].name
        return {"model": self.model_name, **settings}

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        """Return a copy in which each chat model is wrapped."""
        wrapped = copy(self)
        wrapped.answerers = [ChatAnswerer(wrap(*each.models)) if each.models else each for each in self.answerers]
        return wrapped

    def context(self, library: Library, question: str, given: Given | None = None) -> RunContext:
        return RunContext(library, checked_question(question), self.options, self.toolkit, given or Given())

    def ask(
        self,
        sources: Sources | Library,
        question: str,
        page: int | None = None,
        on_step: Callable[[Step], None] | None = None,
        given: Given | None = None,
    ) -> Answer:
        started, question, steps, usage = time.perf_counter(), checked_question(question), list[Step](), Usage()
        library, ending = library_of(sources, page), None

        def record(step: Step) -> None:
            steps.append(step)
            if on_step:
                on_step(step)

        for answerer in self.answerers:
            if ending:
                record(_handing_over(ending, answerer.name))
            run = self.context(library, question, given)
            strategy = _strategy_for(answerer, run)
            ending = _attempt(answerer, run, strategy, record)
            usage += run.budget.usage
            if ending.answer:
                break
        assert ending is not None
        place = _place_of(ending, library) or run.place
        explanation = f"{ending.explanation} {_about_corrections(ending, library)}".strip()
        ending = replace(ending, explanation=explanation, warnings=(*library.warnings, *ending.warnings))
        return Answer(
            **{field.name: getattr(ending, field.name) for field in fields(Conclusion)},
            question=question,
            text=ending.answer,
            status="answered" if ending.answer else "unanswered",
            strategy=strategy,
            model=answerer.name,
            steps=tuple(steps),
            usage=usage,
            seconds=time.perf_counter() - started,
            file=place.document.name if len(library.documents) > 1 else None,
            page=place.page,
            original=place.document.picture(place.page),
        )


def _place_of(ending: Ending, library: Library) -> Place | None:
    """Return the page of the first evidence, or else that of the best passage."""
    first = (ending.evidence or ending.passages)[:1]
    return next((Place(d, e.page) for e in first for d in library.documents if d.name == e.file), None)


def _about_corrections(ending: Ending, library: Library) -> str:
    named = {document.name: document for document in library.documents if document.corrections}
    texts = [e.text for e in ending.evidence if e.file in named and named[e.file].is_corrected(e.page, e.box)]
    return f"It uses what you corrected: {', '.join(texts)}." if texts else ""


def answerer_for(model: str | Model | None) -> Answerer:
    model = default_model() if model is None else model
    if isinstance(model, str) and model.strip() == BUILTIN:
        return KeylessAnswerer()
    return ChatAnswerer(open_model(model) if isinstance(model, str) else model)


def _handing_over(ending: Ending, to: str) -> Step:
    why = f"The best guess was {ending.best_guess}, too unsure to give." if ending.best_guess else "It went unanswered."
    return Step(tool="fallback", input=to, observation=f"{why} Asking {to}.")


def _strategy_for(answerer: Answerer, run: RunContext) -> str:
    """Within `seek`, the focus loop is one of the tools."""
    options = run.options
    if options.strategy != "auto":
        return options.strategy
    return "seek" if options.kb or options.web or options.tools else answerer.strategy(run)


def _attempt(answerer: Answerer, run: RunContext, strategy: str, record: RecordStep) -> Ending:
    if strategy == "plain":
        return answerer.look(run, record)
    if strategy == "focus":
        return answerer.focus(run, run.question, record)
    focused: list[Ending] = []
    tools, is_fixed = tools_for(answerer, run, focused.append), strategy == "pipeline"
    graph = PIPELINE if is_fixed else run.toolkit.graph
    planner, reasoner = answerer.roles(run, graph, tools)
    memory = Memory(run.question, run.picture)
    ending = seek(FixedPlanner() if is_fixed else planner, reasoner, graph, tools, memory, run.budget, record)
    evidence = tuple(each for inner in focused for each in inner.evidence)
    return replace(ending, evidence=evidence) if ending.answer else ending


def tools_for(
    answerer: Answerer, run: RunContext, on_focus: Callable[[Ending], object] = lambda _: None
) -> dict[str, Tool]:
    def focus(question: str, record: RecordStep) -> Ending:
        on_focus(ending := answerer.focus(run, question, record))
        return ending

    tools = answerer.tools(run, focus if run.layout.kind != "other" else None)
    return {name: tool for name, tool in tools.items() if name not in run.options.ablation.without_tools}
