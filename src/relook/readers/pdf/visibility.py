"""Decide which text a page shows. Nothing else reads a PDF's text layer, so hidden text goes no further than here.

A word is taken on trust only if it is painted in the ordinary way, on a ground of another colour, with nothing over it.
Any other word counts only as far as leaving it out changes the drawn page.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

import numpy as np

from relook.geometry import Box
from relook.readers.pdf import calls
from relook.readers.pdf.paths import WHITE, Artwork
from relook.readers.pdf.words import Layer, Piece

# In levels of 255: a word must change the page by the first, and one that differs by the second is taken to.
MIN_CHANGE, PLAIN_CONTRAST = 8, 48
# In pixels. Lower capitals than these are specks.
MIN_SIZE = 2.0
# Of the rows of a letter's box, and of its columns. A cover seldom fits exactly, so a letter's rim does not count.
MIN_SHOWN_SHARE = 0.45
# Words that lie on each other are left out in turn. Under more layers than this, none can be read.
MAX_LAYERS = 6
# The confidence of a word of which some letters are hidden.
PARTLY_SHOWN = 0.5
# PDFium compares a text object with about so many before it.
TWIN_REACH = 6
CHUNK = 64
# PDFium gives these as the colours of a tiled pattern and of a gradient, whatever those look like.
PATTERN_COLOURS = ((191, 191, 191), WHITE)


def shown_pieces(layer: Layer, artwork: Artwork, frame: Box, draw: Callable[[Box], np.ndarray]) -> list[Piece]:
    pieces = [p for p in layer.pieces() if p.word.size >= MIN_SIZE and frame.holds_centre_of(p.word.box)]
    if not pieces:
        return []
    boxes = np.array([piece.word.box for piece in pieces], np.float32)
    overlaps = _overlaps(pieces, boxes)
    is_suspect = _are_unusual(pieces, boxes, artwork)
    is_suspect[overlaps.ravel()] = True
    if not (suspects := np.flatnonzero(is_suspect).tolist()):
        return pieces
    area = Box.around(pieces[at].word.box for at in suspects).grown(4, 4).clip(frame)
    whole, shown = draw(area), {at: list[Piece]() for at in suspects}
    twins = _twins(artwork, pieces)
    for turn in _in_turns(pieces, suspects, overlaps):
        things = {pieces[at].style.thing for at in turn}
        with left_out([*things, *(twin for thing in things for twin in twins(thing))]):
            without = draw(area)
        change = np.maximum(whole, without) - np.minimum(whole, without) > MIN_CHANGE
        changed = change[..., 0] | change[..., 1] | change[..., 2]
        for at in turn:
            shown[at] = _shown_parts(pieces[at], layer, changed, area)
    return [part for at, piece in enumerate(pieces) for part in shown.get(at, (piece,))]


@contextmanager
def left_out(things: Collection[int]) -> Iterator[None]:
    """Meanwhile the page is drawn without these objects."""
    for thing in things:
        calls.set_active(thing, False)
    try:
        yield
    finally:
        for thing in things:
            calls.set_active(thing, True)


def _are_unusual(pieces: Sequence[Piece], boxes: np.ndarray, artwork: Artwork) -> np.ndarray:
    orders = np.array([artwork.plain_texts.get(piece.style.thing, 0) for piece in pieces])
    colours = np.array([piece.style.colour[:3] for piece in pieces])
    unusual: np.ndarray = (orders == 0) | (np.abs(colours - WHITE).max(axis=1) < PLAIN_CONTRAST)
    unusual |= np.array([piece.is_blank or piece.style.colour[:3] in PATTERN_COLOURS for piece in pieces])
    # Thin lines hide a word too, if there are enough of them.
    lines = [(x1, y, x2, y) for y, x1, x2 in artwork.across] + [(x, y1, x, y2) for x, y1, y2 in artwork.down]
    fills = np.array([fill.box for fill in artwork.fills] + lines, np.float32).reshape(-1, 4)
    painted = np.array([fill.order for fill in artwork.fills] + [np.inf] * len(lines))
    known = [(np.nan,) * 3 if fill.colour in (None, *PATTERN_COLOURS) else fill.colour for fill in artwork.fills]
    grounds = np.array(known + [WHITE] * len(lines)).reshape(-1, 3)
    words, under = _meeting(_cores(boxes), fills).T
    is_distinct = np.abs(grounds[under] - colours[words]).max(axis=1, initial=0) >= PLAIN_CONTRAST
    unusual[words[~is_distinct | (painted[under] > orders[words])]] = True
    return unusual


def _cores(boxes: np.ndarray) -> np.ndarray:
    """The part of each word that no neighbour and no border reaches."""
    sides = boxes[:, 2:] - boxes[:, :2]
    inset = 0.3 * sides.min(axis=1, keepdims=True)
    inset = np.hstack([inset, np.maximum(inset, 0.3 * np.minimum(sides[:, 1:], 3 * sides[:, :1]))])
    return np.hstack([boxes[:, :2] + inset, boxes[:, 2:] - inset])


def _meeting(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the indexes of each box and each of the others that overlap."""
    pairs, order = [np.zeros((0, 2), int)], boxes[:, 1].argsort()
    for start in range(0, len(boxes) if len(others) else 0, CHUNK):
        chunk = order[start : start + CHUNK]
        x1, y1, x2, y2 = boxes[chunk].T[..., None]
        near = np.flatnonzero((others[:, 1] < y2.max()) & (others[:, 3] > y1.min()))
        left, top, right, bottom = others[near].T
        ones, theirs = np.nonzero((left < x2) & (right > x1) & (top < y2) & (bottom > y1))
        pairs.append(np.column_stack([chunk[ones], near[theirs]]))
    return np.concatenate(pairs)


def _overlaps(pieces: Sequence[Piece], boxes: np.ndarray) -> np.ndarray:
    """Return the indexes of each two words of different objects that lie on each other."""
    things, cores = np.array([piece.style.thing for piece in pieces]), _cores(boxes)
    pairs = _meeting(cores, cores)
    found: np.ndarray = pairs[things[pairs[:, 0]] != things[pairs[:, 1]]]
    return found


def _in_turns(pieces: Sequence[Piece], suspects: Sequence[int], overlaps: np.ndarray) -> list[list[int]]:
    """Group the suspects so that no two in a group lie on each other. Those painted last come first."""
    rivals: dict[int, set[int]] = defaultdict(set)
    for one, other in overlaps.tolist():
        rivals[pieces[one].style.thing].add(pieces[other].style.thing)
    turn_of: dict[int, int] = {}
    turns: list[list[int]] = [[] for _ in range(MAX_LAYERS + 1)]
    for at in reversed(suspects):
        if (thing := pieces[at].style.thing) not in turn_of:
            taken = {turn_of.get(rival) for rival in rivals.get(thing, ())}
            turn_of[thing] = next((turn for turn in range(MAX_LAYERS) if turn not in taken), MAX_LAYERS)
        turns[turn_of[thing]].append(at)
    return [turn for turn in turns[:MAX_LAYERS] if turn]


def _twins(artwork: Artwork, pieces: Sequence[Piece]) -> Callable[[int], list[int]]:
    """PDFium lists text that is painted twice in one place only once. Find the unlisted copies of an object."""
    listed, places = {piece.style.thing for piece in pieces}, {thing: at for at, thing in enumerate(artwork.texts)}

    def copies(thing: int) -> list[int]:
        start = places.get(thing, len(places)) + 1
        if not (later := [other for other in artwork.texts[start : start + TWIN_REACH] if other not in listed]):
            return []
        bounds = calls.bounds_of(thing)
        return [other for other in later if math.dist(bounds, calls.bounds_of(other)) < 2]

    return copies


def _shown_parts(piece: Piece, layer: Layer, changed: np.ndarray, area: Box) -> list[Piece]:
    """Return the whole word, nothing, or the runs of its letters that show. `changed` is a mask of the area."""

    def changes_in(box: Box) -> np.ndarray:
        return changed[box.moved(-area.x1, -area.y1).slices]

    word = piece.word
    changes = changes_in(word.box)
    if not changes.any():
        return [piece] if word.text == "_" * len(word.text) and changes_in(word.box.grown(0, 3)).any() else []
    if not piece.style.quarters:
        lit = np.flatnonzero(changes[len(changes) // 3 : len(changes) * 3 // 4].any(axis=0))
        widest_blank = np.diff(lit, prepend=-1, append=changes.shape[1]).max()
        if widest_blank < 0.45 * word.size and changes.any(axis=1).mean() > MIN_SHOWN_SHARE:
            return [piece]

    def shows(letter: str, box: Box) -> bool:
        in_box = changes_in(box)
        if not letter.isalnum() or min(box.width, box.height) < 4:
            return bool(changes_in(box.grown(1, 1)).any())
        return bool(in_box.size) and min(in_box.any(axis=0).mean(), in_box.any(axis=1).mean()) > MIN_SHOWN_SHARE

    letters = layer.letters(piece)
    seen = [shows(letter, box) for letter, box in letters]
    if all(seen):
        return [piece]
    parts = []
    for is_seen, run in groupby(range(len(seen)), seen.__getitem__):
        places = list(run)
        if is_seen and any(letters[at][0].isalnum() for at in places):
            part = layer.part(piece, places[0], places[-1] + 1)
            parts.append(part._replace(word=part.word._replace(confidence=PARTLY_SHOWN)))
    return parts
