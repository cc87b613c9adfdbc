"""What a receipt or an invoice has under no fixed label: who issued it, when, and which total is the total."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from relook.document.elements import Element, Field
from relook.geometry import Box
from relook.readers.printed import Word
from relook.text.numbers import CURRENCY, parse_quantity
from relook.text.words import MONTHS

MAX_LINES, LINES_OF_THE_HEAD = 150, 8

_AMOUNT = re.compile(
    rf"(?<![\d/.,:-])-?(?:(?![A-Z]+ \$)(?<![A-Z])(?:{CURRENCY})|[$€£])?"
    rf" ?-?\d{{1,3}}(?:[,.]?\d{{3}})*[.,] ?\d\d(?![\d/%]|\.\d)"
)
_TOTAL = re.compile(
    r"[tf][o0]ta[l1i]|amount|\bamt\b|\bdue\b|payable|to pay|summe|gesamt|montant|importe|\bnett?\b", re.I
)
_FINAL = re.compile(r"grand|\bnett?\b|round(?:ed|ing)|payable|\bdue\b|incl|after|to pay|final|brutto|\bttc\b", re.I)
_PARTIAL = re.compile(
    r"sub|excl|before|\bqty|quantit|items?\b|disc|saving|zwischen|netto|suppl|point|previous|tender|paid|receiv|change",
    re.I,
)
_TAX = re.compile(r"\b(?:tax|vat|gst|hst|sst|mwst|ust|tva|iva)\b|steuer", re.I)
_TENDERED = re.compile(r"cash|tender|paid|payment|receiv|card|visa|master|debit|credit", re.I)
_ROUNDING = re.compile(r"round", re.I)
_CHANGE = re.compile(r"change|rückgeld", re.I)
_BILL = re.compile(
    r"receipt|invoice|cashier|\bbill\b|thank you|sub ?-?total|rechnung|factur|\bcash\b|\btip\b|order", re.I
)
_MONTH = "|".join(month[:3] for month in MONTHS)
_DATE = re.compile(
    rf"(?<![\d/.-])(?:[0-3]?\d([/.-])[0-3]?\d\1(?:(?:19|20)\d\d|[0-3]\d(?![\d]))|(?:19|20)\d\d([/.-])[01]?\d\2[0-3]?\d)"
    rf"|\b[0-3]?\d[ /-]?(?:{_MONTH})[a-z]*[ /,-]*(?:19|20)?\d\d\b|\b(?:{_MONTH})[a-z]*\.? [0-3]?\d,? (?:19|20)\d\d",
    re.I,
)
_OTHER_DATE = re.compile(r"due|expir|valid|until|before|from|period|ship|deliver", re.I)
_COMPANY = re.compile(
    r"\b(?:ltd|limited|inc|llc|plc|gmbh|corp\w*|co|company|pte|pty|sdn|bhd|berhad|s/b|b\.?v|s\.?a|trading|enterprises?)\b",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"receipt|invoice|welcome|\bcopy\b|\btel\b|phone|\bfax\b|www|@\w+\.|\breg\b|\bno\b|\d{3}|:|thank|order|\bdate\b",
    re.I,
)
_REGISTRATION = re.compile(r" ?\(?\b[A-Z]{0,2}\d{5,}-?\w?\)?\W*$")


@dataclass(frozen=True, slots=True)
class Line:
    words: Sequence[Word]
    text: str
    label: str
    amount: str
    """Its last one, as printed."""

    @classmethod
    def of(cls, words: Sequence[Word]) -> "Line":
        text = " ".join(word.text for word in words)
        if not (amounts := list(_AMOUNT.finditer(text))):
            return cls(words, text, text, "")
        label, amount = text[: amounts[-1].start()], amounts[-1][0]
        return cls(words, text, label.strip(" :"), re.sub(r"(?<=[.,]) ", "", amount.strip()))

    @property
    def value(self) -> float:
        return parse_quantity(self.amount) or 0

    def field(self, role: str, label: str, text: str, sureness: float = 1.0) -> Field:
        printed = [word for word in self.words if word.text in text or text in word.text] or self.words
        confidence = sureness * min(min(word.confidence, word.weakest**0.4) for word in printed)
        box = Box.around(word.box for word in self.words)
        return Field(box=box, confidence=confidence, label=label, text=text, role=role)


def with_bill(elements: Sequence[Element], words: Sequence[Word]) -> list[Element]:
    """Give a bill's fields their roles. A part with no label of its own, such as the seller, is added."""
    elements = list(elements)
    for part in read_bill(words):
        for at, element in enumerate(elements):
            if isinstance(element, Field) and part.text in element.text and element.box.overlaps(part.box, 0.5):
                elements[at] = replace(element, role=part.role, confidence=part.confidence)
                break
        else:
            elements.append(replace(part, is_repeat=True))
    return elements


def _rows(words: Sequence[Word]) -> list[list[Word]]:
    """Group the words that overlap in height. Unlike baselines, this works on crumpled paper and across sizes."""
    rows: list[list[Word]] = []
    ends: list[tuple[float, float, int]] = []  # of each row's last word: its middle, size and right edge
    for word in sorted(words, key=lambda word: word.box.x1):
        middle, size, centre = word.middle, word.size, word.box.cx
        beside = [
            (gap, at)
            for at, (level, row_size, right) in enumerate(ends)
            if ((gap := abs(level - middle)) < 0.75 * size or gap < 0.75 * row_size) and right < centre
        ]
        at = min(beside)[1] if beside else len(rows)
        if not beside:
            rows.append([])
        rows[at].append(word)
        ends[at : at + 1] = [(middle, size, word.box.x2)]
    return sorted(rows, key=lambda row: row[0].middle)


def read_bill(words: Sequence[Word]) -> list[Field]:
    """Find the seller, the date, the tax and the total. Return nothing if the page is not a bill."""
    is_prose = sum(len(word.text) > 70 for word in words) > 4
    if is_prose or not _BILL.search(" ".join(word.text for word in words)):
        return []
    lines = [Line.of(row) for row in _rows([word for word in words if word.text])]
    amounts = [line for line in lines if line.amount]
    if len(lines) > MAX_LINES or len(amounts) < 2 or not (total := _total(lines)):
        return []
    return [*_seller(lines), *_date(lines), *_tax(amounts, parse_quantity(total.text) or 0), total]


def _tax(amounts: Sequence[Line], total: float) -> list[Field]:
    taxes = [line for line in amounts if _TAX.search(line.label) and 0 <= line.value < 0.3 * total]
    taxes = [line for line in taxes if not re.search(r"(?i)incl|excl|before|after", line.label)]
    sureness = 0.95 if len({line.value for line in taxes}) == 1 else 0.6
    return [line.field("tax", line.label, line.amount, sureness) for line in taxes[:1]]


def _total(lines: Sequence[Line]) -> Field | None:
    """Choose the total. Its label may say so, it may be repeated, and it equals the payment less the change."""
    amounts = [line for line in lines if line.value > 0]
    changes = [line.value for line in lines if line.amount and _CHANGE.search(line.label)]
    tendered = [line for line in amounts if _TENDERED.search(line.label) and not _CHANGE.search(line.label)]
    settled = {round(line.value - abs(change), 2) for line in tendered for change in changes or [0]}
    repeats, paying = Counter(line.value for line in amounts), lines.index(tendered[0]) if tendered else len(lines)
    totals = (line.value for line in amounts if _TOTAL.search(line.label) and not _PARTIAL.search(line.label))
    largest = max(totals, default=0)

    def score(line: Line) -> float:
        before = lines[max(lines.index(line) - 1, 0)]
        label = line.label if len(line.label) > 3 else "Total" if _ROUNDING.search(before.text) else before.text
        is_total = bool(_TOTAL.search(label)) and not _PARTIAL.search(label)
        is_tax = bool(_TAX.search(label)) and not re.search(r"(?i)incl|with|after", label)
        return (
            3 * is_total
            + 0.7 * (is_total and bool(_FINAL.search(label)))
            - 3 * (is_tax or line.value < 0.5 * largest)
            + (2.5 if changes else 1.2) * (line.value in settled)
            + 0.2 * min(repeats[line.value], 3)
            + (lines.index(line) / paying if lines.index(line) <= paying else 0)
            - 2 * bool(_CHANGE.search(label))
        )

    ranked = sorted(amounts, key=score, reverse=True)
    if not ranked or score(best := ranked[0]) < 2.4:
        return None
    lead = score(best) - max((score(line) for line in ranked if line.value != best.value), default=0)
    sureness = min(0.6 + 0.2 * lead, score(best) / 5, 1)
    return best.field("total", best.label if len(best.label) > 3 else "Total", best.amount, sureness)


def _date(lines: Sequence[Line]) -> list[Field]:
    dated = [(line, found) for line in lines for found in _DATE.finditer(line.text)]
    dated = [(line, found) for line, found in dated if not _OTHER_DATE.search(line.text[: found.start()][-20:])]
    if not dated:
        return []
    line, found = max(dated, key=lambda pair: bool(re.search(r"(?i)dat[eu]", pair[0].text)))
    return [line.field("date", "Date", found[0], 1 if len({match[0] for _, match in dated}) == 1 else 0.85)]


def _seller(lines: Sequence[Line]) -> list[Field]:
    """The first line that names a company, or else the first that is a name at all."""
    rows = [line.words for line in takewhile(lambda line: not line.amount, lines[:LINES_OF_THE_HEAD])]
    head = [Line.of([word]) for row in rows for word in _joined_if_close(row)]
    names = [(line, _REGISTRATION.sub("", line.text).strip(" *-")) for line in head]
    names = [(line, name) for line, name in names if sum(map(str.isalpha, name)) > 2 and not _NOT_A_NAME.search(name)]
    names = [(line, name) for line, name in names if " " in name or not _BILL.search(name)]
    names = [(line, name) for line, name in names if not name.islower()] or names
    for at, (line, name) in enumerate(names):
        if found := _COMPANY.search(name):
            if at and (found.start() < 3 or name[0] in "&("):  # the name began on the line before
                first, start = names[at - 1]
                return [Line.of([*first.words, *line.words]).field("seller", "Seller", f"{start} {name}", 0.85)]
            return [line.field("seller", "Seller", name, 0.95)]
    return [line.field("seller", "Seller", name, 0.75) for line, name in names[:1]]


def _joined_if_close(words: Sequence[Word]) -> Sequence[Word]:
    if any(after.box.x1 - before.box.x2 >= 3 * before.size for before, after in pairwise(words)):
        return words
    return [words[0]._replace(text=" ".join(word.text for word in words), box=Box.around(word.box for word in words))]
