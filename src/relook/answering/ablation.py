"""The papers' ablations: parts of a method taken away, or put in its hands. Only `relook eval` sets them."""

from collections.abc import Callable
from dataclasses import dataclass

from relook.document.layout import Layout
from relook.picture import Page
from relook.readers.cache import layout_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Ablation:
    only_edit: str | None = None
    """`highlight`, `mask` or `draw`."""
    has_graph: bool = True
    has_examples: bool = True
    without_tools: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Given:
    """What comes with one question, besides its picture."""

    layout: Callable[[Page], Layout] = layout_of
    table: str | None = None
    """The cells as text, for a chat model's one look."""
    hides_picture: bool = False
    hint: str | None = None
    """The right answer, for a teacher's second try."""
