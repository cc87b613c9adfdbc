"""`relook extract`"""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.batch import progress
from relook.cli.options import answering, limited
from relook.cli.terminal import printable
from relook.errors import InputError
from relook.text.words import counted

if TYPE_CHECKING:
    from relook.answering.options import Options
    from relook.batch.limits import Limits
    from relook.extraction.records import Record


@limited()
@answering(only=("model", "fallback"))
def extract(
    files: Annotated[list[str], Argument(help="Documents or pictures: paths, folders or URLs.")],
    options: "Options",
    limits: "Limits",
    preset: Annotated[str | None, Option(metavar="NAME", help="Ready-made columns: invoice.")] = None,
    fields: Annotated[str | None, Option(metavar="LIST", help='Columns: "Tenant, Rent:amount, Ends:date".')] = None,
    schema: Annotated[Path | None, Option(metavar="FILE", help="Columns, as a JSON Schema.")] = None,
    to: Annotated[
        Path | None, Option(metavar="FILE", help="Write .xlsx, .csv, .json or .html. A stopped run carries on.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each file.")] = False,
) -> None:
    """Take the same values from many files, into one table."""
    from relook.batch.extracting import extract_one, progress_file, questions_for, records_in
    from relook.batch.inputs import digest
    from relook.batch.run import require_finished, run_batch
    from relook.extraction import outputs
    from relook.extraction.schema import from_fields, from_file, from_preset

    if sum(choice is not None for choice in (preset, fields, schema)) != 1:
        raise InputError('Give one of --preset invoice, --fields "Tenant, Rent:amount" or --schema FILE.')
    wanted = from_file(schema) if schema else from_preset(preset) if preset is not None else from_fields(fields or "")
    questions = questions_for(files)
    if to:
        if to.resolve() in (Path(name).resolve() for name in (str(schema or ""), *files)):
            raise InputError(f"--to would overwrite {to}, which is read here. Choose another name.")
        outputs.check_name(to)
        questions = [each for each in questions if Path(each.image).resolve() != to.resolve()]  # an earlier run's
    with progress_file(to, (wanted, options)) as results:
        with progress() as shown:
            job, columns = partial(extract_one, wanted), {"columns": digest(repr(wanted).encode())}
            tally = run_batch(questions, results, options, limits, job, shown, job_settings=columns)
        if to:
            outputs.save(records_in(results, questions, wanted), wanted, to)
        doubtful = 0
        for record in records_in(results, questions, wanted):
            doubtful += bool(record.review)
            if as_json or not to:
                print(json.dumps(record.to_dict()) if as_json else printable(_describe(record)))
        done = tally.statuses.total()
        where = f" They are in {to}" if to else ""
        print(printable(f"{counted(done, 'record')}, {doubtful} to review.{where}"), file=sys.stderr)
        if not (tally.left or (tally.statuses["error"] and tally.cost)):
            results.unlink(missing_ok=True)
        require_finished(tally, limits)


def _describe(record: "Record") -> str:
    from relook.extraction.outputs import shown_as

    lines = [f"  {name}: {shown_as(record[name]) or '-'}" for name in record.values]
    if record.items:
        lines.append(f"  items: {len(record.items)}")
    return "\n".join([record.file, *lines, *(f"  Review: {reason}" for reason in record.review), ""])
