"""Give each table, chart and picture its title, its unit and its notes, from the text round it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from relook.document.elements import Element, Field, Table, Text, TextRole
from relook.text.currencies import currency_in
from relook.text.sentences import sentences_of
from relook.text.units import scale_in, scale_name

MAX_GAP_IN_TEXT_HEIGHTS, MAX_TITLE_GAP_IN_TEXT_HEIGHTS = 6, 2.5
MAX_TITLE_LENGTH, MAX_TITLE_LINES = 250, 4

_TABLE_TAG = re.compile(r"(?:table|tab\.|exhibit|schedule)\s*(?:[A-Z]{0,2}[-.]?\d|[IVX]+\b)", re.I)
_FIGURE_TAG = re.compile(r"(?:figure|fig\.?|chart|exhibit|graph)\s*(?:[A-Z]{0,2}[-.]?\d|[IVX]+\b)", re.I)
_NOTE = re.compile(r"(?i:notes?|sources?)\b ?[:.]|[*†‡§¹²³⁴⁵ᵃᵇᶜ]|\(\w\) |[a-e1-9] ?[A-Z]")
# A bare "million" may be part of an amount in a sentence.
_SCALE = re.compile(
    r"(?:\bin|[($€£\[]|\b[A-Z]{3}) ?[$€£]? ?(?i:thousand|million|billion)s?\b"
    r"|(?i:\bin (?:thousand|million|billion)s\b)|['’$€£(]000s?\b|[$€£](?:m|bn|k)\b"
)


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
        notes = list(takewhile(lambda text: text.role != "heading" and _NOTE.match(text.text), below))
        roles |= {id(text): "caption" for text in title if text.role == "paragraph"}
        roles |= {id(text): "note" for text in notes}
        name = " ".join(dict.fromkeys(filter(None, [*(text.text for text in title), element.title])))
        header, signs = " ".join(getattr(element, "axis_titles", ())), ""
        if isinstance(element, Table):
            name = name or _section_of(element, elements) or (_introduction(above[0].text) if above else "")
            header, signs = " ".join(element.data.columns), " ".join(cell.text[:1] for cell in element.cells[:40])
        unit = _unit(f"{header} {name} {above[0].text[-MAX_TITLE_LENGTH:] if above else ''}", signs)
        remarks = (*element.notes, *(text.text for text in notes))
        titled.append(replace(element, title=name, unit=unit, notes=remarks))
    return [replace(e, role=roles[id(e)]) if isinstance(e, Text) and id(e) in roles else e for e in titled]


def _stack(element: Element, elements: Sequence[Element], way: int, reach: float) -> Iterator[Text]:
    """Yield the texts that follow each other closely, going up or down from the element."""
    beyond = (e for e in elements if e.box.x_overlap(element.box) > 0 and (e.box.cy - element.box.cy) * way > 0)
    last = element
    for other in sorted(beyond, key=lambda other: other.box.y1 if way > 0 else -other.box.y2):
        if not isinstance(other, Text) or -other.box.y_overlap(last.box) > reach:
            return
        yield other
        last = other


def _title(above: Sequence[Text], tag: re.Pattern[str], text_height: float) -> list[Text]:
    """A title is a numbered caption with what follows it, or the short lines above, or an introducing sentence."""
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
    """Return the nearest heading over the table, if only prose lies between, or the page's one line over it."""
    above = [e for e in elements if e.box.cy < table.box.y1 and e.box.x_overlap(table.box) > 0]
    if len(above) == 1 and isinstance(only := above[0], Text) and len(only.lines) < 2 and not only.text.endswith("."):
        return only.text if any(map(str.isalpha, only.text)) else ""
    besides_prose = (e for e in above if not isinstance(e, Text) or e.role == "heading")
    nearest = max(besides_prose, key=lambda e: e.box.y2, default=None)
    return nearest.text if isinstance(nearest, Text) else ""


def _introduction(paragraph: str) -> str:
    """Return the paragraph's last sentence, if that leads in to what follows."""
    sentence = "".join(sentences_of(paragraph)[-1:])
    return sentence if sentence.endswith(":") and len(sentence) <= MAX_TITLE_LENGTH else ""


def _heads_another(caption: Text, element: Element, elements: Sequence[Element]) -> bool:
    alike = (other.box for other in elements if other.kind == element.kind and other.box.x_overlap(caption.box) > 0)
    return any(0 <= box.y1 - caption.box.y2 < caption.box.y1 - element.box.y2 for box in alike)


def _unit(text: str, signs: str) -> str:
    scale = (found := _SCALE.search(text)) and scale_in(found[0])
    return f"{currency_in(f'{text} {signs}') or ''} {scale_name(scale)}".strip() if scale else ""
