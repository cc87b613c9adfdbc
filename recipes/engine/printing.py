"""Print elements as a PDF, so that they can be read back with the faults of a real reading."""

import io
from collections.abc import Sequence
from html import escape
from pathlib import Path

import matplotlib
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from relook.document.elements import Element, Table, words_in

WIDTH = 520
for _name in ("DejaVuSans", "DejaVuSans-Bold"):
    registerFont(TTFont(_name, Path(matplotlib.get_data_path(), "fonts/ttf", f"{_name}.ttf")))
_PLAIN = ParagraphStyle("plain", fontName="DejaVuSans", fontSize=8, leading=10.5, spaceAfter=8)
_HEADING = ParagraphStyle("heading", fontName="DejaVuSans-Bold", fontSize=11, leading=14, spaceAfter=6, spaceBefore=6)


def as_pdf(elements: Sequence[Element]) -> bytes:
    story: list[platypus.Flowable] = []
    for element in elements:
        if isinstance(element, Table):
            story += [platypus.Paragraph(escape(element.title), _HEADING), _table(element), platypus.Spacer(1, 14)]
        else:
            is_heading = getattr(element, "role", "") == "heading"
            story.append(platypus.Paragraph(escape(words_in(element)), _HEADING if is_heading else _PLAIN))
    platypus.SimpleDocTemplate(file := io.BytesIO(), leftMargin=30, rightMargin=30, invariant=True).build(story)
    return file.getvalue()


def _table(table: Table) -> platypus.Table:
    grid = [row for row in (table.data.columns, *table.data.rows) if any(row)]
    widths = [
        16 + min(200, max(stringWidth(text, "DejaVuSans", 8) for text in column)) for column in zip(*grid, strict=True)
    ]
    cells = [[platypus.Paragraph(escape(text), _PLAIN) for text in row] for row in grid]
    ruling = [("GRID" if len(grid) % 2 else "LINEBELOW", (0, 0), (-1, -1), 0.4, "grey")]
    ruling += [("BACKGROUND", (0, 0), (-1, 0), "lightgrey")] * any(table.data.columns)
    return platypus.Table(cells, [width * min(1, WIDTH / sum(widths)) for width in widths], style=ruling, hAlign="LEFT")
