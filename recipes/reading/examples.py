"""A typeset page as the reader would see it, with the faults of scans, and what the network should say of it."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from recipes.reading.canvas import CAPITAL_HEIGHT, Truth, TypesetCanvas
from relook.geometry import Box
from relook.readers.printed import TICKED, UNTICKED, Print, Segments, Word, as_phrase, joined_rules, phrase_runs
from relook.readers.structure.features import LINKS, LONG_IN_TEXT_HEIGHTS, Array, describe
from relook.readers.structure.network import Role

UNKNOWN, NOT_IN_A_TABLE = -1, -2
SHARE_OF_SCANS, SHARE_OF_UNNAMED_FONTS = 0.45, 0.15


@dataclass(frozen=True, slots=True)
class PageExample:
    features: Array
    neighbours: Array
    roles: Array
    flags: Array
    """The spans, and then what each link shares: 1, 0 or `UNKNOWN`."""


def as_print(canvas: TypesetCanvas, chance: Random) -> tuple[Print, list[Truth]]:
    """As a PDF would give it."""
    scale, words, last = chance.uniform(13, 30), [], None
    for word in canvas.words:
        size, baseline, bearing = word.size * CAPITAL_HEIGHT * scale, word.baseline * scale, 0.06 * chance.random()
        box = Box.rounded((word.x1 + bearing) * scale, baseline - size, (word.x2 - 0.03) * scale, baseline)
        look = hash((word.size, word.is_bold, word.is_mono))
        words.append(Word(word.text, box, baseline, max(size, 3), word.is_bold, is_mono=word.is_mono, look=look))
    across, down = (joined_rules(np.array(rules) * scale) for rules in (canvas.across, canvas.down))
    runs: list[list[int]] = []
    for run in phrase_runs(words, down):
        if last in (TICKED, UNTICKED):
            runs[-1] += run
        else:
            runs.append(run)
        last = words[run[-1]].text
    truths = [[canvas.words[at].truth for at in run] for run in runs]
    entries = {truth[0].block for truth in truths if (truth[0].role, truth[-1].role) == (Role.LABEL, Role.VALUE)}
    # A label and a value that share a phrase are one entry, with any further lines of either.
    firsts = [Truth(Role.ENTRY, t.block, t.block) if t.block in entries else t for t, *_ in truths]
    return _in_order([as_phrase([words[at] for at in run]) for run in runs], firsts, across, down)


def degraded(page: Print, truths: list[Truth], chance: Random) -> tuple[Print, list[Truth]]:
    """As OCR would give it, or a PDF whose fonts' names say nothing."""
    if chance.random() < SHARE_OF_SCANS:
        shake, is_read = chance.choice([0.02, 0.04, 0.07]) * page.text_height, chance.random() < 0.5
        bold_seen = chance.choice([0, 0.6, 0.9, 1])
        longest = np.inf if is_read else LONG_IN_TEXT_HEIGHTS * page.text_height
        phrases = [
            Word(
                "" if p.box.width > longest else p.text.swapcase() if chance.random() < 0.01 else p.text,
                p.box,
                p.baseline + chance.gauss(0, 0.6 * shake),
                max(p.size + chance.gauss(0, shake), 3),
                is_read and chance.random() < (bold_seen if p.is_bold else 0.02),
            )
            for p in page.phrases
        ]
        return _in_order(phrases, truths, page.across, page.down)
    if chance.random() < SHARE_OF_UNNAMED_FONTS:
        page = replace(page, phrases=[p._replace(is_bold=False, is_italic=False) for p in page.phrases])
    return page, truths


def _in_order(phrases: list[Word], truths: list[Truth], across: Segments, down: Segments) -> tuple[Print, list[Truth]]:
    order = sorted(range(len(phrases)), key=lambda at: phrases[at].middle)
    return Print([phrases[at] for at in order], across, down), [truths[at] for at in order]


def as_example(page: Print, truths: list[Truth]) -> PageExample:
    graph = describe(page)
    known = np.array([(t.role, t.block, t.cell, *t.rows, *t.columns) for t in truths])
    links = graph.neighbours[:, :LINKS]
    mine, other = known[:, None], known[np.minimum(links, len(known) - 1)]
    in_table = np.isin(known[:, 0], [Role.HEADER, Role.BODY])[:, None]
    is_same_block, is_same_cell = mine[..., 1] == other[..., 1], mine[..., 2] == other[..., 2]
    meets = [(mine[..., at] <= other[..., at + 1]) & (other[..., at] <= mine[..., at + 1]) for at in (3, 5)]
    shared = np.stack(
        [is_same_block, is_same_cell, *(np.where(in_table & is_same_block, m, UNKNOWN) for m in meets)], 2
    )
    is_known = np.array([truth.is_known for truth in truths])
    # A link between a known block and an unknown one still says that they are apart.
    shared[(links == len(known)) | ~(is_known[:, None] | is_known[np.minimum(links, len(known) - 1)])] = UNKNOWN
    spans = [truth.spanning for truth in truths]
    flags = np.hstack([np.where(in_table & is_known[:, None], spans, UNKNOWN), shared.reshape(len(known), -1)])
    roles = np.array(
        [t.role if t.is_known and t.is_role_known else NOT_IN_A_TABLE if t.is_known else UNKNOWN for t in truths]
    )
    return PageExample(
        graph.features.astype(np.float16), graph.neighbours.astype(np.int16), roles, flags.astype(np.int8)
    )
