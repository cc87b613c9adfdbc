"""Fill the templates that ship beside the code: pages in HTML, and prompts in plain text."""

import json
from functools import cache, partial
from typing import Any


def render(package: str, name: str, /, **values: object) -> str:
    """`name` is a path within the package. A page escapes its values, and a prompt refuses one that is missing."""
    return str(_environment(package, name.endswith(".html")).get_template(name).render(values))


@cache
def _environment(package: str, is_page: bool) -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        autoescape=is_page,
        trim_blocks=True,
        lstrip_blocks=is_page,
        undefined=jinja2.Undefined if is_page else jinja2.StrictUndefined,
    )
    environment.filters.update(quoted=partial(json.dumps, ensure_ascii=False), data=_as_data)
    return environment


def _as_data(value: object) -> str:
    """Write one line of JSON with no angle bracket, so that no text can close its <data> block or start a line."""
    line = json.dumps(value, ensure_ascii=False)
    return line.translate({ord(mark): f"\\u{ord(mark):04x}" for mark in "<>\x85\u2028\u2029"})
