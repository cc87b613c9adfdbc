"""An element's named regions and its cells: what the focus loop edits."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

from PIL.Image import Image

from relook.document.drawing import BLUE, RED, Colour, with_outlines
from relook.errors import InputError
from relook.geometry import Box, Region
from relook.shapes import Kind
from relook.text.cells import Value, read_values
from relook.text.conventions import Convention
from relook.text.dates import is_year
from relook.text.units import scale_in, scale_name
from relook.trace.report import as_png

if TYPE_CHECKING:
    import pandas


_BLANKS = ("", "-", "–", "—", "$ -", "$ –", "$ —")
# A wrong box makes a mask delete the answer, so a less confident layout is not used for edits.
TRUSTED = 0.5
UNREADABLE = "\ufffd"
"""Stands for text that OCR cannot read."""


@dataclass(frozen=True, slots=True)
class Data:
    """Cells as printed. A chart has the category first, then a column for each series."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    title: str = ""
    unit: str = ""
    """Such as "USD thousands"."""
    convention: Convention = field(default_factory=Convention)
    """What the rest of the document settles, for the columns that do not settle it themselves."""
    axis_names: tuple[str, ...] = ("", "")
    """A chart's titles for its categories and for its values. They are part of its title too."""


@dataclass(frozen=True, slots=True)
class Series:
    """A set of bars, a line or a slice."""

    name: str
    colour: str
    """As `#rrggbb`."""


@dataclass(frozen=True, slots=True)
class Mark:
    """The bar, point, slice or tile that stands for one cell of a chart's data."""

    row: int
    column: int
    box: Box
    is_estimate: bool
    """Its value was measured, not printed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    kind: Kind
    confidence: float = 0.0
    """From 0 to 1. A score for ranking and for deciding whether to edit, not a probability."""
    columns: tuple[Region, ...] = ()
    rows: tuple[Region, ...] = ()
    categories: tuple[Region, ...] = ()
    panels: tuple[Region, ...] = ()
    data: Data | None = None
    series: tuple[Series, ...] = ()
    marks: tuple[Mark, ...] = ()
    others: tuple["Layout", ...] = ()
    """Further tables and charts on the page, top to bottom."""
    text_height: float = 0.0
    """The usual height of a capital letter, in pixels."""
    page: int | None = None
    """In a file of several."""
    draw_page: Callable[[], Image] | None = field(default=None, compare=False, repr=False)

    @property
    def box(self) -> Box:
        regions = (*self.columns, *self.categories, *self.panels)
        boxes = [box for region in regions for box in (region.box, *region.keep)]
        return Box.around(boxes or [mark.box for mark in self.marks])

    @property
    def warning(self) -> str | None:
        texts = [*self.data.columns, *chain(*self.data.rows)] if self.data else [panel.label for panel in self.panels]
        if not any(UNREADABLE in text for text in texts):
            return None
        return (
            f"Some text could not be read, and is given as {UNREADABLE}: it is too blurred, or in Vietnamese, or in a "
            "script other than Latin, Chinese or Japanese. A PDF with a text layer is read in any script, and so is "
            "a picture by a vision model."
        )

    def _repr_png_(self) -> bytes | None:
        """Notebooks show this picture."""
        return as_png(self.drawn(self.draw_page())) if self.draw_page else None

    def drawn(self, picture: Image) -> Image:
        """Outline the regions on a picture of the page."""
        return with_outlines(picture, (outline for found in (self, *self.others) for outline in found.outlines()))

    def outlines(self) -> list[tuple[Region, Colour]]:
        rows = [(region, BLUE) for region in self.rows if region.page is None]
        return rows + [(region, RED) for region in (*self.columns, *self.categories, *self.panels)]

    def to_dict(self) -> dict[str, Any]:
        """The object that `relook layout --json` prints, less its `image`."""
        from relook.shapes import documents

        return documents.Layout.of(self)

    def to_pandas(self) -> "pandas.DataFrame":
        """Return the cells, with each column of amounts as numbers.

        `attrs["units"]` has such a column's currency, unit or `%`, with its scale, as in "$ thousands".
        `attrs["estimates"]` lists the row and column of each value that was measured on a chart.
        `attrs["kept_as_text"]` says why a column of amounts is not numeric.
        """
        import pandas

        if self.data is None:
            raise InputError(f"This picture was read as '{self.kind}', which has no cells. Give a table or chart.")
        names = unique_labels(self.data.columns)
        frame = pandas.DataFrame(list(self.data.rows), columns=names)
        estimates = sorted((mark.row, names[mark.column]) for mark in self.marks if mark.is_estimate)
        frame.attrs = {"units": {}, "estimates": estimates, "kept_as_text": {}}
        columns = zip(*read_values(self.data.rows, self.data.convention), strict=True)
        for name, values in zip(names, columns, strict=False):
            filled = [value for cell, value in zip(frame[name], values, strict=True) if cell not in _BLANKS]
            amounts = [value for value in filled if value]
            if not amounts or len(amounts) < len(filled):
                continue
            units = {"%" if value.is_percent else value.currency or value.unit for value in amounts}
            # A statement prints its currency only on some rows.
            units -= {""} if any(value.currency for value in amounts) else set()
            reasons = [value.why_text for value in amounts if value.why_text]
            if reasons or len(units) > 1:
                frame.attrs["kept_as_text"][name] = reasons[0] if reasons else "its units differ"
                continue
            numbers = pandas.Series([value and value.number for value in values], dtype=float)
            is_whole = all(value and not value.decimals and float(value.number).is_integer() for value in values)
            frame[name] = numbers.astype("int64") if is_whole and numbers.abs().max() < 2**53 else numbers
            if unit := self._with_scale(units.pop(), name, amounts):
                frame.attrs["units"][name] = unit
        return frame

    def _with_scale(self, unit: str, column: str, amounts: Sequence[Value]) -> str:
        """The table's scale holds for its money and its bare amounts, but not for percentages or years."""
        assert self.data is not None
        is_scaled = any(value.currency for value in amounts) or not (unit or all(is_year(v.number) for v in amounts))
        scale = scale_in(column) or scale_in(self.data.unit)
        return f"{unit} {scale_name(scale)}".strip() if scale and is_scaled else unit


def unique_labels(labels: Iterable[str]) -> list[str]:
    """A name for each label that no other has: a repeat becomes `Ann #2`, and an empty one its place, `#3`."""
    labels = [label.strip() for label in labels]
    taken, seen, names = set(labels), Counter[str](), []
    for place, label in enumerate(labels, 1):
        seen[label] += 1
        name = label
        if not label or seen[label] > 1:
            name = f"{label} #{seen[label]}" if label else f"#{place}"
            while name in taken:
                name += "'"
            taken.add(name)
        names.append(name)
    return names
