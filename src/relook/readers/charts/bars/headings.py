"""In place of a legend, stacked horizontal bars may have each series' name over its block in the top bar."""

from relook.geometry import Box
from relook.readers.charts.bars.plot import Plot
from relook.readers.charts.legend import LegendEntry
from relook.readers.charts.lettering import joined, parts_of, wraps_to
from relook.readers.detection import TextLine
from relook.readers.ink import Ink

MAX_GAP_IN_TEXT_HEIGHTS = 2.5
MAX_LINES = 4


def read_headings(plot: Plot, texts: list[TextLine], ink: Ink) -> dict[int, LegendEntry]:
    """By colour."""
    blocks = {block.colour: plot.turned(block.box) for block in plot.bars[0].blocks}
    if not plot.horizontal or len(blocks) < 2:
        return {}
    top, reach = plot.turned(plot.box).y1, MAX_GAP_IN_TEXT_HEIGHTS * ink.text_height
    over = [text for text in texts if text.is_level and top - 4 * reach < text.box.cy < top]
    over = [part for text in over for part in parts_of(text, ink) if any(map(str.isalpha, part.text))]
    lowest = [text for text in over if top - text.box.y2 < reach and not any(wraps_to(text, t) for t in over)]

    def miss(text: TextLine, block: Box) -> float:
        return abs(text.box.cx - block.cx) - text.box.x_overlap(block)

    headings: dict[int, LegendEntry] = {}
    pairs = [(text, colour) for text in lowest for colour in blocks if text.box.x_overlap(blocks[colour]) > 0]
    for text, colour in sorted(pairs, key=lambda pair: miss(pair[0], blocks[pair[1]])):
        if colour not in headings and text in lowest:
            lowest.remove(text)
            lines = _with_lines_over(text, over)
            headings[colour] = LegendEntry(joined(lines), Box.around(line.box for line in lines))
    return headings if len(headings) > 1 else {}


def _with_lines_over(last: TextLine, texts: list[TextLine]) -> list[TextLine]:
    """A title is far wider than a heading."""
    lines = [last]
    for text in sorted(texts, key=lambda text: -text.box.cy):
        if len(lines) < MAX_LINES and wraps_to(text, lines[0]) and text.box.width < last.box.width + 6 * last.height:
            lines.insert(0, text)
    return lines
