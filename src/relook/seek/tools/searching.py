"""Tools that search every source of knowledge that the user chose, by picture or by text."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, zip_longest
from typing import TypeVar

from relook.errors import RelookError
from relook.geometry import Region
from relook.knowledge.results import PictureSearch, TextSearch
from relook.seek.memory import Action, Memory, ToolResult
from relook.seek.tools.marks import beside, marked
from relook.seek.tools.tool import Tool

RESULTS_A_SOURCE, MAX_PASSAGES = 5, 8
MIN_SCORE_SHOWN, MIN_SCORE_DRAWN = 0.02, 0.5
HEADINGS = {
    "entity": "Entities",
    "product": "Products",
    "identical": "Captions of identical pictures",
    "similar": "Captions of similar pictures",
}

S = TypeVar("S")
T = TypeVar("T")


def image_search(sources: Sequence[PictureSearch], prepare: Callable[[], object]) -> Tool:
    def run(_: Action, memory: Memory) -> ToolResult:
        view = memory.view
        found, faults = _from_each(sources, lambda source: source.match(view, RESULTS_A_SOURCE))
        matches = sorted((match for match in found if match.score >= MIN_SCORE_SHOWN), key=lambda match: -match.score)
        lines = []
        for kind, heading in HEADINGS.items():
            if listed := [f"{match.passage.title} ({match.score:.0%})" for match in matches if match.kind == kind]:
                lines.append(f"{heading}: {'; '.join(listed)}.")
        best = next((match for match in matches if match.kind in ("entity", "product")), None)
        label = "" if best is None else best.passage.title + ("?" if best.score < MIN_SCORE_DRAWN else "")
        entry = best.passage if best else None
        return ToolResult(
            "\n".join([*(lines or ["Nothing matches the picture."]), *faults]),
            passages=tuple(dict.fromkeys(match.passage for match in matches))[:MAX_PASSAGES],
            matches=tuple(matches),
            boxes=(memory.frame,),
            image=beside(marked(memory.picture, [Region(label, memory.frame)]), entry),
            is_comparison=bool(entry and entry.picture),
        )

    description = "Search by the picture for the entities or products it shows, and the captions of pictures like it."
    return Tool(name="image_search", description=description, run=run, prepare=prepare)


def text_search(sources: Sequence[TextSearch], prepare: Callable[[], object]) -> Tool:
    def run(action: Action, memory: Memory) -> ToolResult:
        found, faults = _from_each(sources, lambda s: s.search(action.input, RESULTS_A_SOURCE, about=action.about))
        passages = tuple(found[:MAX_PASSAGES])
        lines = [f"[{passage.title}] {' '.join(passage.text.split())}" for passage in passages]
        nothing = f"There is no entry for '{action.about}'." if action.about else "Nothing was found."
        image = None
        if action.about and passages and passages[0].picture:
            image = beside(marked(memory.picture, [Region("", memory.frame)]), passages[0])
        return ToolResult("\n".join([*(lines or [nothing]), *faults]), passages=passages, image=image)

    description = "Search the sources for passages of text, or look one entry up."
    takes = 'a query; to read one entry alone, also give its name, SKU or barcode as "about"'
    return Tool(name="text_search", description=description, takes=takes, looks=False, run=run, prepare=prepare)


def _from_each(sources: Sequence[S], search: Callable[[S], list[T]]) -> tuple[list[T], list[str]]:
    """The best of each, then the second of each, and so on; and the failures, unless every source failed."""
    with ThreadPoolExecutor(len(sources)) as pool:
        outcomes = [pool.submit(search, source) for source in sources]
    lists, faults = [], []
    for outcome in outcomes:
        try:
            lists.append(outcome.result())
        except RelookError as error:
            faults.append(str(error))
    if faults and not any(lists):
        raise RelookError(" ".join(faults))
    found = [item for item in chain(*zip_longest(*lists)) if item is not None]
    return found, [f"One source failed: {fault}" for fault in faults]
