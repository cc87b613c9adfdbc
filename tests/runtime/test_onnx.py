"""onnxruntime sends telemetry unless it is told not to before it is imported."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import relook

WATCH = """
import os, sys
sys.addaudithook(
    lambda event, given: event == "import" and given[0] == "onnxruntime"
    and print("opted out:", os.environ.get("ORT_DISABLE_TELEMETRY"))
)
"""


def test_one_place_imports_it():
    package = Path(relook.__file__).parent
    importing = re.compile(r"^\s*(?:import|from) (?:onnxruntime|rapidocr)\b|import_module\(.onnxruntime", re.M)
    assert [path.name for path in package.rglob("*.py") if importing.search(path.read_text())] == ["onnx.py"]


@pytest.mark.parametrize(
    "way_in",
    [
        "from relook.tableqa.engine import load_engine; load_engine()",
        "from relook.readers.pictures.ocr import has_gpu; has_gpu()",
        "import relook; relook.ask(sys.argv[1], 'What was net income in 2024?', page=2)",
        "from relook.cli import app; app(['doctor'], standalone_mode=False)",
    ],
)
def test_every_way_in_opts_out_first(way_in, examples):
    settings = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    command = [sys.executable, "-c", WATCH + way_in, examples / "report.pdf"]
    said = subprocess.run(command, env=settings, capture_output=True, text=True, check=True).stdout
    assert set(re.findall("opted out: (.*)", said)) == {"1"}
