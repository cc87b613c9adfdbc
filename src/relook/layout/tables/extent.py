"""Which of a picture's words are in its main table, and not in a title, a note or the prose around it."""

from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.layout.ink import components, dilate, runs
from relook.layout.rules import Rules
from relook.layout.words import group_lines

# Word spaces stay under this even in a monospaced font.
WIDE_GAP_IN_TEXT_HEIGHTS = 1.5
MAX_BLANK_IN_TEXT_HEIGHTS = 7
# The blank between the wrapped lines of one cell.
MAX_WRAP_GAP_IN_TEXT_HEIGHTS = 0.85


def table_words(words: list[Box], rules: Rules, text_height: float) -> list[Box]:
    return _inside_grid(words, rules) or _gappy_block(words, rules, text_height)


def _inside_grid(words: list[Box], rules: Rules) -> list[Box]:
    """The words in the fullest mesh of rules that has lines both ways between them."""
    best: list[Box] = []
    for mesh in components(dilate(rules.across | rules.down, 3, 3)):
        if mesh.area < 4 * min((word.area for word in words), default=0) or min(mesh.width, mesh.height) < 20:
            continue
        inside = [word for word in words if mesh.holds_centre_of(word)]
        if len(inside) > max(len(best), 3):
            text = Box.around(inside).slices
            beside = [word for word in words if mesh.y1 < word.cy < mesh.y2]
            divided = rules.down[text].mean(axis=0).max() > 0.6 and rules.across[text].mean(axis=1).max() > 0.6
            if divided and _is_closed(mesh, rules) and len(inside) > 0.75 * len(beside):
                best = inside
    # A ruled header over an open body is not the whole table.
    return best if len(best) > 0.3 * len(words) else []


def _is_closed(mesh: Box, rules: Rules) -> bool:
    """Rules reach both sides of the mesh at top and bottom, or the picture ends there."""
    inside = rules.across[mesh.slices]
    top = mesh.y1 <= 2 or inside[:6].any(axis=0).mean() > 0.5
    return bool(top and (mesh.y2 >= len(rules.across) - 2 or inside[-6:].any(axis=0).mean() > 0.5))


def _gappy_block(words: list[Box], rules: Rules, text_height: float) -> list[Box]:
    """The fullest run of lines that have column gaps, with the wrapped lines at its two ends."""
    lines = group_lines(words, text_height)
    spans = [Box.around(line) for line in lines]
    blocks: list[list[int]] = []
    for index in (index for index, line in enumerate(lines) if _has_column_gap(line, rules, text_height)):
        if blocks and _continues(blocks[-1], index, lines, spans, text_height):
            blocks[-1].append(index)
        else:
            blocks.append([index])
    if not blocks:
        return []
    block = max(blocks, key=len)
    first, last = block[0], block[-1]
    area = Box.around(spans[first : last + 1])
    ruled = rules.across[:, area.x1 : area.x2].mean(axis=1) > 0.8
    row_gap = np.median([spans[b].y1 - spans[a].y2 for a, b in pairwise(block) if b == a + 1] or [np.inf])
    wrap_gap = min(MAX_WRAP_GAP_IN_TEXT_HEIGHTS * text_height, max(0.8 * row_gap, 0.5 * text_height))

    def belongs(outer: int, inner: int) -> bool:
        upper, lower = sorted([spans[outer], spans[inner]], key=lambda span: span.cy)
        if ruled[upper.y2 : lower.y1].any() or _covers_a_gap(spans[outer], lines[block[0]], text_height):
            return False
        beyond = ruled[spans[outer].y2 :] if outer > inner else ruled[: spans[outer].y1]
        fenced = beyond.any() and len(runs(ruled)) > 2 and lower.y1 - upper.y2 < 2.5 * text_height
        return bool(fenced or lower.y1 - upper.y2 <= wrap_gap)

    while first > 0 and belongs(first - 1, first):
        first -= 1
    while last + 1 < len(lines) and belongs(last + 1, last):
        last += 1
    return [word for line in lines[first : last + 1] for word in line]


def wide_gaps(line: list[Box], text_height: float) -> list[tuple[int, int]]:
    ends = np.maximum.accumulate([word.x2 for word in line]).tolist()
    gaps = zip(ends, (word.x1 for word in line[1:]), strict=False)
    return [(start, stop) for start, stop in gaps if stop - start >= WIDE_GAP_IN_TEXT_HEIGHTS * text_height]


def _has_column_gap(line: list[Box], rules: Rules, text_height: float) -> bool:
    span = Box.around(line)
    return bool(wide_gaps(line, text_height) or rules.down[span.slices].all(axis=0).any())


def _covers_a_gap(span: Box, line: list[Box], text_height: float) -> bool:
    return any(span.x1 < start and stop < span.x2 for start, stop in wide_gaps(line, text_height))


def _continues(block: list[int], index: int, lines: list[list[Box]], spans: list[Box], text_height: float) -> bool:
    """A heading between rows leaves the table whole; a paragraph or a long blank ends it."""
    between = spans[block[-1] : index + 1]
    blank = max(lower.y1 - upper.y2 for upper, lower in pairwise(between))
    prose = sum(_covers_a_gap(span, lines[block[0]], text_height) for span in between[1:-1])
    return blank <= MAX_BLANK_IN_TEXT_HEIGHTS * text_height and prose < 2
