"""Whether a text says an amount, with its sign, its unit and its scale, as far as its own rounding shows."""

import re
from dataclasses import dataclass

from relook.engine.facts import value_spans
from relook.text.currencies import SIGNS, currencies_in, currency_in
from relook.text.numbers import Quantity, read_quantity

# A value that was measured on a chart may be this far from what a model reads there.
ESTIMATE_SLACK = 0.05


@dataclass(frozen=True, slots=True)
class Amount:
    value: float
    """With any multiple that is printed beside it."""
    scale: float | None = None
    is_percent: bool = False
    context: str = ""
    """Its own print, with the labels and the title that may give its unit."""
    is_estimate: bool = False

    def is_said_by(self, text: str, *, signed: bool = True) -> bool:
        """Whether the amount rounds to the text. A text with no multiple may give it as printed or in full."""
        if not (said := quantity_in(text)):
            return False
        if said.is_percent and not (self.is_percent or re.search(r"%|per ?cent", self.context, re.I)):
            return False
        if said.currency and (self.is_percent or _is_other_currency(said.currency, self.context)):
            return False
        multiple = abs(said.factor)
        slack = 0.5001 * 10.0 ** -said.reading().decimals * multiple
        if abs(said.value()) < 5 * slack:  # one digit is too coarse to be a rounding
            slack = 1e-9
        in_full, share = self.value * (self.scale or 1), ESTIMATE_SLACK if self.is_estimate else 0
        forms = [in_full, self.value] if multiple == 1 else [in_full]
        pairs = ((said.value(), form) if signed else (abs(said.value()), abs(form)) for form in forms)
        return any(abs(given - form) <= max(slack, share * abs(form)) for given, form in pairs)


def comes_to(value: float, answer: str) -> bool | None:
    """Whether a working's value rounds to the answer. It is None if the answer is not a number, a yes or a no."""
    if (truth := {"yes": 1, "true": 1, "no": 0, "false": 0}.get(answer.casefold())) is not None:
        return value == truth if value in (0, 1) else None
    if not (said := read_quantity(answer)):
        return None
    size, slack = said.value() / abs(said.factor), 0.5001 * 10.0 ** -said.reading().decimals
    # A share may be worked out as a fraction, and an amount in another scale than it is given in.
    scales = [1, *([100] if said.is_percent else []), *([1 / abs(said.factor), 1e-3] if abs(said.factor) > 1 else [])]
    return any(abs(value * scale - size) <= slack for scale in scales)


def quantity_in(text: str) -> Quantity | None:
    """Return the one number of a short text, such as `about 1,200 people`."""
    if whole := read_quantity(text.strip().removeprefix("+")):
        return whole
    spans = list(value_spans(text))
    return read_quantity(text[slice(*spans[0])]) if len(spans) == 1 and len(text.split()) <= 6 else None


def _is_other_currency(said: str, context: str) -> bool:
    printed = set(currencies_in(context)).intersection(SIGNS.values())
    return bool(printed) and currency_in(f"{said} 1") in set(SIGNS.values()) - printed
