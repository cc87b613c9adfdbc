"""What a question about a chart or a figure needs besides its numbers."""

import re

from relook.document.layout import Layout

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
    r"(?:right(?:-hand)? )?(?:end|edge)|(?:rightmost|last|final) point)\b(?! of (?!the))(?: of the [\w-]+)?",
    re.I,
)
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


def with_ends_named(question: str, chart: Layout) -> str:
    """The end of a line is its last point, which the engine knows by its label."""
    if chart.kind != "line" or not chart.data or not chart.data.rows:
        return question
    first, last = chart.data.rows[0][0], chart.data.rows[-1][0]
    return _END.sub(lambda end: f"at {first if end['start'] else last}", question)
