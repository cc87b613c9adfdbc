"""Whether two texts say the same amount, with its sign, its unit and its scale."""

import re
from dataclasses import dataclass

from relook.engine.facts import value_spans
from relook.text.numbers import Quantity, read_quantity

# A value that was measured on a chart may be this far from what a model reads there.
ESTIMATE_SLACK = 0.05
_CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}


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
        """As far as the text's own rounding shows. With no multiple, it may be as printed or in full."""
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
        forms = [self.value * (self.scale or 1), *[self.value] * (multiple == 1)]
        slacks = (max(slack, ESTIMATE_SLACK * abs(form) * self.is_estimate) for form in forms)
        return any(
            abs(said.value() - form if signed else abs(said.value()) - abs(form)) <= slack
            for form, slack in zip(forms, slacks, strict=True)
        )


def quantity_in(text: str) -> Quantity | None:
    """The one number of a short text, such as `about 1,200 people`."""
    if whole := read_quantity(text.strip().removeprefix("+")):
        return whole
    spans = list(value_spans(text))
    return read_quantity(text[slice(*spans[0])]) if len(spans) == 1 and len(text.split()) <= 6 else None


def _is_other_currency(said: str, context: str) -> bool:
    printed = {code for sign, code in _CURRENCIES.items() if sign in context or code in context}
    return bool(printed) and _CURRENCIES.get(said, said) in set(_CURRENCIES.values()) - printed
