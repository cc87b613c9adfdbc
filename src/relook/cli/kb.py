"""`relook kb`"""

import json
import sys
import textwrap
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from relook.cli.terminal import StatusLine, printable
from relook.errors import InputError

if TYPE_CHECKING:
    from relook.knowledge.base.editing import AddCounts
    from relook.knowledge.sources import Skipped


kb = Typer(no_args_is_help=True, help="Build and search a knowledge base of your own text and pictures.")

Base = Annotated[Path, Argument(metavar="KB_DIR", help="The folder of the knowledge base.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]


@kb.command()
def add(
    base: Base,
    sources: Annotated[
        list[Path], Argument(help="Folders, JSONL, CSV, text, Markdown, HTML, PDF, Office or ZIM files, or pictures.")
    ],
    text_only: Annotated[
        bool, Option("--text-only", help="Many times quicker, but a picture cannot be matched to these entries.")
    ] = False,
) -> None:
    """Add sources, making the base if it is new. What is unchanged is passed over, so rerun it after a stop."""
    from relook.knowledge.base.editing import add_sources

    line = StatusLine()

    def list_skipped(skipped: "Skipped") -> None:
        line.close()
        print(printable(f"skipped {skipped.where}: {skipped.reason}"), file=sys.stderr)

    with closing(line):
        tally = add_sources(base, sources, text_only, lambda so_far: line.show(f"… {_counts(so_far)}"), list_skipped)
    if not tally.added + tally.updated + tally.unchanged:
        raise InputError("The sources hold nothing that can be added. relook kb add --help lists the kinds it reads.")
    print(f"{_counts(tally)}.")


@kb.command()
def search(
    base: Base,
    query: Annotated[str | None, Argument(help="Words, or a question.")] = None,
    image: Annotated[str | None, Option(metavar="FILE", help="Search by this picture instead.")] = None,
    limit: Annotated[int, Option(metavar="N", min=1, max=100, help="How many results.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Search by words or by picture."""
    from relook.knowledge.base import open_base
    from relook.readers.source import draw_page

    if bool(query and query.strip()) == bool(image):
        raise InputError("Give either words to search for, or --image and a picture.")
    opened = open_base(base)
    if image:
        matches = opened.match(draw_page(image), limit)
        found = [(match.passage, {"kind": match.kind, "score": round(match.score, 3)}) for match in matches]
    else:
        found = [(passage, {}) for passage in opened.search(query or "", limit)]
    for passage, more in found:
        if as_json:
            print(json.dumps({**passage.to_dict(), **more}))
        else:
            heading = "  ".join([passage.title, f"[{passage.id}]", *map(str, more.values())])
            print(printable(f"{heading}\n{textwrap.indent(passage.text, '    ')}".rstrip()))
    if not found:
        print("Nothing was found.", file=sys.stderr)


@kb.command("list")
def list_(base: Base, as_json: AsJson = False) -> None:
    """List the entries: id, title, kind, number of pictures and source."""
    from relook.knowledge.base.editing import list_entries

    for entry in list_entries(base):
        cells = (" ".join(printable(cell).split()) for cell in entry.values())
        print(json.dumps(entry) if as_json else "\t".join(cells))


@kb.command()
def remove(base: Base, names: Annotated[list[str], Argument(help="Ids, titles, or added files and folders.")]) -> None:
    """Remove entries. Their source files are left alone."""
    from relook.knowledge.base.editing import remove_entries

    print(f"{remove_entries(base, names)} removed.")


def _counts(tally: "AddCounts") -> str:
    return ", ".join(f"{count} {what}" for what, count in asdict(tally).items() if count or what == "added")
