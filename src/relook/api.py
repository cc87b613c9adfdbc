"""The Python interface."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from relook.answering.asker import Asker
from relook.answering.options import File, Options
from relook.document.layout import Layout
from relook.errors import InputError
from relook.focus.targets import choose, targets_in
from relook.models import Model
from relook.picture import Page, Source, load_page
from relook.readers.cache import layout_of, layout_within
from relook.settings import DEFAULT_MAX_SECONDS, DEFAULT_MAX_STEPS, DEFAULT_MAX_TOKENS, DEFAULT_MAX_TURNS
from relook.trace.answer import Answer, Step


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
    fallback: str | Model | None = None,
    min_confidence: float | None = None,
    faithful: bool = False,
    max_turns: int = DEFAULT_MAX_TURNS,
    kb: File | None = None,
    web: bool | str | Sequence[str] = False,
    tools: Sequence[Callable[..., object]] = (),
    graph: File | None = None,
    examples: File | None = None,
    max_steps: int = DEFAULT_MAX_STEPS,
    max_seconds: float = DEFAULT_MAX_SECONDS,
    max_tokens: int = DEFAULT_MAX_TOKENS,
    on_step: Callable[[Step], None] | None = None,
) -> Answer:
    """Answer a question about a picture, given as a path, a URL, bytes or a PIL image.

    The built-in engine holds back an answer under `min_confidence`, and what goes unanswered is put to `fallback`.

    In the focus loop, `faithful` leaves the model only the paper's edits: no `zoom`, no `table` and no cropping.
    After `max_turns` actions it must answer.

    The seek loop searches the knowledge base in the folder `kb`, and the `web`: Wikipedia and Wikidata if True, or
    else the services named. `tools` are typed functions of your own. `graph` and `examples` are files that replace the
    shipped ones. `max_steps`, `max_seconds` and `max_tokens` are its budgets.

    `on_step` is called with each step as it is made. Raises `InputError` or `ModelError`.
    """
    options = Options(
        model=model,
        strategy=strategy,
        fallback=fallback,
        min_confidence=min_confidence,
        faithful=faithful,
        max_turns=max_turns,
        kb=kb,
        web=web,
        tools=tools,
        graph=graph,
        examples=examples,
        max_steps=max_steps,
        max_seconds=max_seconds,
        max_tokens=max_tokens,
    )
    return Asker(options).ask(image, question, page, on_step)


async def ask_async(image: Source, question: str, **options: Any) -> Answer:
    """`ask`, with the same options, in a worker thread, so that the event loop stays free."""
    return await asyncio.to_thread(ask, image, question, **options)
