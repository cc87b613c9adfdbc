"""The runs that an evaluation compares. Each arm is one model, one strategy and at most one ablation."""

import csv
import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from relook.answering.asker import Asker
from relook.answering.context import Given
from relook.answering.options import Ablation, Options
from relook.answering.sources import library_of
from relook.batch.ledger import Result
from relook.batch.questions import Question
from relook.batch.suite import score
from relook.document.layout import Data, Layout
from relook.errors import InputError
from relook.models import Model
from relook.retrieval.library import Library
from relook.settings import BUILTIN, default_model

# Each is an ablation of this strategy, which runs beside it.
_STRATEGY_OF = {
    r"edit=(highlight|mask|draw)|boxes=given": "focus",
    r"input=(text|both)|pictures-from=.+": "plain",
    r"pipeline|no-graph|no-examples|without=.+": "seek",
}
CHOICES = (
    "edit=highlight, edit=mask, edit=draw, boxes=given, input=text, input=both, pictures-from=MODEL, "
    "pipeline, no-graph, no-examples, without=TOOL"
)


@dataclass(frozen=True, slots=True)
class Arm:
    model: str | Model
    strategy: str
    ablation: str = ""

    @property
    def model_name(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.name

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.model_name, self.strategy, self.ablation]))

    @property
    def editor(self) -> "Arm | None":
        """The arm whose edited pictures this one is shown."""
        kind, _, model = self.ablation.partition("=")
        return Arm(model, "focus") if kind == "pictures-from" else None

    def options(self, shared: Options) -> Options:
        kind, _, value = self.ablation.partition("=")
        ablation = Ablation(
            only_edit=value if kind == "edit" else None,
            has_graph=kind != "no-graph",
            has_examples=kind != "no-examples",
            without_tools=tuple(value.split(",")) if kind == "without" else (),
        )
        strategy = "pipeline" if kind == "pipeline" else self.strategy
        return replace(shared, model=self.model, strategy=strategy, ablation=ablation)

    @property
    def needs_truth(self) -> bool:
        return self.ablation.startswith(("boxes=", "input="))

    def given(self, question: Question, layouts: Mapping[str, Layout]) -> Given | None:
        """Return what its ablation gives with the question, or None if the suite lacks that."""
        layout = layouts.get(question.row["image"])
        if self.ablation == "boxes=given":
            has_parts = layout and (layout.columns or layout.rows or layout.categories or layout.panels)
            return Given(layout=layout) if has_parts else None
        if self.ablation.startswith("input="):
            table = question.row.get("table") or (_as_text(layout.data) if layout and layout.data else None)
            return Given(table=table, hides_picture=self.ablation == "input=text") if table else None
        return Given()

    def attempt(
        self, metric: str, out: Path, layouts: Mapping[str, Layout], asker: Asker, question: Question, library: Library
    ) -> Result:
        """The right answer only decides, afterwards, whether the trace is kept."""
        if self.editor and (edited := self.editor._edit_path(out, question)).is_file():
            library = library_of(edited)
        answer = asker.ask(library, question.text, given=self.given(question, layouts))
        edits = [step.image for step in answer.steps if step.image and step.code]
        # Every whole focus arm keeps its pictures, so that a later run can hand them on without paying again.
        if edits and self.strategy == "focus" and not self.ablation:
            (path := self._edit_path(out, question)).parent.mkdir(parents=True, exist_ok=True)
            edits[-1].save(path, compress_level=3)
        result = answer.to_dict()
        if score(metric, question, answer.text, answer.status) < 1:
            report = answer.save(out / file_name(self.name) / file_name(question.id))
            result["report"] = report.relative_to(out).as_posix()
        return result

    def _edit_path(self, out: Path, question: Question) -> Path:
        return out / file_name(self.name) / "edited" / f"{file_name(question.id)}.png"


def arms_for(models: Sequence[str | Model], strategies: Sequence[str], ablations: Sequence[str]) -> list[Arm]:
    """The first is the baseline."""
    ablated = [(_strategy_of(ablation), ablation) for ablation in ablations]
    whole = [*strategies, *(strategy for strategy, _ in ablated)] or ["auto"]
    pairs = [*((strategy, "") for strategy in whole), *ablated]
    arms = [Arm(model, *pair) for model in models or [default_model()] for pair in pairs]
    if any(arm.model_name == BUILTIN and arm.ablation.startswith("input=") for arm in arms):
        raise InputError("--ablate input=... needs a chat model. To give builtin the true cells, use boxes=given.")
    editors = [arm.editor for arm in arms if arm.editor]
    named: dict[str, Arm] = {}
    for arm in (*arms, *editors):
        named.setdefault(arm.name, arm)
    return list(named.values())


def file_name(text: object) -> str:
    """Safe on every system, and different for different texts."""
    readable = re.sub(r"[^a-z0-9]+", "-", str(text).lower())[-60:].strip("-")
    return f"{readable}-{hashlib.sha256(ascii(str(text)).encode()).hexdigest()[:8]}".lstrip("-")


def _as_text(data: Data) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([data.columns, *data.rows])
    return text.getvalue().strip()


def _strategy_of(ablation: str) -> str:
    for pattern, strategy in _STRATEGY_OF.items():
        if re.fullmatch(pattern, ablation):
            return strategy
    raise InputError(f"There is no ablation '{ablation}'. Choose from {CHOICES}.")
