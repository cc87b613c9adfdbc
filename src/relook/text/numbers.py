"""The one grammar of printed numbers: `1,204`, `1.234,5`, `$ (237)`, `500.00-`, `2.5 million ha`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

MULTIPLES = {
    "k": 1e3, "thousand": 1e3, "lakh": 1e5, "mn": 1e6, "mln": 1e6, "mio": 1e6, "million": 1e6, "crore": 1e7,
    "bn": 1e9, "bln": 1e9, "billion": 1e9, "tn": 1e12, "trillion": 1e12,
}  # fmt: skip
# Beside a currency, or as capitals, these are multiples too; otherwise `m` is metres.
SHORT_MULTIPLES = {"m": 1e6, "mm": 1e6, "b": 1e9}
# Longer runs of digits are codes, and would overflow.
MAX_LENGTH = 40

CURRENCY = (
    r"(?:[A-Z]{1,3} ?)?\$|[€£¥₹₩₽₺₪₫฿]|(?<![A-Za-z])"
    r"(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|KRW|MYR|RM|Rs\.?|Rp|kr\.?|zł|"
    r"IDR|VND|CZK|Kč|HUF|Ft|CLP|COP|ARS)"
    r"(?![A-Za-z])"
)
DIGITS = r"(?a:[1-9]\d{0,2}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)"
# No price in these is printed with a point before three decimals, so that point parts thousands.
_GROUPS_WITH_POINTS = re.compile(r"Rp|IDR|₫|VND|₩|KRW|₺|₽|kr\.?|SEK|NOK|DKK|zł|PLN|R ?\$|BRL|Kč|CZK|Ft|HUF|CLP|COP|ARS")
_POWER = (
    r"(?: ?[×x·*] ?10(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}| ?\^[-+]?\d\d?)"
    r"|[eE](?P<exponent>[-+]\d\d?|(?:(?<=\.\d[eE])|(?<=\.\d\d[eE]))\d\d?))"  # with no sign or point, `12E3` is a code
)
_BARE_POWER = re.compile(r"^(?=10(?:⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]|\^))")
UP_ARROWS, DOWN_ARROWS = "▲▴↑⬆↗", "▼▾↓⬇↘"
# The shortest international telephone numbers have this many digits.
_TELEPHONE = re.compile(r"\+ ?(?:\d ?){9,}")
_MULTIPLE = rf"(?i:{'|'.join([*MULTIPLES, *SHORT_MULTIPLES])})(?:(?<=ion|and|akh|ore)s)?(?![^\W\d_]|[/²³])"
_UNIT = r"[^\d\s.,:/()\[\]*†‡§¹²³⁴⁵⁶⁷⁸⁹-][^\d\s.,:()\[\]*†‡§-]*+"
_NOTE = r"(?: ?(?:\[\w+\]|\([^()]*\)|[*†‡§¹²³⁴⁵⁶⁷⁸⁹]),?)*"
_QUANTITY = re.compile(
    rf"(?:(?P<arrow>[{UP_ARROWS}{DOWN_ARROWS}]) ?)?"
    rf"(?P<open>\( ?)?(?P<sign>[-+] ?)?(?:(?P<currency>{CURRENCY}) ?)?(?P<late_open>\( ?)?(?P<late_sign>-)?"
    rf"(?P<digits>{DIGITS}){_POWER}?(?P<last_sign>-)?(?P<close> ?\))?"
    rf"(?: ?(?P<multiple>{_MULTIPLE}))?(?: ?(?P<percent>%|per ?cent\b)| ?(?P<late_currency>{CURRENCY}))?"
    rf"(?(close)|(?P<late_close> ?\))?)(?: ?(?P<unit>{_UNIT})\.?)??(?P<note>{_NOTE})"
)
# With a point for the decimal mark: in threes, in the Indian way, or not grouped.
_WELL_FORMED = re.compile(r"(?:(?!0\D)\d{1,3}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.(\d+))?")
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_NO_GROUPS = str.maketrans("", "", ", '")
_PLAIN_SIGNS = str.maketrans("−–—‐\u00a0\u202f\u2009\n’（）％", "----    '()%")
_PLAIN_POWER = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", "^ ")
_DIGIT = re.compile("[0-9]")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


class Magnitude(NamedTuple):
    size: float
    decimals: int


class Quantity(NamedTuple):
    """A printed number, before its decimal mark is settled."""

    digits: str
    readings: dict[DecimalMark, Magnitude]
    factor: float
    """Its sign times its multiple or its power of ten."""
    is_percent: bool
    currency: str
    unit: str
    note: str
    multiple: str = ""
    """The multiple as it is printed, such as `M` or `billion`."""
    usual_mark: DecimalMark = "."
    """The decimal mark to assume if nothing settles it. The currency may show that it is a comma."""

    def reading(self, mark: DecimalMark | None = None) -> Magnitude:
        """Digits that can be read in only one way are read in that way, whatever the mark."""
        return self.readings.get(mark or self.usual_mark) or next(iter(self.readings.values()))

    def value(self, mark: DecimalMark | None = None) -> float:
        size = self.reading(mark).size * self.factor
        return (size if abs(self.factor) == 1 else float(f"{size:.15g}")) + 0.0


def plain_signs(text: str) -> str:
    return text.translate(_PLAIN_SIGNS).strip()


@lru_cache(maxsize=1 << 14)
def readings_of(digits: str) -> dict[DecimalMark, Magnitude]:
    """Return the value of the digits with each decimal mark that they allow."""
    if len(digits) > MAX_LENGTH:
        return {}
    if digits.isdigit():
        return dict.fromkeys((".", ","), Magnitude(float(digits), 0))
    spellings: dict[DecimalMark, str] = {".": digits, ",": digits.translate(_SWAPPED_MARKS)}
    return {
        mark: Magnitude(float(spelling.translate(_NO_GROUPS)), len(found[1] or ""))
        for mark, spelling in spellings.items()
        if (found := _WELL_FORMED.fullmatch(spelling))
    }


def multiple_of(word: str, *, is_money: bool) -> float | None:
    """Return what `million`, `bn` or `M` multiplies by."""
    lower = word.lower()
    if lower in SHORT_MULTIPLES:
        return SHORT_MULTIPLES[lower] if is_money or word.isupper() else None
    return MULTIPLES.get(lower.removesuffix("s"))


@lru_cache(maxsize=1 << 14)
def read_quantity(text: str) -> Quantity | None:
    """Take apart a text that is one number, perhaps with a unit or a footnote."""
    text = _BARE_POWER.sub("1×", plain_signs(text))
    found = _QUANTITY.fullmatch(text) if _DIGIT.search(text) else None
    if not found or _TELEPHONE.fullmatch(text) or not (readings := readings_of(found["digits"])):
        return None
    in_brackets = bool(found["open"] or found["late_open"])
    is_open_range = found["last_sign"] and _YEAR.fullmatch(found["digits"])
    if in_brackets != bool(found["close"] or found["late_close"]) or is_open_range:
        return None
    currency, unit = found["currency"] or found["late_currency"] or "", found["unit"] or ""
    multiple = multiple_of(found["multiple"] or "", is_money=bool(currency))
    if found["multiple"] and not multiple:
        unit = f"{found['multiple']} {unit}".strip()
    signs = found["sign"] or "", found["late_sign"] or "", found["last_sign"] or ""
    is_negative = "-" in "".join(signs) or (in_brackets and "+" not in signs[0])
    is_falling = bool(found["arrow"]) and found["arrow"] in DOWN_ARROWS
    power = int((found["power"] or found["exponent"] or "0").translate(_PLAIN_POWER))
    # Only countries with a decimal comma put the euro sign after the amount.
    is_continental = _GROUPS_WITH_POINTS.fullmatch(currency) or found["late_currency"] == "€"
    usual: DecimalMark = "," if is_continental and not multiple and "." in found["digits"] else "."
    factor = (multiple or 1.0) * 10.0**power * (-1 if is_negative or is_falling else 1)
    is_percent, note, word = bool(found["percent"]), found["note"].strip(), found["multiple"] if multiple else ""
    return Quantity(found["digits"], readings, factor, is_percent, currency, unit, note, word, usual)


def parse_number(text: str) -> float | None:
    """Parse a text that is one number and nothing else: `1,204`, `−3.5%`, `$40k`. A percentage stays in points."""
    found = read_quantity(text)
    return found.value() if found and not found.unit and not found.note else None


def parse_quantity(text: str, mark: DecimalMark | None = None) -> float | None:
    """Like `parse_number`, but a unit or a footnote may follow: `12 kg`, `640,000[4]`."""
    found = read_quantity(text)
    return found.value(mark) if found else None


def format_number(value: float) -> str:
    """Print plain digits, without the noise that binary fractions leave in sums."""
    return f"{value + 0.0:.{6 if abs(value) >= 1 else 10}f}".rstrip("0").rstrip(".")
