"""ChartQA, from its full archive, and CharXiv's reasoning questions, from its repository and pictures."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from relook.errors import InputError
from relook.evaluation.importers.source import Download, SuiteLine, read_json

BAR_KINDS = {"h_bar": "hbar", "v_bar": "vbar"}
ANSWER_KINDS = {1: "text_in_chart", 2: "text_in_general", 3: "number_in_chart", 4: "number_in_general"}
# What CharXiv tells a model for each kind of answer, in other words.
INSTRUCTIONS = {
    1: "Answer with text that is written in the chart, giving a subplot or label its full name by default.",
    2: "Answer with one of the options if there are any, and otherwise with a short phrase.",
    3: "Answer with a number that is written in the chart, even if it is approximate.",
}


def read_chartqa(source: Download, only: str | None = None) -> Iterator[SuiteLine]:
    for author in ("human", "augmented"):
        path = source.file(f"{source.split}_{author}.json")
        if only and not (path.parent / "annotations").is_dir():
            raise InputError(f"{path.parent} has no annotations, which tell the kinds of chart. Get the full data set.")
        for place, row in enumerate(read_json(path)):
            picture = path.parent / "png" / Path(row["imgname"]).name
            noted, cells = path.parent / f"annotations/{picture.stem}.json", path.parent / f"tables/{picture.stem}.csv"
            annotation = read_json(noted) if noted.is_file() else {}
            if only and annotation.get("type") != only:
                continue
            table = cells.read_text(encoding="utf-8-sig", errors="replace").strip() if cells.is_file() else None
            yield SuiteLine(
                id=f"{source.split}-{author}-{place}",
                image=str(picture.resolve()) if picture.is_file() else None,
                question=row["query"],
                answers=[str(row["label"])],
                tags=[author, *filter(None, [annotation.get("type")])],
                table=table,
                layout=_bar_layout(annotation, table),
            )


def read_charxiv(source: Download) -> Iterator[SuiteLine]:
    figures = read_json(source.file(f"descriptive_{source.split}.json"))
    for key, row in read_json(source.file(f"reasoning_{source.split}.json")).items():
        if row["answer"] is not None:
            answer, kind, image = str(row["answer"]), row["inst_category"], source.picture(row["figure_id"])
            question = f"{row['query']}\n{_instruction(kind, answer)}"
            tags = ["subplots" if figures[key]["num_subplots"] > 1 else "one_plot", ANSWER_KINDS[kind]]
            yield SuiteLine(id=key, image=image, question=question, answers=[answer], tags=tags)


def _instruction(kind: int, answer: str) -> str:
    """For a number that has to be worked out, the benchmark gives away the right answer's precision."""
    places = len(answer.partition(".")[2])
    number = f"Answer with a number, rounded to {places} decimal places." if places else "Answer with an exact integer."
    return INSTRUCTIONS.get(kind, number)


def _bar_layout(annotation: dict[str, Any], table: str | None) -> dict[str, Any] | None:
    """Make a band across the plot for each category, as ReFocus does. `x_axis` has the categories either way up."""
    with suppress(KeyError, TypeError, ValueError, IndexError):  # by its authors' account, the annotations are noisy
        kind, figure = BAR_KINDS[annotation["type"]], annotation["general_figure_info"]
        plot, axis = _corners(figure["figure_info"]["bbox"]), figure["x_axis"]["major_labels"]
        along = int(kind == "hbar")
        labels = zip(map(str, axis["values"]), map(_corners, axis["bboxes"]), strict=True)
        placed = sorted(((box[along] + box[along + 2]) / 2, label, box) for label, box in labels)
        span = placed[-1][0] - placed[0][0]
        # A little under half the spacing, so that neighbours stay apart when a margin is added.
        reach = 0.4 * (span / (len(placed) - 1) if span else plot[along + 2] - plot[along])
        categories = []
        for centre, label, box in placed:
            band = list(plot)
            band[along], band[along + 2] = centre - reach, centre + reach
            categories.append({"label": label, "box": list(map(round, band)), "label_box": list(map(round, box))})
        return {"kind": kind, "categories": categories, "data": _data(table, [label for _, label, _ in placed])}
    return None


def _data(table: str | None, labels: list[str]) -> dict[str, Any] | None:
    """The table in the order of the labels, if it has a row for each."""
    header, *rows = list(csv.reader((table or "").splitlines())) or [[]]
    by_label = {row[0].strip(): row for row in rows if row and len(row) == len(header)}
    found = [by_label.get(label.strip()) for label in labels]
    return {"columns": header, "rows": found} if all(found) else None


def _corners(box: dict[str, float]) -> tuple[float, ...]:
    x, y, width, height = (float(box[side]) for side in "xywh")
    return x, y, x + width, y + height
