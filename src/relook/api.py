"""The Python interface: load the picture, choose the model and the strategy, and run the loop."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from relook.builtin.analyst import BuiltinAnalyst
from relook.errors import InputError
from relook.focus.chat import ChatAnalyst
from relook.focus.loop import Analyst, focus
from relook.focus.targets import choose, targets_in
from relook.focus.workbench import Workbench
from relook.layout.cache import layout_of, layout_within
from relook.layout.result import TRUSTED, Layout
from relook.models import Model, open_model
from relook.picture import Page, Source, load_page
from relook.settings import BUILTIN, DEFAULT_MAX_TURNS, STRATEGIES, default_model
from relook.trace.answer import Answer, Step

MAX_QUESTION_LENGTH = 10_000


def read_layout(image: Source, *, page: int | None = None, panel: str | None = None) -> Layout:
    """Find the rows, columns, bars or panels of a picture, and their text. No language model is used.

    `panel` names one panel of a figure to read as a chart: by its title, or as `#2` by its place.
    """
    return layout_in(load_page(image, page), panel)


def layout_in(page: Page, panel: str | None) -> Layout:
    whole = layout_of(page)
    if panel is None:
        return whole
    if not whole.panels:
        raise InputError(f"This picture was read as '{whole.kind}', which has no panels. Read it without naming one.")
    panels = targets_in(whole)["subplots"]
    places = {f"#{place}": region for place, region in enumerate(panels, 1)}
    return layout_within(page, (places.get(panel) or choose(panel, panels)[0]).box)


def ask(
    image: Source,
    question: str,
    *,
    model: str | Model | None = None,
    strategy: str = "auto",
    page: int | None = None,
    faithful: bool = False,
    max_turns: int = DEFAULT_MAX_TURNS,
    on_step: Callable[[Step], None] | None = None,
) -> Answer:
    """Answer a question about a picture, given as a path, a URL, bytes or a PIL image.

    `faithful` leaves the model only the paper's edits: no `zoom`, no `table` and no cropping. After `max_turns`
    actions it must answer. `on_step` is called with each step as it is made. Raises `InputError` or `ModelError`.
    """
    started = time.perf_counter()
    question = _checked_question(question)
    check_options(strategy, max_turns)
    chat = choose_model(model)
    loaded = load_page(image, page)
    layout = Layout(kind="other") if chat and strategy == "plain" else _trusted(layout_of(loaded))
    if strategy == "auto":
        strategy = "plain" if chat and layout.kind == "other" else "focus"
    steps: list[Step] = []

    def record(step: Step) -> None:
        steps.append(step)
        if on_step:
            on_step(step)

    with Workbench(loaded.image, layout, faithful=faithful) as bench:
        analyst: Analyst = ChatAnalyst(chat, question, bench) if chat else BuiltinAnalyst(question, layout)
        ending = focus(analyst, bench, max_turns if strategy == "focus" else 0, record)
    return Answer(
        question=question,
        text=ending.answer,
        status="answered" if ending.answer else "unanswered",
        strategy=strategy,
        model=chat.name if chat else BUILTIN,
        explanation=ending.thought,
        reason=ending.reason,
        steps=tuple(steps),
        usage=analyst.usage,
        seconds=time.perf_counter() - started,
        original=loaded.image,
    )


async def ask_async(image: Source, question: str, **options: Any) -> Answer:
    """`ask`, with the same options, in a worker thread, so that the event loop stays free."""
    return await asyncio.to_thread(ask, image, question, **options)


def choose_model(model: str | Model | None) -> Model | None:
    """The chat model to use, or None for the built-in engine."""
    model = default_model() if model is None else model
    if not isinstance(model, str):
        return model
    return None if model.strip() == BUILTIN else open_model(model)


def check_options(strategy: str, max_turns: int) -> None:
    if strategy not in STRATEGIES:
        raise InputError(f"There is no strategy '{strategy}'. Choose from {', '.join(STRATEGIES)}.")
    if max_turns < 1:
        raise InputError("The turn limit must be at least 1. For an answer with no edits, use the strategy 'plain'.")


def _checked_question(question: str) -> str:
    if not isinstance(question, str) or not question.strip():
        raise InputError("The question is empty. Say what you want to know about the picture.")
    if len(question) > MAX_QUESTION_LENGTH:
        raise InputError(f"The question is over the limit of {MAX_QUESTION_LENGTH} characters. Shorten it.")
    return question.strip().encode(errors="replace").decode()


def _trusted(layout: Layout) -> Layout:
    return layout if layout.confidence >= TRUSTED else Layout(kind="other", text_height=layout.text_height)
