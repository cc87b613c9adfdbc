"""`relook read`"""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path, PurePath
from threading import Semaphore
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from relook.cli.terminal import complain, page_progress, printable, warn
from relook.errors import InputError
from relook.runtime.background import in_background

if TYPE_CHECKING:
    from relook import Document

# While one slow file is read, this many of the next may be read and wait for their turn to be printed.
MAX_FILES_AHEAD = 64


def read(
    files: Annotated[list[str], Argument(help="PDFs, Office files or pictures: paths, folders, URLs, or - for stdin.")],
    pages: Annotated[str | None, Option(metavar="1-3,7", help="Read only these pages.")] = None,
    only: Annotated[str | None, Option(metavar="tables", help="Skip charts and photos, and print only tables.")] = None,
    titles: Annotated[
        list[str] | None, Option("--table", metavar="WORDS", help="Only tables with this in the title. Repeat it.")
    ] = None,
    chunks: Annotated[bool, Option("--chunks", help="Print one line of JSON for each chunk, for retrieval.")] = False,
    max_characters: Annotated[int, Option(metavar="N", help="The longest chunk.")] = 1500,
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON for each file.")] = False,
    to: Annotated[Path | None, Option(metavar="FILE", help="Write .xlsx, .csv, .md, .html or .json.")] = None,
    pictures: Annotated[bool, Option("--pictures", help="With --to FILE.md, save the pictures beside it.")] = False,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Write each page with its elements outlined.")] = None,
) -> None:
    """Read every table, chart, field, paragraph and picture. It prints Markdown."""
    from relook.readers.workers import start_early

    start_early(2 if len(files) > 1 or files[0].lower().endswith(".pdf") else 1)
    from relook.document import export
    from relook.document.export.markup import as_markdown
    from relook.files.paths import with_folders_opened
    from relook.readers.source import open_document

    if only not in (None, "tables"):
        raise InputError(f"--only takes 'tables', not '{only}'.")
    if pictures and not (to and to.suffix.lower() == ".md"):
        raise InputError("--pictures saves them beside a Markdown file. Add --to FILE.md.")
    if chunks and as_json:
        raise InputError("--chunks and --json both print JSON lines. Choose one.")
    left_out: list[str] = []
    names = list(with_folders_opened(files, left_out.append))
    warn(*left_out)
    if to:
        if to.exists() and any(Path(name).is_file() and to.samefile(name) for name in names if len(name) < 250):
            raise InputError(f"{to} is one of the files to read. Choose another name, so that it is not overwritten.")
        export.check_name(to)
    kept, skipped = [], []
    with page_progress() as shown:

        def whole(name: str) -> "Document":
            document = open_document(name, pages, only_tables=bool(only), watch=shown, titles=titles or ())
            if not document.elements and len(document.warnings) == len(document.numbers):
                raise InputError(document.warnings[0])
            if titles and not document.elements:
                raise InputError(f"{_lacking(document, titles)} See the titles with --only tables.")
            return document

        for number, document in enumerate(_in_order(whole, names), 1):
            if sys.stderr.isatty():
                print("\r\x1b[K", end="", file=sys.stderr)
            if isinstance(document, InputError):
                complain(document)
                skipped.append(str(document))
                continue
            warn(*document.warnings, _lacking(document, titles or ()))
            if chunks:
                for chunk in document.chunks(max_characters):
                    print(json.dumps(chunk.to_dict()))
            elif as_json:
                print(json.dumps(document.to_dict()), flush=True)
            elif not to:
                print(printable(as_markdown([document], names_files=len(names) > 1)), flush=True)
            if draw:
                _draw(document, draw, f"{number}-" if len(names) > 1 else "")
            if to:
                kept.append(document)
    if to and kept:
        (export.save_with_pictures if pictures else export.save)(kept, to, [*left_out, *skipped])
    if skipped:
        raise Exit(2)


def _lacking(document: "Document", titles: Iterable[str]) -> str:
    from relook.text.search import has_words

    lacking = [f"'{words}'" for words in titles if not any(has_words(table.title, words) for table in document.tables)]
    return f"No table of {document.name} has {' or '.join(lacking)} in its title." if lacking else ""


def _in_order(work: Callable[[str], "Document"], names: Iterable[str]) -> Iterator["Document | InputError"]:
    """Several files are read at once, so that short ones keep every core busy too."""
    from relook.readers.threads import cores

    def attempt(name: str) -> "Document | InputError":
        try:
            return work(name)
        except InputError as error:
            return error
        finally:
            free.release()

    free, running = Semaphore(cores()), deque[Future["Document | InputError"]]()
    for name in names:
        free.acquire()
        running.append(in_background(attempt, name))
        while running and (running[0].done() or len(running) > MAX_FILES_AHEAD):
            yield running.popleft().result()
    yield from (result.result() for result in running)


def _draw(document: "Document", folder: Path, prefix: str) -> None:
    from relook.document.drawing import with_outlines
    from relook.document.elements import outlines_of
    from relook.document.export import write
    from relook.trace.report import as_png

    for page in (page for page in document.pages if page.elements or not page.warning):
        drawn = with_outlines(document.picture(page.number), (o for e in page.elements for o in outlines_of(e)))
        write(folder / f"{prefix}{PurePath(document.name).stem[:100]}-page-{page.number}-read.png", as_png(drawn))
