"""Which rows of a table are items, which head a section, and which add others up."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal

from relook.text.cells import Value, read_values
from relook.text.words import words_of

Role = Literal["body", "section", "total"]
Values = Sequence[Value | None]

# A row of totals says so in one of its first cells.
LABELLING_COLUMNS = 3
# With no word to say so, a sum must hold to this many digits, over all columns, before it is no coincidence.
MIN_TELLING_DIGITS = 6
# The longest run of rows that is tried as the parts of a total in the middle of a table.
MAX_PARTS = 60

_WORD = re.compile(r"[^\W\d_]{3}")
_TOTAL = re.compile(r"(?:(?:grand|sub|career|overall) ?)?totals?|sum|totaal|totale|totales|gesamt|summe|合 ?计|合 ?計")
_SAYS_TOTAL = re.compile(r"(?:(?:grand|sub) ?)?totals? .*|.* (?:sub ?)?totals?")
_HINTS_TOTAL = re.compile(r"\b(?:all|overall|combined|altogether|consolidated|whole|entire|world\w*|net|gross|sum)\b")


def is_worded(text: str) -> bool:
    return bool(_WORD.search(text))


def starts_with_names(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each row's first cell has words, and no two are the same."""
    return len({row[0] for row in rows if is_worded(row[0])}) == len(rows)


def row_roles(rows: Sequence[Sequence[str]], values: Sequence[Values] = ()) -> tuple[Role, ...]:
    """A total is known by its label, or by being the sum of the rows above it."""
    values = values or read_values(rows)
    has_numbers = any(any(value[1:]) for value in values)
    roles: list[Role] = []
    # The rows that a later total may add up: a subtotal takes the place of its parts.
    open_rows: list[int] = []
    last = max((place for place, row in enumerate(rows) if any(row)), default=0)
    for place, row in enumerate(rows):
        if _is_section(row, values[place], has_numbers) and place < last:
            roles.append("section")
            continue
        first_cells = zip(row[:LABELLING_COLUMNS], values[place], strict=False)
        labels = [" ".join(words_of(cell)) for cell, value in first_cells if not value]
        above = [values[earlier] for earlier in (open_rows[-MAX_PARTS:] if place < last else open_rows)]
        parts = _parts_of_total(labels, values[place], above, is_last=place == last)
        if parts is None and place == 0 and _leads_as_total(labels, values):
            parts = 0
        if parts is None and _heads_its_parts(place, rows, values):
            parts = 0
        roles.append("body" if parts is None else "total")
        if parts != 0:
            open_rows[len(open_rows) - (parts or 0) :] = [place]
    if roles.count("total") > roles.count("body"):
        return tuple("body" if role == "total" else role for role in roles)
    return tuple(roles)


def _is_section(row: Sequence[str], values: Values, has_numbers: bool) -> bool:
    """Whether only the row's first cell is filled, or one text runs across it."""
    if len(row) < 2 or not row[0].strip() or values[0]:
        return False
    rest = {cell.strip() for cell in row[1:]}
    return (has_numbers and rest <= {"", row[0].strip()}) or (len(row) > 2 and rest == {row[0].strip()})


def _parts_of_total(labels: Sequence[str], row: Values, above: Sequence[Values], *, is_last: bool) -> int | None:
    """Return how many rows above this one it adds up: 0 if only its label says so, and None if it is no total."""
    is_named = any(map(_TOTAL.fullmatch, labels))
    says_so = is_named or any(map(_SAYS_TOTAL.fullmatch, labels))
    is_unlabelled = bool(labels) and not any(labels)
    hints = says_so or is_unlabelled or any(map(_HINTS_TOTAL.search, labels))
    if hints or (is_last and any(labels)):
        for count, digits, share in _sums(row, above):
            is_whole = count == len(above) and share > 0.5
            if says_so or (count > 1 and (digits >= MIN_TELLING_DIGITS or (hints and (is_whole or digits > 2)))):
                return count
    return 0 if is_named or (says_so and is_last and any(row)) else None


def _leads_as_total(labels: Sequence[str], values: Sequence[Values]) -> bool:
    """Statistical tables put the total first."""
    if len(values) < 3 or not any(_SAYS_TOTAL.fullmatch(label) or _HINTS_TOTAL.search(label) for label in labels):
        return False
    return any(count == len(values) - 1 for count, *_ in _sums(values[0], values[1:]))


def _heads_its_parts(place: int, rows: Sequence[Sequence[str]], values: Sequence[Values]) -> bool:
    """A group's subtotal may stand over its items, with a blank where they have their names."""
    labels = range(min(LABELLING_COLUMNS, len(rows[place])))
    below = rows[place + 1 : place + 1 + MAX_PARTS]
    blanks = [at for at in labels if not rows[place][at].strip()] if any(values[place]) else []
    named = (takewhile(str.strip, ["".join(row[at : at + 1]) for row in below]) for at in blanks)
    count = max((len(list(labelled)) for labelled in named), default=0)
    sums = _sums(values[place], values[place + 1 : place + 1 + count][::-1])
    return any(length > 1 and digits > 2 for length, digits, _ in sums)


def _sums(total_row: Values, above: Sequence[Values]) -> Iterator[tuple[int, int, float]]:
    """Yield each count of rows above that add up to this one, with the digits and share of columns that agree."""
    totals = {place: value for place, value in enumerate(total_row) if value and value.number}
    sums, filled = dict.fromkeys(totals, 0.0), dict.fromkeys(totals, 0)
    for count, row in enumerate(reversed(above), 1):
        digits = []
        for place, total in totals.items():
            if place < len(row) and (part := row[place]):
                sums[place] += part.number
                filled[place] += 1
            units = abs(total.number) * 10**total.decimals
            # Rounded parts may miss their total by a unit or two, but small counts are exact.
            slack = min(filled[place] / 2, units / 500) + 1e-6
            if filled[place] >= min(count, 2) and abs(sums[place] - total.number) * 10**total.decimals <= slack:
                digits.append(len(f"{units:.0f}".rstrip("0")))
        if digits and 2 * len(digits) >= len(totals):
            yield count, sum(digits), len(digits) / len(totals)
