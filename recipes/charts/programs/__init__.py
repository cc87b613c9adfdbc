"""The programs that draw the charts."""

import pickle
from collections.abc import Iterator
from pathlib import Path

from recipes.charts.drawings import Drawing

BATCH = 100
# How many batches each draws.
TRAINED_ON = {"echarts": 9, "matplotlib": 14, "plotly": 4, "libreoffice": 2}
HELD_OUT = {"vega": 2, "chartjs": 2}


def draw_batch(program: str, number: int, node_modules: Path) -> Iterator[Drawing]:
    """No two batches have a seed in common."""
    from recipes.charts.programs import browser, office, pyplot

    first = (1000 * [*TRAINED_ON, *HELD_OUT].index(program) + number) * BATCH
    seeds = range(first, first + BATCH)
    if program in browser.LIBRARIES:
        return browser.draw_all(program, seeds, node_modules)
    return (pyplot if program == "matplotlib" else office).draw_all(seeds)


def load(folder: Path, programs: dict[str, int]) -> list[Drawing]:
    files = (file for program in programs for file in sorted(folder.glob(f"{program}-*.pickle")))
    return [drawing for file in files for drawing in pickle.loads(file.read_bytes())]
