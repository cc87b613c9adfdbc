"""The engine as the focus loop's analyst: it marks its program with the same tools that a model uses."""

from collections.abc import Sequence

from relook.document.layout import Layout
from relook.focus.loop import Turn
from relook.focus.replies import Decision
from relook.focus.targets import Target, targets_in
from relook.focus.workbench import MAX_LABELS
from relook.tableqa.phrases import listing
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE, Outcome, solve

ADVICE = "Try a vision model: --model openai:gpt-4o, or with no key, --model ollama:qwen2.5vl."
# Longer lists of labels would not fit in an action, and are given by their places.
MAX_LABELS_LENGTH = 2000


class BuiltinAnalyst:
    def __init__(self, question: str, layout: Layout, *, min_confidence: float | None = None) -> None:
        self._edits: list[Decision] = []
        outcome = solve(question, layout)
        if not layout.data:
            self._conclusion = Decision(
                reason=_refusal("it answers about tables and charts, and could read neither here")
            )
        elif outcome.reason and min_confidence != 0:
            self._conclusion = Decision(reason=outcome.reason, confidence=outcome.confidence, best_guess=outcome.answer)
        elif outcome.answer is None:
            self._conclusion = Decision(reason=_refusal("it found nothing in the question to work out"), confidence=0.0)
        elif outcome.confidence < (DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence):
            reason = _refusal(f"it is only {outcome.confidence:.0%} sure of its best guess")
            self._conclusion = Decision(reason=reason, confidence=outcome.confidence, best_guess=outcome.answer)
        else:
            self._conclusion = Decision(thought=outcome.working, answer=outcome.answer, confidence=outcome.confidence)
            self._edits = _edits(outcome, layout)

    def decide(self, turns: Sequence[Turn], *, must_answer: bool) -> Decision:
        return self._conclusion if must_answer or len(turns) >= len(self._edits) else self._edits[len(turns)]


def _refusal(why: str) -> str:
    return f"The built-in engine cannot answer this: {why}. {ADVICE}"


def _edits(outcome: Outcome, layout: Layout) -> list[Decision]:
    """The columns, then the rows: the answer's cells are where the two marks cross."""
    decisions: list[Decision] = []
    for target, regions in targets_in(layout).items():
        wanted = outcome.columns if target == "columns" else outcome.rows
        if places := [place for place in wanted if place < len(regions)][:MAX_LABELS]:
            labels = [regions[place].label for place in places]
            about = f"The question is about the column{'s' * (len(labels) > 1)} {listing(labels, 'marked here')}."
            effect, picture = "draw" if target == "rows" else "highlight", "marked" if decisions else "image_1"
            listed = repr(labels) if len(repr(labels)) < MAX_LABELS_LENGTH else _by_place(target, places)
            code = f"marked = focus_on_{target}_with_{effect}({picture}, {listed}, {target}_bbox)\ndisplay(marked)"
            decisions.append(Decision(thought=about if target == "columns" else outcome.selection, code=code))
    return decisions


def _by_place(target: Target, places: Sequence[int]) -> str:
    chosen = set(places)
    flags = "".join(str(int(place in chosen)) for place in range(places[-1] + 1))
    return f"[label for label, flag in zip(list({target}_bbox), {flags!r}) if flag == '1']"
