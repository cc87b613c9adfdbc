"""Score an answer from 0 to 1, as each benchmark defines it."""

import math
import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

import Stemmer
from rapidfuzz.distance import Levenshtein

from relook.text.numbers import format_number, parse_number, read_quantity

JUDGE = "judge"

_YES_OR_NO = {"true": "Yes", "false": "No"}
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)

_SYNONYMS = {"yes": "true", "no": "false"}
_AMOUNT = re.compile(r"[$€£]?\s*(?P<value>-?(?:\d[\d, ]*+\.?\d*|\.\d+))\s*%?\.?")

Denotation = float | tuple[int | None, ...] | str

_MARKS = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_TRAILER = re.compile(r"(?:(?<!^)\[[^\]]*\]|\[\d+\]|[•♦†‡*#+]|(?<!^) \([^)]*\))$")
_DATE = re.compile(r"(\d+|xx|xxxx)-(0?[1-9]|1[0-2]|xx)-(0?[1-9]|[12]\d|3[01]|xx)")

CHARTQA_TOLERANCE = 0.05

ENOUGH_VOTES = 3

_WORDS_TO_TEN = "zero one two three four five six seven eight nine ten".split()
_NUMERALS = {"none": "0"} | {word: str(value) for value, word in enumerate(_WORDS_TO_TEN)}
_PUNCTUATION = ';/[]"{}()=+\\_-><@`,?!'
_CONTRACTION = re.compile(r"(?<=\wn)'(?=t\b)|(?<=\w)'(?=ve\b|re\b|ll\b)|(?<=\bo)'(?=clock\b)")

INFOSEEK_SPLITS = ("unseen_question", "unseen_entity")
MIN_OVERLAP_OF_RANGES = 0.5

_NUMBER = re.compile(r"(?:(?<!\d)-)?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?")

FLOAT_TOLERANCE = 0.01
MIN_SIMILARITY = 0.5

# A near miss is no use for these: an address, a file, a page, a telephone number, a time or a date.
_EXACT = re.compile(r".*https://.*|.*(?:\.py|ipynb)|page.*|\d+(?:[- ]\d+){0,2}|.*[ap]\.m\..*|\S+@\S+\.\w+")

TATQA_DECIMALS = 2


def bare(answer: str) -> str:
    """Spell each number as a benchmark expects it, not as printed: "10%" is 10, and "$9 562 million" is 9562."""
    return " || ".join(_bare_item(item.strip()) for item in answer.split("||"))


def plain_answer(answer: str) -> str:
    """Drop case, punctuation and articles, as SQuAD and the benchmarks that follow it do."""
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", answer.lower().translate(_NO_PUNCTUATION)).split())


def _bare_item(item: str) -> str:
    if (found := read_quantity(item)) is None or found.unit or found.note:
        return _YES_OR_NO.get(item.lower(), item)
    return format_number(found.reading().size * (-1 if found.factor < 0 else 1))


def same_value(answer: str, truths: Sequence[str], tolerance: float = 0.0) -> bool:
    """Compare values however they are written. A number that is not a year may be off by the share `tolerance`."""
    given = _items(answer)
    return any(
        len(given) == len(wanted) and all(any(_same_item(item, each, tolerance) for item in given) for each in wanted)
        for wanted in map(_items, truths)
    )


def _items(answer: str) -> list[str]:
    items = (re.sub(r"(?<=\S)\s+\([^)]*\)$", "", item.strip()) for item in answer.replace("−", "-").split("||"))
    return [_SYNONYMS.get(_letters(item), item) for item in items]


def _same_item(item: str, truth: str, tolerance: float) -> bool:
    amounts = [float(re.sub("[, ]", "", found["value"])) for found in map(_AMOUNT.fullmatch, (item, truth)) if found]
    if len(amounts) < 2:
        return _letters(item) == _letters(truth)
    allowed = 0 if re.fullmatch(r"(19|20)\d\d", truth) else tolerance * abs(amounts[1])
    return abs(amounts[0] - amounts[1]) <= allowed + 1e-9


def _letters(text: str) -> str:
    """Keep only letters, digits, a leading minus and decimal points."""
    folded = unicodedata.normalize("NFKD", text).lower()
    return "".join(re.findall(r"^-(?=\d)|(?<![a-z])\.(?=\d)|\w", folded))


def same_denotation(answer: str, truths: Sequence[str]) -> bool:
    """WikiTableQuestions wants the same set of numbers, dates and texts, as TableVQA-Bench applies it."""
    given = _denotation(answer)
    return any(
        len(given) == len(wanted) and all(_is_among(value, text, given) for value, text in wanted.items())
        for wanted in map(_denotation, truths)
    )


def same_verdict(answer: str, truths: Sequence[str]) -> bool:
    """In TabFact, an answer that says both is wrong. Yes and no count too, since relook's prompts ask for them."""
    return len(said := _verdicts(answer)) == 1 and said in map(_verdicts, truths)


def _verdicts(text: str) -> set[bool]:
    words = re.findall("true|false", text.lower()) or re.findall(r"^\W*(yes|no)\b", text.lower())
    return {word in ("true", "yes") for word in words}


def _denotation(answer: str) -> dict[Denotation, str]:
    items = [item.strip() for item in re.split(r"\|\|?", answer)]
    return {_denoted(item): _wtq_form(item) for item in items}


def _is_among(value: Denotation, text: str, given: dict[Denotation, str]) -> bool:
    is_near = isinstance(value, float) and any(isinstance(v, float) and abs(v - value) < 1e-6 for v in given)
    return is_near or value in given or text in given.values()


def _denoted(item: str) -> Denotation:
    try:
        if math.isfinite(number := float(item)):
            return number
    except ValueError:
        if date := _DATE.fullmatch(item.lower()):
            year, month, day = (int(part) if part.isdecimal() else None for part in date.groups())
            return float(year) if year is not None and month is None and day is None else (year, month, day)
    return _wtq_form(item)


def _wtq_form(item: str) -> str:
    """Drop accents, case, footnotes, closing remarks in brackets, outer quotes and a last full stop."""
    letters = (letter for letter in unicodedata.normalize("NFKD", item) if unicodedata.category(letter) != "Mn")
    text, before = "".join(letters).translate(_MARKS), None
    while text != before:
        before, text = text, re.sub(r'^"([^"]*)"$', r"\1", _TRAILER.sub("", text.strip()))
    return " ".join(text.removesuffix(".").lower().split())


def relaxed_match(answer: str, truths: Sequence[str]) -> bool:
    """In ChartQA, a number may be 5% off, a year too; other text must be the same but for case. `5%` is 0.05."""
    return any(_is_relaxed_match(answer.strip(), truth.strip()) for truth in truths)


def _is_relaxed_match(answer: str, truth: str) -> bool:
    given, wanted = _chartqa_number(answer), _chartqa_number(truth)
    if given is not None and wanted:
        return abs(given - wanted) / abs(wanted) <= CHARTQA_TOLERANCE
    # The data set writes several items as [a, b].
    listed = f"[{', '.join(item.strip() for item in answer.split('||'))}]" if "||" in answer else answer
    return listed.lower() == truth.lower()


def _chartqa_number(text: str) -> float | None:
    try:
        value = float(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def vqa_accuracy(answer: str, truths: Sequence[str]) -> float:
    """A third for each person who gave this answer, up to 1, averaged over each way of leaving one person out."""
    votes = [_vqa_form(truth) == _vqa_form(answer) for truth in truths]
    return sum(min(1, (sum(votes) - vote) / ENOUGH_VOTES) for vote in votes) / len(votes)


def _vqa_form(answer: str) -> str:
    """The answers of OK-VQA v1.1 are stemmed, so both sides are stemmed here."""
    text = original = " ".join(answer.lower().split())
    for mark in _PUNCTUATION:
        stands_apart = f"{mark} " in original or f" {mark}" in original or re.search(r"\d,\d", original)
        text = text.replace(mark, "" if stands_apart else " ")
    words = _CONTRACTION.sub("", re.sub(r"\.(?!\d)", "", text)).split()
    kept = [_NUMERALS.get(word, word) for word in words if word not in ("a", "an", "the")]
    return " ".join(Stemmer.Stemmer("english", 0).stemWords(kept))


def infoseek_match(answer: str, truths: Sequence[str]) -> bool:
    return plain_answer(answer) in map(plain_answer, truths)


def in_range(answer: str, low: float, high: float) -> bool:
    """Two rising numbers are a range, which must lie within the right one or share half of their union."""
    numbers = [float(number.replace(",", "")) for number in _NUMBER.findall(answer)[:2]] or [0.0]
    start, end = numbers[0], max(numbers)
    shared, union = min(end, high) - max(start, low), max(end, high) - min(start, low)
    return low <= start <= end <= high or (union > 0 and shared / union >= MIN_OVERLAP_OF_RANGES - 1e-12)


def mmlongbench_score(answer: str, truths: Sequence[str]) -> float:
    """It depends on the kind of the right answer. In a list, the worst item counts."""
    given = sorted(map(_cleaned, answer.split("||")))
    lists = (sorted(map(_cleaned, truth.split("||"))) for truth in truths)
    return max((min(map(_item_score, given, wanted)) for wanted in lists if len(wanted) == len(given)), default=0.0)


def same_float(answer: str, truth: str) -> bool:
    """Two numbers agree if they are within 1%, as shares or percentages, or equal when rounded as the shorter is."""
    given, wanted = (parse_number(_cleaned(text)) for text in (answer, truth))
    if given is None or wanted is None:
        return False
    for each in (wanted, wanted / 100, wanted * 100):
        places = max(2, min(len(f"{number:.10f}".rstrip("0").partition(".")[2]) for number in (given, each)))
        if math.isclose(given, each, rel_tol=FLOAT_TOLERANCE) or round(given, places) == round(each, places):
            return True
    return False


def _item_score(item: str, truth: str) -> float:
    if _EXACT.fullmatch(truth) or parse_number(truth) is not None:
        return float(item == truth)
    similarity = Levenshtein.normalized_similarity(item, truth)
    return similarity if similarity > MIN_SIMILARITY else 0.0


def _cleaned(text: str) -> str:
    return re.sub(r"\s*\([^()]*\)", "", text.lower()).strip(" '\"").lstrip("$ ").rstrip("% ")


def tatqa_match(answer: str, truths: Sequence[str]) -> bool:
    """In TAT-QA, a number's scale counts."""
    given, *wanted = (sorted(_tatqa_form(item.strip()) for item in text.split("||")) for text in (answer, *truths))
    return given in wanted


def _tatqa_form(item: str) -> str:
    if (found := read_quantity(item)) and not found.unit:
        size = round(found.reading().size, TATQA_DECIMALS)
        return f"{size * found.factor / (100 if found.is_percent else 1) + 0.0:.4f}"
    return plain_answer(item)


METRICS: dict[str, Callable[[str, Sequence[str]], float]] = {
    "exact": same_value,
    "near": partial(same_value, tolerance=CHARTQA_TOLERANCE),
    "wtq": same_denotation,
    "tabfact": same_verdict,
    "chartqa": relaxed_match,
    "vqa": vqa_accuracy,
    "infoseek": infoseek_match,
    "mmlongbench": mmlongbench_score,
    "tatqa": tatqa_match,
}
"""Each takes an answer and the right ones."""
