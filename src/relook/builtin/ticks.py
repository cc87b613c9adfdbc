"""Answer from a grid of ticks and crosses: which things have a feature, how many do, and whether one does."""

import re

from relook.document.layout import Data
from relook.tableqa.answers import SEPARATOR
from relook.tableqa.outcome import Outcome
from relook.text.search import terms

CONFIDENCE = 0.95

_TICKS, _CROSSES = frozenset("✓✔☑✅√"), frozenset(["", *"✗✘✕×☐❌-–—"])
_IDLE = frozenset(terms("offer include support provide come available feature many number one both there no not lack"))
_DENIED = re.compile(r"\b(?:no|not|without|lacks?|lacking)\b|n['’]t\b", re.I)
_KINDS = re.compile(r"(?P<count>how many)\b|(?P<list>which|what|who)\b|(?:does|do|is|are|has|have)\b", re.I)


def in_ticks(question: str, data: Data) -> Outcome | None:
    """The features may be the columns or the rows."""
    grid = [data.columns, *data.rows]
    if not (kind := _KINDS.match(question)) or not any(cell in _TICKS for row in data.rows for cell in row):
        return None
    if found := _by_columns(question, kind, grid):
        return _outcome(found, is_turned=False)
    found = _by_columns(question, kind, list(zip(*grid, strict=True)))
    return _outcome(found, is_turned=True) if found else None


Found = tuple[str, str, list[tuple[int, int]]]
"""The answer, the working, and the places in the grid, header included."""


def _outcome(found: Found, *, is_turned: bool) -> Outcome:
    answer, working, places = found
    cells = tuple((across - 1, down) if is_turned else (down - 1, across) for down, across in places)
    rows, columns = (tuple(sorted({cell[way] for cell in cells})) for way in (0, 1))
    return Outcome(
        answer, CONFIDENCE, working, "These are the rows that were read.", rows, columns, cells, coverage=1.0
    )


def _by_columns(question: str, kind: re.Match[str], grid: list[tuple[str, ...]]) -> Found | None:
    asked, (header, *body) = set(terms(question)), grid

    def is_named(label: str) -> bool:
        return bool(own := set(terms(label))) and own <= asked

    features = [at for at, name in enumerate(header) if at and is_named(name)]
    things = [at for at, row in enumerate(grid) if at and is_named(row[0])]
    spare = (
        asked
        - _IDLE
        - set(terms(" ".join([header[0], *(header[at] for at in features), *(grid[at][0] for at in things)])))
    )
    is_denied = bool(_DENIED.search(question))
    is_ticked = all(row[at] in _TICKS | _CROSSES for row in body for at in features)
    # One word may name the things, where their column has no heading. Mixed conditions are left to the search.
    is_plain = len(features) == 1 or not (is_denied or re.search(r"\b(?:or|but)\b", question))
    if not (features and is_ticked and is_plain) or len(spare) > (not header[0]) or len(things) != (not kind.lastgroup):
        return None
    chosen = [at for at in things or range(1, len(grid)) if all((grid[at][f] in _TICKS) != is_denied for f in features)]
    names = [grid[at][0] for at in chosen]
    answer = {"count": str(len(names)), "list": SEPARATOR.join(names) or "None"}.get(kind.lastgroup or "")
    said = " and ".join(header[at] for at in features)
    working = (
        f"{said}: there is {'no' if is_denied else 'a'} tick for {', '.join(names) or 'none that was asked about'}."
    )
    return answer or ("Yes" if chosen else "No"), working, [(at, f) for at in things or chosen for f in features]
