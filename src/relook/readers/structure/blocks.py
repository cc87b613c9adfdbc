"""Sort a page's phrases into tables, fields, paragraphs and the lettering of figures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from relook.geometry import Box
from relook.readers.grouping import merged
from relook.readers.printed import Print, lines_of
from relook.readers.structure.features import Array, describe
from relook.readers.structure.grid import Grid, fit_grid
from relook.readers.structure.network import Prediction, Role, Shared, judge
from relook.readers.structure.ruling import closed_grids
from relook.readers.ticks import is_option

MIN_CELLS = 4
MIN_RULED_SHARE, MAX_BLANK_IN_TEXT_HEIGHTS = 0.8, 2
# Parts of a page are joined by what most of their links say, in log odds, so that one wrong link joins nothing.
SURE = 3.0
_PAIRED = (Role.LABEL, Role.VALUE, Role.CHANGE)
# What database shells, data frames and web pages put as close to a table as its own rows.
_CONTROLS = re.compile(
    r"[(\[]\d+ ?rows?\b.*[)\]]|\d+ rows? (?:in set|selected|affected).*"
    r"|Show(?:ing)? ?\d.* entries\b.*|Rows per page\b.*"
)


class Block(NamedTuple):
    role: Role
    places: list[int]
    """The places of its phrases."""


class Pair(NamedTuple):
    """The places of a field's phrases."""

    label: list[int]
    value: list[int]
    change: list[int]


@dataclass(frozen=True, slots=True)
class Blocks:
    """Each phrase is in exactly one of them."""

    tables: list[Grid] = field(default_factory=list)
    fields: list[Pair] = field(default_factory=list)
    texts: list[Block] = field(default_factory=list)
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
    is_free = np.ones(len(page.phrases), bool)
    is_free[[at for grid in tables for slot in grid.slots for at in slot.phrases]] = False
    is_lettering = is_free & (judged.roles.argmax(axis=1) == Role.FIGURE) & ~_are_options(page)
    fields, texts = _paired(page, list(_runs_of_text(page, judged, is_free & ~is_lettering)), judged)
    if not (tables or texts) and _are_two_columns(page, fields) and (whole := as_one_table(page)).tables:
        return whole
    return Blocks(tables, fields, texts, np.flatnonzero(is_lettering).tolist())


def _are_two_columns(page: Print, fields: list[Pair]) -> bool:
    """Fields that have no colons, and stand one to a line with nothing else round them, are a table."""
    is_bare = not any(phrase.text.endswith(":") for phrase in page.phrases)
    return is_bare and len(fields) == len(lines_of(page.phrases)) >= MIN_CELLS


def _are_options(page: Print) -> Array:
    return np.array([is_option(phrase.text) for phrase in page.phrases])


def _runs_of_text(page: Print, judged: Prediction, is_free: Array) -> Iterator[Block]:
    """Yield each paragraph, heading, label or value, with the role that its phrases have on the whole."""
    is_inner = is_free[judged.pairs].all(axis=1)
    pairs, odds = judged.pairs[is_inner], judged.shared[is_inner, Shared.CELL]
    odds[_are_options(page)[pairs.max(axis=1)]] = -SURE  # a check box starts a block of its own
    widths = np.array([phrase.box.width for phrase in page.phrases])
    for group in _agreed(np.flatnonzero(is_free).tolist(), pairs, odds):
        likelihoods = widths[group] @ judged.roles[group]
        likelihoods[[Role.HEADER, Role.BODY, Role.FIGURE]] = 0
        yield Block(Role(likelihoods.argmax()), sorted(group))


def _paired(page: Print, blocks: list[Block], judged: Prediction) -> tuple[list[Pair], list[Block]]:
    """Match labels with values, and changes with either, the surest links first. The rest stay as they are."""
    owners = {at: place for place, block in enumerate(blocks) if block.role in _PAIRED for at in block.places}
    votes: dict[tuple[int, int], list[float]] = defaultdict(list)
    for (one, other), odds in zip(judged.pairs.tolist(), judged.shared[:, Shared.BLOCK].tolist(), strict=True):
        if one in owners and other in owners:
            first, second = sorted((owners[one], owners[other]), key=lambda place: blocks[place].role)
            votes[first, second].append(odds)
    links = sorted(((max(odds), *pair) for pair, odds in votes.items() if max(odds) > 0), reverse=True)
    pairs: dict[int, Pair] = {}
    for _, label, value in links:
        if (blocks[label].role, blocks[value].role) == (Role.LABEL, Role.VALUE) and value not in pairs:
            first = pairs[label].value[0] if label in pairs else blocks[value].places[0]
            if not 0.8 < page.phrases[first].size / page.phrases[blocks[value].places[0]].size < 1.25:
                continue  # the further lines of a value are in its own size
            pairs[value] = pairs.setdefault(label, Pair(blocks[label].places, [], []))
            pairs[value].value.extend(blocks[value].places)
    for _, part, change in links:
        if part in pairs and change not in pairs and blocks[change].role == Role.CHANGE:
            pairs[change] = pairs[part]
            pairs[part].change.extend(blocks[change].places)
    fields = [pair for place, pair in pairs.items() if blocks[place].role == Role.LABEL]
    return fields, [block for place, block in enumerate(blocks) if place not in pairs]


def as_one_table(page: Print) -> Blocks:
    """Read a box that a person drew as one table, whatever the network makes of it."""
    grid = fit_grid(page, list(range(len(page.phrases))), judge(describe(page))) if len(page.phrases) > 1 else None
    return Blocks([replace(grid, score=1.0)] if grid else [])


def _table_members(page: Print, judged: Prediction, ruled: list[Box]) -> list[list[int]]:
    in_table = judged.roles[:, Role.HEADER] + judged.roles[:, Role.BODY] > 0.5
    in_table &= ~_are_options(page)
    for line in lines_of(page.phrases) if any(re.search("[Rr]ow|entries", p.text) for p in page.phrases) else ():
        in_table[line] &= not _CONTROLS.fullmatch(" ".join(page.phrases[at].text for at in line))
    is_inner = in_table[judged.pairs].all(axis=1)
    pairs, odds = judged.pairs[is_inner], judged.shared[is_inner, Shared.BLOCK]
    groups = _agreed(np.flatnonzero(in_table).tolist(), pairs, odds)
    boxes = np.array([phrase.box for phrase in page.phrases])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    # A table is a rectangle, so all that lies within it is its own.
    groups.sort(key=len, reverse=True)
    areas = merged(((Box.around(page.phrases[at].box for at in g), len(g) >= MIN_CELLS) for g in groups), 0.3)
    for outline in ruled:
        # Side by side in one ruled grid, they are one table that has a nearly empty column.
        inner = [area for area in areas if outline.holds_centre_of(area) and area.height > 0.8 * outline.height]
        areas = [Box.around(inner), *(area for area in areas if area not in inner)] if len(inner) > 1 else areas
    is_free, members = np.ones(len(boxes), bool), []
    for area in areas:
        inside = is_free & ((centres >= area[:2]) & (centres <= area[2:])).all(axis=1)
        if inside.sum() >= MIN_CELLS and in_table[inside].mean() > 0.5:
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
        with_digits = (at for at in top if any(map(str.isdigit, page.phrases[at].text)))
        return all(judged.roles[at, Role.HEADER] > 0.5 for at in with_digits)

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
