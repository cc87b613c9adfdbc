"""Describe each phrase to the network: its text's shape, its neighbours and the rules round it.

Every length is in the page's usual text height, so the size of the print makes no difference.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relook.readers.printed import Print, Segments

Array = NDArray[Any]

LEFT, RIGHT, UP, DOWN = range(4)
LINKS = 8
"""A phrase's nearest neighbours: those four, and then up left, up right, down left and down right."""
NEIGHBOURS = LINKS + 4
"""And the one four steps away in each of the four directions, so that news travels quickly."""

# The network does without the text of a longer phrase if it must, so prose need not be read by OCR to find the tables.
LONG_IN_TEXT_HEIGHTS = 30
# Phrases are compared in blocks, each with this many on either side, so that time grows evenly with their number.
BLOCK = 192
FAR = 400.0

_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"^[a-z]",
        r"^[A-Z]",
        r"^[^a-z]*[A-Z]{3}[^a-z]*$",
        r":$",
        r"[a-z)]\.$",
        r"(?:[,;/&-]|\b(?:of|and|the|in|to|for|or|by|with|on|at|per|from|a))$",
        r"^[-−–+(<]?[$€£¥]? ?[\d.][\d.,]*[%)*]*$",
        r"^(?:FY ?)?(?:19|20)\d\d(?:[-–/]\d+)?$",
        r"^\d{3}(?:[.,]\d+)?$",
        r"^\d{1,3}$",
        r"^[$€£¥]$",
        r"^[%)]+$",
        r"^[•●○▪■◦·*\uf000-\uf8ff]",
        r"^(?:\(?(?:\d\d?|[a-z]|[ivx]+)[.)]|\[\d+\])(?: |$)",
        r"^[-–—−†‡#…]+$",
        r"^[(\[]",
        r"\([^)]*$",
        r"^[^(]*\)",
        r"(?i)^(?:table|fig(?:ure|\.)|exhibit|chart|notes?\b|sources?\b)",
        r"(?i)^total",
        r"^[±=+×]$",
        r"^[☐☑]",
        r"^[^:]{1,40}[^\d\s:] ?: ?[^\s/]",
        r"^(?:\d{1,2}(?:\.\d{1,2})+\.?|[A-Z]\.|[IVX]+\.)(?: |$)",
        r"^[-–—‣⁃∙➢➤►▶❖◆♦❑✓o](?: |$)",
        r"[.?!][\"”’)¹²³⁰-⁹,]*$",
        r"[a-z][.?] [A-Z]",
        r"[{};_<>\\#]|\w\(|\w\.\w+\(",
        r"[=≤≥∑∫∈α-ω\U0001d400-\U0001d7ff]",
        r"\d[/.-]\d\d?[/.-]\d|\d:\d\d|[A-Za-z]{3}\.?,? (?:19|20)\d\d|\d, (?:19|20)\d\d",
        r"[A-Z][-/]?\d{2}|\d{5}|@",
        r"\d[.,]\d\d(?: ?[€A-Z]{1,3})?$",
        r"^[▲▼↑↓+−-] ?[$€£]?\d|\d% [a-z]",
        r"^[$€£]?\d[\d.,]* ?(?:[KMBkm%]|bn|[a-zA-Z]{1,3})$",
        r"(?i)\b(?:date|no|nr|number|id|name|total|subtotal|tax|vat|due|amount|phone|tel|e-?mail|account|ref)\b|#$",
    )
]


@dataclass(frozen=True, slots=True)
class Graph:
    features: Array
    neighbours: Array
    """For each phrase, the places of its neighbours; the number of phrases where there is none."""


def describe(page: Print) -> Graph:
    """The phrases must be in order from the top."""
    unit, count = page.text_height, len(page.phrases)
    x1, x2, y, size, bold = np.array(
        [(p.box.x1 / unit, p.box.x2 / unit, p.middle / unit, p.size / unit, p.is_bold) for p in page.phrases],
        np.float32,
    ).T
    across, down = page.across / unit, page.down / unit
    blocks = [_surroundings(x1, x2, y, start, across, down) for start in range(0, count, BLOCK)]
    links, room, ruled, fences = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    texts = np.array([_shape(phrase.text) for phrase in page.phrases], np.float32)
    shape = np.stack([_squashed(x2 - x1), 3 * np.log(size), bold], axis=1)
    relations, looks = _relations(x1, x2, y, size, links, fences), _looks(page, x2 - x1, size, links)
    features = [shape, texts, room, ruled, relations, looks]
    return Graph(np.hstack(features).astype(np.float32), np.hstack([links, _further(links)]))


@lru_cache(maxsize=1 << 14)
def _shape(text: str) -> tuple[float, ...]:
    length, words = max(len(text), 1), text.split() or [""]
    shares = sum(map(str.isdigit, text)) / length, sum(map(str.isalpha, text)) / length
    return (
        *[float(bool(s.search(text))) for s in _SHAPES],
        *shares,
        min(len(words), 8) / 4,
        min(len(words[0]), 12) / 6,
        sum(word[:1].isupper() for word in words) / len(words),
        not text,
    )


def _looks(page: Print, widths: Array, sizes: Array, links: Array) -> Array:
    """How its type differs from that of the page's body text, and from that of each linked phrase."""
    flags = np.array([(p.is_italic, p.is_mono, p.has_lead, p.look != 0, p.is_bold) for p in page.phrases], np.float32)
    kinds = np.unique([phrase.look for phrase in page.phrases], return_inverse=True)[1]
    shares = np.bincount(kinds, widths) / widths.sum()
    order = sizes.argsort()
    body = sizes[order[np.searchsorted(widths[order].cumsum(), widths.sum() / 2)]]
    exists = links < len(kinds)
    other = np.where(exists, links, 0)
    is_unlike, is_bolder = (kinds[other] != kinds[:, None]) & exists, (flags[other, 4] - flags[:, 4:]) * exists
    standing = [
        1 - shares[kinds] ** 0.5,
        2 * np.tanh(4 * np.log(sizes / body)),
        np.full(len(kinds), flags[:, 1].mean()),
    ]
    return np.hstack([flags[:, :4], np.stack(standing, axis=1), is_unlike, is_bolder[:, :4]])


def _squashed(lengths: Array) -> Array:
    squashed: Array = np.sign(lengths) * np.log1p(np.minimum(np.abs(lengths), FAR)) / 2
    return squashed


def _surroundings(
    x1: Array, x2: Array, y: Array, start: int, across: Segments, down: Segments
) -> tuple[Array, Array, Array, Array]:
    """Return one block's links, the room round each phrase, the rules round it, and where those lie."""
    block, first = slice(start, start + BLOCK), max(0, start - BLOCK)
    near = slice(first, start + 2 * BLOCK)
    left, right, level = x1[block, None], x2[block, None], y[block, None]
    dy, to_left, to_right = y[near] - level, left - x2[near], x1[near] - right
    dx = (to_right - to_left) / 2
    rise, gap = np.abs(dy), np.maximum(to_left, to_right)
    is_level, is_above, is_below, overlaps = rise < 0.6, dy <= -0.6, dy >= 0.6, gap < 0
    rows = np.arange(len(dy))

    def nearest(allowed: Array, distance: Array) -> Array:
        places = np.where(allowed, distance, np.float32(np.inf)).argmin(axis=1)
        return np.where(allowed[rows, places], places, -1)

    stacked, slanting = rise + 0.01 * np.abs(dx), rise + 0.04 * np.abs(dx)
    links = [nearest(is_level & (dx < 0), -dx), nearest(is_level & (dx > 0), dx)]
    links += [nearest(side & overlaps, stacked) for side in (is_above, is_below)]
    for side, straight in ((is_above, links[UP]), (is_below, links[DOWN])):
        others = side & (np.arange(dy.shape[1]) != straight[:, None])
        links += [nearest(others & way, slanting) for way in (dx < 0, dx >= 0)]
    found = np.stack(links, axis=1)

    is_close = (rise < 25) & ~is_level
    aligned = [is_close & (np.abs(d) < 0.3) for d in (x1[near] - left, x2[near] - right, dx)]
    room = [flags.sum(axis=1) for flags in (*aligned, is_level & (dx < 0), is_level & (dx > 0))]
    # Whether the next line's first word would have fitted on this one.
    room.append(np.where(aligned[0], x2[near] - right, 0).max(axis=1))
    # How far the blank on each side runs up and down: that between columns runs far.
    for x in (left - 0.5, right + 0.5):
        blocks = (x1[near] < x) & (x < x2[near])
        room += [np.where(blocks & side, rise, FAR).min(axis=1) for side in (is_above, is_below)]

    centre = (left + right) / 2
    ruled = [*_rules(down, centre, level, level, level), *_rules(across, level, centre, left, right)]
    fences = np.stack([ruled[at] for at in (0, 3, 6, 9)], axis=1)
    for at in (0, 3):
        ruled[at] = ruled[at] - (x2[block] - x1[block]) / 2
    places = np.where(found < 0, len(y), found + first)
    return places, _squashed(np.stack(room, 1)), _squashed(np.stack(ruled, 1)), fences


def _rules(rules: Segments, at: Array, along: Array, start: Array, stop: Array) -> list[Array]:
    """Measure how far off the nearest rule is on each side, and how far it runs past each end of the phrase."""
    rules = np.vstack([rules, np.array([[-1e6, -1e6, 1e6], [1e6, -1e6, 1e6]], np.float32)])
    offsets, passes = rules[:, 0] - at, (rules[:, 1] < along) & (along < rules[:, 2])
    found = []
    for distances in (-offsets, offsets):
        distances = np.where(passes & (distances > 0), distances, np.float32(np.inf))
        nearest, distance = rules[distances.argmin(axis=1)], distances.min(axis=1)
        exists = distance < 1e5
        found += [distance, (start[:, 0] - nearest[:, 1]) * exists, (nearest[:, 2] - stop[:, 0]) * exists]
    return found


def _relations(x1: Array, x2: Array, y: Array, size: Array, links: Array, fences: Array) -> Array:
    """How each linked phrase lies from this one, and whether a rule parts them, as seen from either."""
    exists = links < len(y)
    other = np.where(exists, links, 0)
    lefts, rights, dy = (values[other] - values[:, None] for values in (x1, x2, y))
    dx, gap = (lefts + rights) / 2, np.maximum(x1[other] - x2[:, None], x1[:, None] - x2[other])
    pitches = dy[exists[:, DOWN], DOWN]
    tight, usual = np.percentile(pitches, [8, 50]) if len(pitches) else (2.0, 2.0)
    rise = np.maximum(np.abs(dy), 0.3)
    mine, theirs = fences[:, None], fences[other]
    parted = [
        np.where(offset * way < 0, limits[..., before], limits[..., before + 1]) < np.abs(offset)
        for offset, before in ((dx, LEFT), (dy, UP))
        for limits, way in ((mine, 1), (theirs, -1))
    ]
    relations = [
        *map(_squashed, (lefts, rights, gap)),
        np.clip(dy, -8, 8) / 2,
        *(np.exp(-2 * np.abs(offset)) for offset in (lefts, rights, dx)),
        *(2 * np.tanh(2 * np.log(rise / pitch)) for pitch in (tight, usual)),
        3 * np.log(size[other] / size[:, None]),
        *parted,
        exists,
    ]
    steps = np.log(rise[:, DOWN] / rise[:, UP]) * (exists[:, DOWN] & exists[:, UP])
    described = (np.stack(relations, axis=2) * exists[..., None]).reshape(len(y), -1)
    return np.hstack([described, 2 * np.tanh(3 * steps[:, None])])


def _further(links: Array) -> Array:
    places = np.repeat(np.arange(len(links))[:, None], 4, axis=1)
    for _ in range(4):
        step = links[places, np.arange(4)]
        places = np.where(step < len(links), step, places)
    return places
