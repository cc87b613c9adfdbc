"""What Word, Excel and PowerPoint all draw in one way: charts, diagrams and pictures."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from relook.document.elements import Chart
from relook.document.layout import Data
from relook.readers.office.blocks import UNPLACED, Omission, SourceBlock, SourcePicture, text_blocks
from relook.readers.office.package import Node, PackagePart, attribute, find, find_all, integer, is_on, tag
from relook.text.number_formats import formatted
from relook.text.numbers import read_quantity

# Office measures in English Metric Units, and a page is drawn at 144 pixels an inch.
UNITS_A_PIXEL = 6350
MAX_POINTS = 100_000

_KINDS = {"line": "line", "area": "area", "pie": "pie", "ofPie": "pie", "doughnut": "pie", "radar": "radar"}
_KINDS |= {"scatter": "scatter", "bubble": "scatter", "stock": "line", "waterfall": "waterfall", "boxWhisker": "box"}

LookUp = Callable[[str], Sequence[str]]
"""The text of the cells that a formula such as `Sheet1!B2:B9` names."""


def graphic_blocks(node: Node, part: PackagePart, look_up: LookUp = lambda _: ()) -> Iterator[SourceBlock]:
    """The charts, diagrams and pictures within an element."""
    for found in node.iter("{*}chart", "{*}relIds", "{*}blip", "{*}imagedata"):
        ids = (attribute(found, name) for name in ("embed", "dm", "id"))
        if (linked := next(filter(None, map(part.linked, ids)), None)) is None:
            continue
        if tag(found) == "chart":
            yield _chart(linked.root, look_up) or Omission("a chart whose values were not saved")
        elif tag(found) == "relIds":
            for point in find_all(linked.root, "ptLst/pt"):
                yield from text_blocks(_words(point), "item", 1)
        else:
            cut = find(found.getparent(), "srcRect")
            left, top, right, bottom = (max(integer(cut, side), 0) / 100_000 for side in "ltrb")
            width = integer(find(node, "//xfrm/ext"), "cx") // UNITS_A_PIXEL
            yield SourcePicture(linked.read(), (left, top, right, bottom), width)


def _words(node: Node | None) -> str:
    paragraphs = ("".join(run.text or "" for run in find_all(each, "//t")) for each in find_all(node, "//p"))
    return " ".join(" ".join(paragraphs).split()) or " ".join(each.text or "" for each in find_all(node, "//v"))


def _chart(root: Node, look_up: LookUp) -> Chart | None:
    """The values are those that the file keeps for drawing it."""
    plots = [plot for plot in find_all(root, "chart/plotArea/*") if tag(plot).endswith("Chart")]
    found = [(series, _kind_of(plot)) for plot in plots for series in find_all(plot, "ser")]
    found += [(series, _KINDS.get(series.get("layoutId"), "vbar")) for series in find_all(root, "//series")]
    names: list[str] = []
    rows: dict[tuple[str, int], dict[int, str]] = {}
    for series, _ in (each for each in found if each[0].get("hidden") != "1"):
        labels, values = _series(series, root, look_up)
        seen = Counter[str]()
        for at in sorted(labels.keys() | values.keys()):
            label = labels.get(at, "" if labels else str(at + 1))
            seen[label] += 1
            rows.setdefault((label, seen[label]), {})[len(names)] = values.get(at, "")
        names.append(_words(find(series, "tx")) or " ".join(_points(find(series, "tx"), look_up).values()))
    cells = [(label, *(row.get(at, "") for at in range(len(names)))) for (label, _), row in rows.items()]
    if not any(text for row in cells for text in row[1:]):
        return None
    kinds = {kind for _, kind in found}
    axes = [axis for axis in find_all(root, "chart/plotArea/*") if tag(axis).endswith("Ax")]
    titles = [_words(find(axis, "title")) for axis in sorted(axes, key=lambda axis: tag(axis) == "valAx")]
    across, up, second, *_ = [*titles[:1], *(t for t in titles[1:] if t), "", "", ""]
    columns = (across or "Category", *(name or up or "Value" for name in names))
    title = _words(find(root, "chart/title")) or (names[0] if len(names) == 1 else "")
    kind, data = kinds.pop() if len(kinds) == 1 else "combo", Data(columns, tuple(row for row in cells if any(row)))
    return Chart(box=UNPLACED, title=title, chart=kind, axis_titles=(across, up, second), data=data, categories=())


def _kind_of(plot: Node) -> str:
    name = tag(plot).removesuffix("Chart").removesuffix("3D")
    return _KINDS.get(name) or ("hbar" if attribute(find(plot, "barDir")) == "bar" else "vbar")


def _series(series: Node, root: Node, look_up: LookUp) -> tuple[dict[int, str], dict[int, str]]:
    """Return a series' categories and values by their places. Newer kinds of chart keep both apart from it."""
    if (id := attribute(find(series, "dataId"))) is not None:
        data = next((each for each in find_all(root, "chartData/data") if each.get("id") == id), None)
        return _points(find(data, "strDim"), look_up), _points(find(data, "numDim"), look_up)
    parts = {tag(node): node for node in series}
    labels, values = parts.get("cat", parts.get("xVal")), parts.get("val", parts.get("yVal"))
    return _points(labels, look_up), _points(values, look_up, _printed_format(series, root))


def _printed_format(series: Node, root: Node) -> str | None:
    """Return the format of the labels, if they show the values. With none, an axis may still show percentages."""
    for labels in (*find_all(series, "dLbls"), *find_all(series.getparent(), "dLbls")):
        form = find(labels, "numFmt")
        if is_on(find(labels, "showVal")) and form is not None and not is_on(form, "sourceLinked", default=False):
            return attribute(form, "formatCode")
    ids = {attribute(axis) for axis in find_all(series.getparent(), "axId")}
    axes = [axis for axis in find_all(root, "chart/plotArea/valAx") if attribute(find(axis, "axId")) in ids]
    code = attribute(find(axes[-1], "numFmt"), "formatCode") if axes else None
    are_shares = attribute(find(series.getparent(), "grouping")) == "percentStacked"
    return "0.##%" if code and re.fullmatch(r"0[.0]*%", code) and not are_shares else None


def _points(node: Node | None, look_up: LookUp, printed_format: str | None = None) -> dict[int, str]:
    """A category with several levels is named by all of them, the outermost first."""
    levels = find_all(node, "//lvl") or ([] if node is None else [node])
    code = attribute(levels[0], "formatCode") if levels else None
    code = next((each.text for each in find_all(node, "//formatCode")), code) or "General"
    code = printed_format if printed_format and printed_format != "General" else code
    is_numeric = node is not None and any(tag(each).startswith("num") for each in (node, *node))
    points: dict[int, str] = {}
    for depth, level in enumerate(levels):
        texts = {integer(point, "idx"): "".join(point.itertext()) for point in find_all(level, "//pt")[:MAX_POINTS]}
        if not depth:
            points = {at: _shown(text, code) if is_numeric else " ".join(text.split()) for at, text in texts.items()}
            continue
        outer = ""
        for at in sorted(points):
            outer = texts.get(at, outer)
            points[at] = f"{outer} {points[at]}".strip()
    formula = find(node, "//f")
    return points or dict(enumerate(look_up(formula.text or "") if formula is not None else ()))


def _shown(text: str, code: str) -> str:
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import from_excel

    with suppress(ValueError, OverflowError):
        if is_date_format(code):
            return formatted(from_excel(float(text)), code)
        shown = formatted(number := float(f"{float(text):.10g}"), code)
        # A label such as $510K is rounded to fit. A number that was typed to the cent is given whole.
        if (read := read_quantity(shown)) and not read.is_percent and read.value() != number == round(number, 2):
            return formatted(number, f'"{read.currency}"#,##0.##')
        return shown
    return text.strip()
