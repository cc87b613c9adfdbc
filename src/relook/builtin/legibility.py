"""The chance that no slip in reading a table or a chart has spoilt an answer."""

from functools import cache

from relook.document.elements import Chart, Element, Table
from relook.loglinear import Traits, Weights
from relook.tableqa.engine import WEIGHTS
from relook.tableqa.outcome import Outcome

FILE_NAME = "legibility.json"


def legibility(element: Element, outcome: Outcome) -> float:
    """Beside that of a flawless reading, which the reasoning's own confidence takes for granted."""
    signs, weights = signs_of_misreading(element, outcome), _weights()
    return min(1.0, weights.chance(signs) / weights.chance({"table": 1.0})) if signs else 1.0


def signs_of_misreading(element: Element, outcome: Outcome) -> Traits:
    if isinstance(element, Table):
        cells = filter(None, (element.cell_at(*place) for place in outcome.cells))
        weakest = min((cell.confidence for cell in cells), default=1.0)
        return {"table": 1.0, "doubt of the table": 1 - element.confidence, "doubt of a cell": 3 * (1 - weakest)}
    if isinstance(element, Chart):
        is_estimate = not element.estimates.isdisjoint(outcome.cells)
        return {"chart": 1.0, "doubt of the chart": 3 * (1 - element.confidence), "rests on an estimate": is_estimate}
    return {}


@cache
def _weights() -> Weights:
    return Weights.load(WEIGHTS / FILE_NAME)
