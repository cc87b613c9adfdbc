import pytest

import relook

from drawings.pdfs import Pdf

GRID = [("Plan", "Backups", "Audit log"), ("Free", "✗", "✗"), ("Team", "✓", "✗"), ("Business", "✓", "✓")]


def ticked(grid):
    pdf = Pdf().table([["" if cell in "✓✗" else cell for cell in row] for row in grid], title="Plans")
    pdf.canvas.setFont("ZapfDingbats", 10)
    for down, row in enumerate(grid):
        for across, cell in enumerate(row):
            if cell in "✓✗":
                pdf.canvas.drawRightString(72 + 90 * (across + 0.6) - 10, 842 - 120 - 17 * down, cell)
    return relook.read(pdf.bytes())


@pytest.mark.parametrize("grid", [GRID, list(zip(*GRID, strict=True))], ids=["features across", "features down"])
def test_ticks_say_which_things_have_a_feature(grid):
    document = ticked(grid)
    expected = {
        "List the plans that include backups": "Team || Business",
        "How many plans have no audit log?": "2",
        "Does Team come with an audit log?": "No",
        "Does Team offer backups?": "Yes",
        "Which plans have phone support?": None,
    }
    assert {question: relook.ask(document, question).text for question in expected} == expected
