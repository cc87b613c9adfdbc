"""Undo skew and perspective, from the way that lines of text, rules and the page's edges run."""

import math
from collections.abc import Callable
from itertools import product

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import MIN_INK_CONTRAST, Pixels, colour_codes, page_colour

MAX_SKEW_DEGREES = 20
# One side of a photographed page may look this much longer, and the other this much shorter, than its middle.
MAX_TAPER = 0.25
MAX_SHEAR = 0.2
MAX_GROWTH = 3
MIN_POINTS, SAMPLED_POINTS = 100, 12_000
# A letter or a word is thinner than this share of the picture, and its outline fills this much of its box.
MAX_LETTER_SHARE, MIN_LETTER_FILL = 0.06, 0.35
WORKING_SIDE = 1400
# A correction must line the edges up this much better than none does.
MIN_GAIN, CHANCE_GAIN = 1.1, 3.0
# A picture that lines up this much better than with any small correction is straight, and needs no search.
CLEAR_PEAK = 1.6
LIGHT_SAMPLES = 128  # along each side
PAGE_EDGE_BLUR = 4  # pixels


def straightened(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """Level the rows, set the columns upright, and cut off any desk. Return the homography too."""
    is_screenshot = _is_screenshot(pixels)
    warp = np.eye(3)
    if not is_screenshot and (corners := _page_corners(pixels)) is not None:
        pixels, warp = _cut_out(pixels, corners)
    rest = _find_warp(pixels, is_screenshot)
    if rest is None:
        return pixels, warp
    height, width = pixels.shape[:2]
    frame = cv2.perspectiveTransform(np.array([[(0, 0), (width, 0), (width, height), (0, height)]], float), rest)[0]
    area = Box.rounded(*frame.min(axis=0), *frame.max(axis=0))
    # A thin strip lines up with almost any taper, which may carry its corners off to the horizon.
    if not cv2.isContourConvex(frame.astype(np.float32)) or area.area > MAX_GROWTH * max(width, height) ** 2:
        return pixels, warp
    rest = np.array([[1, 0, -area.x1], [0, 1, -area.y1], [0, 0, 1]]) @ rest
    size, paper = (area.width, area.height), page_colour(pixels).tolist()
    level = cv2.warpPerspective(pixels, rest, size, flags=cv2.INTER_CUBIC, borderValue=paper)
    return level if is_screenshot else _lit_to_its_corners(level, pixels, rest), rest @ warp


def _lit_to_its_corners(level: Pixels, pixels: Pixels, warp: Pixels) -> Pixels:
    """The new corners carry on the paper beside them. Against plain paper, the edge of a shadow would read as ink."""
    size = level.shape[1], level.shape[0]
    small = cv2.resize(pixels, (LIGHT_SAMPLES, LIGHT_SAMPLES), interpolation=cv2.INTER_NEAREST)
    light = cv2.resize(cv2.medianBlur(small, LIGHT_SAMPLES // 8 + 1), pixels.shape[1::-1])
    within = cv2.warpPerspective(np.ones(pixels.shape[:2], np.uint8), warp, size, flags=cv2.INTER_NEAREST)
    beyond = cv2.warpPerspective(light, warp, size, borderMode=cv2.BORDER_REPLICATE)
    return cv2.copyTo(level, cv2.erode(within, np.ones((5, 5), np.uint8)), beyond)


def _find_warp(pixels: Pixels, is_screenshot: bool) -> Pixels | None:
    shrink = min(1.0, WORKING_SIDE / math.sqrt(pixels.shape[0] * pixels.shape[1]))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    grey = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA) if shrink < 1 else grey
    level, upright = _edge_points(grey, 0, 1), _edge_points(grey, 1, 0)
    if min(level.shape[1], upright.shape[1]) < MIN_POINTS:
        return None
    height, width = grey.shape

    def rows(slope: float, taper: float) -> Pixels:
        return np.array([[1, slope, 0], [-slope, 1, 0], [2 * taper / width, 0, 1]])

    def columns(shear: float, taper: float) -> Pixels:
        return np.array([[1, -shear, 0], [0, 1, 0], [0, 2 * taper / height, 1]])

    slope = math.tan(math.radians(MAX_SKEW_DEGREES))
    first = _best(lambda *guess: _sharpness(rows(*guess), level, 1), slope, width, height)
    if first and not _suits_letters(rows(*first), grey, 1):
        first = None
    if first is None and is_screenshot:
        return None
    levelled = rows(*(first or (0, 0)))
    second = _best(lambda *guess: _sharpness(columns(*guess) @ levelled, upright, 0), MAX_SHEAR, height, width)
    if first is None and (second is None or not _suits_letters(columns(*second), grey, 0)):
        return None
    centred = np.array([[shrink, 0, -width / 2], [0, shrink, -height / 2], [0, 0, 1]])
    warp: Pixels = np.diag([1 / shrink, 1 / shrink, 1]) @ columns(*(second or (0, 0))) @ levelled @ centred
    return warp


def _suits_letters(warp: Pixels, grey: Pixels, axis: int) -> bool:
    """The slices of a pie and the lines of a plot slant on a level page, so small marks must line up better too."""
    outlines = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > MIN_INK_CONTRAST
    _, labels, stats, _ = cv2.connectedComponentsWithStats(outlines.view(np.uint8))
    is_small: Pixels = stats[:, 2:4].min(axis=1) < MAX_LETTER_SHARE * max(grey.shape)
    is_small &= stats[:, 4] > MIN_LETTER_FILL * stats[:, 2] * stats[:, 3]
    points = _edge_points(grey, 1 - axis, axis, is_small.take(labels.astype(np.intp)))
    if points.shape[1] < MIN_POINTS:
        return True
    # A few words can always be lined up a little better by chance.
    gain = max(MIN_GAIN, 1 + CHANCE_GAIN / math.sqrt(is_small.sum()))
    return _sharpness(warp, points, axis) > gain * _sharpness(np.eye(3), points, axis)


def _is_screenshot(pixels: Pixels) -> bool:
    """Only a program fills a third of a picture with exactly one colour."""
    sample = colour_codes(pixels[::5, ::5].reshape(-1, 3), 8)
    return bool(np.unique(sample, return_counts=True)[1].max() > len(sample) / 3)


def _edge_points(grey: Pixels, dx: int, dy: int, among: Pixels | bool = True) -> Pixels:
    """A sample of the pixels on edges that face one way: x, y and 1 about the centre."""
    step = cv2.Sobel(grey, cv2.CV_16S, dx, dy)
    places = np.flatnonzero((np.abs(step) > 2.5 * MIN_INK_CONTRAST) & among)
    chance = np.random.default_rng(0)
    places = places[chance.integers(len(places), size=SAMPLED_POINTS)] if len(places) > SAMPLED_POINTS else places
    ys, xs = np.divmod(places, grey.shape[1])
    # Whole pixels would line up perfectly at no correction, whatever the picture shows.
    xs, ys = xs + chance.random(len(xs)) - grey.shape[1] / 2, ys + chance.random(len(ys)) - grey.shape[0] / 2
    return np.array([xs, ys, np.ones(len(xs))], np.float32)


def _sharpness(warp: Pixels, points: Pixels, axis: int) -> float:
    """Measure how tightly the points gather on lines across this axis."""
    depths = warp[2].astype(np.float32) @ points
    if depths.min() < 1 - 2.5 * MAX_TAPER:  # points near the horizon would spread without bound
        return 0.0
    places = (warp[axis].astype(np.float32) @ points) / depths
    bins = (places - places.min()).astype(np.int32)
    counts = np.convolve(np.bincount(bins), [1, 2, 1]) / 4
    # Less the broad shape, which a mere squeeze would raise.
    detail = counts - cv2.blur(counts[None], (41, 1), borderType=cv2.BORDER_CONSTANT)[0]
    return float(detail @ detail) * float(places.std())


def _best(score: Callable[[float, float], float], slope: float, along: int, across: int) -> tuple[float, float] | None:
    """Search, coarsely and then finely, for the best slope and taper. Return None if they gain too little."""
    # Steps that move the picture's far corner by a few pixels, so that no peak is stepped over.
    slope_step, taper_step = 8 / along, 12 / across
    slopes = np.arange(-(slope // slope_step), slope // slope_step + 1) * slope_step
    tapers = np.arange(-(MAX_TAPER // taper_step), MAX_TAPER // taper_step + 1) * taper_step
    plain = score(0, 0)
    nearby = [(2 * slope_step, 0), (-2 * slope_step, 0), (0, 2 * taper_step), (0, -2 * taper_step)]
    if plain > CLEAR_PEAK * max(score(*guess) for guess in nearby):
        return None
    scores = [score(guess, 0) for guess in slopes]
    starts = slopes[np.argsort(scores)[-4:]]
    best = max(product(starts, tapers), key=lambda guess: score(*guess))
    best = max(((guess, best[1]) for guess in slopes), key=lambda guess: score(*guess))
    for fineness in (1, 2, 4, 8):
        around = product((-slope_step, 0, slope_step), (-taper_step, 0, taper_step))
        guesses = [(best[0] + a / fineness, best[1] + b / fineness) for a, b in around]
        best = max(guesses, key=lambda guess: score(*guess))
    return (float(best[0]), float(best[1])) if score(*best) > MIN_GAIN * plain else None


def _cut_out(pixels: Pixels, corners: Pixels) -> tuple[Pixels, Pixels]:
    top, right, bottom, left = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)
    width, height, edge = round(max(top, bottom)), round(max(left, right)), PAGE_EDGE_BLUR
    target = np.array([(-edge, -edge), (width + edge, -edge), (width + edge, height + edge), (-edge, height + edge)])
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), target.astype(np.float32))
    return cv2.warpPerspective(pixels, warp, (width, height), flags=cv2.INTER_CUBIC), warp


def _page_corners(pixels: Pixels) -> Pixels | None:
    """Find the corners of a light sheet that lies whole on a darker ground, clockwise from its top left."""
    grey = cv2.medianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), 5)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    contours, _ = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return None
    sheet = cv2.convexHull(max(contours, key=cv2.contourArea))
    corners = cv2.approxPolyDP(sheet, 0.01 * cv2.arcLength(sheet, True), True)[:, 0]
    if len(corners) != 4 or not 0.25 < cv2.contourArea(corners) / grey.size < 0.98:
        return None
    ground = cv2.erode(cv2.fillConvexPoly(np.ones_like(light), corners, 0), np.ones((15, 15), np.uint8)).astype(bool)
    # A dark header band, or a shadow, is still the page, and has marks on it.
    marked = np.abs(cv2.Laplacian(grey, cv2.CV_16S)) > MIN_INK_CONTRAST
    if not ground.any() or marked[ground].mean() > 0.003:
        return None
    offsets = corners - corners.mean(axis=0)
    ordered: Pixels = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))].astype(float)
    return ordered
