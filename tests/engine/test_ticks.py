import pytest

from relook.engine.ticks import in_ticks
from relook.document.layout import Data

GRID = [("Plan", "Backups", "Audit log"), ("Free", "✗", ""), ("Team", "✓", "✗"), ("Business", "✓", "✓")]


@pytest.mark.parametrize("grid", [GRID, list(zip(*GRID, strict=True))], ids=["features across", "features down"])
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which plans include backups?", "Team || Business"),
        ("How many plans have no audit log?", "2"),
        ("Which plan has both backups and an audit log?", "Business"),
        ("Does Team come with an audit log?", "No"),
        ("Does Team offer backups?", "Yes"),
        ("Which is the cheapest plan with backups?", None),
        ("Which plans have phone support?", None),
    ],
)
def test_ticks_say_which_things_have_a_feature(grid, question, expected):
    outcome = in_ticks(question, Data(grid[0], tuple(grid[1:])))
    assert (outcome and outcome.answer) == expected


def test_the_ticks_are_the_evidence():
    assert in_ticks("Which plans include backups?", Data(GRID[0], tuple(GRID[1:]))).cells == ((1, 1), (2, 1))
