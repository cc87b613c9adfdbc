"""The legend: a key in a series' colour, with its name to the right."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from relook.document.layout import Series
from relook.geometry import Box
from relook.readers.detection import TextLine
from relook.readers.ink import FLAT_TOLERANCE, Ink, Pixels, components, difference, opened
from relook.readers.transcribe import read_boxes

MAX_KEY_IN_TEXT_HEIGHTS = 6
MAX_NAME_GAP_IN_TEXT_HEIGHTS = 2
MIN_NAME_SCORE = 0.4


@dataclass(frozen=True, slots=True)
class Key:
    series: int
    box: Box


@dataclass(frozen=True, slots=True)
class LegendEntry:
    name: str
    box: Box


def as_series(name: str, paint: Pixels) -> Series:
    return Series(name, "#" + bytes(paint.astype(np.uint8)).hex())


def read_patch_legend(
    paints: Mapping[int, Pixels], plotted: Pixels, texts: list[TextLine], ink: Ink
) -> dict[int, LegendEntry]:
    """From small solid shapes in each series' paint, outside the mask of what is `plotted`."""
    distances = {series: difference(ink.pixels, paint) for series, paint in paints.items()}
    least = np.minimum.reduce(list(distances.values()))
    nearest = {series: (distance == least) & ~plotted for series, distance in distances.items()}
    legend = read_legend(_find_patches(nearest, least <= FLAT_TOLERANCE, ink.text_height), texts, ink)
    if len(legend) == len(paints):
        return legend
    # JPEG dulls a small patch more than a large fill, and some programs make only the fills translucent.
    loose = read_legend(_find_patches(nearest, least <= 3 * FLAT_TOLERANCE, ink.text_height), texts, ink)
    return loose if len(loose) > max(len(legend), not ink.is_rough) else legend


def _find_patches(nearest: Mapping[int, Pixels], is_near: Pixels, text_height: float) -> list[Key]:
    """`nearest` has the mask of the pixels that are nearest to each series' paint."""
    side = 0.4 * text_height + 1
    return [
        Key(series, patch)
        for series, own in nearest.items()
        for patch in components(opened((own & is_near).astype(np.uint8), side, side))
        if 0.7 * patch.height <= patch.width <= MAX_KEY_IN_TEXT_HEIGHTS * text_height
        and 0.45 * text_height <= patch.height <= 2.5 * text_height
    ]


def read_legend(keys: list[Key], texts: list[TextLine], ink: Ink) -> dict[int, LegendEntry]:
    """By series."""
    named = {key: name for key in keys if (name := _name_box(key.box, keys, texts, ink))}

    def company(key: Key) -> tuple[int, int]:
        """Links and logos may share a series' colour, but a legend's keys line up."""
        in_line = {o.series for o in named if abs(o.box.cy - key.box.cy) < 3 or abs(o.box.cx - key.box.cx) < 3}
        return len(in_line), key.box.width

    chosen = {key.series: key for key in sorted(named, key=company)}
    if any(company(key)[0] > 1 for key in chosen.values()):
        chosen = {series: key for series, key in chosen.items() if company(key)[0] > 1}
    readings = read_boxes(ink, [named[key] for key in chosen.values()])
    return {
        key.series: LegendEntry(reading.text, Box.around([key.box, named[key]]).grown(3, 3))
        for key, reading in zip(chosen.values(), readings, strict=True)
        if reading.text and reading.score > MIN_NAME_SCORE
    }


def _name_box(key: Box, keys: list[Key], texts: list[TextLine], ink: Ink) -> Box | None:
    """The detector may take in the key, or run on into the next entry, so the line is cut at both."""
    after = (other.box.x1 for other in keys if other.box.x1 > key.x2 and other.box.y_overlap(key) > 0)
    rim = ink.mask[Box(key.x2, key.y1, key.x2 + key.height // 3, key.y2).slices].any(axis=0)
    zone = Box(key.x2 + 2 + int(np.append(rim, False).argmin()), 0, min(after, default=ink.frame.x2) - 2, ink.frame.y2)
    level = [text for text in texts if text.is_level and abs(text.box.cy - key.cy) < 0.4 * text.height]
    # The tail of a key reads as a letter or a digit, but it touches the key.
    lines = [text.box.clip(zone) for text in level if text.box.x1 > key.x2 or text.box.x2 > key.x2 + text.height]
    line = min((box for box in lines if box.width > 0.5 * ink.text_height), default=None)
    if line is None or line.x1 - key.x2 > MAX_NAME_GAP_IN_TEXT_HEIGHTS * ink.text_height:
        return None
    return line.grown(0, -(line.height // 10))
