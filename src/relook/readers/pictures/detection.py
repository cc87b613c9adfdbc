"""Find text that lies among drawings, or at an angle, with the detection network."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures import ocr
from relook.readers.pictures.ink import Pixels, with_margin
from relook.readers.pictures.ocr import LINE_HEIGHT

# The detector finds small chart labels once their capitals are about this tall.
DETECTOR_TEXT_HEIGHT = 14
MAX_DETECTOR_PIXELS = 2_500_000
# The detector loses text that lies at the very edge.
MARGIN_IN_TEXT_HEIGHTS = 1.5
# The detector marks the core of a line. These are the threshold and the growth that it was trained with.
CORE_THRESHOLD, CORE_GROWTH = 0.3, 1.5

Line = tuple[Pixels, Pixels, float]
"""Start, end and height."""


@dataclass(frozen=True, slots=True)
class TextLine:
    """A line of text, at any angle."""

    text: str
    score: float
    box: Box
    start: tuple[float, float]
    end: tuple[float, float]
    """The middles of the line's two ends, in reading order."""
    height: float

    @classmethod
    def level(cls, text: str, score: float, box: Box) -> "TextLine":
        return cls(text, score, box, (box.x1, box.cy), (box.x2, box.cy), box.height)

    def moved(self, dx: int, dy: int) -> "TextLine":
        start, end = ((x + dx, y + dy) for x, y in (self.start, self.end))
        return TextLine(self.text, self.score, self.box.moved(dx, dy), start, end, self.height)

    @property
    def angle(self) -> float:
        """Degrees counter-clockwise from level."""
        return math.degrees(math.atan2(self.start[1] - self.end[1], self.end[0] - self.start[0]))

    @property
    def is_level(self) -> bool:
        return abs(self.angle) < 12


def find_text(pixels: Pixels, text_height: float) -> list[TextLine]:
    """Every line in a picture whose text lies among drawings, or at an angle. One that cannot be read is empty."""
    lines = _parted([_directions(rectangle) for rectangle in _with_upright_joined(_detect(pixels, text_height))])
    candidates = [(number, line) for number, choices in enumerate(lines) for line in choices]
    best: dict[int, TextLine] = {}
    for (number, _), text in zip(candidates, read_along(pixels, [line for _, line in candidates]), strict=True):
        # A line's first direction is the usual one, and a narrow digit reads well enough on its side.
        if number not in best or (text.text and (not best[number].text or _reads_better(text, best[number]))):
            best[number] = text
    return list(best.values())


def read_along(pixels: Pixels, lines: list[Line]) -> list[TextLine]:
    texts = []
    for (start, end, height), read in zip(lines, ocr.recognise([_cut(pixels, *line) for line in lines]), strict=True):
        corners = _corners(start, end, height)
        box = Box.rounded(*corners.min(axis=0), *corners.max(axis=0))
        texts.append(TextLine(read.text, read.score, box, tuple(start.tolist()), tuple(end.tolist()), height))
    return texts


def _parted(lines: list[list[Line]]) -> list[list[Line]]:
    """Level neighbours whose rectangles overlap would both read the letter between them, so each gives up half."""
    level = [choices[0] for choices in lines if abs(choices[0][1][1] - choices[0][0][1]) < 1]
    spans = np.array([(start[0], end[0], start[1], height) for start, end, height in level]).reshape(-1, 4)
    lefts, rights, middles, heights = spans.T
    for (start, end, height), (left, right, middle, _) in zip(level, spans, strict=True):
        beside = np.abs(middles - middle) < 0.3 * np.minimum(heights, height)
        before = beside & (lefts < left) & (left < rights) & (rights < (left + right) / 2)
        after = beside & (rights > right) & (lefts < right) & (lefts > (left + right) / 2)
        start[0], end[0] = (left + rights[before].max(initial=left)) / 2, (right + lefts[after].min(initial=right)) / 2
    return lines


def _reads_better(reading: TextLine, than: TextLine) -> bool:
    return reading.score + 0.05 * min(len(reading.text) - len(than.text), 3) > than.score + 0.05


def _detect(pixels: Pixels, text_height: float) -> list[Pixels]:
    """The four corners of each line."""
    margin = round(MARGIN_IN_TEXT_HEIGHTS * text_height)
    pixels = with_margin(pixels, margin)
    height, width = pixels.shape[:2]
    zoom = min(DETECTOR_TEXT_HEIGHT / text_height, 2.0, math.sqrt(MAX_DETECTOR_PIXELS / (height * width)))
    size = [max(32, round(side * zoom / 32) * 32) for side in (width, height)]
    cores = ocr.run_network("det", cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)[None])[0, 0]
    contours, _ = cv2.findContours((cores > CORE_THRESHOLD).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    rectangles = []
    for contour in contours:
        x, y, box_width, box_height = cv2.boundingRect(contour)
        if min(box_width, box_height) < 3 or cores[y : y + box_height, x : x + box_width].max() < 0.6:
            continue
        _, (a, b), angle = tilted = cv2.minAreaRect(contour)
        # A short word's core is a blob, whose smallest rectangle lies at any angle.
        if (a + 1) * (b + 1) > 0.75 * box_width * box_height or max(a, b) < 1.5 * min(a, b):
            centre, a, b, angle = (x + box_width / 2, y + box_height / 2), box_width, box_height, 0
        else:
            centre, a, b = (tilted[0][0] + 0.5, tilted[0][1] + 0.5), a + 1, b + 1
        growth = CORE_GROWTH * a * b / (a + b)
        corners = cv2.boxPoints((centre, (a + growth, b + growth), angle))
        rectangles.append(corners * [width / size[0], height / size[1]] - margin)
    return rectangles


def _with_upright_joined(rectangles: list[Pixels]) -> list[Pixels]:
    """The detector breaks a line that is printed sideways at its spaces, and often through a bracket."""
    boxes = [Box.rounded(*rectangle.min(axis=0), *rectangle.max(axis=0)) for rectangle in rectangles]
    kept = dict(enumerate(rectangles))
    for at in sorted(kept, key=lambda at: -boxes[at].height):
        while at in kept and (box := boxes[at]).height > 2 * box.width:
            in_line = (n for n in kept if n != at and 0.6 < boxes[n].width / box.width < 1.4)
            near = (n for n in in_line if abs(boxes[n].cx - box.cx) < box.width / 4 > -box.y_overlap(boxes[n]))
            if (other := next(near, None)) is None:
                break
            del kept[other]
            x1, y1, x2, y2 = boxes[at] = Box.around([box, boxes[other]])
            kept[at] = np.array([[x1, y1], [x2, y1], [x2, y2], [x1, y2]], float)
    return list(kept.values())


def _directions(corners: Pixels) -> list[Line]:
    """The ways that a rectangle may be read, the likeliest first."""
    centre = corners.mean(axis=0)
    long, short = sorted([corners[1] - corners[0], corners[2] - corners[1]], key=lambda side: -np.hypot(*side))

    def line(along: Pixels, across: Pixels) -> Line:
        return centre - along / 2, centre + along / 2, float(np.hypot(*across))

    if abs(long[0]) > 0.15 * abs(long[1]):
        return [line(long * np.sign(long[0]), short)]
    upward = long * -np.sign(long[1])
    level = [line(short * np.sign(short[0]), long)] if np.hypot(*long) < 2.2 * np.hypot(*short) else []
    return [*level, line(upward, short), line(-upward, short)]


def _corners(start: Pixels, end: Pixels, height: float) -> Pixels:
    along = (end - start) / np.hypot(*(end - start))
    down = np.array([-along[1], along[0]]) * height / 2
    return np.array([start - down, end - down, end + down, start + down], dtype=np.float32)


def _cut(pixels: Pixels, start: Pixels, end: Pixels, height: float) -> Pixels:
    width = max(round(float(np.hypot(*(end - start))) * LINE_HEIGHT / height), 1)
    target = np.array([[0, 0], [width, 0], [width, LINE_HEIGHT]], dtype=np.float32)
    warp = cv2.getAffineTransform(_corners(start, end, height)[:3] - 0.5, target - 0.5)
    return cv2.warpAffine(pixels, warp, (width, LINE_HEIGHT), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
