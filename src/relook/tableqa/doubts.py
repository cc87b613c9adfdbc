"""Notice an answer that depends on how numbers or dates are written, where nothing settles that."""

from collections.abc import Callable
from dataclasses import replace

from relook.document.layout import Data
from relook.tableqa.outcome import Outcome
from relook.tableqa.table import Table


def unsettled(outcome: Outcome, data: Data, table: Table, answer_on: Callable[[Data], str | None]) -> str | None:
    """Asks again with each way of reading, and says why if the answers differ."""
    for column in table.columns:
        if column.place not in outcome.columns or not (ways := column.other_readings):
            continue
        known = data.convention
        settled = (
            replace(known, day_first=way.day_first)
            if column.kind == "date"
            else replace(known, decimal_mark=way.decimal_mark)
            for way in ways
        )
        one, other = (answer_on(replace(data, convention=convention)) for convention in settled)
        if one == other:
            continue
        name = f'"{column.name}"' if column.name else "this column"
        if column.kind == "date":
            return (
                f"Nothing shows whether the dates of {name} put the day or the month first. "
                f"With the month first the answer is {one}, and with the day first it is {other}."
            )
        return (
            f"Nothing shows whether the points in {name} mark decimals or thousands. "
            f"With decimals the answer is {one}, and with thousands it is {other}."
        )
    return None
