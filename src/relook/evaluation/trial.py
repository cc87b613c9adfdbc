"""One arm's try at one question. The right answer only decides, afterwards, whether the pictures are kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from relook.answering.asker import Asker
from relook.answering.context import Given
from relook.answering.sources import library_of
from relook.batch.ledger import Result
from relook.batch.questions import Question
from relook.batch.suite import score
from relook.document.layout import Layout
from relook.evaluation.arms import Arm, file_name
from relook.evaluation.layouts import as_text
from relook.retrieval.library import Library


@dataclass(frozen=True, slots=True)
class Trial:
    ablation: str
    metric: str
    out: Path
    traces: str
    """The arm's folder in `out`."""
    layouts: Mapping[str, Layout]
    keeps_edits: bool
    edits_from: str | None

    @property
    def settings(self) -> Mapping[str, object]:
        return {"ablation": self.ablation} if self.ablation else {}

    def __call__(self, asker: Asker, question: Question, library: Library) -> Result:
        given = Given()
        if self.ablation == "boxes=given":
            given = Given(layout=self.layouts[question.row["image"]])
        elif self.ablation.startswith("input="):
            given = Given(table=table_of(question, self.layouts), hides_picture=self.ablation == "input=text")
        elif self.edits_from and (edited := edit_path(self.out / self.edits_from, question)).is_file():
            library = library_of(edited)
        answer = asker.ask(library, question.text, given=given)
        edits = [step.image for step in answer.steps if step.image and step.code]
        if self.keeps_edits and edits:
            path = edit_path(self.out / self.traces, question)
            path.parent.mkdir(parents=True, exist_ok=True)
            edits[-1].save(path, compress_level=3)
        result = answer.to_dict()
        if score(self.metric, question, answer.text, answer.status) < 1:
            report = answer.save(self.out / self.traces / file_name(question.id))
            result["report"] = report.relative_to(self.out).as_posix()
        return result


def table_of(question: Question, layouts: Mapping[str, Layout]) -> str | None:
    layout = layouts.get(question.row["image"])
    return question.row.get("table") or (as_text(layout.data) if layout and layout.data else None)


def can_try(arm: Arm, question: Question, layouts: Mapping[str, Layout]) -> bool:
    if arm.ablation == "boxes=given":
        layout = layouts.get(question.row["image"])
        return layout is not None and bool(layout.columns or layout.rows or layout.categories or layout.panels)
    return not arm.ablation.startswith("input=") or table_of(question, layouts) is not None


def edit_path(folder: Path, question: Question) -> Path:
    return folder / "edited" / f"{file_name(question.id)}.png"
