"""The engine as the focus loop's analyst: it marks its program with the same tools that a model uses."""

from collections.abc import Sequence

from relook.document.layout import Layout
from relook.focus.loop import Turn
from relook.focus.replies import Decision
from relook.focus.targets import Target, targets_in
from relook.focus.workbench import MAX_LABELS
from relook.tableqa.engine import load_engine
from relook.tableqa.explanation import Explanation
from relook.tableqa.phrases import listing
from relook.tableqa.table import table_of

# Under this, an answer to a question about a table is nearly always wrong, or the question is about something else.
DEFAULT_MIN_CONFIDENCE = 0.1
ADVICE = "Try a vision model: --model openai:gpt-4o, or with no key, --model ollama:qwen2.5vl."
# Longer lists of labels would not fit in an action, and are given by their places.
MAX_LABELS_LENGTH = 2000


class BuiltinAnalyst:
    def __init__(self, question: str, layout: Layout, *, min_confidence: float | None = None) -> None:
        self._edits: list[Decision] = []
        table = table_of(layout.data, layout.kind, layout.series) if layout.data else None
        solution = load_engine().solve(question, table) if table else None
        if table is None:
            self._conclusion = Decision(
                reason=_refusal("it answers about tables and charts, and could read neither here")
            )
        elif solution is None:
            self._conclusion = Decision(reason=_refusal("it found nothing in the question to work out"), confidence=0.0)
        elif solution.confidence < (DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence):
            reason = _refusal(f"it is only {solution.confidence:.0%} sure of its best guess")
            self._conclusion = Decision(reason=reason, confidence=solution.confidence, best_guess=solution.answer)
        else:
            explanation = Explanation(solution.program, table)
            self._conclusion = Decision(
                thought=explanation.working(), answer=solution.answer, confidence=solution.confidence
            )
            self._edits = _edits(explanation, layout)

    def decide(self, turns: Sequence[Turn], *, must_answer: bool) -> Decision:
        return self._conclusion if must_answer or len(turns) >= len(self._edits) else self._edits[len(turns)]


def _refusal(why: str) -> str:
    return f"The built-in engine cannot answer this: {why}. {ADVICE}"


def _edits(explanation: Explanation, layout: Layout) -> list[Decision]:
    """The columns, then the rows: the answer's cells are where the two marks cross."""
    decisions: list[Decision] = []
    for target, regions in targets_in(layout).items():
        places = explanation.columns() if target == "columns" else explanation.rows()
        if places := [place for place in places if place < len(regions)][:MAX_LABELS]:
            labels = [regions[place].label for place in places]
            about = f"The question is about the column{'s' * (len(labels) > 1)} {listing(labels, 'marked here')}."
            effect, picture = "draw" if target == "rows" else "highlight", "marked" if decisions else "image_1"
            listed = repr(labels) if len(repr(labels)) < MAX_LABELS_LENGTH else _by_place(target, places)
            code = f"marked = focus_on_{target}_with_{effect}({picture}, {listed}, {target}_bbox)\ndisplay(marked)"
            decisions.append(Decision(thought=about if target == "columns" else explanation.selection(), code=code))
    return decisions


def _by_place(target: Target, places: Sequence[int]) -> str:
    chosen = set(places)
    flags = "".join(str(int(place in chosen)) for place in range(places[-1] + 1))
    return f"[label for label, flag in zip(list({target}_bbox), {flags!r}) if flag == '1']"
