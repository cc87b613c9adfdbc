"""The Python interface. All that answers is imported late, so that a program which only reads does not load it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from relook.document.document import Document
from relook.document.layout import Layout
from relook.errors import InputError
from relook.files.loading import Source
from relook.readers.source import Watch, open_document
from relook.settings import DEFAULT_MAX_SECONDS, DEFAULT_MAX_STEPS, DEFAULT_MAX_TOKENS, DEFAULT_MAX_TURNS

if TYPE_CHECKING:
    from relook.answering.options import FilePath
    from relook.answering.sources import Sources
    from relook.models import Model
    from relook.trace.answer import Answer, Step


def read(
    source: Source,
    *,
    pages: str | int | Sequence[int] | None = None,
    only: Literal["tables"] | None = None,
    tables: str | Sequence[str] = (),
    on_progress: Watch | None = None,
) -> Document:
    """Open a PDF, a picture or an Office file as a document. Each page is read when it is first needed.

    `pages` is like "1-3,7". With `only="tables"`, charts, photos and the prose of scans are skipped.
    `tables` keeps only the tables whose titles have these words, as in ["balance sheet", "cash flows"].
    `on_progress` is called while pages are read; if it raises, the reading stops.
    """
    if only not in (None, "tables"):
        raise InputError(f"Only 'tables' can be read alone, not '{only}'.")
    titles = [tables] if isinstance(tables, str) else tables
    return open_document(source, pages, only_tables=only == "tables", watch=on_progress, titles=titles)


def read_layout(image: Source | Document, *, page: int | None = None, panel: str | None = None) -> Layout:
    """Find the rows, columns, bars or panels of the largest table or chart, and their text.

    With no `page`, it is that of the first page that has one, and a table that runs over pages comes whole.
    `panel` names one panel of a figure to read as a chart: by its title, or as `#2` by its place.
    """
    document = image if isinstance(image, Document) else open_document(image, page)
    whole = document.layout(page)
    if panel is None:
        return whole
    if not whole.panels:
        raise InputError(f"This picture was read as '{whole.kind}', which has no panels. Read it without naming one.")
    from relook.focus.targets import choose, targets_in

    panels, number = targets_in(whole)["subplots"], whole.page or 1
    places = {f"#{place}": region for place, region in enumerate(panels, 1)}
    chart = document.panel(number, places.get(panel) or choose(panel, panels)[0])
    return document.as_shown(chart.layout() if chart else None, number)


def ask(
    image: Sources,
    question: str,
    *,
    model: str | Model | None = None,
    strategy: str = "auto",
    page: int | None = None,
    fallback: str | Model | None = None,
    min_confidence: float | None = None,
    faithful: bool = False,
    max_turns: int = DEFAULT_MAX_TURNS,
    kb: FilePath | None = None,
    web: bool | str | Sequence[str] = False,
    tools: Sequence[Callable[..., object]] = (),
    graph: FilePath | None = None,
    examples: FilePath | None = None,
    max_steps: int = DEFAULT_MAX_STEPS,
    max_seconds: float = DEFAULT_MAX_SECONDS,
    max_tokens: int = DEFAULT_MAX_TOKENS,
    on_step: Callable[[Step], None] | None = None,
) -> Answer:
    """Answer a question about a file: a path, a URL, bytes, a PIL image or a `Document`. Or about a list or a folder.

    The built-in engine holds back an answer under `min_confidence`, and what goes unanswered is put to `fallback`.

    In the focus loop, `faithful` leaves the model only the paper's edits: no `zoom`, no `table` and no cropping.
    After `max_turns` actions it must answer.

    The seek loop searches the knowledge base in the folder `kb`, and the `web`: Wikipedia and Wikidata if True, or
    else the services named. `tools` are typed functions of your own. `graph` and `examples` are files that replace the
    shipped ones. `max_steps`, `max_seconds` and `max_tokens` are its budgets.

    `on_step` is called with each step as it is made. Raises `InputError` or `ModelError`.
    """
    from relook.answering.asker import Asker
    from relook.answering.options import Options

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


async def ask_async(image: Sources, question: str, **options: Any) -> Answer:
    """`ask`, with the same options, in a worker thread, so that the event loop stays free."""
    import asyncio

    return await asyncio.to_thread(ask, image, question, **options)
