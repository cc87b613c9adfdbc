"""Turn a benchmark's published files into a suite. Nothing is downloaded."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from relook.batch.questions import QUESTIONS_FILE
from relook.batch.suite import ABOUT_FILE, FORMAT_VERSION, LAYOUTS_FILE
from relook.errors import InputError
from relook.evaluation.importers import charts, documents, knowledge, tablevqa
from relook.evaluation.importers.source import Download, SuiteLine
from relook.files.disk import write_whole

# Each with its metric and the split that has published answers.
BENCHMARKS: dict[str, tuple[Callable[[Download], Iterator[SuiteLine]], str, str]] = {
    "vwtq": (tablevqa.read, "wtq", "vwtq"),
    "vwtq_syn": (tablevqa.read, "wtq", "vwtq_syn"),
    "vtabfact": (tablevqa.read, "tabfact", "vtabfact"),
    "chartqa": (charts.read_chartqa, "chartqa", "test"),
    "chartqa_h_bar": (partial(charts.read_chartqa, only="h_bar"), "chartqa", "test"),
    "chartqa_v_bar": (partial(charts.read_chartqa, only="v_bar"), "chartqa", "test"),
    "charxiv": (charts.read_charxiv, "judge", "val"),
    "infoseek": (knowledge.read_infoseek, "infoseek", "val"),
    "okvqa": (knowledge.read_okvqa, "vqa", "val"),
    "mmlongbench": (documents.read_mmlongbench, "mmlongbench", "test"),
    "tatqa": (documents.read_tatqa, "tatqa", "dev"),
}


def import_suite(
    benchmark: str, folder: Path, out: Path, split: str | None = None, images: Path | None = None
) -> tuple[int, int]:
    """How many questions were written, and how many were left out for lack of their picture."""
    if benchmark not in BENCHMARKS:
        raise InputError(f"There is no importer for '{benchmark}'. Choose from {', '.join(BENCHMARKS)}.")
    if any((out / name).exists() for name in (QUESTIONS_FILE, LAYOUTS_FILE)):
        raise InputError(f"{out} already holds a suite. Choose another --out.")
    read, metric, usual_split = BENCHMARKS[benchmark]
    source = Download(folder, split or usual_split, images or folder, out)
    try:
        items = list(read(source))
        found = [item for item in items if item.image]
        if not found:
            lacking = "pictures" if items else "questions with answers"
            raise InputError(f"{folder} has no {lacking} for {benchmark}. Check the folder, --split and --images.")
        about = {"version": FORMAT_VERSION, "benchmark": benchmark, "split": source.split, "metric": metric}
        _write(out, found, about)
    except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
        fault = f"{folder} is not in the published format of {benchmark}"
        raise InputError(f"{fault} ({error!r:.100}). Download it again.") from None
    except OSError as error:
        raise InputError(f"Cannot import into {out}: {error.strerror}. Check {error.filename}.") from None
    return len(found), len(items) - len(found)


def _write(out: Path, items: list[SuiteLine], about: dict[str, object]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    layouts = {item.image: {"image": item.image, **item.layout} for item in items if item.layout}
    questions = [item.model_dump(exclude={"layout"}, exclude_none=True) for item in items]
    for name, lines in {ABOUT_FILE: [about], LAYOUTS_FILE: list(layouts.values()), QUESTIONS_FILE: questions}.items():
        if lines:
            write_whole(out / name, "".join(f"{json.dumps(line)}\n" for line in lines))
