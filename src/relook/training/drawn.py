"""Draw any number of bar charts with questions, true boxes and chains of thought: `python -m relook.training.drawn`."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from relook.focus.taught import chain_of_thought
from relook.geometry import Box
from relook.training.dataset import Record, write_records

NAMES = """Apple Berlin Cedar Delta Egypt Ferry Gold Hotel India June Kenya Lemon March Norway Oak Peru Rice Spain Tea
Union Vienna Wheat York Zinc Brazil Coal Denmark France Milk Oslo Paris Rome Steel Tokyo Water Wood""".split()


def draw_chart(path: Path, chance: Random) -> dict[str, tuple[int, Box]]:
    """Each label's value, and the band of the plot that holds its bar."""
    names = chance.sample(NAMES, chance.randint(3, 6))
    values, is_level = chance.sample(range(10, 100), len(names)), chance.random() < 0.5
    figure = Figure((chance.uniform(4.5, 6), chance.uniform(3, 4.5)), layout="constrained")
    canvas, axes = FigureCanvasAgg(figure), figure.subplots()
    bars = (axes.barh if is_level else axes.bar)(names, values, color=f"C{chance.randrange(10)}")
    axes.bar_label(bars, padding=2)
    axes.margins(**{"x" if is_level else "y": 0.12})  # type: ignore[arg-type]
    figure.savefig(path)
    height, plot, bands = canvas.get_width_height()[1], axes.get_window_extent(), []
    for bar in (bar.get_window_extent() for bar in bars):
        across, down = (plot, bar) if is_level else (bar, plot)
        bands.append(Box.rounded(across.x0, height - down.y1, across.x1, height - down.y0))
    return dict(zip(names, zip(values, bands, strict=True), strict=True))


def records_of(image: str, bars: dict[str, tuple[int, Box]]) -> Iterator[Record]:
    asked = [(f"What is the value of {name}?", name, str(value)) for name, (value, _) in bars.items()]
    for word, pick in (("highest", max), ("lowest", min)):
        name = pick(bars, key=bars.__getitem__)
        asked.append((f"Which has the {word} value?", name, name))
    for number, (question, name, answer) in enumerate(asked):
        value, box = bars[name]
        seen = f"{name} is {value}."
        yield Record(
            id=f"{Path(image).stem}-{number}",
            query=question,
            answer=answer,
            images=[image],
            response1=seen,
            focus_areas=[box._asdict()],
            vcot_input=chain_of_thought("", [box], seen),
        )


def draw(out: Annotated[Path, typer.Argument(help="A new folder.")], charts: int = 200, seed: int = 0) -> None:
    """Write a folder that is both training data for relook train and a suite for relook eval."""
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise typer.BadParameter(f"{out} is not an empty folder. Choose a new one.")
    (out / "images").mkdir(parents=True)
    chance, images = Random(seed), [f"images/{number}.png" for number in range(charts)]
    records = [record for image in images for record in records_of(image, draw_chart(out / image, chance))]
    write_records(records, out)
    with (out / "questions.jsonl").open("w", encoding="utf-8") as file:
        for record in records:
            boxes = [list(area.values()) for area in record.focus_areas]
            row = {"id": record.id, "image": record.images[0], "question": record.query, "answers": [record.answer]}
            print(json.dumps(row | {"boxes": boxes}), file=file)


if __name__ == "__main__":
    typer.run(draw)
