"""How questions are to be answered: all of `ask`'s options but the picture and the question."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from relook.errors import InputError
from relook.models import Model
from relook.settings import (
    DEFAULT_MAX_SECONDS,
    DEFAULT_MAX_STEPS,
    DEFAULT_MAX_TOKENS,
    DEFAULT_MAX_TURNS,
    DEFAULT_WEB_SERVICES,
    STRATEGIES,
)

FilePath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Ablation:
    """A part of a paper's method that is taken away. Only `relook eval` sets one."""

    only_edit: str | None = None
    """`highlight`, `mask` or `draw`."""
    has_graph: bool = True
    has_examples: bool = True
    without_tools: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    model: str | Model | None = None
    strategy: str = "auto"
    fallback: str | Model | None = None
    min_confidence: float | None = None

    faithful: bool = False
    max_turns: int = DEFAULT_MAX_TURNS

    kb: FilePath | None = None
    web: bool | str | Sequence[str] = False
    tools: Sequence[Callable[..., object]] = ()
    graph: FilePath | None = None
    examples: FilePath | None = None
    max_steps: int = DEFAULT_MAX_STEPS
    max_seconds: float = DEFAULT_MAX_SECONDS
    max_tokens: int = DEFAULT_MAX_TOKENS

    ablation: Ablation = field(default_factory=Ablation)

    @property
    def web_services(self) -> tuple[str, ...]:
        if self.web is True:
            return DEFAULT_WEB_SERVICES
        names = self.web.split(",") if self.web and isinstance(self.web, str) else self.web or ()
        return tuple(name.strip().lower() for name in names)

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise InputError(f"There is no strategy '{self.strategy}'. Choose from {', '.join(STRATEGIES)}.")
        if self.max_turns < 1:
            raise InputError("The turn limit must be at least 1. To answer with no edits, use the strategy 'plain'.")
        for name in ("steps", "seconds", "tokens"):
            if not getattr(self, f"max_{name}") > 0:
                raise InputError(f"The budget of {name} must be more than 0. Raise --max-{name}.")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"--min-confidence is a chance from 0 to 1, such as 0.6, not {self.min_confidence:g}.")
