"""`relook layout`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from relook.cli import options
from relook.cli.terminal import complain, page_progress, printable, warn
from relook.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

    from relook import Document, Layout

MAX_COLUMN_WIDTH = 40


def layout(
    images: Annotated[list[str], Argument(help="Documents or pictures: paths or URLs.")],
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON for each picture.")] = False,
    csv_file: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write the cells: CSV, or .xlsx.")] = None,
    draw: Annotated[Path | None, Option(metavar="FILE", help="Write the picture with the layout drawn on it.")] = None,
    page: options.PageOption = None,
    panel: Annotated[str | None, Option(metavar="TITLE", help="Read one panel of a figure as a chart.")] = None,
) -> None:
    """Read the rows, columns, bars or panels of pictures."""
    from relook.readers.workers import start_early

    start_early()
    from relook.api import read_layout
    from relook.document.export import check_replaceable
    from relook.readers.source import open_document

    if len(images) > 1 and (csv_file or draw):
        raise InputError("--csv and --draw write one file, so they take one picture. Use --json for several.")
    for target in filter(None, (csv_file, draw)):
        if target.exists() and Path(images[0]).exists() and target.samefile(images[0]):
            raise InputError(f"{target} is the picture itself. Choose another name, so that it is not overwritten.")
    if csv_file:
        check_replaceable(csv_file)
    failed = False
    for image in images:
        try:
            with page_progress() as shown:
                document = open_document(image, page, watch=shown)
                found = read_layout(document, page=page, panel=panel)
        except InputError as error:
            complain(error)
            failed = True
            continue
        warn(*document.warnings, found.warning and f"{document.name}: {found.warning}")
        print(json.dumps({"image": image, **found.to_dict()}) if as_json else _describe(image, found), flush=True)
        if draw:
            _write_drawing(document.picture(found.page or 1), found, draw)
        if csv_file:
            _write_cells(document, page, found if panel else None, csv_file)
    if failed:
        raise Exit(2)


def _describe(image: str, found: "Layout") -> str:
    image += f", page {found.page}" if found.page else ""
    lines = [f"{image}: {found.kind}" + (f", confidence {found.confidence:.2f}" if found.kind != "other" else "")]
    if found.data:
        rows = [found.data.columns, *found.data.rows]
        widths = [min(max(map(len, column)), MAX_COLUMN_WIDTH) for column in zip(*rows, strict=True)]
        rows.insert(1, tuple("-" * width for width in widths))
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [f"{list(panel.box)}  {panel.label}" for panel in found.panels]
    lines += [f"\n{_describe('also on the page', other)}" for other in found.others]
    return printable("\n".join(lines))


def _write_drawing(picture: "Image", found: "Layout", path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        found.drawn(picture).save(path)
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"Cannot write {path}: {error}. Give a path that ends in .png or .jpg.") from None


def _write_cells(document: "Document", page: int | None, panel: "Layout | None", path: Path) -> None:
    from relook.document.elements import Chart, Table
    from relook.document.export import write
    from relook.document.export.sheets import SheetGrid, Sheets, as_csv, as_workbook

    element = Chart.of(panel) if panel and panel.data else next(iter(document.main_elements(page)[1]), None)
    if not isinstance(element, Table | Chart):
        kind = "subplots" if element else "other"
        raise InputError(f"The picture was read as '{kind}', which has no cells. Give a table or a chart.")
    sheets = Sheets([SheetGrid(document.name, element)], warnings=document.warnings)
    write(path, as_workbook(sheets, has_contents=False) if path.suffix.lower() == ".xlsx" else as_csv(sheets))
