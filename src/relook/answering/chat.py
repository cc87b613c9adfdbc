"""A chat model as an answerer."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from relook.answering.browsing import HIT_LENGTH, HITS_LISTED, Browser, doubts_about
from relook.answering.context import RecordStep, RunContext
from relook.answering.followups import Exchange
from relook.document.elements import Cell, Table
from relook.document.layout import Layout
from relook.engine.checking.verdict import CheckResult, verify
from relook.engine.weighing import Weighing, weigh
from relook.focus.chat import ChatAnalyst
from relook.focus.edits import draw, highlight
from relook.focus.loop import focus
from relook.focus.replies import Decision
from relook.focus.taught import recite
from relook.focus.workbench import Workbench
from relook.geometry import Box, Region
from relook.models import Model
from relook.models.tuning import tuning_of
from relook.retrieval.library import Hit
from relook.seek.budget import Metered
from relook.seek.chat import ChatPlanner, ChatReasoner
from relook.seek.graph import TransitionGraph
from relook.seek.loop import Planner, Reasoner
from relook.seek.tools.asking import split_by
from relook.seek.tools.reading import FocusLoop
from relook.seek.tools.tool import Tool, nothing_to_prepare
from relook.trace.answer import Ending, Evidence, Step

MAX_EXCHANGES_RECALLED, MAX_RECALLED_LENGTH = 6, 500
MAX_CORRECTIONS_TOLD = 6
CHECK_LEADS = {"contradicted": "But the check disagrees: ", "unchecked": "Not confirmed: "}
MAX_MARKS_CITED, MAX_PAGES_MARKED = 200, 12


@dataclass(frozen=True, slots=True)
class ChatAnswerer:
    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def models(self) -> Sequence[Model]:
        """The chat models that it calls."""
        return [self.model]

    def in_conversation(self, run: RunContext, earlier: Sequence[Exchange]) -> tuple[str, str]:
        """Return the question as it is understood, and as it is put. A model must be told of a corrected cell."""
        lines = []
        for turn in earlier[-MAX_EXCHANGES_RECALLED:]:
            lines += [f"Asked earlier: {turn.question}", f"Answered: {turn.answer or 'nothing'}"]
        for table, cell in _corrected_cells(run)[-MAX_CORRECTIONS_TOLD:]:
            column = table.data.columns[cell.column]
            where = f"row {cell.row + 1} of column {column!r}" if cell.row >= 0 else f"header {cell.column + 1}"
            lines.append(f"The user says that {where} reads {cell.text!r}.")
        context = ["", "Context:", *(line[:MAX_RECALLED_LENGTH] for line in lines)] if lines else []
        return run.question, "\n".join([run.question, *context])

    def strategy(self, run: RunContext) -> str:
        """Return the strategy that `auto` starts with, when no source of knowledge is given."""
        if tuning_of(self.model) or not run.is_a_photo:
            return "focus"
        return "seek" if run.toolkit.custom else "plain"

    def look(self, run: RunContext, record: RecordStep) -> Ending:
        return self._loop(run, run.question, None, record)

    def focus(self, run: RunContext, question: str, record: RecordStep) -> Ending:
        return self._loop(run, question, None if tuning_of(self.model) else run.layout, record)

    def tools(self, run: RunContext, focus: FocusLoop | None) -> dict[str, Tool]:
        model = Metered(self.model, run.budget)
        return run.toolkit.tools(model, nothing_to_prepare, split_by(model), focus)

    def roles(self, run: RunContext, graph: TransitionGraph, tools: dict[str, Tool]) -> tuple[Planner, Reasoner]:
        model, examples = Metered(self.model, run.budget), run.toolkit.examples
        contents = run.toolkit.base.contents() if run.toolkit.base else ""
        return ChatPlanner(model, examples, "focus" in tools, contents), ChatReasoner(model, examples)

    def _loop(self, run: RunContext, question: str, layout: Layout | None, record: RecordStep) -> Ending:
        """Run the focus loop. With no layout, the model gets one look and no tools."""
        model, options, given, place = Metered(self.model, run.budget), run.options, run.given, run.place
        steps: list[Step] = []

        def keep(step: Step) -> None:
            steps.append(step if step.page else step.on(place.document.name, place.page))
            record(steps[-1])

        shelf = Browser(run.library)
        # The paper's method, its ablations and a plain look have no more than the one picture.
        is_checked = layout is not None and not (options.faithful or options.ablation.only_edit or given.layout)
        verdict = CheckResult("unchecked")
        if tuning := tuning_of(self.model):
            last = recite(model, tuning, run.picture, question, keep)
        else:
            scene, edit = shelf.scene_of(place, layout or Layout(kind="other")), options.ablation.only_edit
            with Workbench(scene, faithful=options.faithful, edit=edit, shelf=shelf if is_checked else None) as bench:
                briefing = _briefing(run, shelf) if is_checked else ""
                as_text = partial(_as_text, run, shelf) if is_checked else None
                analyst = ChatAnalyst(
                    model, question, bench, given.table, given.hides_picture, given.hint, briefing, as_text
                )
                last = focus(analyst, bench, options.max_turns if layout else 0, keep)
                if is_checked:
                    last, verdict = _checked(question, last, analyst, shelf, run.found.hits, keep)
        if not last.answer:
            return Ending(explanation=last.thought, reason=last.reason)
        if is_checked and options.max_turns:
            _mark_evidence(verdict.evidence, steps, shelf, keep)
        marked = [Evidence(s.file or "", s.page or 1, box, "") for s in steps for box in s.boxes][:MAX_MARKS_CITED]
        # Among several pages, the one that was seen last need not be the one that was used.
        is_one_page = len(run.library.places) == 1 or not is_checked
        whole = (Evidence(place.document.name, place.page, Box(0, 0, *run.picture.size), ""),) if is_one_page else ()
        remark = CHECK_LEADS[verdict.check] + verdict.note if verdict.note else ""
        said, evidence = f"{last.thought} {remark}".strip(), verdict.evidence or tuple(dict.fromkeys(marked)) or whole
        return Ending(answer=last.answer, explanation=said, basis="picture", evidence=evidence, check=verdict.check)


def _corrected_cells(run: RunContext) -> list[tuple[Table, Cell]]:
    """Find them on the page that ranks first. That page is not read for this if nothing was corrected."""
    if not any(document.corrections for document in run.library.documents):
        return []
    tables = (e for e in run.place.document.elements_on(run.place.page) if isinstance(e, Table))
    return [(table, cell) for table in tables for cell in table.cells if cell.is_corrected]


def _briefing(run: RunContext, shelf: Browser) -> str:
    place, element = run.place, run.element
    shelf.note(place, [*filter(None, [element]), *place.document.elements_on(place.page)])
    lines = [" ".join(doubts_about(element))] if element else []
    if len(run.library.places) > 1:
        lines += [f"image_1 is {shelf.name_of(place)}. The answer may be on another page.", "Outline:", shelf.outline()]
    if len(run.library.places) > 1 or len(run.found.hits) > 1 or not element:
        best = run.found.hits[:HITS_LISTED]
        told = [shelf.describe(hit.place, hit.element, HIT_LENGTH, run.question) for hit in best]
        lines += ["", "The parts that best match the question, as they were read:", *told] if told else []
    return "\n".join([*lines, *run.library.warnings[:5]]).strip()


def _as_text(run: RunContext, shelf: Browser) -> str:
    """Brief a model that cannot see, with the page that ranks first and the best parts of any others."""
    lines = [f"The text of {shelf.name_of(run.place)}:", shelf.read(shelf.name_of(run.place))]
    if len(run.library.places) > 1:
        lines += ["", "The parts of all pages that best match the question:", shelf.search(run.question)]
    return "\n".join([*lines, *run.library.warnings[:5]])


def _checked(
    question: str, last: Decision, analyst: ChatAnalyst, shelf: Browser, found: Sequence[Hit], keep: RecordStep
) -> tuple[Decision, CheckResult]:
    """A contradiction goes back to the model once, and so does another answer that the engine is sure of."""

    @cache
    def weighing() -> Weighing | None:
        hits = list(({id(hit.element): hit for hit in found} | shelf.seen).values())
        return weigh(question.partition("\n\nContext:")[0], shelf.library, hits)

    def check(decision: Decision) -> CheckResult:
        if not decision.answer:
            return CheckResult("unchecked")
        return verify(weighing(), decision.answer, decision.evidence, decision.working, shelf.library)

    verdict = check(last)
    if not verdict.objection:
        return last, verdict
    keep(Step(tool="check", input=last.answer or "", thought=last.thought, observation=verdict.objection))
    again = analyst.reconsider(verdict.objection)
    return (again, check(again)) if again.answer or again.reason else (last, verdict)


def _mark_evidence(evidence: Sequence[Evidence], steps: Sequence[Step], shelf: Browser, keep: RecordStep) -> None:
    """Mark the evidence on each page where the model's own marks do not show it."""
    marks = defaultdict(list)
    for each in evidence:
        marks[each.file, each.page].append(Region(each.text[:80], each.box.grown(3, 3)))
    for (file, page), regions in list(marks.items())[:MAX_PAGES_MARKED]:
        last = next((step for step in reversed(steps) if step.image and (step.file, step.page) == (file, page)), None)
        if not last or not all(any(box.holds_centre_of(region.box) for box in last.boxes) for region in regions):
            picture = next(d for d in shelf.library.documents if d.name == file).picture(page)
            labels = json.dumps([region.label for region in regions], ensure_ascii=False)
            boxes = tuple(region.box for region in regions)
            step = Step(tool="mark", input=labels, observation=f"Marked {labels}.", boxes=boxes)
            keep(replace(step, image=draw(highlight(picture, regions, regions), regions, regions)).on(file, page))
