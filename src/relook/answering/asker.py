"""Answer any number of questions with one set of options."""

import time
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Self

from relook.answering.ablation import Given
from relook.answering.options import Options
from relook.answering.pages import page_for
from relook.answering.runs import Run
from relook.answering.toolkit import Toolkit
from relook.errors import InputError
from relook.models import Model, open_model
from relook.picture import Source
from relook.settings import BUILTIN, default_model
from relook.trace.answer import Answer, Ending, Step
from relook.trace.usage import Usage

MAX_QUESTION_LENGTH = 10_000


class Asker:
    """Making one checks the whole set-up. It may be shared between threads."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.toolkit = Toolkit.open(options)
        if options.strategy == "pipeline" and not self.toolkit.texts:
            raise InputError("The strategy 'pipeline' searches for text. Give it --kb DIR or --web.")
        self.chat = choose_model(options.model)
        self.fallbacks = [] if options.fallback is None else [choose_model(options.fallback)]

    @property
    def model_name(self) -> str:
        return _name(self.chat)

    @property
    def settings(self) -> dict[str, object]:
        """What makes one set of results comparable with another, for JSON. Past the first four, only what was set."""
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
        if self.fallbacks:
            settings["fallback"] = _name(self.fallbacks[0])
        return {"model": self.model_name, **settings}

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        """The same set-up, with each chat model wrapped."""
        wrapped = copy(self)
        wrapped.chat, *wrapped.fallbacks = (chat and wrap(chat) for chat in (self.chat, *self.fallbacks))
        return wrapped

    def ask(
        self,
        image: Source,
        question: str,
        page: int | None = None,
        on_step: Callable[[Step], None] | None = None,
        given: Given | None = None,
    ) -> Answer:
        started, question, steps, usage = time.perf_counter(), checked_question(question), list[Step](), Usage()
        (loaded, number), ending = page_for(image, question, page), None

        def record(step: Step) -> None:
            steps.append(step)
            if on_step:
                on_step(step)

        for chat in (self.chat, *self.fallbacks):
            if ending:
                record(_handing_over(ending, chat))
            run = Run(loaded, question, chat, self.options, self.toolkit, given or Given())
            strategy = run.way_in() if self.options.strategy == "auto" else self.options.strategy
            ending = run.by(strategy, record)
            usage += run.budget.usage
            if ending.answer:
                break
        assert ending is not None
        return Answer(
            question=question,
            text=ending.answer,
            status="answered" if ending.answer else "unanswered",
            strategy=strategy,
            model=_name(chat),
            explanation=ending.explanation,
            reason=ending.reason,
            confidence=ending.confidence,
            best_guess=ending.best_guess,
            basis=ending.basis,
            sources=ending.sources,
            steps=tuple(steps),
            usage=usage,
            seconds=time.perf_counter() - started,
            page=number,
            original=loaded.image,
        )


def choose_model(model: str | Model | None) -> Model | None:
    """The chat model to use, or None for the built-in engine."""
    model = default_model() if model is None else model
    if not isinstance(model, str):
        return model
    return None if model.strip() == BUILTIN else open_model(model)


def checked_question(question: str) -> str:
    if not isinstance(question, str) or not question.strip():
        raise InputError("The question is empty. Say what you want to know about the picture.")
    if len(question) > MAX_QUESTION_LENGTH:
        raise InputError(f"The question is over the limit of {MAX_QUESTION_LENGTH} characters. Shorten it.")
    return question.strip().encode(errors="replace").decode()


def _name(chat: Model | None) -> str:
    return chat.name if chat else BUILTIN


def _handing_over(ending: Ending, to: Model | None) -> Step:
    guess = (
        f"The best guess was {ending.best_guess}, too unsure to give." if ending.best_guess else "It went unanswered."
    )
    return Step(tool="fallback", input=_name(to), observation=f"{guess} Asking {_name(to)}.")
