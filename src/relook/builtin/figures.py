"""Choose the built-in engine's analyst: the numbers where they settle a question, and else a look at the picture."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL.Image import Image

from relook.builtin.panels import named_panel
from relook.document.layout import TRUSTED, UNREADABLE, Layout
from relook.focus.loop import Analyst, Turn
from relook.focus.replies import Decision
from relook.focus.targets import targets_in
from relook.focus.workbench import Workbench
from relook.models import Model
from relook.models.names import has_local
from relook.photoqa.vision import look_once
from relook.picture import Page
from relook.readers.cache import layout_within
from relook.tableqa.analyst import ADVICE, BuiltinAnalyst

# What the numbers that were read from a chart say nothing of.
_LOOKS = re.compile(
    r"\b(?:trends?|shaped?|dashed|dotted|markers?|smooth\w*|noisy|noisier|jagged|oscillat\w+|fluctuat\w+|plateaus?|linear|"
    r"concave|convex|exponential|symmetric\w*|skewed|intersect\w*|(?:kind|type|sort) of (?:chart|plot|graph)|"
    r"title|axis (?:label\w*|title)|label o[fn] the \S+axis|(?:increas|ris|grow)\w+ or (?:decreas|fall|shrink)\w+|"
    r"(?:decreas|fall)\w+ or (?:increas|ris)\w+|up or down)\b",
    re.I,
)
_END = re.compile(
    r"\b(?:at|by|on) the (?:very |far )?(?:(?P<start>start|beginning|left(?:-hand)? (?:end|edge)|leftmost point)|"
    r"(?:right(?:-hand)? )?(?:end|edge)|(?:rightmost|last|final) point)\b(?! of (?!the))(?: of the [\w-]+)?",
    re.I,
)
_COUNTS_PANELS = re.compile(
    r"(?:how many|number of) (?:sub-?plots|plots|panels|charts|graphs)"
    r"(?: (?:are|is|does|do|in|there|the|this|figure|picture|image|have|contain|shown))*\W*$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class _Steps:
    """Edits that were chosen beforehand, and then a conclusion."""

    edits: Sequence[Decision]
    conclusion: Decision

    def decide(self, turns: Sequence[Turn], *, must_answer: bool) -> Decision:
        return self.conclusion if must_answer or len(turns) >= len(self.edits) else self.edits[len(turns)]


def builtin_analyst(question: str, page: Page, bench: Workbench, eyes: Model, min_confidence: float | None) -> Analyst:
    layout = bench.layout
    if layout.kind == "subplots":
        return _on_figure(question, page, bench, eyes, min_confidence)
    if layout.warning and not _is_clear_of_it(question, BuiltinAnalyst(question, layout, min_confidence=0)):
        return _Steps((), Decision(reason=f"{layout.warning} {ADVICE}"))
    looks = _LOOKS.search(question)
    printed = " ".join(cell for row in (layout.data.columns, *layout.data.rows) for cell in row) if layout.data else ""
    if looks and layout.kind not in ("table", "other") and looks[0].casefold() not in printed.casefold():
        return _Steps((), _look(question, page.image, eyes, min_confidence))
    return BuiltinAnalyst(_with_ends_named(question, layout), layout, min_confidence=min_confidence)


def _on_figure(question: str, page: Page, bench: Workbench, eyes: Model, min_confidence: float | None) -> Analyst:
    panels = targets_in(bench.layout)["subplots"]
    if _COUNTS_PANELS.search(question):
        code = "display(focus_on_subplots_with_draw(image_1, list(subplots_bbox), subplots_bbox))"
        counted = Decision(thought=f"The figure has {len(panels)} panels.", answer=str(len(panels)))
        return _Steps([Decision(thought="Count the panels.", code=code)], counted)
    if not (named := named_panel(question, panels)):
        return _Steps((), _look(question, page.image, eyes, min_confidence))
    panel, asked = named
    code = f"marked = focus_on_subplots_with_mask(image_1, [{panel.label!r}], subplots_bbox)\ndisplay(marked)"
    edits = [Decision(thought=f"The question is about the panel {panel.label}.", code=code)]
    chart = layout_within(page, panel.box)
    if chart.data and chart.confidence >= TRUSTED and not _LOOKS.search(asked):
        analyst = BuiltinAnalyst(_with_ends_named(asked, chart), chart, min_confidence=min_confidence)
        conclusion = analyst.decide((), must_answer=True)
        if conclusion.answer or min_confidence or not has_local():
            with Workbench(page.image, chart, faithful=True) as own:  # the engine's marks name the panel's parts
                marking = analyst.decide((), must_answer=False)
                boxes = [box for step in own.run(marking.code).steps for box in step.boxes] if marking.code else []
            if boxes:
                parts = {f"part {number} of the panel": list(box) for number, box in enumerate(boxes, 1)}
                code = f"display(focus_on_x_values_with_highlight(marked, {list(parts)!r}, {parts!r}))"
                edits.append(replace(marking, code=code))
            return _Steps(edits, conclusion)
    return _Steps(edits, _look(asked, page.image.crop(panel.box), eyes, min_confidence))


def _is_clear_of_it(question: str, analyst: Analyst) -> bool:
    """The answer is sure, and neither it nor the question needs the text that could not be read."""
    conclusion = analyst.decide((), must_answer=True)
    is_latin = all(unicodedata.name(letter, "").startswith("LATIN") for letter in question if letter.isalpha())
    return (
        is_latin
        and UNREADABLE not in f"{conclusion.answer}{conclusion.thought}"
        and (conclusion.confidence or 0) >= 0.5
    )


def _with_ends_named(question: str, chart: Layout) -> str:
    """The end of a line is its last point, which the engine knows by its label."""
    if chart.kind != "line" or not chart.data or not chart.data.rows:
        return question
    first, last = chart.data.rows[0][0], chart.data.rows[-1][0]
    return _END.sub(lambda end: f"at {first if end['start'] else last}", question)


def _look(question: str, picture: Image, eyes: Model, min_confidence: float | None) -> Decision:
    if not has_local():
        return Decision(
            reason=f'The numbers do not settle this. With pip install ".[local]", a small model looks. {ADVICE}'
        )
    seen = look_once(eyes, picture, question)
    if min_confidence and seen.answer:
        reason = "The numbers do not settle this, and the small vision model cannot say how sure it is."
        return Decision(reason=f"{reason} {ADVICE}", best_guess=seen.answer)
    return Decision(thought=seen.explanation, answer=seen.answer, reason=seen.reason)
