"""What a PDF page draws that belongs in its text: bullets, check boxes, and lines through words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.pdf.paths import MAX_TOKEN, Artwork
from relook.readers.pdf.shown import ShownPage
from relook.readers.printed import BULLETS, MAX_HANG_IN_TEXT_HEIGHTS, Word
from relook.readers.struck import struck_out
from relook.readers.ticks import Tick, is_beside_a_label, state_of_ring, state_of_square, with_ticks

# With more, they are the dots of a plot.
MAX_TOKENS = 400
MAX_BULLET_IN_TEXT_HEIGHTS = 0.72
MIN_BOX = 8  # pixels
MIN_INK_CONTRAST = 40  # levels of 255

_CROSSES = frozenset("Xx×✓✔✗✘●•■☐☑☒")


def with_signs(words: Sequence[Word], shown: ShownPage) -> list[Word]:
    words = with_bullets(_with_strikes(words, shown), shown.artwork)
    widgets = [Tick(shown.box_of(button.corners), button.is_ticked) for button in shown.sheet.buttons]
    drawn = (tick for tick in _drawn_ticks(words, shown) if not any(tick.box.overlaps(w.box, 0.3) for w in widgets))
    return with_ticks(words, [*widgets, *drawn])


def with_bullets(words: Sequence[Word], artwork: Artwork) -> list[Word]:
    """A browser draws its bullets as shapes. Each stands just before a line, with nothing close on its left."""
    if not words or not 0 < len(artwork.tokens) <= MAX_TOKENS:
        return list(words)
    starts, stops, middles, sizes = np.array([(w.box.x1, w.box.x2, w.middle, w.size) for w in words]).T
    bullets = {}
    for (x1, y1, x2, y2), _ in artwork.tokens:
        level = np.abs(middles + 0.1 * sizes - (y1 + y2) / 2) < 0.35 * sizes
        gaps = np.where(level & (stops > x1 - 1.5 * sizes), (starts - x2) / sizes, np.inf)
        at = int(gaps.argmin())
        is_small = 0.25 < (y2 - y1) / sizes[at] < MAX_BULLET_IN_TEXT_HEIGHTS and abs(x2 - x1 - y2 + y1) < 2
        if is_small and 0.3 < gaps[at] < MAX_HANG_IN_TEXT_HEIGHTS and words[at].text not in BULLETS:
            bullets[at] = words[at]._replace(text="•", box=Box.rounded(x1, y1, x2, y2))
    return [*words, *bullets.values()]


def _with_strikes(words: Sequence[Word], shown: ShownPage) -> list[Word]:
    """A strike runs through the middle of words, and stops where they do. It is then no longer a rule."""
    if not words or not (artwork := shown.artwork).across:
        return list(words)
    words = list(words)
    starts, stops, middles, sizes = np.array([(w.box.x1, w.box.x2, w.middle, w.size) for w in words]).T
    order = middles.argsort()
    lines, reach = np.array(artwork.across), sizes.max() / 3
    bounds = np.searchsorted(middles[order], lines[:, :1] + [-reach, reach])
    strikes = set()
    for place in np.flatnonzero((bounds[:, 0] < bounds[:, 1]) & (lines[:, 2] - lines[:, 1] > MIN_BOX)).tolist():
        (y, x1, x2), near = artwork.across[place], order[slice(*bounds[place])]
        near = near[np.abs(middles[near] + 0.1 * sizes[near] - y) < 0.25 * sizes[near]]
        near = near[np.minimum(stops[near], x2) - np.maximum(starts[near], x1) > 0.7 * (stops[near] - starts[near])]
        is_fitted = len(near) and x2 - x1 - (stops - starts)[near].sum() < (1 + 0.7 * len(near)) * sizes[near[0]]
        if is_fitted and _is_crossed(words[near[0]].box, y, shown):
            strikes.add(place)
            for at in near.tolist():
                words[at] = words[at]._replace(text=struck_out(words[at].text))
    artwork.across[:] = [line for place, line in enumerate(artwork.across) if place not in strikes]
    return words


def _is_crossed(box: Box, y: float, shown: ShownPage) -> bool:
    """The line can be seen all along the word, so it does not lie under a panel."""
    ground = np.median(shown.pixels[box.grown(1, 3).slices], axis=(0, 1))
    strip = shown.pixels[box._replace(y1=round(y) - 2, y2=round(y) + 2).slices]
    return bool(strip.size and (np.abs(strip - ground).max(axis=(0, 2)) > MIN_INK_CONTRAST).mean() > 0.95)


def _drawn_ticks(words: Sequence[Word], shown: ShownPage) -> Iterator[Tick]:
    tokens = shown.artwork.tokens if len(shown.artwork.tokens) <= MAX_TOKENS else []
    boxes = [Box.rounded(*corners) for corners, is_solid in tokens if not is_solid] + _ruled_squares(shown.artwork)
    boxes = sorted({box for box in boxes if box.height >= MIN_BOX}, key=lambda box: (-box.area, box))
    if not boxes or not words:
        return
    edges, chosen = np.array([word.box for word in words]).T, dict[Box, list[Word]]()
    for box in boxes:
        level = [words[at] for at in np.flatnonzero((edges[1] < box.y2) & (edges[3] > box.y1)).tolist()]
        if is_beside_a_label(box, level) and not any(box.overlaps(other, 0.5) for other in chosen):
            chosen[box] = level
    for box, level in chosen.items():
        inside = (word.text for word in level if word.box.overlaps(box, 0.3))
        if not all(text in _CROSSES or not text.isprintable() for text in inside):
            continue
        if any(box.grown(3, 1).overlaps(other, 0) for other in chosen if other is not box):
            continue  # it is one of a row of boxes for letters, or a cell of a grid
        grey = shown.pixels[box.grown(2, 2).slices].min(axis=2).astype(int)
        ink = grey < grey.max(initial=0) - MIN_INK_CONTRAST
        rows, columns = np.flatnonzero(ink.mean(axis=1) > 0.15), np.flatnonzero(ink.mean(axis=0) > 0.15)
        if len(rows) and len(columns):
            close = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            if states := [state for state in (state_of_square(close), state_of_ring(close)) if state is not None]:
                yield Tick(box, states[0])


def _ruled_squares(artwork: Artwork) -> list[Box]:
    """Find the squares that are drawn as four separate lines."""
    levels: dict[tuple[int, int], list[float]] = defaultdict(list)
    for y, x1, x2 in artwork.across:
        if MIN_BOX <= x2 - x1 < MAX_TOKEN:
            levels[round(x1), round(x2)].append(y)
    sides = [(x, (y1 + y2) / 2) for x, y1, y2 in artwork.down if MIN_BOX <= y2 - y1 < MAX_TOKEN]
    pairs = ((x1, top, x2, bottom) for (x1, x2), ys in levels.items() for top, bottom in pairwise(sorted(ys)))
    squares = [Box.rounded(x1, y1, x2, y2) for x1, y1, x2, y2 in pairs if 0.7 < (y2 - y1) / (x2 - x1) < 2]
    return [box for box in squares[:MAX_TOKENS] if any(abs(x - box.x1) + abs(y - box.cy) < 4 for x, y in sides)]
