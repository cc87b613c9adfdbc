"""Documents as Markdown and as HTML, without their running headers and footers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from pathlib import PurePath
from urllib.parse import quote

from relook.document.elements import Cell, Chart, Element, Field, Figure, Picture, Table, Text
from relook.document.export.exportable import Exportable
from relook.document.prose import MAX_LEVEL, with_whole_paragraphs
from relook.geometry import Box
from relook.text.charsets import without_controls

_MARKDOWN = re.compile(r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)")
_OPENS_A_BLOCK = re.compile(r"^(?:[#>]|[-=+]+(?= |$))")
_BULLET = re.compile(r"^(?:[•●▪■○◦‣⁃∙·➢➤►▶❖◆♦✓✔\ue000-\uf8ff] ?|[-–—*o] )")
_ITEM_NUMBER = re.compile(r"\d{1,9}[.)] ")
_SAFE_ADDRESS = re.compile(r"(?:https?://|mailto:)", re.I)
_STRUCK, _UNSTRUCK = "\ufdd0", "\ufdd1"  # codes that Unicode keeps for a program's own use
_MARKDOWN_SIGNS = str.maketrans({_STRUCK: "~~", _UNSTRUCK: "~~", "☐": "[ ]", "☑": "[x]"})
_HTML_SIGNS = str.maketrans({_STRUCK: "<s>", _UNSTRUCK: "</s>"})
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


def as_markdown(
    documents: Sequence[Exportable],
    skipped: Sequence[str] = (),
    *,
    names_files: bool = False,
    save_picture: Callable[[Exportable, Picture | Chart], str] | None = None,
) -> str:
    """`save_picture` returns the address by which a picture or a chart is then shown."""
    blocks = [markdown_of(_warning(message)) for message in skipped]
    for document in documents:
        if names_files or len(documents) > 1:
            blocks.append(f"# {_escaped(document.name)}")
        for item in _with_page_breaks(document):
            if save_picture and isinstance(item, Picture | Chart):
                blocks.append(f"![{_escaped(item.title)}]({quote(save_picture(document, item))})")
            blocks.append(f"<!-- page {item} -->" if isinstance(item, int) else markdown_of(item))
    return without_controls("".join(f"{block}\n\n" for block in blocks if block).removesuffix("\n"))


def as_html(documents: Sequence[Exportable], skipped: Sequence[str] = ()) -> str:
    names = [PurePath(document.name).name for document in documents]
    blocks = [_html(_warning(message)) for message in skipped]
    for name, document in zip(names, documents, strict=True):
        if len(documents) > 1:
            blocks.append(f"<h1>{escape(name)}</h1>")
        for item in _with_page_breaks(document):
            blocks.append(f'<p class="page">Page {item}</p>' if isinstance(item, int) else _html(item))
    return without_controls(_PAGE.format(title=escape(", ".join(names)), body="\n".join(blocks)))


def _with_page_breaks(document: Exportable) -> Iterator[Element | int]:
    """Yield the elements, each page's number before its first, and a note for each page that was not wholly read."""
    texts = " ".join(element.text for element in document.elements if isinstance(element, Text))
    by_page: dict[int, list[Element]] = {page.number: [] for page in document.pages}
    for element in with_whole_paragraphs(document.elements):
        # A table's title is usually a separate text, but not when only tables were read.
        if isinstance(element, Table) and element.title and element.title[-20:] not in texts:
            by_page[element.page].append(Text(box=element.box, text=element.title, role="caption"))
        if not is_left_out(element):
            by_page[element.page].append(element)
    for page in document.pages:
        if page.warning:
            by_page[page.number].insert(0, _warning(page.warning))
        if by_page[page.number] and document.page_count > 1:
            yield page.number
        yield from by_page[page.number]


def is_left_out(element: Element) -> bool:
    """Running text is left out, and so is a field that repeats the words of another element."""
    return element.role == "running" if isinstance(element, Text) else isinstance(element, Field) and element.is_repeat


def _warning(message: str) -> Text:
    return Text(box=Box(0, 0, 0, 0), text=f"Warning: {message}", role="note")


def _escaped(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\\\g<0>", _in_markdown(text))


def _in_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())).translate(_MARKDOWN_SIGNS)


def _in_html(text: str) -> str:
    return escape(text).translate(_HTML_SIGNS)


def _whole(element: Text | Field | Cell) -> str:
    """Return the text with its struck-out words put back, between two marks."""
    text = element.text
    for at, words in reversed(element.struck):
        text = f"{text[:at].rstrip()} {_STRUCK}{words}{_UNSTRUCK} {text[at:]}".strip()
    return text


def _about(element: Chart | Figure | Picture) -> str:
    if isinstance(element, Picture):
        return f"Picture: {element.text}" if element.text else "Picture"
    if isinstance(element, Figure):
        return f"Figure of {len(element.panels)} panels"
    name = {"hbar": "Bar", "vbar": "Bar"}.get(element.chart, element.chart.title())
    about = f"{name} chart: {element.title}" if element.title else f"{name} chart"
    return about + (". Values after ≈ were measured, not printed" if element.estimates else "")


def markdown_of(element: Element) -> str:
    match element:
        case Text(role="heading"):
            return f"{'#' * _heading_level(element)} {_escaped(_whole(element))}"
        case Text(role="code"):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", element.text))])
            return f"{fence}\n{element.text}\n{fence}"
        case Text(role="item"):
            text = _linked(_escaped(_BULLET.sub("", _whole(element))), element, _escaped, "[{text}]({address})")
            return "    " * max(element.level - 1, 0) + (text if _ITEM_NUMBER.match(text) else f"- {text}")
        case Text():
            return _linked(_BULLET.sub("- ", _escaped(_whole(element))), element, _escaped, "[{text}]({address})")
        case Field(is_ticked=bool()):
            return f"- [{'x' if element.is_ticked else ' '}] {_escaped(element.label)}"
        case Field():
            return f"**{_escaped(element.label)}:** {_escaped(f'{_whole(element)} {element.change}')}".rstrip()
        case Table():
            return _markdown_table(element.data.columns, _body(element))
        case Chart():
            return f"*{_escaped(_about(element))}*\n\n{_markdown_table(element.data.columns, element.as_shown.rows)}"
        case _:
            return f"*{_escaped(_about(element))}*"


def _heading_level(heading: Text) -> int:
    return min(heading.level or 2, MAX_LEVEL)


def _linked(escaped: str, element: Text, as_escaped: Callable[[str], str], form: str) -> str:
    """Put each link round its words. Only web and mail addresses are kept, since others could run a script."""
    done = ""
    for words, address in element.links:
        before, found, after = escaped.partition(as_escaped(words))
        if found and _SAFE_ADDRESS.match(address):
            done, escaped = done + before + form.format(text=found, address=quote(address, ":/?#@&=+,;%~")), after
    return done + escaped


def _body(table: Table) -> Iterator[list[str]]:
    """Yield each row's texts. A merged cell is repeated, unless it is alone in its row, as a section's label is."""
    for row in range(len(table.data.rows)):
        cells = [table.cell_at(row, column) for column in range(table.width)]
        is_alone = len({id(cell) for cell in cells if cell}) == 1
        yield [_whole(c) if c and (c.column == at or not is_alone) else "" for at, c in enumerate(cells)]


def _markdown_table(columns: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    rows = [list(map(_in_markdown, row)) for row in (columns, *body)]
    rows.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _html(element: Element) -> str:
    match element:
        case Text(role="heading"):
            return f"<h{_heading_level(element)}>{_in_html(_whole(element))}</h{_heading_level(element)}>"
        case Text(role="code"):
            return f"<pre><code>{escape(element.text)}</code></pre>"
        case Text():
            text = _linked(_in_html(_whole(element)), element, escape, '<a href="{address}">{text}</a>')
            indent = f' style="margin-left: {2 * element.level}rem"' if element.role == "item" else ""
            return f'<p class="{element.role}"{indent}>{text}</p>'
        case Field(is_ticked=bool()):
            return f"<p>{element.text} {escape(element.label)}</p>"
        case Field():
            return f"<p><b>{escape(element.label)}:</b> {_in_html(f'{_whole(element)} {element.change}'.strip())}</p>"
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
                marks += ' class="number"' if cell.value is not None else ""
                cells.append(f"<{tag}{marks}>{_in_html(_whole(cell))}</{tag}>")
        lines.append(f'<tr class="{"header" if row < 0 else table.row_roles[row]}">{"".join(cells)}</tr>')
    return "\n".join([*lines, "</table>"])
