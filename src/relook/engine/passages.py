"""Put a page's elements into short passages, which the ranker reads beside the question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from relook.document.elements import Chart, Element, Field, Picture, Table, Text
from relook.engine.facts import CROSSES, TICKS, Fact, Span, doubt_of, value_of, value_spans
from relook.engine.neighbours import Neighbours, has_words, starts_with_names
from relook.geometry import Box
from relook.tableqa.statements.entries import LineEntry, scale_of, statement_of
from relook.text.cells import read_values
from relook.text.conventions import Convention
from relook.text.numbers import read_quantity
from relook.text.periods import year_matches, years_in
from relook.text.sentences import sentence_spans
from relook.text.words import words_of

Kind = Literal["row", "field", "line", "prose"]

# In characters. A passage of prose is about 70 tokens, and a block no longer than a line may be a value as a whole.
MAX_PROSE, MAX_LINE, MAX_LEAD, MAX_LABEL, MAX_CELL = 320, 70, 70, 60, 240
MAX_CELLS = 9
# The first blocks of a document say whose it is, with no label.
LETTERHEAD, LETTERHEAD_BLOCKS = "Letterhead", 3
# A part of a bill is also said under its usual name, whatever it is printed under.
BILL_PARTS = {"seller": "Issued by the company or shop", "date": "Date", "tax": "Tax", "total": "Total"}
_LABELLED = re.compile(rf": +(?P<value>.{{1,{MAX_LINE}}}?)(?=\s[-–|•·]\s|;|\s[^\W\d]+ ?:\s|\s*$)")


@dataclass(frozen=True, eq=False, kw_only=True)
class Passage:
    """A row, a field, a short block, or a few sentences."""

    kind: Kind
    element: Element
    page: int
    box: Box
    text: str
    start: int
    """Where its own words start. Before them come the title or heading that it stands under."""
    facts: tuple[Fact, ...]

    @property
    def body(self) -> str:
        return self.text[self.start :]

    def box_of(self, span: Span) -> Box:
        if isinstance(self.element, Text):
            return self.element.box_of(self.text[slice(*span)])
        return next((fact.box for fact in self.facts if fact.span[0] <= span[0] < fact.span[1]), self.box)


def passages_of(elements: Sequence[Element], convention: Convention, *, is_first_page: bool = False) -> list[Passage]:
    passages: list[Passage] = []
    neighbours, headings, line_before = Neighbours(elements), list[Text](), ""
    for at, element in enumerate(elements):
        is_line = isinstance(element, Text) and len(element.text) <= MAX_LINE
        # Prose runs on from the foot of one column to the top of the next. Nothing else does.
        is_prose = isinstance(element, Text) and not is_line
        heading = next(
            (earlier.text[:MAX_LEAD] for earlier in headings[::-1] if is_prose or earlier.box.y1 < element.box.y2), ""
        )
        match element:
            case Table() | Chart():
                passages += rows_of(element, heading, neighbours)
            case Field():
                passages.append(_field(element, element.group or heading, convention))
                passages += _choices(element, elements, convention)
                if element.role in BILL_PARTS:
                    passages.append(
                        replace(
                            _field(replace(element, label=BILL_PARTS[element.role]), "Bill", convention),
                            element=element,
                        )
                    )
            case Text() | Picture() if element.text.strip():
                lead = LETTERHEAD if is_first_page and at < LETTERHEAD_BLOCKS else heading
                lead = element.title or lead if isinstance(element, Picture) else lead
                labels = [neighbours.above(element.box), neighbours.left_of(element.box)] if is_line else []
                labels = labels if any(labels) else [line_before]
                passages += _sentences(element, _joined(lead, *(label[-MAX_LEAD:] for label in labels)), convention)
        if isinstance(element, Text) and element.role == "heading" and has_words(element.text):
            headings.append(element)
            line_before = ""
        else:
            line_before = element.text if isinstance(element, Text) and is_line and has_words(element.text) else ""
    return passages


def rows_of(element: Table | Chart, heading: str, neighbours: Neighbours) -> Iterator[Passage]:
    data = element.data
    values = element.values if isinstance(element, Table) else read_values(data.rows, data.convention)
    is_numeric = 2 * sum(bool(value) for row in values for value in row[1:]) > sum(
        bool(cell) for row in data.rows for cell in row[1:]
    )
    statement = statement_of(data) if is_numeric else None
    figures = {(entry.row.place, entry.column.place): entry for entry in statement.entries} if statement else {}
    title = _joined((element.title or heading)[:MAX_LEAD], *getattr(element, "axis_titles", ())[1:])
    scale, section = scale_of(data), ""
    has_names = starts_with_names(data.rows)
    # Among ticks, a blank is a no.
    marks = [cell.strip() for row in data.rows for cell in row[1:] if cell.strip()]
    is_ticks = 2 * sum(mark in TICKS | CROSSES for mark in marks) > len(marks)
    # A reader may take the first pair of a list of labels and values for its header.
    first = -1 if isinstance(element, Table) and element.header_rows else 0
    for row in range(first, len(data.rows)):
        texts = data.rows[row] if row >= 0 else data.columns
        if is_ticks and row >= 0 and texts[0] and getattr(element, "row_roles", {row: ""})[row] != "section":
            texts = tuple(text.strip() or "✗" for text in texts)
        filled = [
            at for at, text in enumerate(texts) if text.strip() and not (at and text == texts[at - 1] == texts[0])
        ]
        if line := next((figures[row, at] for at in filled if (row, at) in figures), None):
            section = line.section.name
        # A first column of names needs no help from a second one of notes.
        is_named = has_names and sum(map(has_words, texts)) > 1
        for start in range(1, max(len(filled), 2), MAX_CELLS - 1) if filled else ():
            # A row of bare figures, in a table with no header, is named by what is printed round it.
            is_bare = not (has_words(texts[filled[0]]) or any(data.columns) or len(getattr(element, "parts", ())) != 1)
            beside = neighbours.left_of(_place_of(element, row, filled[0])[1]) if is_bare else ""
            text = lead = _lead(_joined(title, section[:MAX_LABEL], beside[-MAX_LEAD:]))
            facts = []
            for column in (filled[0], *filled[start : start + MAX_CELLS - 1]):
                figure, printed = figures.get((row, column)), " ".join(texts[column].split())
                page, box, confidence = _place_of(element, row, column)
                name = _column_name(figure, data.columns[column]) if row >= 0 else ""
                name = neighbours.above(box) if is_bare and not has_words(" ".join(texts)) else name
                value, number = value_of(printed, data.convention), values[row][column] if row >= 0 else None
                said = ("no", "yes")[value] if isinstance(value, bool) else printed[:MAX_CELL]
                said = f"{name[:MAX_LABEL]}: {said}" if name else said
                key = "" if column == filled[0] else figure.row.name if figure and not is_named else texts[filled[0]]
                facts.append(
                    Fact(
                        text=printed,
                        value=float(number.number) if number else figure.value if figure and not value else value,
                        span=(len(text), len(text) + len(said)),
                        labels=(section, key, name),
                        year=figure.year if figure else max(years_in(name), default=None),
                        scale=scale if number and key and _is_scaled(printed, f"{section} {key} {name}") else None,
                        doubt=doubt_of(printed, data.convention),
                        cell=(row, column),
                        page=page,
                        box=box,
                        confidence=confidence,
                        is_estimate=isinstance(element, Chart) and (row, column) in element.estimates,
                    )
                )
                text += f"{said}; "
            box = Box.around(fact.box for fact in facts)
            yield Passage(
                kind="row",
                element=element,
                page=facts[0].page,
                box=box,
                text=text[:-2],
                start=len(lead),
                facts=tuple(facts),
            )
        if isinstance(element, Table) and row >= 0 and element.row_roles[row] == "section":
            section = texts[0]


def _is_scaled(printed: str, labels: str) -> bool:
    """A table in thousands prints its rates, and its amounts per share, as they are."""
    quantity = read_quantity(printed)
    is_plain = quantity and not (quantity.is_percent or quantity.multiple or quantity.unit)
    return bool(is_plain) and "per" not in words_of(labels) and "%" not in labels


def _column_name(figure: LineEntry | None, header: str) -> str:
    """`2024` says as much as `Year ended December 31, 2024`, in fewer tokens."""
    if figure is None:
        return " ".join(header.split())
    column = figure.column
    is_only_a_year = len(column.years) == 1 and max(column.words.values(), default=0) < 1 and len(column.name) > 20
    return str(column.years[0]) if is_only_a_year else column.name


def _place_of(element: Table | Chart, row: int, column: int) -> tuple[int, Box, float]:
    if isinstance(element, Chart):
        return element.page, element.box_of(row, column), element.confidence
    cell = element.cell_at(row, column)
    return (cell.page, cell.box, cell.confidence) if cell else (element.page, element.box, element.score)


def _field(field: Field, heading: str, convention: Convention) -> Passage:
    lead, label = _lead(heading), field.label or field.role
    printed = " ".join(field.text.split())
    # The ranker's vocabulary has no ticks.
    said = f"{label}: {printed if field.is_ticked is None else 'selected' if field.is_ticked else 'not selected'}"
    text = f"{lead}{said}" + (f"; change: {field.change}" if field.change else "")
    end = len(lead) + len(said)
    parts = [(printed, (len(lead), end), (field.group, label)), (field.change, (end + 2, len(text)), (label, "change"))]
    if isinstance(value_of(printed, convention), date) and len(spans := list(value_spans(printed))) == 2:
        start = end - len(printed)  # a day and its time are two values
        parts[:1] = [(printed[a:b], (start + a if a else len(lead), start + b), (field.group, label)) for a, b in spans]
    facts = tuple(
        Fact(
            text=part,
            value=value_of(part, convention),
            doubt=doubt_of(part, convention),
            span=span,
            labels=labels,
            page=field.page,
            box=field.box,
            confidence=field.confidence,
        )
        for part, span, labels in parts
        if part
    )
    return Passage(kind="field", element=field, page=field.page, box=field.box, text=text, start=len(lead), facts=facts)


def _choices(field: Field, elements: Sequence[Element], convention: Convention) -> list[Passage]:
    """A group of options also reads as one field, whose value is those that are ticked."""
    if not (field.group and field.is_ticked):
        return []
    ticked = [
        element
        for element in elements
        if isinstance(element, Field) and element.is_ticked and element.group == field.group
    ]
    if ticked[0] is not field:
        return []
    text, box = ", ".join(option.label for option in ticked), Box.around(option.box for option in ticked)
    whole = replace(field, label=field.group.rstrip(":"), text=text, box=box, group="", is_ticked=None)
    return [replace(_field(whole, "", convention), element=field)]


def _sentences(element: Text | Picture, heading: str, convention: Convention) -> Iterator[Passage]:
    lead, is_line = _lead(heading), len(element.text) <= MAX_LINE
    line_starts = [at for at, _ in element.lines] if isinstance(element, Text) else []
    for start, stop in _windows(element.text):
        body = element.text[start:stop]
        spans = [*value_spans(body), *_short_lines(body, [at - start for at in line_starts if start < at < stop])]
        years = _years_of(body, convention)
        facts = tuple(
            Fact(
                text=(printed := body[first:last]),
                value=value_of(printed, convention),
                doubt=doubt_of(printed, convention),
                span=(len(lead) + first, len(lead) + last),
                year=years.get((first, last)),
                page=element.page,
                box=element.box_of(printed) if isinstance(element, Text) else element.box,
                confidence=element.confidence,
            )
            for first, last in dict.fromkeys(spans)
        )
        yield Passage(
            kind="line" if is_line else "prose",
            element=element,
            page=element.page,
            box=element.box_of(body) if isinstance(element, Text) else element.box,
            text=lead + body,
            start=len(lead),
            facts=facts,
        )


def _windows(text: str) -> list[Span]:
    """Whole sentences, as many as fit. A sentence that is far too long is cut at a space."""
    windows: list[Span] = []
    for start, end in sentence_spans(text):
        while start < end:
            stop = end if end - start <= 2 * MAX_PROSE else text.rfind(" ", start + 1, start + MAX_PROSE) + 1
            stop = stop or start + MAX_PROSE
            if windows and stop - windows[-1][0] <= MAX_PROSE:
                windows[-1] = (windows[-1][0], stop)
            else:
                windows.append((start, stop))
            start = stop
    return [_trimmed(text, span) for span in windows]


def _short_lines(text: str, starts: Sequence[int]) -> list[Span]:
    """A block of short lines, such as an address, may hold a value on each line or be one as a whole.

    A label that ends with a colon is no part of a value.
    """
    lines = list(zip([0, *starts], [*starts, len(text)], strict=True))
    values = [found.span("value") for line in lines for found in _LABELLED.finditer(text, *line)]
    if all(stop - start <= MAX_LINE for start, stop in lines):
        lines += [(0, len(text))] * (len(text) <= 2 * MAX_LINE)
        values += [line for line in lines if not re.search(r":(?:\s|$)", text[slice(*line)])]
    spans = (_trimmed(text, span) for span in values)
    return [(start, stop) for start, stop in spans if 0 < stop - start <= 2 * MAX_LINE and text[stop - 1] != ":"]


def _years_of(text: str, convention: Convention) -> dict[Span, int]:
    """Of each figure in a sentence that names years: in turn if there are as many of both, or else the nearest."""
    found = {}
    for start, stop in sentence_spans(text):
        years = [(year, (start + a, start + b)) for year, (a, b) in year_matches(text[start:stop])]
        spans = [(start + a, start + b) for a, b in value_spans(text[start:stop])] if years else []
        figures = [span for span in spans if isinstance(value_of(text[slice(*span)], convention), float)]
        figures = [figure for figure in figures if not any(figure[0] < at[1] and at[0] < figure[1] for _, at in years)]
        for place, (first, last) in enumerate(figures):
            # A year that follows a figure counts as twice as near.
            distances = [(max(at[0] - last, 2 * (first - at[1])), year) for year, at in years]
            found[first, last] = years[place][0] if len(figures) == len(years) else min(distances)[1]
    return found


def _trimmed(text: str, span: Span) -> Span:
    part = text[slice(*span)]
    return span[0] + len(part) - len(part.lstrip()), span[0] + len(part.rstrip())


def _joined(*parts: str) -> str:
    return " / ".join(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip()))


def _lead(heading: str) -> str:
    return f"{heading} | " if heading else ""
