"""The command line. Commands import the heavy parts only when they run, so that `--help` is quick."""

import io
import logging
import os
import sys
import warnings
from typing import Annotated

import typer

from relook import __version__
from relook.cli.ask import ask, search
from relook.cli.batch import batch
from relook.cli.doctor import doctor
from relook.cli.eval import evaluate, import_
from relook.cli.extract import extract
from relook.cli.kb import kb
from relook.cli.layout import layout
from relook.cli.options import WithOptionalAddress
from relook.cli.read import read
from relook.cli.serve import mcp, serve
from relook.cli.study import study
from relook.cli.terminal import complain, printable
from relook.cli.train import collect, train
from relook.errors import InputError, RelookError

INTERRUPTED = 130  # the exit code that typer gives for Ctrl-C

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (ask, read, search, layout):
    app.command()(command)
for name, many in {"extract": extract, "batch": batch, "eval": evaluate, "collect": collect}.items():
    app.command(name, cls=WithOptionalAddress)(many)
app.command("import")(import_)
for command in (train, serve, mcp, doctor):
    app.command()(command)
app.add_typer(kb, name="kb")
app.add_typer(study, name="study")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"relook {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Ask a question about a picture or a document, and get the answer with its evidence marked."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that lacks a letter must not end the run
            stream.reconfigure(errors="replace")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {printable(message)}\n"
    logging.getLogger("PIL").addHandler(logging.NullHandler())  # it logs what it then raises
    try:
        app(prog_name="relook")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            print("Stopped.", file=sys.stderr)
        raise
    except RelookError as error:
        complain(error)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except Exception as error:
        if os.environ.get("RELOOK_DEBUG"):
            raise
        complain(f"relook failed unexpectedly: {type(error).__name__}: {error}. RELOOK_DEBUG=1 shows where.")
        sys.exit(1)
