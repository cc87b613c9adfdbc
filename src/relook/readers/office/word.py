"""A Word document as it reads with its changes accepted, and without its hidden text and its comments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeGuard

from relook.document.elements import Field, Text, TextRole, words_in
from relook.readers.office.blocks import (
    NewPage,
    Omission,
    SourceBlock,
    SourceCell,
    SourceTable,
    raised,
    table_blocks,
    text_blocks,
)
from relook.readers.office.graphics import graphic_blocks
from relook.readers.office.numbering import Numbering
from relook.readers.office.package import Node, PackagePart, attribute, find, find_all, integer, is_on, outermost, tag
from relook.readers.struck import struck_through

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The check boxes of the Wingdings font.
_SYMBOLS = {"F0A8": "☐", "F06F": "☐", "F0FE": "☑", "F0FD": "☒", "F078": "☒"}
_DRAWINGS = ("drawing", "pict", "object")
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim")


def read_word(main: PackagePart) -> Iterator[SourceBlock]:
    """The header and the footer are given once, since a letter's sender is often printed only there."""
    reader, section = _WordReader(main), find(main.root, "//sectPr")

    def margin(name: str) -> Iterator[SourceBlock]:
        kinds = ["first", "default"] if is_on(find(section, "titlePg")) else ["default"]
        links = {attribute(link, "type"): attribute(link, "id") for link in find_all(section, name)}
        parts = filter(None, (main.linked(links.get(kind)) for kind in kinds))
        yield from {repr(block): block for part in parts for block in reader.blocks(part.root, part)}.values()

    yield from margin("headerReference")
    yield from reader.blocks(main.root, main)
    yield from margin("footerReference")


class _WordReader:
    def __init__(self, main: PackagePart) -> None:
        styles, numbering = main.of_kind("styles"), main.of_kind("numbering")
        self._styles = {attribute(style, "styleId"): style for style in find_all(styles and styles.root, "style")}
        self._numbering, self._notes_cited = Numbering(numbering and numbering.root), 0
        self._notes = {
            (tag(note), attribute(note, "id")): (note, part)
            for part in filter(None, map(main.of_kind, ("footnotes", "endnotes")))
            for note in part.root
        }

    def blocks(self, node: Node, part: PackagePart) -> Iterator[SourceBlock]:
        for child in outermost(node, "p", "tbl", "altChunk", "del", "moveFrom"):
            if tag(child) == "p":
                yield from self._paragraph(child, part)
            elif tag(child) == "tbl":
                yield from self._table(child, part)
            elif tag(child) == "altChunk":
                yield Omission("another file that is embedded in it")

    def _styles_of(self, node: Node, path: str) -> Iterator[Node]:
        """Yield the node's style, and then those that the style is based on."""
        id, seen = attribute(find(node, path)), set()
        while id in self._styles and id not in seen:
            seen.add(id)
            yield self._styles[id]
            id = attribute(find(self._styles[id], "basedOn"))

    def _setting(self, path: str, paragraph: Node, run: Node | None = None) -> Node | None:
        """The nearest one holds: the run's, its style's, or the paragraph's style's."""
        nearest = [paragraph] if run is None else [run, *self._styles_of(run, "rPr/rStyle")]
        found = (find(node, path) for node in (*nearest, *self._styles_of(paragraph, "pPr/pStyle")))
        return next((node for node in found if node is not None), None)

    def _runs(self, paragraph: Node) -> list[Node]:
        runs = (run for run in outermost(paragraph, "r", "del", "moveFrom") if tag(run) == "r")
        return [run for run in runs if not is_on(self._setting("rPr/vanish", paragraph, run))]

    def _text(self, run: Node, paragraph: Node) -> str:
        text = ""
        for node in run:
            if (box := find(node, "ffData/checkBox")) is not None:
                state = find(box, "checked")
                text += "☒" if is_on(find(box, "default") if state is None else state) else "☐"
            elif (choices := find(node, "ffData/ddList")) is not None:
                chosen = find_all(choices, "listEntry")[integer(find(choices, "result")) :][:1]
                text += "".join(attribute(entry) or "" for entry in chosen)
            elif tag(node) == "sym":
                text += _SYMBOLS.get((attribute(node, "char") or "").upper(), "")
            else:
                text += (node.text or "") if tag(node) == "t" else _CHARACTERS.get(tag(node), "")
        if attribute(self._setting("rPr/vertAlign", paragraph, run)) == "superscript":
            text = raised(text)
        is_struck = any(is_on(self._setting(f"rPr/{name}", paragraph, run)) for name in ("strike", "dstrike"))
        return struck_through(text) if is_struck else text

    def _paragraph(self, paragraph: Node, part: PackagePart) -> Iterator[SourceBlock]:
        text, links, after = "", dict[Node, str](), list[SourceBlock]()
        for run in (runs := self._runs(paragraph)):
            text += (words := self._text(run, paragraph))
            if tag(run.getparent()) == "hyperlink":
                links[run.getparent()] = links.get(run.getparent(), "") + words
            for node in outermost(run, *_DRAWINGS, "footnoteReference", "endnoteReference"):
                if tag(node) in _DRAWINGS:
                    after += self._drawing(node, part)
                elif note := self._notes.pop((tag(node).removesuffix("Reference"), attribute(node, "id")), None):
                    self._notes_cited += 1
                    text += (mark := f"[{self._notes_cited}]")
                    after += text_blocks(f"{mark} {_plain(self.blocks(*note))}", "note")
        breaks = [node for run in runs for node in run if _is_a_page_break(node)]
        if is_on(self._setting("pPr/pageBreakBefore", paragraph)) or any(tag(node) != "br" for node in breaks):
            yield NewPage()
        if text.strip():
            role, level, mark = self._role(paragraph, part)
            addresses = [(" ".join(words.split()), part.address(attribute(at, "id"))) for at, words in links.items()]
            yield from text_blocks(f"{mark} {text}" if mark else text, role, level, list(filter(all, addresses)))
        yield from after
        if any(tag(node) == "br" for node in breaks):
            yield NewPage()

    def _role(self, paragraph: Node, part: PackagePart) -> tuple[TextRole, int, str]:
        """Return a paragraph's role, its level, and the number that Word puts before it."""
        names = [(attribute(find(s, "name")) or "").lower() for s in self._styles_of(paragraph, "pPr/pStyle")]
        depth = integer(self._setting("pPr/numPr/ilvl", paragraph))
        mark = self._numbering.next(attribute(self._setting("pPr/numPr/numId", paragraph)), depth)
        outline = integer(self._setting("pPr/outlineLvl", paragraph), default=9)
        if outline < 9 or "title" in names:
            return "heading", 1 if "title" in names else outline + 1, mark or ""
        if mark is not None:
            return "item", depth + 1, mark
        fields = (n.text or attribute(n, "instr") or "" for n in paragraph.iter("{*}instrText", "{*}fldSimple"))
        if tag(part.root) in ("hdr", "ftr") and any(field.split()[:1] == ["PAGE"] for field in fields):
            return "running", 0, ""
        if find(paragraph, "oMathPara") is not None:
            return "formula", 0, ""
        if "caption" in names:
            return "caption", 0, ""
        return "code" if any(map(_CODE_STYLE.search, names)) else "paragraph", 0, ""

    def _drawing(self, node: Node, part: PackagePart) -> Iterator[SourceBlock]:
        if is_on(find(node, "//docPr"), "hidden", default=False):
            return
        for box in list(outermost(node, "txbxContent")):
            yield from self.blocks(box, part)
            box.getparent().remove(box)  # so that its own drawings are not found twice
        yield from graphic_blocks(node, part)

    def _table(self, table: Node, part: PackagePart) -> Iterator[SourceBlock]:
        rows = [row for row in outermost(table, "tr") if find(row, "trPr/del") is None]
        cells, contents, above = list[SourceCell](), list[SourceBlock](), dict[int, int]()
        for number, row in enumerate(rows):
            column = integer(find(row, "trPr/gridBefore"))
            for cell in outermost(row, "tc"):
                span, merge = max(integer(find(cell, "tcPr/gridSpan")), 1), find(cell, "tcPr/vMerge")
                if merge is not None and attribute(merge) != "restart" and column in above:
                    first = cells[above[column]]
                    cells[above[column]] = replace(first, row_span=number - first.row + 1)
                else:
                    above[column] = len(cells)
                    contents += (blocks := list(self.blocks(cell, part)))
                    cells.append(SourceCell(number, column, _plain(blocks), 1, span, self._is_bold(cell)))
                column += span
        if any(isinstance(block, SourceTable) for block in contents):  # it only lays out the tables within it
            yield from (block for block in contents if not isinstance(block, NewPage))
            return
        headers = next((at for at, row in enumerate(rows) if not is_on(find(row, "trPr/tblHeader"))), 1)
        yield from table_blocks(cells, headers or None)
        yield from (block for block in contents if not (_is_words(block) or isinstance(block, NewPage)))

    def _is_bold(self, cell: Node) -> bool:
        runs = [(p, run) for p in outermost(cell, "p") for run in self._runs(p) if self._text(run, p).strip()]
        return all(is_on(self._setting("rPr/b", paragraph, run)) for paragraph, run in runs)


def _is_a_page_break(node: Node) -> bool:
    """Word also records where the pages broke when the file was last saved."""
    return tag(node) == "lastRenderedPageBreak" or (tag(node) == "br" and attribute(node, "type") == "page")


def _is_words(block: SourceBlock) -> TypeGuard[Text | Field]:
    return isinstance(block, Field) or (isinstance(block, Text) and block.role != "note")


def _plain(blocks: Iterable[SourceBlock]) -> str:
    return "\n".join(words_in(block) for block in blocks if _is_words(block))
