"""The runs that an evaluation compares. Each arm is one model, one strategy and at most one ablation."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from relook.answering.options import Ablation, Options
from relook.errors import InputError
from relook.models import Model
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


def _strategy_of(ablation: str) -> str:
    for pattern, strategy in _STRATEGY_OF.items():
        if re.fullmatch(pattern, ablation):
            return strategy
    raise InputError(f"There is no ablation '{ablation}'. Choose from {CHOICES}.")
