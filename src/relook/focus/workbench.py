"""What the model's code works on: the pictures, the tools that make more of them, and the cells."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from itertools import chain
from typing import Any, Self, get_args

from PIL.Image import Image

from relook.document.layout import Data, unique_labels
from relook.errors import InputError
from relook.focus import edits
from relook.focus.edits import Focus, crop_to_focus, enlarged
from relook.focus.habits import adapt
from relook.focus.sandbox import Output, Sandbox
from relook.focus.scenes import NO_PAGE, Scene, Shelf
from relook.focus.targets import CORNERS, Target, UnknownLabelError, as_box, choose
from relook.geometry import Box, Region
from relook.text.cells import read_values
from relook.text.numbers import parse_quantity
from relook.trace.answer import Step

# Longer text is not one number.
MAX_NUMBER_LENGTH = 200
MAX_CODE_LENGTH = 20_000
MAX_LABELS = 5000
MAX_PICTURES_AN_ACTION, MAX_PICTURES_A_RUN = 10, 30
MAX_PIXELS_A_RUN = 400_000_000
MAX_DISPLAYED, MAX_VISITS_AN_ACTION, MAX_LABELS_TOLD = 4, 20, 60
SHELF_TOOLS = ("search", "find", "read", "look_at", "thumbnails", "load_table")

_EFFECTS: dict[edits.Effect, str] = {
    edits.highlight: "Highlighted",
    edits.mask: "Masked all but",
    edits.draw: "Drew a box around",
}
EDIT_TOOLS: dict[str, tuple[Target, edits.Effect]] = {
    f"focus_on_{target}_with_{effect.__name__}": (target, effect) for target in get_args(Target) for effect in _EFFECTS
}


@dataclass(frozen=True, slots=True)
class View:
    """A picture that the code holds. The canvas keeps the original's size, so boxes still fit after a zoom."""

    scene: Scene
    canvas: Image
    focus: Focus = field(default_factory=dict)
    """The regions that the edits so far have chosen."""
    window: Box | Focus | None = None
    """What a zoom shows of the canvas."""


@dataclass(frozen=True, slots=True)
class Observation:
    """What came of one action."""

    steps: tuple[Step, ...] = ()
    shown: tuple[View, ...] = ()
    output: Output = field(default_factory=Output)


class Workbench:
    def __init__(self, scene: Scene, *, faithful: bool, edit: str | None = None, shelf: Shelf | None = None) -> None:
        """With `edit`, every tool makes that one kind of edit, whichever is called."""
        self.picture, self.layout, self.targets = scene.picture, scene.layout, scene.targets
        self.faithful, self.edit, self.shelf = faithful, edit, shelf
        self.can_zoom = not (faithful or edit)
        self.has_table = scene.layout.data is not None and not faithful
        self._tools = [*EDIT_TOOLS, *(["zoom"] if self.can_zoom else []), *(["mark"] if shelf else [])]
        self._views = [View(scene, scene.picture)]
        self._steps: list[Step] = []
        self._shown: list[int] = []
        ways_out = self._use, self._browse, self._display, self._number
        self._sandbox = Sandbox({method.__name__: method for method in ways_out})
        self._is_set_up, self._visits = False, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.close()

    def run(self, code: str) -> Observation:
        """Never raises for a fault in the code: the error is part of the observation."""
        self._steps, self._shown, self._visits = [], [], 0
        output = self._execute(code)
        if any(step.image for step in self._steps) and not self._shown and not output.error:
            self._shown = [len(self._views) - 1]  # the model forgot to display it
        if output.printed or output.error or not self._steps:
            said = "\n".join(filter(None, [output.printed, output.error])) or "The code ran and printed nothing."
            self._steps.append(Step(tool="python", input=code, observation=said))
        return Observation(tuple(self._steps), tuple(self._views[handle] for handle in self._shown), output)

    def render(self, view: View) -> Image:
        if view.window is None:
            return view.canvas
        if isinstance(view.window, Box):
            return enlarged(view.canvas.crop(view.window))
        return enlarged(crop_to_focus(view.canvas, view.window, view.scene.targets))

    def _execute(self, code: str) -> Output:
        if len(code) > MAX_CODE_LENGTH:
            return Output(error=f"The code is over the limit of {MAX_CODE_LENGTH} characters.")
        try:
            code = adapt(code, [*self._tools, *SHELF_TOOLS, "display", "Image"])
        except InputError as error:
            return Output(error=str(error))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return Output(error=f"SyntaxError: {error}")
        if not self._is_set_up and (ready := self._set_up()).error:
            return ready
        return self._sandbox.run(code)

    def _set_up(self) -> Output:
        lines = [files(__package__).joinpath("prelude.txt").read_text(encoding="utf-8")]
        lines += [f"{name} = _tool({name!r})" for name in self._tools]
        lines += [f"{name} = _browser({name!r})" for name in SHELF_TOOLS if self.shelf]
        variables: dict[str, Any] = {f"{target}_bbox": self._boxes(target) for target in get_args(Target)}
        if self.layout.data and self.has_table:
            variables["table"] = _records(self.layout.data)
            variables["row_labels"] = unique_labels(r.label for r in self.layout.rows + self.layout.categories)
            variables["_numbers"] = self._numbers(self.layout.data)
        output = self._sandbox.run("\n".join(lines), {"_numbers": {}, **variables, "_size": self.picture.size})
        self._is_set_up = not output.error
        return output

    def _numbers(self, data: Data) -> dict[str, float | None]:
        """Every cell's value is sent ahead, since an action can make only so many calls out of the sandbox."""
        cells = zip(chain(*data.rows), chain(*read_values(data.rows, data.convention)), strict=True)
        return {cell.strip(): value.number if value else self._number(cell) for cell, value in cells}

    def _number(self, text: str) -> float | None:
        data = self.layout.data
        return parse_quantity(str(text)[:MAX_NUMBER_LENGTH], data.convention.decimal_mark if data else None)

    def _boxes(self, target: Target) -> dict[str, dict[str, int]]:
        return {region.label: region.box._asdict() for region in self.targets.get(target, [])}

    def _display(self, handle: int) -> None:
        self._view(handle)
        if handle not in self._shown:
            if len(self._shown) >= MAX_DISPLAYED:
                raise ValueError(f"An action can display at most {MAX_DISPLAYED} pictures.")
            self._shown.append(handle)

    def _view(self, handle: int) -> View:
        if not isinstance(handle, int) or not 0 <= handle < len(self._views):
            raise ValueError("That is not one of the pictures.")
        return self._views[handle]

    def _use(self, tool: str, handle: int, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[int, int, int]:
        """The one way in from the sandbox to the tools. Every argument is untrusted."""
        if tool not in self._tools:
            raise NameError(f"There is no tool named {tool}.")
        if self.edit:
            tool = f"{tool.rpartition('_')[0]}_{self.edit}"
        view = self._view(handle)
        self._check_room()
        given = [*args, *(options[name] for name in sorted(options, key=lambda name: "box" in name))]
        if not 1 <= len(given) <= 2:
            raise TypeError(f"{tool} takes a picture, a list of labels and a dictionary of boxes.")
        if any(isinstance(value, list | tuple | set | dict | range) and len(value) > MAX_LABELS for value in given):
            raise ValueError(f"A tool takes at most {MAX_LABELS} labels.")
        try:
            special = {"zoom": self._zoom, "mark": self._mark}.get(tool)
            view, did, chosen = special(view, given[0]) if special else self._edit(tool, view, *given)
        except InputError as error:
            raise ValueError(str(error)) from None
        labels = json.dumps([region.label for region in chosen], ensure_ascii=False)
        said = f"{did} {labels}." if chosen else "No labels were given, so nothing changed."
        boxes = tuple(region.box for region in chosen)
        return self._keep(view, Step(tool=tool, input=labels, observation=said, boxes=boxes))

    def _keep(self, view: View, step: Step) -> tuple[int, int, int]:
        # Thumbnails are no evidence, so the trace keeps no picture of them.
        shown = replace(step, image=self.render(view), file=view.scene.file, page=view.scene.page)
        self._steps.append(step if view.scene.page == NO_PAGE else shown)
        self._views.append(view)
        return len(self._views) - 1, *view.canvas.size

    def _check_room(self) -> None:
        if len(self._steps) >= MAX_PICTURES_AN_ACTION:
            raise ValueError(f"An action can make {MAX_PICTURES_AN_ACTION} pictures. Pass many labels in one call.")
        pixels = sum(view.canvas.width * view.canvas.height for view in self._views)
        if len(self._views) > MAX_PICTURES_A_RUN or pixels > MAX_PIXELS_A_RUN:
            raise ValueError("No more pictures can be made for this question. Answer from those that you have.")

    def _browse(self, tool: str, given: object, start: int = 0) -> tuple[str, Any]:
        """The way from the sandbox to the rest of the files. It gives text to print, and a value."""
        self._visits += 1
        if not self.shelf or tool not in SHELF_TOOLS:
            raise NameError(f"There is no tool named {tool}.")
        if self._visits > MAX_VISITS_AN_ACTION:
            raise ValueError(f"An action can search, read or load {MAX_VISITS_AN_ACTION} times.")
        name = str(given)[:MAX_NUMBER_LENGTH]
        try:
            if tool == "load_table":
                layout, doubts = self.shelf.layout(name)
                assert layout.data
                return " ".join(doubts), (_records(layout.data), self._numbers(layout.data))
            if tool == "read":
                return "", self.shelf.read(name, int(start))
            if tool in ("search", "find"):
                return "", self.shelf.search(name) if tool == "search" else self.shelf.find(name)
            self._check_room()
            scene = self.shelf.scene(name) if tool == "look_at" else self.shelf.thumbnails(name)
        except InputError as error:
            raise ValueError(str(error)) from None
        did = f"Turned to page {scene.page}." if tool == "look_at" else f"Showed the pages from {name}."
        told = {kind: [region.label for region in regions[:MAX_LABELS_TOLD]] for kind, regions in scene.targets.items()}
        labels = (f"Its {kind}: {names}" for kind, names in told.items())
        return "\n".join(labels), self._keep(View(scene, scene.picture), Step(tool=tool, input=name, observation=did))

    def _mark(self, view: View, words: Any) -> tuple[View, str, list[Region]]:
        assert self.shelf
        given = words if isinstance(words, list | tuple) else [words]
        chosen = [self.shelf.locate(view.scene, str(each)[:1000]) for each in given[:MAX_LABELS_TOLD]]
        return replace(view, canvas=edits.highlight(view.canvas, chosen, chosen)), "Marked", chosen

    def _edit(self, tool: str, view: View, labels: Any, boxes: Any = None) -> tuple[View, str, list[Region]]:
        target, effect = EDIT_TOOLS[tool]
        targets, is_first = view.scene.targets, view.scene is self._views[0].scene
        if is_first:
            target = next((other for other in targets if boxes == self._boxes(other)), target)
        elif any(boxes == self._boxes(other) for other in get_args(Target)):
            boxes = None  # they are the first picture's
        every, focus = targets.get(target, []), dict(view.focus)
        if not every and not boxes:
            raise InputError(f"No {target} were found in this picture. It has: {', '.join(targets) or 'no parts'}.")
        try:
            # Models retype the boxes, or make them up; those that were found are better.
            if chosen := choose(labels, every):
                earlier = () if effect is edits.mask else focus.get(target, ())
                focus[target] = [region for region in every if region in chosen or region in earlier]
        except UnknownLabelError:
            if not isinstance(boxes, Mapping) or not boxes or boxes == self._boxes(target):
                raise
            every = [Region(str(label), as_box(box, view.canvas.size)) for label, box in boxes.items()]
            chosen = choose(labels, every)
        return replace(view, canvas=effect(view.canvas, chosen, every), focus=focus), _EFFECTS[effect], chosen

    def _zoom(self, view: View, where: Any) -> tuple[View, str, list[Region]]:
        are_numbers = isinstance(where, list | tuple) and all(isinstance(edge, int | float) for edge in where)
        if (are_numbers and len(where) == 4) or (isinstance(where, Mapping) and set(CORNERS) <= where.keys()):
            box = as_box(where, view.canvas.size)
            return replace(view, window=box), "Zoomed in on", [Region(", ".join(map(str, box)), box)]
        focus: dict[Target, list[Region]] = {}
        for label in where if isinstance(where, list | tuple | set) else [where]:
            target, region = self._find(view.scene, label)
            focus.setdefault(target, []).append(region)
        if not focus:
            raise InputError("zoom needs a list of labels, or a box [x1, y1, x2, y2].")
        return replace(view, window=focus), "Zoomed in on", [region for regions in focus.values() for region in regions]

    def _find(self, scene: Scene, label: Any) -> tuple[Target, Region]:
        every = [(target, region) for target, regions in scene.targets.items() for region in regions]
        if not every:
            raise InputError("No labels were found in this picture. Give zoom a box [x1, y1, x2, y2].")
        names = unique_labels(region.label for _, region in every)
        (chosen,) = choose([label], [Region(name, region.box) for name, (_, region) in zip(names, every, strict=True)])
        return every[names.index(chosen.label)]


def _records(data: Data) -> list[dict[str, str]]:
    names = unique_labels(data.columns)
    return [dict(zip(names, row, strict=True)) for row in data.rows]
