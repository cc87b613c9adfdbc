import pytest

import relook
from relook.document.elements import Text
from relook.engine.candidates import from_facts
from relook.engine.passages import passages_of
from relook.engine.question import Question
from relook.engine.retrieve import rank
from relook.geometry import Box
from relook.retrieval.library import Hit, Place
from relook.text.conventions import Convention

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


def test_a_tick_that_stands_alone_is_no_answer():
    elements = [Text(box=Box(0, 0, 200, 20), text="Tweets on Wednesdays"), Text(box=Box(0, 24, 20, 44), text="✓")]
    hit = Hit(Place(relook.read(Pdf().prose().bytes()), 1), elements[1])
    ranking = rank("Who tweets?", [(hit, passages_of(elements, Convention())[1])])
    assert [candidate.answer for candidate in from_facts(Question.of("Who tweets?"), ranking)] == [""]
