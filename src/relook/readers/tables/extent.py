"""Which of a picture's words are in each table, and not in a title, a note or the prose around it."""

from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.ink import Pixels, components, dilate, runs
from relook.readers.rules import Rules
from relook.readers.words import group_lines

# Word spaces stay under this even in a monospaced font.
WIDE_GAP_IN_TEXT_HEIGHTS = 1.5
# A line of prose holds about 30 letters or more.
MIN_PROSE_LINE_IN_TEXT_HEIGHTS = 22
MAX_BLANK_IN_TEXT_HEIGHTS = 7
# The blank between the wrapped lines of one cell.
MAX_WRAP_GAP_IN_TEXT_HEIGHTS = 1.05
BORDER_SLACK = 6  # pixels
MIN_SHARED_LINES = 0.8

Line = list[Box]


def find_tables(words: list[Box], rules: Rules, text_height: float) -> list[list[Box]]:
    grids = _grids(words, rules, text_height)
    taken = {word for grid in grids for word in grid}
    loose = [word for word in words if word not in taken]
    parts = [part for pane in _panes(loose, rules, text_height) for part in _page_columns(pane, text_height)]
    return grids + [block for part in parts for block in _blocks(part, rules, text_height)]


def phrases(line: Line, text_height: float) -> list[Box]:
    """The stretches of a line between its wide gaps."""
    found = [line[0]]
    for word in line[1:]:
        if word.x1 - found[-1].x2 < WIDE_GAP_IN_TEXT_HEIGHTS * text_height:
            found[-1] = Box.around([found[-1], word])
        else:
            found.append(word)
    return found


def wide_gaps(line: Line, text_height: float) -> list[tuple[int, int]]:
    return [(left.x2, right.x1) for left, right in pairwise(phrases(line, text_height))]


def _grids(words: list[Box], rules: Rules, text_height: float) -> list[list[Box]]:
    """The words in each closed mesh of rules that has lines both ways between them."""
    grids: list[list[Box]] = []
    meshes = sorted(components(dilate(rules.across | rules.down, 3, 3)), key=lambda mesh: -mesh.area)
    meshes = [
        m for m in meshes if min(m.width, m.height) >= 3 * text_height and _is_closed(m, rules.across, text_height)
    ]
    unmeshed = [word for word in words if not any(mesh.holds_centre_of(word) for mesh in meshes)]
    for mesh in meshes:
        inside = [word for word in words if mesh.holds_centre_of(word)]
        if len(inside) > 3 and not any(inside[0] in grid for grid in grids):
            text = Box.around(inside).slices
            divided = rules.down[text].mean(axis=0).max() > 0.6 and rules.across[text].mean(axis=1).max() > 0.6
            # Some tables leave their first or last column open.
            beside = [w for w in words if mesh.y1 < w.cy < mesh.y2 and rules.across[mesh.y1 + 2, int(w.cx)]]
            # A boxed header, or a stripe, has more rows right under it.
            under = sorted(w for w in words if mesh.y2 <= w.cy < mesh.y2 + 2 * text_height and w.x_overlap(mesh) > 0)
            goes_on = bool(under) and len(phrases(under, text_height)) > 2 and under[-1].x2 > mesh.cx
            # The cells of a heat map are a mesh, and the names of its rows stand outside it.
            names = [word for word in unmeshed if mesh.y1 < word.cy < mesh.y2 and word.x2 < mesh.x1]
            goes_on |= _share_their_lines(inside, names, text_height) > MIN_SHARED_LINES
            if divided and not goes_on and len(inside) > 0.75 * len(beside):
                grids.append(inside)
    return grids


def _share_their_lines(some: list[Box], others: list[Box], text_height: float) -> float:
    """The share of the lines of each that are level with a line of the other, whichever is less."""
    if not some or not others:
        return 0.0
    ones, twos = ([Box.around(line).cy for line in group_lines(words, text_height)] for words in (some, others))
    are_level = np.abs(np.subtract.outer(ones, twos)) <= 0.3 * text_height
    return float(min(are_level.any(axis=axis).mean() for axis in (0, 1)))


def _panes(words: list[Box], rules: Rules, text_height: float) -> list[list[Box]]:
    """Split a window at the edge of a sidebar: it runs the whole height, and no rule or row of text crosses it."""
    for start, stop in runs(rules.down.mean(axis=0) > 0.8):
        left, right = [word for word in words if word.cx < start], [word for word in words if word.cx >= start]
        reach = round(text_height)
        is_crossed = rules.across[:, max(0, start - reach) : stop + reach].all(axis=1).sum() > BORDER_SLACK
        if left and right and not is_crossed and _share_their_lines(left, right, text_height) < 0.5:
            return [left, *_panes(right, rules, text_height)]
    return [words]


def _is_closed(mesh: Box, across: Pixels, text_height: float) -> bool:
    """A rule runs along the mesh's top and its bottom, or the picture ends there."""
    inside, slack = across[mesh.slices], max(BORDER_SLACK, round(0.8 * text_height))
    top = mesh.y1 <= 2 or inside[:slack].any(axis=0).mean() > 0.5
    return bool(top and (mesh.y2 >= len(across) - 2 or inside[-slack:].any(axis=0).mean() > 0.5))


def _page_columns(words: list[Box], text_height: float) -> list[list[Box]]:
    """Split a page that is set in two columns: at a gutter near its middle, with prose up against both sides."""
    if not words:
        return []
    page = Box.around(words)
    counts = np.zeros(page.x2, int)
    for word in words:
        counts[word.x1 : word.x2] += 1
    middle = slice(round(page.cx - 0.06 * page.width), round(page.cx + 0.06 * page.width) + 1)
    lowest = runs(counts[middle] == counts[middle].min(initial=len(words)))
    if not lowest:
        return [words]
    start, stop = max(lowest, key=lambda run: run[1] - run[0])
    gutter = middle.start + (start + stop) / 2
    halves = [[word for word in words if (word.cx < gutter) == is_left] for is_left in (True, False)]

    def prose_lines(half: list[Box]) -> int:
        spans = (phrases(line, text_height) for line in group_lines(half, text_height))
        widest = max(0.42 * page.width, MIN_PROSE_LINE_IN_TEXT_HEIGHTS * text_height)
        return sum(len(parts) == 1 and parts[0].width > widest for parts in spans)

    is_split = stop - start >= text_height and min(map(prose_lines, halves)) > 3 + counts[middle].min()
    return halves if is_split else [words]


def _blocks(words: list[Box], rules: Rules, text_height: float) -> list[list[Box]]:
    """Each run of lines that have column gaps, with the wrapped lines at its two ends."""
    lines = group_lines(words, text_height)
    blocks: list[list[int]] = []
    for index in (index for index, line in enumerate(lines) if _has_column_gap(line, rules, text_height)):
        if blocks and _continues(blocks[-1], index, lines, text_height):
            blocks[-1].append(index)
        else:
            blocks.append([index])
    spans = (_with_wrapped_ends(block, lines, rules, text_height) for block in blocks if len(block) > 1)
    return [[word for index in span for word in lines[index]] for span in spans]


def _has_column_gap(line: Line, rules: Rules, text_height: float) -> bool:
    return bool(wide_gaps(line, text_height) or rules.down[Box.around(line).slices].all(axis=0).any())


def _crosses_a_gap(line: Line, model: Line, text_height: float) -> bool:
    gaps = wide_gaps(model, text_height)
    return any(part.x1 < start and stop < part.x2 for part in phrases(line, text_height) for start, stop in gaps)


def _overlaid(block: list[int], lines: list[Line], text_height: float) -> Line:
    """The lines laid over each other, so that only the gaps between columns stay open; or else the fullest line."""
    every = sorted(word for at in block for word in lines[at])
    return every if wide_gaps(every, text_height) else max((lines[at] for at in block), key=len)


def _continues(block: list[int], index: int, lines: list[Line], text_height: float) -> bool:
    """A heading or a blank line between rows leaves a table whole. A paragraph ends it, and so do other columns."""
    between = [Box.around(line) for line in lines[block[-1] : index + 1]]
    blank = max(lower.y1 - upper.y2 for upper, lower in pairwise(between))
    model = _overlaid(block[-12:], lines, text_height)
    prose = sum(_crosses_a_gap(line, model, text_height) for line in lines[block[-1] + 1 : index])
    is_pause = prose > 0 or blank > (3.5 if len(block) > 1 else 2.5) * text_height
    has_moved = is_pause and any(_crosses_a_gap(line, model, text_height) for line in lines[index : index + 2])
    return blank <= MAX_BLANK_IN_TEXT_HEIGHTS * text_height and prose < 2 and not has_moved


def _with_wrapped_ends(block: list[int], lines: list[Line], rules: Rules, text_height: float) -> range:
    spans = [Box.around(line) for line in lines]
    first, last = block[0], block[-1]
    area = Box.around(spans[first : last + 1])
    ruled = rules.across[:, area.x1 : area.x2].mean(axis=1) > 0.8
    is_row_ruled = len(runs(ruled[area.y1 : area.y2])) > 1
    row_gap = np.median([float(spans[b].y1 - spans[a].y2) for a, b in pairwise(block) if b == a + 1] or [np.inf])
    wrap_gap = min(MAX_WRAP_GAP_IN_TEXT_HEIGHTS * text_height, max(0.8 * row_gap, 0.5 * text_height))
    model = _overlaid(block, lines, text_height)

    def belongs(outer: int, inner: int) -> bool:
        upper, lower = spans[min(outer, inner)], spans[max(outer, inner)]
        if ruled[upper.y2 : lower.y1].any() and not is_fenced(outer, inner):
            return False
        if is_divided(first) and is_divided(last) and not is_divided(outer):
            return False
        is_close = lower.y1 - upper.y2 <= wrap_gap and not _crosses_a_gap(lines[outer], model, text_height)
        return is_close or (is_fenced(outer, inner) and lower.y1 - upper.y2 < 2.5 * text_height)

    def is_divided(line: int) -> bool:
        return bool(rules.down[int(spans[line].cy), area.x1 : area.x2].any())

    def is_fenced(outer: int, inner: int) -> bool:
        """The table's closing rule lies just beyond this line."""
        span, reach = spans[outer], round((12 if is_row_ruled and outer > inner else 2) * text_height)
        beyond = ruled[span.y2 : span.y2 + reach] if outer > inner else ruled[max(0, span.y1 - reach) : span.y1]
        return bool(beyond.any())

    while first > 0 and belongs(first - 1, first):
        first -= 1
    while last + 1 < len(lines) and belongs(last + 1, last):
        last += 1
    return range(first, last + 1)
