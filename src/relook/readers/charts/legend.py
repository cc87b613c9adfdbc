"""The colour that each name of a legend stands for: that of the key before it, or else that of its own letters."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from relook.document.layout import Series
from relook.geometry import Box
from relook.readers.charts.roles import Label
from relook.readers.grouping import cheapest_first
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import FLAT_TOLERANCE, Ink, Pixels, commonest_colour, components, difference, opened
from relook.readers.pictures.transcribe import read_boxes

MIN_CONTRAST = 28  # levels
MAX_KEY_IN_LINE_HEIGHTS, MAX_GAP_IN_LINE_HEIGHTS = 5.5, 1.3
# No stroke of a letter is this thick.
MIN_PATCH_IN_LINE_HEIGHTS = 0.28
KEY_SIGNS = "•●■□○▪▲◆—–-_→' "


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    name: str
    paint: Pixels | None
    """None for a plain name, which says by its place what it names."""
    box: Box
    """Round the sample and its name."""
    has_sample: bool = False
    is_thin: bool = False
    """A thin sample is paler than its paint."""


def as_series(name: str, paint: Pixels) -> Series:
    return Series(name, "#" + bytes(paint.astype(np.uint8)).hex())


def read_keys(labels: Sequence[Label], texts: Sequence[TextLine], ink: Ink) -> tuple[Key, ...]:
    return in_legend_order([key for label in labels for key in _keys_of(label, texts, ink) if key.name])


def in_legend_order(keys: Collection[Key]) -> tuple[Key, ...]:
    return tuple(sorted(keys, key=lambda key: (sum(other.box.y2 < key.box.cy for other in keys), key.box, key.name)))


def _keys_of(label: Label, texts: Sequence[TextLine], ink: Ink) -> Iterator[Key]:
    """The detector may take a sample in with its name, and run on into the next entry."""
    line, height = label.lines[0].box.clip(ink.frame), label.lines[0].height
    if not line.area:
        return
    paper = commonest_colour(ink.pixels[line.slices])
    before = (t.box.x2 for t in texts if len(t.text) > 2 and t.box.x2 < line.x1 and t.box.y_overlap(line) > height / 2)
    left = max([line.x1 - MAX_KEY_IN_LINE_HEIGHTS * height, *before])
    zone = Box.rounded(left, line.y1 - height / 4, line.x2, label.box.y2 + height / 4).clip(ink.frame)
    samples = _samples(zone, line, ink, paper)
    paint = ink_colour(label.lines[:1], ink.pixels, paper)
    # A grey stroke before a coloured name only leads to its line.
    is_led = len(samples) == 1 and np.ptp(_paint_of(ink.pixels[samples[0].slices], paper)[0]) < FLAT_TOLERANCE
    if not samples or (is_led and np.ptp(paint) > 2 * MIN_CONTRAST):
        yield Key(label.text.strip(KEY_SIGNS), paint if np.ptp(paint) > 1.5 * MIN_CONTRAST else None, label.box)
        return
    edges = pairwise([*samples, line._replace(x1=line.x2)])
    boxes = [Box(max(box.x2 + 2, line.x1), line.y1, after.x1 - 1, line.y2).clip(line) for box, after in edges]
    names = [label.lines[0].text]
    if (len(samples) > 1 or samples[0].x2 > line.x1 + 0.3 * height) and all(box.width > 2 for box in boxes):
        names = [reading.text for reading in read_boxes(ink, [box.grown(0, -(box.height // 10)) for box in boxes])]
    for sample, box, name in zip(samples, boxes, names, strict=False):
        more = [text for text in label.lines[1:] if text.box.x_overlap(box) > text.box.width / 2]
        name = " ".join([name, *(text.text for text in more)]).strip(KEY_SIGNS)
        paint, is_thin = _paint_of(ink.pixels[sample.slices], paper)
        yield Key(name, paint, Box.around([sample, box, *(text.box for text in more)]), True, is_thin)


def _samples(zone: Box, line: Box, ink: Ink, paper: Pixels) -> list[Box]:
    """Find the sample just before a line of text, or else at its start, and any others further along it."""
    pixels, height = ink.pixels[zone.slices], line.height
    drawn = (difference(pixels, paper) > (MIN_CONTRAST if ink.is_rough else 1.5 * FLAT_TOLERANCE)).view(np.uint8)
    drawn[drawn.mean(axis=1) > 0.95] = drawn[:, drawn.all(axis=0)] = 0  # the legend's frame, and gridlines
    side = max(3, MIN_PATCH_IN_LINE_HEIGHTS * height)
    solid = opened(drawn, side, side)
    shapes = [box.moved(zone.x1, zone.y1) for box in sorted(components(drawn)) if box.width > 1]
    shapes = [b for b in shapes if b.height < zone.height and line.y1 + height / 6 < b.cy < zone.y2 - 0.4 * height]

    def is_a_patch(box: Box) -> bool:
        part = box.moved(-zone.x1, -zone.y1).slices
        is_even = (difference(pixels[part], commonest_colour(pixels[part])) < MIN_CONTRAST).mean() > 0.5
        is_coloured = np.ptp(pixels[part][box.height // 2, box.width // 2]) > 2 * MIN_CONTRAST  # small, it is blurred
        is_solid = solid[part].sum() > 0.75 * drawn[part].sum() and box.width > 0.7 * box.height
        return bool(is_solid and (is_even or is_coloured))

    def is_a_stroke(box: Box) -> bool:
        """It is level, unbroken and thin at both ends, as no letter is."""
        shape = drawn[box.moved(-zone.x1, -zone.y1).slices]
        is_thin = len(shape) - shape.argmax(axis=0) - shape[::-1].argmax(axis=0) < 0.3 * height
        is_long = box.width > max(0.5 * height, 1.4 * box.height)
        return bool(is_long and is_thin[[0, 1, -2, -1]].all() and is_thin.mean() > 0.35)

    within = [box for box in shapes if box.x2 > line.x1 + 0.15 * height]
    leading = [box for box in within[:1] if is_a_patch(box) or is_a_stroke(box) or box.cx < line.x1]
    reach = MAX_GAP_IN_LINE_HEIGHTS * height
    for box in reversed([box for box in shapes if box not in within]):
        # A sample may be in dashes.
        if not leading:
            leading = [box] if line.x1 - box.x2 < reach and box.width > 0.3 * box.height else []
        elif leading[-1].x1 - box.x2 < 0.45 * height and abs(box.cy - leading[0].cy) < 2 and box.height < 0.7 * height:
            leading.append(box)
    # What runs on out of sight is the plot's ground, or one of its lines.
    leading = [box for box in leading if box.x1 > zone.x1 or box.width < 3 * height]
    leading = [box for box in leading if (zone.y1 < box.y1 and box.y2 < zone.y2) or is_a_patch(box)]
    # A dash within a name is nearer to the letters than a sample is.
    inner = ((last, box) for last, box in pairwise(within) if line.x1 + 1.5 * height < box.x1 < line.x2 - 1.5 * height)
    later = [box for last, box in inner if is_a_patch(box) or (is_a_stroke(box) and box.x1 - last.x2 > 0.4 * height)]
    return [Box.around(leading), *later] if leading and Box.around(leading).width > height / 4 else []


def _paint_of(sample: Pixels, paper: Pixels) -> tuple[Pixels, bool]:
    """Return the colour of a patch's middle or of a stroke's deepest pixels, and whether it is a thin stroke."""
    height, width = sample.shape[:2]
    strength = difference(sample, paper)
    drawn = (strength > FLAT_TOLERANCE).view(np.uint8)
    if height > 3 and opened(drawn, 3, 0.7 * height).any(axis=0).mean() > 0.6:
        return commonest_colour(sample[height // 4 : height - height // 4, width // 4 : width - width // 4]), False
    # A marker in the middle of a stroke may be filled with another colour.
    ends = np.abs(np.arange(width) - width / 2) > 0.3 * width
    stroke = (drawn > 0) & (ends if drawn[:, ends].any() else True)
    deep = stroke & (strength >= 0.85 * np.percentile(strength[stroke], 85))
    return np.median(sample[deep], axis=0).astype(np.uint8), not opened(drawn, 3, 3)[:, ends].any()


def ink_colour(texts: Sequence[TextLine], pixels: Pixels, paper: Pixels) -> Pixels:
    """Return the colour of the letters of the most colourful of these texts."""
    inks = [paper]
    for part in (pixels[text.box.slices] for text in texts if pixels[text.box.slices].size):
        strength = difference(part, paper)
        inks.append(np.median(part[strength >= 0.7 * strength.max()], axis=0).astype(np.uint8))
    return max(inks[1:] or inks, key=np.ptp)


def match_keys(paints: Sequence[Pixels], keys: Sequence[Key], backdrop: Pixels) -> dict[int, Key]:
    """Map each paint's index to its key, one to one. A fill may be a paler, translucent form of its key."""

    def cost(paint: Pixels, key: Key) -> float:
        if key.paint is None:
            return np.inf
        tint, wanted = (colour.astype(float) - backdrop for colour in (paint, key.paint))
        depth = float(np.clip(tint @ wanted / max(wanted @ wanted, 1), 0.3, 2.2))
        paleness = (10 if depth > 1 and (key.is_thin or not key.has_sample) else 30) * abs(np.log(depth))
        # Small print is more stained than a sample.
        return float(np.abs(tint - depth * wanted).max() + paleness) * (1 if key.has_sample else 0.7)

    offers = ((cost(paint, key), at, key) for at, paint in enumerate(paints) for key in keys)
    return cheapest_first(offer for offer in offers if offer[0] < 1.8 * MIN_CONTRAST)
