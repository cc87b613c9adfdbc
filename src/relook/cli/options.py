"""Options that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="builtin (the default: no key, and nothing leaves the machine), openai:<name>, anthropic:<name>, "
        "google:<name>, ollama:<name> or local:<hub id or folder>.",
    ),
]
Strategy = Annotated[
    str,
    Option(metavar="NAME", help="focus edits the picture; plain takes one look; auto focuses if it finds a layout."),
]
Page = Annotated[int | None, Option(metavar="N", help="The page of a PDF or TIFF, from 1. The first by default.")]
Faithful = Annotated[bool, Option("--faithful", help="Only the paper's edits: no zoom, no table, no cropping.")]
MaxTurns = Annotated[int, Option(metavar="N", help="After this many actions, the model must answer.")]
