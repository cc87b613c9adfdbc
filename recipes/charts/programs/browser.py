"""Plotly, Vega-Lite, ECharts and Chart.js, in Chromium."""

import base64
import io
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import sync_playwright

from recipes.charts.drawings import Drawing, Line
from recipes.charts.plans import random_plan

COMMON = ("bars", "lines", "curves", "areas", "combo", "scatter", "pie")
LIBRARIES = {
    "plotly": (["plotly.js-dist-min/plotly.min.js"], (*COMMON, "histogram", "boxes", "heat", "funnel", "treemap")),
    "vega": (["vega/build/vega.min.js", "vega-lite/build/vega-lite.min.js"], (*COMMON, "histogram", "heat")),
    "echarts": (["echarts/dist/echarts.min.js"], (*COMMON, "heat", "funnel", "treemap", "radar")),
    "chartjs": (["chart.js/dist/chart.umd.min.js"], (*COMMON, "radar")),
}


def draw_all(program: str, seeds: range, node_modules: Path) -> Iterator[Drawing]:
    scripts, kinds = LIBRARIES[program]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        tab = browser.new_context(offline=True).new_page()
        for path in (*(node_modules / script for script in scripts), Path(__file__).with_suffix(".js")):
            tab.add_script_tag(path=path)
        for seed in seeds:
            plan = random_plan(Random(seed), kinds)
            plan.legend = {"direct": "top", "inside": "right"}.get(plan.legend, plan.legend)
            given = asdict(plan) | {"names": list(plan.series)}  # JavaScript sorts the keys that are numbers
            address, lines = tab.evaluate("([program, plan]) => draw(program, plan)", [program, given])
            image = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")
            image = Image.alpha_composite(Image.new("RGBA", image.size, plan.paper), image)
            yield Drawing.of(program, image, [Line.in_colour(*line) for line in lines], [plan])
