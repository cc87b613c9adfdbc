"""Bars: fills with straight sides that stand on the axis or on each other, or float as in a waterfall."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.canvas import JOINT, Canvas, Fill
from relook.readers.charts.series import Drawn, Spot
from relook.readers.pictures.ink import Pixels, colour_distance, components, runs

# A printed value that is wider than its bar hides this much of it.
MAX_HIDDEN_IN_TEXT_HEIGHTS = 2.4
MAX_GRIDLINE = 3  # pixels
# A series has at least this much of its paint in its bars. A thick line that crosses them has less.
MIN_SHARE_IN_BARS, MIN_SHARE_IN_THIN_BARS = 0.3, 0.7
# Of the width that the bars spread over. Gridlines and the feet of lines take less.
MIN_BARRED_SHARE = 0.1
_BLANK, _HIDDEN = -1, -2


@dataclass(frozen=True, slots=True)
class _Block:
    fill: int
    box: Box


def read_bars(canvas: Canvas, fills: Sequence[Fill]) -> list[Drawn]:
    stacks = _stacks(canvas, fills)
    boxes: dict[int, list[Box]] = defaultdict(list)
    for block in (block for stack in stacks for block in stack):
        boxes[block.fill].append(block.box)
    barred = [fills[at] for at in sorted(boxes) if _is_barred(fills[at], boxes[at], canvas)]
    if len(barred) < len(boxes):
        fills, stacks = barred, _stacks(canvas, barred)
    spots: dict[int, list[Spot]] = defaultdict(list)
    for block in (block for stack in sorted(stacks, key=lambda blocks: -len(blocks)) for block in stack):
        spots[block.fill].append(_spot(block.box, canvas))
    drawn = [Drawn("bars", fills[at].paint, tuple(sorted(each, key=lambda s: s.x))) for at, each in spots.items()]
    return _as_waterfall(drawn) if all(len(stack) == 1 for stack in stacks) else drawn


def _is_barred(fill: Fill, boxes: Sequence[Box], canvas: Canvas) -> bool:
    is_thin = max(box.height for box in boxes) < 2.5 * canvas.text_height
    inside = sum(int(fill.mask[box.grown(1, 1).slices].sum()) for box in boxes)
    return bool(inside > (MIN_SHARE_IN_THIN_BARS if is_thin else MIN_SHARE_IN_BARS) * fill.mask.sum())


def _stacks(canvas: Canvas, fills: Sequence[Fill]) -> list[list[_Block]]:
    """Find the blocks of each bar. All bars have one thickness."""
    if not fills:
        return []
    strips = sorted([*(standing := list(_standing(canvas, fills))), *_floating(canvas, fills, standing)])
    stacks = _halves_joined([stack for strip in strips if (stack := _blocks(*strip, canvas, fills))])
    stacks = [each for each in stacks if each[-1].box.y2 - each[0].box.y1 > JOINT or each[0].box.width < canvas.pitch]
    boxes = [Box.around(block.box for block in stack) for stack in stacks]
    if not boxes or max(box.height for box in boxes) < canvas.text_height:
        return []
    if sum(box.width for box in boxes) < MIN_BARRED_SHARE * max(Box.around(boxes).width, canvas.pixels.shape[1] / 3):
        return []
    widths, weights = np.array([box.width for box in boxes]), np.sqrt([box.area for box in boxes])
    usual = widths[((np.abs(widths[:, None] - widths) <= 2) @ weights).argmax()]
    found = []
    for stack, box in zip(stacks, boxes, strict=True):
        # Bars of one length and colour that touch have run together.
        count = round(box.width / (usual if len(stacks) > 1 else min(usual, canvas.pitch)))
        for left, right in pairwise(np.linspace(box.x1, box.x2, count + 1).round().astype(int).tolist()):
            found.append([replace(block, box=block.box._replace(x1=left, x2=right)) for block in stack])
    return found


def _standing(canvas: Canvas, fills: Sequence[Fill]) -> Iterator[tuple[int, int]]:
    """Yield the sides of each bar that touches the baseline. A bar ends where its colour or its length changes."""
    base, reach = round(canvas.baseline), JOINT + 2
    near = np.array([fill.mask[max(base - reach, 0) : max(base + reach, 0)].sum(axis=0) for fill in fills])
    owners, stop = np.where(near.max(axis=0) > 0, near.argmax(axis=0), _BLANK), 0
    for owner, columns in groupby(owners.tolist()):
        start, stop = stop, stop + len(list(columns))
        if owner != _BLANK and stop - start > 2:
            mask = fills[owner].mask[:, start:stop]
            heads = np.stack([mask.argmax(axis=0), mask[::-1].argmax(axis=0)])
            yield from ((start + left, start + right) for left, right in _steps(heads, canvas))


def _steps(heads: Pixels, canvas: Canvas) -> list[tuple[int, int]]:
    """The level stretches of a staircase. A notch that text or an error bar leaves in one bar is no step."""
    width = heads.shape[1]
    cuts = [0, *(1 + np.flatnonzero(np.abs(np.diff(heads)).max(axis=0) > 1)).tolist(), width]
    pieces = [(left, right) for left, right in pairwise(cuts) if right - left >= 3]
    if not pieces or sum(right - left for left, right in pieces) < 0.4 * width:
        return [(0, width)] if width < canvas.pitch and np.ptp(heads, axis=1).max() < 2 * canvas.text_height else []
    levels = np.array([heads[:, (left + right) // 2] for left, right in pieces])
    is_notched = np.abs(levels[0] - levels[-1]).max() <= 2 or np.ptp(levels, axis=0).max() < 2 * canvas.text_height
    is_narrow = width < max(canvas.pitch, 3 * canvas.plot.line_height * canvas.frame.is_level)
    return [(0, width)] if is_notched and is_narrow and len(canvas.labels) > 1 else pieces


def _floating(canvas: Canvas, fills: Sequence[Fill], standing: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield the sides of each rectangle at a label where no bar stands, if it is too large for a marker."""
    taken = np.zeros(canvas.pixels.shape[1], bool)
    for left, right in standing:
        taken[left:right] = True
    boxes = [(box, fill) for fill in fills for box in components(fill.mask)]
    for box, fill in sorted(boxes, key=lambda pair: -pair[0].area):
        is_thick = max(0.3 * canvas.pitch, 0.8 * canvas.text_height) < box.width < 1.05 * canvas.pitch
        is_labelled = any(box.x1 < label.at < box.x2 for label in canvas.labels)
        is_a_marker = abs(box.width - box.height) <= 2 and box.width <= 2 * canvas.text_height
        is_free = is_thick and is_labelled and not is_a_marker and not taken[box.x1 : box.x2].any()
        if is_free and fill.mask[box.slices].mean() > 0.88:
            taken[box.x1 : box.x2] = True
            yield box.x1, box.x2


def _blocks(left: int, right: int, canvas: Canvas, fills: Sequence[Fill]) -> list[_Block]:
    """Find the chain of blocks between these sides that stands on the baseline, or else the longest chain."""
    lettered, width = canvas.lettered[:, left:right], right - left
    counts = np.array([fill.seen[:, left:right].sum(axis=1) for fill in fills])
    blanks, shown = (canvas.blank[:, left:right] > lettered).sum(axis=1), width - lettered.sum(axis=1)
    is_filled = counts.max(axis=0) >= np.maximum(np.maximum(blanks, 0.4 * shown), 2)
    owners = np.where(is_filled, counts.argmax(axis=0), np.where(blanks > np.maximum(0.5 * shown, 1), _BLANK, _HIDDEN))
    chains: list[list[_Block]] = []
    stop = 0
    for owner, rows in groupby(owners.tolist()):
        start, stop = stop, stop + len(list(rows))
        last = chains[-1][-1] if chains else None
        if owner < 0 or (stop - start < 3 and not (last and last.fill == owner)):
            continue
        gap = owners[last.box.y2 : start] if last else owners[:0]
        is_parted = (gap == _BLANK).sum() > JOINT or len(gap) > MAX_HIDDEN_IN_TEXT_HEIGHTS * canvas.text_height
        if last is None or is_parted:
            chains.append([_Block(owner, Box(left, start, right, stop))])
        else:
            _extend(chains[-1], _Block(owner, Box(left, start, right, stop)), canvas)

    def merit(chain: list[_Block]) -> tuple[bool, int]:
        low, high = chain[0].box.y1, chain[-1].box.y2
        return low - JOINT - 2 <= canvas.baseline <= high + JOINT + 2, high - low

    return [_sharpened(block, canvas, fills) for block in max(chains, key=merit, default=[])]


def _extend(chain: list[_Block], block: _Block, canvas: Canvas) -> None:
    """Two blocks meet halfway. A thin one between two of one colour is a line that crosses them."""
    last = chain[-1]
    if len(chain) > 1 and chain[-2].fill == block.fill and last.box.height < 1.5 * canvas.text_height:
        chain.pop()
    if (last := chain[-1]).fill == block.fill:
        chain[-1] = _Block(block.fill, Box.around([last.box, block.box]))
    else:
        joint = (last.box.y2 + block.box.y1) // 2
        chain[-1:] = [replace(last, box=last.box._replace(y2=joint)), replace(block, box=block.box._replace(y1=joint))]


def _sharpened(block: _Block, canvas: Canvas, fills: Sequence[Fill]) -> _Block:
    """A blurred or outlined end lies where the bar's contrast has halved."""
    box, depth = block.box, colour_distance(fills[block.fill].paint, canvas.backdrop)
    is_drawn = np.percentile(canvas.strength[:, box.x1 : box.x2], 20, axis=1) > depth / 2
    ends = []
    for beyond in (is_drawn[: box.y1][::-1][: JOINT + 1], is_drawn[box.y2 :][: JOINT + 1]):
        ends.append(0 if beyond.all() else (int(beyond.argmin()) + 1) // 2)
    return replace(block, box=box._replace(y1=box.y1 - ends[0], y2=box.y2 + ends[1]))


def _halves_joined(stacks: list[list[_Block]]) -> list[list[_Block]]:
    """A gridline may cut a bar in two. The gaps between bars are then wider than the cut."""
    gaps = [after[0].box.x1 - before[0].box.x2 for before, after in pairwise(stacks)]
    found = stacks[:1]
    for gap, stack in zip(gaps, stacks[1:], strict=True):
        ends = [(blocks[0].box.y1, blocks[-1].box.y2) for blocks in (found[-1], stack)]
        is_alike = found[-1][-1].fill == stack[-1].fill and np.ptp(ends, axis=0).max() <= 2
        if is_alike and gap <= MAX_GRIDLINE and max(gaps) > 2 * gap + 2:
            found[-1] = [replace(block, box=block.box._replace(x2=stack[0].box.x2)) for block in found[-1]]
        else:
            found.append(stack)
    return found


def _spot(box: Box, canvas: Canvas) -> Spot:
    """A bar's head is the end that is further from the baseline."""
    foot, head = sorted((box.y1, box.y2), key=lambda y: abs(y - canvas.baseline))
    return Spot(box.cx, head, box, None if abs(foot - canvas.baseline) <= JOINT + 2 else foot)


def _as_waterfall(drawn: list[Drawn]) -> list[Drawn]:
    """If each floating bar starts where the one before it ends, they are one series of signed steps."""
    spots = sorted((spot for series in drawn for spot in series.spots), key=lambda spot: spot.x)
    steps = [(before, spot) for before, spot in pairwise(spots) if spot.foot is not None]
    joins = [min(abs(a - b) for a in last.box[1::2] for b in spot.box[1::2]) < JOINT for last, spot in steps]
    if len(steps) < 2 or sum(joins) <= 0.7 * len(steps) or np.ptp([spot.foot or 0 for _, spot in steps]) <= JOINT:
        return drawn
    for at, spot in enumerate(spots[1:], 1):
        if spot.foot is not None and abs(spots[at - 1].head - spot.head) < abs(spots[at - 1].head - spot.foot):
            spots[at] = replace(spot, head=spot.foot, foot=spot.head)
    return [Drawn("waterfall", drawn[0].paint, tuple(spots))]


def sliver_at(x: float, width: float, paint: Pixels, canvas: Canvas) -> Spot:
    """A bar that is too short to have been found: as long as its colour shows at the baseline."""
    base = max(round(canvas.baseline), 0)
    part = canvas.pixels[base : base + JOINT + 2, max(round(x - width / 4), 0) : round(x + width / 4) + 1]
    misses = np.abs(np.median(part, axis=1) - paint).max(axis=1) if part.size else np.zeros(0)
    shown = runs(misses < colour_distance(paint, canvas.backdrop) / 3)
    length = shown[0][1] if shown and shown[0][0] <= 2 else 0
    return Spot(x, canvas.baseline + length, Box.rounded(x - width / 2, base, x + width / 2, base + max(length, 1)))
