"""Turn HTML into the text that a reader would see: paragraphs, and table rows as lines."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

import lxml.html
from charset_normalizer import from_bytes
from lxml import etree

from relook.files.paths import is_url
from relook.text.sentences import SENTENCE_END, STOP

Node = etree._Element

# A longer cell holds a page's layout, not a value.
MAX_CELL_CHARACTERS = 600
MAX_COLUMNS = 100
# Each level reads all the text inside it again. Deeper tables are read as plain lines.
MAX_TABLE_DEPTH = 4
# Repeating headers and merged cells in each row must not let a small page fill the memory.
MAX_TABLE_GROWTH = 30

_BLOCKS = frozenset(
    "address article aside blockquote caption center details div dl fieldset figcaption figure form h1 h2 h3 h4 h5 h6 "
    "header hr main ol p pre section summary table ul".split()
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINES = frozenset("br dd dt li td th tr".split())
_UNSEEN_TAGS = frozenset("annotation head noscript script style svg template title".split())
# MediaWiki's names for footnotes, notices and lists of links.
_WIKI_ASIDES = frozenset(
    "ambox catlinks hatnote mw-editsection mw-jump-link mw-ref navbox noprint references reflist sidebar toc "
    "zim-footer".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Article:
    title: str = ""
    text: str = ""
    url: str = ""
    """The address that the page gives as its own."""
    redirects: bool = False
    lead: str = ""
    """The first paragraph of prose outside tables."""
    headings: tuple[str, ...] = ()
    """In order, less the title. Each is a line of the text."""


def read_html(html: str) -> Article:
    """All that shows, of markup that holds only content: an article, a snippet or a product's description."""
    return _read(html, _text)


def read_web_page(html: str) -> Article:
    """The main text, without a site's menus, notices and footer."""
    return _read(html, _main_text)


def _read(html: str, text_of: Callable[[Node], str]) -> Article:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: Node | None = etree.fromstring(_CONTROL.sub(" ", html).encode() or b" ", parser)
    if root is None:
        return Article()
    name = " ".join(_CONTROL.sub(" ", root.findtext("head/title") or "").split())
    url = next((link.get("href", "") for link in root.iter("link") if link.get("rel") == "canonical"), "")
    refreshes = (meta for meta in root.iterfind("head/meta") if meta.get("http-equiv", "").lower() == "refresh")
    redirects = any("url" in meta.get("content", "").lower() for meta in refreshes)
    for element in [element for element in root.iterdescendants() if _is_unread(element)]:
        _replace(element, "span", "")
    heading = " ".join(next((_text(h1) for h1 in root.iter("h1")), "").split())
    headings = tuple(name for each in root.iter(*_HEADINGS) if (name := " ".join(_text(each).split())) != heading)
    for table in reversed([table for table in root.iter("table") if not _is_buried(table)]):
        _replace(table, "pre", _table_text(table))
    lead = next((text for text in map(_text, root.iter("p")) if re.search(rf"{SENTENCE_END}|{STOP}$", text)), "")
    return Article(heading or name, text_of(root), url if is_url(url) else "", redirects, lead, headings)


def _main_text(root: Node) -> str:
    with warnings.catch_warnings(action="ignore"):  # its own downloader, which is not used, misses a package
        from trafilatura import extract
        from trafilatura.settings import Extractor

    # It leaves out headings that stand outside an <article>, and joins the lines that tables were made into.
    for element in list(root.iter(*_HEADINGS, "pre")):
        first, *rest = _text(element).split("\n")
        _replace(element, "p", first)
        for line in rest:
            etree.SubElement(element, "br").tail = line
    options = Extractor(output_format="html", fast=True, recall=True, comments=False, formatting=True)
    options.min_extracted_size = 1  # or it takes a short page whole, menus included
    return read_html(extract(cast(Any, root), options=options) or "").text


def decode_html(data: bytes) -> str:
    """Decode it by the page's own declaration, if it has one."""
    return str(from_bytes(data).best() or "")


def fact_line(name: str, value: str) -> str:
    """A named value as a sentence, such as "Price: 12.50.", so that an extractive reader sees where it ends."""
    line = f"{name.rstrip(': ')}: {value}" if name else value
    return line if line.endswith((".", "!", "?", "。")) else f"{line}."


def _is_unread(element: Node) -> bool:
    names = element.get("class", "").split()
    return element.tag != "body" and (
        element.tag in _UNSEEN_TAGS
        or (element.tag == "sup" and "reference" in names)
        or element.get("hidden") not in (None, "until-found")
        or (not _WIKI_ASIDES.isdisjoint(names) and element.find(".//h1") is None)
        or bool(_HIDDEN.search(element.get("style", "")))
    )


def _is_buried(table: Node) -> bool:
    return len(list(islice(table.iterancestors("table"), MAX_TABLE_DEPTH))) == MAX_TABLE_DEPTH


def _replace(element: Node, tag: str, text: str) -> None:
    element.clear(keep_tail=True)  # type: ignore[call-arg]
    element.tag, element.text = tag, text


def _text(root: Node) -> str:
    parts: list[str] = []
    preformatted = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        opens, tag = event == "start", element.tag
        if tag == "pre":
            preformatted += 1 if opens else -1
        if tag in _BLOCKS:
            parts.append("\n\n")
        elif opens and tag in _LINES:
            parts.append("\n")
        elif opens and tag == "sup" and parts and parts[-1][-1:].isdigit() and (element.text or "")[:1].isdigit():
            parts.append("^")  # ten to the sixth is not 106
        if words := element.text if opens else element.tail if element is not root else None:
            parts.append(words if preformatted else re.sub(r"\s+", " ", words))
    text = _CONTROL.sub(" ", re.sub("[\xad\u200b\ufeff]", "", "".join(parts)))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


@dataclass(frozen=True, slots=True, eq=False)
class _Cell:
    text: str
    is_heading: bool

    @property
    def line(self) -> str:
        return re.sub(r"[,;]?\n+", ", ", self.text)


def _table_text(table: Node) -> str:
    plain, lines = _text(table), []
    if table.find(".//table") is not None:  # only buried ones are left by now
        return plain
    room = MAX_TABLE_GROWTH * (len(plain) + 1)
    for line in _table_lines(table):
        lines.append(line)
        if (room := room - len(line)) < 0:
            return plain
    return "\n".join(lines) or plain


def _table_lines(table: Node) -> Iterator[str]:
    """Each row stands alone, with its columns' names, since a passage may hold only a few rows."""
    yield from (_text(caption) for caption in table.iterfind("caption"))
    header: list[str] = []
    follows_header = False
    for place, row in enumerate(_grid(table)):
        filled = [cell for cell in dict.fromkeys(row) if cell.text]
        is_header = len(filled) > 1 and all(cell.is_heading for cell in filled) and (not place or len(row) > 2)
        if any(len(cell.text) > MAX_CELL_CHARACTERS for cell in filled):
            yield from (f"\n{cell.text}\n" for cell in filled)
        elif len(filled) < 2:
            yield from (cell.text for cell in filled)
        elif is_header:
            above = header if follows_header and len(header) == len(row) else [""] * len(row)
            header = [" ".join(dict.fromkeys((top, cell.line))).strip() for top, cell in zip(above, row, strict=True)]
        elif len(header) == len(row):
            pairs = dict.fromkeys((name, cell.line) for name, cell in zip(header, row, strict=True) if cell.text)
            yield fact_line("", "; ".join(f"{name}: {value}" if name else value for name, value in pairs))
        elif len(filled) == 2:
            yield fact_line(filled[0].line.lstrip("• "), filled[1].line)
        else:
            yield " | ".join(cell.line for cell in filled)
        follows_header = is_header
    if follows_header:
        yield " | ".join(header)


def _grid(table: Node) -> Iterator[list[_Cell]]:
    """A merged cell is repeated in each place that it spans."""
    hanging: dict[int, tuple[_Cell, int]] = {}
    for row in table.iter("tr"):
        columns = {column: cell for column, (cell, _) in hanging.items()}
        hanging = {column: (cell, rows - 1) for column, (cell, rows) in hanging.items() if rows > 1}
        column = 0
        for element in row.iter("td", "th"):
            cell, rows = _Cell(_text(element), element.tag == "th"), _span(element, "rowspan")
            for _ in range(_span(element, "colspan") if column < MAX_COLUMNS else 1):
                while column in columns:
                    column += 1
                columns[column] = cell
                if rows > 1 and column < MAX_COLUMNS and len(cell.text) <= MAX_CELL_CHARACTERS:
                    hanging[column] = (cell, rows - 1)
        yield [columns[column] for column in sorted(columns)]


def _span(cell: Node, name: str) -> int:
    digits = re.match(r"[1-9][0-9]{0,3}", cell.get(name, ""))
    return min(int(digits[0]), MAX_COLUMNS) if digits else 1
