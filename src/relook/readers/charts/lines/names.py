"""Name each line: from a legend, or from text in its colour or at its end."""

import numpy as np

from relook.geometry import Box
from relook.readers.charts.legend import MAX_KEY_IN_TEXT_HEIGHTS, Key, LegendEntry, read_legend, read_patch_legend
from relook.readers.charts.lettering import joined, wraps_to
from relook.readers.charts.lines.paints import misfits
from relook.readers.charts.lines.strokes import MAX_GREY_SPREAD, MIN_STROKE_CONTRAST, Strokes
from relook.readers.charts.lines.traces import Trace
from relook.readers.charts.numerals import value_of
from relook.readers.detection import TextLine
from relook.readers.ink import Ink, Pixels, closed, components

# Small print is paler and more stained than the line that it names. In levels of 255.
MAX_TEXT_MISFIT = 45
END_REACH_IN_TEXT_HEIGHTS = 2.5


def find_keys(traces: list[Trace], strokes: Strokes, text_height: float) -> list[Key]:
    """Short samples of each line, or patches of its paint, that lie off the line."""
    keys = []
    for series, trace in enumerate(traces):
        rest = trace.mask & (1 - trace.drawn(text_height))
        for box in components(rest):  # letters go first, so that closing a key's dashes does not join it to its name
            if box.height > 0.55 * text_height and box.width < 1.1 * text_height and not _is_patch(rest[box.slices]):
                rest[box.slices] = 0
        for box in components(closed(rest, 0.5 * text_height, 1)):
            fits = (
                0.5 * text_height <= box.width <= MAX_KEY_IN_TEXT_HEIGHTS * text_height
                and box.height <= 2 * text_height
            )
            # Scraps of letters of another colour have the rest of those letters around them.
            is_first = not strokes.mask[
                Box.rounded(box.x1 - 2 - 0.3 * text_height, box.y1, box.x1 - 2, box.y2).slices
            ].any()
            if (
                fits
                and is_first
                and strokes.mask[box.grown(2, 2).slices].sum() < 2.6 * rest[box.slices].sum() + 0.7 * box.area
            ):
                shape = strokes.mask[box.grown(0, 2).slices]
                is_patch = box.height >= 0.5 * text_height and _is_patch(rest[box.slices])
                keys += [Key(series, box)] * (is_patch or _is_sample(shape, text_height))
    return keys


def _is_patch(shape: Pixels) -> bool:
    """A disc or a square, or a rectangle's outline."""
    is_solid = shape.mean() > 0.7 and shape[1:-1, 1:-1].sum() > 0.88 * max(shape[1:-1, 1:-1].size, 1)
    is_framed = min(shape[:2].any(axis=0).mean(), shape[-2:].any(axis=0).mean()) == 1 and shape[:, [0, -1]].mean() > 0.8
    return bool(shape.shape[1] > 0.8 * len(shape) and (is_solid or (is_framed and shape.shape[1] > 1.5 * len(shape))))


def _is_sample(shape: Pixels, text_height: float) -> bool:
    """At both ends it is one thin, level stroke, which no word is."""
    tops, bottoms = shape.argmax(axis=0), len(shape) - shape[::-1].argmax(axis=0)
    is_thin = (bottoms - tops <= 0.65 * text_height) & (np.abs(tops + bottoms - tops[0] - bottoms[0]) <= 2)
    is_plain = is_thin[:2].all() and is_thin[-2:].all() and is_thin[shape.any(axis=0)].mean() > 0.3
    return bool(shape.shape[1] >= 1.1 * text_height and is_plain)


def name_lines(
    traces: list[Trace], texts: list[TextLine], area: Box, strokes: Strokes, ink: Ink
) -> dict[int, LegendEntry]:
    """By each line's place in `traces`. Names written by the lines lie in `area`."""
    words = [text for text in texts if text.is_level and area.holds_centre_of(text.box) and value_of(text.text) is None]
    words = [text for text in words if sum(map(str.isalpha, text.text)) > 1]
    direct = _written_by(traces, words, strokes, ink)
    keys = find_keys(traces, strokes, ink.text_height)
    # A key may be detected with its name, but never at the end of a line of text.
    keys = [key for key in keys if not any(_ends_with(text, key.box) for text in texts)]
    legend = read_legend(keys, texts, ink)
    if max(len(legend), len(direct)) < len(traces) > 1:
        plotted = np.maximum.reduce([trace.drawn(ink.text_height) for trace in traces]) > 0
        patches = read_patch_legend({series: trace.paint for series, trace in enumerate(traces)}, plotted, texts, ink)
        before = read_legend(_keys_before(texts, traces, plotted, strokes, ink), texts, ink)
        legend = max(legend, patches, before, key=len)
    return direct if len(direct) > len(legend) else legend


def _ends_with(text: TextLine, box: Box) -> bool:
    return text.box.holds_centre_of(box) and text.box.x2 - box.x2 < text.height < box.x1 - text.box.x1


def _keys_before(texts: list[TextLine], traces: list[Trace], plotted: Pixels, strokes: Strokes, ink: Ink) -> list[Key]:
    """A dashed or JPEG-stained key has no clear shape, so take whatever is drawn just before a name, by its colour."""
    height, keys = ink.text_height, []
    free = (strokes.strength >= MIN_STROKE_CONTRAST) & ~plotted
    for text in (text for text in texts if text.is_level and any(map(str.isalnum, text.text))):
        zone = Box.rounded(text.box.x1 - 2.5 * height, text.box.cy - height, text.box.x1, text.box.cy + height)
        zone = zone.grown(0, -round(0.25 * height)).clip(ink.frame)
        drawn = free[zone.slices]
        is_word = any(other.box.holds_centre_of(zone) and len(other.text) > 1 for other in texts)
        if drawn.any(axis=0).sum() < 0.7 * height or is_word:
            continue
        deep = drawn & (strokes.strength[zone.slices] >= 0.8 * strokes.strength[zone.slices][drawn].max())
        paint = np.median(ink.pixels[zone.slices][deep], axis=0)
        costs = [float(misfits(paint[None], trace.paint, strokes.backdrop)[0]) for trace in traces]
        if min(costs) < MAX_TEXT_MISFIT and np.ptp(paint) > MAX_GREY_SPREAD / 2:
            keys.append(Key(int(np.argmin(costs)), Box.around(components(deep)).moved(zone.x1, zone.y1)))
    return keys


def _written_by(traces: list[Trace], words: list[TextLine], strokes: Strokes, ink: Ink) -> dict[int, LegendEntry]:
    paints = {text: _paint_of(text, strokes, ink) for text in words}
    costs = sorted(
        (cost, series, place)
        for series, trace in enumerate(traces)
        for place, text in enumerate(words)
        if (cost := _cost(text, paints[text], trace, strokes.backdrop, ink.text_height)) is not None
    )
    names: dict[int, LegendEntry] = {}
    free = set(words)
    for _, series, place in costs:
        if series not in names and words[place] in free:
            alike = [t for t in free if misfits(paints[t][None], paints[words[place]], strokes.backdrop)[0] < 25]
            lines = _paragraph(words[place], alike if np.ptp(paints[words[place]]) > MAX_GREY_SPREAD else [])
            free -= set(lines)
            names[series] = LegendEntry(joined(lines).lstrip("-–—·•.'\"→ "), Box.around(line.box for line in lines))
    return names


def _paint_of(text: TextLine, strokes: Strokes, ink: Ink) -> Pixels:
    """That of its strokes, or the backdrop if it is off the picture."""
    contrast, pixels = ink.contrast[text.box.slices], ink.pixels[text.box.slices]
    return np.median(pixels[contrast >= 0.7 * contrast.max()], axis=0) if contrast.size else strokes.backdrop


def _cost(text: TextLine, paint: Pixels, trace: Trace, backdrop: Pixels, text_height: float) -> float | None:
    """In text heights from the line, and more for a worse colour. None if the text cannot be its name."""
    box = text.box
    across, up = np.abs(trace.xs - box.cx) - box.width / 2, np.abs(trace.ys - box.cy)
    distances = np.hypot(np.maximum(across, 0), up) / text_height
    misfit = float(misfits(paint[None], trace.paint, backdrop)[0])
    is_at_end = distances[-1] < END_REACH_IN_TEXT_HEIGHTS and up[-1] < text_height
    is_short = box.width < 0.5 * trace.box.width or distances.min() < END_REACH_IN_TEXT_HEIGHTS
    if is_at_end or (
        is_short and misfit < MAX_TEXT_MISFIT and np.ptp(trace.paint) > MAX_GREY_SPREAD and np.ptp(paint) > 15
    ):
        return 0.3 * float(distances.min()) + min(misfit, MAX_TEXT_MISFIT) / 8
    return None


def _paragraph(line: TextLine, others: list[TextLine]) -> list[TextLine]:
    lines = [line]
    for other in sorted(others, key=lambda text: abs(text.box.cy - line.box.cy)):
        if wraps_to(lines[-1], other):
            lines.append(other)
        elif wraps_to(other, lines[0]):
            lines.insert(0, other)
    return lines
