"""Sort a page's phrases into tables, fields, paragraphs and the lettering of figures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from relook.geometry import Box
from relook.readers.printed import Print, lines_of
from relook.readers.structure.features import Array, describe
from relook.readers.structure.grid import Grid, fit_grid
from relook.readers.structure.groups import groups_of
from relook.readers.structure.network import Prediction, Role, Shared, judge
from relook.readers.structure.ruling import closed_grids, under_the_top_rule

MIN_CELLS = 4
MIN_RULED_SHARE, MAX_BLANK_IN_TEXT_HEIGHTS = 0.8, 2
# Parts of a page are joined by what most of their links say, in log odds, so that one wrong link joins nothing.
SURE = 3.0
# What database shells, data frames and web pages put as close to a table as its own rows.
_CONTROLS = re.compile(
    r"[(\[]\d+ ?rows?\b.*[)\]]|\d+ rows? (?:in set|selected|affected).*"
    r"|Show(?:ing)? ?\d.* entries\b.*|Rows per page\b.*"
)


@dataclass(frozen=True, slots=True)
class Blocks:
    """Each holds the places of its phrases."""

    tables: list[Grid] = field(default_factory=list)
    fields: list[tuple[list[int], list[int]]] = field(default_factory=list)
    paragraphs: list[list[int]] = field(default_factory=list)
    headings: list[list[int]] = field(default_factory=list)
    lettering: list[int] = field(default_factory=list)


def find_blocks(page: Print, weights: Mapping[str, Array] | None = None) -> Blocks:
    if not page.phrases:
        return Blocks()
    judged, ruled = judge(describe(page), weights), closed_grids(page.across, page.down)
    tables = [
        grid
        for together in _table_members(page, judged, ruled)
        for members in _parted(page, together, judged, ruled)
        if (grid := fit_grid(page, members, judged)) and len(grid.slots) >= MIN_CELLS
    ]
    taken = {at for grid in tables for slot in grid.slots for at in slot.phrases}
    blocks, roles = Blocks(tables), judged.roles.argmax(axis=1).tolist()
    free = [at for at in range(len(roles)) if at not in taken]
    blocks.lettering.extend(at for at in free if roles[at] == Role.FIGURE)
    paired = [at for at in free if roles[at] in (Role.LABEL, Role.VALUE)]
    for group in groups_of(paired, judged.pairs[judged.shared[:, Shared.BLOCK] > 0].tolist()):
        label, value = ([at for at in group if roles[at] == role] for role in (Role.LABEL, Role.VALUE))
        if label and value:
            blocks.fields.append((label, value))
            taken.update(group)
    prose = [at for at in free if at not in taken and roles[at] != Role.FIGURE]
    for group in groups_of(prose, judged.pairs[judged.shared[:, Shared.CELL] > 0].tolist()):
        is_heading = judged.roles[group, Role.HEADING].mean() > 0.5
        (blocks.headings if is_heading else blocks.paragraphs).append(group)
    return blocks


def as_one_table(page: Print) -> Blocks:
    """For a box that a person drew, whatever the network makes of it."""
    grid = fit_grid(page, list(range(len(page.phrases))), judge(describe(page))) if len(page.phrases) > 1 else None
    return Blocks([replace(grid, score=1.0)] if grid else [])


def _table_members(page: Print, judged: Prediction, ruled: list[Box]) -> list[list[int]]:
    in_table = judged.roles[:, Role.HEADER] + judged.roles[:, Role.BODY] > 0.5
    for line in lines_of(page.phrases) if any(re.search("[Rr]ow|entries", p.text) for p in page.phrases) else ():
        in_table[line] &= not _CONTROLS.fullmatch(" ".join(page.phrases[at].text for at in line))
    is_inner = in_table[judged.pairs].all(axis=1)
    pairs, odds = judged.pairs[is_inner], judged.shared[is_inner, Shared.BLOCK]
    groups = _agreed(np.flatnonzero(in_table).tolist(), pairs, odds)
    boxes = np.array([phrase.box for phrase in page.phrases])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    # A table is a rectangle, so all that lies within it is its own.
    areas: list[Box] = []
    for group in sorted(groups, key=len, reverse=True):
        area = Box(*boxes[group, :2].min(axis=0).tolist(), *boxes[group, 2:].max(axis=0).tolist())
        if (met := next((other for other in areas if other.overlaps(area, 0.3)), None)) is not None:
            areas[areas.index(met)] = Box.around([met, area])
        elif len(group) >= MIN_CELLS:
            areas.append(area)
    for outline in ruled:
        # Side by side in one ruled grid, they are one table that has a nearly empty column.
        own = [area for area in areas if outline.holds_centre_of(area) and area.height > 0.8 * outline.height]
        areas = [Box.around(own), *(area for area in areas if area not in own)] if len(own) > 1 else areas
    is_free, members = np.ones(len(boxes), bool), []
    for area in areas:
        inside = is_free & ((centres >= area[:2]) & (centres <= area[2:])).all(axis=1)
        if inside.sum() >= MIN_CELLS and in_table[inside].mean() > 0.5:
            inside |= is_free & under_the_top_rule(area, boxes, page.across, page.text_height)
            members.append(np.flatnonzero(inside).tolist())
            is_free &= ~inside
    return members


def _parted(page: Print, members: list[int], judged: Prediction, ruled: list[Box]) -> list[list[int]]:
    """Grids that are ruled each on its own, and each have a header, are so many tables however close they stand."""
    area = Box.around(page.phrases[at].box for at in members)
    outlines = [box for box in ruled if box.overlaps(area, 0.5)]
    parts = [[at for at in members if box.holds_centre_of(page.phrases[at].box)] for box in outlines]
    parts = [part for part in parts if len(part) >= MIN_CELLS]
    inside = [at for part in parts for at in part]
    if len(set(inside)) < max(len(inside), MIN_RULED_SHARE * len(members)):
        return [members]
    if len(parts) == 1:  # what follows a closed grid after a blank is no part of it
        foot = max(box.y2 for box in outlines if box.holds_centre_of(page.phrases[inside[0]].box))
        under = [at for at in members if page.phrases[at].box.y1 > foot]
        is_apart = under and page.phrases[under[0]].box.y1 - foot > MAX_BLANK_IN_TEXT_HEIGHTS * page.text_height
        return [[at for at in members if at not in under] if is_apart else members]

    def is_headed(part: list[int]) -> bool:
        top = [at for at in part if page.phrases[at].middle < page.phrases[part[0]].box.y2]
        return all(
            judged.roles[at, Role.HEADER] > 0.5 or not any(map(str.isdigit, page.phrases[at].text)) for at in top
        )

    return parts if all(map(is_headed, parts)) else [members]


def _agreed(members: list[int], pairs: np.ndarray, odds: np.ndarray) -> list[list[int]]:
    """The surest links join first, and two groups join only if the links between them are in favour on the whole."""
    votes: dict[int, dict[int, float]] = {member: {} for member in members}
    for (one, other), weight in zip(pairs.tolist(), odds.clip(-SURE, SURE).tolist(), strict=True):
        votes[one][other] = votes[other][one] = votes[one].get(other, 0) + weight
    groups, leaders = {member: [member] for member in members}, {member: member for member in members}
    for one, other in pairs[np.argsort(-odds)[: (odds > 0).sum()]].tolist():
        one, other = leaders[one], leaders[other]
        if one == other or votes[one][other] <= 0:
            continue
        if len(groups[one]) < len(groups[other]):
            one, other = other, one
        for third, weight in votes.pop(other).items():
            del votes[third][other]
            if third != one:
                votes[one][third] = votes[third][one] = votes[one].get(third, 0) + weight
        leaders |= dict.fromkeys(groups[other], one)
        groups[one] += groups.pop(other)
    return list(groups.values())
