"""Measures that no column prints: one column against another, a row's total, the change from the row before."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import isclose

from relook.tableqa.columns import Column, Combined, Measure, Stepwise, members
from relook.tableqa.cues import Cue
from relook.tableqa.links import Heading
from relook.tableqa.operations import growth
from relook.tableqa.question import TableQuestion
from relook.tableqa.table import QueryTable
from relook.text.amounts import amount_in
from relook.text.dates import day_in, is_year
from relook.text.words import plain, stems_of

# Two columns are set against each other when the question has this share of each one's header.
MIN_PAIRED_SHARE = 0.3
_SUMMARIES = frozenset(stems_of("total average mean rank no # id change"))
# A price times a quantity is what something is worth, though no question says so.
_PRICES = frozenset(stems_of("price rate wage each"))
_QUANTITIES = frozenset(stems_of("quantity units stock inventory hand hours volume sold count pcs"))
_WORTH = frozenset(stems_of("value worth revenue sales cost spend amount bill pay money earn subtotal"))


def derived_measures(
    table: QueryTable, question: TableQuestion, headings: dict[Column, Heading], measures: Sequence[Measure]
) -> list[Measure]:
    cues = question.cues
    amounts = [measure for measure in measures if measure.is_amount]
    derived = list(_stepwise(table, amounts[0], cues)) if amounts and "change" in cues else []
    if table.is_chart:
        for value in (amount for amount in amounts if amount.column and amount.column.role == "value"):
            derived += [*_between_series(table, value, cues), *_stack(table, value, cues)]
        return derived
    listing = max(headings, key=lambda column: headings[column].strength)
    if listing.kind == "text" and headings[listing].words and any(", " in cell for cell in listing.sample):
        counts = [float(cell.count(", ") + 1) if cell in listing.groups else None for cell in listing.cells]
        derived.append(Measure("items", listing, counts))
    named, alike = named_amounts(headings, measures), like_amounts(table)
    if pair := compared_amounts(table, cues, named):
        derived += _paired(*pair, cues)
    elif not named and len(alike) >= 2 and "change" in cues:
        derived += _paired(alike[0], alike[-1], cues & {"change", "percent"})
    if _WORTH.intersection(question.stems) and not any(measure.kind == "product" for measure in derived):
        derived += _worth(table)
    # "Quarters" names Q1 no more than it names Q2.
    namings = [headings[measure.column].words for measure in (*named, *alike) if measure.column]
    is_one_named = len(named) == 1 and namings[1:].count(namings[0]) < 2
    for group in (named, *([alike] if set(alike) != set(named) and not is_one_named else [])):
        if len(group) >= 2 and ("sum" in cues or (group is named and "alternative" in cues)):
            derived.append(_combined("sum across", group, lambda *values: sum(values)))
        if len(group) >= 2 and "mean" in cues:
            derived.append(_combined("mean across", group, lambda *values: sum(values) / len(values)))
    return derived


def _worth(table: QueryTable) -> Iterator[Measure]:
    headers = {c.measures[0]: set(stems_of(c.name)) for c in table.columns if c.kind in ("bare", "money", "unit")}
    prices = [m for m, header in headers.items() if header & _PRICES or {"unit", "cost"} <= header]
    quantities = [m for m, header in headers.items() if header & _QUANTITIES and m not in prices]
    if len(prices) == len(quantities) == 1:
        yield _combined("worth", [*prices, *quantities], lambda price, quantity: price * quantity)


def named_amounts(headings: dict[Column, Heading], measures: Sequence[Measure]) -> list[Measure]:
    """Return the measures that the question names, each by a word of its own, in the question's order."""
    named: dict[Measure, int] = {}
    used = 0
    for measure in measures:
        if measure.column and measure.kind != "position" and headings[measure.column].share >= MIN_PAIRED_SHARE:
            if naming := headings[measure.column].words & ~used:
                named[measure] = naming.bit_length()
            used |= naming
    kinds = [measure.is_amount for measure in named]
    return sorted((m for m in named if m.is_amount == (sum(kinds) * 2 >= len(kinds))), key=named.__getitem__)


def compared_amounts(
    table: QueryTable, cues: frozenset[Cue], named: Sequence[Measure]
) -> tuple[Measure, Measure] | None:
    """Return two named columns. For a change in one period's column, return the period before and that one."""
    if len(named) >= 2:
        return named[0], named[1]
    for before, after in pairwise(like_amounts(table)) if named and "change" in cues else ():
        if after is named[0] and all(m.column and _names_a_period(m.column.name) for m in (before, after)):
            return before, after
    return None


def _names_a_period(header: str) -> bool:
    amount = amount_in(header)
    return bool(day_in(plain(header)) or (amount and is_year(amount.value)))


def like_amounts(table: QueryTable) -> list[Measure]:
    """Return the columns that hold one thing for different periods or groups, without their totals."""
    kinds = ("bare", "money", "percent", "unit")
    columns = [c for c in table.columns[1:] if c.kind in kinds and _SUMMARIES.isdisjoint(stems_of(c.name))]
    alike = [column.measures[0] for column in columns if column.kind == columns[0].kind]
    return alike[:-1] if len(alike) > 2 and _adds_up(alike[:-1], alike[-1]) else alike


def _adds_up(parts: Sequence[Measure], whole: Measure) -> bool:
    rows = [row for row in zip(whole.values, *(part.values for part in parts), strict=True) if row[0]]
    agree = (isclose(total or 0, sum(part or 0 for part in rest), rel_tol=0.002) for total, *rest in rows)
    return sum(agree) > max(1, len(rows) / 2)


def _paired(one: Measure, other: Measure, cues: frozenset[Cue]) -> Iterator[Measure]:
    pair = (one, other)
    if cues & {"difference", "comparison", "change", "same"}:
        yield _combined("difference", pair, lambda a, b: a - b)
    if cues & {"difference", "change"}:
        yield _combined("gap", pair, lambda a, b: abs(a - b))
    if "change" in cues:
        yield _combined("difference", pair[::-1], lambda a, b: a - b)
    if one.is_amount and cues & {"ratio", "percent"}:
        yield _combined("ratio", pair, lambda a, b: a / b if b else None)
    if one.is_amount and ("product" in cues or "ratio" in cues):
        yield _combined("product", pair, lambda a, b: a * b)
    if one.is_amount and "percent" in cues and "change" in cues:
        for order in (pair, pair[::-1]):
            yield _combined("growth", order, lambda a, b: growth(b, a))


def _combined(kind: Combined, measures: Sequence[Measure], combine: Callable[..., float | None]) -> Measure:
    rows = zip(*(measure.values for measure in measures), strict=True)
    if kind in ("sum across", "mean across"):
        values = [combine(*known) if (known := [v for v in row if v is not None]) else None for row in rows]
    else:
        values = [None if None in row else combine(*row) for row in rows]
    rounded = [value and round(value, 9) for value in values]
    return Measure(kind, measures[0].column, rounded, tuple(m.column for m in measures[1:] if m.column))


def _stepwise(table: QueryTable, measure: Measure, cues: frozenset[Cue]) -> Iterator[Measure]:
    """Measure each value against the one before it in its series, in the order of time."""
    changes: dict[int, tuple[float, float]] = {}
    for strand in table.strands:
        known = [(row, v) for row in members(strand & table.body) if (v := measure.values[row]) is not None]
        for (_, before), (row, value) in pairwise(known[::-1] if table.clock.trend == "falls" else known):
            changes[row] = round(value - before, 9), before
    ways: dict[Stepwise, Callable[[float, float], float | None]] = {
        "rise": lambda rise, _: rise,
        "swing": lambda rise, _: abs(rise),
    }
    if "percent" in cues:
        ways["relative rise"] = lambda rise, before: growth(before, before + rise)
    for kind, way in ways.items():
        values = [way(*changes[row]) if row in changes else None for row in range(len(table.origins))]
        yield Measure(kind, measure.column, values)


def _between_series(table: QueryTable, measure: Measure, cues: frozenset[Cue]) -> Iterator[Measure]:
    """Measure each value against the highest other one of its category."""
    if len(table.strands) < 2 or not cues & {"difference", "comparison", "same"}:
        return
    leads: list[float | None] = [None] * len(table.origins)
    for _, category in table.position.ladder:
        for row in members(category):
            if (value := measure.values[row]) is not None and (rivals := measure.within(category & ~(1 << row))):
                leads[row] = round(value - max(rivals), 9)
    yield Measure("lead", measure.column, leads)
    yield Measure("gap", measure.column, [lead and abs(lead) for lead in leads])


def _stack(table: QueryTable, measure: Measure, cues: frozenset[Cue]) -> Iterator[Measure]:
    """Add up each category's values. The sum stands on the first of them, so a category is counted once."""
    if len(table.strands) > 1 and "sum" in cues:
        values: list[float | None] = [None] * len(table.origins)
        for first, *others in map(members, (rows for _, rows in table.position.ladder)):
            values[first] = round(sum(measure.values[row] or 0 for row in (first, *others)), 9)
        yield Measure("stack", measure.column, values)
