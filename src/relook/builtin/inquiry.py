"""One question put to the keyless engine: the numbers where they settle it, and else a look at the picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from relook.builtin.fields import in_fields
from relook.builtin.figures import counts_panels, needs_a_look
from relook.builtin.findings import Finding, across, best_of, from_entries, in_cells, in_prose, with_names_checked
from relook.builtin.marking import Script, box_edit, cell_edits
from relook.builtin.panels import across_panels, named_panel, with_titles_whole
from relook.builtin.ratios import by_formula
from relook.builtin.subjects import without_subject
from relook.document.elements import Figure, Picture, Structured, Table, words_in
from relook.document.layout import TRUSTED, Layout, unique_labels
from relook.focus.loop import focus
from relook.focus.replies import Decision
from relook.focus.scenes import Scene
from relook.focus.targets import targets_in
from relook.focus.workbench import Workbench
from relook.geometry import Box
from relook.models import Model
from relook.models.names import has_local
from relook.photoqa.vision import look_once
from relook.retrieval.library import Found, Hit, Place
from relook.retrieval.query import without_places
from relook.tableqa.solving import DEFAULT_MIN_CONFIDENCE
from relook.text.search import terms
from relook.text.words import stems_of
from relook.trace.answer import Ending, Evidence, Step

ADVICE = "Try a vision model: --model openai:gpt-4o, or with no key, --model ollama:qwen2.5vl."
MAX_ELEMENTS_TRIED, MAX_PAGES_MARKED, MAX_BOXES = 8, 12, 60


@dataclass(frozen=True, slots=True)
class Inquiry:
    question: str
    found: Found
    eyes: Model
    min_confidence: float | None
    max_turns: int
    record: Callable[[Step], None]
    only_edit: str | None = None
    given_layout: Layout | None = None
    search: Callable[[str], Sequence[Hit]] = lambda _: ()
    """Finds the elements that print an item, on any page."""

    def answer(self) -> Ending:
        candidates = self._candidates()
        figure = next((hit for hit in self.found.hits if isinstance(hit.element, Figure)), None)
        is_first = figure and candidates and figure.element.box.holds_centre_of(candidates[0][0].element.box)
        if figure and is_first and figure.place == candidates[0][0].place and (ending := self._on_figure(figure)):
            return ending
        if candidates and needs_a_look(self.question, candidates[0][1]):
            return self._look(self.question, candidates[0][0].place)
        query, hits = self.found.query, self.found.hits
        findings = [in_cells(self.question, query, hit, layout) for hit, layout in candidates if layout.data]
        if figure and isinstance(figure.element, Figure) and (together := across_panels(self.question, figure.element)):
            findings = [in_cells(with_titles_whole(self.question, figure.element.panels), query, figure, together)]
        fields = [finding for hit in hits for finding in in_fields(query, hit)]
        # "What is the total?" of a receipt is its total, not the sum of a column.
        is_of_a_bill = any(getattr(f.hit.element, "role", "") and f.outcome.coverage == 1 for f in fields)
        findings = [f for f in fields if getattr(f.hit.element, "role", "")] if is_of_a_bill else findings + fields
        if not is_of_a_bill and (len(hits) > len(candidates) or len(candidates) > 1):
            findings += filter(None, (in_prose(self.question, query, hits), across(self.question, hits)))
        bare = without_subject(without_places(self.question), self.found.place.document, "")
        if not self.given_layout and (worked := by_formula(bare, hits, self.search)):
            outcome, used = worked
            # With no figures to work it out from, only a place that names the measure can give it.
            printing = [own for own in findings if {*terms(outcome.hint)} <= {*terms(words_in(own.hit.element))}]
            if not (findings := [from_entries(outcome, used)] if used else printing):
                return Ending(reason=outcome.reason)
        if not findings:
            return Ending(reason=self._unread() or _refusal("it found no table, chart, field or sentence that fits"))
        best = with_names_checked(best_of(findings, hits), query.text)
        ending = self._ending(best)
        if ending.answer:
            self._mark_evidence(best)
        return ending

    def _candidates(self) -> list[tuple[Hit, Layout]]:
        if self.given_layout:
            return [(hit, self.given_layout) for hit in self.found.hits[:1]]
        layouts = ((h, h.element.layout(h.place.page)) for h in self.found.hits if isinstance(h.element, Structured))
        return [(hit, layout) for hit, layout in layouts if layout.confidence >= TRUSTED][:MAX_ELEMENTS_TRIED]

    def _ending(self, finding: Finding) -> Ending:
        outcome, floor = finding.outcome, DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence
        held = Ending(confidence=outcome.confidence, best_guess=outcome.answer)
        if outcome.reason and (floor or outcome.answer is None):
            return replace(held, reason=outcome.reason)
        if outcome.answer is None:
            return replace(held, reason=_refusal("it found nothing in the question to work out"))
        if outcome.confidence < floor:
            why = f"it is only {outcome.confidence:.0%} sure of its best guess"
            unsure = _refusal(why if outcome.confidence >= 0.005 else "nothing that it read fits")
            cause = (None if finding.layout else self._unread()) or outcome.hint
            return replace(held, reason=f"{cause} {unsure}" if cause and ADVICE not in cause else cause or unsure)
        # A count of nothing rests on the table as a whole.
        hit = finding.hit
        whole = Evidence(hit.place.document.name, hit.element.page, hit.element.box, getattr(hit.element, "title", ""))
        return Ending(
            answer=outcome.answer,
            explanation=outcome.working,
            confidence=outcome.confidence,
            basis="picture",
            is_estimate=finding.is_estimate,
            evidence=finding.evidence or (whole,),
        )

    def _unread(self) -> str | None:
        """That the answer may be in a part that was not understood, which is not the same as its not being there."""
        hits = self.found.hits
        largest = max((hit.element for hit in hits), key=lambda element: element.box.area, default=None)
        if largest is None:
            return f"Nothing could be read from this picture. {ADVICE}"
        if isinstance(largest, Picture) or (isinstance(largest, Structured) and largest.layout().confidence < TRUSTED):
            return f"This picture could not be read as a table or a chart, so the answer may still be in it. {ADVICE}"
        return None

    def _mark_evidence(self, finding: Finding) -> None:
        place, element = finding.hit.place, finding.hit.element
        if finding.layout is None or isinstance(element, Figure):
            documents = {hit.place.document.name: hit.place.document for hit in self.found.hits}
            for file, page in list(dict.fromkeys((own.file, own.page) for own in finding.evidence))[:MAX_PAGES_MARKED]:
                here = tuple(own for own in finding.evidence if (own.file, own.page) == (file, page))
                edit = box_edit("This is where it says so.", _boxes_of(replace(finding, evidence=here)))
                self._mark(Place(documents.get(file, place.document), page), Layout(kind="other"), [edit])
            return
        pages = list(dict.fromkeys(evidence.page for evidence in finding.evidence)) or [place.page]
        for page in sorted(pages[:MAX_PAGES_MARKED]):
            layout = element.layout(page) if isinstance(element, Table) and not self.given_layout else finding.layout
            edits = cell_edits(finding.outcome, layout)
            if edits and len(layout.marks) > len(layout.categories) and (boxes := _boxes_of(finding)):
                edits.append(box_edit("These are the marks that were used.", boxes, "marked", "rows", "draw"))
            self._mark(replace(place, page=page), layout, edits)

    def _mark(self, place: Place, layout: Layout, edits: Sequence[Decision]) -> None:
        if edits and self.max_turns:
            with Workbench(
                Scene(place.document.picture(place.page), layout), faithful=True, edit=self.only_edit
            ) as bench:
                focus(
                    Script(edits),
                    bench,
                    self.max_turns,
                    lambda step: self.record(step.on(place.document.name, place.page)),
                )

    def _on_figure(self, hit: Hit) -> Ending | None:
        """None if it names no one panel, and the panels' values may settle it."""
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
            finding = in_cells(asked, self.found.query, replace(hit, element=chart), chart.layout())
            ending = self._ending(finding)
            if ending.answer and (boxes := _boxes_of(finding)):
                edits.append(box_edit(finding.outcome.selection, boxes, "marked", "x_values"))
        self._mark(place, layout, edits)
        if ending and (ending.answer or self.min_confidence or not has_local()):
            return ending
        return self._look(asked, place, panel.box)

    def _look(self, question: str, place: Place, box: Box | None = None) -> Ending:
        if not has_local():
            return Ending(
                reason=f'The numbers do not settle this. With pip install ".[local]", a small model looks. {ADVICE}'
            )
        picture = place.document.picture(place.page)
        seen = look_once(self.eyes, picture.crop(box), question)
        if self.min_confidence and seen.answer:
            reason = "The numbers do not settle this, and the small vision model cannot say how sure it is."
            return Ending(reason=f"{reason} {ADVICE}", best_guess=seen.answer)
        read = {f" {' '.join(stems_of(words_in(own)))} " for own in place.document.elements_on(place.page)}
        said = f" {' '.join(stems_of(seen.answer or ''))} "
        if seen.answer and self.min_confidence != 0 and not any(said in text for text in read):
            reason = "The small vision model's answer is not among the words and values that were read."
            return Ending(reason=f"{reason} {ADVICE}", best_guess=seen.answer)
        looked_at = Evidence(place.document.name, place.page, box or Box(0, 0, *picture.size), "")
        return replace(seen, evidence=(looked_at,) if seen.answer else ())


def _boxes_of(finding: Finding) -> dict[str, Box]:
    texts = {each.box: each.text[:60] for each in finding.evidence[:MAX_BOXES]}
    return dict(zip(unique_labels(texts.values()), (box.grown(2, 2) for box in texts), strict=True))


def _refusal(why: str) -> str:
    return f"The built-in engine cannot answer this: {why}. {ADVICE}"
