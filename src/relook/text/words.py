"""Text as comparable words: no case, accents, endings or thousands separators."""

import re
from collections.abc import Sequence
from functools import lru_cache

from Stemmer import Stemmer

from relook.text.charsets import without_accents

MONTHS = "january february march april may june july august september october november december".split()
CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
).split()
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
AUXILIARIES = frozenset("is are was were do does did has have had can could will would should".split())
MIN_ROOT_LENGTH, MAX_ENDING_LENGTH = 4, 3

# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(
    r"(?:\d{1,3}(?:[,']\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?:\.\d+)?|"
    r"\d+(?:\.\d+|(?:st|nd|rd|th|s)\b)?|\B\.\d+|"
    r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|[%#<>+]"
)
# Footnote marks, possessives, and what parts the letters of U.S. or R&D.
_UNSPOKEN = re.compile(r"\[\w{1,3}\]|'s\b|(?<=\b[a-z])[.&](?=[a-z]\b)")
_PLAIN_SIGNS = str.maketrans("−–—‐‘’“”øłđ", "----''\"\"old")
_IRREGULAR = {
    form: base
    for base, *forms in map(
        str.split,
        (
            "be is are was were been being; have has had having; do does did done; win won; lose lost loss losses; "
            "sell sold; buy bought; pay paid; spend spent; make made; take took taken; come came; get got; hold held; "
            "run ran; grow grew grown; rise rose risen; fall fell; write wrote written; build built; draw drew drawn; "
            "go went goes; give gave given; lead led; begin began; man men; woman women; not t; september sept; "
            "number #; percent % percentage pct; average avg; point pts; position pos; quantity qty; quarter q; us usa"
        ).split(";"),
    )
    for form in forms
} | {month[:3]: month for month in MONTHS}
_GRADABLE = frozenset(
    "high low great larg small bigg long short tall old young new earl lat fast slow few heav light cheap pric wid "
    "narrow deep quick soon clos strong weak bus".split()
)


def plain(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = without_accents(text).translate(_PLAIN_SIGNS)
    return _UNSPOKEN.sub("", text)


def words_of(text: str) -> list[str]:
    return _WORD.findall(plain(text))


def word_matches(text: str) -> list[re.Match[str]]:
    """Return the words with their places in the plain text."""
    return list(_WORD.finditer(plain(text)))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Snowball's stem. Comparatives and superlatives keep their endings, because those name operations."""
    if word[0].isdigit() or word[0] == ".":
        digits = word.rstrip("stndrh").replace(",", "").replace("'", "")
        return (digits.rstrip("0").rstrip(".") if "." in digits else digits).lstrip("0") or "0"
    word = _IRREGULAR.get(word, word)
    if is_comparative(word) or not word.isascii():
        return word
    return str(Stemmer("english", 0).stemWord(word))  # one for each call, since threads cannot share it


def is_comparative(word: str) -> bool:
    return word.endswith("er") and word[:-2].rstrip("i") in _GRADABLE


def is_one_word(one: str, other: str) -> bool:
    """Whether they are forms of one word, or one is made from the other, like painted and painter."""
    if not one or not other:
        return one == other
    short, long = sorted((stem(one), stem(other)), key=len)
    is_made_from = len(short) >= MIN_ROOT_LENGTH and long.startswith(short) and long.isalpha()
    return short == long or (is_made_from and len(long) - len(short) <= MAX_ENDING_LENGTH)


def has_run(words: Sequence[str], run: Sequence[str]) -> bool:
    """Whether the words of the run follow each other among those words."""
    return bool(run) and f" {' '.join(run)} " in f" {' '.join(words)} "


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words_of(text)))


STOP_WORDS = frozenset(
    "a about an and are as at be been by can could did do does for from had has have he her his how i in is it its "
    "many me much of on or s she tell than that the their there these they this those to was were what when where "
    "which who whom whose why will with would".split()
)
FILLER = frozenset(map(stem, STOP_WORDS))
"""The stop words' stems."""


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Return a phrase such as "1 page" or "3 pages"."""
    return f"{count} {plural(noun, count)}"
