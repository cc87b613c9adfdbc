"""The named values in a text, such as "Price: 12.50.", and the keys among them: SKUs, barcodes and the like."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MAX_WORDS_IN_A_CODE, MAX_CODES, MAX_CODE_LENGTH = 4, 80, 40

_KEY_NAME = r"(?:sku|ean|upc|gtin|isbn|asin|bar ?code|code|id|(?:item|article|part|model|stock) (?:number|no))"
_LABEL = r"[^\W\d][^:;.\n]{0,40}"
_FACT = re.compile(rf"(?m)(?:^|(?<=; ))(?P<label>{_LABEL})\.?: +(?P<value>[^\n]+?)(?=\.?$|; {_LABEL}: )")
# OCR takes these for one another.
_LOOK_ALIKES = {"0": "[0o]", "1": "[1il]"}
_AS_DIGITS = str.maketrans("oil", "011")


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    value: str
    start: int
    """Where the value starts in the text."""

    @property
    def is_key(self) -> bool:
        return bool(re.search(rf"\b{_KEY_NAME}\d*\b", self.label, re.IGNORECASE))


def facts_in(text: str) -> list[Fact]:
    return [Fact(found["label"], found["value"], found.start("value")) for found in _FACT.finditer(text)]


def plain_key(key: str) -> str:
    """The same for "vb-10" and "VB 1O", and for a UPC with and without the zero that makes it an EAN."""
    return "".join(re.findall(r"[a-z0-9]", key.lower())).translate(_AS_DIGITS).lstrip("0")


def codes_in(text: str) -> list[str]:
    """Each word, or few words in a row, that could be a key. A price or a short number could not."""
    codes = []
    for line in text.splitlines():
        words = re.findall(r"[A-Za-z0-9]+(?:[-/.,_][A-Za-z0-9]+)*", line)
        for count in range(1, MAX_WORDS_IN_A_CODE + 1):
            runs = (words[start : start + count] for start in range(len(words) - count + 1))
            codes += ["-".join(run) for run in runs if _could_be_a_key(run)]
    return list(dict.fromkeys(codes))[:MAX_CODES]


def key_pattern(keys: Iterable[str]) -> str:
    """A regular expression, for the database, of a text in which one of these is the value of a key."""
    spelt = (r"\W?".join(_LOOK_ALIKES.get(sign, sign) for sign in plain_key(key)) for key in keys)
    return rf"(?im)\b{_KEY_NAME}\d*\b[^:\n]{{0,20}}: [0o]*\W?(?:{'|'.join(spelt)})(?:\.?$|;)"


def _could_be_a_key(words: list[str]) -> bool:
    code = "".join(words)
    if not re.search(r"\d", words[-1] if len(words) > 1 else code) or len(code) > MAX_CODE_LENGTH:
        return False
    if any(word.isalpha() and not word.isupper() for word in words) or re.fullmatch(r"\d+[.,]\d\d", code):
        return False
    return len(plain_key(code)) >= (4 if code.isdecimal() else 3)
