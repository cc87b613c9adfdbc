"""Turn printed text into a value of a column's type."""

import re
from datetime import date

from relook.engine.facts import value_of, value_spans
from relook.extraction.records import Typed
from relook.extraction.schema import Kind
from relook.text.conventions import Convention
from relook.text.currencies import MENTION, currency_in
from relook.text.numbers import read_quantity

# In a block that was read as one text, the address starts at the first number.
_ADDRESS = re.compile(r"(?<=\w\w)[,.]? \d\S*(?: \S+){2,}")


def typed(text: str, kind: Kind, convention: Convention) -> Typed | None:
    """Return None if the text is not of that kind."""
    text = " ".join(text.split()).strip(" :;,")
    match kind:
        case "amount" | "count":
            quantity = read_quantity(MENTION.sub("", text).strip()) or read_quantity(text)
            is_fit = quantity and not quantity.is_percent and (kind == "count" or not quantity.unit)
            return quantity.value(convention.decimal_mark) if quantity and is_fit else None
        case "date":
            days = (value_of(part, convention) for part in (text, *(text[slice(*span)] for span in value_spans(text))))
            return next((day.isoformat() for day in days if isinstance(day, date)), None)
        case "code":
            code = re.sub(r"^(?:#|n[o°ºr]\b\.?) ?:? ?", "", text, flags=re.I)
            is_code = re.search(r"\d", code) and len(code.split()) <= 2 and not re.search(r"[$€£%]|^\d+[.,]\d\d$", code)
            return code if is_code else None
        case "name":
            text = _ADDRESS.sub("", text)
            return text if sum(map(str.isalpha, text)) > len(text) / 2 and "@" not in text else None
        case "boolean":
            return {"yes": True, "true": True, "no": False, "false": False}.get(text.lower())
        case "currency":
            return currency_in(text)
    return text or None
