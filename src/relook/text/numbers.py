"""Numbers as tables and charts print them."""

import re

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[$€£¥₹]?(?P<late_sign>-?) ?"
    r"(?P<digits>[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"
    r" ?(?P<suffix>%|[kKMB]|bn)?",
    re.ASCII,
)
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9}
_PLAIN_SIGNS = str.maketrans("−–—\u00a0\u202f\u2009", "---   ")


def _value(found: re.Match[str]) -> float:
    size = float(re.sub("[, ]", "", found["digits"])) * _MULTIPLES.get(found["suffix"], 1)
    return -size if "-" in found["sign"] + found["late_sign"] else size


def parse_number(text: str) -> float | None:
    """The value of text that is one number and nothing else: `1,204`, `−3.5%`, `$40k`. A percentage stays in points."""
    found = _NUMBER.fullmatch(text.translate(_PLAIN_SIGNS).strip())
    return _value(found) if found else None


def parse_quantity(text: str) -> float | None:
    """Like `parse_number`, but a unit or a footnote may follow: `12 kg`, `640,000[4]`."""
    text = text.translate(_PLAIN_SIGNS).strip()
    found = re.fullmatch(r"(.*?\d(?:%|(?:[kKMB]|bn)\b)?)(?: ?\[\w+\]| ?\([^()]*\)| ?[^\d\s.,:/-]+\.?)?", text)
    return parse_number(found[1]) if found else None


def format_number(value: float) -> str:
    """Plain digits, without the noise that binary fractions leave in sums."""
    return f"{value + 0.0:.{6 if abs(value) >= 1 else 10}f}".rstrip("0").rstrip(".")
