"""The slides that a presentation shows. Hidden slides, the speaker's notes and what lies off a slide are left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from relook.document.elements import Text, TextRole
from relook.geometry import Box
from relook.readers.office.blocks import NewPage, SourceBlock, SourceCell, as_tile, raised, table_blocks, text_blocks
from relook.readers.office.graphics import graphic_blocks
from relook.readers.office.package import Node, PackagePart, attribute, find, find_all, integer, is_on, outermost, tag
from relook.readers.struck import struck_through

_SHAPES = ("sp", "pic", "graphicFrame", "grpSp")
_ROLES: dict[str, TextRole] = {"title": "heading", "ctrTitle": "heading", "sldNum": "running", "ftr": "running"}
# The frames of neighbouring shapes often overlap a little, though their text does not.
FRAME_SHRINKING = 0.15


@dataclass(frozen=True, slots=True)
class _Shape:
    box: Box
    blocks: list[SourceBlock]


def read_slides(main: PackagePart) -> Iterator[SourceBlock]:
    size = find(main.root, "sldSz")
    frame = Box(0, 0, integer(size, "cx", 1 << 40), integer(size, "cy", 1 << 40))
    for number, link in enumerate(find_all(main.root, "sldIdLst/sldId"), 1):
        if (slide := main.linked(attribute(link, "id"))) and is_on(slide.root, "show"):
            yield NewPage(str(number))
            shapes = [shape for shape in _shapes(slide.root, slide) if shape.blocks and shape.box.clip(frame).area]
            titles = [s for s in shapes if isinstance(s.blocks[0], Text) and s.blocks[0].role == "heading"]
            yield from (block for title in titles for block in title.blocks)
            yield from _in_order([shape for shape in shapes if shape not in titles])


def _shapes(group: Node, slide: PackagePart) -> Iterator[_Shape]:
    for node in outermost(group, *_SHAPES):
        if is_on(find(node, "//cNvPr"), "hidden", default=False):
            continue
        if tag(node) != "grpSp":
            yield _Shape(_box_of(node, slide), list(shape_blocks(node, slide)))
            continue
        # A group has coordinates of its own, which are stretched over its frame.
        outer, inner = _frame(node), _frame(node, "chOff", "chExt")
        for shape in _shapes(node, slide):
            yield _Shape(_stretched(shape.box, inner, outer) if inner and outer else shape.box, shape.blocks)


def _stretched(box: Box, inner: Box, outer: Box) -> Box:
    across, down = outer.width / inner.width, outer.height / inner.height
    x1, y1, x2, y2 = box.moved(-inner.x1, -inner.y1)
    return Box.rounded(x1 * across, y1 * down, x2 * across + 1, y2 * down + 1).moved(outer.x1, outer.y1)


def _frame(node: Node, corner: str = "off", extent: str = "ext") -> Box | None:
    frame = next(iter(find_all(node, "xfrm") + find_all(node, "*/xfrm")), None)
    if (start := find(frame, corner)) is None:
        return None
    width, height = (max(integer(find(frame, extent), name), 1) for name in ("cx", "cy"))
    return Box(0, 0, width, height).moved(integer(start, "x"), integer(start, "y"))


def _box_of(node: Node, slide: PackagePart) -> Box:
    """A placeholder that was not moved lies where the slide's layout, or else its master, puts it."""
    if frame := _frame(node):
        return frame
    wanted, layout = find(node, "//ph"), slide.of_kind("slideLayout")
    for part, key in ((layout, "idx"), (layout and layout.of_kind("slideMaster"), "type")):
        for other in outermost(part.root, *_SHAPES) if part and wanted is not None else ():
            holder = find(other, "//ph")
            if holder is not None and attribute(holder, key) == attribute(wanted, key) and (frame := _frame(other)):
                return frame
    return Box(0, 0, 1, 1)


def shape_blocks(node: Node, part: PackagePart) -> Iterator[SourceBlock]:
    if (table := find(node, "//tbl")) is not None:
        yield from table_blocks(list(_cells(table)))
        return
    holder = find(node, "//ph")
    kind, numbered = attribute(holder, "type") or "body", 0
    paragraphs = [each for each in find_all(node, "txBody/p") if _text(each).strip()]
    if kind in _ROLES:
        yield from text_blocks(" ".join(map(_text, paragraphs)), _ROLES[kind], int(_ROLES[kind] == "heading"))
        return
    for paragraph in paragraphs:
        marks = {tag(each) for each in find_all(paragraph, "pPr/*")}
        is_listed = holder is not None and kind == "body" and len(paragraphs) > 1 and "buNone" not in marks
        numbered = numbered + 1 if "buAutoNum" in marks else numbered
        text = f"{numbered}. {_text(paragraph)}" if "buAutoNum" in marks else _text(paragraph)
        runs = ((_text(run).strip(), find(run, "rPr/hlinkClick")) for run in find_all(paragraph, "r"))
        links = [(words, address) for words, link in runs if (address := part.address(attribute(link, "id")))]
        if is_listed or marks & {"buChar", "buAutoNum", "buBlip"}:
            yield from text_blocks(text, "item", integer(find(paragraph, "pPr"), "lvl") + 1, links)
        else:
            yield from text_blocks(text, links=links)
    yield from graphic_blocks(node, part)


def _text(node: Node) -> str:
    text = ""
    for piece in node.iter("{*}t", "{*}br"):
        style, words = find(piece.getparent(), "rPr"), (piece.text or "") if tag(piece) == "t" else "\n"
        words = raised(words) if integer(style, "baseline") > 0 else words
        text += words if attribute(style, "strike") in (None, "noStrike") else struck_through(words)
    return text


def _cells(table: Node) -> Iterator[SourceCell]:
    for row, line in enumerate(find_all(table, "tr")):
        for column, cell in enumerate(find_all(line, "tc")):
            if not any(is_on(cell, name, default=False) for name in ("hMerge", "vMerge")):
                down, across = (max(integer(cell, name), 1) for name in ("rowSpan", "gridSpan"))
                is_bold = all(is_on(find(run, "rPr"), "b", default=False) for run in find_all(cell, "//r"))
                text = "\n".join(map(_text, find_all(cell, "//p"))).strip()
                yield SourceCell(row, column, text, down, across, is_bold)


def _in_order(shapes: Sequence[_Shape]) -> list[SourceBlock]:
    """Cut at the widest blank, again and again, so that what lies close together stays together."""
    if not (cut := max(_cuts(shapes), key=lambda each: each[0], default=None)):
        ordered = sorted(shapes, key=lambda shape: (shape.box.y1, shape.box.x1))
        return as_tile([block for shape in ordered for block in shape.blocks])
    return as_tile(_in_order(cut[1]) + _in_order(cut[2]))


def _cuts(shapes: Sequence[_Shape]) -> Iterator[tuple[float, list[_Shape], list[_Shape]]]:
    """Yield each blank that runs right through the shapes, with its width and the shapes on either side."""
    for way in (1, 0):
        spans = {}
        for at, shape in enumerate(shapes):
            start, end = shape.box[way], shape.box[way + 2]
            spans[at] = start + FRAME_SHRINKING * (end - start), end - FRAME_SHRINKING * (end - start)
        order, reached = sorted(spans, key=spans.__getitem__), None
        for count, at in enumerate(order):
            if reached is not None and spans[at][0] > reached:
                yield spans[at][0] - reached, [shapes[n] for n in order[:count]], [shapes[n] for n in order[count:]]
            reached = spans[at][1] if reached is None else max(reached, spans[at][1])
