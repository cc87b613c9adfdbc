"""Which rectangles are bars: those of one thickness that stand on one line.

Everything here is in the plot's own frame, in which bars are upright. A horizontal chart is transposed into it.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.charts.bars.blocks import Block
from relook.readers.ink import Pixels

# Antialiasing and outlines move an edge by this many pixels.
EDGE_SLACK = 2
# An outline, or an axis drawn on top, may part a bar from its baseline or from the block under it.
JOINT_SLACK = 4
MAX_WORDS_A_BLOCK = 3.5


@dataclass(frozen=True, slots=True)
class Bar:
    """One block, or a stack of them."""

    blocks: tuple[Block, ...]

    @property
    def box(self) -> Box:
        return Box.around(block.box for block in self.blocks)


@dataclass(frozen=True, slots=True)
class Plot:
    horizontal: bool
    bars: tuple[Bar, ...]
    baseline: float
    thickness: float

    @property
    def box(self) -> Box:
        return Box.around(bar.box for bar in self.bars)

    @property
    def up(self) -> int:
        """The way in which y moves as values grow."""
        return 1 if self.horizontal else -1

    def turned(self, box: Box) -> Box:
        """From the picture's frame to the plot's, or back."""
        return box.transposed() if self.horizontal else box


def find_plot(blocks: list[Block], text_height: float) -> Plot | None:
    plots = [plot for horizontal in (False, True) if (plot := _best_row_of_bars(blocks, horizontal, text_height))]
    return max(plots, key=lambda plot: _weight(plot.bars), default=None)


def _weight(bars: tuple[Bar, ...] | list[Bar]) -> float:
    """Seen from the side, the blocks of one stack are bars too; but they are equally long, and touch."""
    boxes = sorted(bar.box for bar in bars)
    is_one_stack = np.ptp([box.height for box in boxes]) <= EDGE_SLACK and all(
        right.x1 - left.x2 <= JOINT_SLACK for left, right in pairwise(boxes)
    )
    return sum(box.area for box in boxes) * (0.5 if is_one_stack else min(len(bars), 4))


def _best_row_of_bars(blocks: list[Block], horizontal: bool, text_height: float) -> Plot | None:
    turned = [Block(block.box.transposed(), block.colour) for block in blocks] if horizontal else blocks
    stacks = _stacks(turned, text_height)
    boxes = np.array([stack.box for stack in stacks]).reshape(-1, 4)
    widths, joints = boxes[:, 2] - boxes[:, 0], boxes[:, [1, 3]]
    best: Plot | None = None
    for model in sorted(stacks, key=lambda stack: -stack.box.area)[:12]:
        box = model.box
        if box.height < 3 * text_height or box.width < 0.3 * text_height:
            continue
        alike = np.abs(widths - box.width) <= max(EDGE_SLACK, 0.08 * box.width)
        ends = (box.y1, box.y2) if horizontal else (box.y2, box.y1)
        for baseline in (*ends, *(block.box.y1 for block in model.blocks[1:])):
            standing = alike & (np.abs(joints - baseline).min(axis=1) <= max(JOINT_SLACK, 0.5 * text_height))
            # A bar that runs both ways from the baseline has a joint on it.
            bars = [
                stack
                for stack, stands, is_alike in zip(stacks, standing, alike, strict=True)
                if stands or (is_alike and any(abs(block.box.y1 - baseline) <= EDGE_SLACK for block in stack.blocks))
            ]
            if len({bar.box.x1 // 4 for bar in bars}) >= 2 and (best is None or _weight(bars) > _weight(best.bars)):
                best = Plot(horizontal, tuple(sorted(bars, key=lambda bar: bar.box)), baseline, float(box.width))
    return best


def _stacks(blocks: list[Block], text_height: float) -> list[Bar]:
    """Join blocks that stand on each other. Text may cut right across a block, so one colour bridges a wider gap."""
    stacks: list[list[Block]] = []
    by_left: dict[int, list[list[Block]]] = {}
    for block in sorted(blocks, key=lambda block: block.box.y1):
        box = block.box
        near = (stack for x in range(box.x1 - EDGE_SLACK, box.x1 + EDGE_SLACK + 1) for stack in by_left.get(x, []))
        for stack in near:
            last = stack[-1]
            gap, same = box.y1 - last.box.y2, last.colour == block.colour
            if abs(last.box.x2 - box.x2) <= EDGE_SLACK and gap <= (
                2 * text_height if same and box.width > text_height else JOINT_SLACK
            ):
                stack[-1:] = [Block(Box.around([last.box, box]), block.colour)] if same else [last, block]
                break
        else:
            stacks.append([block])
            by_left.setdefault(box.x1, []).append(stacks[-1])
    return [Bar(tuple(stack)) for stack in stacks if stack[0].box.width >= 3]


def are_table_cells(plot: Plot, rules_along_bars: Pixels, text_height: float) -> bool:
    """A coloured cell's sides run on as the table's rules, past the line that it seems to stand on."""
    box = plot.box
    reach = round(1.5 * text_height)
    behind = slice(max(0, box.y1 - reach), box.y1) if plot.horizontal else slice(box.y2, box.y2 + reach)
    beyond = rules_along_bars[behind]
    if len(beyond) < reach or _lie_on_rules_throughout(plot, rules_along_bars):
        return True  # nor is there room for labels
    ruled = beyond.mean(axis=0) > 0.7
    sides = [x for bar in plot.bars for x in (bar.box.x1, bar.box.x2)]
    return bool(np.mean([ruled[max(0, x - 3) : x + 3].any() for x in sides]) > 0.6)


def are_stripes(plot: Plot, words: list[Box]) -> bool:
    """A bar holds its value at most; a table's stripe holds a row of cells."""
    blocks = [plot.turned(block.box) for bar in plot.bars for block in bar.blocks]
    return sum(block.holds_centre_of(word) for block in blocks for word in words) > MAX_WORDS_A_BLOCK * len(blocks)


def _lie_on_rules_throughout(plot: Plot, rules_along_bars: Pixels) -> bool:
    """Or they run on past its far end."""
    sides = [(x, bar.box) for bar in plot.bars for x in (bar.box.x1, bar.box.x2)]
    lengths = [rules_along_bars[:, max(0, x - 2) : x + 2].any(axis=1).sum() / box.height for x, box in sides]
    return bool(np.percentile(lengths, 25) > 1.5)


@dataclass(frozen=True, slots=True)
class Group:
    """The bars of one category."""

    centre: float
    bars: tuple[Bar, ...]


def group_bars(plot: Plot) -> list[Group]:
    """Bars of different colours that stand side by side, in an order that repeats, share a category."""
    clusters = [[plot.bars[0]]]
    gaps = [right.box.x1 - left.box.x2 for left, right in pairwise(plot.bars)]
    for gap, bar in zip(gaps, plot.bars[1:], strict=True):
        is_new_colour = all(bar.blocks[0].colour != other.blocks[0].colour for other in clusters[-1])
        if gap < 0 - EDGE_SLACK or (gap <= max(min(gaps), 0) + EDGE_SLACK and is_new_colour):
            clusters[-1].append(bar)
        else:
            clusters.append([bar])
    fullest = max(clusters, key=len)
    middle = Box.around(bar.box for bar in fullest).cx
    offsets = {bar.blocks[0].colour: bar.box.cx - middle for bar in fullest}
    repeats = sum(all(bar.blocks[0].colour in offsets for bar in cluster) for cluster in clusters if len(cluster) > 1)
    if repeats < max(2, 0.3 * len(clusters)) or max(gaps) <= min(gaps) + EDGE_SLACK:
        offsets = {}
    groups: list[Group] = []
    for centre, bar in sorted(
        ((b.box.cx - offsets.get(b.blocks[0].colour, 0), b) for b in plot.bars), key=lambda x: x[0]
    ):
        if groups and centre - groups[-1].centre < 0.6 * plot.thickness:
            groups[-1] = Group(groups[-1].centre, (*groups[-1].bars, bar))
        else:
            groups.append(Group(centre, (bar,)))
    return groups
