"""One question put to the keyless engine: the numbers where they settle it, and else a look at the picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from relook.document.elements import Figure, Picture, Structured, Table, words_in
from relook.document.layout import TRUSTED, Layout, unique_labels
from relook.engine.candidates import Candidate
from relook.engine.charts import counts_panels, needs_a_look
from relook.engine.marking import Script, box_edit, cell_edits
from relook.engine.panels import across_panels, named_panel, with_titles_whole
from relook.engine.photos.vision import look_once
from relook.engine.verdict import ADVICE, refusal, verdict_on
from relook.engine.weighing import weigh
from relook.focus.loop import focus
from relook.focus.replies import Decision
from relook.focus.scenes import Scene
from relook.focus.targets import targets_in
from relook.focus.workbench import Workbench
from relook.geometry import Box
from relook.models import Model
from relook.models.names import has_local
from relook.retrieval.library import Found, Hit, Library, Place
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE
from relook.text.words import has_run, stems_of
from relook.trace.answer import Ending, Evidence, Step

MAX_PAGES_MARKED, MAX_BOXES = 12, 60
# With a best guess less likely than this, the answer may well be in a part that was not understood.
MIN_CONFIDENCE_OF_A_LEAD = 0.25


@dataclass(frozen=True, slots=True)
class Inquiry:
    question: str
    library: Library
    found: Found
    eyes: Model
    min_confidence: float | None
    max_turns: int
    record: Callable[[Step], None]
    only_edit: str | None = None
    given_layout: Layout | None = None

    def answer(self) -> Ending:
        question, hits, given = self.question, self.found.hits, self.given_layout
        shown = next((hit for hit in hits if given or _is_trusted(hit)), None)
        figure = next((hit for hit in hits if isinstance(hit.element, Figure)), None)
        if shown and figure and figure.place == shown.place and figure.element.box.holds_centre_of(shown.element.box):
            assert isinstance(figure.element, Figure)
            if ending := self._on_figure(figure):
                return ending
            if together := across_panels(question, figure.element):
                question, hits, given = with_titles_whole(question, figure.element.panels), [figure], together
        layout = given or (shown.element.layout() if shown and isinstance(shown.element, Structured) else None)
        if shown and layout and needs_a_look(question, layout):
            return self._look(question, shown.place)
        ending, best = self._weighed(question, hits, given)
        if ending.answer and best:
            self._mark_evidence(best, is_given=bool(given))
            return ending
        self._mark_places("These passages fit the question best.", ending.passages)
        unread = self._unread() if (ending.confidence or 0) < MIN_CONFIDENCE_OF_A_LEAD else None
        return replace(ending, reason=unread or ending.reason)

    def _weighed(self, question: str, hits: Sequence[Hit], given: Layout | None) -> tuple[Ending, Candidate | None]:
        if not (weighing := weigh(question, self.library, hits, given)):
            return Ending(reason=refusal("it found no table, chart, field or sentence")), None
        floor = DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence
        return verdict_on(weighing, self.library, floor), weighing.answers[0][1] if weighing.answers else None

    def _unread(self) -> str | None:
        """Say so if the answer may be in a part of the page that was not understood."""
        hits = self.found.hits
        largest = max((hit.element for hit in hits), key=lambda element: element.box.area, default=None)
        if largest is None:
            return f"Nothing could be read from this picture. {ADVICE}"
        if isinstance(largest, Picture) or (isinstance(largest, Structured) and largest.layout().confidence < TRUSTED):
            return f"This picture could not be read as a table or a chart, so the answer may still be in it. {ADVICE}"
        return None

    def _mark_evidence(self, best: Candidate, *, is_given: bool) -> None:
        place, element = best.hit.place, best.hit.element
        layout = self.given_layout if is_given else best.layout
        if layout is None:
            self._mark_places("This is where it says so.", best.evidence)
            return
        pages = list(dict.fromkeys(evidence.page for evidence in best.evidence)) or [place.page]
        for page in sorted(pages[:MAX_PAGES_MARKED]):
            layout = element.layout(page) if isinstance(element, Table) else layout
            edits = cell_edits(best.outcome, layout)
            if edits and len(layout.marks) > len(layout.categories) and (boxes := _boxes_of(best.evidence)):
                edits.append(box_edit("These are the marks that were used.", boxes, "marked", "rows", "draw"))
            self._mark(replace(place, page=page), layout, edits)

    def _mark_places(self, thought: str, evidence: Sequence[Evidence]) -> None:
        documents = {document.name: document for document in self.library.documents}
        for file, page in list(dict.fromkeys((place.file, place.page) for place in evidence))[:MAX_PAGES_MARKED]:
            boxes = _boxes_of([place for place in evidence if (place.file, place.page) == (file, page)])
            self._mark(Place(documents[file], page), Layout(kind="other"), [box_edit(thought, boxes)])

    def _mark(self, place: Place, layout: Layout, edits: Sequence[Decision]) -> None:
        if edits and self.max_turns:
            scene, name = Scene(place.document.picture(place.page), layout), place.document.name
            with Workbench(scene, faithful=True, edit=self.only_edit) as bench:
                focus(Script(edits), bench, self.max_turns, lambda step: self.record(step.on(name, place.page)))

    def _on_figure(self, hit: Hit) -> Ending | None:
        """Answer from the one panel that is named. Return None if there is none, and the values may settle it."""
        assert isinstance(hit.element, Figure)
        layout = self.given_layout or hit.element.layout()
        place, panels = hit.place, targets_in(layout)["subplots"]
        if counts_panels(self.question):
            code = "display(focus_on_subplots_with_draw(image_1, list(subplots_bbox), subplots_bbox))"
            self._mark(place, layout, [Decision(thought="Count the panels.", code=code)])
            evidence = tuple(Evidence(place.document.name, place.page, panel.box, panel.label) for panel in panels)
            said = f"The figure has {len(panels)} panels."
            return Ending(answer=str(len(panels)), explanation=said, basis="picture", evidence=evidence)
        if not (named := named_panel(self.question, panels)):
            return None if any(hit.element.charts) else self._look(self.question, place)
        panel, asked = named
        code = f"marked = focus_on_subplots_with_mask(image_1, [{panel.label!r}], subplots_bbox)\ndisplay(marked)"
        edits, ending = [Decision(thought=f"The question is about the panel {panel.label}.", code=code)], None
        if (chart := place.document.panel(place.page, panel)) and not needs_a_look(asked, chart.layout()):
            ending, best = self._weighed(asked, [replace(hit, element=chart)], None)
            if ending.answer and best and (boxes := _boxes_of(best.evidence)):
                edits.append(box_edit(best.outcome.selection, boxes, "marked", "x_values"))
        self._mark(place, layout, edits)
        if ending and (ending.answer or self.min_confidence or not has_local()):
            return ending
        return self._look(asked, place, panel.box)

    def _look(self, question: str, place: Place, box: Box | None = None) -> Ending:
        if not has_local():
            reason = 'The numbers do not settle this. With pip install ".[local]", a small model looks.'
            return Ending(reason=f"{reason} {ADVICE}")
        picture = place.document.picture(place.page)
        seen = look_once(self.eyes, picture.crop(box), question)
        if self.min_confidence and seen.answer:
            reason = "The numbers do not settle this, and the small vision model cannot say how sure it is."
            return Ending(reason=f"{reason} {ADVICE}", best_guess=seen.answer)
        read = (stems_of(words_in(element)) for element in place.document.elements_on(place.page))
        if seen.answer and self.min_confidence != 0 and not any(has_run(one, stems_of(seen.answer)) for one in read):
            reason = "The small vision model's answer is not among the words and values that were read."
            return Ending(reason=f"{reason} {ADVICE}", best_guess=seen.answer)
        looked_at = Evidence(place.document.name, place.page, box or Box(0, 0, *picture.size), "")
        return replace(seen, evidence=(looked_at,) if seen.answer else ())


def _is_trusted(hit: Hit) -> bool:
    return isinstance(hit.element, Structured) and hit.element.layout(hit.place.page).confidence >= TRUSTED


def _boxes_of(evidence: Sequence[Evidence]) -> dict[str, Box]:
    texts = {each.box: each.text[:60] for each in evidence[:MAX_BOXES]}
    return dict(zip(unique_labels(texts.values()), (box.grown(2, 2) for box in texts), strict=True))
