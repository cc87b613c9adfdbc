"""A typeset page as the reader would see it, with the faults of scans, and what the network should say of it."""

from dataclasses import dataclass
from random import Random

import numpy as np

from relook.geometry import Box
from relook.readers.printed import Print, Word, as_phrase, joined_rules, phrase_runs
from relook.readers.structure.features import LINKS, Array, describe
from relook.readers.structure.network import Role
from relook.readers.training.canvas import CAPITAL_HEIGHT, Truth, TypesetCanvas

UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class PageExample:
    features: Array
    neighbours: Array
    roles: Array
    flags: Array
    """The spans, and then what each link shares: 1, 0 or `UNKNOWN`."""


def as_print(canvas: TypesetCanvas, chance: Random) -> tuple[Print, list[Truth]]:
    scale, is_scan = chance.uniform(13, 30), chance.random() < 0.5
    shake, knows_bold = is_scan * chance.choice([0.3, 0.6, 1]), not is_scan and chance.random() < 0.8
    words = []
    for word in canvas.words:
        size = word.size * CAPITAL_HEIGHT * scale + chance.gauss(0, shake)
        baseline, bearing = word.baseline * scale + chance.gauss(0, 0.6 * shake), 0.06 * scale * chance.random()
        box = Box.rounded(word.x1 * scale + bearing, baseline - size, word.x2 * scale - 0.03 * scale, baseline)
        text = word.text.swapcase() if is_scan and chance.random() < 0.01 else word.text
        words.append(Word(text, box, baseline, max(size, 3), word.is_bold and knows_bold))
    across, down = (joined_rules(np.array(rules) * scale) for rules in (canvas.across, canvas.down))
    runs = [(as_phrase([words[at] for at in run]), canvas.words[run[0]].truth) for run in phrase_runs(words, down)]
    runs.sort(key=lambda run: run[0].middle)
    return Print([phrase for phrase, _ in runs], across, down), [truth for _, truth in runs]


def as_example(page: Print, truths: list[Truth]) -> PageExample:
    graph = describe(page)
    known = np.array([(t.role, t.block, t.cell, *t.rows, *t.columns) for t in truths])
    links = graph.neighbours[:, :LINKS]
    own, other = known[:, None], known[np.minimum(links, len(known) - 1)]
    in_table = np.isin(known[:, 0], [Role.HEADER, Role.BODY])[:, None]
    is_same_block, is_same_cell = own[..., 1] == other[..., 1], own[..., 2] == other[..., 2]
    meets = [(own[..., at] <= other[..., at + 1]) & (other[..., at] <= own[..., at + 1]) for at in (3, 5)]
    shared = np.stack(
        [is_same_block, is_same_cell, *(np.where(in_table & is_same_block, m, UNKNOWN) for m in meets)], 2
    )
    shared[links == len(known)] = UNKNOWN
    spans = np.where(in_table, known[:, [4, 6]] > known[:, [3, 5]], UNKNOWN)
    flags = np.hstack([spans, shared.reshape(len(known), -1)]).astype(np.int8)
    return PageExample(graph.features.astype(np.float16), graph.neighbours.astype(np.int16), known[:, 0], flags)
