"""A program written against a release keeps working: surface.txt lists the names that the user docs show."""

import dataclasses
import importlib
import inspect
from pathlib import Path

import typer

from relook.answering.options import Options
from relook.cli import app

PINNED = Path(__file__).with_name("surface.txt")


def python_names():
    for module in map(importlib.import_module, ("relook", "relook.focus", "relook.models")):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isfunction(thing):
                yield from parameters(path, thing)
            elif not issubclass(thing, Exception):
                fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
                for member in {*fields, *(member for member in vars(thing) if not member.startswith("_"))}:
                    yield f"{path}.{member}"
                    if inspect.isfunction(method := getattr(thing, member, None)):
                        yield from parameters(f"{path}.{member}", method)


def parameters(path, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if parameter.kind >= parameter.KEYWORD_ONLY else place
        yield f"{path}({where}: {parameter.name}{'' if parameter.default is parameter.empty else '=...'})"


def flags(command, path="relook"):
    for parameter in command.params:
        yield from (f"{path} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for name, below in getattr(command, "commands", {}).items():
        yield from flags(below, f"{path} {name}")


def routes(folder):
    from relook.web.app import create_app
    from relook.web.jobs import Jobs
    from relook.web.service import Service

    spec = create_app(Service.offering(Options(), [], []), Jobs(0, 0), folder).openapi()
    yield from (f"{method.upper()} {path}" for path, methods in spec["paths"].items() for method in methods)
    for name, shape in spec["components"]["schemas"].items():
        yield from (f"HTTP {name}.{field}" for field in shape.get("properties", ()))


def mcp_tools():
    import asyncio

    from relook.mcp_server.folders import Folders
    from relook.mcp_server.server import create_server

    for tool in asyncio.run(create_server(Folders(()), None).list_tools()):
        yield from (f"MCP {tool.name}({name})" for name in tool.input_schema["properties"])


def file_formats():
    from relook.document import export
    from relook.extraction import outputs
    from relook.files.formats import SUFFIXES

    for kind, suffixes in {"file": SUFFIXES, "export": export.FORMATS, "records": outputs.FORMATS}.items():
        yield from (f"{kind} {suffix}" for suffix in suffixes)


def surface(folder):
    return {*python_names(), *flags(typer.main.get_command(app)), *routes(folder), *mcp_tools(), *file_formats()}


def test_every_name_flag_and_route_that_was_promised_is_there(tmp_path):
    assert set(PINNED.read_text().splitlines()) - surface(tmp_path) == set()
