"""Make a tool of a user's typed function, given directly or by the entry point group `relook.tools`."""

import asyncio
import inspect
import json
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import Any, get_type_hints

from PIL.Image import Image
from pydantic import PydanticUserError, TypeAdapter

from relook.errors import InputError
from relook.knowledge.passages import split_passages
from relook.knowledge.results import Passage
from relook.seek.memory import Action, Memory, ToolResult
from relook.seek.tools.tool import Tool
from relook.text.charsets import storable

ENTRY_POINTS = "relook.tools"
MAX_PASSAGES, MAX_TEXT_LENGTH = 8, 20_000

Function = Callable[..., object]


def from_function(function: Function, name: str | None = None) -> Tool:
    name = name or getattr(function, "__name__", "")
    description = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
    if not (callable(function) and name.isidentifier() and description):
        raise InputError(f"The tool {function!r} must be a named function with a docstring that says what it does.")
    try:
        parameters, hints = inspect.signature(function).parameters, get_type_hints(function)
        pictures = [p for p in parameters if hints[p] is Image]
        adapters = {p: TypeAdapter(hints[p]) for p in parameters if p not in pictures}
    except (KeyError, NameError, TypeError, ValueError, PydanticUserError):
        types = "PIL.Image.Image for the picture, or str, int and so on"
        raise InputError(f"Each parameter of the tool {name} needs a type: {types}.") from None
    required = [p for p in adapters if parameters[p].default is inspect.Parameter.empty]
    shapes = {p: adapter.json_schema() for p, adapter in adapters.items()}
    shown = {p: shape["type"] if shape.keys() == {"type"} else json.dumps(shape) for p, shape in shapes.items()}

    def run(action: Action, memory: Memory) -> ToolResult:
        arguments = _arguments(action.input, adapters, required) | {p: memory.view.copy() for p in pictures}
        returned = function(**arguments)
        passages = _passages(asyncio.run(returned) if inspect.iscoroutine(returned) else returned, name)
        text = "\n".join(passage.text for passage in passages)
        return ToolResult(text or "It found nothing.", value=text or None, passages=passages)

    listed = "; ".join(f"{p} ({shape})" for p, shape in shown.items())
    takes = f"a JSON object with {listed}" if len(adapters) > 1 else listed or None
    return Tool(name, description, run, takes, input_is_optional=not required, looks=bool(pictures))


@cache
def installed_tools() -> tuple[Tool, ...]:
    tools = []
    for point in entry_points(group=ENTRY_POINTS):
        try:
            tools.append(from_function(point.load(), point.name))
        except Exception as error:  # another package's fault must not stop relook
            warnings.warn(f"The tool {point.name} ({point.value}) is left out: {error}", stacklevel=1)
    return tuple(tools)


def _arguments(text: str, adapters: dict[str, TypeAdapter[Any]], required: list[str]) -> dict[str, object]:
    try:
        parsed = json.loads(text)
    except ValueError:
        parsed = text
    if isinstance(parsed, dict) and parsed and parsed.keys() <= adapters.keys():
        return {name: adapters[name].validate_python(value) for name, value in parsed.items()}
    if not (text and adapters):
        return {}
    if len(required) > 1:
        raise InputError(f"its input must be a JSON object with {', '.join(adapters)}")
    name = next(iter(required or adapters))
    return {name: adapters[name].validate_python(parsed if isinstance(parsed, list | dict) else text)}


def _passages(returned: object, name: str) -> tuple[Passage, ...]:
    items: Iterable[object] = returned if isinstance(returned, list | tuple) else [returned]
    passages = [item for item in items if isinstance(item, Passage)]
    text = "\n".join(_as_text(item) for item in items if item is not None and not isinstance(item, Passage))
    passages += [Passage(id=name, title=name, text=part) for part in split_passages(storable(text[:MAX_TEXT_LENGTH]))]
    return tuple(passages[:MAX_PASSAGES])


def _as_text(item: object) -> str:
    return "\n".join(f"{key}: {value}" for key, value in item.items()) if isinstance(item, dict) else str(item)
