"""Give an answer in the form that the question asks for: its decimals, its scale, and its words for yes and no."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from relook.tableqa.answers import SEPARATOR
from relook.tableqa.outcome import Outcome
from relook.text.instructions import Form
from relook.text.numbers import format_number, read_quantity
from relook.text.units import SCALE_NAMES

_VERDICTS = {"False": 0, "No": 0, "True": 1, "Yes": 1}


def in_form(outcome: Outcome, form: Form, scale: float | None = None) -> Outcome:
    """`scale` is what the table's numbers are printed in."""
    if outcome.answer is None:
        return outcome
    if form.verdicts and outcome.answer in _VERDICTS and not outcome.is_amount:
        return replace(outcome, answer=form.verdicts[_VERDICTS[outcome.answer]])
    items = [_item(item, outcome, form, scale) for item in outcome.answer.split(SEPARATOR)]
    if (answer := SEPARATOR.join(items)) == outcome.answer:
        return outcome
    working = f"{outcome.working} In the form asked for, that is {', '.join(items)}."
    return replace(outcome, answer=answer, working=working)


def _item(text: str, outcome: Outcome, form: Form, scale: float | None) -> str:
    quantity = read_quantity(text)
    if not quantity or quantity.unit or not (outcome.is_amount or outcome.exact is not None):
        return text
    factor = abs(quantity.factor)
    value = quantity.value() / factor if outcome.exact is None else outcome.exact
    suffix = "%" if quantity.is_percent else ""
    printed_in = factor if factor > 1 else scale or 1.0
    # With no scale in sight, all but a very large number may be in the scale that is asked for already.
    is_known = printed_in > 1 or abs(value) >= max(form.multiple or 1, 1e6)
    if form.multiple and outcome.is_amount and not suffix and is_known and printed_in != form.multiple:
        value, suffix = value * printed_in / form.multiple, f" {SCALE_NAMES[form.multiple]}"
    elif form.decimals is None:
        return text
    elif factor in SCALE_NAMES:
        suffix = f" {SCALE_NAMES[factor]}"
    digits = format_number(value) if form.decimals is None else _rounded(value, form.decimals)
    return f"{'-' if digits.startswith('-') else ''}{quantity.currency}{digits.lstrip('-')}{suffix}"


def _rounded(value: float, decimals: int) -> str:
    """Halves go up, as they do on paper."""
    units = Decimal(f"{value:.15g}").scaleb(decimals).to_integral_value(ROUND_HALF_UP)
    return f"{units.scaleb(-decimals):.{decimals}f}"
