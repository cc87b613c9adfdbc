"""Each point's value: the number printed by it where that agrees with its height, or else its height."""

from dataclasses import dataclass

from relook.readers.charts.numerals import rounded, rounding_of, value_of
from relook.readers.charts.scale import Scale, fit_scale
from relook.readers.detection import TextLine

# From a point to the nearest edge of its number.
MAX_VALUE_GAP_IN_LINE_HEIGHTS = 1.4
SLACK_IN_PIXELS = 3.0


@dataclass(frozen=True, slots=True)
class Point:
    series: int
    x: float
    y: float


def printed_near(points: list[Point], texts: list[TextLine]) -> list[tuple[Point, TextLine]]:
    """Each pair of a point and a number that may be its own, the closest first."""
    pairs = []
    for text in (text for text in texts if value_of(text.text) is not None):
        box = text.box
        for point in points:
            across, up = abs(point.x - box.cx), abs(point.y - box.cy)
            is_over = across < 0.5 * box.width + 0.2 * text.height
            if max(up - box.height / 2, 0) < MAX_VALUE_GAP_IN_LINE_HEIGHTS * text.height and (
                is_over or (across - box.width / 2 < text.height and up < text.height)
            ):
                pairs.append((2 * across + up, point, text))
    return [(point, text) for _, point, text in sorted(pairs, key=lambda pair: pair[0])]


def scale_from_printed(pairs: list[tuple[Point, TextLine]]) -> tuple[Scale | None, int]:
    """The scale that most of the printed values agree on, and how many do."""
    nearest = {text: point for point, text in reversed(pairs)}
    scale, fits = fit_scale([(point.y, value_of(text.text) or 0) for text, point in nearest.items()], 2.0, up=-1)
    return (scale, len(fits)) if len(fits) >= max(3, 0.5 * len(nearest)) else (None, 0)


def read_values(points: list[Point], pairs: list[tuple[Point, TextLine]], scale: Scale) -> dict[Point, str]:
    def miss(point: Point, text: TextLine) -> float:
        """In pixels, beyond what rounding explains."""
        off = abs((value_of(text.text) or 0) - scale.value(point.y)) - rounding_of(text.text)
        return max(off, 0) / max(scale.per_pixel(point.y), 1e-12)

    def cost(pair: tuple[Point, TextLine]) -> float:
        return miss(*pair) + 0.3 * abs(pair[0].x - pair[1].box.cx)

    printed: dict[Point, TextLine] = {}
    for point, text in sorted(pairs, key=cost):
        if miss(point, text) <= SLACK_IN_PIXELS and point not in printed and text not in printed.values():
            printed[point] = text
    measured = rounded([(scale.value(point.y), scale.per_pixel(point.y)) for point in points])
    return dict(zip(points, measured, strict=True)) | {point: text.text for point, text in printed.items()}
