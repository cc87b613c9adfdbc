"""Mend what OCR made of a page, with what the other cells of each column say."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from relook.document.elements import Cell, Table
from relook.document.layout import UNREADABLE
from relook.geometry import Box
from relook.readers.pictures.legibility import is_illegible, is_lookalike, is_plainly_read, is_vietnamese, is_wordy
from relook.readers.pictures.phrases import UNREAD
from relook.readers.pictures.sheet import Sheet
from relook.readers.pictures.strikes import with_strikes
from relook.readers.pictures.transcribe import read_boxes
from relook.readers.printed import Print, Word, lines_of
from relook.readers.struck import STROKE
from relook.readers.structure.blocks import Blocks

# A currency sign further than this from its number is read by itself.
MAX_GAP_IN_TEXT_HEIGHTS = 2.5
MAX_ICON_SCORE, MAX_SQUAT_ICON_SCORE = 0.6, 0.9
STRAY_INK = 0.5  # a confidence
SYMBOLS = frozenset("✓✗×•†-–—:$%*+")

_ICONS = re.compile("[▼▾▽∨⌄›»«‹く、]")
# A leader's dots, and the lower ring of a % that is read a second time.
_STRAY = re.compile(r"(?: ?[.…·]){2,}$|(?<=[a-z]{2}) \.$|(?<=%)6(?![\d.,])")
_ALIKE, _MARK = str.maketrans(",~–{}", ".--()"), re.compile("[-.,~–(){}]")
_GROUPED = re.compile(r"(\D*\d{1,3})((?:[.,] ?\d{3})+)(\D*)")


def proofread(sheet: Sheet, phrases: Sequence[Word], blocks: Blocks) -> list[Word]:
    words = _with_lines_reread(sheet, [with_strikes(phrase, sheet) for phrase in phrases], blocks)
    for grid in blocks.tables:
        columns: dict[int, list[int]] = defaultdict(list)
        for slot in grid.slots:
            columns[slot.reach[1][0]] += slot.phrases
        _mark_unreadable(words, list(columns.values()), sheet.text_height)
        texts = {at: words[at].text for column in columns.values() for at in column}
        _mend(texts, list(columns.values()))
        for at, text in texts.items():
            words[at] = words[at]._replace(text=text)
    _mark_unreadable(words, [block.places for block in blocks.texts], sheet.text_height, are_names=False)
    if is_vietnamese(word.text for word in words):
        for at in (at for at, word in enumerate(words) if any(map(str.isalpha, word.text))):
            words[at] = words[at]._replace(text=words[at].text + UNREADABLE, confidence=0.5)
    return words


def without_icons(page: Print, sheet: Sheet) -> Print:
    """An arrow or a filter's button reads as one doubtful letter, and would make a column of its own."""

    def is_icon(word: Word) -> bool:
        is_square = 0.55 < word.box.width / max(word.box.height, 1) < 2.2 and word.confidence != UNREAD
        is_a_digit = word.text.isdigit() and word.box.width < 0.85 * word.box.height
        is_lone = len(word.text) < 2 and word.text not in SYMBOLS and not is_a_digit
        is_squat = word.box.width > 1.25 * word.box.height and word.text not in ("m", "w")
        is_doubtful = word.confidence < (MAX_SQUAT_ICON_SCORE if is_squat else MAX_ICON_SCORE)
        return is_square and is_lone and (is_doubtful or _ICONS.fullmatch(word.text) is not None)

    icons = list(filter(is_icon, page.phrases))
    if sheet.ink.is_rough or sheet.is_small_print:  # any letter may be doubtful, so only a row of like ones counts
        shapes = Counter((word.box.y1, word.box.height) for word in icons)
        icons = [w for w in icons if w.box.width > w.box.height and shapes[w.box.y1, w.box.height] > 2]
    dropped = set(icons)
    return replace(page, phrases=[word for word in page.phrases if word not in dropped])


def with_stray_ink(table: Table, read: Sequence[Word], sheet: Sheet) -> Table:
    """A cell that has ink is never plainly empty. It gets what OCR made of the mark, if anything, as doubtful."""
    (part,), cells = table.parts, {(cell.row, cell.column): cell for cell in table.cells}
    bands = product(enumerate(part.rows), enumerate(part.columns))
    empty = ((r, c, across.box.clip(down.box)) for (r, across), (c, down) in bands if not table.cell_at(r, c))
    marks = [box for box in sheet.marks.words if min(2 * box.width, box.height) > sheet.text_height / 2]
    for row, column, area in empty:
        inked = [box for box in marks if box.clip(area) == box]
        if inked := [box for box in inked if not any(box.overlaps(cell.box, 0.2) for cell in table.cells)]:
            text = " ".join(word.text for word in read if area.holds_centre_of(word.box) and word.text.isascii())
            cells[row, column] = Cell(row=row, column=column, box=Box.around(inked), text=text, confidence=STRAY_INK)
    if len(cells) == len(table.cells):
        return table
    return replace(table, cells=tuple(cells[at] for at in sorted(cells)), confidence=table.confidence * STRAY_INK)


def _with_lines_reread(sheet: Sheet, words: list[Word], blocks: Blocks) -> list[Word]:
    """A cell's line that was cut into pieces is read again whole: alone, a short piece is easily misread."""
    lines = []
    for slot in (slot for grid in blocks.tables for slot in grid.slots if len(slot.phrases) > 1):
        for line in lines_of([words[at] for at in slot.phrases]):
            places = [slot.phrases[at] for at in line]
            box = Box.around(words[at].box for at in places)
            blank = box.width - sum(words[at].box.width for at in places)
            is_doubtful = any(words[at].confidence < 0.98 or len(words[at].text) < 3 for at in places)
            is_doubtful &= not any(STROKE in words[at].text for at in places)
            if is_doubtful and 0 < blank < MAX_GAP_IN_TEXT_HEIGHTS * sheet.text_height * (len(places) - 1):
                lines.append((places, box))
    readings = read_boxes(sheet.ink, [box for _, box in lines], sheet.is_small_print)
    for (places, _), reading in zip(lines, readings, strict=True):
        for at in places:
            text = reading.text if at == places[0] else ""
            words[at] = words[at]._replace(text=text, confidence=reading.score, weakest=reading.weakest)
    return words


def _mark_unreadable(words: list[Word], groups: list[list[int]], text_height: float, are_names: bool = True) -> None:
    """Mark all words of an illegible whole, the doubtful ones of an illegible group, and lone foreign ones."""

    def is_word(word: Word) -> bool:
        is_blanked = not word.text and word.confidence != 0
        return word.confidence != UNREAD and not is_blanked and is_wordy(word.text, word.box.width, text_height)

    def is_lost(places: list[int]) -> bool:
        return is_illegible([(words[at].text, words[at].confidence) for at in places])

    groups = [[at for at in group if is_word(words[at])] for group in groups]
    every = [at for group in groups for at in group]
    doubtful = every if is_lost(every) else [at for group in groups if is_lost(group) for at in group]
    lost = [at for at in doubtful if not is_plainly_read(words[at].text, words[at].confidence)]
    for group in groups if are_names else ():
        odd = [at for at in group if is_lookalike(words[at].text, words[at].confidence) or not words[at].text]
        lost += odd if 2 * len(odd) < len(group) else []
    for at in lost:
        words[at] = words[at]._replace(text=UNREADABLE)


def _mend(texts: dict[int, str], columns: list[list[int]]) -> None:
    """Mend the texts of one table, which are given by their places."""
    for column in columns:
        _mend_capital_i(texts, column)
    texts |= {at: _STRAY.sub("", text) or text for at, text in texts.items()}
    if "✓" in texts.values():  # beside ticks, a lone X is a cross
        texts |= {at: "✗" for at, text in texts.items() if text in ("X", "x", "×")}
    _mend_separators(texts, columns)
    _mend_alike(texts)


def _mend_capital_i(texts: dict[int, str], column: list[int]) -> None:
    """Many typefaces draw I and l alike. A word ends in l, and among capitalised names one starts with I."""
    initials = [text[0] for at in column if (text := texts[at])[:1].isalpha() and text[0] != "l"]
    are_names = len(initials) > 2 and all(map(str.isupper, initials))
    is_exception = len(set(initials)) > 10 and sum(texts[at][:1] == "l" for at in column) == 1
    rest = "[a-z]{2}" if is_exception else "[a-z]{2,},? [A-Z]|[cdmnrst][a-z]{2}"
    for at in column:
        text = re.sub(r"(?<=[a-z]{3})I\b", "l", texts[at])
        texts[at] = re.sub(f"^l(?={rest})", "I", text) if are_names else text


def _mend_separators(texts: dict[int, str], columns: list[list[int]]) -> None:
    """In small print a comma looks like a point. Where most of a column's thousands have commas, all have."""
    grouped = [{at: found for at in column if (found := _GROUPED.fullmatch(texts[at]))} for column in columns]
    commas = [sum(found[2][0] == "," for found in numbers.values()) for numbers in grouped]
    is_usual = 2 * sum(commas) > sum(map(len, grouped))
    for column, numbers, count in zip(columns, grouped, commas, strict=True):
        has_decimals = any(re.search(r"\d\.\d\d?(?!\d)|\b0\.\d", texts[at]) for at in column)
        if count and not has_decimals and (is_usual or 2 * count > len(numbers)):
            texts |= {at: found[1] + re.sub("[.,] ?", ",", found[2]) + found[3] for at, found in numbers.items()}


def _mend_alike(texts: dict[int, str]) -> None:
    """Cells of several numbers in one form, such as 1.2 (0.7-1.4), have the marks that most of that form have."""
    forms = defaultdict(list)
    for at, text in texts.items():
        if len(re.findall(r"\d[.,]\d", text)) > 1 and re.search("[-–~±(]", text):
            forms[re.sub(r"\d", "0", text.replace(" ", "")).translate(_ALIKE)].append(at)
    for places in forms.values():
        usual, count = Counter(tuple(_MARK.findall(texts[at])) for at in places).most_common(1)[0]
        if count > max(2, len(places) / 2):
            for at in places:
                pieces = zip(_MARK.split(texts[at]), (*usual, ""), strict=True)
                texts[at] = "".join(piece + mark for piece, mark in pieces)
