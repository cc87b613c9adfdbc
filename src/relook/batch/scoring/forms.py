"""relook answers as the document prints. A benchmark's scorer expects its own spelling of the same answer."""

import re
import string

from relook.text.numbers import format_number, read_quantity

_YES_OR_NO = {"true": "Yes", "false": "No"}
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def bare(answer: str) -> str:
    """Each number as plain digits in its printed scale: "10%" is 10, and "$9 562 million" is 9562."""
    return " || ".join(_bare_item(item.strip()) for item in answer.split("||"))


def plain_answer(answer: str) -> str:
    """Drop case, punctuation and articles, as SQuAD and the benchmarks that follow it do."""
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", answer.lower().translate(_NO_PUNCTUATION)).split())


def _bare_item(item: str) -> str:
    if (found := read_quantity(item)) is None or found.unit or found.note:
        return _YES_OR_NO.get(item.lower(), item)
    return format_number(found.reading().size * (-1 if found.factor < 0 else 1))
