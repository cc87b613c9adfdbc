"""Documents as Markdown and as HTML, without their running headers and footers."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from relook.document.document import Document
from relook.document.elements import Chart, Element, Field, Figure, Picture, Table, Text
from relook.document.layout import Data

_MARKDOWN = re.compile(r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)")
_OPENS_A_BLOCK = re.compile(r"^(?:[#>]|[-=+]+(?= |$))")
_BULLET = re.compile(r"^[•●▪■○◦] ?")
_PAGE = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }}
table {{ border-collapse: collapse; margin: 1rem 0; }}
th, td {{ border: 1px solid #8884; padding: .2rem .6rem; }}
.number {{ text-align: right; }} .total, .section {{ font-weight: 600; }}
.page, .note {{ opacity: .7; font-size: .85em; }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


def as_markdown(documents: Sequence[Document], *, names_files: bool = False) -> str:
    blocks = []
    for document in documents:
        blocks += [f"# {_escaped(document.name)}"] * (names_files or len(documents) > 1)
        for item in _with_page_breaks(document):
            blocks.append(f"<!-- page {item} -->" if isinstance(item, int) else markdown_of(item))
    return "".join(f"{block}\n\n" for block in blocks if block).removesuffix("\n")


def as_html(documents: Sequence[Document]) -> str:
    blocks = []
    for document in documents:
        blocks += [f"<h1>{escape(document.name)}</h1>"] * (len(documents) > 1)
        for item in _with_page_breaks(document):
            blocks.append(f'<p class="page">Page {item}</p>' if isinstance(item, int) else _html(item))
    return _PAGE.format(title=escape(", ".join(document.name for document in documents)), body="\n".join(blocks))


def _with_page_breaks(document: Document) -> Iterator[Element | int]:
    """A table's title is usually a text of its own, but not when only tables were read."""
    page, said = 0, " ".join(element.text for element in document.elements if isinstance(element, Text))
    for element in document.elements:
        if not (isinstance(element, Text) and element.role == "running"):
            if element.page != page and document.page_count > 1:
                yield (page := element.page)
            if isinstance(element, Table) and element.title and element.title[-20:] not in said:
                yield Text(box=element.box, text=element.title, role="caption")
            yield element


def _escaped(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\\\g<0>", _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())))


def _about(element: Chart | Figure | Picture) -> str:
    if isinstance(element, Picture):
        return f"Picture: {element.text}" if element.text else "Picture"
    if isinstance(element, Figure):
        return f"Figure of {len(element.panels)} panels"
    name = {"hbar": "Bar", "vbar": "Bar"}.get(element.chart, element.chart.title())
    about = f"{name} chart: {element.title}" if element.title else f"{name} chart"
    return about + ". Values after ≈ were measured, not printed" * bool(element.estimates)


def markdown_of(element: Element) -> str:
    match element:
        case Text():
            return "## " * (element.role == "heading") + _BULLET.sub("- ", _escaped(element.text))
        case Field():
            return f"**{_escaped(element.label)}:** {_escaped(element.text)}"
        case Table():
            return _markdown_table(element.data)
        case Chart():
            return f"*{_escaped(_about(element))}*\n\n{_markdown_table(element.as_shown)}"
        case _:
            return f"*{_escaped(_about(element))}*"


def _markdown_table(data: Data) -> str:
    rows = [[_MARKDOWN.sub(r"\\\g<0>", cell) for cell in row] for row in (data.columns, *data.rows)]
    rows.insert(1, ["---"] * len(data.columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _html(element: Element) -> str:
    match element:
        case Text(role="heading"):
            return f"<h2>{escape(element.text)}</h2>"
        case Text():
            return f'<p class="{element.role}">{escape(element.text)}</p>'
        case Field():
            return f"<p><b>{escape(element.label)}:</b> {escape(element.text)}</p>"
        case Table():
            return _html_table(element)
        case Chart():
            rows = [("th", element.data.columns), *(("td", row) for row in element.as_shown.rows)]
            lines = ("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in rows)
            return f"<table><caption>{escape(_about(element))}</caption><tr>{'</tr><tr>'.join(lines)}</tr></table>"
        case _:
            return f"<p><i>{escape(_about(element))}</i></p>"


def _html_table(table: Table) -> str:
    lines = ["<table>"]
    for row in range(-table.header_rows, len(table.data.rows)):
        tag, cells = "th" if row < 0 else "td", []
        for column in range(table.width):
            if (cell := table.cell_at(row, column)) is None:
                cells.append(f"<{tag}></{tag}>")
            elif (cell.row, cell.column) == (row, column):
                spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
                marks = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
                marks += ' class="number"' * (cell.value is not None)
                cells.append(f"<{tag}{marks}>{escape(cell.text)}</{tag}>")
        lines.append(f'<tr class="{"header" if row < 0 else table.row_roles[row]}">{"".join(cells)}</tr>')
    return "\n".join([*lines, "</table>"])
