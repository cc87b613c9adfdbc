"""Put a page's elements into short passages, which the ranker reads beside the question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from relook.document.elements import Chart, Element, Field, Picture, Table, Text
from relook.engine.facts import MAX_LEAD, Fact, Passage, Span, doubt_of, lead_of, overlap, value_of, value_spans
from relook.engine.neighbours import Neighbours
from relook.engine.rows import rows_of
from relook.geometry import Box
from relook.text.conventions import Convention
from relook.text.periods import without_years, year_matches
from relook.text.rows import is_worded
from relook.text.sentences import sentence_spans

# In characters. A passage of prose is about 70 tokens, and a block no longer than a line may be a value as a whole.
MAX_PROSE, MAX_LINE = 320, 70
# The first blocks of a document say whose it is, with no label.
LETTERHEAD, LETTERHEAD_BLOCKS = "Letterhead", 3
# A part of a bill is also said under its usual name, whatever it is printed under.
BILL_PARTS = {"seller": "Issued by the company or shop", "date": "Date", "tax": "Tax", "total": "Total"}
_LABELLED = re.compile(rf": +(?P<value>.{{1,{MAX_LINE}}}?)(?=\s[-–|•·]\s|;|\s[^\W\d]+ ?:\s|\s*$)")


def passages_of(elements: Sequence[Element], convention: Convention, *, is_first_page: bool = False) -> list[Passage]:
    passages: list[Passage] = []
    neighbours, headings, line_before = Neighbours(elements), list[Text](), ""
    for at, element in enumerate(elements):
        is_line = isinstance(element, Text) and len(element.text) <= MAX_LINE
        # Prose runs on from the foot of one column to the top of the next. Nothing else does.
        is_prose = isinstance(element, Text) and not is_line
        above = [earlier for earlier in headings if is_prose or earlier.box.y1 < element.box.y2]
        heading = above[-1].text[:MAX_LEAD] if above else ""
        match element:
            case Table() | Chart():
                passages += rows_of(element, heading, neighbours)
                passages += _remarks(element, convention) if isinstance(element, Chart) else ()
            case Field():
                passages.append(_field(element, element.group or heading, convention))
                passages += _choices(element, elements, convention)
                if element.role in BILL_PARTS:
                    usual = replace(element, label=BILL_PARTS[element.role])
                    passages.append(replace(_field(usual, "Bill", convention), element=element))
            case Text() | Picture() if element.text.strip():
                lead = LETTERHEAD if is_first_page and at < LETTERHEAD_BLOCKS else heading
                lead = element.title or lead if isinstance(element, Picture) else lead
                labels = [neighbours.above(element.box), neighbours.left_of(element.box)] if is_line else []
                labels = labels if any(labels) else [line_before]
                passages += _sentences(element, lead_of(lead, *(label[-MAX_LEAD:] for label in labels)), convention)
        if isinstance(element, Text) and element.role == "heading" and is_worded(element.text):
            headings.append(element)
            line_before = ""
        else:
            line_before = element.text if isinstance(element, Text) and is_line and is_worded(element.text) else ""
    return passages


def _remarks(chart: Chart, convention: Convention) -> Iterator[Passage]:
    """A chart's title and notes are no elements of their own, but they may state a number, such as a target."""
    for text in (chart.title, *chart.notes):
        if any(map(str.isdigit, without_years(text))):
            remark = Text(box=chart.box, page=chart.page, confidence=chart.confidence, text=text)
            yield from (replace(passage, element=chart) for passage in _sentences(remark, "", convention))


def _field(field: Field, heading: str, convention: Convention) -> Passage:
    lead, label = lead_of(heading), field.label or field.role
    printed = " ".join(field.text.split())
    # The ranker's vocabulary has no ticks.
    said = f"{label}: {printed if field.is_ticked is None else 'selected' if field.is_ticked else 'not selected'}"
    text = f"{lead}{said}" + (f"; change: {field.change}" if field.change else "")
    end = len(lead) + len(said)
    parts = [(printed, (len(lead), end), (field.group, label)), (field.change, (end + 2, len(text)), (label, "change"))]
    if isinstance(value_of(printed, convention), date) and len(spans := list(value_spans(printed))) == 2:
        start = end - len(printed)  # a day and its time are two values
        parts[:1] = [(printed[a:b], (start + a if a else len(lead), start + b), (field.group, label)) for a, b in spans]
    facts = tuple(_fact(field, part, span, convention, labels=labels) for part, span, labels in parts if part)
    return Passage("field", field, field.page, field.box, text, len(lead), facts)


def _choices(field: Field, elements: Sequence[Element], convention: Convention) -> list[Passage]:
    """A group of options also reads as one field, whose value is those that are ticked."""
    ticked = [one for one in elements if isinstance(one, Field) and one.is_ticked and one.group == field.group]
    if not (field.group and ticked and ticked[0] is field):
        return []
    text, box = ", ".join(option.label for option in ticked), Box.around(option.box for option in ticked)
    whole = replace(field, label=field.group.rstrip(":"), text=text, box=box, group="", is_ticked=None)
    return [replace(_field(whole, "", convention), element=field)]


def _sentences(element: Text | Picture, lead: str, convention: Convention) -> Iterator[Passage]:
    is_line = len(element.text) <= MAX_LINE
    line_starts = [at for at, _ in element.lines] if isinstance(element, Text) else []
    for start, stop in _windows(element.text):
        body = element.text[start:stop]
        spans = [*value_spans(body), *_short_lines(body, [at - start for at in line_starts if start < at < stop])]
        years = _years_of(body, convention)
        facts = tuple(
            _fact(element, body[a:b], (len(lead) + a, len(lead) + b), convention, year=years.get((a, b)))
            for a, b in dict.fromkeys(spans)
        )
        box = element.box_of(body) if isinstance(element, Text) else element.box
        yield Passage("line" if is_line else "prose", element, element.page, box, lead + body, len(lead), facts)


def _fact(element: Element, text: str, span: Span, convention: Convention, **known: Any) -> Fact:
    box = element.box_of(text) if isinstance(element, Text) else element.box
    value, doubt = value_of(text, convention), doubt_of(text, convention)
    return Fact(text, value, span, element.page, box, element.confidence, doubt=doubt, **known)


def _windows(text: str) -> list[Span]:
    """Cut a text into runs of whole sentences. A sentence that is far too long is cut at a space."""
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
        values += [line for line in (*lines, (0, len(text))) if not re.search(r":(?:\s|$)", text[slice(*line)])]
    spans = (_trimmed(text, span) for span in values)
    return [(start, stop) for start, stop in spans if 0 < stop - start <= 2 * MAX_LINE and text[stop - 1] != ":"]


def _years_of(text: str, convention: Convention) -> dict[Span, int]:
    """Give each number a year of its sentence: in turn if there are as many of both, or else the nearest."""
    found = {}
    for start, stop in sentence_spans(text):
        years = [(year, (start + a, start + b)) for year, (a, b) in year_matches(text[start:stop])]
        spans = [(start + a, start + b) for a, b in value_spans(text[start:stop])] if years else []
        numbers = [span for span in spans if isinstance(value_of(text[slice(*span)], convention), float)]
        numbers = [span for span in numbers if not any(overlap(span, at) for _, at in years)]
        for place, (first, last) in enumerate(numbers):
            # A year that follows a number counts as twice as near.
            distances = [(max(at[0] - last, 2 * (first - at[1])), year) for year, at in years]
            found[first, last] = years[place][0] if len(numbers) == len(years) else min(distances)[1]
    return found


def _trimmed(text: str, span: Span) -> Span:
    part = text[slice(*span)]
    return span[0] + len(part) - len(part.lstrip()), span[0] + len(part.rstrip())
