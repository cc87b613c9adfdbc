"""The years that a label or a question names: `2019`, `FY19`, `2018/19`, `from 2017 to 2019`."""

import re

from relook.text.words import plain

_YEAR = re.compile(
    r"(?<![\d$€£#])(?<!\b[a-eg-z])(?<!\d[.,](?=\d{3}\b))(?P<whole>(?:19|"
    r"20)\d\d)(?:[/-](?P<end>\d\d)(?![\d/-]))?(?:\d(?<=[1-4])\b)?(?![\d%]|[.,]\d{1,3}\b)|"
    r"(?:\b(?:fy|cy|f|q[1-4]|[1-4]q|h[12]) ?'?|(?<![\w'])'|\b\d\d?/\d\d?/|"
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-)(?P<short>\d\d)\b(?![.,]\d)"
)
_RANGE = re.compile(r"\s*(?:-|to|through|until)\s*(?:\w+ ){0,3}?")
MAX_YEARS_IN_A_RANGE = 30


def year_matches(text: str) -> list[tuple[int, tuple[int, int]]]:
    """Return each year with its span in the plain text. A fiscal year that spans two is called by its end."""
    found = []
    for match in _YEAR.finditer(plain(text)):
        if short := match["short"]:
            year = int(short) + (2000 if int(short) < 60 else 1900)
        else:
            year = int(match["whole"])
            year += match["end"] is not None and int(match["end"]) == (year + 1) % 100
        found.append((year, match.span()))
    return found


def years_in(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(year for year, _ in year_matches(text)))


def without_years(text: str) -> str:
    """Return the plain text with its years blanked out."""
    return _YEAR.sub(" ", plain(text))


def spans_years(text: str) -> bool:
    """Whether two years are given as the ends of a range."""
    found, said = year_matches(text), plain(text)
    if len(found) != 2 or abs(found[0][0] - found[1][0]) > MAX_YEARS_IN_A_RANGE:
        return False
    return bool(_RANGE.fullmatch(said, found[0][1][1], found[1][1][0])) or "between" in said[: found[0][1][0]]
