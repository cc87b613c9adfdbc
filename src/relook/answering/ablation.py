"""The papers' ablations: parts of a method taken away, or put in its hands. Only `relook eval` sets them."""

from dataclasses import dataclass

from relook.document.layout import Layout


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

    shown_page: int | None = None
    """The one that the person is looking at."""
    layout: Layout | None = None
    """In place of the one that is read."""
    table: str | None = None
    """The cells as text, for a chat model's one look."""
    hides_picture: bool = False
    hint: str | None = None
    """The right answer, for a teacher's second try."""
