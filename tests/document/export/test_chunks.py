import json
import subprocess
import sys

from typer.testing import CliRunner

import relook
from relook.cli import app
from relook.document.elements import Text
from relook.document.export.chunks import chunks_of
from relook.geometry import Box

from drawings.pdfs import PROSE


def test_prose_is_cut_between_sentences_and_knows_its_headings():
    texts = [("Report", 1), ("Trade", 2), (PROSE.strip(), 0), ("Staff", 2), ("Four were hired.", 0)]
    elements = [
        Text(box=Box(0, at, 9, at + 1), text=text, level=level, role="heading" if level else "paragraph")
        for at, (text, level) in enumerate(texts)
    ]
    first, second = PROSE.strip().split(". ")
    assert [(chunk.text, chunk.headings, len(chunk.boxes)) for chunk in chunks_of(elements, "a.pdf", 120)] == [
        (f"# Report\n\n## Trade\n\n{first}.", ("Report", "Trade"), 3),
        (second, ("Report", "Trade"), 1),
        ("## Staff\n\nFour were hired.", ("Report", "Staff"), 2),
    ]


def test_a_long_table_is_cut_between_rows_and_each_piece_has_its_header_and_its_place(examples):
    document = relook.read(examples / "report.pdf", pages="3-4")
    (table,), chunks = document.tables, document.chunks(max_characters=400)
    assert max(len(chunk.text) for chunk in chunks) <= 400
    for row, texts in enumerate(table.data.rows):
        (chunk,) = (chunk for chunk in chunks if " | ".join(texts) in chunk.text)
        cell = table.cell_at(row, 0)
        assert table.title in chunk.text and " | ".join(table.data.columns) in chunk.text
        assert chunk.page == cell.page and any(box.holds_centre_of(cell.box) for box in chunk.boxes)
    printed = CliRunner().invoke(app, ["read", document.name, "--pages", "3-4", "--chunks"]).stdout
    assert list(map(json.loads, printed.splitlines())) == [chunk.to_dict() for chunk in document.chunks()]


def test_tables_are_chosen_by_title_and_only_their_pages_are_read(examples):
    read = set()
    document = relook.read(examples / "report.pdf", tables="income statement", on_progress=read.add)
    assert [table.title[:7] for table in document.elements] == ["Table 1"] and max(each.total for each in read) == 1
    said = CliRunner().invoke(app, ["read", document.name, "--table", "products", "--table", "balance sheet"])
    assert "Cargo bikes" in said.stdout and "Revenues" not in said.stdout and "'balance sheet'" in said.stderr


def test_reading_loads_none_of_the_answering_stack(examples):
    script = "import sys, relook; relook.read(sys.argv[1], pages=2).to_markdown(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, examples / "report.pdf"], text=True).split()
    packages = {name.split(".")[1] for name in loaded if name.startswith("relook.")}
    assert "readers" in packages and not packages & {"answering", "focus", "seek", "models", "retrieval", "knowledge"}
