"""Find where on its page a chat model's answer comes from."""

from collections.abc import Sequence
from dataclasses import replace

from relook.document.elements import Element, Field, Table, Text
from relook.geometry import Box
from relook.tableqa.answers import key_of
from relook.trace.answer import Evidence, Step

MAX_EVIDENCE = 200


def evidence_for(
    answer: str, steps: Sequence[Step], elements: Sequence[Element], page: Evidence
) -> tuple[Evidence, ...]:
    """The cells where its marks cross; or the one place that prints the answer; or its marks; or else the page."""
    cells = [cell for e in elements if isinstance(e, Table) for cell in e.cells if cell.page == page.page]
    printed = [(cell.box, cell.text) for cell in cells if cell.row >= 0]
    columns, rows = (
        [box for step in steps if kind in step.tool for box in step.boxes] for kind in ("_columns_", "_rows_")
    )

    def is_marked(box: Box) -> bool:
        return all(any(mark.holds_centre_of(box) for mark in marks) for marks in (columns, rows) if marks)

    def prints_it(text: str) -> bool:
        return key_of(text) <= key_of(answer)

    marked = [(box, text) for box, text in printed if (columns or rows) and is_marked(box)]
    printed += [(e.box, e.text) for e in elements if isinstance(e, Field)]
    places = [(box, text) for box, text in printed if prints_it(text)]
    places = places or [
        (e.box, e.text) for e in elements if isinstance(e, Text) and len(answer) > 2 and answer in e.text
    ]
    chosen = (
        sorted(marked, key=lambda place: not prints_it(place[1]))
        or (places if len(places) <= len(key_of(answer)) else [])
        or [(box, "") for step in steps for box in step.boxes]
    )
    return tuple(replace(page, box=box, text=text) for box, text in dict.fromkeys(chosen))[:MAX_EVIDENCE] or (page,)
