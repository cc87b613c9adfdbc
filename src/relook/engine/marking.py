"""Mark a finding's evidence with the same tools that a model uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from relook.document.layout import Layout
from relook.focus.loop import Turn
from relook.focus.replies import Decision
from relook.focus.targets import Target, targets_in
from relook.focus.workbench import MAX_LABELS
from relook.geometry import Box
from relook.tableqa.outcome import Outcome
from relook.tableqa.phrases import listing
from relook.text.words import plural

# Longer lists of labels would not fit in an action, and are given by their places.
MAX_LABELS_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Script:
    """An analyst whose edits were chosen beforehand."""

    edits: Sequence[Decision]

    def decide(self, turns: Sequence[Turn], *, must_answer: bool) -> Decision:
        return Decision(answer="done") if must_answer or len(turns) >= len(self.edits) else self.edits[len(turns)]


def cell_edits(outcome: Outcome, layout: Layout) -> list[Decision]:
    """Mark the columns and then the rows. The answer's cells are where the two marks cross."""
    decisions: list[Decision] = []
    first = next((at for at, row in enumerate(layout.rows) if row.page is None), 0)
    for target, regions in targets_in(layout).items():
        wanted = outcome.columns if target == "columns" else [row - first for row in outcome.rows]
        if places := [place for place in wanted if 0 <= place < len(regions)][:MAX_LABELS]:
            labels = [regions[place].label for place in places]
            named = [label for label in labels if not re.fullmatch(r"#\d+", label)] or labels
            about = f"The question is about the {plural('column', len(named))} {listing(named, 'marked here')}."
            effect, picture = "draw" if target == "rows" else "highlight", "marked" if decisions else "image_1"
            listed = repr(labels) if len(repr(labels)) < MAX_LABELS_LENGTH else _by_place(target, places)
            code = f"marked = focus_on_{target}_with_{effect}({picture}, {listed}, {target}_bbox)\ndisplay(marked)"
            decisions.append(Decision(thought=about if target == "columns" else outcome.selection, code=code))
    return decisions


def box_edit(
    thought: str, boxes: dict[str, Box], picture: str = "image_1", target: Target = "rows", effect: str = "highlight"
) -> Decision:
    parts = {label: list(box) for label, box in boxes.items()}
    code = f"display(focus_on_{target}_with_{effect}({picture}, {list(parts)!r}, {parts!r}))"
    return Decision(thought=thought, code=code)


def _by_place(target: Target, places: Sequence[int]) -> str:
    chosen = set(places)
    flags = "".join(str(int(place in chosen)) for place in range(places[-1] + 1))
    return f"[label for label, flag in zip(list({target}_bbox), {flags!r}) if flag == '1']"
