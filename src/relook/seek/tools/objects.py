"""Tools that find the objects in a picture, and choose one for the other tools to look at."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from relook.errors import InputError
from relook.geometry import Box, Region
from relook.models.names import has_local
from relook.seek.files import shipped
from relook.seek.memory import Action, Memory, Object, ToolResult
from relook.seek.tools.marks import marked
from relook.seek.tools.tool import Tool

# Each as shares of the width and height.
SIDES = {
    "left": (0, 0, 0.5, 1),
    "right": (0.5, 0, 1, 1),
    "top": (0, 0, 1, 0.5),
    "bottom": (0, 0.5, 1, 1),
    "middle": (0.25, 0, 0.75, 1),
}
# A thing is known better with a little of its setting.
MARGIN_SHARE = 0.1
MAX_NAMES = 10

# The rest are for finding inset pictures.
LONGEST_SIDE_FOR_INSETS = 1200
# An edge within a photo is soft, or leans. Where two photos meet, most rows step at the very same pixel.
MIN_SHARE_OF_STEPS = 0.5
MIN_STEP, STEP_OVER_NEIGHBOURS = 6, 1.5
MIN_SHARE_OF_SIDE = 1 / 8
MIN_CONTRAST = 4


def _load_detector() -> None:
    if has_local():
        from relook.models.local.detector import detector

        detector()


@cache
def _common_things() -> list[str]:
    return [name.strip() for name in shipped("things.txt").read_text(encoding="utf-8").split(",")]


def _detect(action: Action, memory: Memory) -> ToolResult:
    picture = memory.picture
    objects = [Object("inset picture", box, is_inset=True) for box in find_insets(picture)]
    if has_local():
        from relook.models.local.detector import detector

        names = [name.strip() for name in action.input.split(",") if name.strip()][:MAX_NAMES] or _common_things()
        objects += [Object(found.label, found.box) for found in detector().detect(picture, names)]
    if not objects:
        cause = "Nothing was detected" if has_local() else "No detector is installed"
        return ToolResult(f"{cause}. A part of the picture can still be selected.", basis="picture")
    lines = [f"{n}. {o.label}, {_whereabouts(o.box, picture.size)}, {list(o.box)}" for n, o in enumerate(objects, 1)]
    numbered = [Region(f"{n} {'' if o.is_inset else o.label}", o.box) for n, o in enumerate(objects, 1)]
    boxes, image = tuple(thing.box for thing in objects), marked(picture, numbered)
    return ToolResult("\n".join(lines), basis="picture", objects=tuple(objects), boxes=boxes, image=image)


def _whereabouts(box: Box, size: tuple[int, int]) -> str:
    across = "right" if box.cx > 0.6 * size[0] else "left" if box.cx <= 0.4 * size[0] else ""
    down = "bottom" if box.cy > 2 * size[1] / 3 else "top" if box.cy <= size[1] / 3 else ""
    return f"{down} {across}".strip() or "middle"


def _select(action: Action, memory: Memory) -> ToolResult:
    chosen = _named(action.input, memory.objects, Box(0, 0, *memory.picture.size))
    text = f"Now looking at {chosen.label}, {list(chosen.box)}."
    return ToolResult(text, basis="picture", chosen=chosen, boxes=(chosen.box,), image=marked(memory.picture, [chosen]))


def _named(name: str, objects: Sequence[Object], frame: Box) -> Region:
    name = name.strip().casefold()
    number = re.search(r"[0-9]{1,3}", name)
    labelled = [place for place, thing in enumerate(objects) if thing.label.casefold() == name]
    place = int(number[0]) - 1 if number else labelled[0] if labelled else -1
    if 0 <= place < len(objects):
        thing = objects[place]
        margin = 0 if thing.is_inset else MARGIN_SHARE
        # The margin stops at the edge of the inset picture that the thing is in.
        frame = next((o.box for o in objects if o.is_inset and o.box.holds_centre_of(thing.box)), frame)
        box = thing.box.grown(round(margin * thing.box.width), round(margin * thing.box.height)).clip(frame)
        return Region(f"{thing.label} {place + 1}", box)
    if not number and (side := next((side for side in SIDES if side in name), None)):
        edges = zip(SIDES[side], (frame.width, frame.height) * 2, strict=True)
        if (box := Box.rounded(*(share * length for share, length in edges))).area:
            return Region(f"the {side}", box)
    numbers = f"a number from 1 to {len(objects)}, or " if objects else ""
    raise InputError(f"there is no object '{name}'. Give {numbers}one of {', '.join(SIDES)}")


def find_insets(picture: Image) -> list[Box]:
    """Find the pictures that were pasted together to make this one, in reading order. A single picture has none."""
    factor = -(-max(picture.size) // LONGEST_SIDE_FOR_INSETS)
    pixels = np.asarray(picture, np.int16)[::factor, ::factor]
    whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
    boxes = [box for row in _rows(pixels, whole) for column in _columns(pixels, row) for box in _rows(pixels, column)]
    boxes = [box for box in boxes if pixels[box.grown(-2, -2).slices].std(axis=(0, 1)).max() >= MIN_CONTRAST]
    frame = Box(0, 0, *picture.size)
    return [Box(*(edge * factor for edge in box)).clip(frame) for box in boxes] if len(boxes) > 1 else []


def _rows(pixels: NDArray[np.int16], box: Box) -> list[Box]:
    return [found.transposed() for found in _columns(pixels.transpose(1, 0, 2), box.transposed())]


def _columns(pixels: NDArray[np.int16], box: Box) -> list[Box]:
    if min(box.width, box.height) < 32:
        return [box] if min(box.width, box.height) > 4 else []
    steps = np.abs(np.diff(pixels[box.slices], axis=1)).sum(axis=2)
    neighbours = np.maximum(steps[:, :-4], steps[:, 4:])
    shares = (steps[:, 2:-2] > STEP_OVER_NEIGHBOURS * neighbours + MIN_STEP).mean(axis=0)
    edges = [0, *(np.flatnonzero(shares >= MIN_SHARE_OF_STEPS) + 3).tolist(), box.width]
    wide = [(left, right) for left, right in pairwise(edges) if right - left >= MIN_SHARE_OF_SIDE * box.width]
    return [box._replace(x1=box.x1 + left, x2=box.x1 + right) for left, right in wide] if len(wide) > 1 else [box]


DETECT_OBJECTS = Tool(
    name="detect_objects",
    description="List the objects in the picture, numbered, with their labels and places.",
    takes="the kinds of thing to look for, parted by commas; or nothing, for any",
    input_is_optional=True,
    looks=False,
    run=_detect,
    prepare=_load_detector,
)
SELECT_OBJECT = Tool(
    name="select_object",
    description="Crop to one object, so that the tools after this one look at it alone.",
    takes=f"a detected object's number, or a part of the picture ({', '.join(SIDES)})",
    looks=False,
    run=_select,
)
