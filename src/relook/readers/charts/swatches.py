"""Find a legend from its words: each has a small sample of a colour just before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relook.geometry import Box
from relook.readers.detection import TextLine
from relook.readers.ink import Pixels, commonest_colour, components, difference, opened

MIN_CONTRAST = 28  # levels
MAX_KEY_IN_LINE_HEIGHTS, MAX_GAP_IN_LINE_HEIGHTS = 3.2, 1.1


@dataclass(frozen=True, slots=True, eq=False)
class Swatch:
    name: str
    paint: Pixels
    box: Box
    """Round the sample and its name."""


def find_swatches(texts: Sequence[TextLine], pixels: Pixels) -> list[Swatch]:
    """In reading order. One alone counts only if it is coloured."""
    found = [own for text in texts if text.is_level and (own := _before(text, texts, pixels))]

    def has_company(one: Swatch) -> bool:
        return any(
            np.abs(one.paint.astype(int) - other.paint).max() > MIN_CONTRAST / 2
            and (
                (abs(one.box.x1 - other.box.x1) < one.box.height and one.box.y_overlap(other.box) > -2 * one.box.height)
                or (
                    abs(one.box.cy - other.box.cy) < 0.4 * one.box.height
                    and one.box.x_overlap(other.box) > -6 * one.box.height
                )
            )
            for other in found
        )

    def is_unique(one: Swatch) -> bool:
        """The labelled points of a scatter plot have one colour and many names."""
        return (
            len({own.name for own in found if np.abs(one.paint.astype(int) - own.paint).max() < MIN_CONTRAST / 2}) < 3
        )

    kept = [own for own in found if has_company(own) or (np.ptp(own.paint) > 2 * MIN_CONTRAST and is_unique(own))]
    return sorted(kept, key=lambda own: (sum(other.box.y2 < own.box.cy for other in kept), own.box.x1))


def _before(text: TextLine, texts: Sequence[TextLine], pixels: Pixels) -> Swatch | None:
    """The detector may have taken the sample in with the words."""
    height, name = text.height, text.text.lstrip("•●■▪▲◆—–-_ ")
    zone = Box.rounded(
        text.box.x1 - 4.5 * height, text.box.cy - 0.8 * height, text.box.x1 + 1.2 * height, text.box.cy + 0.8 * height
    )
    zone = zone.clip(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    if not name or zone.height < 3 or zone.width < 3 or not pixels[text.box.slices].size:
        return None
    part, paper = pixels[zone.slices], commonest_colour(pixels[text.box.slices])
    strength = difference(part, paper)
    drawn = (strength > MIN_CONTRAST).view(np.uint8)
    for own in sorted(components(drawn), key=lambda box: -box.x2):
        box, shape = own.moved(zone.x1, zone.y1), drawn[own.slices]
        is_solid = box.height > 0.25 * height and opened(shape, 0.25 * height, 0.25 * height).sum() > 0.7 * shape.sum()
        is_stroke = (
            box.width > 0.8 * height
            and shape[max(0, box.height // 2 - 1) : box.height // 2 + 1].any(axis=0).mean() > 0.9
        )
        is_stroke = is_stroke and min(shape[:, 0].sum(), shape[:, -1].sum()) < 0.4 * height and box.cx < text.box.x1
        fits = own.x1 > 0 < own.y1 and own.y2 < zone.height and box.width <= MAX_KEY_IN_LINE_HEIGHTS * height
        is_level = abs(box.cy - text.box.cy) < 0.25 * height and text.box.x1 - box.x2 < MAX_GAP_IN_LINE_HEIGHTS * height
        is_free = not any(
            t is not text and len(t.text) > 1 and t.box.grown(-round(t.height), 0).holds_centre_of(box) for t in texts
        )
        if (is_solid or is_stroke) and fits and is_level and is_free and box.width > 0.6 * box.height:
            deep = (shape > 0) & (strength[own.slices] >= 0.8 * np.percentile(strength[own.slices][shape > 0], 60))
            inner = part[own.grown(-own.width // 4, -own.height // 4).slices]
            paint = commonest_colour(inner if is_solid and inner.size else part[own.slices][deep])
            if box.x2 < text.box.x1 + 0.2 * height or np.ptp(paint) > MIN_CONTRAST or name != text.text:
                return Swatch(name, paint, Box.around([box, text.box]))
    return None


def name_paints(paints: Sequence[Pixels], swatches: Sequence[Swatch], backdrop: Pixels) -> dict[int, Swatch]:
    """Each swatch names one paint at most. A fill may be a paler, translucent form of its swatch."""

    def cost(paint: Pixels, swatch: Swatch) -> float:
        own, key = (colour.astype(float) - backdrop for colour in (paint, swatch.paint))
        depth = float(np.clip(own @ key / max(key @ key, 1), 0.45, 1.6))
        return float(np.abs(own - depth * key).max() + 45 * abs(np.log(depth)))

    names: dict[int, Swatch] = {}
    pairs = (
        (cost(paint, swatch), at, place) for at, paint in enumerate(paints) for place, swatch in enumerate(swatches)
    )
    for misfit, at, place in sorted(pairs):
        if misfit < 1.6 * MIN_CONTRAST and at not in names and swatches[place] not in names.values():
            names[at] = swatches[place]
    return names
