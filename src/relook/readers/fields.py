"""Find labels with their values: on one line, or as a large figure with its label over or under it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from relook.document.elements import Field
from relook.geometry import Box
from relook.readers.printed import Print, Word
from relook.text.numbers import read_quantity

# A tile's figure is this much larger than its label.
MIN_TILE_RATIO = 1.2
# Figures so much larger than their labels are tiles even where they line up like a table.
SURE_TILE_RATIO = 1.6
MAX_LABEL_WORDS = 7
MAX_GAUGE_IN_SIZES = 9

_LABEL = r"[^\W\d][\w.#/()'&%@ -]{0,40}?"
_LABELLED = re.compile(
    rf"(?P<label>{_LABEL}) ?(?::(?!(?<=\d:)\d\d)|(?<=#)) ?(?P<text>[^\s:/].*?)"
    r"(?=(?:,| ) ?[^\W\d][\w#.]*(?: [\w#.]+)? ?: |$)"
)
_ENDS_IN_A_FIGURE = re.compile(
    r"(?P<label>[^\W\d][^\d:]{1,40}?) (?P<text>[$€£] ?\d[\d.,]*|\d[\d.,]*(?: ?%|[a-z]{1,3}|\.\d\d))"
)
_NOT_A_LABEL = re.compile(
    r"(?:notes?|sources?|table|fig(?:ure|\.)?|exhibit|chart|chapter|part|step|appendix|page|https?)\b", re.I
)
_CHANGE = re.compile(r"[▲▼↑↓+−-] ?[$€£]?\d|\d% (?:vs|from|since|up|down|YoY)", re.I)


def rows_of(words: Sequence[Word]) -> list[list[Word]]:
    """Words that overlap in height, left to right. Unlike baselines, this holds on crumpled paper and across sizes."""
    rows: list[list[Word]] = []
    ends: list[tuple[float, float, int]] = []  # of each row's last word: its middle, size and right edge
    for word in sorted(words, key=lambda word: word.box.x1):
        middle, size, centre = word.middle, word.size, word.box.cx
        beside = [
            (gap, at)
            for at, (level, own, right) in enumerate(ends)
            if ((gap := abs(level - middle)) < 0.75 * size or gap < 0.75 * own) and right < centre
        ]
        at = min(beside)[1] if beside else len(rows)
        rows += [[]] * (not beside)
        rows[at].append(word)
        ends[at : at + 1] = [(middle, size, word.box.x2)]
    return sorted(rows, key=lambda row: row[0].middle)


def find_fields(words: Sequence[Word]) -> list[tuple[Field, list[Word]]]:
    """Each with the words that it takes."""
    words = [word for word in words if word.text]
    found = list(find_tiles(words))
    taken = {word for _, own in found for word in own}
    for row in rows_of([word for word in words if word not in taken]):
        found += _on_a_line(row)
    return found


def without_tiles(page: Print) -> tuple[list[Field], Print]:
    """A row of tiles would pass for a table."""
    tiles = list(find_tiles(page.phrases, SURE_TILE_RATIO))
    taken = {word for _, own in tiles for word in own}
    return [field for field, _ in tiles], replace(page, phrases=[word for word in page.phrases if word not in taken])


def _is_label(text: str) -> bool:
    is_short = len(text.split()) <= MAX_LABEL_WORDS and not _NOT_A_LABEL.match(text)
    return is_short and sum(map(str.isalpha, text)) > max(1, len(text) / 2.5) and not read_quantity(text)


def _field(label: str, text: str, words: Sequence[Word], change: str = "") -> tuple[Field, list[Word]]:
    box, confidence = Box.around(word.box for word in words), min(word.confidence for word in words)
    return Field(box=box, confidence=confidence, label=label.strip(": "), text=text.strip(": "), change=change), list(
        words
    )


def find_tiles(words: Sequence[Word], ratio: float = MIN_TILE_RATIO) -> Iterator[tuple[Field, list[Word]]]:
    usual = sorted(word.size for word in words)[len(words) // 3] if words else 0
    for value in (w for w in words if w.size >= ratio * usual and len(w.text) < 16 and read_quantity(w.text)):

        def gap(word: Word, value: Word = value) -> float:
            return float(-word.box.y_overlap(value.box))

        near = [
            w
            for w in words
            if w.box.x_overlap(value.box) > 0 and -0.3 * w.size < gap(w) < 2.5 * value.size + 2 * w.size
        ]
        if value.size >= SURE_TILE_RATIO * usual and not any(_is_label(w.text) for w in near):
            near += _far_labels(value, words)
        if any(
            _is_label(w.text)
            and w.size > 0.75 * value.size
            and w.box.y_overlap(value.box) > 0.5 * w.size
            and value.box.x1 - w.box.x2 > 0
            for w in words
            if w.text.endswith(":") or "total" in w.text.lower()
        ):
            continue  # it has a label of its own size, on its own line
        labels = [w for w in near if value.size >= ratio * w.size and _is_label(w.text) and not _CHANGE.search(w.text)]
        # A label is more often over its figure than under it.
        if label := min(
            labels, key=lambda w: (gap(w) + value.size) * (1 if w.middle < value.middle else 1.5), default=None
        ):
            beside = [
                w for w in words if 0 <= w.box.x1 - value.box.x2 < 1.5 * value.size and w.box.y_overlap(value.box) > 0
            ]
            changes = [w for w in (*beside, *near) if _CHANGE.search(w.text) and w.size < value.size][:1]
            yield _field(label.text, value.text, [label, value, *changes], changes[0].text if changes else "")


def _far_labels(value: Word, words: Sequence[Word]) -> list[Word]:
    """A gauge stands between its title and its figure. On a card they may be in opposite corners."""
    above = [w for w in words if _is_label(w.text) and 0 < value.middle - w.middle < MAX_GAUGE_IN_SIZES * value.size]
    centred = [w for w in above if abs(w.box.cx - value.box.cx) < w.size]
    band = [w for w in words if w.box.cx < value.box.x1 and -1 < (value.middle - w.middle) / value.size < 4]
    corner = max(band, key=lambda w: w.box.x2, default=None)
    return centred or [w for w in above if w is corner and not value.text.isdecimal()]


def within(word: Word) -> Iterator[Field]:
    """Those that one phrase holds, such as "Room: 515" or "Sodium 650mg"."""
    return (field for field, _ in _on_a_line([word]))


def _on_a_line(row: Sequence[Word]) -> Iterator[tuple[Field, list[Word]]]:
    at = 0
    while at < len(row):
        word, following = row[at], [own for own in row[at + 1 : at + 3] if own.text != ":"][:1]
        has_colon = word.text.endswith(":") or (at + 1 < len(row) and row[at + 1].text.startswith(":"))
        value = following[0].text if following else ""
        is_value = (
            bool(read_quantity(value))
            or (has_colon and not value.endswith(":"))
            or (len(row) == 2 and value[:1].isdigit())
        )
        # A running header has the page's number at its far end.
        is_value &= has_colon or not value.isdecimal() or following[0].box.x1 - word.box.x2 < 12 * word.size
        if following and is_value and _is_label(word.text) and ":" not in word.text[:-1] and len(value) < 60:
            # In type of one width, a space is wide enough to part the words of a label.
            before = [
                w for w in row[:at][-1:] if has_colon and w.text.isalpha() and word.box.x1 - w.box.x2 < 2 * w.size
            ]
            yield _field(" ".join(w.text for w in (*before, word)), value, [*before, word, *following])
            at = row.index(following[0])
        elif len(word.text) < 90 and (inline := list(_LABELLED.finditer(word.text))):
            yield from (_field(own["label"], own["text"], [word]) for own in inline if _is_label(own["label"]))
        elif (
            (own := _ENDS_IN_A_FIGURE.fullmatch(word.text))
            and _is_label(own["label"])
            and len(own["label"].split()) < 5
        ):
            yield _field(own["label"], own["text"], [word])
        at += 1
