"""What a question about a chart or a figure needs besides its numbers."""

import re

from relook.document.layout import Layout
from relook.text.numbers import parse_number
from relook.text.periods import years_in

# Of the axis. A line hardly moves over so little of it.
MAX_SNAP_SHARE = 0.0125

# What the numbers that were read from a chart say nothing of.
_LOOKS = re.compile(
    r"\b(?:shaped?|dashed|dotted|markers?|smooth\w*|noisy|noisier|jagged|oscillat\w+|fluctuat\w+|plateaus?|linear|"
    r"concave|convex|exponential|symmetric\w*|skewed|(?:kind|type|sort) of (?:chart|plot|graph)|"
    r"(?:the|its|chart|graph|plot|figure) title|axis (?:label\w*|title)|label o[fn] the \S+axis|"
    r"(?:increase|rise|grow)s? or (?:decreas|fall|shrink)\w+|"
    r"(?:decrease|fall)s? or (?:increas|ris)\w+|up or down)\b",
    re.I,
)
_END = re.compile(
    r"\b(?:at|by|on) the (?:very |far )?(?:(?P<start>start|beginning|left(?:-hand)? (?:end|edge)|leftmost point)|"
    r"(?:right(?:-hand)? )?(?:end|edge)|(?:rightmost|last|final) point)\b"
    r"(?! of (?!the|training))(?: of (?:the [\w-]+|training))?",
    re.I,
)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_PLACE = re.compile(rf"(\b(?:at|after) (?:(?:an? )?[a-z]+ (?:of |= ?)?)?)({_NUMBER.pattern})", re.I)
_COUNTS_PANELS = re.compile(
    r"(?:how many|number of) (?:sub-?plots|plots|panels|charts|graphs)"
    r"(?: (?:are|is|does|do|in|there|the|this|figure|picture|image|have|contain|shown))*\W*$",
    re.I,
)


def needs_a_look(question: str, chart: Layout) -> bool:
    looks = _LOOKS.search(question)
    printed = " ".join(cell for row in (chart.data.columns, *chart.data.rows) for cell in row) if chart.data else ""
    return bool(looks and chart.kind != "table" and looks[0].casefold() not in printed.casefold())


def counts_panels(question: str) -> bool:
    return bool(_COUNTS_PANELS.search(question))


def with_points_named(question: str, chart: Layout) -> str:
    """Put a line's own labels in place of "at the end", and of a number that is very near to a label."""
    if chart.kind != "line" or not chart.data or not chart.data.rows:
        return question
    labels = [row[0] for row in chart.data.rows]
    places = {value: label for label in labels if (value := parse_number(label)) is not None}

    def nearest(found: re.Match[str]) -> str:
        said = float(found[0].replace(",", ""))
        place = min(places, key=lambda place: abs(place - said))
        is_near = 0 < abs(place - said) < MAX_SNAP_SHARE * (max(places) - min(places))
        return places[place] if is_near and not years_in(found[0]) else found[0]

    if len(places) == len(labels):
        question = _PLACE.sub(lambda found: found[1] + _NUMBER.sub(nearest, found[2]), question)
    return _END.sub(lambda end: f"at {labels[0 if end['start'] else -1]}", question)
