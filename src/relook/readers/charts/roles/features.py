"""What the network sees of a picture: the shape and place of each line of text, and how much is drawn around it.

It never sees the words themselves. Lengths are in line heights, so a picture's size does not matter.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from relook.readers.charts.numerals import form_of, value_of
from relook.readers.pictures.detection import TextLine
from relook.readers.pictures.ink import Pixels
from relook.text.dates import is_year

# The edges of the strips that are looked at on each side of a line, in line heights. The first lies within the line.
STRIPS = np.array([-0.7, 0, 0.7, 1.6, 4, 9, 20], np.float32)
CORNERS = (4, 14)
# The drawing is summed in square cells, this many to a line's height.
CELLS_A_LINE = 4
MIN_STEP, MIN_COLOUR_SPREAD = 14, 36  # levels
CHANNELS = 5
SURROUNDINGS = CHANNELS * (1 + 4 * (len(STRIPS) - 1) + 4 * len(CORNERS))
PAIR_FEATURES = 27
MIN_DRAWING_IN_LINE_HEIGHTS = 3

_SHAPES = tuple(
    map(
        re.compile,
        (r"%", r"[$€£¥]", r":", r"\(", r"[.?]$", r"^\(?[a-z]\)", r"\d[-/:]\d", r"(19|20)\d\d", r"^[A-Z]", r"\d[.,]\d"),
    )
)


@dataclass(frozen=True, slots=True)
class Features:
    lines: Pixels
    """A row for each line. Its last `SURROUNDINGS` columns are about the drawing."""
    places: Pixels
    """For each line, what `pair_features` compares: its box, height, angle, form, text, number, drawing and colour."""


def features_of(texts: Sequence[TextLine], pixels: Pixels) -> Features:
    unit = float(np.median([text.height for text in texts]))
    boxes = np.array([text.box for text in texts], np.float32)
    values = np.array([value_of(text.text) for text in texts], float)
    forms, words = [form_of(text.text) for text in texts], [text.text for text in texts]
    facts = [(t.height / unit, t.angle / 90, forms.index(forms[at]), words.index(t.text)) for at, t in enumerate(texts)]
    colours = [_ink_colour(text, pixels) / 255 for text in texts]
    planes = _planes(texts, unit, pixels)
    zoom = np.tile(np.divide(planes[0].shape, pixels.shape[:2])[::-1], 2)
    drawings = _nearest_drawings(boxes * zoom, planes)
    places = np.column_stack([boxes / unit, facts, np.arcsinh(values), drawings, colours]).astype(np.float32)
    shapes = [_shape(text, value, unit) for text, value in zip(texts, values, strict=True)]
    lines = np.column_stack([shapes, _ranks(boxes / unit, values), _surroundings(_zones(boxes, unit) * zoom, planes)])
    return Features(lines.astype(np.float32), places)


def _ink_colour(text: TextLine, pixels: Pixels) -> Pixels:
    colours = pixels[text.box.slices].reshape(-1, 3).astype(np.float32)
    if not len(colours):
        return np.zeros(3)
    colour: Pixels = colours[np.abs(colours - colours.mean(axis=0)).sum(axis=1).argmax()]
    return colour


def _shape(line: TextLine, value: float, unit: float) -> list[float]:
    text, is_number = line.text, not np.isnan(value)
    length, angle = max(len(text), 1), abs(line.angle)
    figures = len(re.sub(r"\D", "", text).strip("0"))
    return [
        np.log(length) / 2,
        np.log1p(text.count(" ")),
        *(sum(map(test, text)) / length for test in (str.isdigit, str.isalpha, str.isupper)),
        *(bool(pattern.search(text)) for pattern in _SHAPES),
        is_number,
        is_number and is_year(value),
        is_number and figures <= 1,
        is_number and figures <= 2,
        is_number and text.rstrip("%kKMB")[-1:] in "05",
        value == 0,
        value < 0,
        2 * np.log(max(line.height, 1) / unit),
        np.log(max(line.box.width, line.box.height, 1) / max(line.height, 1)) / 2,
        angle < 12,
        12 <= angle < 78,
        angle >= 78,
    ]


def _ranks(boxes: Pixels, values: Pixels) -> Pixels:
    """For each edge and middle, count the lines that share it, and test whether the nearest make an even scale."""
    x1, y1, x2, y2 = boxes.T
    xs, ys, every = (x1 + x2) / 2, (y1 + y2) / 2, np.arange(len(boxes))
    columns = []
    for edge, along in ((x1, ys), (xs, ys), (x2, ys), (y1, xs), (ys, xs)):
        is_in_line = (np.abs(edge[:, None] - edge) < 0.35) & (every[:, None] != every)
        distances = np.where(is_in_line, np.abs(along[:, None] - along), 1e4)
        first, second = np.argsort(distances, axis=1)[:, [0, min(1, len(boxes) - 1)]].T
        near, far = along[first] - along, along[second] - along
        has_two = distances[every, second] < 1e4
        with np.errstate(all="ignore"):
            ratios = far / near
            is_even = has_two & ((np.abs(ratios + 1) < 0.08) | (np.abs(ratios - 2) < 0.12))
            is_scale = has_two & (np.abs((values[second] - values) / (values[first] - values) - ratios) < 0.1)
        columns += [np.log1p(is_in_line.sum(axis=1)) / 2, is_even, is_scale]
    return np.column_stack(columns)


def _planes(texts: Sequence[TextLine], unit: float, pixels: Pixels) -> list[Pixels]:
    """Measure each cell's lightness, and its shares of colour and of edges that run each way."""
    red, green, blue = cv2.split(pixels)
    high, low = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    light = cv2.addWeighted(high, 0.5, low, 0.5, 0)
    across, down = (
        cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones(shape, np.uint8)) > MIN_STEP for shape in ((1, 2), (2, 1))
    )
    for text in texts:
        if text.is_level or abs(text.angle) > 78:
            across[text.box.slices] = down[text.box.slices] = False
    masks = (cv2.subtract(high, low) > MIN_COLOUR_SPREAD, across & ~down, down & ~across, across & down)
    size = [max(2, round(side * min(1, CELLS_A_LINE / unit))) for side in pixels.shape[1::-1]]
    planes = [*(mask.view(np.uint8) * np.uint8(255) for mask in masks), light]
    return [cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in planes]


def _nearest_drawings(boxes: Pixels, planes: Sequence[Pixels]) -> Pixels:
    """Give each line the number of the nearest large piece of connected edges."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.max(cv2.max(planes[1], planes[2]), planes[3]))
    is_large = stats[:, 2:4].max(axis=1) > MIN_DRAWING_IN_LINE_HEIGHTS * CELLS_A_LINE
    is_large[0] = False
    _, nearest = cv2.distanceTransformWithLabels((~is_large[labels]).view(np.uint8), cv2.DIST_L2, 3)
    xs, ys = ((boxes[:, :2] + boxes[:, 2:]) / 2).astype(int).clip(0, np.array(labels.shape[::-1]) - 1).T
    numbers: Pixels = nearest[ys, xs]
    return numbers


def _surroundings(zones: Pixels, planes: Sequence[Pixels]) -> Pixels:
    """The mean of each plane in each strip and corner. Lightness is compared with that of the line itself."""
    sums, size = np.dstack([cv2.integral(plane) for plane in planes]), planes[0].shape[::-1]
    x1, y1, x2, y2 = np.rint(zones).clip(0, np.tile(size, 2)).astype(int).transpose(2, 1, 0)
    areas = ((x2 - x1) * (y2 - y1))[..., None]
    means = (sums[y2, x2] - sums[y1, x2] - sums[y2, x1] + sums[y1, x1]) / (255 * areas.clip(1))
    means[..., -1] = np.abs(means[..., -1] - means[:, :1, -1]) * (areas[..., 0] > 0)
    shares: Pixels = np.sqrt(means.clip(0)).reshape(len(means), -1)
    return shares


def _zones(boxes: Pixels, unit: float) -> Pixels:
    x1, y1, x2, y2 = boxes.T
    zones = [(x1, y1, x2, y2)]
    for near, far in zip(STRIPS[:-1] * unit, STRIPS[1:] * unit, strict=True):
        zones += [(x1 - far, y1, x1 - near, y2), (x2 + near, y1, x2 + far, y2)]
        zones += [(x1, y1 - far, x2, y1 - near), (x1, y2 + near, x2, y2 + far)]
    for reach in np.multiply(CORNERS, unit):
        columns, rows = ((x1 - reach, x1), (x2, x2 + reach)), ((y1 - reach, y1), (y2, y2 + reach))
        zones += [(left, top, right, bottom) for left, right in columns for top, bottom in rows]
    return np.array(zones).transpose(0, 2, 1)


def pair_features(places: Pixels) -> Pixels:
    """Describe how each line stands to each other one. `places` may have a leading axis of pictures."""
    sides = np.moveaxis(places, -1, 0)
    x1, y1, x2, y2, height, angle, form, word, value, drawing, *colour = sides[..., None, :] - sides[..., :, None]
    across, down = (x1 + x2) / 2, (y1 + y2) / 2
    widths, heights = sides[2] - sides[0], sides[3] - sides[1]
    gaps = [np.abs(d) - (side[..., None] + side[..., None, :]) / 2 for d, side in ((across, widths), (down, heights))]
    columns = [
        *(np.arcsinh(shift) / 3 for shift in (across, down, x1, x2, *gaps)),
        *(np.tanh(shift / 16) for shift in (across, down)),
        *(np.tanh(2 * gap) for gap in gaps),
        *(1 / (1 + 12 * shift * shift) for shift in (x1, across, x2, y1, down, y2)),
        1 / (1 + np.maximum(*gaps).clip(0)),
        np.tanh(across),
        np.tanh(down),
        np.tanh(2 * height),
        np.abs(height).clip(0, 1),
        np.abs(angle),
        form == 0,
        word == 0,
        np.sign(np.nan_to_num(value)),
        sum(map(np.abs, colour)) / 2,
        drawing == 0,
    ]
    return np.stack(columns, axis=-1, dtype=np.float32)
