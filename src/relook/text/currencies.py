"""The currencies that a text names, as ISO codes."""

import re
from collections import Counter

# A dollar is taken for that of the United States, unless the text names another.
SIGNS = {"€": "EUR", "£": "GBP", "$": "USD", "¥": "JPY", "₹": "INR", "zł": "PLN", "Kč": "CZK", "R$": "BRL", "₽": "RUB"}
SIGNS |= {"₺": "TRY", "₩": "KRW", "₪": "ILS", "RM": "MYR", "Rp": "IDR", "Rs": "INR", "Ft": "HUF", "US$": "USD"}
CODES = {*SIGNS.values(), *"AUD CAD NZD SGD HKD MXN ARS CHF SEK NOK DKK RON BGN CNY ZAR AED SAR THB PHP".split()}
_WORDS = {"dollars": "USD", "euro": "EUR", "euros": "EUR"}
# A sign that is made of letters counts only beside a number.
_SIGNS = (
    rf"(?<![A-Za-z]){sign}\.?(?= ?\d)|(?<=\d) ?{sign}\b" if sign.isalpha() else re.escape(sign)
    for sign in sorted(SIGNS, key=len, reverse=True)
)
MENTION = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(CODES)}|(?i:{'|'.join(_WORDS)}))(?![A-Za-z])|{'|'.join(_SIGNS)}")


def currencies_in(text: str) -> list[str]:
    """List the currencies, the commonest first. Codes come before signs, since they settle what a sign means."""
    counts = Counter(found[0].strip(" .") for found in MENTION.finditer(text))
    ranked = sorted(counts, key=lambda mention: (mention not in CODES, -counts[mention]))
    return [SIGNS.get(mention) or _WORDS.get(mention.lower(), mention) for mention in ranked]


def currency_in(text: str) -> str | None:
    return next(iter(currencies_in(text)), None)
