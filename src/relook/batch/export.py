"""Results as CSV for a spreadsheet, in which text stays text."""

import csv
from contextlib import suppress
from pathlib import Path

from relook.batch.ledger import read_results
from relook.errors import InputError, disk_errors
from relook.files.records import inert

TEXTS = "id image question answer status reason error best_guess explanation strategy model".split()
NUMBERS = ("confidence", "seconds")
USAGE = ("model_calls", "input_tokens", "output_tokens", "cost")
EVIDENCE = ("page", "check")
COLUMNS = (*TEXTS, "sources", *NUMBERS, *USAGE, *EVIDENCE)


def check_csv_path(path: Path, results: Path) -> None:
    """Only an earlier export may be replaced. Any other file could be the questions, a picture or the user's notes."""
    is_replaceable = not path.is_file() or not path.stat().st_size
    if not is_replaceable:
        with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
            is_replaceable = {"status", "model_calls"} <= set(file.readline(1000).strip().split(",")) <= {*COLUMNS}
    if not is_replaceable or path.resolve() == results.resolve():
        raise InputError(f"--csv would overwrite {path}, which is not a CSV file from relook. Choose another name.")


def write_csv(results: Path, path: Path) -> None:
    with disk_errors(f"Cannot write {path}", f"The results are safe in {results}."):
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without the byte order mark, Excel garbles accents.
        with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            for result in read_results(results):
                sources = "; ".join(dict.fromkeys(each["url"] or each["title"] for each in result["sources"]))
                texts = (inert("" if text is None else str(text)) for text in [*map(result.get, TEXTS), sources])
                numbers = [*map(result.get, NUMBERS), *map(result["usage"].get, USAGE)]
                writer.writerow([*texts, *numbers, *map(result.get, EVIDENCE)])
