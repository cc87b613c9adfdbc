"""Tools that find the objects in a picture, and choose one for the other tools to look at."""

import re
from collections.abc import Sequence
from functools import cache

from relook.errors import InputError
from relook.geometry import Box, Region
from relook.models.names import has_local
from relook.seek.files import shipped
from relook.seek.memory import Action, Memory, Object, ToolResult
from relook.seek.tools.insets import find_insets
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


def detect_objects() -> Tool:
    return Tool(
        name="detect_objects",
        description="List the objects in the picture, numbered, with their labels and places.",
        takes="the kinds of thing to look for, parted by commas; or nothing, for any",
        input_is_optional=True,
        looks=False,
        run=_detect,
        prepare=_load_detector,
    )


def select_object() -> Tool:
    return Tool(
        name="select_object",
        description="Crop to one object, so that the tools after this one look at it alone.",
        takes=f"a detected object's number, or a part of the picture ({', '.join(SIDES)})",
        looks=False,
        run=_select,
    )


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
    boxes = tuple(thing.box for thing in objects)
    return ToolResult(
        "\n".join(lines), basis="picture", objects=tuple(objects), boxes=boxes, image=marked(picture, numbered)
    )


def _whereabouts(box: Box, size: tuple[int, int]) -> str:
    across = ("left", "", "right")[(box.cx > 0.4 * size[0]) + (box.cx > 0.6 * size[0])]
    down = ("top", "", "bottom")[(box.cy > size[1] / 3) + (box.cy > 2 * size[1] / 3)]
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
