"""The papers' ablations: parts of a method taken away, or put in its hands. Only `relook eval` sets them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Ablation:
    only_edit: str | None = None
    """`highlight`, `mask` or `draw`."""
    has_graph: bool = True
    has_examples: bool = True
    without_tools: tuple[str, ...] = ()
