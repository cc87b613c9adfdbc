"""Give each table, chart and picture its title, its unit and its notes, from the text round it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from relook.document.elements import Element, Field, Table, Text, TextRole
from relook.text.sentences import sentences_of

MAX_GAP_IN_TEXT_HEIGHTS, MAX_TITLE_GAP_IN_TEXT_HEIGHTS = 6, 2.5
MAX_TITLE_LENGTH, MAX_TITLE_LINES = 250, 4

_TABLE_TAG = re.compile(r"(?:table|tab\.|exhibit|schedule)\s*(?:[A-Z]{0,2}[-.]?\d|[IVX]+\b)", re.I)
_FIGURE_TAG = re.compile(r"(?:figure|fig\.?|chart|exhibit|graph)\s*(?:[A-Z]{0,2}[-.]?\d|[IVX]+\b)", re.I)
_NOTE = re.compile(r"(?i:notes?|sources?)\b ?[:.]|[*†‡§¹²³⁴⁵ᵃᵇᶜ]|\(\w\) |[a-e1-9] ?[A-Z]")
_SCALE = re.compile(
    r"(?:\bin|[($€£\[]|\b[A-Z]{3}) ?[$€£]? ?(?P<word>(?i:thousand|million|billion))s?\b"
    r"|(?i:\bin (?P<late>thousand|million|billion)s\b)|(?:['’$€£]|\()(?P<zeros>000)s?\b|[$€£](?P<letter>m|bn|k)\b"
)
_SCALES = {"000": "thousand", "k": "thousand", "m": "million", "bn": "billion"}
_CURRENCIES = {r"\$|\bUSD\b|(?i:\bdollars\b)": "USD", r"€|\bEUR\b|(?i:\beuros?\b)": "EUR", r"£|\bGBP\b": "GBP"}


def with_captions(elements: Sequence[Element], text_height: float) -> list[Element]:
    roles: dict[int, TextRole] = {}
    titled: list[Element] = []
    for element in elements:
        if isinstance(element, Text | Field):
            titled.append(element)
            continue
        tag, reach = _TABLE_TAG if isinstance(element, Table) else _FIGURE_TAG, MAX_GAP_IN_TEXT_HEIGHTS * text_height
        above = [text for text in _stack(element, elements, -1, reach) if roles.get(id(text)) is None]
        below = list(_stack(element, elements, 1, reach))
        title = _title(above, tag, text_height)
        if not (title and tag.match(title[0].text)) and below and tag.match(below[0].text):
            title = [below.pop(0)] if not _heads_another(below[0], element, elements) else title
        notes = _notes(below)
        roles |= {id(text): "caption" for text in title if text.role == "paragraph"}
        roles |= {id(text): "note" for text in notes}
        name = " ".join(dict.fromkeys(filter(None, [*(text.text for text in title), element.title])))
        if isinstance(element, Table) and not name:
            name = _section_of(element, elements) or (_introduction(above[0].text) if above else "")
        header = (
            " ".join(element.data.columns)
            if isinstance(element, Table)
            else " ".join(getattr(element, "axis_titles", ()))
        )
        signs = " ".join(cell.text[:1] for cell in element.cells[:40]) if isinstance(element, Table) else ""
        unit = _unit(f"{header} {name} {above[0].text[-MAX_TITLE_LENGTH:] if above else ''}", signs)
        remarks = (*element.notes, *(text.text for text in notes))
        titled.append(replace(element, title=name, unit=unit, notes=remarks))
    return [replace(e, role=roles[id(e)]) if isinstance(e, Text) and id(e) in roles else e for e in titled]


def _stack(element: Element, elements: Sequence[Element], way: int, reach: float) -> Iterator[Text]:
    """The texts that follow each other closely, going up from it or down."""
    beyond = (e for e in elements if e.box.x_overlap(element.box) > 0 and (e.box.cy - element.box.cy) * way > 0)
    last = element
    for other in sorted(beyond, key=lambda other: other.box.y1 if way > 0 else -other.box.y2):
        if not isinstance(other, Text) or -other.box.y_overlap(last.box) > reach:
            return
        yield other
        last = other


def _title(above: Sequence[Text], tag: re.Pattern[str], text_height: float) -> list[Text]:
    """A numbered caption with what lies under it; or the short lines over it; or the sentence that introduces it."""
    near = [text for text in above[:MAX_TITLE_LINES] if re.search(r"[^\W\d]{2}|^\d{4}$", text.text)]
    for count, text in enumerate(near, 1):
        if tag.match(text.text):
            return near[:count][::-1]
    title: list[Text] = []
    for text in near:
        is_sentence = text.text.endswith((".", ":")) and len(text.text) > 60
        if len(text.text) > MAX_TITLE_LENGTH or (is_sentence and (title or text.text.endswith("."))):
            break
        if text.role in ("item", "code") or (title and not _belongs_over(text, title[0], text_height)):
            break
        title.insert(0, text)
        if is_sentence:
            break
    return title


def _belongs_over(text: Text, title: Text, text_height: float) -> bool:
    """The lines of one title stand close, and nothing but a heading stands over a heading."""
    is_close = title.box.y1 - text.box.y2 < MAX_TITLE_GAP_IN_TEXT_HEIGHTS * text_height
    return is_close and text.box.x_overlap(title.box) > 0 and (text.role == "heading" or title.role != "heading")


def _section_of(table: Table, elements: Sequence[Element]) -> str:
    """The nearest heading over it, if only prose lies between; or else the one short line that the page has over it."""
    above = [e for e in elements if e.box.cy < table.box.y1 and e.box.x_overlap(table.box) > 0]
    if len(above) == 1 and isinstance(only := above[0], Text) and len(only.lines) < 2 and not only.text.endswith("."):
        return only.text if any(map(str.isalpha, only.text)) else ""
    nearest = max(
        (e for e in above if not isinstance(e, Text) or e.role == "heading"), key=lambda e: e.box.y2, default=None
    )
    return nearest.text if isinstance(nearest, Text) else ""


def _introduction(paragraph: str) -> str:
    """Its last sentence, if that leads in to what follows."""
    sentence = "".join(sentences_of(paragraph)[-1:])
    return sentence if sentence.endswith(":") and len(sentence) <= MAX_TITLE_LENGTH else ""


def _heads_another(caption: Text, element: Element, elements: Sequence[Element]) -> bool:
    gap = caption.box.y1 - element.box.y2
    return any(
        type(other) is type(element)
        and 0 <= other.box.y1 - caption.box.y2 < gap
        and other.box.x_overlap(caption.box) > 0
        for other in elements
    )


def _notes(below: Sequence[Text]) -> list[Text]:
    count = next((at for at, text in enumerate(below) if text.role == "heading" or not _NOTE.match(text.text)), None)
    return list(below[:count])


def _unit(text: str, signs: str) -> str:
    if not (found := _SCALE.search(text)):
        return ""
    scale = next(filter(None, found.groups())).lower()
    currency = next((code for pattern, code in _CURRENCIES.items() if re.search(pattern, f"{text} {signs}")), "")
    return f"{currency} {_SCALES.get(scale, scale)}s".strip()
