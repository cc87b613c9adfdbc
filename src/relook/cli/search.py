"""`relook search`"""

import json
import sys
from typing import Annotated

from typer import Argument, Option

from relook.cli.terminal import page_progress, printable


def search(
    files: Annotated[list[str], Argument(help="Documents or pictures: paths, folders or URLs.")],
    words: Annotated[str, Argument(help="What to look for, in quotes.")],
    exact: Annotated[bool, Option("--exact", help="List every place that prints these very words.")] = False,
    limit: Annotated[int | None, Option(metavar="N", help="At most this many: 10, or all with --exact.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each passage.")] = False,
) -> None:
    """Find the passages that best fit some words."""
    from relook.answering import searching
    from relook.answering.sources import library_of

    with page_progress() as shown:
        found = searching.search(library_of(files, None, shown), words, exact=exact, limit=limit)
    for passage in found:
        print(
            json.dumps(passage.to_dict())
            if as_json
            else printable(f"{passage.file}, page {passage.page}\n  {passage.text}")
        )
    if not found:
        print("Nothing was found.", file=sys.stderr)
