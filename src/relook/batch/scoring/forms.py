"""relook answers as the document prints. A benchmark's scorer expects its own spelling of the same answer."""

from relook.text.numbers import format_number, read_quantity

_YES_OR_NO = {"true": "Yes", "false": "No"}


def bare(answer: str) -> str:
    """Each number as plain digits in its printed scale: "10%" is 10, and "$9 562 million" is 9562."""
    return " || ".join(_bare_item(item.strip()) for item in answer.split("||"))


def _bare_item(item: str) -> str:
    if (found := read_quantity(item)) is None or found.unit or found.note:
        return _YES_OR_NO.get(item.lower(), item)
    return format_number(found.reading().size * (-1 if found.factor < 0 else 1))
